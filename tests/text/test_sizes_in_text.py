"""How sizes, positions, families and templates are read."""

import pytest

from indep import BayesNet, InputError, Statement, closure, implies

CHAIN = ["model X_{i-1} -> X_i for i = 2..N"]
CHAIN_RULE = "P(X_{1:n}) = prod_{i=1}^n P(X_i | X_{1:i-1})"


def asked(premises, claim):
    return implies(premises, claim, timeout=5)


@pytest.mark.parametrize(
    ("premises", "text", "read"),
    [
        ([], r"P(X_1,\ldots,X_n) = P(X_1) P(X_2|X_1) \cdots P(X_n|X_1,\ldots,X_{n-1})", CHAIN_RULE),
        ([], r"P(X_n, ..., X_1) = P(X_n|X_{1:n-1}) \cdots P(X_2|X_1) P(X_1)", CHAIN_RULE),
        ([], r"P(X_{1:n}) = P(X_1) P(X_2|X_1) P(X_3|X_1,X_2) \dots", CHAIN_RULE),
        ([], r"P(X_1=x_1, ..., X_n=x_n) = \prod_i P(X_i=x_i | x_{<i})", CHAIN_RULE),
        ([], r"P(\mathbf{X}) = \prod_{i=1}^n P(X_i | X_{<i})", CHAIN_RULE),
        (
            [],
            r"p(x_1) = \sum_{x_2} \cdots \sum_{x_n} p(x_{1:n})",
            "P(x_1) = sum_{x_{2:n}} P(x_{1:n})",
        ),
        ([], "H(X_{1:n}) <= H(X_1) + ... + H(X_n)", "H(X_{1:n}) <= sum_{i=1}^n H(X_i)"),
        ([], "H(x^{(1:m)}) >= H(x^{(i)})", "H(x^{(1:m)}) >= H(x^{(i)}) for i = 1..m"),
        (CHAIN, "X_{t+1} _||_ X_{1:t-1} | X_t", "X_{t+1} _||_ X_{1:t-1} | X_t for t = 1..N-1"),
        (
            ["model X_1 -> X_2 -> X_3"],
            "X_{t+1} _||_ X_{t-1} | X_t",
            "X_{t+1} _||_ X_{t-1} | X_t for t = 2..2",
        ),
        (
            ["let past = {X_{1:t-1}}", *CHAIN],
            "X_{t+1} _||_ past | X_t",
            "X_{t+1} _||_ X_{1:t-1} | X_t for t = 1..N-1",
        ),
        (
            ["dag x_{1:K}"],
            "p(x_k | pa_k) = p(x_k | x_{pa(k)})",
            "P(x_k | pa(x_k)) = P(x_k | pa(x_k)) for k = 1..K",
        ),
    ],
)
def test_a_book_s_way_of_writing_is_read(premises, text, read):
    verdict = asked(premises, text)
    assert (verdict.claim, verdict.status) == (read, "proved")


def test_dots_in_a_graph_are_a_chain_that_may_have_one_member():
    verdict = asked(["model X_1 -> X_2 -> ... -> X_n"], "H(X_{1:n}) >= 0")
    assert verdict.premises == ("model X_{i-1} -> X_i for i = 2..n",)
    assert "every n from 1 up" in str(verdict)


def test_sizes_at_which_a_named_variable_is_missing_are_left_out():
    assert "every N from 3 up" in str(asked(CHAIN, "X_1 _||_ X_3 | X_2"))
    assert asked([], "H(X_{1:N}) = H(X_4)").sizes == {"N": 4}


def test_each_link_of_a_proportion_is_free_of_the_whole_family():
    claim = "P(X_{1:N} | W) ∝ P(X_{1:N}) P(W | X_{1:N}) ∝ prod_i P(X_i | X_{1:i-1})"
    assert asked([], claim).status == "refuted"


def test_a_position_in_a_premise_has_two_readings():
    markov = ["X_{t+1} _||_ X_{1:t-1} | X_t"]
    assert asked(markov, "X_{t+1} _||_ X_{t-1} | X_t").status == "proved"
    with pytest.raises(InputError, match=r"(?s)proved where .* every t.*refuted where .* own t"):
        asked(markov, "X_{t+2} _||_ X_{1:t-1} | X_t")
    with pytest.raises(InputError, match="two readings"):
        asked(markov, "P(X_{1:t}) = P(X_1) prod_{i=2}^t P(X_i | X_{i-1})")


def test_names_with_arithmetic_still_serve_as_names():
    premise = "X_{t+1} _||_ X_{t-1} | X_t"
    assert asked([premise], "P(X_{t+1}=1 | X_t=0, X_{t-1}=1) = P(X_{t+1}=1 | X_t=0)")
    assert asked([premise], "X_{t+1} _||_ X_{t-1}").sizes == {}
    assert not asked([], "H(X_a, X_b) = H(X_a)")


@pytest.mark.parametrize(
    ("premises", "claim", "cause", "fix"),
    [
        ([], "X_{2i} _||_ X_{1:i} for i = 1..N", "cannot be ordered", "as in i+1"),
        ([], "H(X_{1:N}) = H(X_{1:N-i}) for i = 1..N", "cannot be ordered", "as in i+1"),
        ([], "sum_{i=1}^N H(X_i) = sum_{j=1}^M H(X_j)", "cannot be ordered", "for M = 1..N"),
        ([], "Y_{2i} _||_ X_i for i = 1..N", "cannot be ordered", "as in i+1"),
        (["model X_i -> Y_{N-i} for i = 1..N"], "H(X_1) = 0", "cannot be ordered", "as in i+1"),
        ([], "P(X_{1:N}) = sum_{k=1}^K P(X_{1:N}, Z=k)", "k is an index here", "write sum_X"),
        ([], "P(X_t | C=t) = P(X_t | X_{1:t-1})", "t is an index here", "give the size a number"),
        ([], "P(X_i | C=c_i) = P(X_i) for i = 1..N", "only a variable can", "give the size"),
        (CHAIN, "X_{N+1} _||_ X_1 | X_N", "no size leaves a case", "widen the model's range"),
        (CHAIN, "X_1 _||_ X_t for t = N+1..N", "no size leaves a case", "widen the range"),
        (CHAIN, "X_{t+1} _||_ X_{t-1} for t = 2..N", "out of range", "shorten its range"),
        (CHAIN, "X_1 _||_ X_N | X_{2:N-1}", "may be the same variable", "`for N >= 2`"),
        (CHAIN, "X_s _||_ X_t", "may be the same variable", "j = 1..i-1"),
        (CHAIN, "X_t _||_ Y_t", "no family Y_", "add it there"),
        (CHAIN, "P(X_t=1) = P(X_1=1)", "no named states", "give the size a number"),
        (CHAIN, "H(X_t | x_{t-1}) >= 0", "one state", "write X_"),
        (CHAIN, "P(X_2 | do(X_1)) = P(X_2 | X_1)", "do(...) cannot", "give the size a number"),
        (CHAIN, "P(X_t | pa(X_t)) = P(X_t)", "only the members of a `dag`", "list the variables"),
        (
            [*CHAIN, "binary X_{1:N}"],
            "X_1 _||_ X_2",
            "any numbers of states",
            "leave the declaration",
        ),
        ([*CHAIN, "gaussian"], "X_1 _||_ X_2", "Gaussians cannot", "give the size a number"),
        ([*CHAIN, "dag X_{1:N}"], "X_1 _||_ X_2", "`dag` is any graph", "keep just one"),
        (["model X_t -> X_{t+1} -> X_t"], "X_1 _||_ X_{2:N}", "may have a cycle", "later indices"),
        ([], "H(X_{1:N}) = N H(X_1)", "cannot stand as a number", "give the size a number"),
        ([], "P(X_{1:N}) = P(X_1) P(X_2 | X_1) ...", "how these dots go on", "general term"),
        ([], "P(X_{1:N}) = prod_i P(X_i | X_{i-1})", "where i starts", "prod_{i=2}^{N}"),
    ],
)
def test_what_cannot_be_asked_of_every_size_gets_its_cause_and_the_fix(premises, claim, cause, fix):
    with pytest.raises(InputError) as error:
        asked(premises, claim)
    assert cause in str(error.value) and fix in str(error.value)


@pytest.mark.parametrize(
    "read", [Statement.parse, lambda text: closure([text]), BayesNet("X_1 -> X_2").check]
)
def test_what_is_about_one_set_of_variables_takes_no_size(read):
    with pytest.raises(InputError, match="N has no value"):
        read("X_1 _||_ X_{2:N}")
