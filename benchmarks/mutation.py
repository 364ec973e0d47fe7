"""Mutation-test the kernel and the checker of proofs against their tests; see docs/testing.md.

    python benchmarks/mutation.py [MODULE...] [--seconds S] [--again] [--filed]

A module or a folder is named by its path below indep/, as in kernel/tables/joint.
No source file is changed: each mutant replaces one definition in a forked process.
"""

import argparse
import ast
import builtins
import gc
import os
import pickle
import resource
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib import import_module
from itertools import count
from pathlib import Path
from time import process_time
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGE, FOLDERS = ROOT / "indep", ("kernel", "checker")
SOURCES = sorted(path for folder in FOLDERS for path in (PACKAGE / folder).rglob("*.py"))
# The derived rules and the saved records are how some of the trusted code is reached.
TESTS = [ROOT / "tests" / folder for folder in (*FOLDERS, "derived", "saved")]
FILED, KEPT = ROOT / "benchmarks" / "survivors.txt", ROOT / ".pytest_cache" / "mutation.pickle"
PYTEST = ["-qqs", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]
OURS, BYTES = ("indep.", "tests.", *(f"{folder.name}." for folder in TESTS)), 2**30

OPERATORS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = [("all", "any"), ("min", "max"), ("sum", "prod"), ("issubset", "issuperset")]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS}
NAMES |= {"union": "intersection", "intersection": "union", "isdisjoint": "issuperset"}
GUARDS = ("require", "well_formed", "expect_type")  # the last argument is only wording


class Unit(NamedTuple):
    """A function, a method or a constant of a module."""

    path: Path
    name: str
    node: ast.stmt
    owner: ast.ClassDef | None
    version: str  # changes with its code


class Mutant(NamedTuple):
    unit: Unit
    statement: int  # the innermost that holds the node, by its place in the unit
    node: ast.AST
    replacement: ast.AST
    tag: str  # stays the same while the rest of the unit changes

    @property
    def key(self) -> tuple[str, str]:
        return self.unit.version, self.tag

    def __str__(self) -> str:
        old, new = head(self.node), head(self.replacement)
        return f"  {self.tag} {self.node.lineno}: {old[:100]}  =>  {new[:100]}"


@dataclass
class Results:
    """What one run keeps for the next. A test's version changes with its file."""

    seconds: dict[str, float] = field(default_factory=dict)  # by version of a test
    reached: dict[str, set[tuple[str, int]]] = field(default_factory=dict)  # likewise
    killer: dict[tuple[str, str], str] = field(default_factory=dict)  # by key of a mutant
    passed: dict[tuple[str, str], set[str]] = field(default_factory=dict)  # likewise
    modules: list[str] = field(default_factory=list)  # that the tests import as they run


def module_of(path: Path) -> str:
    return path.relative_to(PACKAGE).with_suffix("").as_posix()


def is_within(module: str, chosen: list[str]) -> bool:
    return any(Path(module).is_relative_to(place) for place in chosen)


@cache
def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def head(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", getattr(function, "id", ""))


def is_charge(name: str) -> bool:
    return name.lstrip("_").startswith(("spend", "pay"))


def altered(node: ast.AST, **changes: object) -> ast.AST:
    return type(node)(**dict(ast.iter_fields(node)) | changes)


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Call()) | ast.Raise() | ast.AugAssign():
            yield ast.Pass()
        case ast.If() | ast.IfExp():
            yield from (altered(node, test=ast.Constant(value)) for value in (True, False))
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            if any(loop.ifs for loop in node.generators):
                yield altered(node, generators=[altered(g, ifs=[]) for g in node.generators])
        case ast.BoolOp(_, values):
            for dropped in values:
                rest = [value for value in values if value is not dropped]
                yield altered(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.BitOr() | ast.BitAnd(), right):
            yield from (left, right)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare(_, ops):
            for index, op in enumerate(ops):
                for other in OPERATORS[type(op)]:
                    yield altered(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Name(name, ast.Load()) if name in NAMES:
            yield ast.Name(NAMES[name], ast.Load())
        case ast.Attribute(_, name) if name in NAMES:
            yield altered(node, attr=NAMES[name])
    for other in OPERATORS.get(type(getattr(node, "op", None)), ()):
        yield altered(node, op=other())


@cache
def units(path: Path) -> list[Unit]:
    definitions = []
    for top in ast.parse(path.read_text()).body:
        owner = top if isinstance(top, ast.ClassDef) else None
        for node in owner.body if owner else [top]:
            if isinstance(node, ast.FunctionDef):
                defined = f"{owner.name}.{node.name}" if owner else node.name
            elif isinstance(node, ast.Assign | ast.AnnAssign) and not owner:
                defined = ast.unparse(node).split()[0].rstrip(":,")
            else:
                continue
            name = f"{module_of(path)}.{defined}"
            definitions.append(Unit(path, name, node, owner, digest(name + ast.unparse(node))))
    return definitions


def statements(unit: Unit) -> list[ast.stmt]:
    return [node for node in ast.walk(unit.node) if isinstance(node, ast.stmt)]


def mutants(unit: Unit) -> Iterator[Mutant]:
    places, taken = {node: place for place, node in enumerate(statements(unit))}, set()
    is_function = isinstance(unit.node, ast.FunctionDef)

    def walk(node: ast.AST, statement: ast.stmt) -> Iterator[Mutant]:
        statement = node if node in places else statement
        name = called(node.value if isinstance(node, ast.Expr) else node)
        if is_charge(name) or name == "assert_never":
            return
        if not is_function and isinstance(getattr(node, "op", None), ast.BitOr):
            return  # a union of types or of traits
        for replacement in replacements(node):
            text = f"{head(statement)} {head(node)} {head(replacement)}"
            tag = next(
                candidate for n in count(1) if (candidate := digest(f"{text} {n}")[:5]) not in taken
            )
            taken.add(tag)
            yield Mutant(unit, places[statement], node, replacement, tag)
        skipped = [getattr(node, name, None) for name in ("annotation", "returns", "exc")]
        skipped += node.args[-1:] if called(node) in GUARDS else []
        skipped += node.keywords if called(node) == "zip" else []
        for child in ast.iter_child_nodes(node):
            if child not in skipped:
                yield from walk(child, statement)

    if not is_charge(unit.name.rpartition(".")[2]) or unit.path.stem == "budget":
        for node in unit.node.body if is_function else [unit.node.value]:
            yield from walk(node, unit.node)


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def place(code: CodeType) -> tuple[str, str, int]:
    return code.co_filename, code.co_qualname, code.co_firstlineno


def install(unit: Unit, change: Callable[[ast.AST], object], functions: dict) -> None:
    """Put the unit in the place of the original, with `change` applied to each of its nodes."""

    class Change(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> object:
            return change(self.generic_visit(node))

    node = Change().generic_visit(unit.node)
    top = ast.copy_location(altered(unit.owner, body=[node]), unit.owner) if unit.owner else node
    code = compile(ast.fix_missing_locations(ast.Module([top], [])), unit.path, "exec")
    module = vars(import_module(".".join(unit.path.relative_to(ROOT).with_suffix("").parts)))
    before = dict(module)
    if isinstance(node, ast.FunctionDef):
        compiled = next(c for c in nested(code) if c.co_qualname == unit.name.partition(".")[2])
        for function in functions[place(compiled)]:
            function.__code__ = compiled
    else:
        exec(code, module)
    for cached in (member for member in before.values() if hasattr(member, "cache_clear")):
        cached.cache_clear()
    for constant in made_from(unit):
        exec(ast.unparse(constant.node), module)
    for name in (name for name, old in before.items() if module[name] is not old):
        for other in (vars(member) for key, member in sys.modules.items() if key.startswith(OURS)):
            if other.get(name) is before[name]:
                other[name] = module[name]


@cache
def made_from(unit: Unit) -> list[Unit]:
    """The constants of its module that read this constant, or call this function."""
    name, is_function = unit.name.partition(".")[2], isinstance(unit.node, ast.FunctionDef)
    return [
        constant
        for constant in units(unit.path)
        if constant is not unit and not isinstance(constant.node, ast.FunctionDef)
        if any(
            name == (called(node) if is_function else getattr(node, "id", None))
            for node in ast.walk(constant.node.value)
        )
    ]


def runs_at_import(unit: Unit) -> bool:
    return bool(made_from(unit)) or not isinstance(unit.node, ast.FunctionDef)


def forked(work: Callable[[], object]) -> object:
    """What `work` returns in a child process, or None if that dies."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
            with open(writing, "wb") as pipe:
                pipe.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        data = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(data) if data else None


def passes(item: pytest.Function, seconds: float) -> bool:
    """Run a test with no report, which would cost more than most tests do."""
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    resource.setrlimit(resource.RLIMIT_CPU, (int(process_time() + seconds) + 2, -1))
    arguments = item.callspec.params if hasattr(item, "callspec") else {}
    try:
        if set(item.fixturenames) <= set(arguments):
            item.obj(**arguments)
        else:
            item.ihook.pytest_runtest_setup(item=item)
            item.runtest()
            item.ihook.pytest_runtest_teardown(item=item, nextitem=None)
    except BaseException:
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return True


def filed() -> dict[tuple[str, str], str]:
    """The reason for each survivor that has been read, by its unit and tag."""
    reasons = {}
    for line in FILED.read_text().splitlines():
        if line and not line.startswith("#"):
            names, _, reason = line.partition(": ")
            unit, *tags = names.split()
            reasons |= {(unit, tag): reason for tag in tags}
    return reasons


class Campaign:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, options: argparse.Namespace, results: Results) -> None:
        self.options, self.results, self.alive = options, results, 0
        self.units = [unit for path in SOURCES for unit in units(path)]
        self.functions, self.reaching = defaultdict(list), defaultdict(set)
        self.kills: Counter[tuple[object, str]] = Counter()
        self.confirmed: set[tuple[str, str | None]] = set()

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            pytest.exit("the tests cannot be collected", 2)
        texts = {path: path.read_text() for path in {item.path for item in session.items}}
        self.tests = {
            digest(test.nodeid + digest(texts[test.path])): test for test in session.items
        }
        self.names = {item.nodeid for item in session.items}
        gc.unfreeze()  # what conftest.py froze is not listed
        for function in gc.get_objects():
            if type(function) is FunctionType:
                self.functions[place(function.__code__)].append(function)
        self.survey()
        if not self.reaching:
            pytest.exit("no test is seen to reach the kernel, so no mutant would be tried", 2)
        gc.freeze()
        self.report()
        return True

    def survey(self) -> None:
        """Find which statements each test reaches, where the test or what it ran has changed."""
        results, versions = self.results, {unit.version for unit in self.units}
        known = {
            test for test, hits in results.reached.items() if all(v in versions for v, _ in hits)
        }
        for test, seconds, reached, modules in forked(
            lambda: self.trace(self.tests.keys() - known)
        ):
            if seconds is None:
                pytest.exit(f"{self.tests[test].nodeid} fails before any mutation", 2)
            results.seconds[test], results.reached[test] = seconds, reached
            results.modules += modules
        results.reached = {test: results.reached[test] for test in self.tests}
        for test, reached in results.reached.items():
            for statement in reached:
                self.reaching[statement].add(test)
        for name in results.modules:
            with suppress(ImportError):
                import_module(name)

    def trace(self, tests: set[str]) -> list[tuple]:
        hits = builtins.mutation_hits = {}
        for unit in self.units:
            if tests and isinstance(unit.node, ast.FunctionDef):
                probes = {
                    node: ast.parse(f"mutation_hits[{unit.version!r}, {number}] = 1").body
                    for number, node in enumerate(statements(unit))
                }
                install(unit, lambda n, p=probes: [*p[n], n] if n in p else n, self.functions)
        trusted = tuple(f"indep.{folder}." for folder in FOLDERS)
        caches = [cached for cached in gc.get_objects() if type(cached) is type(digest)]
        caches = [cached for cached in caches if cached.__module__.startswith(trusted)]
        gc.freeze()
        traces = []
        for test in filter(tests.__contains__, self.tests):
            hits.clear()
            for cached in caches:
                cached.cache_clear()
            before, start = len(sys.modules), process_time()
            seconds = process_time() - start if passes(self.tests[test], 60) else None
            traces.append((test, seconds, set(hits), list(sys.modules)[before:]))
        return traces

    def candidates(self, mutant: Mutant) -> list[str]:
        """The tests that reach it and have not passed with it, the most promising first."""
        unit, results = mutant.unit, self.results
        tests = (
            self.tests if runs_at_import(unit) else self.reaching[unit.version, mutant.statement]
        )
        stem, killer = f"test_{unit.path.stem}.py", results.killer.get(mutant.key)

        def cost(test: str) -> float:
            name = self.tests[test].nodeid
            if name == killer:
                return 0
            promise = (31 if stem in name else 1) + 30 * self.kills[unit.name, name]
            return (results.seconds[test] + 0.001) / promise

        return sorted(set(tests) - results.passed.get(mutant.key, set()), key=cost)

    def attack(self, mutant: Mutant) -> str:
        """Run tests until one fails or the time is up, and say what became of the mutant."""
        results, tests = self.results, self.candidates(mutant)
        results.killer.pop(mutant.key, None)

        def swap(node: ast.AST) -> ast.AST:
            return ast.copy_location(mutant.replacement, node) if node is mutant.node else node

        def run() -> tuple[int, bool]:
            install(mutant.unit, swap, self.functions)
            for done, test in enumerate(tests):
                if done and process_time() + results.seconds[test] > self.options.seconds:
                    return done, False
                if not self.passes(test):
                    return done, True
            return len(tests), False

        done, failed = (forked(run) or (0, True)) if tests else (0, False)
        if not failed:
            results.passed.setdefault(mutant.key, set()).update(tests[:done])
            return "alive"
        item = self.tests[tests[done]]
        self.confirm(mutant.unit, tests[done])
        self.kills[mutant.unit.name, item.nodeid] += 1
        results.killer[mutant.key] = item.nodeid
        results.passed.pop(mutant.key, None)
        return "killed"

    def passes(self, test: str) -> bool:
        return passes(self.tests[test], 0.3 + 5 * self.results.seconds[test])

    def confirm(self, unit: Unit, test: str) -> None:
        """A failure counts only if the test passes alone, with the unit put back unchanged."""

        def run() -> bool:
            install(unit, lambda node: node, self.functions)
            return self.passes(test)

        key = test, unit.name if runs_at_import(unit) else None
        if key not in self.confirmed and not forked(run):
            pytest.exit(f"{self.tests[test].nodeid} fails with {unit.name} unchanged", 2)
        self.confirmed.add(key)

    def report(self) -> None:
        options, reasons, counts = self.options, filed(), Counter()
        for unit in self.units:
            if not is_within(module_of(unit.path), options.modules):
                continue
            lines = []
            for mutant in mutants(unit):
                reason = reasons.pop((unit.name, mutant.tag), None)
                if self.results.killer.get(mutant.key) in self.names and not options.again:
                    fate = "killed"
                else:
                    fate = "filed" if reason and not options.filed else self.attack(mutant)
                counts["filed" if reason and fate == "alive" else fate] += 1
                if fate == "alive":
                    lines.append(f"{mutant}  # {reason}" if reason else str(mutant))
                elif fate == "killed" and reason:
                    lines.append(f"  {mutant.tag} is filed, but a test kills it")
            if lines:
                print(unit.name, *lines, sep="\n", flush=True)
        for name, tag in reasons:
            if is_within(name.partition(".")[0], options.modules):
                print(f"{name} {tag} is filed, but is no longer a mutant")
        fates = (f"{counts[fate]} {fate}" for fate in ("killed", "filed", "alive"))
        print(f"{counts.total()} mutants:", ", ".join(fates))
        self.alive = counts["alive"]


def main() -> int:
    parser = argparse.ArgumentParser(description="Mutation-test the kernel.")
    parser.add_argument("modules", nargs="*", default=FOLDERS, help="such as kernel/tables/joint")
    parser.add_argument("--seconds", type=float, default=1, help="of tests for one mutant")
    parser.add_argument("--again", action="store_true", help="also rerun those already killed")
    parser.add_argument("--filed", action="store_true", help="also run and print those filed")
    options = parser.parse_args()
    for chosen in options.modules:
        if not any(is_within(module_of(path), [chosen]) for path in SOURCES):
            parser.error(f"{chosen} is no module or folder of kernel/ or checker/")
    sys.path[0] = str(ROOT)  # or the scripts beside this one would hide modules of the tests
    results = Results(**pickle.loads(KEPT.read_bytes())) if KEPT.exists() else Results()
    campaign = Campaign(options, results)
    try:
        return pytest.main([*PYTEST, *map(str, TESTS)], [campaign]) or int(campaign.alive > 0)
    finally:
        KEPT.parent.mkdir(exist_ok=True)
        KEPT.write_bytes(pickle.dumps(vars(results)))


if __name__ == "__main__":
    sys.exit(main())
