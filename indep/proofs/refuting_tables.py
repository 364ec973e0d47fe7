"""An answer that is a table: is it a counterexample to the exercise's goal?"""

import re
import warnings
from collections.abc import Callable, Collection
from graphlib import TopologicalSorter
from itertools import islice

from indep.api.presuppositions import is_not_false, is_true
from indep.api.verdict import Verdict
from indep.inference.conditional import conditional_table
from indep.inference.sizes import cases, members_at
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Instance, Model
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.written_out import AtSize, written_out
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.tables.evaluate import holds
from indep.kernel.tables.instances import complete
from indep.kernel.tables.joint import Joint
from indep.proofs.conclusions import question_of
from indep.text.names import listing, quote
from indep.text.printing.printer import write_claim
from indep.text.proof_files.exercises import Exercise

_LARGEST_GROWTH = 12  # past the least size
_MOST_CASES = 1024  # at one size
_LAST_HEADING = re.compile(r'[,;\t] ?"?((?:p|pr|prob)(?:\([^()]*\))?)"?\s*$', re.IGNORECASE)


def judge_table(exercise: Exercise, text: str, budget: Budget) -> Verdict:
    """The refutation that it gives. Raises InputError with what is wrong, if it gives none."""
    heading = re.findall(r"[\w^']+", text.strip().partition("\n")[0])
    refutation = at_some_size(
        question_of(exercise), heading, lambda q: _judged(q, text, budget), budget
    )
    return Verdict(refutation, budget)


def at_some_size(
    question: Question,
    names: Collection[str],
    refute: Callable[[Question], Judgement],
    budget: Budget,
) -> Judgement:
    """The table's variables tell the size. With `dag`, it may refute on any DAG of that size."""
    sizes = question.setting.sizes
    if sizes is None:
        return refute(question)
    members = {name for name in names if name.startswith(tuple(sizes.families))}
    error: Exception = InputError(
        "the table's columns are not the variables at any one size; number them as in X_1, X_2, X_3"
    )
    for growth in range(min(len(members), _LARGEST_GROWTH) + 1):
        for values, parents in islice(cases(sizes, growth, budget), _MOST_CASES):
            if members != {name for s in sizes.families for name in members_at(sizes, s, values)}:
                continue
            try:
                at_size = refute(written_out(question, values, parents, budget))
            except (InputError, CertificateError) as failure:
                error = failure
            else:
                proof = AtSize(values, parents, Counterexample())
                return Judgement(question, "refuted", proof, at_size.witness, budget)
    raise error


def _judged(question: Question, text: str, budget: Budget) -> Judgement:
    from indep.formats.delimited import read_csv

    if question.gaussian:
        raise InputError("the exercise is about Gaussians, so a table is no counterexample")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # weights that do not sum to 1 are divided by their sum
            table = _fitted(read_csv(_as_csv(text, question), False), question)
    except InputError as error:
        fix = "; a remark goes after #" if "has no value" in str(error) else ""
        raise InputError(f"the table cannot be read: {error}{fix}") from None
    joint = Joint(table.states, table.factors, False, budget)
    try:
        _require_counterexample(joint, question)
        instance = table if question.model is None else _on_graph(question.model, joint, budget)
        return Judgement(question, "refuted", Counterexample(), instance, budget)
    except CertificateError as error:
        raise InputError(str(error)) from None


def _require_counterexample(joint: Joint, question: Question) -> None:
    """The kernel checks this too, but to it what has no value holds, and it names no cause."""
    for assumption in question.premises:
        if not holds(joint, assumption):
            raise InputError(f"the table fails the assumption {write_claim(assumption)}")
    if holds(joint, question.claim):
        raise InputError("the goal holds in the table, so it is no counterexample")
    for assumption in question.premises:
        if not holds(joint, is_true(assumption, question.positive)):
            raise InputError(f"the table leaves {write_claim(assumption)} undefined")
    if holds(joint, is_not_false(question.claim, question.positive)):
        raise InputError("the table leaves the goal undefined, so it is no counterexample")


def _as_csv(text: str, question: Question) -> str:
    """With the usual headings of a last column of probabilities, such as P(X, Y), made plain."""
    start = len(text) - len(text.lstrip())
    heading = _LAST_HEADING.search(text, start, f"{text}\n".index("\n", start))
    variables = question.model.states if question.model else dict(question.events)
    if heading is None or heading[1] in variables:
        return text
    return f"{text[: heading.start(1)]}probability{text[heading.end(1) :]}"


def _fitted(table: Model, question: Question) -> Instance:
    """With the declared and the named states, at probability 0 where the table has no row."""
    wanted = question.model.states if question.model else dict(question.events)
    if missing := [name for name in wanted if name not in table.states]:
        raise InputError(f"it has no column for {listing(missing, 6)}")
    if spare := [name for name in table.states if name not in wanted and question.model]:
        raise InputError(f"the model has no variable {listing(spare, 6)}")
    states = {}
    for name, listed in table.states.items():
        named = (s for other, s in question.events if other == name and isinstance(s, str))
        states[name] = question.setting.declared.get(name) or tuple(
            dict.fromkeys([*(listed or ()), *named])
        )
        if undeclared := [state for state in listed or () if state not in states[name]]:
            raise InputError(f"{quote(name)} has no state {quote(undeclared[0])}")
    return Instance(states, table.factors)


def _on_graph(model: Model, joint: Joint, budget: Budget) -> Instance:
    """The table as the product of its own conditionals, if it is that."""
    if not model.directed or model.symbols:
        raise LimitError("a limit: a table is matched only to a Bayesian network with no symbols")
    free = [
        conditional_table(joint, factor.scope) for factor in model.factors if factor.rows is None
    ]
    instance = complete(model, free, joint.states, {}, budget)
    names = list(model.states)
    first = joint.weights(names, {}).rows
    second = Joint(instance.states, instance.factors, True, budget).weights(names, {}).rows
    totals = sum(first.values()), sum(second.values())
    if any(weight * totals[1] != second.get(cell, 0) * totals[0] for cell, weight in first.items()):
        cause = _failing_independence(model, joint)
        raise InputError(f"the table does not factorize as the model says{cause}")
    return instance


def _failing_independence(model: Model, joint: Joint) -> str:
    """The first of the graph's ordered independences that fails, if one does."""
    parents = {factor.scope[-1]: factor.scope[:-1] for factor in model.factors}
    order = list(TopologicalSorter(parents).static_order())
    for place, name in enumerate(order):
        others = tuple(earlier for earlier in order[:place] if earlier not in parents[name])
        needed = Independence(others, (name,), parents[name])
        if others and not holds(joint, needed):
            return f": it fails {write_claim(needed)}"
    return ""
