"""Questions about binary variables, beside z3's nlsat on the cells of the joint table.

python benchmarks/fixed_states.py cases             tests/cases/fixed_states.json
python benchmarks/fixed_states.py random N [SEED]   N random questions of 3 to 5 variables
python benchmarks/fixed_states.py alone N [SEED]    the same without z3; it prints the unknown ones

Times are CPU seconds. A disagreement with z3 stops the run.
"""

import json
import operator
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path
from random import Random
from time import process_time

from measuring import expect

from indep import check_proof, implies
from indep.kernel.core import language
from indep.kernel.core.question import Question

SECONDS, SECONDS_FOR_Z3 = 10, 1
SAMPLES = 40
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SIGNS |= {"=": operator.eq, "!=": operator.ne}


def written(side) -> str:
    if isinstance(side, Fraction):
        return str(side)
    events, given = (", ".join(f"{name}={state}" for name, state in part) for part in side)
    return f"P({events} | {given})" if given else f"P({events})"


class Planted:
    """A random network. Premises are true in it, so they are satisfiable."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.names = rng, rng.sample("ABCDE", rng.randint(3, 5))
        self.parents = {
            name: sorted(rng.sample(self.names[:place], min(place, rng.choice((0, 1, 1, 2)))))
            for place, name in enumerate(self.names)
        }
        self.rows = [
            (name, tuple(zip(above, cell, strict=True)))
            for name, above in self.parents.items()
            for cell in product((0, 1), repeat=len(above))
        ]
        self.entries = {row: Fraction(rng.randint(1, 9), 10) for row in self.rows}
        self.fixed, self.joint = {}, self.table(self.entries)

    def table(self, entries) -> list:
        outcomes = [
            dict(zip(self.names, c, strict=True)) for c in product((0, 1), repeat=len(self.names))
        ]
        return [(at, prod(self.entry(entries, at, name) for name in at)) for at in outcomes]

    def entry(self, entries, at, name):
        chance_of_one = entries[name, tuple((parent, at[parent]) for parent in self.parents[name])]
        return chance_of_one if at[name] else 1 - chance_of_one

    def value(self, side, joint):
        if isinstance(side, Fraction):
            return side
        above, below = (
            sum(p for at, p in joint if all(at[name] == state for name, state in part))
            for part in (side[0] + side[1], side[1])
        )
        return above / below

    def probability(self, name=None):
        others = [other for other in self.names if other != name]
        self.rng.shuffle(others)
        first = name or others.pop()
        given = sorted(
            (other, self.rng.randint(0, 1)) for other in others[: self.rng.choice((0, 1, 1, 2))]
        )
        return ((first, 1),), tuple(given)

    def comparison(self, left, right):
        """One that is true in the planted network."""
        gap = self.value(left, self.joint) - self.value(right, self.joint)
        return left, self.rng.choice([s for s in SIGNS if SIGNS[s](gap, 0) and s != "!="]), right

    def premise(self):
        name, given = row = self.rng.choice(self.rows)
        entry, kind = (((name, 1),), given), self.rng.random()
        if kind < 0.2:
            self.fixed[row] = self.entries[row]
            return entry, "=", self.entries[row]
        if kind < 0.55 and given:
            other = self.rng.choice([r for r in self.rows if r[0] == name and r != row])
            return self.comparison(entry, (entry[0], other[1]))
        if kind < 0.85:
            return self.comparison(entry, Fraction(self.rng.randint(1, 19) | 1, 20))
        left = self.probability()
        return self.comparison(left, self.probability(left[0][0][0]))

    def samples(self, premises) -> list:
        """Other networks that meet the premises, in floats: a walk from the planted one."""
        entries, joints = {row: float(value) for row, value in self.entries.items()}, []
        free = [row for row in self.rows if row not in self.fixed]
        for _ in range(SAMPLES * 6 if free else 0):
            moved = entries | {
                self.rng.choice(free): self.rng.betavariate(0.4, 0.4) * 0.998 + 0.001
            }
            joint = self.table(moved)
            if all(self.nearly(premise, joint) for premise in premises):
                entries = moved
                joints.append(joint)
        return joints[:: max(1, len(joints) // SAMPLES)]

    def nearly(self, claim, joint) -> bool:
        gap = self.value(claim[0], joint) - self.value(claim[2], joint)
        return SIGNS[claim[1]](0 if abs(gap) < 1e-12 else gap, 0)

    def question(self) -> tuple[list[str], str]:
        """Half of the claims hold in all the samples, so they are true or hard to refute."""
        premises = list(dict.fromkeys(self.premise() for _ in range(self.rng.randint(2, 7))))
        samples = self.samples(premises) if self.rng.random() < 0.5 else []
        for _ in range(200):
            left = self.probability()
            number = Fraction(self.rng.randint(1, 9), 10)
            right = self.probability(left[0][0][0]) if self.rng.random() < 0.6 else number
            claim = self.comparison(left, right)
            new = left != right and not any({left, right} == {p[0], p[2]} for p in premises)
            if new and claim[1] != "=" and all(self.nearly(claim, sample) for sample in samples):
                break
        lines = [f"binary {', '.join(sorted(self.names))}"]
        for place, (name, above) in enumerate(self.parents.items()):
            if others := [other for other in self.names[:place] if other not in above]:
                lines.append(
                    f"{name} _||_ {', '.join(others)}" + (f" | {', '.join(above)}" if above else "")
                )
        lines += [f"{written(a)} {sign} {written(b)}" for a, sign, b in premises]
        if self.rng.random() < 0.5:
            lines.append("positive")
        return lines, f"{written(claim[0])} {claim[1]} {written(claim[2])}"


class Cells:
    """A question for z3, with an unknown for each outcome and no division."""

    def __init__(self, question: Question) -> None:
        import z3

        self.z3, self.states = z3, {n: question.setting.states[n] for n, _ in question.events}
        self.outcomes = [(at, z3.Real(f"p{n}")) for n, at in enumerate(self.each(self.states))]
        self.solver = z3.Then("simplify", "qfnra-nlsat").solver()
        self.solver.set("timeout", 1000 * SECONDS_FOR_Z3)
        self.solver.add(z3.Sum([p for _, p in self.outcomes]) == 1)
        self.solver.add(*(p > 0 if question.positive else p >= 0 for _, p in self.outcomes))
        self.solver.add(*map(self.holds, question.premises), z3.Not(self.holds(question.claim)))

    def each(self, names):
        return (dict(zip(names, c, strict=True)) for c in product(*map(self.states.get, names)))

    def marginal(self, events, at):
        wanted = [(name, state or at[name]) for name, state in events]
        return self.z3.Sum(
            [0, *(p for outcome, p in self.outcomes if all(outcome[n] == s for n, s in wanted))]
        )

    def ratio(self, node, at):
        """A numerator and a denominator, which is zero where the expression is undefined."""
        match node:
            case Fraction():
                return self.z3.RealVal(node), 1
            case language.Probability(events, given):
                return self.marginal(events + given, at), self.marginal(given, at) if given else 1
            case language.Addition(terms):
                top, bottom = 0, 1
                for sign, term in terms:
                    above, below = self.ratio(term, at)
                    top, bottom = top * below + sign * above * bottom, bottom * below
                return top, bottom
            case language.Product(factors, divisors):
                pairs = [self.ratio(factor, at) for factor in factors]
                pairs += [
                    (b * b, a * b) for a, b in (self.ratio(divisor, at) for divisor in divisors)
                ]
                return prod(a for a, _ in pairs), prod(b for _, b in pairs)
        raise NotImplementedError

    def holds(self, claim):
        z3 = self.z3
        match claim:
            case language.Not(denied):
                return z3.Not(self.holds(denied))
            case language.And(parts) | language.Or(parts):
                return (z3.And if isinstance(claim, language.And) else z3.Or)(
                    *map(self.holds, parts)
                )
            case language.Independence(x, y, z, context):
                cells = (
                    [
                        self.marginal([*((n, None) for n in side + z), *context], at)
                        for side in (x + y, (), x, y)
                    ]
                    for at in self.each(x + y + z)
                )
                return z3.And(*(a * b == c * d for a, b, c, d in cells))
        compare, parts = SIGNS[getattr(claim, "sign", "=")], []
        for at in self.each(language.free_names(claim)):
            (a, b), (c, d) = self.ratio(claim.left, at), self.ratio(claim.right, at)
            parts.append(z3.Or(b == 0, d == 0, compare(a * d, c * b)))
        return z3.And(*parts)

    def status(self) -> str:
        return {"unsat": "proved", "sat": "refuted"}.get(str(self.solver.check()), "unknown")


def compare(asked, with_z3: bool = True) -> None:
    counts, seconds = {"indep": Counter(), "z3": Counter()}, Counter()
    for ask in asked:
        start = process_time()
        verdict = ask()
        seconds["indep"] += (took := process_time() - start)
        counts["indep"][verdict.status] += 1
        if took > 1:
            counts["indep"]["in over 1 s"] += 1
        if verdict.status == "unknown":
            print(verdict.premises, verdict._question.positive, repr(verdict.claim), flush=True)
        if with_z3:
            start = process_time()
            counts["z3"][status := Cells(verdict._question).status()] += 1
            seconds["z3"] += process_time() - start
            if "unknown" not in (status, verdict.status):
                expect(verdict.status, status)
    for name, tally in counts.items():
        print(f"{name}: {dict(tally)} in {seconds[name]:.1f} s")


def random_questions(count: int, seed: int = 0):
    for number in range(count):
        lines, claim = Planted(Random(f"{seed} {number}")).question()
        yield lambda lines=lines, claim=claim: implies(lines, claim, timeout=SECONDS)


def cases():
    """The last step of each case that has no model, no sum and only fixed states."""
    for case in json.loads(
        (Path(__file__).parents[1] / "tests/cases/fixed_states.json").read_text()
    ):
        last = check_proof(case["proof"]).steps[-1].verdict
        question = last._question
        plain = "model" not in case["proof"] and "\\sum" not in case["proof"]
        if plain and all(name in question.setting.states for name, _ in question.events):
            yield lambda v=last, positive=question.positive: implies(
                v.premises, v.claim, positive=positive, timeout=SECONDS
            )


if __name__ == "__main__":
    mode, *numbers = sys.argv[1:]
    compare(cases() if mode == "cases" else random_questions(*map(int, numbers)), mode != "alone")
