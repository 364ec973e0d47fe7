"""Random questions of the kinds that can be exported, and forgeries of their answers."""

from contextlib import suppress
from itertools import product
from random import Random

import sympy
from oracle.truth import truth
from support.questions import graph, logical, probability, statement, with_tables
from trust.forging import Forger

from indep import BayesNet, Distribution, MarkovNet, implies
from indep.derived import read_rule
from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question, Setting, family_of
from indep.kernel.core.schema import read
from indep.kernel.wellformed import check_question
from indep.lean import theorems
from indep.saved.records import SavedVerdict

TIMEOUT = 1


def _names(rng):
    return "ABCDE"[: rng.choice((3, 4, 4, 5))]


def _from_statements(rng, kind, most=None):
    names = _names(rng)
    premises = [kind(rng, names) for _ in range(rng.randint(1, most or 2 * len(names) - 2))]
    return implies(premises, kind(rng, names), positive=rng.random() < 0.3, timeout=TIMEOUT)


def plain(rng):
    return _from_statements(rng, lambda rng, names: statement(rng, names, 0))


def contexts(rng):
    return _from_statements(rng, lambda rng, names: statement(rng, names, 0.5))


def connectives(rng):
    def claim(rng, names):
        if rng.random() < 0.3:
            return (
                f"{rng.choice(('', 'not '))}(({logical(rng, names)}) and ({logical(rng, names)}))"
            )
        return f"not ({logical(rng, names)})" if rng.random() < 0.15 else logical(rng, names)

    return _from_statements(rng, claim, most=4)


def cycle(rng):
    """Studený's, which takes Shannon's inequalities; perhaps in a context, or as a dependence."""
    x, *others = rng.sample("ABCDE", rng.choice((4, 5)))
    given = rng.choice(("", "", ", Z", ", Z=1"))
    pairs = zip(others, others[1:] + others[:1], strict=True)
    first, *rest = (f"{x} _||_ {a} | {b}{given}" for a, b in pairs)
    claim = f"{x} _||_ {others[1]} | {others[0]}{given}"
    if rng.random() < 0.3:
        return implies([*rest, f"not {claim}"], f"not {first}", timeout=TIMEOUT)
    return implies([first, *rest], claim, timeout=TIMEOUT)


def _on(rng, model, names):
    claim = logical(rng, names) if rng.random() < 0.3 else statement(rng, names, 0.2)
    return model.check(claim, timeout=TIMEOUT)


def bayes(rng):
    names = "ABCDEFG"[: rng.randint(3, 7)]
    states = {name: 3 for name in names if rng.random() < 0.2}
    return _on(rng, BayesNet(graph(rng, names, density=0.3), states=states), names)


def hidden(rng):
    names = _names(rng)
    text = f"{graph(rng, [*names, 'U'], density=0.25)}; {names[0]} <-> {names[-1]}"
    return _on(rng, BayesNet(text, hidden=["U"]), names)


def markov(rng):
    names = "ABCDEF"[: rng.randint(3, 6)]
    return _on(rng, MarkovNet(graph(rng, names, "--", 0.35)), names)


def numbers(rng):
    names = _names(rng)
    if rng.random() < 0.25:
        cells = list(product("01", repeat=len(names)))
        weights = {
            cell: rng.randint(1, 3) for cell in rng.sample(cells, rng.randint(2, len(cells)))
        }
        return _on(rng, Distribution(list(names), weights, states=2), names)
    symbols = rng.choice(((), sympy.symbols("p q")))
    return _on(rng, with_tables(rng, BayesNet(graph(rng, names, density=0.4)), symbols), names)


def factorization(rng):
    net = BayesNet(graph(rng, _names(rng)))
    names = rng.sample(list(net.variables), len(net.variables))
    product = " ".join(probability([name], list(net.graph.pred[name])) for name in names)
    return net.check(" = ".join(rng.sample([probability(sorted(names)), product], 2)))


KINDS = (plain, contexts, connectives, cycle, bayes, hidden, markov, numbers, factorization)
_WEIGHTS = (4, 4, 5, 1, 3, 2, 2, 2, 0.5)


def verdict(seed, kind=None):
    rng = Random(seed)
    return (kind or rng.choices(KINDS, _WEIGHTS)[0])(rng)


def unchecked(data):
    """The export of saved data that the kernel has not seen, so only Lean stands in the way."""
    saved = read(SavedVerdict, {key: value for key, value in data.items() if key != "padding"})
    trees, family = saved.question, family_of(saved.positive, saved.gaussian)
    setting = Setting(family, saved.model, trees.states, trees.functions)
    question = Question(trees.claim, trees.premises, setting)
    check_question(question, Budget())
    if saved.status == "refuted":
        return theorems.refuted(question, saved.counterexample)
    assert saved.status == "proved"
    return theorems.proved(question, [(question, read_rule(saved.certificate))])


def forgeries(originals, count, seed=0):
    """Forged data, each with its export. Where the writer gives up, there is nothing to try."""
    forger, made = Forger(originals, Random(seed)), 0
    while made < count:
        data, theorem = forger.forge(), None
        with suppress(Exception):
            theorem = unchecked(data)
        if theorem is not None:
            made += 1
            yield data, theorem


def truth_of_status(data):
    """Whether the question has the saved status, by the oracle, whatever the saved evidence is.

    A forger may spoil the counterexample's copy of a fixed table, which an export does not read.
    """
    finding = truth(data)
    if finding == "false" and data["status"] == "refuted":
        return "true" if truth(data | {"status": "proved"}) == "false" else "false"
    return finding
