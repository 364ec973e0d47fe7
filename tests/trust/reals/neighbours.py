"""A saved verdict with densities or logarithms, moved a little. It ignores indep."""

from oracle.instances import variables
from oracle.worlds import nodes


def kind(rng, data):
    """A discrete variable made continuous, or the other way round."""
    trees = data["question"]
    stems = (trees.get("sizes") or {}).get("families", ())
    names = [*stems, *(name for name in variables(data) if not stems or "_" not in name)]
    continuous = {*trees.get("continuous", ())}
    continuous ^= set(rng.sample(names, min(len(names), rng.choice((1, 1, 9)))))
    trees["continuous"] = sorted(continuous)
    for node in nodes([trees["claim"], trees["premises"]]):
        if node["kind"] == "integral":  # a sum over a continuous variable means the same
            node["kind"] = "sum"


def base(rng, data):
    """Of one logarithm, of all, or of the entropies."""
    trees = data["question"]
    logs = [n for n in nodes([trees["claim"], trees["premises"]]) if n["kind"] == "logarithm"]
    if not logs or rng.random() < 0.3:
        trees["nats"] = not trees.get("nats")
        return
    for node in rng.choice((logs, [rng.choice(logs)])):
        node["natural"] = not node.get("natural")


def width(rng, data):
    """Of the boxes of a counterexample."""
    names = data["question"].get("continuous")
    if names and "states" in (data["counterexample"] or ()):
        widths = data["counterexample"].setdefault("widths", {})
        widths[rng.choice(names)] = rng.choice(("1", "2", "1/2", "1/8", "0", "-1"))


MOVES = {kind: 10, base: 5, width: 6}
