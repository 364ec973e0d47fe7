"""Readings, sizes, densities and logarithms against the oracle; and that it has teeth."""

from collections import Counter
from fractions import Fraction

import pytest
import sympy
from oracle.densities import StepDensity
from oracle.truth import truth
from oracle.worlds import World
from trust import scenes, subjects
from trust.claims import chance, entropy, times, total, unfixed
from trust.neighbours import subjects_of
from trust.reals.means import mean, number
from trust.trials import Trials
from verification.save_fixtures import saved

from indep import implies


def test_no_verdict_is_wrong():
    trials = Trials(0.02)
    for family in (name for name in subjects.FAMILIES if name not in scenes.FAMILIES):
        trials.run(subjects.scene_of(1, family), 2)
    assert not trials.faults
    outcomes = Counter(outcome for _, outcome in trials.tally)
    assert outcomes["proved"] and outcomes["refuted"]


def test_the_oracle_believes_each_saved_verdict_and_not_its_opposite():
    verdicts = [data for data in saved().values() if subjects_of(data) and "question" in data]
    assert len(verdicts) > 10
    for data in verdicts:
        opposite = data | {"status": "proved" if data["status"] == "refuted" else "refuted"}
        assert (truth(data), truth(opposite)) == ("true", "false"), data["claim"]


def as_proved(*lines):
    return implies(lines[:-1], lines[-1], timeout=0).to_dict() | {"status": "proved"}


@pytest.mark.parametrize(
    "claim",
    ["P(X) <= 1", "P(X, Y) <= P(Y)", "H(X) >= 0", "log P(X | Y) <= 0", "sum_X P(X)^2 <= 1"],
)
def test_what_holds_only_of_masses_is_caught(claim):
    data = as_proved(claim)
    assert truth(data) == "true"
    data["question"]["continuous"] = ["X"]
    assert truth(data) == "false"


@pytest.mark.parametrize(
    "lines",
    [
        ["E[X^2] = E[X]"],  # true of the numbers 0 and 1
        ["model X_t -> X_{t+1}; X_t -> X_{t+4}", "X_{t+1} _||_ X_{1:t-1} | X_t"],  # true to N = 4
        ["dag X_{1:N}", "X_i _||_ nd(X_i) | pa(X_i) for i = 1..N", "X_t _||_ X_{-t} | ne(X_t)"],
        ["model X_t -> X_{t+1}", "P(X_{1:N}) = P(X_1) prod_{i=2}^N P(X_i | X_1)"],
    ],
)
def test_what_holds_only_in_the_simplest_cases_is_caught(lines):
    assert truth(as_proved(*lines)) == "false"


def test_the_integrals_of_a_step_density_are_those_of_sympy():
    x, quarter = sympy.Symbol("x"), Fraction(1, 4)
    density = sympy.Piecewise(
        (0, x < -1), (3, x < -quarter * 3), (0, x < 1), (quarter / 2, x < 3), (0, True)
    )
    masses = World({"X": ["0", "1"]}, [(["X"], {("0",): 3, ("1",): 1})])
    world = StepDensity(masses, {"X": {"0": (-1, quarter), "1": (1, Fraction(2))}})
    for power in range(1, 6):
        moment = world.value(mean(times([number("X")] * power)), {})
        assert str(moment) == str(sympy.integrate(x**power * density, (x, -2, 4)))
    squared = total(["X"], times([chance(unfixed("X"))] * 2))
    assert str(world.value(squared, {})) == str(sympy.integrate(density**2, (x, -2, 4)))
    bits = -3 * sympy.log(3, 2) / 4 + sympy.Rational(3, 4)
    assert float(world.value(entropy("X"), {})) == pytest.approx(float(bits), abs=1e-15)
