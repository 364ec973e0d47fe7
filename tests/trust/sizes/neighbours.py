"""A saved verdict about every size, moved a little in its indices. It ignores indep."""

import json
import re

_INDEX = re.compile(r'\["([a-zA-Z]?)", (-?\d+)\]')  # as a span or a condition saves it
_SWAPS = [
    *[("-1}", "-2}"), ("-2}", "-1}"), ("+1}", "+2}"), ("+1:", "+2:"), ("+2:", "+1:"), ("+1:", ":")],
    *[("{1:", "{2:"), (":N}", ":N-1}"), ("X_", "Y_"), ("Y_", "X_"), ("X_i", "X_{i-1}")],
    *[("pa(", "an("), ("pa(", "ch("), ("mb(", "ne("), ("mb(", "pa("), ("nd(", "de(")],
    *[('"product", "span"', '"sum", "span"'), ('"sum", "span"', '"product", "span"')],
]


def _edit(rng, data, key, edits_of):
    """One of the edits that fit the JSON of that part: its start, its end and its new text."""
    text = json.dumps(data[key], ensure_ascii=False)
    if edits := list(edits_of(text)):
        start, end, new = rng.choice(edits)
        data[key] = json.loads(text[:start] + new + text[end:])


def index(rng, data):
    """The end of a range, a condition on the sizes, or a position in the proof, by one."""

    def edits(text):
        for match in _INDEX.finditer(text):
            yield *match.span(2), str(int(match[2]) + rng.choice((-1, 1)))

    _edit(rng, data, rng.choice(("question", "question", "certificate")), edits)


def member(rng, data):
    """Other members in one place, or wherever the question and its proof name them."""

    def edits(text):
        for old, new in _SWAPS:
            yield from ((*match.span(), new) for match in re.finditer(re.escape(old), text))

    if rng.random() < 0.6:
        _edit(rng, data, "question", edits)
        return
    text = json.dumps([data["question"], data["certificate"]], ensure_ascii=False)
    if swaps := [swap for swap in _SWAPS if swap[0] in text and swap[0][-1] in "(}"]:
        data["question"], data["certificate"] = json.loads(text.replace(*rng.choice(swaps)))


def template(rng, data):
    """An edge added, turned or dropped; arrows for lines; or no graph, or no conditions."""
    sizes, roll = data["question"]["sizes"], rng.random()
    graph, stems = sizes["template"], list(sizes["families"])
    if not graph or roll < 0.15:
        sizes |= rng.choice(({"conditions": []}, {"template": None}, {"dag": None}))
    elif roll < 0.3:
        graph["directed"] = not graph["directed"]
    elif roll < 0.55 and graph["edges"]:
        edge = graph["edges"].pop(rng.randrange(len(graph["edges"])))
        graph["edges"] += [edge | {"tail": edge["head"], "head": edge["tail"]}] * (roll < 0.45)
    else:
        lag, size = rng.choice((1, 1, 2, 3)), sizes["letters"][0]
        tail = rng.choice([f"{stem}{{i-{lag}}}" for stem in stems] + graph["others"])
        spans = [["i", ["", 1 + lag], [size, 0]]]
        graph["edges"].append({"tail": tail, "head": f"{rng.choice(stems)}i", "spans": spans})


MOVES = {index: 10, member: 10, template: 8}
