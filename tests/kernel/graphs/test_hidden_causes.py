from dataclasses import replace

import pytest
from kernel.building import (
    BINARY,
    COIN,
    COPY,
    FAIR,
    NOISY,
    PREMISE,
    TERNARY,
    about,
    bayes,
    instance,
    markov,
    outcomes,
    prove,
    refute,
    rejected,
    table,
    tree,
)

from indep.kernel.core.schema import write
from indep.kernel.graphs.hidden_causes import over

SHARED = bayes("U", "UA", "UB", hidden="U", U=None)
EQUAL, HALF = markov(outcomes("AB", "00 11")), table("U", "1/2", "1/2")
COPIES = (HALF, table("UA", 1, 0, 0, 1), table("UB", 1, 0, 0, 1))
POLYNOMIAL, COMPUTE = {"kind": "polynomial"}, {"kind": "counterexample"}


def sized(states):
    return replace(SHARED, states={**SHARED.states, "U": states})


def realise(witness, graph=SHARED, model=EQUAL, relation="factorizes"):
    proof = {"kind": "realisation", "instance": write(witness)}
    return prove(about(relation, graph), proof, model=model)


@pytest.mark.parametrize("graph", [SHARED, sized(("0", "1"))])
@pytest.mark.parametrize("model", [EQUAL, bayes(FAIR, COPY), bayes(*COPIES, hidden="U")])
def test_a_realisation(graph, model):
    assert realise(instance(*COPIES), graph, model)


@pytest.mark.parametrize(
    ("witness", "options", "complaint"),
    [
        (instance(*COPIES), {"relation": "imap"}, "another kind of claim"),
        (instance(*COPIES), {"graph": markov("UA", "UB", hidden="U")}, "for directed graphs"),
        (instance(*COPIES), {"graph": sized(("0",))}, "states are not the model's"),
        (instance(*COPIES), {"model": bayes(COIN, COPY)}, "not numeric"),
        (instance(*COPIES), {"model": bayes("A", COPY)}, "not numeric"),
        (instance(*COPIES), {"model": bayes(FAIR, NOISY)}, "another distribution"),
        (instance(*COPIES), {"model": markov(outcomes("AB", "00"))}, "another distribution"),
        (instance(*COPIES[:2]), {}, "another distribution"),
        (instance(FAIR, COPY), {}, "does not fit the graph"),
        (instance(*COPIES, FAIR), {}, "two tables"),
        (instance(table("U", 1, 1), *COPIES[1:]), {}, "does not sum to 1"),
        (instance(*COPIES, A=TERNARY), {}, "states are not the model's"),
        (instance(*COPIES, table("C", 1, 0)), {}, "states are not the model's"),
    ],
)
def test_the_guards_of_a_realisation(witness, options, complaint):
    with rejected(complaint):
        realise(witness, **options)


def test_the_symbols_of_a_graph_are_not_read():
    graph = replace(SHARED, symbols={"p": ("no such word",)})
    with rejected("parameters are not the symbols"):
        realise(instance(*COPIES, parameters={"p": 1}), graph)


def constrain(claim, graph, holds=POLYNOMIAL, fails=COMPUTE, model=EQUAL, relation="factorizes"):
    proof = {"kind": "constraint", "claim": tree(claim), "holds": holds, "fails": fails}
    return refute(about(relation, graph), instance(*model.fixed), proof=proof, model=model)


def test_a_constraint_is_proved_with_the_states_of_the_instance_and_nothing_else():
    open_ended = bayes("A", "AB", A=None, B=None)
    proof = {"kind": "constraint", "claim": tree("A _||_ B"), "holds": POLYNOMIAL, "fails": COMPUTE}
    witness = instance(FAIR, table("AB", 1, 0, 0, 0, 0, 1, B=TERNARY), B=TERNARY)
    step = refute(about("factorizes", sized(("0",))), witness, proof=proof, model=open_ended)
    everywhere, here = (part.goal.setting for part in step.parts)
    assert (everywhere.instance, everywhere.family, here.instance) == (None, "any", witness)
    assert everywhere.model.states == {"U": ("0",), "A": ("0", "1"), "B": TERNARY}


@pytest.mark.parametrize(
    ("claim", "graph", "options", "complaint"),
    [
        ("A _||_ B", sized(("0",)), {"relation": "imap"}, "another kind of claim"),
        ("A _||_ B", markov("A", "B"), {}, "for directed graphs"),
        ("A _||_ B", sized(("0", "1")), {}, "different polynomials"),
        ("A _||_ B", SHARED, {}, "any number of states"),
        ("A _||_ B", SHARED, {"holds": PREMISE}, "not a premise"),
        ("not A _||_ B", SHARED, {"holds": COMPUTE}, "needs instance"),
        ("A _||_ B", sized(("0",)), {"model": markov(table("AB", 1, 1, 1, 1))}, "does not fail"),
        ("A _||_ B | U", SHARED, {}, "unknown variable"),
        ("A _||_ B | U", SHARED, {"model": bayes(HALF, FAIR, COPY, hidden="U")}, "hidden variable"),
        ("A _||_ V", SHARED, {"model": bayes(table("V", 1, 0), FAIR, COPY, hidden="V")}, "unknown"),
        ("P(A=2) = 0", SHARED, {}, "unknown state"),
        ("factorizes: A; B", SHARED, {}, "cannot be written"),
    ],
)
def test_the_guards_of_a_constraint(claim, graph, options, complaint):
    with rejected(complaint):
        constrain(claim, graph, **options)


def test_every_outcome_of_a_realisation_counts():
    for listed in ("00 00 01 11", "01 10"):
        with rejected("another distribution"):
            realise(instance(*COPIES), model=markov(outcomes("AB", listed)))


def test_a_graph_has_no_tables():
    with rejected("for directed graphs"):
        over(bayes(FAIR), {"A": BINARY})
