"""Two networks that data cannot tell apart. Each bit in them is a parity of bits and a coin."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Identifiable, Intervention, Names, negation
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import ON_A_NETWORK, Outcome, Rule, expect_type, model_of

NOISE = Fraction(1, 4)  # the chance that a noisy coin shows 1


class Gate(NamedTuple):
    """One bit of a variable. A variable with no gate is one fair coin."""

    variable: str
    inputs: tuple[int, ...]  # earlier gates, of its parents
    coin: Literal["none", "fair", "noisy"]


Circuit = Sequence[Gate]
Row = tuple[int, int]  # the fair and the noisy coins whose parity a bit is, as bit masks
Check = tuple[int, int]  # some rows, and the noisy coins in their sum, as bit masks


def _rows(circuit: Circuit, set_to_zero: Collection[str], budget: Budget) -> list[Row]:
    """Each bit as a parity of coins, once each bit of some variables is set to 0."""
    rows: list[Row] = []
    noisy_coins = 0
    for place, (variable, inputs, coin) in enumerate(circuit):
        budget.spend((1 + len(inputs)) * (2 + place // 500))
        fair = noise = 0
        if coin == "fair":
            fair = 1 << place
        elif coin == "noisy":
            noise = 1 << noisy_coins
            noisy_coins += 1
        for number in inputs:
            fair, noise = fair ^ rows[number][0], noise ^ rows[number][1]
        rows.append((0, 0) if variable in set_to_zero else (fair, noise))
    return rows


def _checks(rows: Iterable[Row], budget: Budget) -> list[Check]:
    """A basis of the sets of rows in which the fair coins cancel, by Gaussian elimination.

    The parity of any other set is fair, so these fix the distribution of the rows.
    """
    pivots: dict[int, tuple[int, int, int]] = {}
    basis = []
    for place, (fair, noise) in enumerate(rows):
        chosen = 1 << place
        while pivot := pivots.get(fair.bit_length()):
            budget.spend(2 + place // 500)
            fair, noise, chosen = fair ^ pivot[0], noise ^ pivot[1], chosen ^ pivot[2]
        if fair:
            pivots[fair.bit_length()] = fair, noise, chosen
        else:
            basis.append((chosen, noise))
    return basis


def _all_zero(circuit: Circuit, rows: list[Row], names: Names, budget: Budget) -> Fraction:
    """The chance that each bit of these variables is 0: the mean bias of all their parities.

    A parity with a fair coin has no bias, and one of k noisy coins has (1 - 2 NOISE)^k.
    """
    asked = set(names)
    asked_rows = [row for gate, row in zip(circuit, rows, strict=True) if gate.variable in asked]
    without_gate = asked - {gate.variable for gate in circuit}
    biased = [0]
    for _, noise in _checks(asked_rows, budget):
        budget.spend(len(biased) * (20 + len(circuit)))
        biased += [other ^ noise for other in biased]
    total_bias = sum(((1 - 2 * NOISE) ** noise.bit_count() for noise in biased), Fraction(0))
    return total_bias / (1 << (len(asked_rows) + len(without_gate)))


def _check_wiring(circuit: Circuit, model: Model, budget: Budget) -> None:
    for place, (variable, inputs, _) in enumerate(circuit):
        require(variable in model.states, "a gate is of an unknown variable")
        budget.spend(5 + len(model.parents[variable]))
        require(all(0 <= number < place for number in inputs), "an input is no earlier gate")
        sources = {circuit[number].variable for number in inputs}
        require(sources.issubset(model.parents[variable]), "an input is not of a parent")


def _observed_law(circuit: Circuit, model: Model, budget: Budget) -> tuple[list[str], list[Check]]:
    """The variable of each observed bit, and the checks on those bits, which must have no zero."""
    observed = [place for place, gate in enumerate(circuit) if gate.variable not in model.hidden]
    rows = _rows(circuit, (), budget)
    checks = _checks((rows[place] for place in observed), budget)
    # An outcome is impossible just if the noise cancels too in some sum of the checks.
    noiseless = _checks(((noise, 0) for _, noise in checks), budget)
    require(not noiseless, "a witness's observed distribution has a zero")
    return [circuit[place].variable for place in observed], checks


def _answer(circuit: Circuit, query: Intervention, budget: Budget) -> Fraction:
    """P(y | do(x), w), where each bit of these variables is 0."""
    y, x, w = sets_of(query)
    rows = _rows(circuit, set(x), budget)
    return _all_zero(circuit, rows, y + w, budget) / _all_zero(circuit, rows, w, budget)


def denied_query(goal: Question) -> Intervention:
    denied = expect_type(negation(goal.claim), Identifiable, "two witnesses refute identification")
    return denied.query


@dataclass(frozen=True)
class Circuits(Rule):
    """A query is not identifiable if two networks on the graph have one observed distribution,
    which has no zero, and give different answers. No formula in that distribution gives both.

    A circuit is such a network, since each gate reads only its variable's parents and a coin of
    its own. The rule shows the two answers where each bit of the query's variables is 0.
    """

    name, needs, allows = "circuits", ON_A_NETWORK | Trait.GRAPH, Trait.ZEROS
    first: tuple[Gate, ...]
    second: tuple[Gate, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        query, model = denied_query(goal), model_of(goal)
        laws, answers = [], []
        for circuit in (self.first, self.second):
            _check_wiring(circuit, model, budget)
            laws.append(_observed_law(circuit, model, budget))
            answers.append(_answer(circuit, query, budget))
        require(laws[0] == laws[1], "the witnesses' observed distributions differ")
        require(answers[0] != answers[1], "the witnesses give the same answer")
        return Outcome(details=tuple(answers))
