"""Structure inside tables, against enumeration, the full polynomial and reduced graphs."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import prod
from random import Random

import networkx
import pytest
import sympy
from kernel.building import enumerated
from support import planting

from indep import BayesNet, InputError, LimitError, verify
from indep.derived import judge
from indep.inference.numeric_independence import holds_on_numbers
from indep.inference.posterior import Posterior
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Independence, Probability
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.schema import write
from indep.kernel.polynomials.rational import joint_for
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.instances import instantiate
from indep.search.discovery import perfect_map
from indep.search.factor.splitting import factor_proof
from indep.search.factor.structured import structure_proof


def accepted(model, claim, proof):
    try:
        judge(Question(claim, (), Setting(model=model)), "proved", proof)
    except CertificateError:
        return False
    return True


def an_instance(rng, model):
    """By enumeration. Symbols go to the ends of their range too, where tables gain zeros."""
    point = {name: Fraction(rng.choice((0, 1, 2, 5, 7)), 7) for name in model.symbols}
    factors = [
        instantiate(f, point, Budget())
        if f.rows
        else planting.table(rng, "numbers", f.scope, model.states)
        for f in model.factors
    ]
    return enumerated(model.states, factors)


def cross_validate(seed, networks):
    """How many proofs of each kind enumeration confirmed, where the factor method has none."""
    rng, checked = Random(seed), Counter()
    for _ in range(networks):
        model = planting.network(rng, "ABCDE", undirected=0.15)
        joint = an_instance(rng, model)
        for claim in (planting.statement(rng, model, 3) for _ in range(12)):
            proof = write(structure_proof(model, claim, Budget()))
            if factor_proof(model, claim):
                assert proof
                continue
            guess = planting.certificate(rng, model, claim) | {"kind": "structure"}
            assert not proof or accepted(model, claim, proof)
            if proof or accepted(model, claim, guess):
                assert joint.independent(claim.x, claim.y, claim.z, claim.context)
                checked[proof["kind"] if proof else "guess"] += 1
    return checked


def test_what_is_proved_holds_by_enumeration():
    checked = cross_validate(0, 120)
    assert checked["structure"] > 200
    assert checked["each_state"]


def test_what_is_proved_is_an_identity_of_the_full_polynomials():
    rng, checked = Random(1), 0
    for _ in range(150):
        model = planting.network(rng, "ABCD")
        claim = planting.statement(rng, model)
        if not factor_proof(model, claim) and structure_proof(model, claim, Budget()):
            assert accepted(model, claim, {"kind": "polynomial"})
            checked += 1
    assert checked > 25


def rows(parents, off):
    cells = product((0, 1), repeat=len(parents))
    names = lambda cell: ", ".join(f"{n}={s}" for n, s in zip(parents, cell, strict=True))  # noqa: E731
    return {names(cell): [off(*cell), 1 - off(*cell)] for cell in cells}


@pytest.mark.parametrize("seed", range(4))
def test_planted_tables_give_just_the_separations_of_the_reduced_graph(seed):
    rng, graph = Random(seed), networkx.DiGraph()
    names = [f"V{n}" for n in range(40)]
    for place, name in enumerate(names[2:], 2):
        graph.add_edges_from((parent, name) for parent in rng.sample(names[:place], 2))
    reduced, tables, context = graph.copy(), {}, []
    for count, name in enumerate(rng.sample(names[10:], 8)):
        a, b = graph.pred[name]
        p, q = sympy.symbols(f"p{count} q{count}")
        reduced.remove_edge(b, name)
        if count % 2:
            tables[name] = rows((a, b), lambda x, _, p=p, q=q: q if x else p)
        else:  # a noisy-or that is off is one observed child of each parent
            tables[name] = rows((a, b), lambda x, y, p=p, q=q: p**x * q**y / 2)
            reduced.add_edge(b, f"{name}'")
            context.append(name)
    model, gained = BayesNet(graph).with_cpts(tables)._data, 0
    for _ in range(150):
        x, y, *z = rng.sample([n for n in graph if n not in context], rng.randint(2, 9))
        claim = Independence((x,), (y,), tuple(z), tuple((name, "0") for name in context))
        given = {*z, *context, *(f"{name}'" for name in context)}
        proof = write(structure_proof(model, claim, Budget()))
        if networkx.is_d_separator(reduced, x, y, given):
            assert accepted(model, claim, proof)
            gained += not factor_proof(model, claim)
        else:  # a noisy-or with one parent given or repeated rows have nothing more to give
            assert proof is None
    assert gained


def under_chains(length, extra=(), **tables):
    chains = ([*(f"{side}{n}" for n in range(length)), end] for side, end in ("XA", "YB"))
    edges = [edge for chain in chains for edge in pairwise(chain)]
    return BayesNet([*edges, ("A", "E"), ("B", "E"), *extra]).with_cpts(tables)


def noisy_or(*parents):
    leak, *strengths = sympy.symbols(f"q0:{len(parents) + 1}")
    return rows(parents, lambda *on: leak * prod(map(pow, strengths, on)))


@pytest.mark.parametrize("length", [5, 500])
def test_a_noisy_or_under_free_chains(length):
    net = under_chains(length, E=noisy_or("A", "B"))
    verdict = net.check("X0 _||_ Y0 | E=0")
    assert verify(verdict.to_dict()).rules == ("structure",)
    assert "P(E | A, B) is a factor in A times a factor in B." in str(verdict)
    assert net.check("X0 _||_ Y0 | E=1").status == "refuted"
    assert verdict.conditions == []


def test_a_switch_under_free_chains():
    p, q = sympy.symbols("p q")
    net = under_chains(200, [("S", "E")], E=rows("SAB", lambda s, a, b: p * q ** (a if s else b)))
    assert net.check("X0 _||_ Y0 | E, S").rules == ("structure",)
    assert net.check("X0 _||_ E | S=0").rules == ("structure",)
    assert net.check("X0 _||_ Y0 | E").status == "refuted"


def test_a_route_that_each_state_cuts_at_another_place():
    p, q = sympy.symbols("p q")
    chain = pairwise(f"X{n}" for n in range(300))
    first = rows(("S", "X99"), lambda s, x: p * q ** (s * x))
    second = rows(("S", "X199"), lambda s, x: p * q ** ((1 - s) * x))
    net = BayesNet([*chain, ("S", "X100"), ("S", "X200")])
    net = net.with_cpts({"X100": first, "X200": second})
    assert verify(net.check("X0 _||_ X299 | S").to_dict()).rules == ("each_state", "structure")
    assert net.check("X0 _||_ X199 | S").status == "refuted"


def test_tables_that_cancel_together_are_expanded_without_the_free_regions():
    below = pairwise(["E", *(f"Z{n}" for n in range(100))])
    tables = {"B": {"Y99=0": [0.5, 0.5], "Y99=1": [0.5, 0.5]}, "E": rows("AB", int.__xor__)}
    verdict = under_chains(100, below, **tables).check("X0 _||_ Z99")
    assert verify(verdict.to_dict()).rules == ("coarsening", "polynomial")


def test_the_tables_between_two_sets_decide_an_independence_on_numbers(monkeypatch):
    monkeypatch.setattr("indep.inference.numeric_independence._FEW_CELLS", 10)
    rng, answers = Random(2), Counter()
    kinds = ("numbers", "zeros", "function", "switch", "repeated")
    for _ in range(25):
        model = planting.network(rng, "ABCDEF", kinds, undirected=0.2)
        joint = enumerated(model.states, model.factors)
        for claim in (planting.statement(rng, model, 4) for _ in range(6)):
            holds = holds_on_numbers(model, Independence(claim.x, claim.y, claim.given), Budget())
            assert holds == joint.independent(claim.x, claim.y, claim.given)
            answers[holds] += 1
    assert min(answers[True], answers[False]) > 30


def test_a_posterior_is_the_ratio_of_two_probabilities():
    rng, outcomes = Random(3), Counter()
    for _ in range(100):
        model = planting.network(rng, "ABCDE")
        net, (x, *given) = BayesNet._wrap(model), rng.sample("ABCDE", rng.randint(2, 4))
        event = (x, "0")
        evidence = tuple((name, rng.choice(model.states[name])) for name in given)
        node = Probability((event,), evidence)
        joint = joint_for(net._data, node, Budget())
        wanted, actual = evaluate(joint, node, {}, {}), Posterior.of(joint, node).value({})
        assert actual is None if wanted is None else not actual - wanted
        outcomes[wanted is None] += 1
    assert min(outcomes[True], outcomes[False]) > 5


@pytest.mark.parametrize("signs", list(product((0, 1), repeat=3)))
def test_far_evidence_cancels_only_if_its_parts_are_possible_together(signs):
    parities = {a + b: rows([a, b], lambda x, y: int(x == y)) for a, b in ("AB", "BC", "CA")}
    net = BayesNet([("AB", "X"), *((parent, name) for name in parities for parent in name)])
    coins = {name: [0.25, 0.75] for name in "ABC"}
    net = net.with_cpts({**coins, **parities, "X": rows(["AB"], lambda s: Fraction(4 - s, 5))})
    asked = "P(X=1 | AB={}, BC={}, CA={})".format(*signs)
    if sum(signs) % 2:
        with pytest.raises(InputError, match="undefined"):
            net.prob(asked)
    else:
        assert net.prob(asked) == sympy.Rational(1 + signs[0], 5)


def test_a_posterior_has_no_symbol_from_the_far_side_of_a_product():
    edges = [*pairwise([*(f"Y{n}" for n in range(300)), "B"]), ("A", "E"), ("B", "E")]
    net = BayesNet(edges).with_cpts({"E": noisy_or("A", "B"), "A": [0.5, 0.5]})
    assert sympy.cancel(net.prob("P(A=0 | E=0)") * (1 + sympy.Symbol("q1"))) == 1


def test_conditions_leave_out_what_a_context_cuts_off():
    p, q = sympy.symbols("p q")
    switch = rows("SAB", lambda s, a, b: q if (a if s else b) else p)
    short = BayesNet("S -> E; A -> E; B -> E").with_cpts({"E": switch})
    edges = [*pairwise([*(f"Y{n}" for n in range(300)), "B"]), *short.graph.edges]
    conditions = BayesNet(edges).with_cpts({"E": switch}).check("A _||_ E | S=1").conditions
    assert conditions == short.check("A _||_ E | S=1").conditions
    assert [condition.subs(p, q) for condition in conditions] == [0] * len(conditions) != []


def test_maps_of_a_network_that_is_too_large_to_tabulate():
    edges = [*pairwise(f"X{n}" for n in range(30)), ("X0", "X20")]
    noisy = {f"X{n + 1}": rows([f"X{n}"], lambda x: Fraction(1 + x, 4)) for n in range(29)}
    noisy["X20"] = rows(["X0", "X19"], lambda _, x: Fraction(1 + x, 4))
    net = BayesNet(edges).with_cpts({"X0": [0.5, 0.5], **noisy})
    backwards = net.minimal_imap([f"X{n}" for n in reversed(range(30))])
    assert set(backwards.graph.edges) == {(b, a) for a, b in edges[:-1]}
    with pytest.raises(LimitError, match="is an I-map and the only candidate"):
        perfect_map(net._graph, True, Budget(work=150_000))


def test_a_product_table_far_down_a_network_rules_out_a_perfect_map():
    edges = [*pairwise(f"X{n}" for n in range(25)), ("X24", "E"), ("S", "E"), ("B", "E")]
    noisy = {f"X{n + 1}": rows([f"X{n}"], lambda x: Fraction(1 + x, 4)) for n in range(24)}
    switch = rows(["S", "X24", "B"], lambda s, a, b: Fraction(1 + (a if s else 2 * b), 5))
    coins = {name: [0.25, 0.75] for name in ("X0", "S", "B")}
    net = BayesNet(edges).with_cpts({"E": switch, **coins, **noisy})
    reason = perfect_map(net._graph, True, Budget(work=300_000))
    assert reason.endswith("It does not show X23 _||_ B | E, S, which holds.")


def test_a_table_is_read_off_without_expanding_the_chain_above_it():
    p, q = sympy.symbols("p q")
    noisy_or = {"E": rows("AB", lambda a, b: p * q ** (a + b)), "A": [1, 0]}
    short = BayesNet("A -> E; B -> E").with_cpts(noisy_or)
    edges = [*pairwise([*(f"Y{n}" for n in range(100)), "B"]), *short.graph.edges]
    actual = BayesNet(edges).with_cpts(noisy_or).prob("P(E | A, B)")
    expected = short.prob("P(E, A, B) / P(A, B)")
    assert dict(actual) == dict(expected) and list(actual.values()).count(sympy.nan) == 4
