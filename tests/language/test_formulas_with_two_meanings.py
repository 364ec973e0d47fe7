"""Lines from books that a literal reading would get wrong."""

import pytest

from indep import InputError, implies

COIN = ["states X: 0, 1", "P(X=0) = 1/2"]


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ([r"p(x_{\le t}) = p(x_t | x_{<t}) p(x_{<t})"], "proved"),
        ([r"p(x_{\le t}) = p(x_t) p(x_{<t})"], "refuted"),
        ([r"p(x_{<t}, x_t, x_{>t}) = p(x_t, x_{\neq t})"], "proved"),
        (["X_t _||_ Y | X_{<t}", "X_{<t} _||_ Y", r"X_{\le t} _||_ Y"], "proved"),
        ([r"\log p(x) = \sum_t \log p(x_t | x_{<t})"], "proved"),
        ([r"p(x) = \prod_t p(x_t | x_{<t})"], "proved"),
        (["P(X_t=1 | X_{<t}) <= 1"], "proved"),
        ([r"\sum_{i=1}^N P(X_i, Y) = \sum_{i=1}^N P(X_i | Y) P(Y)"], "proved"),
        (["P(X_{1:N}) >= 0", r"\sum_{i=1}^N P(X_i) <= 1"], "refuted"),
        (["E[p(y|X)] = p(y)"], "proved"),
        ([r"E[\log p(x|Z)] <= \log p(x)"], "proved"),
        ([r"E[\log p(x|Z)] >= \log p(x)"], "refuted"),
        ([r"E[\log p(x, z)] = -H(x, z)"], "proved"),
        (["E_{p(x)}[P(A|X)] = P(A)"], "proved"),
        (["continuous X", "p(x_t) <= 1"], "refuted"),
        (["continuous X", "p(x') <= 1"], "refuted"),
        (["continuous X", "H(X1) >= 0"], "refuted"),
        (["continuous X_1", "H(X_12) >= 0"], "proved"),
        (["continuous X", "discrete X_a", "p(x_a) <= 1"], "proved"),
        (["continuous X", "I(X_i; X_{1:i-1}) >= 0"], "proved"),
        (["continuous X", "I(X, Y; X, Z | X) >= 0"], "proved"),
        ([*COIN, r"H(X) = \ln 2"], "proved"),
    ],
)
def test_a_line_is_read_as_its_writer_means_it(lines, status):
    assert implies(lines[:-1], lines[-1]).status == status


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([r"p(x) = \sum_{k=1}^K p(x|C_k) p(C_k)"], "proved where a sum runs over all the states"),
        ([r"\sum_{i=1}^n p(x_i) = 1"], "proved where a sum runs over all the states"),
        (["E[P(A|X)] = P(A)"], "proved where A stays fixed"),
        (
            [r"\ln p(x) <= 0", r"H(X) = -\sum_x p(x) \log p(x)"],
            "proved where entropies are in bits",
        ),
        (["continuous X", "H(X, X_1) >= H(X)"], "refuted where X_1 is continuous"),
        (["continuous X", "I(X; X) >= 0"], "infinite"),
        (["continuous Y", "I(X, Y; Y, Z) >= 0"], "infinite"),
        (["continuous X", "I(X_{1:N}; X_1) >= 0"], "infinite"),
    ],
)
def test_a_line_with_no_one_meaning_gets_no_verdict(lines, cause):
    with pytest.raises(InputError, match=cause):
        implies(lines[:-1], lines[-1])
