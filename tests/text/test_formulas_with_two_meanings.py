"""Lines from books that a literal reading would get wrong."""

import pytest

from indep import InputError, implies

COIN = ["states X: 0, 1", "P(X=0) = 1/2"]
HMM = "model Z_t -> Z_{t+1}; Z_t -> X_t"
STEPS = "p(z_t | z_{t-1}) p(x_t | z_t)"
SAMPLE = r"p(x_{1:N}) = \prod_{i=1}^N p(x_i)"
FROM_ONE = r"p(x_{1:T}) = \prod_{t=1}^T p(x_t | x_{t-1})"
PAIR = "p(x_i, x_j) = p(x_i) p(x_j)"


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
        ([HMM, r"p(x_{1:T}, z_{1:T}) = p(z_1) p(x_1 | z_1) \prod_{t=2}^T " + STEPS], "proved"),
        ([HMM, r"p(x_{1:T}, z_{1:T} | z_0) = \prod_{t=1}^T " + STEPS], "proved"),
        ([SAMPLE, PAIR + " for j = 1..N, i = 1..j-1"], "proved"),
        ([SAMPLE, PAIR + " for i = 1..N, j = 1..N"], "refuted"),
        ([SAMPLE, "p(x_i, x_j) = p(x_i | x_j) p(x_j)"], "proved"),
        ([HMM, PAIR], "refuted"),
        (["E_{p(x)}[D(p(y|x) || p(y))] = I(X;Y)"], "proved"),
        ([r"\sum_y p(y|x) \log \frac{p(y|x)}{p(y)} = I(X;Y)"], "refuted"),
        (["E_{p(y)}[H(X|Y=y)] = H(X|Y)"], "proved"),
        ([r"E_{p(x)}[\log p(x)] = -H(X)"], "proved"),
        (["continuous Y", "H(X | X, Y) = 0"], "proved"),
        (["Var(X) = E(X - E(X))^2"], "proved"),
        (["Var(X + Y) = E[(X + Y)^2] - E[X + Y]^2"], "proved"),
        (["Var(XY) = E[X^2 Y^2] - E[XY]^2"], "proved"),
        (["X _||_ Y", "E[XY^2] = E[X] E[Y^2]"], "proved"),
        (["X _||_ Y", "E[XY^2] = E[X^2] E[Y^2]"], "refuted"),
        (["P(AB) = P(A) P(B)", "P(A | B) = P(A)"], "proved"),
        (["P(XYZ) = P(X) P(Y) P(Z)", "P(XY) = P(X) P(Y)"], "proved"),
        (["p(y=c | x) ∝ p(y=c) p(x | y=c)"], "proved"),
        (["p(y=c | x) ∝ p(x | y=c)"], "refuted"),
        (["P(X=a, Y=b) = P(X=a) P(Y=b) for all a, b", "X _||_ Y"], "proved"),
        (['P(X="a", Y="b") = P(X="a") P(Y="b")', "X _||_ Y"], "refuted"),
        (['H("p", "q") = H("q", "p")'], "proved"),
        ([FROM_ONE, "x_{t+1} _||_ x_{t-1}"], "refuted"),
        (["A ⊆ B", "B ⊆ C", "A ⊆ C"], "proved"),
        (["event A", "E[X A] = E[X | A] P(A)"], "proved"),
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
        ([HMM, r"p(x_{1:T}, z_{1:T}) = \prod_{t=1}^T " + STEPS], "at t = 1 this is z_0"),
        ([HMM, r"p(x, z) = \prod_{t=1}^T " + STEPS], "at t = 1 this is z_0"),
        ([HMM, r"p(z_1, ..., z_T) = \prod_{t=1}^T p(z_t | z_{t-1})"], "before t = 2 apart"),
        ([SAMPLE, PAIR], "proved where different index letters"),
        ([SAMPLE, "p(x_i, x_j, x_k, x_l, x_r) >= 0"], "may be equal"),
        (["D(p(y|x) || p(y)) = I(X;Y)"], "at each x, or averaged"),
        (["D(p(y|x) || p(y)) - D(p(x,y) || p(x) p(y)) = 0"], "at each x, or averaged"),
        (["E[H(X|Y=y)] = H(X|Y)"], "y may stay fixed"),
        ([r"E[\log p(x)] = -H(X)"], "x may stay fixed"),
        (["continuous X", "H(X|X) = 0"], "infinite"),
        (["f_X(x) <= 1"], "refuted where X is continuous"),
        (["P(ABC) = P(A) P(B) P(C)", "P(AB) = P(A) P(B)"], "refuted where A, B, C are events"),
        (["Var(X + Y) = E(X + Y)^2 - (E(X) + E(Y))^2"], "proved where the power is inside"),
        (["P(X=a, Y=b) = P(X=a) P(Y=b)", "X _||_ Y"], "proved where a, b is each state"),
        (["S ⊆ T", "H(X | T) <= H(X | S)"], "events, or sets of variables"),
        (["G ⊆ H", "E[E[X | H] | G] = E[X | G]"], "events, or sets of variables"),
        ([r"I(x; y) = \log (p(x | y) / p(x))"], "the average, or that at one state"),
        ([SAMPLE, "x_{N+1} _||_ x_{1:N}"], "the premises end at x_N"),
        ([r"p(x_{1:N}, x_{N+1}) = p(x_{N+1}) \prod_n p(x_n)"], "where n starts and ends"),
        (["H(p, q) = H(q, p)"], "looks like a distribution"),
        (["E[I_A] = P(A)"], "its own indicator"),
        (["E[1_A] = P(A)"], "its own indicator"),
        (["continuous X", "H(X_{1:N} | X_1) <= H(X_{1:N})"], "infinite"),
    ],
)
def test_a_line_with_no_one_meaning_gets_no_verdict(lines, cause):
    with pytest.raises(InputError, match=cause):
        implies(lines[:-1], lines[-1])


def test_a_premise_that_looks_back_from_the_first_term_gives_the_claim_no_x_0():
    verdict = implies([FROM_ONE], "x_{t+1} _||_ x_{t-1}")
    assert str(verdict.claim).endswith("for t = 2..T-1")
