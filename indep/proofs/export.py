"""A proved verdict as a proof file."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import cast

from indep.api.asking import ask
from indep.api.verdict import Verdict
from indep.checker.proof_state import MODEL
from indep.checker.reasons import FACT, REASONS
from indep.explain.factor.products import in_reading_order
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Equation, Identifiable, Independence, operands
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.rule import model_of
from indep.kernel.factor.factor import Factorization
from indep.kernel.sums.rewriting import defining_equation
from indep.kernel.tables.instances import joint_of
from indep.proofs.checking import check_proof
from indep.proofs.homework.tables import Table
from indep.proofs.recipes import Single
from indep.proofs.stepping import single_steps
from indep.text.graph_text import graph_of
from indep.text.names import listing, quote
from indep.text.printing.graphs import write_graph
from indep.text.printing.printer import write_claim
from indep.text.proof_files.citations import read_allowed

_MOST_TABLES_TO_WRITE_OUT = 12
_FEW_VARIABLES = 4  # on a larger graph the search through the laws seldom ends in time
_PATIENCE = 8  # times the work of a search that nobody asked for


def write_proof(verdict: Verdict, *, allow: str | Iterable[str] | None = None) -> str:
    """The text of a proof file that `check_proof` accepts.

    Where a short search finds one, it is a model answer in single named steps, which `grade`
    accepts. Else a factor proof is its chain of sums, and any other is one step. With `allow`,
    as on an exercise's line, it uses only those reasons, or raises InputError; and the model
    answer for a refuted verdict is its counterexample, as a table.

    >>> from indep import implies
    >>> print(write_proof(implies(["X _||_ Y, W"], "X _||_ Y")))
    assume a1: X _||_ Y, W
    have s1: X _||_ Y   by decomposition a1
    <BLANKLINE>
    """
    if isinstance(verdict, Verdict) and verdict.status == "refuted" and allow is not None:
        return _table(verdict)
    if not isinstance(verdict, Verdict) or verdict.status != "proved":
        raise InputError("only a proved verdict has a proof to write")
    question, step = verdict._question, cast(Derivation, verdict._judgement.derivation)
    claim, model = question.claim, question.model
    if isinstance(claim, Identifiable):  # what is written is the equation with its formula
        return write_proof(
            ask(question.about(Equation(claim.query, step.details)), Budget()), allow=allow
        )
    if question.setting.matrix is not None:
        raise InputError("a proof file cannot hold a matrix; save the verdict with to_dict()")
    labels = [f"a{number}" for number in range(1, len(question.premises) + 1)]
    header = _header(verdict, labels)
    drafts = _drafts(verdict, labels, allow)
    for steps in drafts:
        text = "\n".join([*header, *steps, ""])
        if check_proof(text).status == "valid":
            return text
    if model is None:
        raise InputError("no proof file for it was found; save the verdict with to_dict() instead")
    raise InputError(
        "this proof depends on the model's numbers or states, and graph text in a proof file has "
        "neither; save the verdict with to_dict() instead"
    )


def _table(verdict: Verdict) -> str:
    question, instance, budget = verdict._question, verdict._judgement.instance, Budget()
    if instance is None or question.setting.sizes or question.setting.functions:
        raise InputError("its counterexample is no table; save the verdict with to_dict()")
    names = list(question.model.states if question.model else dict(question.events))
    weights = joint_of(question.setting, instance, budget).weights(names, {}).rows
    total = sum(weights.values())
    rows = [[*cell, str(Fraction(weight) / total)] for cell, weight in sorted(weights.items())]
    table = Table(list(enumerate([[*names, "probability"], *rows], 1)))
    return f"counterexample\n{table.as_csv()}"


def _header(verdict: Verdict, labels: Sequence[str]) -> list[str]:
    question = verdict._question
    header = [f"model {_graph_text(question.model)}"] if question.model else []
    if question.positive:
        header.append("positive")
    if question.gaussian:
        header.append("gaussian")
    declared = len(verdict.premises) - len(labels)
    header += verdict.premises[:declared]
    stated = zip(labels, verdict.premises[declared:], strict=True)
    return header + [f"assume {label}: {premise}" for label, premise in stated]


def _drafts(
    verdict: Verdict, labels: list[str], allow: str | Iterable[str] | None
) -> list[list[str]]:
    """The steps of each proof to try, the most instructive first."""
    question, step = verdict._question, cast(Derivation, verdict._judgement.derivation)
    claim, model, setting = question.claim, question.model, question.setting
    facts = dict(zip(labels, question.premises, strict=True))
    if allow is not None:
        rules = read_allowed(allow if isinstance(allow, str) else ", ".join(allow))
        singles = single_steps(claim, facts, setting, rules, Budget(), _PATIENCE)
        if not singles:
            raise InputError("no proof in single steps by these reasons was found")
        return [_named(singles)]
    drafts = []
    is_about_tables = model is not None and not question.gaussian
    if step.rule.name == "axioms":
        drafts.append(_axioms(step, labels))
    elif step.rule.name == "factor" and is_about_tables and isinstance(claim, Independence):
        drafts.append(_factor(model_of(question), claim, step.rule))
    if step.rule.name not in ("axioms", "premise") and (model is None or not model.fixed):
        # A separation is one step, but says nothing of why it holds.
        rules = [rule for rule in REASONS if rule != "d_separation"]
        small = model is None or facts or (model.directed and len(model.states) <= _FEW_VARIABLES)
        singles = single_steps(claim, facts, setting, rules, Budget()) if small else None
        if not singles and not drafts and model is not None:
            singles = single_steps(claim, facts, setting, REASONS, Budget())
        if singles:
            drafts.insert(0, _named(singles))
    cited = ", ".join(labels if model is None else [*labels, MODEL])
    one_step = f"have s1: {verdict.claim}   by {cited}" if cited else f"have s1: {verdict.claim}"
    return [*drafts, [one_step]]


def _named(steps: Sequence[Single]) -> list[str]:
    rows = []
    for step, before in zip(steps, [None, *steps], strict=False):
        cited = ", ".join(label for label in step.use.labels if label != MODEL)
        rule = "" if step.use.rule == FACT else step.use.rule
        reason = " ".join(filter(None, ["by", rule, cited])) if rule or cited else ""
        if not step.link:
            rows.append((f"have {step.label}: {write_claim(step.claim)}", reason))
            continue
        left, right = map(write_claim, operands(step.claim))
        if before is None or before.label != step.label:
            rows.append((f"have {step.label}: {left}", ""))
        rows.append((f"    = {right}", reason))
    width = min(70, max(len(claim) for claim, _ in rows))
    return [f"{claim:{width}}   {reason}".rstrip() for claim, reason in rows]


def _graph_text(model: Model) -> str:
    text = write_graph(graph_of(model))
    return f"{text};" if len(model.states) == 1 else text  # a lone quoted name would be a file's


def _axioms(step: Derivation, labels: list[str]) -> list[str]:
    labels, steps = list(labels), []
    for number, axiom in enumerate(step.rule.steps, 1):
        derived, cited = step.details[len(labels)], ", ".join(labels[n] for n in axiom.from_)
        labels.append(f"s{number}")
        steps.append((f"have s{number}: {write_claim(derived)}", f"by {axiom.rule} {cited}"))
    width = max(len(claim) for claim, _ in steps)
    return [f"{claim:{width}}   {reason}" for claim, reason in steps]


def _sum(names: Iterable[str], factors: Sequence[Factor]) -> str:
    names = list(names)
    body = " ".join(map(_conditional, factors)) or "1"
    if not names:
        return body
    if len(names) == 1:
        return f"sum_{quote(names[0])} {body}"
    return f"sum_{{{listing(names)}}} {body}"


def _conditional(factor: Factor) -> str:
    *parents, child = factor.scope
    return f"P({quote(child)} | {listing(parents)})" if parents else f"P({quote(child)})"


def _factor(model: Model, claim: Independence, proof: Factorization) -> list[str]:
    """A Markov network's potentials are no probabilities, so it gets only the last two lines."""
    steps, cited = [], MODEL
    if (
        model.directed
        and not proof.around  # which is for a proof with many tables
        and len(proof.kept or ()) <= _MOST_TABLES_TO_WRITE_OUT
        and claim.x
        and claim.y
    ):
        named, left, kept = claim.x + claim.y + claim.given, set(proof.left), set(proof.kept or ())
        all_tables = in_reading_order(model)
        tables = [factor for factor in all_tables if factor.scope[-1] in kept]
        others = [factor.scope[-1] for factor in all_tables if factor.scope[-1] not in named]
        sides = (
            [_sum(others, all_tables)]
            if len(tables) < len(all_tables) <= _MOST_TABLES_TO_WRITE_OUT
            else []
        )
        sides.append(_sum((name for name in others if name in kept), tables))
        first = _sum((n for n in others if n in left), [f for f in tables if left & set(f.scope)])
        rest = [factor for factor in tables if left.isdisjoint(factor.scope)]
        second = _sum((n for n in others if n in kept - left), rest)
        steps = [f"have split: P({listing(named)})", f"    = {sides[0]}   by {MODEL}"]
        steps += [f"    = {side}" for side in [*sides[1:], f"({first}) ({second})"]]
        cited = f"split, {MODEL}"
    if not (claim.x and claim.y):
        return [f"have goal: {write_claim(claim)}"]
    product: Equation = defining_equation(claim)
    return [
        *steps,
        f"have product: {write_claim(product)}   by {cited}",
        f"have goal: {write_claim(claim)}   by product",
    ]
