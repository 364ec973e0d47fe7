"""Random text with functions, primes, proportions and entropies, and applications that use it.

Each generator gives a claim, the fields of a rule, and premises. Many are true where nothing is
zero, so that only a guard stands between them and a wrong verdict.
"""

import json
from fractions import Fraction

from oracle import worlds

from indep.kernel.core.question import Trait

NAMES = "XYZ"
FUNCTIONS = ("function f(X, Y)", "function g(Y, Z)", "function h(X)", "constant K")
APPLIED = ("f(X, Y)", "g(Y, Z)", "h(X)", "K", "h(X=x')", "f(X=0, Y)", "f(X, Y=y')")


def some(rng, items, chance=0.5):
    return [item for item in items if rng.random() < chance]


def chance(events, given=()):
    return f"P({', '.join(events)}{' | ' if given else ''}{', '.join(given)})"


def _event(rng, name):
    return name + rng.choice(("", "", "", "", "=0", f"={name.lower()}'"))


def leaf(rng, functions, names=NAMES):
    if functions and rng.random() < 0.4:
        return rng.choice(APPLIED)
    chosen = rng.sample(names, rng.randint(1, len(names)))
    chosen += some(rng, chosen[:1], 0.05)
    events, cut = [_event(rng, name) for name in chosen], rng.randint(1, len(chosen))
    return chance(events[:cut], events[cut:])


def _slot(rng):
    return rng.choice((*NAMES, *NAMES, "{x'}", "{y'}"))


def expression(rng, functions, depth=2):
    if not depth or rng.random() < 0.3:
        return leaf(rng, functions) if rng.random() < 0.9 else rng.choice(("0", "1", "2"))
    a, b = (expression(rng, functions, depth - 1) for _ in range(2))
    forms = (f"{a} * {b}", f"{a} / {b}", f"{a} + {b}", f"{a} - {b}", f"sum_{_slot(rng)} {a} * {b}")
    return f"({rng.choice(forms)})"


def _summed(names, body):
    return f"(sum_{{{', '.join(names)}}} {body})" if names else f"({body})"


def disguised(rng, same, functions, names=NAMES):
    """The same by school algebra, or nearly."""
    other, (first, second) = leaf(rng, functions, names), rng.sample(NAMES, 2)
    forms = (
        f"{same} * {other} / {other}",
        f"{other} * ({same} / {other} + 0)",
        f"{other} * (sum_{first} {same} / {other}) / (sum_{first} 1)",
        f"(1 - {other}) * ({same} / (1 - {other}) + 0)",
        f"({other} - {other}) * {leaf(rng, functions, names)} + {same}",
        f"{same} * {other} / (1 + {other}) + {same} / (1 + {other})",
        f"1 / (1 / {same})",
        f"sum_{first} {same} * {chance([first], some(rng, second))}",
        f"{same} * (sum_{first} {other}) / (sum_{rng.choice((first, second))} {other})",
    )
    return f"({rng.choice(forms)})"


def _factors(rng, names, functions):
    usable = APPLIED[:4] if functions else ()
    pool = [applied for applied in usable if set(applied) & set(NAMES) <= set(names)]
    for _ in range(2):
        first, *rest = rng.sample(names, len(names))
        pool.append(chance([first], some(rng, rest)))
    return rng.sample(pool, rng.randint(1, min(3, len(pool))))


def factored(rng, traits):
    """A marginal or a conditional against its sums of products."""
    functions, premises = Trait.FUNCTIONS in traits, [*FUNCTIONS]
    names = rng.sample(NAMES, rng.choice((2, 3, 3)))
    if (roll := rng.random()) < 0.55:
        cut, factors = len(names) - (rng.random() < 0.3), _factors(rng, names, functions)
        right = " * ".join(factors) + rng.choice(("", "", " / 2", " / K" if functions else ""))
        premises.append(f"{chance(names[:cut], names[cut:])} {rng.choice('=∝')} {right}")
        fields, factors = {"premise": 0}, factors + [chance([n]) for n in names[cut:]]
    else:
        parents = [names[:n] if rng.random() < 0.5 else some(rng, names[:n]) for n in range(3)]
        blocks = list(zip(names, parents, strict=False))
        factors = [chance([name], kept) for name, kept in blocks]
        for place, (name, kept) in enumerate(blocks):
            if others := [n for n in names[:place] if n not in kept]:
                premises += some(rng, [f"{name} _||_ {chance(others, kept)[2:-1]}"], 0.9)
        fields = {"blocks": blocks, "proofs": [{"kind": "premise"}] * len(blocks)}
        fields = {} if Trait.MODEL in traits and roll > 0.8 else fields
    asked = rng.sample(names, rng.randint(1, len(names)))
    events, given = asked[: (cut := rng.randint(1, len(asked)))], asked[cut:]
    whole = " * ".join(factors)
    above, below = (_summed([n for n in names if n not in kept], whole) for kept in (asked, given))
    near = some(rng, factors, 0.7) or ["1"]
    left, sign, right = rng.choice(
        (
            *[(chance(events, given), "=", f"{above} / {below}")] * 2,
            (chance(events, given), "=", above),
            (chance(events, given), "∝", above),
            (chance(names[:1], names[1:]), "∝", " * ".join(near)),
            (chance(events, given), "∝", f"{chance(asked)} * {leaf(rng, functions, names)}"),
            (below, "=", rng.choice(("1", "2", "K" if functions else "1"))),
            (same := expression(rng, functions), rng.choice("==∝"), same),
        )
    )
    for _ in range(rng.choice((0, 0, 1, 1, 2))):
        right = disguised(rng, f"({right})", functions, names)
    return f"{left} {sign} {right}", fields, tuple(premises)


def to_be_summed(rng, traits):
    """Without the claim, which is to be what the rule gives."""
    functions = Trait.FUNCTIONS in traits
    same = rng.choice((leaf(rng, functions), expression(rng, functions, 1)))
    premise = rng.choice(
        (
            f"{same} = {disguised(rng, same, functions)}",
            f"{same} = {disguised(rng, same, functions)}",
            "P(X | Y) = P(X | Z)",
            "P(X | Y) = P(X)",
            "P(X | Y) / P(X | Y) = 1",
            "sum_X P(X | Y) = 1",
            "sum_X P(X) P(X=x') = P(X=x')",
            "P(X | Y) = f(X, Y)" if functions else "P(X, Y) = P(X) P(Y)",
        )
    )
    values = (None, None, "0", "2", [1])
    at = [[rng.choice((n, n, [n, [1]])), [n, rng.choice(values)]] for n in some(rng, NAMES, 0.3)]
    if "x'" in premise and rng.random() < 0.5:  # where a sum over X could capture it
        at = [[["X", [1]], ["X", None]]]
    fields = {"premise": 0, "at": at, "times": [[name, None] for name in some(rng, NAMES, 0.4)]}
    fields["over"] = [rng.choice((name, name, name, [name, [1]])) for name in some(rng, NAMES, 0.3)]
    return fields, (premise, "P(X=0, Y=y', X=x', Z) = P(X=0, Y=y', X=x', Z)", *FUNCTIONS)


def _triple(rng):
    x, y, z = rng.sample(NAMES, 3)
    return x, rng.choice((x, x, y, y + z)), rng.choice(("", "", y, z))


def _information(triple):
    x, y, z = map(", ".join, triple)
    return f"I({x}; {y}{' | ' if z else ''}{z})"


def _compared(rng, terms, constant):
    """That the terms and the constant add up to little, with any sign, side or denial."""
    total = " + ".join([*(f"({weight}) * {_information(term)}" for weight, term in terms), "0"])
    sign, sides = rng.choice(("<", "<=", "<=", "=", "!=", ">", ">=")), [total, f"({-constant})"]
    if rng.random() < 0.4:
        sign, sides = sign.translate(str.maketrans("<>", "><")), sides[::-1]
    if denied := rng.random() < 0.3:
        sign = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}.get(sign, sign)
    return f"{'not ' if denied else ''}{f' {sign} '.join(sides)}"


def bounded(rng, traits):
    """The entropies always cancel, so that all turns on signs, strictness and constants."""
    weight, constant = (
        Fraction(rng.choice(choices)) for choices in ((1, 1, 2, -1, 0), (0, 0, -1, 1))
    )
    if Trait.STATES in traits and rng.random() < 0.4:
        terms, source, premises, constant = [(1, ("X", "X", ""))], "X", (), rng.choice((0, -1, -2))
    elif rng.random() < 0.2:
        terms, source, premises, constant = [(-1, ("X", "Y", ""))], 0, ("not X _||_ Y",), 0
    else:
        terms, source = [(rng.choice((1, -1)), _triple(rng)) for _ in range(rng.randint(1, 2))], 0
        premises = (_compared(rng, terms, constant),)
    slack = some(rng, [(rng.choice((1, 1, 1, -1)), _triple(rng))])
    terms = [(weight * w, term) for w, term in terms] + [(-w, term) for w, term in slack]
    claim = _compared(rng, terms, weight * constant + rng.choice((0, 0, 0, -1, 1)))
    rows = [(str(w), term) for w, term in slack]
    return claim, {"premises": [], "terms": rows, "given": [[str(weight), source]]}, premises


def comparison(rng, functions):
    """Any claim that the first release could not make."""
    if (roll := rng.random()) < 0.3:
        terms = [(rng.choice((1, -1, "1/3")), _triple(rng)) for _ in range(rng.randint(1, 2))]
        return _compared(rng, terms, rng.choice((0, 0, -1, Fraction(-1, 2))))
    if roll < 0.6:
        events, given = rng.sample(NAMES, 3)[:2]
        right = rng.choice((chance([events, given]), expression(rng, functions, 1)))
        return f"{chance([events], some(rng, given))} ∝ {right}"
    sign = rng.choice(("=", "<", "<=", ">", ">=", "!="))
    return f"{expression(rng, functions, 1)} {sign} {expression(rng, functions, 1)}"


def enriched(trees, rng, functions):
    """One probability, wherever it stands, gets a prime or becomes a function."""
    claims = [trees["claim"], trees["premises"]]
    probabilities = [node for node in worlds.nodes(claims) if node["kind"] == "probability"]
    if not probabilities:
        return trees
    old = rng.choice(probabilities)
    new = json.loads(json.dumps(old))
    events = new["events"] + new["given"]
    if functions and rng.random() < 0.5:
        arguments = dict(events) if rng.random() < 0.8 else {}
        trees["functions"] = trees["functions"] | {"e": list(arguments)}
        new = {"kind": "applied", "name": "e", "arguments": list(map(list, arguments.items()))}
    else:
        rng.choice(events)[1] = [1]
    return json.loads(json.dumps(trees).replace(json.dumps(old), json.dumps(new)))
