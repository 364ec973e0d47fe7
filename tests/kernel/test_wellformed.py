from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import (
    BINARY,
    CHAIN,
    COIN,
    COPY,
    FAIR,
    NOISY,
    PAIR,
    PREMISE,
    P,
    Q,
    about,
    bayes,
    instance,
    judge,
    markov,
    one_minus,
    parse_claim,
    prove,
    refute,
    rejected,
    table,
)

from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import (
    Addition,
    Equation,
    GraphClaim,
    Identifiable,
    Information,
    Intervention,
    Not,
    Parameter,
    Primed,
    Probability,
    Product,
    Sum,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.wellformed import check_node
from indep.kernel.judgement import Judgement
from indep.kernel.polynomials.entries import is_zero
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.wellformed import check_model

SUBGRAPH = {"kind": "subgraph"}


@pytest.mark.parametrize(
    ("claim", "setting"),
    [
        ("imap: A -> B -> C", {}),
        ("imap: A -> B -> C", {"model": CHAIN, "positive": True}),
        ("imap: A -> B -> C", {"model": CHAIN, "given": "A _||_ B"}),
    ],
)
def test_a_claim_about_a_graph_stands_alone(claim, setting):
    with rejected("stands alone"):
        prove(claim, SUBGRAPH, **setting)


@pytest.mark.parametrize(
    ("text", "complaint"), [("A _||_ D", "unknown variable"), ("A _||_ B | C=2", "unknown state")]
)
def test_a_question_uses_the_names_of_its_model(text, complaint):
    with rejected(f"question names an {complaint}"):
        prove("1 = 1", PREMISE, text, model=CHAIN)
    with rejected(f"question names an {complaint}"):
        refute(text, instance(NOISY), model=CHAIN)


def test_open_states_may_have_any_name():
    assert prove("P(A=x, B=1) = P(A=x, B=1)", PREMISE, model=markov("AB", A=None))


def test_the_limit_on_the_depth_of_a_claim():
    def claim(depth):
        side = Fraction(1)
        for _ in range(depth - 1):
            side = Sum(("A",), side)
        return Equation(side, side)

    assert prove(claim(99), PREMISE) > 200
    with pytest.raises(OversizeError, match="deeper than the limit of 100"):
        prove(claim(100), PREMISE)


def test_a_question_has_no_instance():
    question = Question(parse_claim("A _||_ B"), (), Setting(instance=instance()))
    with rejected("has no instance"):
        Judgement(question, "proved", Counterexample())


@pytest.mark.parametrize(
    ("claim", "model", "complaint"),
    [
        (GraphClaim("imap", PAIR), PAIR, "has tables or states"),
        (GraphClaim("imap", bayes("A", table("U", 1, 0), hidden="U", A=None)), PAIR, "has tables"),
        (about("imap", replace(markov("AB"), kind="table")), PAIR, "has tables or states"),
        ("imap: A -> C", PAIR, "only one has 'B', 'C'"),
        ("equivalent: A -> B", replace(markov(NOISY), kind="table"), "no graph to compare"),
    ],
)
def test_ill_formed_claims_about_graphs(claim, model, complaint):
    with rejected(complaint):
        judge(claim, "unknown", model=model)


def equation(left):
    return {"kind": "equation", "left": left, "right": "1"}


ONE = {"kind": "product", "factors": ["1"], "divisors": []}


@pytest.mark.parametrize(
    "claim",
    [
        equation({"kind": "probability", "events": [], "given": []}),
        equation(ONE | {"factors": []}),
        equation(ONE | {"factors": [ONE, "1"]}),
        equation({"kind": "addition", "terms": []}),
        equation({"kind": "addition", "terms": [[2, "1"]]}),
        equation({"kind": "addition", "terms": [[1, "1"], [0, "1"]]}),
        equation({"kind": "sum", "names": [], "body": "1"}),
        equation({"kind": "sum", "names": ["A", "A"], "body": "1"}),
        {"kind": "not", "denied": "not A _||_ B"},
        {"kind": "not", "denied": "imap: A -> B"},
        {"kind": "or", "parts": ["A _||_ B"]},
        {"kind": "and", "parts": []},
        {"kind": "and", "parts": ["A _||_ B", "imap: A -> B"]},
    ],
)
def test_shapes_that_cannot_be_written(claim):
    with rejected("cannot be written"):
        judge(claim, "unknown", model=PAIR)
    with rejected("cannot be written"):
        judge("1 = 1", "unknown", given=[claim], model=PAIR)


def test_a_claim_about_a_graph_is_no_premise():
    with rejected("cannot be written"):
        judge("A _||_ B", "unknown", given="imap: A -> B", model=PAIR)


def test_the_limit_on_all_the_digits_of_a_claim():
    assert judge(equation(ONE | {"factors": ["1e9999"] * 40}), "unknown")
    with pytest.raises(OversizeError, match="400,000 digits in all"):
        judge(equation(ONE | {"factors": ["1e9999"] * 41}), "unknown")


def weighted(entry, **symbols):
    return markov(table("A", entry, 1), symbols=symbols)


ABOVE_ONE = {"exp(w)": ("positive", "above_one")}
POLE = ("^", ("+", Fraction(-1), P, Q), -1)
NOUGHT = ("+", ("*", P, ("+", P, Q)), ("*", Fraction(-1), P, P), ("*", Fraction(-1), P, Q))
MINUS_P = ("*", Fraction(-1), P)


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (markov(), "no variables"),
        (markov("A", B=BINARY), "'B' is in no table"),
        (replace(markov("A"), kind="table"), "one fixed factor"),
        (replace(markov(FAIR, NOISY), kind="table"), "one fixed factor"),
        (replace(markov(NOISY, hidden="A"), kind="table"), "none hidden"),
        (weighted(P, p=("prime",)), "unknown assumption"),
        (weighted(P, p=("positive", "negative")), "contradict each other"),
        (weighted(P, p=("positive", "above_one")), "no exp"),
        (weighted(P, **{"exp(q)": ("exp",)}), "no exp"),
        (weighted(P, **{"exp(p)": ("exp", "positive")}), "but not both"),
        (weighted(("+", Fraction(1))), "has no symbol"),
        (replace(weighted(P), symbols={}), "undeclared symbol"),
        (weighted(("+", P, ("^", NOUGHT, -1))), "divides by zero"),
        (bayes(table("A", P, P)), "does not sum to 1"),
        (bayes(table("A", P, ("^", Q, 2))), "does not sum to 1"),
        (bayes(table("A", P, ("symbol", "exp(w)")), symbols=ABOVE_ONE), "does not sum to 1"),
        (bayes(table("A", P, Q), table("B", POLE, one_minus(POLE))), "divides by zero"),
        (markov(table("A", 1, 0), table("A", 0, 1)), "all weights are zero"),
        (replace(markov(table("A", P, MINUS_P)), kind="table"), "all weights are zero"),
    ],
)
def test_ill_formed_models(model, complaint):
    for _ in range(2):  # a model that failed is not remembered as checked
        with rejected(complaint):
            judge("1 = 1", "unknown", model=model)


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (markov("A", A=tuple(map(str, range(100_001)))), "limit of 100,000 states"),
        (weighted(("^", P, 10_001)), "limit of 10,000"),
        (weighted(("^", ("^", ("^", P, 10_000), 10_000), -1)), "computing an entry stopped"),
    ],
)
def test_models_past_a_limit(model, complaint):
    with pytest.raises(OversizeError, match=complaint):
        check_model(model, Budget())


def test_an_entry_is_zero_only_if_it_is_at_all_values():
    assert is_zero(NOUGHT, Budget()) and is_zero(("+", P, MINUS_P), Budget())
    # One of these vanishes at the point that is tried first.
    assert not any(is_zero(("+", P, Fraction(-n)), Budget()) for n in range(1000))


def asked(claim, given="", **setting):
    return judge(claim, "unknown", given=given, **setting)


def at(name, state):
    return Probability(((name, state),))


def test_a_primed_state_prints_as_no_other_name():
    primed = at("A", Primed(2))
    assert asked(Equation(primed, at("A", "a'"))) and asked(Equation(primed, at("A", "''")))
    for other, model in (
        (at("B", "a''"), None),
        (at("a''", None), None),
        (primed, markov("A", A=("a''",))),
    ):
        with rejected("both a name and a further state"):
            asked(Equation(primed, other), model=model)
    query = Intervention((("A", Primed(1)),), (("B", "a'"),))
    with rejected("both a name and a further state"):
        asked(Identifiable(query), model="B -> A")


def test_the_limits_on_primes_and_states(monkeypatch):
    assert asked(Equation(at("A", Primed(99)), Fraction(1)))
    monkeypatch.setattr("indep.kernel.core.wellformed.MAX_STATES", 2)
    assert asked("A _||_ B", "binary A") and asked("A _||_ B", model=markov("AB"))


@pytest.mark.parametrize("name", ["P", "H", "I", "sum_f", "prod_f"])
def test_a_function_is_not_named_as_the_notation_is(name):
    with rejected("part of the notation"):
        asked("1 = 1", functions={name: ("A",)})
    assert asked("1 = 1", functions={name[0]: ()})


@pytest.mark.parametrize(
    "setting", [{}, {"model": PAIR}, {"model": bayes(COIN), "functions": {"p": ()}}]
)
def test_a_symbol_is_the_models_and_no_constant(setting):
    with rejected("cannot be written"):
        asked(Equation(Parameter("p"), Fraction(1)), **setting)


def test_an_information_has_two_sides_and_a_lone_term_a_minus():
    for side in (Information(("A",), ()), Addition(((1, Fraction(1)),))):
        with rejected("cannot be written"):
            asked(Equation(side, Fraction(1)))


def test_entropies_are_linear_inside_a_connective_and_in_an_expression():
    entropy = Information(("A",), ("A",))
    square = Product((entropy, entropy))
    for node in (square, Not(Equation(square, Fraction(1)))):
        with rejected("may only be added"):
            check_node(node, Setting())


def test_each_variable_of_a_claims_graph_is_without_states():
    with rejected("has tables or states"):
        asked(GraphClaim("imap", bayes("A", "AB", B=None)), model=PAIR)
    assert asked("imap: A -> B", model=replace(markov(NOISY), kind="table"))


def test_a_gaussian_claim_about_a_graph_is_told_so():
    with rejected("cannot be asked of Gaussians"):
        asked("imap: A -> B", model="A -> B", family="gaussian")


def test_a_question_about_a_matrix_uses_its_variables():
    with rejected("unknown variable"):
        check_node(parse_claim("A _||_ B"), Setting("gaussian", matrix=Gaussian(("A",))))


def weighted(*entries, **options):
    check_model(markov(table("A", *entries), **options), Budget())


@pytest.mark.parametrize("name", ["p)", "exp(p"])
def test_only_an_exponential_is_marked_as_one(name):
    with rejected("no exp"):
        weighted(("symbol", name), 1, symbols={name: ("positive", "exp")})


def test_a_symbol_may_be_zero_alone():
    weighted(P, 1, symbols={"p": ("nonnegative", "nonpositive")})


def test_a_zero_is_refused_only_where_it_divides():
    zero = ("+", P, ("*", Fraction(-1), P))
    weighted(("^", zero, 0), ("*", zero, Q))
    weighted(("symbol", "^"), ("^", ("^", zero, 1), 2))
    for entry in (("^", ("^", zero, -1), 2), ("+", ("^", zero, -1), P)):
        with rejected("divides by zero"):
            weighted(entry, 1)


def test_like_terms_cancel_unexpanded():
    dear, two, three = ("^", ("+", P, Q, Fraction(1)), 9000), Fraction(2), Fraction(3)
    terms = (
        ("*", dear, two, three),
        ("*", Fraction(-6), ("+", dear, Fraction(1))),
        ("*", two, three),
    )
    assert is_zero(("+", *terms), Budget(work=100))
    assert is_zero(("+", ("^", two, 2), Fraction(-4)), Budget())
    assert is_zero(("+", ("*", two, P, Q), ("*", -two, Q, P)), Budget())


def test_one_value_settles_that_an_entry_is_not_zero():
    assert not is_zero(("^", ("+", P, Q, Fraction(1)), 200), Budget(work=1000))


def test_zeros_leave_an_outcome(monkeypatch):
    def checked(*factors, kind="markov"):
        check_model(replace(markov(*factors), kind=kind), Budget())

    cancelling, clash = table("A", P, ("*", Fraction(-1), P)), (table("A", 1, 0), table("A", 0, 1))
    checked(cancelling, "AB")
    checked(table("A", P, 1), kind="table")
    checked(table("A", 1, 0), COPY)
    for factors, kind in (([cancelling], "table"), (clash, "markov")):
        with rejected("all weights are zero"):
            checked(*factors, kind=kind)
    monkeypatch.setattr("indep.kernel.wellformed._WORK_TO_SEEK_A_POSSIBLE_OUTCOME", 0)
    checked(*clash)


def test_a_model_that_passed_only_for_lack_of_time_is_tested_again():
    model = markov(table("A", 1, 0), table("A", 0, 1))
    check_model(model, Budget(timeout=0))
    with rejected("all weights are zero"):
        check_model(model, Budget())
