from contextlib import nullcontext, suppress
from itertools import combinations, permutations, product
from random import Random

import pytest
from kernel.building import (
    CHAIN,
    COLLIDER,
    CONFOUNDED,
    CYCLE,
    MOUSSOURIS,
    NOISY,
    PATH,
    PREMISE,
    SMALL,
    P,
    about,
    ask,
    bayes,
    instance,
    markov,
    model_of,
    one_minus,
    outcomes,
    parse_claim,
    prove,
    refute,
    rejected,
    table,
)
from oracle import definitions

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Independence
from indep.kernel.graphs import maps
from indep.kernel.graphs import separation as topology

SUBGRAPH = {"kind": "subgraph"}


@pytest.mark.parametrize(
    ("claim", "model", "complaint"),
    [
        ("A _||_ B", CHAIN, "needs graph"),
        ("minimal_imap: A -> B -> C; A -> C", CHAIN, "another kind of claim"),
        ("imap: A -> B -> C -> D", CHAIN, "different variables"),
        ("imap: A -> B", CHAIN, "different variables"),
    ],
)
def test_a_certificate_is_for_its_own_relation_and_variables(claim, model, complaint):
    with rejected(complaint):
        prove(claim, {"kind": "subgraph"}, model=model)


@pytest.mark.parametrize(
    ("graph", "basis", "order", "expected"),
    [
        (CHAIN, "ordered", "ABC", "C/A/B"),
        (COLLIDER, "ordered", "BAC", "A/B/"),
        (markov("AB", "BC", "BD"), "ordered", "ABCD", "C/A/B D/AC/B"),
        (markov("AB", "BC", "CD"), "pairwise", "", "A/C/BD A/D/BC B/D/AC"),
        (CYCLE, "global", "", "A/C/BD B/D/AC C/A/BD D/B/AC"),
        (markov("AB", "C"), "global", "", "A/C/B B/C/A C/AB/ AB/C/"),
        (markov("A", "B", "C"), "global", "", "A/BC/ B/AC/ C/AB/"),
        (markov("ABC", "CD"), "global", "", "A/D/BC B/D/AC D/AB/C AB/D/C"),
        (CONFOUNDED, "elementary", "", "A/C/ B/C/ A/C/B B/C/A"),
    ],
)
def test_the_statements_of_a_basis(graph, basis, order, expected):
    listed = maps.basis(graph, basis, tuple(order), Budget())
    assert list(listed) == [Independence(*map(tuple, s.split("/"))) for s in expected.split()]


def by_basis(relation, graph, basis, model, count, order=""):
    proofs = [{"kind": "polynomial"}] * count
    proof = {"kind": "markov", "basis": basis, "order": order, "proofs": proofs}
    return prove(about(relation, graph), proof, model=model)


def test_bases_that_hold():
    assert by_basis("factorizes", CHAIN, "ordered", PATH, 1, "ABC")
    assert by_basis("factorizes", PATH, "pairwise", PATH, 1)
    assert by_basis("imap", PATH, "elementary", CHAIN, 1)
    assert by_basis("imap", CYCLE, "global", markov(MOUSSOURIS), 4)


COPIES = markov(outcomes("ABC", "000 111"))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("imap", CHAIN, "ordered", COLLIDER, 1, "ABC"), "different polynomials"),
        (("imap", CHAIN, "ordered", COLLIDER, 0, "ABC"), "needs one proof"),
        (("imap", CHAIN, "ordered", COLLIDER, 0, "AB"), "no permutation"),
        (("imap", COLLIDER, "ordered", CHAIN, 0, "ACB"), "not topological"),
        (("imap", PATH, "ordered", bayes("A", "C", "ACB"), 1, "ACB"), "not a clique"),
        (("imap", CONFOUNDED, "ordered", CHAIN, 2, "ABC"), "need the elementary basis"),
        (("imap", PATH, "local", PATH, 2), "malformed"),
        (("imap", COLLIDER, "pairwise", markov("AC", "BC"), 1), "for undirected graphs"),
        (("imap", COLLIDER, "global", markov("AC", "BC"), 2), "for undirected graphs"),
        (("imap", markov("A", "B", "C"), "pairwise", COPIES, 3), "only without zeros"),
        (("factorizes", CYCLE, "global", markov(MOUSSOURIS), 4), "another kind of claim"),
        (("factorizes", CYCLE, "elementary", markov(MOUSSOURIS), 2), "another kind of claim"),
    ],
)
def test_bases_that_show_nothing(arguments, complaint):
    with rejected(complaint):
        by_basis(*arguments)


@pytest.mark.parametrize(
    ("model", "positive"),
    [
        (markov("AB", table("A", 1, 2)), True),
        (bayes(table("A", "1/3", "2/3")), True),
        (markov(table("A", 1, P), symbols={"p": ("positive",)}), True),
        (markov(table("A", 1, P), symbols={"p": ("nonnegative",)}), False),
        (markov(table("A", P, one_minus(P)), symbols={"p": ("positive",)}), False),
        (markov("AB", table("A", 1, 0)), False),
        (bayes("A"), False),
    ],
)
def test_which_models_have_no_zero(model, positive):
    assert maps.is_positive(model) == positive


def subgraph(graph, model):
    return prove(about("factorizes", graph), {"kind": "subgraph"}, model=model)


def test_factors_that_fit_the_graph():
    assert subgraph(bayes("A", "AB", "ABC"), CHAIN)
    assert subgraph(markov("AB", "BC", "AC"), COLLIDER)
    assert subgraph(CONFOUNDED, CONFOUNDED)


@pytest.mark.parametrize(
    ("graph", "model", "complaint"),
    [
        (bayes("A", "B", "C"), CONFOUNDED, "hidden variables differ"),
        (bayes("U", "UA", "UB", "C", hidden="U", U=("0",)), CONFOUNDED, "too large"),
        (bayes("A", "C", "ACB"), CHAIN, "does not fit"),
        (COLLIDER, markov("A", "B", "ABC"), "does not fit"),
        (markov("AC", "BC"), COLLIDER, "does not fit"),
    ],
)
def test_factors_that_do_not_fit(graph, model, complaint):
    with rejected(complaint):
        subgraph(graph, model)


def summed(graph, order, model):
    return prove(about("imap", graph), {"kind": "subgraph", "order": order}, model=model)


def test_summing_out_shows_just_the_directed_maps_of_three_variables():
    for graph, source in product(definitions.all_dags("ABC"), SMALL):
        accepted = False
        for order in permutations("ABC"):
            with suppress(CertificateError):
                accepted = bool(summed(model_of(graph), order, model_of(source)))
        assert accepted == (
            set(definitions.separations(graph)) <= set(definitions.separations(source))
        )


def test_summing_out_accepts_only_maps_of_four_variables():
    random, accepted = Random(0), 0
    dags = list(definitions.all_dags("ABCD"))
    for _ in range(600):
        graph, source = model_of(dag := random.choice(dags)), random.choice(dags)
        with suppress(CertificateError):
            summed(graph, tuple(graph.depths), model_of(source))
            assert set(definitions.separations(dag)) <= set(definitions.separations(source))
            accepted += 1
    assert accepted > 30


@pytest.mark.parametrize(
    ("graph", "order", "complaint"),
    [
        (PATH, "ABC", "for a directed"),
        (COLLIDER, "AB", "permutation"),
        (CHAIN, "ABCA", "permutation"),
    ],
)
def test_an_order_of_summing_is_of_all_variables_of_a_directed_graph(graph, order, complaint):
    with rejected(complaint):
        summed(graph, order, CHAIN)


def equivalent(first, second):
    return prove(about("equivalent", first), {"kind": "equivalent"}, model=second)


def test_equivalence_is_having_the_same_separations():
    graphs = [(model_of(graph), definitions.separations(graph)) for graph in SMALL]
    for (first, implied), (second, other) in combinations(graphs, 2):
        if implied == other:
            assert equivalent(first, second)
        else:
            with rejected("edges or the immoralities differ"):
                equivalent(first, second)


def test_equivalence_with_hidden_variables():
    assert equivalent(CONFOUNDED, markov("AB", "C"))
    assert equivalent(markov("AB", "C"), CONFOUNDED)
    with rejected("differ on a statement"):
        equivalent(CONFOUNDED, CHAIN)


def test_graphs_differ_on_a_statement():
    def differ(graph, statement, counterexample=None, relation="equivalent"):
        proof = {"kind": "difference", "statement": statement.split("/")}
        return refute(f"{relation}: {graph}", counterexample, proof=proof, model=CHAIN)

    assert differ("A -> B; C -> B", "A/C/") and differ("A -> B; C -> B", "A/C/B")
    for statement in ("A/C/", "A/C/B"):
        with rejected("graphs agree"):
            differ("C -> B -> A", statement)
    with rejected("does not allow instance"):
        differ("A -> B; C -> B", "A/C/", instance())
    with rejected("another kind of claim"):
        differ("A -> B -> C; A -> C", "A/C/B", relation="imap")


def separation(statement):
    inner = {"kind": "counterexample"}
    return {"kind": "separation", "statement": statement.split("/"), "proof": inner}


def test_a_rule_that_denies_a_claim_about_a_graph_does_not_prove_it():
    with rejected("another kind of claim"):
        prove(
            "equivalent: A; B; C", {"kind": "difference", "statement": ["A", "B", ""]}, model=CHAIN
        )


def test_a_needless_edge():
    def needless(edge, graph="A -> B -> C; A -> C", counterexample=None, relation="minimal_imap"):
        proof = {"kind": "redundant", "edge": edge, "proof": SUBGRAPH}
        return refute(f"{relation}: {graph}", counterexample, proof=proof, model=CHAIN)

    assert needless("AC")
    with rejected("no such edge"):
        needless("AC", "A -> B -> C")
    with rejected("does not fit"):
        needless("AB", "A -> B -> C")
    with rejected("does not allow instance"):
        needless("AC", counterexample=instance())
    with rejected("another kind of claim"):
        needless("AC", relation="imap")


@pytest.mark.parametrize("relation", ["imap", "minimal_imap", "factorizes"])
def test_a_separation_that_fails(relation):
    def fails(graph, counterexample):
        proof = separation("A/B/")
        return refute(f"{relation}: {graph}", counterexample, proof=proof, model=CHAIN)

    assert fails("A; B -> C", instance(NOISY))
    with rejected("does not imply"):
        fails("A -> B -> C", instance(NOISY))
    with rejected("does not fail"):
        fails("A; B -> C", instance())


def witness(edge, statement):
    rows = [[["0", "0"], "1"], [["1", "1"], "1"]]
    tables = {"factors": [{"scope": edge, "rows": rows}], "states": {}, "parameters": {}}
    return {"edge": edge, "instance": tables, "proof": separation(statement)}


def minimal(graph, *edges, proof=SUBGRAPH):
    certificate = {"kind": "minimal", "edges": edges, "proof": proof}
    return prove(f"minimal_imap: {graph}", certificate, model=CHAIN)


def test_a_minimal_map_needs_each_of_its_edges():
    first, second = witness("AB", "A/B/"), witness("BC", "B/C/")
    minimal("A -> B -> C", first, second)
    with rejected("listed twice"):
        minimal("A -> B -> C", first, second, first)
    with rejected("not every edge"):
        minimal("A -> B -> C; A -> C", first, second)
    with rejected("does not fit"):
        minimal("A -> B; C", first)
    complete = "A -> B -> C; A -> C"
    first, second = witness("AB", "A/B/"), witness("BC", "B/C/A")
    with rejected("does not imply"):
        minimal(complete, first, second, first | {"edge": "AC"})
    with rejected("does not fail"):
        minimal(complete, first, second, witness("AB", "A/C/B") | {"edge": "AC"})


def test_the_local_statement_of_an_edge():
    def local(graph, *edge):
        return topology.local_statement(graph, *edge, Budget())

    assert local(COLLIDER, "C", "A") == parse_claim("C _||_ A | B")
    assert local(CHAIN, "B", "A") == parse_claim("B _||_ A")
    assert local(markov("AB", "BC", "CD"), "B", "A") == parse_claim("B _||_ A | C")
    assert local(COLLIDER, "A", "C") is None
    assert local(bayes("U", "A", "UAB", hidden="U"), "B", "A") is None
    assert local(bayes("A", "AU", "UB", hidden="U"), "U", "A") is None


def test_a_local_statement_too_must_fail():
    first, second = witness("AB", "B/A/"), witness("BC", "C/B/")
    minimal("A -> B -> C", first | {"edge": "BA"}, second | {"edge": "CB"})
    with rejected("does not fail"):
        minimal("A -> B -> C", first | {"edge": "BA"}, witness("AB", "C/B/") | {"edge": "CB"})


WIDE = markov(*"ABCDEFGHIJKL")


@pytest.mark.parametrize(
    "work",
    [
        lambda budget: topology.separated(WIDE, parse_claim("A _||_ B"), budget),
        lambda budget: list(topology.elementary("ABCD", budget)),
        lambda budget: topology.maximal_cliques(WIDE, budget),
        lambda budget: maps.Equivalent().apply(ask(about("equivalent", WIDE), model=WIDE), budget),
        lambda budget: list(maps.basis(WIDE, "ordered", WIDE.observed, budget)),
        lambda budget: list(maps.basis(WIDE, "pairwise", (), budget)),
        lambda budget: list(maps.basis(CYCLE, "global", (), budget)),
    ],
)
def test_work_on_graphs_is_paid_for(work):
    with pytest.raises(LimitError):
        work(Budget(work=10))


def test_a_hidden_variable_of_any_size_fits_only_one_of_any_size():
    unsized = bayes("U", "UA", "UB", "C", hidden="U", U=None)
    assert subgraph(unsized, CONFOUNDED) and subgraph(unsized, unsized)
    with rejected("too large"):
        subgraph(CONFOUNDED, unsized)


def test_an_ordered_basis_has_an_order():
    with rejected("no permutation"):
        by_basis("imap", CHAIN, "ordered", CHAIN, 1, None)


@pytest.mark.parametrize(
    ("model", "graph", "order", "fits"),
    [
        (COLLIDER, bayes("A", "B", "ABC"), "ABC", True),
        (markov("ABC"), bayes("A", "B", "ABC"), "ABC", False),
        (bayes("A", "B", "ABC", "CD"), bayes("A", "B", "ABD", "ABDC"), "ABDC", True),
        (bayes("A", "B", "ABC", "CD"), bayes("A", "B", "AD", "ABDC"), "ABDC", False),
        (bayes("A", "AB", "AC"), bayes("B", "C", "BCA"), "BCA", False),
    ],
)
def test_summing_out_joins_the_other_variables_until_each_child_is_gone(model, graph, order, fits):
    with nullcontext() if fits else rejected("does not fit"):
        prove(about("imap", graph), {"kind": "subgraph", "order": order}, model=model)


def test_an_edge_is_needed_by_its_local_statement_or_by_any_proof():
    first, second = witness("AB", "A/B/"), witness("BC", "B/C/")
    wrong = first | {"edge": "BA", "proof": separation("A/C/")}
    with rejected("does not fail"):
        minimal("A -> B -> C", wrong, second)
    with rejected("not sound in this setting"):
        minimal("A -> B -> C", wrong | {"proof": PREMISE}, second)
