import sys
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import (
    BINARY,
    CHAIN,
    CONFOUNDED,
    FAIR,
    PAIR,
    PREMISE,
    TERNARY,
    P,
    Q,
    ask,
    bayes,
    instance,
    judge,
    markov,
    one_minus,
    prove,
    refute,
    rejected,
    table,
)
from soundness.algebraic import CAUSED, INSTRUMENTAL, NO_TREE, found_by_search
from support import corpus

from indep import LimitError, verify
from indep.derived import read_rule
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import And, Equation, Probability
from indep.kernel.core.question import Setting
from indep.kernel.signs.parametrizations import with_responses
from indep.kernel.signs.rules import MAX_NESTED_CASES, responding, translated, with_any_states

EMPTY = {"kind": "signs", "premises": []} | NO_TREE
END, FIRST = {"steps": [], "split": None}, [["1", [0]]]
POLYNOMIAL = {"kind": "polynomial"}
# The first entry of the first table is not negative.
NONNEGATIVE = EMPTY | {"polynomials": [FIRST], "branches": [{"steps": [[None, 0]], "split": None}]}


def in_blocks(*blocks):
    return {"blocks": list(blocks), "proofs": [PREMISE] * len(blocks)}


def searched(claim, given="", **setting):
    """With no model, in the tables of the chain rule."""
    goal = ask(claim, given, **setting)
    names = tuple(sorted(dict(goal.events)))
    blocks = tuple(((name,), names[:place]) for place, name in enumerate(names))
    return found_by_search(goal, None if goal.model else blocks, 3_000_000)


def is_proved(claim, given="", **setting):
    proof = searched(claim, given, **setting)
    if proof["polynomials"]:
        return bool(prove(claim, proof, given, **setting))
    _, sources = translated(
        ask(claim, given, **setting), proof["premises"], read_rule(proof).blocks, Budget()
    )
    return (False, ()) in sources and bool(prove(claim, proof, given, **setting))


@pytest.mark.parametrize(
    ("claim", "given", "enough"),
    [
        ("P(A) > 0", "", {"positive": True}),
        ("P(A=0) < 1", "P(A=1) >= 0", {"positive": True}),
        ("P(B) (P(A) / P(B) + 0) = P(A)", "", {"positive": True}),
        ("P(B=0) P(A=0 | B=0) > 0", "P(A=0 | B=0) > 0", {"positive": True}),
        ("P(A=0) + P(A=1) = 1", "", {"given": "binary A"}),
        ("P(A) = 1/2", "P(A=0) = 1/2; P(A=1) >= 0", {"given": "binary A"}),
        ("A _||_ B", "P(A=0, B=0) = P(A=0) P(B=0)", {"given": "binary A, B"}),
        ("not P(A) < 1/2", "", {"given": "binary A"}),
        ("P(A=0) > 0", "not A _||_ B", {"given": "binary A"}),
        ("P(A) <= 1/2 or P(A) >= 1/2", "", {"given": "P(A) = 1/2"}),
        ("P(A=0) = 2", "P(A=0 | B=0) = 2", {"given": "P(B=0) > 0"}),
        ("P(A=0) = 2", "P(B=0) / P(B=0) = 2", {"given": "P(B=0) > 0"}),
        ("f(A) > 0", "function f(A)", {"given": "f(A) != 0"}),
    ],
)
def test_what_is_proved_only_with_a_further_assumption(claim, given, enough):
    assert not is_proved(claim, given)
    assert is_proved(claim, f"{given};{enough.get('given', '')}", positive="positive" in enough)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("P(A) < 1", ""),  # it may have one state
        ("P(A=0) + P(A=1) < 1", ""),  # the rest may be empty
        ("P(A=0) <= 1/2", "P(A) >= 1/3"),
        ("P(A) = 0", "P(A=0) = 1; P(A) > 0"),  # it fails at the named state, and there is no other
        ("P(A) >= 1/2 or P(A) <= 1/2", ""),  # each fails at a state of its own
        ("(P(A=a) - P(A=a')) * (P(A=a) + P(A=a') - 1) = 0", ""),
        ("P(A=s1) = P(A)", ""),  # the name of a state that is kept apart
        ("A _||_ B", "A _||_ B | C"),
        ("f(A) > 0", "function f(A)"),
    ],
)
def test_what_positivity_does_not_give(claim, given):
    assert not is_proved(claim, given, positive=True)


@pytest.mark.parametrize(
    ("claim", "model", "holds"),
    [
        ("P(A, B) > 0", markov("AB"), True),
        ("P(A, B) > 0", PAIR, False),
        ("P(A=0) > 0", markov(table("A", P, 1)), False),
        ("P(A=0) > 0", markov(table("A", P, 1), symbols={"p": ("positive",)}), True),
        ("P(A=0) > 0", markov(table("A", P, 1), symbols={"p": ("nonzero",)}), True),
        ("P(A=0) > 0", markov(table("A", P, 1), symbols={"p": ("nonnegative",)}), False),
        ("P(A=0) < 1/2", markov(table("A", 1, one_minus(P)), symbols={"p": ("negative",)}), True),
        (
            "P(A=0) < 1/2",
            markov(table("A", 1, one_minus(P)), symbols={"p": ("nonpositive",)}),
            False,
        ),
        ("P(A=1) > 0", markov(table("A", 1, ("^", P, -1))), True),
        ("P(B=0) = P(A=1)", bayes(table("A", P, Q), table("B", Q, one_minus(Q))), True),
        ("P(A=0) < 1", bayes(table("A", P, Q), symbols={"q": ("positive",)}), True),
        ("P(A=0) > 0", bayes(table("A", P, Q), symbols={"q": ("positive",)}), False),
        ("P(A=0) + P(B=1) = 1", markov(table("A", P, Q), table("B", P, one_minus(P))), False),
    ],
)
def test_what_the_tables_of_a_model_give(claim, model, holds):
    assert is_proved(claim, model=model) == holds


@pytest.mark.parametrize(("assumed", "holds"), [("above_one", True), ("exp", False)])
def test_an_exponential(assumed, holds):
    model = markov(table("A", ("symbol", "exp(w)"), 1), symbols={"exp(w)": ("positive", assumed)})
    assert is_proved("P(A=0) > 1/2", model=model) == holds


def test_a_proof_by_hand():
    assert prove("P(A=0) >= 0", NONNEGATIVE, model=PAIR)
    assert prove("P(A=0) >= 0", NONNEGATIVE | in_blocks(["A", ""]))
    assert refute("P(A=0) < 0", instance(FAIR), proof=NONNEGATIVE, model=PAIR)
    with rejected("no contradiction"):
        prove("P(A=0) > 0", NONNEGATIVE, model=PAIR)
    assert prove("P(A=0) > 0", NONNEGATIVE, model=PAIR, positive=True)


def split(sign="="):
    return {"steps": [], "split": [0, sign]}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"premises": [0]}, "no such premise"),
        ({"premises": [-1]}, "no such premise"),
        ({"polynomials": [[["1", [1]]]]}, "no such polynomial"),
        ({"polynomials": [[["1", [-1]]]]}, "no such polynomial"),
        ({"identities": [[["1", [1]]]]}, "no such polynomial"),
        ({"identities": [[["0", [-1]]]]}, "no such polynomial"),
        ({"identities": [[], FIRST]}, "an identity is false"),
        ({"identities": [[["1", []]]]}, "an identity is false"),
        ({"branches": [{"steps": [[0, 0]], "split": None}]}, "no such identity"),
        ({"branches": [{"steps": [[None, 1]], "split": None}]}, "no such polynomial"),
        ({"branches": [{"steps": [], "split": [1, "="]}]}, "no such polynomial"),
        ({"branches": [split("<=")]}, "malformed"),
        ({"branches": []}, "has no branch"),
        ({"branches": [split(), *NONNEGATIVE["branches"]]}, "has no branch"),
        ({"branches": [split(), *NONNEGATIVE["branches"], END]}, "no contradiction"),
        ({"branches": [split(), END, *NONNEGATIVE["branches"]]}, "no contradiction"),
        ({"branches": [split()] * (MAX_NESTED_CASES + 1)}, "too deep"),
        ({"branches": NONNEGATIVE["branches"] * 2}, "left over"),
        ({"proofs": [PREMISE]}, "each block needs one proof"),
        ({"blocks": [["A", ""]]}, "each block needs one proof"),
        (in_blocks(["A", ""], ["", ""]), "a block is empty"),
        (in_blocks(["A", ""], ["A", ""]), "in two blocks"),
        (in_blocks(["AA", ""]), "twice"),
        (in_blocks(["A", "B"], ["B", ""]), "not earlier"),
        (in_blocks(["AC", ""]), "unknown variable"),
        (in_blocks(["B", ""]), "in no block"),
        (in_blocks(), "in no block"),
        (in_blocks(["A", ""], ["B", ""]), "not a premise"),
    ],
)
def test_each_part_of_a_proof_is_checked(changes, complaint):
    with rejected(complaint):
        prove("P(A=0) >= 0", NONNEGATIVE | changes, model=PAIR)


@pytest.mark.parametrize(
    ("claim", "changes", "model", "complaint"),
    [
        ("P(A) >= 0", {}, None, "there is no model"),
        ("P(A) >= 0", {}, bayes("A", A=None), "no fixed states"),
        ("P(B) >= 0", {}, bayes("A", "AB", A=None), "any number of states"),
        ("P(A) ∝ P(A)", {}, PAIR, "not about the signs"),
        ("H(A) >= 0", {}, PAIR, "no polynomial"),
        ("sum_A 1 <= 2", in_blocks(["A", ""]), None, "a sum is over any number"),
        ("P(A) >= 0", in_blocks(["A", ""], ["B", "A"], ["C", "B"]), None, "a parent has any"),
    ],
)
def test_what_has_no_translation(claim, changes, model, complaint):
    with rejected(complaint):
        prove(claim, EMPTY | changes, "A _||_ C | B" * ("blocks" in changes), model=model)


@pytest.mark.parametrize("name", ["A 0", "block 0"])
def test_a_variable_is_not_taken_for_a_block(name):
    claim = Equation(Probability((("A", "0"),)), Probability(((name, "0"),)))
    with rejected("in no block"):
        prove(claim, EMPTY | in_blocks(["A", ""]))
    with rejected("no contradiction"):
        prove(claim, EMPTY | in_blocks(["A", ""], [[name], "A"]))


def test_saved_proofs_are_checked_alike_without_flint(monkeypatch):
    saved = [d for d in corpus.saved(corpus.verdicts()).values() if "signs" in corpus.kinds_in(d)]
    cancelling = [
        ("P(A | B) <= 1", "", markov("AB")),
        ("P(A=0 | B=0) / P(A=1 | B=0) >= 0", "", markov(table("AB", P, 1, ("^", Q, -1), 2))),
        ("P(A=0 | B=0) >= P(A=0)", "P(B=0 | A=0) >= P(B=0); P(A=0) > 0", PAIR),
        ("P(C=0 | A=0) <= 1", "", CHAIN),
    ]
    proofs = [searched(claim, given, model=model) for claim, given, model in cancelling]
    monkeypatch.setitem(sys.modules, "flint", None)
    assert len(saved) > 3 and all(verify(data).status == data["status"] for data in saved)
    for (claim, given, model), proof in zip(cancelling, proofs, strict=True):
        assert prove(claim, proof, given, model=model)


def _wide(count):
    states = tuple(map(str, range(count)))
    return bayes(table("A", *[Fraction(1, count)] * count, A=states), A=states)


LONG = [["1e3000", []], *(["1", [n]] for n in range(3))]
DEAR = {
    "long coefficients": (
        "P(A, B) >= 0",
        {"polynomials": [LONG], "identities": [[["1", [0] * 8], ["-1", [0] * 8]]]},
        PAIR,
    ),
    "long numbers in a claim": ("(1e-3000 + P(A=0, B=0) + P(B=1)) " * 8 + " >= 0", {}, PAIR),
    "terms with no factor": (
        "P(A=0) >= 0",
        {"identities": [[["0", []]] * 500], "branches": [{"steps": [[0, 0]] * 500, "split": None}]},
        PAIR,
    ),
    "many blocks": ("1 = 1", in_blocks(*([[f"V{n}"], []] for n in range(500))), None),
    "a large table": ("0 / 0 * P(A=0) = 1", {}, _wide(20_000)),
    "terms beside an undefined one": ("1/0 " + "+ 1 " * 100 + "= P(A) P(A=a')", {}, _wide(15)),
}


@pytest.mark.parametrize("name", DEAR)
def test_work_is_counted(name):
    claim, changes, model = DEAR[name]
    with pytest.raises(LimitError):
        prove(claim, NONNEGATIVE | {"polynomials": [[]]} | changes, model=model, work=300_000)


def test_a_premise_is_paid_for_though_it_has_no_cell():
    premise = And((ask("P(A) = 1").claim,) * 2000)
    proof = EMPTY | in_blocks(["A", ""]) | {"premises": [0]}
    with pytest.raises(LimitError):
        prove("1 = 1", proof, [premise], work=100_000)


def responses(source="U", proof=POLYNOMIAL):
    return {"kind": "responses", "source": source, "proof": proof}


@pytest.mark.parametrize("positive", [False, True])
def test_the_instrumental_inequality(positive):
    inner = found_by_search(responding(ask(INSTRUMENTAL, model=CAUSED[0]), "U", Budget()))
    assert prove(INSTRUMENTAL, responses(proof=inner), model=CAUSED[0], positive=positive)
    with rejected("no contradiction"):
        strict = INSTRUMENTAL.replace("<=", "<")
        prove(strict, responses(proof=inner), model=CAUSED[0], positive=positive)


def test_responses_forget_what_was_known_of_the_source_and_its_children():
    model = bayes(table("U", 1, 0), table("UA", P, Q, Q, P), "UAB", table("C", P, Q))
    goal = responding(ask("A _||_ B", "binary U", model=model, positive=True), "U", Budget())
    assert not goal.positive and not goal.setting.states and len(goal.model.states["U"]) == 8
    assert goal.model.tables["U"].rows is None and goal.model.tables["C"] is model.tables["C"]
    ways = {
        tuple(c[1:] for name in "AB" for c in goal.model.tables[name].rows if c[0] == state)
        for state in goal.model.states["U"]
    }
    assert len(ways) == 8
    single = replace(CONFOUNDED, states={**CONFOUNDED.states, "U": ("0",)})
    assert prove("A _||_ B", POLYNOMIAL, model=single)
    with rejected("different polynomials"):
        prove("A _||_ B", responses(), model=single)


@pytest.mark.parametrize(
    ("claim", "given", "source", "model", "complaint"),
    [
        ("A _||_ C", "", "U", None, "needs model"),
        ("A _||_ C", "function f(U)", "U", CONFOUNDED, "does not allow functions"),
        ("U _||_ C", "", "U", CONFOUNDED, "names the source"),
        ("A _||_ C", "P(U=0) = 1", "U", CONFOUNDED, "names the source"),
        ("sum_U 1 = 4", "", "U", CONFOUNDED, "names the source"),
        ("H(U) >= 0", "", "U", CONFOUNDED, "names the source"),
        ("A _||_ C", "", "V", CONFOUNDED, "no root"),
        ("A _||_ C", "", "B", CHAIN, "no root"),
        ("A _||_ B", "", "U", markov("U", "UA", "UB"), "no root"),
        ("A _||_ B", "", "U", bayes("U", "UA", "B", A=None), "any number of states"),
        ("A _||_ B", "", "U", bayes("U", "UBA", "B", B=None), "any number of states"),
    ],
)
def test_the_guards_of_responses(claim, given, source, model, complaint):
    with rejected(complaint):
        prove(claim, responses(source), given, model=model)


def test_responses_are_counted_before_they_are_listed():
    for parents in ("ABCDE", "ABCDEFGHIJKLMNOPQRST"):
        with pytest.raises(LimitError):
            prove("1 = 1", responses(), model=bayes("U", *parents, f"U{parents}Z"))


def test_each_new_model_is_paid_for():
    wide, proof = _wide(2000), PREMISE
    model = bayes("U", *wide.factors, **wide.states)
    for _ in range(20):
        proof = responses(proof=proof)
    with pytest.raises(LimitError):
        prove("1 = 1", proof, model=model, work=100_000)


@pytest.mark.parametrize(("number", "sign"), [("-1/2", "<"), ("0", "="), ("1/2", ">")])
def test_the_sign_of_a_constant_is_known(number, sign):
    """So the case in which it has another needs no step."""
    polynomials = [FIRST, [[number, []]]]
    for tried in "<=>":
        branches = [{"steps": [], "split": [1, tried]}, *NONNEGATIVE["branches"], END]
        proof = NONNEGATIVE | {"polynomials": polynomials, "branches": branches}
        with nullcontext() if tried == sign else rejected("no contradiction"):
            prove("P(A=0) >= 0", proof, model=PAIR)


def test_it_shows_the_sources_and_each_narrowing():
    proof, given = NONNEGATIVE | {"premises": [1]}, "1 = 1; P(A=0) >= 0 and P(A=0) <= 1"
    _, sources, followed = judge(
        "P(A=0) >= 0", "proved", proof, None, given, model=PAIR
    ).derivation.details
    assert list(sources.values()) == [-1, None, 1, None]
    assert [step.signs for step in followed.steps] == [{-1}, set()]


def test_the_limit_on_nested_cases(monkeypatch):
    monkeypatch.setattr("indep.kernel.signs.rules.MAX_NESTED_CASES", 3)

    def nested(depth):
        return NONNEGATIVE | {"branches": [split()] * depth + NONNEGATIVE["branches"] * (depth + 1)}

    assert prove("P(A=0) >= 0", nested(2), model=PAIR)
    with rejected("too deep"):
        prove("P(A=0) >= 0", nested(3), model=PAIR)


def test_an_unfixed_variable_has_any_number_of_states():
    claim, proof = "P(A=0) + P(A=1) = 1", EMPTY | in_blocks(["A", ""])
    assert prove(claim, proof | {"unfixed": ["B"]}, model=PAIR)
    with rejected("no contradiction"):
        prove(claim, proof | {"unfixed": ["A"]}, model=PAIR)
    wider = with_any_states(ask(claim, model=bayes("A", "B", "C", C=None)), ("B",))
    assert wider.setting == Setting(states={"A": BINARY})


def test_a_response_gives_a_state_of_the_child_for_each_of_its_other_parents():
    model = with_responses(bayes("U", "A", "UAB", A=TERNARY), "U", Budget())
    assert len(model.states["U"]) == 2**3 and len(model.tables["B"].rows) == 3 * 2**3
