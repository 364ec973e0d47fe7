"""Bad text is pointed at, and no text raises anything but InputError."""

from random import Random

import pytest

from indep import BayesNet, InputError, implies
from indep.text.graph_text import parse_graph
from indep.text.printing.graphs import write_graph
from indep.text.printing.printer import write_claim
from indep.text.reading import parse_claim

CLAIMS = [
    "A, B _||_ C | D, E=1",
    "not {A} ⊥ B or (A _|_ C | B)",
    'P(A, "B"=0 | C) = sum_{D,E} P(A | D) P(E) / (1 - 0.5 P(C))',
    "imap: A -> B <- C; D <-> E",
]
GRAPHS = ['A -> B <- "C c"; U [hidden] -> {A D}\nD <-> B', "A -- B -- C; D # lone"]
PIECES = [*'AB(){}[]|,;=+-*/"\\#.:_<>0 \n\t\0é⊥“”∅\u0338\u2028\ud800', "_||_", "P(", "sum_", "->"]
PIECES += ["--", "not ", " or ", "1e99999", "[hidden]", "\\u0041", "\\perp", "factorizes:"]


def mutants(texts, count):
    random = Random(0)
    for _ in range(count):
        text = random.choice(texts)
        for _ in range(random.randint(1, 3)):
            start = random.randrange(len(text) + 1)
            end = start + random.choice([0, 0, 1, 1, 3, 12, 50])
            text = text[:start] + random.choice(["", random.choice(PIECES)]) + text[end:]
        yield text


@pytest.mark.parametrize(
    ("texts", "read", "write"),
    [(CLAIMS, parse_claim, write_claim), (GRAPHS, parse_graph, write_graph)],
    ids=["claims", "graphs"],
)
def test_mutated_text_is_read_or_refused(texts, read, write):
    accepted = refused = 0
    for text in mutants(texts, 1500):
        try:
            printed = write(read(text))
        except InputError as error:
            assert all(line.isprintable() for line in str(error).split("\n")), text
            refused += 1
        else:
            assert sorted(write(read(printed))) == sorted(printed), text
            accepted += 1
    assert min(accepted, refused) > 100


@pytest.mark.parametrize(
    ("text", "cause", "rest"),
    [
        ("A _||_", "ends too soon", ""),
        ("A _||_ | B", "expected a name", "| B"),
        ("A B _||_ C", "double quotes", "B _||_ C"),
        ('A _||_ "B', "never closed", '"B'),
        ("A _||_ by", 'write "by"', "by"),
        ("P(A) / P(B) P(C) = 1", "ambiguous", "/ P(B) P(C) = 1"),
        ("P(A | B = 1", "ends too soon", ""),
        ("P(A)", "expected =", ""),
    ],
)
def test_a_syntax_error_is_pointed_at(text, cause, rest):
    with pytest.raises(InputError, match=cause) as raised:
        parse_claim(text)
    _, line, caret = str(raised.value).split("\n")
    assert line[caret.index("^") :] == rest


def test_an_error_in_graph_text_names_its_line():
    with pytest.raises(InputError, match="line 2, column 6"):
        parse_graph("A -> B\nB -> -> C")


@pytest.mark.parametrize(
    "text",
    ["(" * 5000 + "1" + ")" * 5000 + " = 1", "sum_A " * 5000 + "1 = 1", "1e100000000 = 1"],
    ids=["brackets", "sums", "exponent"],
)
def test_text_past_a_limit_names_the_limit(text):
    with pytest.raises(InputError, match="limit"):
        parse_claim(text)


def test_long_flat_text_needs_no_recursion():
    net = BayesNet("A; B")
    assert net.check("(" * 3000 + "not " * 3000 + "A _||_ B" + ")" * 3000)
    assert net.check(" + ".join(["1"] * 2000) + " = 2000")


def test_text_is_never_run_as_code(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    net = BayesNet([(code, "B")], states={"B": [code, "other"]})
    assert len(net.cpt("B")["0"]) == 2
    for ask in (net.check, net.prob, BayesNet, lambda text: net.with_cpts({code: [text, 0]})):
        with pytest.raises(InputError):
            ask(code)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("P(A | B) == 1", "one ="),
        ("A _||_ B given C", "write the bar"),
        ("P(A/B) = 1", "bar of a conditional"),
        ("P(A; B) = 1", "write a comma"),
        ("P(A) = 0,5", "with a point"),
        ("P(A) = ?", "prob"),
        ("P(A).P(B) = 1", "write a product"),
        ("P(A) x P(B) = 1", "write a product"),
        ("P(A | B) = P(A), if P(C) > 0", "as a premise"),
        ("A ⊥ B, A ⊥ C", "join claims"),
        ("(A ⊥ B) | C", "whole statement"),
        ("A and C look independent given B", "write an independence"),
        ("p(x) = sum over y p(x, y)", "sum_Y"),
        (r"p(x) = \int_0^1 p(x, y) dy", "whole range"),
    ],
)
def test_a_habit_from_books_is_told_its_fix(text, fix):
    with pytest.raises(InputError, match=fix):
        implies(["event T"], text)


def test_a_file_name_is_no_graph():
    with pytest.raises(InputError, match="load"):
        BayesNet("asia.bif")
