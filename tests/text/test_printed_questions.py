"""Any question, printed as text or as LaTeX and read again, is the same question.

INDEP_TREES sets how many are tried.
"""

import os
from collections import Counter
from fractions import Fraction
from random import Random

from indep import InputError
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Applied,
    Equation,
    GraphClaim,
    Independence,
    Inequality,
    Information,
    Intervention,
    Parameter,
    Primed,
    Probability,
    Proportional,
    Sum,
    free_names,
    intervenes,
    negation,
)
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.wellformed import check_question
from indep.render.blocks import Formulas, Row
from indep.render.latex import as_latex, formula
from indep.text.elaborate.building import all_of, any_of, times
from indep.text.elaborate.declarations import Declarations
from indep.text.graph_text import Graph
from indep.text.printing.spelling import headers_of, spelling
from indep.text.reading import read_question

TREES = int(os.environ.get("INDEP_TREES", "300"))
PLAIN = {"variable": ["X", "Y", "Z"], "state": ["0", "1"], "function": ["f", "g", "K"]}
# Names that could be taken for values, keywords, indices, numbers or LaTeX.
WORDS = """
    X x x' X' y Ab AB ab X_1 x_1 X_i X_1_2 X1 T_t rain wet_grass Pr P p E H I Var do pa
    and or not for by iff implies let states model binary positive imap sum sum_X prod_ is
    θ theta theta_1 Θ ε ϵ φ ϕ Δ ∆ Βροχή é ⩽ Việt 雨 X₁ ≤5 -1 1 2e3 0.5 a. a_ _ c $ { #1 X_{i+1}
"""
AWKWARD = [*WORDS.split(), "a b", "a--b", 'say "x"', "a\\b", "a^b~`", "\n", "", "a'' "]


class Grower:
    """Trees in the flat form that reading gives."""

    def __init__(self, rng):
        self.rng, self.odd = rng, rng.choice((0, 0.15, 0.6))
        self.names, self.states = self.called("variable"), self.called("state")
        scalars = self.called("function")
        self.functions = {n: self.some(0) for n in scalars[1:] if rng.random() < 0.4}
        sized = {name: self.states for name in self.names if rng.random() < 0.2}
        self.model, self.symbols = None, ()
        if rng.random() < 0.4:
            self.symbols, self.model = self.with_model(scalars[0])
            sized = {}
        self.setting = {"model": self.model, "states": sized, "functions": self.functions}

    def called(self, role):
        rng = self.rng
        names = (rng.choice(AWKWARD) if rng.random() < self.odd else n for n in PLAIN[role])
        return tuple(dict.fromkeys([*names, *PLAIN[role]]))[: len(PLAIN[role])]

    def with_model(self, name):
        root, *others = self.names
        p, tied = ("symbol", name), self.rng.random() < 0.5
        row = p, ("+", Fraction(1), ("*", Fraction(-1), p))
        rows = {(s,): entry for s, entry in zip(self.states, row, strict=True)} if tied else None
        factors = (Factor((root,), rows), *(Factor((root, other)) for other in others))
        states = dict.fromkeys(self.names, self.states)
        symbols = {name: ()} if tied else {}
        return tuple(symbols), Model("bayes", states, factors, frozenset(), symbols)

    def some(self, least):
        return tuple(self.rng.sample(self.names, self.rng.randint(least, 2)))

    def events(self, names):
        states = None, None, None, None, Primed(1), Primed(2), *self.states
        return tuple((name, self.rng.choice(states)) for name in names)

    def leaf(self, entropies):
        rng, kind = self.rng, self.rng.randrange(7)
        if kind == 0:
            return Fraction(rng.choice(("0", "1", "2", "0.25", "10.5", "1e-7")))
        if entropies:
            x = self.some(1)
            return Information(x, rng.choice((x, self.some(1))), self.some(0))
        if kind in (1, 2) and self.functions:
            name, scope = rng.choice(list(self.functions.items()))
            return Applied(name, self.events(scope))
        if kind == 3 and self.symbols:
            return Parameter(*self.symbols)
        if kind == 4 and self.model:
            y, x, w = self.events(rng.sample(self.names, 3))
            return Intervention((y,), (x,), (w,) * rng.randrange(2))
        return Probability(self.events(self.some(1)), self.events(self.some(0)))

    def expression(self, depth, entropies):
        rng = self.rng

        def several(least, most):
            return [self.expression(depth - 1, entropies) for _ in range(rng.randint(least, most))]

        match rng.randrange(4 if depth else 1):
            case 1:
                return times(several(1, 3), several(0, 1))
            case 2:
                terms = tuple((rng.choice((1, -1)), term) for term in several(1, 3))
                return Addition(terms if terms[1:] else ((-1, terms[0][1]),))
            case 3:
                slots = (rng.choice((n, n, n, (n, Primed(1)))) for n in self.some(1))
                return Sum(tuple(slots), *several(1, 1))
        return self.leaf(entropies)

    def claim(self, depth):
        rng, entropies = self.rng, self.rng.random() < 0.12
        kind = rng.randrange(8 if depth else 5)
        if kind == 0:
            x, y, z = rng.sample(self.names, 3)
            given = rng.choice([((), ()), ((z,), ()), ((), ((z, rng.choice(self.states)),))])
            return Independence((x,), (y,) * (rng.random() < 0.9), *given)
        if kind == 5:
            return negation(self.claim(depth - 1))
        if kind > 5:
            return rng.choice((any_of, all_of))(self.claim(depth - 1) for _ in "ab")
        sides = [self.expression(rng.randrange(3), entropies) for _ in "ab"]
        if kind == 1 and not entropies:
            free = free_names(Equation(*sides))
            return Proportional(*sides, tuple(slot for slot in free if rng.random() < 0.7))
        if kind == 2 or (entropies and 0 in sides):  # I(X; Y) = 0 reads as the independence
            return Inequality(*sides, rng.choice(("<", "<=", ">", ">=", "!=")))
        return Equation(*sides)

    def question(self):
        rng = self.rng
        if self.model and rng.random() < 0.1:
            graph = Graph(dict.fromkeys(self.names))
            graph.add_edge(self.names[0], rng.choice(("->", "--", "<->")), self.names[1])
            relation = rng.choice(("imap", "minimal_imap", "factorizes", "equivalent"))
            return Question(GraphClaim(relation, graph.bare_model()), (), Setting(model=self.model))
        claims = [self.claim(rng.randrange(3)) for _ in range(rng.randint(1, 3))]
        setting = Setting(**self.setting, causal=intervenes(*claims))
        return Question(claims[0], tuple(claims[1:]), setting)


def comparable(claim):
    """Without the orders that mean nothing."""
    if isinstance(claim, Proportional):
        return claim.left, claim.right, set(claim.names)
    if isinstance(claim, GraphClaim):
        return claim.relation, {factor.scope for factor in claim.graph.factors}
    inner = getattr(claim, "parts", None) or [*filter(None, [getattr(claim, "denied", None)])]
    return (type(claim), [*map(comparable, inner)]) if inner else claim


def inline(line):
    return rf"\({formula(line)}\)"


def displayed(line):
    """Long ones are broken over several rows."""
    return as_latex([Formulas([Row(line)])])


def read_back(question, typeset):
    setting, claims = question.setting, [*question.premises, question.claim]
    spelled = spelling(claims, setting.declared, setting.functions)
    *lines, last = (
        ("", typeset(formula)) for formula in (*headers_of(setting, spelled), *map(spelled, claims))
    )
    shown = " ;; ".join(text for _, text in (*lines, last))
    try:
        premises, claim, reading = read_question(lines, [last], Declarations(setting.model))
    except InputError as error:
        return f"{shown} is refused: {error}"
    same = [*map(comparable, premises + claim)] == [*map(comparable, claims)]
    return "same" if same and reading.setting == setting else f"{shown} differs"


def test_printed_questions_read_back():
    tally = Counter()
    for seed in range(TREES):
        question = Grower(Random(seed)).question()
        try:
            check_question(question, Budget())
        except InputError:
            continue
        tally.update(read_back(question, typeset) for typeset in (str, inline, displayed))
    print(tally["same"], "printed questions read back")
    assert sorted(tally.keys() - {"same"}, key=len)[:5] == []
    assert tally["same"] > TREES
