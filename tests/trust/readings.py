"""Text with two reasonable readings. The trees have the one that its writer meant.

A verdict must be right for that one, or the question must be refused or stay unknown. A refutation
may show the counterexample of the other reading, so each question also has a plain wording. Each
habit gives None where the draw would make the meaning unreasonable.
"""

import json
import re
from collections import Counter
from typing import NamedTuple

from oracle.worlds import free, has, named
from trust.claims import chance, compare, entropy, information, plus, times, total, unfixed
from trust.reals.logarithms import log
from trust.reals.scenes import RealScene
from trust.scenes import Family, Scene
from trust.sizes import readings as of_sizes
from trust.sizes.scenes import SizedScene

from indep import implies

# How an event is said to occur, and not to: as a capital and as a small letter.
MARKS = [
    ("{0}", "¬{0}"),
    ("{0}", "{0}^c"),
    ("{0}", r"\bar{{{0}}}"),
    ("+{1}", "-{1}"),
    ("{1}^1", "{1}^0"),
]


def _lines(scene, claim):
    speller = scene.speller_class(scene.rng, scene, [claim, scene.premises])
    return [*scene.headers(), *map(speller.claim, [*scene.premises, claim])]


def events(scene):
    """No line declares them, but each stands beside a mark or a number that shows it."""
    rng, claim = scene.rng, scene.claim()
    trees = [*scene.premises, claim]
    if free(trees) or has(trees, "sum") or "tests" in str(trees):
        return None
    plain, (yes, no) = _lines(scene, claim), rng.choice(MARKS)

    def marked(match):
        return (yes if match[2] == "1" else no).format(match[1], match[1].lower())

    lines, shown = plain[-len(trees) :], set()
    for tree, line in zip(trees, lines, strict=True):
        is_number = tree["kind"] == "equation" and re.fullmatch(r"\d+/\d+", str(tree["right"]))
        shown.update(named(tree) if is_number or "=0" in line else ())
    vague = [re.sub(r"([A-C])=([01])", marked, line) for line in lines]
    between = rng.choice((", ", ", ", " ∩ ", r" \\cap ", "")) if yes == "{0}" else ", "
    vague = [re.sub(r"(?<=[ (][A-C]), (?=[A-C][ )])", between, line) for line in vague]
    alone = set(re.findall(r"(?i)\b[A-C]\b", " ".join(vague).replace("^c", "")))
    if not shown >= named(trees).keys() or len(alone) < len(shown):
        return None
    return scene.asked(claim), ["positive"] * scene.positive + vague, plain


def each_state(scene):
    """P(A | B) = 1/2 is meant of each state of two variables, and might be of two events."""
    names, claim = scene.rng.sample(scene.names, scene.rng.randint(1, 2)), scene.claim()
    if any(named(claim).values()):
        return None
    asked, (*lines, last) = scene.asked(claim), _lines(scene, claim)
    premise = compare(chance(unfixed(names[:1]), unfixed(names[1:])), "=", "1/2")
    asked["question"]["premises"] = [*scene.premises, premise]
    text = f"P({' | '.join(names)}) = 1/2"
    return asked, [*lines, text, last], [*lines, f"{text} for all {', '.join(names)}", last]


def run_together(scene):
    """AB is meant as two variables, or as one. What is meant has no name that is used only once."""
    rng, claim = scene.rng, scene.claim()
    plain = _lines(scene, claim)
    uses = Counter(re.findall("[A-D]", " ".join(plain)))
    if rng.random() < 0.3:
        vague, plain = ([line.replace("D", name) for line in plain] for name in ("AB", '"AB"'))
    else:
        commas = re.compile("(?<=[A-D]), (?=[A-D])")
        vague = [commas.sub(lambda _: rng.choice(("", "", ", ")), line) for line in plain]
    words = re.findall("[A-D]+", " ".join(vague))
    joined = {letter for word in words if len(word) > 1 for letter in word}
    is_reasonable = min(uses.values()) > 1 and joined and joined <= set(words)
    return (scene.asked(claim), vague, plain) if is_reasonable else None


def classes(scene):
    """C_k is state k of C, under a sum over k."""
    claim = scene.claim()
    if ("C", 0) in free(claim) or named(claim).get("C", True) or "only" in str(claim):
        return None
    speller = scene.speller_class(scene.rng, scene, [claim])
    speller.lower = False
    headers, text = scene.headers(), speller.claim(claim)
    vague = re.sub(r"_(C|\{C\})", "_k", text)
    if "_{" in vague or "_k" not in vague:
        return None
    return scene.asked(claim), [*headers, vague.replace("C", "C_k")], [*headers, text]


def kinds(scene):
    """Beside an integral, no line says which of the other variables are continuous."""
    claim = scene.claim()
    plain = _lines(scene, claim)
    vague = [line for line in plain if not line.startswith(("continuous", "discrete"))]
    return (scene.asked(claim), vague, plain) if re.search(r"∫|\\int", plain[-1]) else None


def units(scene):
    """A premise has ln, and the claim has an entropy that is meant in bits, or in nats."""
    rng, nats, (x, y) = scene.rng, scene.rng.random() < 0.5, scene.names
    left = rng.choice((entropy([x]), entropy([x, y]), entropy([x], [y]), information([x], [y])))
    claim = compare(left, "<=", rng.choice(("0.6", "0.7", "0.9", "1", "1.1", "1.5", "2", "3")))
    whole, *parts = (log(chance(unfixed(names)), True) for names in ([x, y], [x], [y]))
    states = {x: [*rng.choice(("01", "01", "012"))], y: [*"01"]}
    asked, (*headers, text) = scene.asked(claim), _lines(scene, claim)
    premise, stated = compare(whole, "=", plus(*parts)), f"ln P({x}, {y}) = ln P({x}) + ln P({y})"
    asked["question"] |= {"premises": [premise], "states": states, "nats": nats}
    headers += [f"states {name}: {len(labels)}" for name, labels in states.items()]
    plain = [stated, f"{text.strip('$')} + ln(1)"] if nats else [stated.replace("ln", "log"), text]
    return asked, [*headers, stated, text], headers + plain


def reach_of_a_logarithm(scene):
    """It is of the whole product after it, or of the first factor alone."""
    rng = scene.rng
    a, b = (scene.claims.some_chance() for _ in "ab")
    over = [name for name, _ in b["events"]] if rng.random() < 0.5 else []
    meant = total(over, rng.choice((log(times([a, b])), times([log(a), b]))))
    rivals = [total(over, body) for body in (plus(log(a), log(b)), times([b, log(a)]), log(a))]
    claim = compare(meant, rng.choice(("=", "=", "<=")), rng.choice([*rivals, "0"]))
    speller = scene.speller_class(rng, scene, [claim])
    speller.lower = False
    head = rf"\sum_{{{', '.join(over)}}} " if over else ""
    dot = rng.choice((" ", r" \cdot ")) if over else r" \cdot "
    first, second, right = map(speller.expression, (a, b, claim["right"]))
    vague = rf"{head}\log {first}{dot}{second} {claim.get('sign', '=')} {right}"
    return scene.asked(claim), [*scene.headers(), vague], _lines(scene, claim)


class _Events(Scene):
    """Each variable is binary and stands at a named state, which `events` then writes as a mark."""

    def _states(self):
        return ["0", "1"]

    def _new_claims(self, *arguments):
        claims, self.events = super()._new_claims(*arguments), {}
        claims.uses, claims._event = (), lambda name, fixed=1: [name, self.rng.choice("110")]
        return claims


class Habit(NamedTuple):
    """`word` gives a question's trees, its text and its plain wording. The claim comes last."""

    word: object
    scene_class: type
    plan: Family


def _plan(weight, models="none", premises="", claims="statement", **more):
    return Family(weight, models, premises, claims, **more)


_NUMBERS = _plan(4, "none", "number", "equation inequality number", uses="events", sizes=(2, 3))
_INTEGRALS = _plan(4, "none header", "", "equation equation masses logarithms", uses="densities")
HABITS = {
    "events with no header": Habit(events, _Events, _NUMBERS),
    "a number at each state": Habit(
        each_state, Scene, _plan(1, premises="statement", claims="statement equation", patience=4)
    ),
    "names run together": Habit(run_together, Scene, _plan(70, premises="statement", sizes=(4,))),
    "a class as an index": Habit(classes, Scene, _plan(3, claims="equation")),
    "kinds left unsaid": Habit(kinds, RealScene, _INTEGRALS),
    "bits or nats": Habit(units, RealScene, _plan(1, sizes=(2,))),
    "the reach of a logarithm": Habit(reach_of_a_logarithm, RealScene, _plan(2, sizes=(2,))),
    "a position in a premise": Habit(of_sizes.shared_position, SizedScene, _plan(1, patience=4)),
    "two positions": Habit(of_sizes.two_positions, SizedScene, _plan(1, "template", patience=4)),
    "a last factor": Habit(of_sizes.last_factor, SizedScene, _plan(1, "template none", patience=4)),
}


def _call(lines):
    return implies, (lines[:-1], lines[-1]), {}


class VagueScene:
    """A scene of another class, whose questions are worded by one habit."""

    families = {f"readings, {name}": habit.plan for name, habit in HABITS.items()}  # noqa: RUF012

    def __init__(self, seed, family):
        self.word, scene_class, plan = HABITS[family.removeprefix("readings, ")]
        self.scene, self.family, self.plainly = scene_class(seed, family, plan), family, None
        self.rng, self.model, self.plan = self.scene.rng, self.scene.model, plan

    def questions(self, count=None):
        count = count or self.plan.questions
        for _ in range(3 * count):
            if count and (worded := self.word(self.scene)):
                (asked, vague, plain), count = worded, count - 1
                self.plainly = _call(plain)
                yield asked | {"text": vague}, _call(vague)

    def evidence(self, saved):
        """Where AB is meant as one variable, the trees call it D."""
        text = json.dumps(self.scene.evidence(saved))
        return json.loads(text.replace('"AB"', '"D"') if '"AB"' in str(self.plainly) else text)
