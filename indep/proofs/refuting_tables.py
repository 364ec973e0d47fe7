"""An answer that is a table: is it a counterexample to the exercise's goal?"""

import re
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from fractions import Fraction
from graphlib import TopologicalSorter
from itertools import islice, zip_longest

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
from indep.proofs.homework.layouts import number_in
from indep.proofs.homework.notation import without_subscript
from indep.proofs.homework.tables import Table
from indep.proofs.potentials import (
    failing_separation,
    has_zero,
    is_same_distribution,
    potentials_of,
    without_zeros,
)
from indep.text.names import listing, quote
from indep.text.printing.printer import write_claim
from indep.text.proof_files.exercises import Exercise, RejectedError

_LARGEST_GROWTH = 12  # past the least size
_MOST_CASES = 1024  # at one size
_TRUTH = {
    **dict.fromkeys(("t", "true", "yes", "y"), "1"),
    **dict.fromkeys(("f", "false", "no", "n"), "0"),
}


def judge_table(exercise: Exercise, table: Table, budget: Budget) -> Verdict:
    """The refutation that it gives. Raises RejectedError if it is read, and gives none."""
    question = question_of(exercise)
    refutation = at_some_size(question, table.header, lambda q: _judged(q, table, budget), budget)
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


def _judged(question: Question, written: Table, budget: Budget) -> Judgement:
    from indep.formats.delimited import read_csv

    if question.gaussian:
        raise RejectedError("the exercise is about Gaussians, so a table is no counterexample")
    written = _in_exercise_names(written, question)
    _require_distribution(written, question)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # weights that do not sum to 1 are divided by their sum
            table = _fitted(read_csv(written.as_csv(), False), question)
    except InputError as error:
        raise InputError(f"the table cannot be read: {error}") from None
    joint = Joint(table.states, table.factors, False, budget)
    try:
        _require_counterexample(joint, question)
        if question.model is not None and not question.model.directed:
            return _on_markov_network(question, question.model, joint, budget)
        instance = table if question.model is None else _on_graph(question.model, joint, budget)
        return Judgement(question, "refuted", Counterexample(), instance, budget)
    except CertificateError as error:
        raise RejectedError(str(error)) from None


def _require_counterexample(joint: Joint, question: Question) -> None:
    """The kernel checks this too, but to it what has no value holds, and it names no cause."""
    for assumption in question.premises:
        if not holds(joint, assumption):
            raise RejectedError(f"the table fails the assumption {write_claim(assumption)}")
    if holds(joint, question.claim):
        raise RejectedError("the goal holds in the table, so it is no counterexample")
    for assumption in question.premises:
        if not holds(joint, is_true(assumption, question.positive)):
            raise RejectedError(f"the table leaves {write_claim(assumption)} undefined")
    if holds(joint, is_not_false(question.claim, question.positive)):
        raise RejectedError("the table leaves the goal undefined, so it is no counterexample")


def _variables_of(question: Question) -> list[str]:
    return list(question.model.states if question.model else dict(question.events))


def _in_exercise_names(table: Table, question: Question) -> Table:
    """A column may be headed x for X, and may say true and false of an event."""
    wanted = _variables_of(question)
    absent = (name for name in wanted if name not in table.header)
    spelled = {without_subscript(name).casefold(): name for name in absent}
    header = [
        cell if cell in wanted else spelled.get(without_subscript(cell).casefold(), cell)
        for cell in table.header
    ]
    is_event = [question.setting.declared.get(name) == ("0", "1") for name in header]
    rows = [
        (
            number,
            [
                _TRUTH.get(c.lower(), c) if b else c
                for c, b in zip_longest(cells, is_event[: len(cells)])
            ],
        )
        for number, cells in table.rows[1:]
    ]
    return Table([(table.rows[0][0], header), *rows])


def _require_distribution(table: Table, question: Question) -> None:
    """These faults are the student's, where others may be a layout that is not understood."""
    if table.header[-1] != "probability":
        return
    wanted = _variables_of(question)
    if set(table.header[:-1]) < set(wanted):
        missing = [name for name in wanted if name not in table.header]
        raise RejectedError(f"the table has no column for {listing(missing, 6)}")
    weights = [(number, cells[-1]) for number, cells in table.rows[1:]]
    for number, weight in weights:
        if re.fullmatch(r"[-−] ?[\d./]*[1-9][\d./]*", weight):
            raise RejectedError(f"line {number}: a probability is negative")
    if all(re.fullmatch(r"[0.]+", weight) for _, weight in weights):
        raise RejectedError("all the probabilities in the table are 0")
    chances = [number_in(weight) for _, weight in weights]
    total = sum(chance or 0 for chance in chances)
    # Less than 1 may come of a row that was not read, and a little more of rounding.
    if all(chance is not None and chance < 1 for chance in chances) and total > Fraction(21, 20):
        raise RejectedError(f"the probabilities in the table sum to {float(total):g}, and not to 1")


def _fitted(table: Model, question: Question) -> Instance:
    """With the declared and the named states, at probability 0 where the table has no row."""
    wanted = _variables_of(question)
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
    _refuse_symbols(model)
    free = [
        conditional_table(joint, factor.scope) for factor in model.factors if factor.rows is None
    ]
    instance = complete(model, free, joint.states, {}, budget)
    if not is_same_distribution(joint, instance, True, budget):
        cause = _failing_independence(model, joint)
        raise RejectedError(f"the table does not factorize as the model says{cause}")
    return instance


def _refuse_symbols(model: Model) -> None:
    if model.symbols:
        raise LimitError("a limit: a table is matched only to a model with no symbols")


def _on_markov_network(question: Question, model: Model, joint: Joint, budget: Budget) -> Judgement:
    """Free potentials are positive, so one that the table needs to be 0 is made small."""
    _refuse_symbols(model)
    potentials = potentials_of(model, joint, budget)
    instance = complete(model, potentials, joint.states, {}, budget)
    if not is_same_distribution(joint, instance, False, budget):
        cause = failing_separation(model, joint)
        if cause is None and has_zero(joint):
            raise LimitError("a limit: the table has zeros, and no potentials for it were found")
        fails = f": it fails {write_claim(cause)}" if cause else ""
        raise RejectedError(f"the table does not factorize as the model says{fails}")
    if question.positive and has_zero(joint):
        raise RejectedError("the counterexample has a zero")
    for small in (Fraction(1, 100), Fraction(1, 10**6)):
        lifted = [without_zeros(potential, joint.states, small) for potential in potentials]
        instance = complete(model, lifted, joint.states, {}, budget)
        with suppress(CertificateError):
            return Judgement(question, "refuted", Counterexample(), instance, budget)
    raise LimitError("a limit: the table needs a potential of 0, and the model's are positive")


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
