"""Equations that school algebra makes true, and that a zero may make false."""

import re

NAMES = "XYZ"
PREMISES = (
    "X _||_ Y",
    "X _||_ Y | Z",
    "X _||_ Z | Y",
    "Y _||_ Z | X",
    "X _||_ Y | Z=0",
    "P(X | Y) = P(X | Z)",
    "P(X | Y, Z) = P(X)",
    "P(X, Y) / P(Y) = P(X | Y, Z)",
    "P(X | Y) = sum_Z P(X | Z) P(Z | Y)",
)
_PROBABILITY = re.compile(r"P\(([^|)]*?)(?: \| ([^)]*))?\)")


def _chance(events, given=()):
    bar = " | " if given else ""
    return f"P({', '.join(events)}{bar}{', '.join(given)})"


def _any_chance(rng):
    names = [name + rng.choice(("", "", "", "=0")) for name in rng.sample(NAMES, rng.randint(1, 3))]
    cut = rng.randint(1, len(names))
    return _chance(names[:cut], names[cut:])


def _rewritten(rng, match):
    events, given = match[1].split(", "), match[2].split(", ") if match[2] else []
    same, other, new = match[0], _any_chance(rng), rng.choice(NAMES)
    forms = [
        f"{same} {other} / {other}",
        f"{same} + {other} - {other}",
        # A sum or a difference hides a division, so that a zero factor rescues it.
        f"{other} ({same} / {other} + 0)",
        f"(1 - {other}) {same} + {other} {same}",
        f"({other} - {other}) {_any_chance(rng)} + {same}",
        f"1 / (1 / {same})",
        f"{same} (sum_{new} {_chance([new], [n for n in NAMES if n != new][: rng.randrange(3)])})",
    ]
    if given:
        forms += [f"{_chance(events + given)} / {_chance(given)}"] * 2
        forms += [_chance(events, rng.sample(given, len(given) - 1))] * 2  # given a premise
        forms += [f"{_chance(given, events)} {_chance(events)} / {_chance(given)}"]
    if len(events) > 1:
        forms += [f"{_chance(events[:1], events[1:] + given)} {_chance(events[1:], given)}"] * 3
    if new not in same:
        forms += [f"sum_{new} {_chance(events, [*given, new])} {_chance([new], given)}"] * 2
        forms += [f"sum_{new} {_chance([*events, new], given)}", _chance(events, [*given, new])]
    return f"({rng.choice(forms)})"


def trap(rng):
    """Premises and an equation."""
    sides = [" ".join(_any_chance(rng) for _ in range(rng.randint(1, 2)))] * 2
    for _ in range(rng.randint(1, 3)):
        side = rng.randrange(2)
        text = sides[side]
        match = rng.choice(list(_PROBABILITY.finditer(text)))
        sides[side] = text[: match.start()] + _rewritten(rng, match) + text[match.end() :]
    return rng.sample(PREMISES, rng.randint(0, 2)), " = ".join(sides)
