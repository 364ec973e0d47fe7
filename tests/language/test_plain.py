"""The short cut for plain text reads just what the whole reader does."""

from random import Random

import pytest

from indep import BayesNet, InputError
from indep.text import plain, reading
from indep.text.elaborate.declarations import Declarations

NAMES = "A B C X x X_1 x_1 X_ 1 07 1e3 P H I E pa sum_x yes for and or not by do iff is indep"
WORDS = NAMES.split()
MODEL = BayesNet("; ".join(f'"{n}"' for n in WORDS), states=dict.fromkeys(WORDS, WORDS))._data


def read(text, model, expression):
    try:
        _, (node,), how = reading.read_question([], [("", text)], Declarations(model), expression)
    except InputError as error:
        return str(error)
    return repr(node), how.setting, how.notes


def statement(random):
    x, y, z = (", ".join(random.sample(WORDS, random.randint(1, 2))) for _ in range(3))
    return f"{x} _||_ {y}" + random.choice(("", f" | {z}"))


def probability(random):
    def word():
        return random.choice(("{}", '"{}"')).format(random.choice(WORDS))

    first, given = (
        ", ".join(f"{word()}={word()}" for _ in range(random.randint(1, 2))) for _ in "ab"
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
        if plain.plain_statement(t, model.states if model else {})
        or plain.plain_probability(t, MODEL.states)
    ]
    short = [read(text, model, expression) for text in taken]
    monkeypatch.setattr(plain, "_LONGEST", 0)
    assert short == [read(text, model, expression) for text in taken]
    assert 10 < len(taken) < 900
