"""The habits of trust/readings.py that are about every size."""

from trust.claims import chance, compare, denial, entropy, joined, plus, times, unfixed
from trust.sizes.claims import LAST, ONE, each, independence, indexed, members


def shared_position(scene):
    """A premise is meant at every position, or only at the claim's own."""
    rng, span = scene.rng, ["t", ONE, ("N", -1)]
    ranges = [(ONE, ("t", -1)), (("t", 0),), (("t", 1),), (("t", 2), LAST)]
    before, now, following, after = (members("X", *ends) for ends in ranges)
    pasts = ([before], [now]), ([before, now], []), ([now], [before]), ([now], [])
    statements = [
        independence(x, *past) for x in ([following], [following, after]) for past in pasts
    ]
    premise, claim = rng.sample(statements, 2)
    if ":" not in str(
        [premise["x"], premise["y"], premise["z"], claim["x"], claim["y"], claim["z"]]
    ):
        return None  # with no range, X_t and X_{t+1} may be names like any other
    premises = [each(*span, premise)] if rng.random() < 0.5 else []
    meant = each(*span, claim if premises else joined("or", denial(premise), claim))
    asked, headers = scene.asked(meant), scene.headers()
    asked["question"]["premises"] = premises
    spell = scene.speller_class(rng, scene, [premise, claim]).claim
    return (
        asked,
        [*headers, spell(premise), spell(claim)],
        [*headers, *map(spell, [*premises, meant])],
    )


def two_positions(scene):
    """X_s and X_t are meant to differ, or they may be one variable."""
    rng, given = scene.rng, scene.others if scene.rng.random() < 0.7 else []
    s, t = ([members("X", (letter, 0))] for letter in "st")
    first, second, both = (chance(unfixed(names), unfixed(given)) for names in (s, t, s + t))
    apart = plus(entropy(s, given), entropy(t, given))
    claim = rng.choice([
        compare(both, "=", times([first, second])), compare(both, "<=", first),
        compare(chance(unfixed(s), unfixed(t + given)), "=", first), compare(both, ">", "0"),
        compare(entropy(s + t, given), rng.choice(("=", "<=")), apart),
    ])  # fmt: skip
    # Each of these claims holds in both orders of s and t, or in neither.
    meant = each("s", ONE, LAST, each("t", rng.choice((ONE, ("s", 1))), LAST, claim))
    headers, spell = scene.headers(), scene.speller_class(rng, scene, [claim]).claim
    return scene.asked(meant), [*headers, spell(claim)], [*headers, spell(meant)]


def last_factor(scene):
    """After a product over i, a factor with no i is meant once, or for each i."""
    if not (lone := unfixed(scene.others)):
        return None
    rng, last = scene.rng, chance(lone)
    past = [members("X", ONE, ("i", -1))] if rng.random() < 0.5 else []
    term = chance(unfixed([members("X", ("i", 0))]), unfixed(past) + lone)
    once = times([indexed("product", ONE, LAST, term), last])
    repeated = indexed("product", ONE, LAST, times([term, last]))
    joint = chance(unfixed([members("X", ONE, LAST)]) + lone)
    claim = compare(
        rng.choice((joint, once)), rng.choice(("=", ">=")), rng.choice((once, repeated))
    )
    headers, spell = scene.headers(), scene.speller_class(rng, scene, [claim]).expression
    start, factors = (
        f"{spell(claim['left'])} {claim.get('sign', '=')}",
        f"{spell(term)} {spell(last)}",
    )
    plain = spell(once) if claim["right"] is once else f"prod_{{i=1}}^N ({factors})"
    vague = f"prod_{{i=1}}^N {factors}"
    return scene.asked(claim), [*headers, f"{start} {vague}"], [*headers, f"{start} {plain}"]
