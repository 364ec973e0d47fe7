"""For each search on connectives, statements or entropies, a question that needs it."""

from fractions import Fraction
from itertools import combinations, pairwise
from string import ascii_letters

from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.language import Independence, Or
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting
from indep.search.calculus import entropies
from indep.search.core import connectives
from indep.search.gaussian import searches as gaussian
from indep.search.independence import searches as independence
from indep.search.tables import entropy_codes
from indep.text.reading import parse_claim


def asking(premises, claim, **setting):
    return lambda: Question(
        parse_claim(claim), tuple(map(parse_claim, premises)), Setting(**setting)
    )


def statement(text):
    """`AB:C|DE` is A, B _||_ C | D, E."""
    sides, _, given = text.partition("|")
    x, y = sides.split(":")
    return Independence(tuple(x), tuple(y), tuple(given))


def implying(premises, claim, family="any"):
    stated = tuple(map(statement, premises.split()))
    return lambda: Question(statement(claim), stated, Setting(family))


def markov_chain(names):
    """Each variable is independent of the earlier ones, given the one before it."""
    return " ".join(f"{names[n]}:{names[: n - 1]}|{names[n - 1]}" for n in range(2, len(names)))


def uniform_matroid():
    """Five variables of which any two are independent and give the rest."""
    names, holding, failing = "ABCDE", [], []
    for a, b in combinations(names, 2):
        others = [name for name in names if name not in (a, b)]
        for size in range(4):
            for given in combinations(others, size):
                (failing if size == 1 else holding).append(Independence((a,), (b,), given))
    return Question(Or(tuple(failing)), tuple(holding))


def path_model(names):
    scopes = [(names[0],), *pairwise(names)]
    return Model("bayes", dict.fromkeys(names), tuple(map(Factor, scopes)))


TWELVE = "ABCDEFGHIJKL"
# With these, a question on five variables has too many for copies and for planned codes.
FOUR_MORE = " W:X|Y X:Y|Z Y:Z|W Z:W|X"
ZHANG_YEUNG = "I(A; B) + I(A; C, D) + 3 I(C; D | A) + I(C; D | B)"  # at least 2 I(C; D)
IDENTITY = Gaussian(("A", "B"), ((Fraction(1), Fraction(0)), (Fraction(0), Fraction(1))))

NEEDED = {
    connectives.SPLIT: asking(["A _||_ B, C and D _||_ E"], "A _||_ B"),
    connectives.CONTRADICTION: asking(["A _||_ B, C", "not A _||_ B"], "P(D=1) = 1/3"),
    connectives.PREMISE: asking(["A _||_ B or C _||_ D"], "A _||_ B or C _||_ D"),
    connectives.PARTS: asking(["A _||_ B, C"], "A _||_ B and A _||_ C"),
    connectives.ALTERNATIVES: asking([], "P(A=1) = 1/3 or P(B, C) = P(B | C) P(C)"),
    connectives.CASES: asking(["A _||_ B, C or A _||_ B, D"], "A _||_ B"),
    connectives.DENIALS: asking(["not P(A, B) = P(A) P(B)"], "not A _||_ B, C"),
    independence.WEAKENING: asking([], "not A _||_ B"),
    independence.WHOLE_STRUCTURE: uniform_matroid,
    independence.COIN: implying("A:B|C A:C|D A:D|E A:E|F A:F|B", "A:B"),
    independence.PATH: implying(markov_chain("ABCDEFGH"), "A:H", "positive"),
    independence.TWO_BIT_CODES: implying("D:A D:B|CE D:C|BE B:C|AE A:C|BDE B:E|C", "B:D|E"),
    independence.CATALOGUE: implying("B:E|AC B:C|AD", "B:C|ADE"),
    independence.NEARBY_INEQUALITIES: implying("F:D|ABC F:E|ABD F:C|ABE", "E:F|ABC"),
    independence.PARITY: implying("B:E|ADF B:A|C B:C|ADF DF:A|B C:DF", "B:E|CDF", "positive"),
    independence.SMALL_CODES: implying(
        "B:E|CD C:F|ABD B:E|CDFG E:G|ABCDF B:G|AEF A:E|BCFG D:G|CEF A:F|BCG C:G|ABDEF B:G|ADF "
        "B:E|G A:C|BD A:E|C B:E|AFG A:D|BG D:G|BCE D:G|F C:D|ABG B:G|ACE B:G|CDF E:G|BD B:C|AF "
        "B:G|D B:C|FG C:E|ABF",
        "A:C|BG",
    ),
    independence.SATURATION: implying(
        "C:E|ADFB C:FA E:F|BC C:D|AEBF A:E D:B E:B|AD A:D|E A:EC|B B:F|CEA B:E B:D|ACE C:D|FAE "
        "E:C A:F|DE E:B|FDC D:F F:EC E:B|DFAC D:A B:A A:C F:BAD|CE B:C|AE B:A|ECFD B:C|FD",
        "C:E|ADB",
    ),
    independence.SEPARATION: implying(markov_chain(ascii_letters), "a:Z|A"),
    independence.CLOSURE: implying(
        "B:A|DC D:C|EAB D:E|CBA E:BA C:AE|D D:CE E:A A:C|E B:D|E B:CDEA A:E|C C:A|BE D:A|ECB "
        "A:E|BC B:C E:B B:D|EA",
        "A:D",
    ),
    independence.INEQUALITIES: implying(
        "E:D|BC E:B|C E:C|B C:A|DE A:D E:A|C B:E|A E:A|B C:B|A" + FOUR_MORE, "A:D|C"
    ),
    independence.LEMMAS: implying(
        "E:D|ABF D:F|ABC E:C|AB C:E|ABD D:F|BE E:AC|BD", "D:E|AB", "positive"
    ),
    independence.MASKING: implying("C:A|BDF C:B|EF G:C|EF G:D|F C:E|DF C:D|AF", "C:G|F"),
    independence.PLANNED_CODES: implying(
        "C:D|B A:D|BC B:C|ADE B:C|AD A:D|CE C:E|B C:E|D D:E|B B:E|AC A:C A:D|BCE B:D|AC", "D:E|AB"
    ),
    independence.COPY: implying("B:D|CE C:B|A C:B|D C:B|E C:D|B A:E", "B:C"),
    independence.NONLINEAR: implying(
        "A:C|BDE B:C|AE A:E|D A:D|BC B:E|AC B:C|A A:D|B A:C|D A:E|BCD" + FOUR_MORE, "A:C|B"
    ),
    independence.LARGE_CODES: implying(
        "C:D|B A:D|BC B:C|ADE B:C|AD A:D|CE C:E|B C:E|D D:E|B B:E|AC A:C A:D|BCE B:D|AC"
        + FOUR_MORE,
        "D:E|AB",
    ),
    independence.RANDOM_TABLES: implying("A:B|C A:C|D A:D|E A:E|F", "A:C|B", "positive"),
    gaussian.IN_THE_MATRIX: asking([], "A _||_ B", family="gaussian", matrix=IDENTITY),
    gaussian.MODEL_PATHS: asking([], "A _||_ L", family="gaussian", model=path_model(TWELVE)),
    gaussian.PAIR_BY_PAIR: implying("A:BCDEFG A:HIJKL", "A:BCDEFGHIJKL", "gaussian"),
    gaussian.CATALOGUE: implying("D:E|AC A:B|D A:E A:D|BCE", "D:E|A", "gaussian"),
    gaussian.PREMISE_PATHS: implying(markov_chain(TWELVE), "A:L", "gaussian"),
    gaussian.CASES: asking(["A _||_ B", "A _||_ B | C"], "A _||_ C or B _||_ C", family="gaussian"),
    gaussian.SOLVING: implying("A:E|CD A:C|BD A:D|E B:E|AC", "A:C|BDE", "gaussian"),
    gaussian.SIGNS: implying(
        "C:E|B A:B|C C:E|ABD A:D|C B:F|AE C:E|F E:F|BC B:E|ADF A:F|BCDE B:D|A", "B:E|CF", "gaussian"
    ),
    entropies.SHANNON: asking(["X _||_ Z | Y"], "I(X; Z) <= I(X; Y)"),
    entropy_codes.SMALL: asking([], "I(A; B) <= I(A; B | C) + I(A; B | D) + I(C; D)"),
    entropies.LIKELIEST_COPIES: asking([], f"2 I(C; D) <= {ZHANG_YEUNG}"),
    entropies.COPY: asking([f"2 I(C; D) >= {ZHANG_YEUNG}"], f"2 I(C; D) = {ZHANG_YEUNG}"),
    entropy_codes.CODES: asking(["H(A) = 3", "H(B) = 2", "H(A, B) = 4"], "I(A; B) <= 0"),
}
