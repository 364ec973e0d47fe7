"""What books leave undeclared asks the same as the question with all of it written out."""

from dataclasses import replace

import pytest

from indep import InputError, implies
from indep.api.arguments import numbered, text_without_model
from indep.api.readings import question_in
from indep.text.elaborate.ambiguity import likeliest
from indep.text.reading import parse_claim

P, Q = "P(x | law=p)", "P(x | law=q)"


def comparable(question):
    """The text of the lines keeps their order, but that of a set may change from run to run."""
    setting = replace(question.setting, continuous=sorted(question.setting.continuous))
    return repr((question.premises, question.claim, setting))


def questions(text):
    *premises, claim = text.split(" ;; ")
    readings = text_without_model(numbered(premises, "premise"), [("", claim)], False).readings()
    return list(map(comparable, map(question_in, likeliest(readings))))


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (r"KL(p \| q) >= 0", f"sum_x {P} log({P} / {Q}) >= 0"),
        (r"D(q(x) \| p(x)) >= 0", f"sum_x {Q} log({Q} / {P}) >= 0"),
        (r"H(p, q) = -\sum_x p(x) \log q(x)", f"-sum_x {P} log {Q} = -sum_x {P} log {Q}"),
        (r"H(p) >= -\log p(y)", "-sum_y p(y) log p(y) >= -log p(y)"),
        (
            r"p(x) = q(x) ;; KL(p \| q) = 0",
            f"{P} = {Q} ;; P(law=p) > 0 ;; P(law=q) > 0 ;; sum_x {P} log({P} / {Q}) = 0",
        ),
        (r"E_{z \sim p(z)}[p(x|z)] = p(x)", "E_{p(z)}[p(x|z)] = p(x)"),
        (r"E_{z \sim q}[\log q(z|x)] <= 0", "E_{p(z|x)}[log p(z|x)] <= 0"),
        ("Cov(X, Y) = EXY - EXEY", "Cov(X, Y) = E[X Y] - E[X] E[Y]"),
        (r"\mathbb{V}(X) = EX^2 - (EX)^2", "Var(X) = E[X^2] - E[X]^2"),
        (r"H(X) = -E \log p(X)", "H(X) = -E[log p(X)]"),
        (r"\mu = E[X] ;; var[X] = E(X - \mu)^2", "Var(X) = E[(X - E[X])^2]"),
        ("E[X] = m ;; E[Y] = m ;; E[X - Y] = 0", "E[X] = E[Y] ;; E[X - Y] = 0"),
        ("Y = aX + b ;; E[Y] = aE[X] + b", "constant a, b ;; E[a X + b] = a * E[X] + b"),
        (
            r"L(q) = E_{q(x)}[\log p(x)] ;; L(q) <= 0",
            f"sum_x {Q} log({P}) <= 0",
        ),
        ("a = E[X] ;; E[aX] = a^2", "E[E[X] X] = E[X]^2"),
        ("Z = E[Y | X] ;; E[XZ^2] = E[Z]", "E[X E[Y | X]^2] = E[E[Y | X]]"),
        ("m = E[X | Y=1] ;; E[X] = m", "E[X] = E[X | Y=1]"),
        (
            r"q(x) = p(x | y) for all y ;; E_{q(x)}[\log p(x)] = 0",
            f"{Q} = P(x | y, law=p) ;; P(law=p) > 0 ;; P(law=q) > 0 ;; sum_x {Q} log({P}) = 0",
        ),
        ("U -> X -> Y ;; V -> X -> Y ;; H(U) = 0", "U ⊥ Y | X ;; V ⊥ Y | X ;; H(U) = 0"),
        ("U -> (X, Y) -> Z ;; U ⊥ Z", "U ⊥ Z | X, Y ;; U ⊥ Z"),
        ("m(b) = p(a, b) ;; m(b) <= p(b)", "p(a, b) <= p(b)"),
        ("X, Y conditionally independent given Z", "X ⊥ Y | Z"),
        ("Cov(aX, bY) = ab Cov(X, Y)", "constant a, b ;; Cov(a X, b Y) = a b Cov(X, Y)"),
        (r"E[g(X)] = \int g(x) f(x) dx", r"function g ;; E[g(X)] = \int g(x) p(x) dx"),
        ("h(X, Y) = h(X) + h(Y | X)", "continuous X, Y ;; H(X, Y) = H(X) + H(Y | X)"),
        ("Y = g(X) ;; I(X, Y) = H(Y)", "H(Y | X) = 0 ;; I(X; Y) = H(Y)"),
        ("H(g(X)) <= H(X)", 'H("g(X)" | X) = 0 ;; H("g(X)") <= H(X)'),
        ("p(x, y, z) = g(x, z) h(y, z) ;; X _||_ Y", "X _||_ Y | z ;; X _||_ Y"),
        ("log p(a | b) = log p(a, b) - log p(a) + const", "p(a | b) ∝ p(a, b) / p(a)"),
        (r"model X -> Y ;; P(y | \hat x) = P(y)", "model X -> Y ;; P(y | do(x)) = P(y)"),
        (r"P(\bigcap_{i=1}^n A_i) <= P(A_1)", "P(A_{1:n}) <= P(A_1)"),
        (r"P(A_1 \cap A_2 \cap \dots \cap A_n) <= P(A_1)", "P(A_{1:n}) <= P(A_1)"),
        ("W → X → Y → Z ;; W ⊥ Z", "W ⊥ Y | X and W, X ⊥ Z | Y ;; W ⊥ Z"),
        ("X_1 -> ... -> X_n is a Markov chain", "X_{1:i-2} ⊥ X_i | X_{i-1} for i = 2..n"),
        ("X_1, ..., X_n are independent given Z", "X_i ⊥ X_{1:i-1} | Z for i = 2..n"),
        ("X_1, ..., X_3 are pairwise independent", "X_2 ⊥ X_1 and X_3 ⊥ X_1 and X_3 ⊥ X_2"),
        ("H(X^n) >= H(X_i | X_1^{i-1})", "H(X_{1:n}) >= H(X_i | X_{1:i-1})"),
        ("I(X; Y) <= min(H(X), H(Y))", "I(X; Y) <= H(X) and I(X; Y) <= H(Y)"),
        (r"P(\sim A) = 1 - P(A)", "P(¬A) = 1 - P(A)"),
        (r"p(x) = \sum_{k=1}^K p(x, z=k)", r"p(x) = \sum_k p(x, z=k)"),
        (r"\pi(t | x) ∝ f(x | t) \pi(t)", "p(t | x) ∝ p(x | t) p(t)"),
        (r"p(y^* | y, \sigma^2) = p(y_*)", "p(y_star | y, sigma2) = p(y_star)"),
        (r"p(\tilde y | y) = p(\tilde{y})", "p(y\u0303 | y) = p(y\u0303)"),
    ],
)
def test_shorthand_asks_what_it_stands_for(short, long):
    assert questions(short) == questions(long)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"p(x) = q(x) / \sum_x q(x) ;; p(x) = q(x)", "two distributions"),
        (r"E[X] = E_{q(x)}[x] + E_{p(x)}[x]", "two distributions"),
        (r"p(x) = E_{q(z)}[p(x, z) / q(z)]", "add the line `positive`"),
        (r"E_{q(z)}[\log p(x, z)] = KL(q \| p)", "give a distribution its variables"),
        (r"E_{x \sim p(y)}[p(x)] = 1", "what is drawn"),
        (r"\pi(y) = \sum_x p(y | x) \pi(x)", "two distributions"),
        ("f_X(x) = P(X=x)", "two distributions"),
        (r"E[f(X)] = \int f(x) dx", "f is not declared"),
        ("E[g(X)] >= 0", "g is not declared"),
        ("E[X + c] >= E[X]", "constant or a variable"),
        ("E[X + c] = 0 ;; E[X] = E[X + c]", "constant or a variable"),
        ("X ⊥ Y ;; g(X) ⊥ g(Y)", "name this function"),
        ("Y = g(X) ;; h(Y) <= h(X)", "Y is not declared"),
        ("log p(x, z) = log p(z | x) + const", "write a proportion"),
        ("p(x^*) >= p(x)", "second state of x, or another variable"),
        (r"\sum_{k=1}^m P(X=k) = \sum_{k=1}^n P(X=k)", "give the size a number"),
        ("m(b) = p(a, b) ;; m(b) = p(b) ;; m(b) <= 1", "m is not declared"),
        ("g(x) = p(x | y) ;; p(x) = g(x)", "g is not declared"),
        ("k(x) = p(x | y) ;; x ⊥ y", "k is not declared"),
        (r"E_{x \sim p}[\log p_\theta(x)] = -H(X)", "p is not declared"),
        ("X -> Y -> Z", "is a Markov chain"),
        ("X -> Y <- Z ;; X ⊥ Z", "`model` line"),
        ("X_1, X_3, ..., X_n are independent", "list the variables"),
        ("X_1, ..., X_n are i.i.d.", "one law"),
        ("P(A ∪ B) <= max(P(A), P(B))", "a bound by each of its parts"),
        (r"P(\bigcap_{i=1}^n A_i) = 0 ;; P(A_1) = 0", "in a claim with no premise"),
        (r"P(\bigcup_{i=1}^n A_i) >= P(A_1)", "only the intersection"),
        (r"q(z) = p(z | x) ;; KL(q(z) \| p(z)) = 0", "chosen anew for each x"),
        (r"KL(q(z) \| p(z | x)) = 0 => p(z | y) = p(z | y)", "chosen anew for each x"),
        ("Q(A) = P(A | B) ;; Q(A ∩ C) / Q(C) = P(A | B ∩ C)", "chosen anew for each B"),
        (r"Q(t) = \sum_z p(z | t) \log p(t, z)", "two distributions"),
        ("p(x) ∝ q(x) ;; p(x) / q(x) = 1", "two distributions"),
        ("constant Z ;; p(x) = q(x) / Z ;; p(x) / q(x) = 1", "two distributions"),
        ("p(y) q(x | y) / q(y | x) = p(x)", "two distributions"),
        (r"\sum_{i=1}^2 p_i(x) = 2 p_i(x)", "one distribution for each i"),
        ("H(P, Q) = H(Q, P)", "looks like a distribution"),
        ("H(p) <= 1", "looks like a number"),
        ("h(P_e) <= 1", "h is not declared"),
        ("positive ;; H(g(X)) = 0", "name this function"),
        ("E[X | Y] = c ;; E[X] = c", "c is not declared"),
        ("E[X | Y] = C ;; E[X] = C", "C is not declared"),
        ("Var(Y | X) = s^2 ;; E[Var(Y | X)] = s^2", "s is not declared"),
        ("E[X_i] = m ;; E[X_1 + X_2] = 2 m", "to say this of each"),
        ("Y = 2X ;; E[Y] = sum_y y p(y)", "Y is not declared"),
        ("Y = 2X ;; H(XY) = H(X) ;; E[Y] = 0", "Y is not declared"),
        ("log p(x) >= ELBO", "ELBO is not declared"),
        ("k(x) = p(x | y) ;; k(x) = p(x)", "k is not declared"),
        ("p(x, y) = δ(x, y) r(x) ;; H(Y | X) = 0", "δ is not declared"),
        ("log p(x | θ) = log p(θ | x) - log p(θ) + const", "write a proportion"),
        ("Z -> X, Z -> Y ;; X ⊥ Y | Z", "is a Markov chain"),
        ("X -> Y -> Z ;; X -> W -> Z ;; X ⊥ Z | Y", "is a Markov chain"),
        ("max(p(x)) <= p(x)", "max over states"),
        ("p(y^i | x^i) = p(y^i | x_j)", "expected"),
    ],
)
def test_shorthand_that_could_mean_something_else_is_refused(text, cause):
    *premises, claim = text.split(" ;; ")
    with pytest.raises(InputError, match=cause):
        implies(premises, claim)


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("E[X_i] = 0", "E[X_1 + X_2] = 0"),
        ("P(A_i) = 0.3", "P(A_1) + P(A_2) = 0.6"),
        ("X_i ⊥ Y for all i", "X_1 ⊥ Y and X_2 ⊥ Y"),
    ],
)
def test_a_premise_about_each_member_must_say_which_and_the_hint_works(premise, claim):
    with pytest.raises(InputError, match=r"`for i = 1\.\.2`"):
        implies([premise], claim)
    assert implies([f"{premise} for i = 1..2"], claim).status == "proved"


def test_a_variable_of_a_statement_that_was_built_is_no_abbreviation():
    built = parse_claim("X ⊥ Y")
    with pytest.raises(InputError, match="Y is not declared"):
        implies([built, "Y = 2Z"], "E[Y] = 0")


def test_a_verdict_says_which_event_it_wrote_out():
    assert "Wrote P(A ∪ B) out in disjoint cases." in implies([], r"P(A \cup B) <= 1").notes
    assert not any("Wrote" in note for note in implies([], "P(A ∩ B^c) <= 1").notes)


@pytest.mark.parametrize("name", ["max", "E_q", "aE"])
def test_a_function_named_like_shorthand_is_printed_so_that_it_reads_back(name):
    verdict = implies([f'function "{name}"(A, B)'], f'"{name}"(A, B) >= 0')
    assert implies(verdict.premises, verdict.claim).status == "proved"
