import pytest

from indep import InputError, implies, proofread


def statuses(text):
    return [formula.status for formula in proofread(text).formulas]


def only(latex):
    (formula,) = proofread(f"$${latex}$$").formulas
    return formula


@pytest.mark.parametrize(
    "latex",
    [
        r"p(x \mid y) = \frac{p(y \mid x) p(x)}{\sum_{x'} p(y \mid x') p(x')}",
        r"P(A \cup B) = P(A) + P(B) - P(A \cap B)",
        r"p(x_{1:N}) = \prod_{i=1}^N p(x_i \mid x_{1:i-1})",
        r"\sum_y p(x, y) f(x) = p(x) f(x)",
        r"p(x, y) \propto p(x \mid y)",
        r"H(X \mid Y) \le H(X)",
        r"p(\phi) = \int p(\phi \mid z) p(z) \, dz",
        r"\log p(x, y) = \log p(x) + \log p(y \mid x)",
        r"E[aX + b] = aE[X] + b",
        r"\sum_{x \in \mathcal{X}} p(x) = 1",
    ],
)
def test_a_law_is_proved(latex):
    formula = only(latex)
    assert (formula.status, formula.verdict.status) == ("proved", "proved")


@pytest.mark.parametrize(
    ("latex", "why"),
    [
        (r"X \not\perp Y", "a dependence"),
        (r"P(D) = 0.01", "a number"),
        (r"P(A \mid B) > P(A)", "a side condition"),
        (r"P(D | T) = \frac{0.9 \times 0.01}{P(T)}", "puts in numbers"),
        (r"m(b) = \sum_a p(a, b)", "defines m(b)"),
        (r"p(x, y) = \frac{1}{Z} \phi(x, y)", "a factorization"),
        (r"P(A \cup B) = P(A) + P(B)", "disjoint events"),
        (r"P(A) = P(A | B_1) P(B_1) + P(A | B_2) P(B_2)", "exactly one occurs"),
        (r"P(W=sun) + P(W=rain) = 1", "all there are"),
        (r"p(x) = \sum_{k=1}^K p(x | z=k) p(z=k)", "all the states"),
        (r"P(X_{n+1}=j | X_n=i) = P(X_1=j | X_0=i)", "one law"),
        (r"p(D | \theta) = \prod_{i=1}^N p(x_i | \theta)", "to stand for"),
        (r"p(z | x) = \mathcal{N}(z; x, 1)", "on trust"),
    ],
)
def test_what_a_text_may_lay_down_is_assumed(latex, why):
    formula = only(latex)
    assert formula.status == "assumed" and why in formula.why


@pytest.mark.parametrize(
    ("latex", "needs"),
    [
        ("p(a | b, c) = p(a | c)", ["a _||_ b | c"]),
        ("p(a, b, c) = p(a) p(b | a) p(c | b)", ["a _||_ c | b"]),
        ("p(a, b, c) = p(a) p(b) p(c)", ["a _||_ b", "c _||_ a, b"]),
        ("H(a, b) = H(a) + H(b)", ["a _||_ b"]),
    ],
)
def test_needs_are_just_what_it_takes(latex, needs):
    formula = only(latex)
    assert formula.status == "assumed" and implies(formula.needs, latex)
    assert all(implies(needs, need) for need in formula.needs)


@pytest.mark.parametrize(
    ("latex", "repair"),
    [
        ("P(A | B) = P(B | A)", "The conditional is swapped"),
        ("p(v | u) = p(u | v) p(v) / p(v)", "P(v) should be P(u)"),
        ("P(A | B) = P(B | A) P(B) / P(A)", "have changed places"),
        (r"p(x) = \sum_x p(x, y)", "The sum should be over y"),
        (r"p(x) = \sum_y p(x | y)", "lacks the weight P(y)"),
        ("p(x) = p(x | y) p(y)", "The sum over y is dropped"),
        (r"p(x | y) \propto p(y | x)", "The factor P(x) is dropped"),
        (r"P(A \cup B) = P(A) + P(B) + P(A \cap B)", "has the wrong sign"),
        ("H(U | V) = H(U, V) - H(U)", "H(U) should be H(V)"),
        (r"H(X, Y) \le H(X)", "turned round"),
        ("P(A | B) + P(A | B^c) = 1", "false even where"),
        (r"\int p(x | y) dy = 1", "The integral should be over x"),
        ("Var(X) = E[X^2] + E[X]^2", "false even where"),
        ("P(A) = 1.2", "No distribution"),
    ],
)
def test_a_slip_is_refuted_with_its_repair(latex, repair):
    formula = only(latex)
    assert formula.status == formula.verdict.status == "refuted" and repair in formula.why


@pytest.mark.parametrize(
    "latex",
    [
        r"p(x | y) = p(y | x) \quad \text{if } p(x) = p(y)",
        r"p(v_t | v_{1:u}) = \sum_{h_t} p(v_t | h_t) p(h_t | v_{1:u})",
        r"P(HH) = P(H) P(H)",
        r"H(X, Y) = H(X)",
        r"Var(X) = E[X]",
        r"E[X^3] - E[X] E[X^2] = E[X^3] - 0 \cdot E[X^2]",
        r"P(A) = 2\frac{1}{2} \times 0.1 = 0.25",
    ],
)
def test_what_prose_could_make_true_raises_no_alarm(latex):
    assert not {"refuted", "proved"} & set(statuses(f"$${latex}$$"))


def test_prose_may_speak_of_a_flat_prior():
    assert statuses(r"Under a uniform prior, $p(h | d) \propto p(d | h)$.") == ["assumed"]


def test_other_mathematics_is_not_listed():
    assert statuses(r"$x = 2$, $1 + 1 = 3$, $p(x)$, $p(1 - p) = v$, $V^\perp = W$") == []


def test_one_unread_link_stops_no_other():
    report = proofread("$$p(a) = \\what\n= p(a, b)\n= p(b | a) p(a)$$")
    assert [(f.line, f.status) for f in report.formulas] == [
        *[(1, "skipped"), (2, "skipped"), (3, "proved")]
    ]
    assert "\\what" in report.formulas[0].why


def test_a_chain_goes_on_in_the_next_display():
    assert statuses("$$p(a, b) = p(a) p(b | a)$$\n\n$$= p(b) p(b | a)$$") == ["proved", "refuted"]


def test_earlier_lines_serve_only_their_section_and_their_letter():
    text = (
        "$X \\perp Y$\n$U \\perp V$\n$p(x | y) = p(x)$ $q(x | y) = q(x)$\n# Next\n$p(x | y) = p(x)$"
    )
    formulas = proofread(text).formulas
    assert [f.status for f in formulas[2:]] == ["proved", "assumed", "assumed"]
    assert formulas[2].why == "It follows from line 1."


def test_lines_that_contradict_each_other_prove_nothing():
    text = r"$P(A) = 0.3$, $P(A^c) = 0.3$, $P(A \cap B) = 0.9$, $P(A | B) = P(A | B^c) + 2$"
    assert "proved" not in statuses(text)


def test_a_refuted_line_serves_no_other():
    assert statuses("$p(a | b) = p(b | a)$ so $p(b | a) = p(a | b)$") == ["refuted", "refuted"]


def test_a_definition_is_written_out():
    text = "$m(b) = \\sum_a p(a, b)$\n$m(b) = p(b)$, $p(b, c) = m(b) p(b | c)$"
    assert statuses(text) == ["assumed", "proved", "refuted"]


def test_a_normaliser_may_be_another_one():
    text = r"$Z = \sum_x p(x, e)$, $p(x | e) = p(x, e) / Z$ and $p(x | d) = p(x, d) / Z$"
    assert statuses(text) == ["assumed", "proved", "assumed"]


def test_numbers_are_worked_out_and_may_be_rounded():
    givens = "$P(D) = 0.01$, $P(T | D) = 0.9$, $P(T | D^c) = 0.05$. "
    *_, right, wrong = proofread(givens + "$P(D | T) = 0.154$, $P(D^c | T) = 0.1$").formulas
    assert right.status == "proved" and "rounded" in right.why
    assert wrong.status == "assumed" and "0.846154" in wrong.why


@pytest.mark.parametrize(
    ("chain", "status"),
    [
        ("1/3 = 0.33", "proved"),
        ("1/3 = 0.34", "refuted"),
        ("1/3 + 1/2 = 2/5", "refuted"),
        ("0.9 \\times 0.1 = 0.08", "refuted"),
        ("1/3 \\times 1/2 = 0.333 \\times 0.5", "assumed"),
    ],
)
def test_arithmetic(chain, status):
    assert statuses(f"$P(A) = {chain}$") == ["assumed", status]


def test_a_declared_model_decides():
    claims = r"$X \perp Y$, $X \perp Y | Z$, $X \not\perp Y | Z$, $X \not\perp Y$, $P(X=1) = 0.3$"
    assert statuses(f"% indep: model X -> Z <- Y\n{claims}, $a \\perp b$") == [
        *["proved", "refuted", "proved", "refuted", "assumed", "assumed"]
    ]


def test_comments_assume_and_skip():
    text = "<!-- indep: assume A _||_ B -->\n$p(a | b) = p(a)$ <!-- indep: skip -->\n"
    assert statuses(text + "$x$ $p(a) = p(a, b)$ $p(a) = p(a, b)$") == [
        *["proved", "skipped", "refuted"]
    ]


def test_a_comment_that_cannot_be_obeyed_is_refused():
    with pytest.raises(InputError, match=r"line 2: .*after `indep:` comes"):
        proofread("\n% indep: modle A -> B\n")


def test_past_the_timeout_formulas_are_unknown():
    assert [f.status for f in proofread("$p(a) = p(a, b)$", timeout=0).formulas] == ["unknown"]


def test_a_formula_weighted_by_a_second_distribution_is_proved_or_skipped():
    bound = r"E_{q(z|x)}[\log p(x|z)] - KL(q(z|x) \| p(z))"
    assert only(rf"\log p(x) \ge {bound}").status == "proved"
    assert only(rf"\log p(x) = {bound}").status == "skipped"  # true of the best q
