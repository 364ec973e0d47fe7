"""An exercise that no answer could pass is refused. Where that is not certain, it is let be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from indep.api.follow_ups import status_of
from indep.checker.powers import Powers, powers_of, powers_of_factorization
from indep.checker.reasons import REASONS, is_rearranging
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import (
    Comparing,
    Equation,
    Independence,
    Information,
    Not,
    Or,
    conjuncts,
    nodes_in,
)
from indep.kernel.core.model import Factor
from indep.kernel.core.question import Question
from indep.kernel.independence.axioms import AXIOMS
from indep.proofs.conclusions import question_of
from indep.text.printing.printer import write_claim
from indep.text.proof_files.exercises import Exercise

# With these alone, each step multiplies and divides equations, and no variable is ever lost.
_MULTIPLYING = {"algebra", "definition", "product_rule", "bayes", "symmetry", "contraction"}
_ON_MODEL = {name for name, reason in REASONS.items() if reason.of_model}


def require_answerable(exercise: Exercise) -> None:
    question, allowed = question_of(exercise), set(exercise.task.allow)
    model = question.model
    if question.setting.sizes is not None:
        return
    if (question.gaussian or (model and model.symbols)) and status_of(question, None) == "refuted":
        kind = "Gaussians" if question.gaussian else "a model with symbols"
        raise InputError(f"its goal is false, and a table is no counterexample for {kind}")
    for cause, weaker in _obstacles(question, allowed):
        # A false goal is answered by a table, whatever reasons are allowed.
        is_needed = weaker is None or status_of(weaker, None) == "refuted"
        if is_needed and status_of(question, None) == "proved":
            raise InputError(cause)


def _obstacles(question: Question, allowed: set[str]) -> Iterator[tuple[str, Question | None]]:
    """Each cause, with the question that the steps would answer too, if it turns on that."""
    setting, model = question.setting, question.model
    granted = [part for premise in question.premises for part in conjuncts(premise)]
    for part in conjuncts(question.claim):
        if part not in granted and (what := _beyond_the_reasons(question.about(part), allowed)):
            yield f"no reason is about {what}, as {write_claim(part)} needs", None
    if model is not None and not setting.causal:
        usable = _ON_MODEL if model.directed else {"d_separation"}
        if allowed.isdisjoint(usable):
            fix = "factorization or d_separation" if model.directed else "d_separation"
            cause = f"the goal needs the model, and no allowed reason uses it; allow {fix}"
            yield cause, replace(question, setting=setting.without_model())
            return
        if model.fixed and model.directed and not model.symbols:
            bare = replace(model, factors=tuple(Factor(f.scope) for f in model.factors))
            cause = "no reason reads a number from the model's tables; give them as assumptions"
            yield cause, replace(question, setting=replace(setting, model=bare))
    if not isinstance(question.claim, Independence | Equation) or setting.causal:
        return
    if setting.family == "gaussian":
        if allowed.isdisjoint(("composition", "weak_transitivity")) and model is None:
            cause = "the goal holds only for Gaussians; allow composition or weak_transitivity"
            if all(isinstance(part, Independence) for part in (question.claim, *granted)):
                yield cause, replace(question, setting=replace(setting, family="positive"))
        return
    known = list(map(powers_of, granted))
    if "factorization" in allowed and model is not None and model.directed:
        known.append(powers_of_factorization(model))
    goal, stated = powers_of(question.claim), [powers for powers in known if powers is not None]
    if goal is None or len(stated) < len(known):
        return
    if allowed - {"factorization"} <= _MULTIPLYING and not _is_combination(goal, stated):
        yield "no allowed reason gets rid of a variable; allow marginalize or decomposition", None
    elif setting.family == "positive" and allowed.isdisjoint(("intersection", "marginalize")):
        if model is None and all(isinstance(p, Independence) for p in (question.claim, *granted)):
            cause = "the goal needs `positive`, and no allowed reason uses it; allow intersection"
            yield cause, replace(question, setting=replace(setting, family="any"))
    elif not granted and model is None and allowed <= {"algebra", *AXIOMS}:
        is_plain = isinstance(question.claim, Independence) or is_rearranging(question, Budget())
        if not is_plain:
            yield "the goal needs a law of probability; allow one, such as definition", None


def _beyond_the_reasons(part: Question, allowed: set[str]) -> str:
    def is_granted(kind: type) -> bool:
        return any(isinstance(node, kind) for fact in part.premises for node in nodes_in(fact))

    claim = part.claim
    if isinstance(claim, Or):
        return "" if part.gaussian and "weak_transitivity" in allowed else "`or` or `=>`"
    if isinstance(claim, Not):
        return "a dependence"
    has_entropy = any(isinstance(node, Information) for node in nodes_in(claim))
    if isinstance(claim, Comparing) and has_entropy and not is_granted(Information):
        return "" if is_rearranging(part, Budget()) else "entropies"
    return ""


def _is_combination(goal: Powers, known: Sequence[Powers]) -> bool:
    """By Gaussian elimination."""
    rows = [*known, goal]
    for place, _ in enumerate(known):
        if pivot := rows[place]:
            names, power = next(iter(pivot.items()))
            for later, row in enumerate(rows[place + 1 :], place + 1):
                times = row.get(names, 0) / power
                left = {key: row.get(key, 0) - times * pivot.get(key, 0) for key in row | pivot}
                rows[later] = {key: value for key, value in left.items() if value}
    return not rows[-1]
