"""The short cut for plain text reads just what the whole reader does."""

from random import Random
from string import ascii_uppercase

import pytest

from indep import BayesNet, InputError
from indep.text import plain, reading
from indep.text.elaborate.declarations import Declarations
from indep.text.graph_text import parse_graph
from indep.text.plain_entropies import plain_entropies

NAMES = "A B C X x X_1 x_1 X_ 1 07 1e3 P H I E pa sum_x yes for and or not by do iff is indep"
WORDS = [*NAMES.split(), "X_2", "X1", "AB", "ab", "Rain", "rain", "phi"]
MODEL = BayesNet("; ".join(f'"{n}"' for n in WORDS), states=dict.fromkeys(WORDS, WORDS))._data


def read(text, model, expression):
    try:
        _, (node,), how = reading.read_question([], [("", text)], Declarations(model), expression)
    except InputError as error:
        return str(error)
    return repr(node), how.setting, how.notes


def statement(random):
    x, y, z = (", ".join(random.sample(WORDS, random.randint(1, 2))) for _ in range(3))
    return x + random.choice((" _||_ ", " ⊥ ", "⊥")) + y + random.choice(("", f" | {z}", f"|{z}"))


def probability(random):
    def word():
        return random.choice(("{}", '"{}"')).format(random.choice(WORDS))

    first, given = (
        ", ".join(
            random.choice((word(), f"{word()}={word()}")) for _ in range(random.randint(1, 2))
        )
        for _ in "ab"
    )
    return f"P({first}{random.choice(('', f' | {given}', f'|{given}'))})"


@pytest.mark.parametrize(
    ("write", "model"), [(statement, None), (statement, MODEL), (probability, MODEL)]
)
def test_both_ways_agree(monkeypatch, write, model):
    random, expression = Random(0), write is probability
    texts = [write(random) for _ in range(1000)]
    taken = [
        t
        for t in texts
        if plain.plain_statements([t], model.states if model else {})
        or plain.plain_probability(t, MODEL.states)
    ]
    short = [read(text, model, expression) for text in taken]
    monkeypatch.setattr(plain, "_LONGEST", 0)
    assert short == [read(text, model, expression) for text in taken]
    assert 10 < len(taken) < 900


def test_both_ways_agree_on_whole_questions(monkeypatch):
    random, names = Random(0), ["A", "B", "X", "x", "X_1", "X_2", "x_1", "X1", "Rain", "rain", "Ab"]

    def question():
        drawn = random.sample(names, 4)
        return [("", "{} _||_ {} | {}".format(*random.sample(drawn, 3))) for _ in range(3)]

    def readings(lines):
        text = reading.QuestionText(lines[1:], lines[:1], Declarations())
        return [(repr(how.content), how.setting) for how in text.readings()]

    questions = [question() for _ in range(300)]
    taken = [lines for lines in questions if plain.plain_statements((t for _, t in lines), {})]
    short = list(map(readings, taken))
    monkeypatch.setattr(plain, "_LONGEST", 0)
    assert short == list(map(readings, taken))
    assert 50 < len(taken) < 250


def test_both_ways_agree_on_entropies(monkeypatch):
    random = Random(0)
    capitals = [*ascii_uppercase, "X1", "X2", "X12", "X_1", "X_2", "X0", "H1", "I_2", "P1", "E1"]

    def term(names):
        x, y, z = (
            random.choice((",", ", ")).join(names[n : n + random.randint(1, 2)]) for n in (0, 2, 4)
        )
        inside = random.choice((f"H({x}", f"I({x};{y}", f"I({x}; {y}"))
        given = random.choice(("", f"|{z}", f" | {z}"))
        return f"{random.choice(('', '', '', '1 ', '2', '12 '))}{inside}{given})"

    def side(names):
        terms = [term(random.sample(names, 6)) for _ in range(random.randint(0, 3))]
        return random.choice((" + ", "+", " - ", "-")).join(terms) or "0"

    def question():
        names, signs = random.sample(capitals, 6), (" = ", "=", " <= ", ">=", " < ", "<", " > ")
        count = random.randint(1, 3)
        return [("", side(names) + random.choice(signs) + side(names)) for _ in range(count)]

    def readings(lines):
        text = reading.QuestionText(lines[1:], lines[:1], Declarations())
        return [(repr(r.content), r.setting, r.notes, r.depends_on_others) for r in text.readings()]

    questions = [question() for _ in range(150)]
    taken = [lines for lines in questions if plain_entropies(t for _, t in lines)]
    short = list(map(readings, taken))
    monkeypatch.setattr(plain, "_LONGEST", 0)
    assert short == list(map(readings, taken))
    assert len(questions) / 2 < len(taken) < len(questions)


def test_both_ways_agree_on_graphs():
    random, taken = Random(0), 0

    def parsed(text):
        try:
            return parse_graph(text, mixed=True)
        except InputError:
            return None

    for _ in range(300):
        signs = (random.choice((" -> ", " <- ", " -- ", " <-> ", "; ", "\n")) for _ in range(4))
        text = "".join(random.choice(WORDS) + sign for sign in signs) + "Last"
        if plain.plain_paths(text) is not None:
            taken += 1
            assert parsed(text) == parsed(f"{text} # not plain"), text
    assert taken > 50
