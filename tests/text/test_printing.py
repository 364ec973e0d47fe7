"""A question in the notation of books, printed as text or LaTeX and read again, is the same."""

from random import Random

from indep import InputError
from indep.render.latex import formula
from indep.text.elaborate.declarations import Declarations
from indep.text.printing.spelling import headers_of, spelling
from indep.text.reading import QuestionText, read_question

HEADERS = ["function f(A, B), psi_1(X_1)", "constant Z", "event R, S", "states N: 3"]
HEADERS += ["let m(B) = sum_A f(A, B) P(A)"]
NAMES = ["A", "B", "X_1", "X_2", "X_T", "Rain", "X_{1:2}", '"x_2"', '"AB"', "w", '"w."']
ENTRIES = [*NAMES, "a", "a'", "b''", "x_1", "x_T'", "w'", "rain", "A=a", "B=b'", "B=0", 'A="a"']
ENTRIES += ["R", "¬S", "R ∪ S", "N > 0", "N=2", "X_1=-1", 'Rain="a lot"', "X_{t+1}", "x_{t+1}'"]
ATOMS = ["f(A, B)", "f(a', B=0)", r"\psi_1(x_1)", "Z", "m(b')", "0.25", "2", "5%", "E[N | A]"]


def some(random, items):
    return ", ".join(random.sample(items, random.randint(1, 2)))


def expression(random, depth):
    def inner():
        return expression(random, depth - 1)

    forms = [
        lambda: f"P({some(random, ENTRIES)})",
        lambda: f"p({some(random, ENTRIES)} | {some(random, ENTRIES)})",
        lambda: random.choice(ATOMS),
        lambda: f"({inner()} {random.choice('+-')} {inner()})",
        lambda: f"({inner()} * {inner()})",
        lambda: rf"\frac{{{inner()}}}{{{inner()}}}",
        lambda: "(sum_{%s} %s)" % (some(random, ["A", "a'", "b", "x_1", "w"]), inner()),  # noqa: UP031
        lambda: rf"(\prod_{{i=1}}^{{2}} P(X_i) * {inner()})",
        lambda: f"(sum_k P(B=k) * {inner()})",
        lambda: f"({inner()})^2",
    ]
    return random.choice(forms if depth else forms[:3])()


def claim(random, depth):
    x, y, z = random.sample(NAMES[:6] + NAMES[7:], 3)
    sign = random.choice(["=", "=", "<", "≥", "!=", "∝"])
    forms = [
        lambda: f"{x} _||_ {y} | {z}",
        lambda: f"{expression(random, 2)} {sign} {expression(random, 1)}",
        lambda: f"{expression(random, 1)} = {expression(random, 1)} ≈ 0.5",
        lambda: f"2 H({x} | {z}) <= I({x}; {y}, {z}) + 1",
        lambda: f"not ({claim(random, 0)})",
        lambda: f"({claim(random, 0)}) {random.choice('∧∨⇒⇔')} ({claim(random, 0)})",
    ]
    return random.choice(forms if depth else forms[:4])()


def read(premises, text):
    stated, asked, reading = read_question(
        [("", p) for p in premises], [("", text)], Declarations()
    )
    return [*stated, *asked], reading.setting


def any_reading(random, premises, text):
    question = QuestionText([("", p) for p in premises], [("", text)], Declarations())
    reading = random.choice(question.readings())
    return [*reading.content.premises, *reading.content.claims], reading.setting


def test_a_printed_question_reads_back_from_text_and_from_latex():
    random, count = Random(0), 0
    for _ in range(300):
        try:
            claims, setting = any_reading(random, [*HEADERS, claim(random, 1)], claim(random, 1))
        except InputError:
            continue
        spelled = spelling(claims, setting.declared, setting.functions)
        for show in (str, formula):
            *premises, last = map(show, (*headers_of(setting, spelled), *map(spelled, claims)))
            assert read(premises, last) == (claims, setting), (premises, last)
        count += 1
    assert count > 200
