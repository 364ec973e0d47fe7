"""Small, plausible changes to saved verdicts and reports, of the sort that a forger would try.

In format 2 a verdict is changed in its trees. `trials` then gives it the text that they print as,
or nearly all would be rejected at sight.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress

from trust.neighbours import moves_for

from indep import CertificateError, InputError
from indep.kernel.core.budget import Budget
from indep.kernel.core.schema import write
from indep.proofs.saving import reread
from indep.saved.records import place_in_text
from indep.text.printing.printer import write_claim

NAMES = "XYZWABCD"
NUMBERS = ("0", "1", "-1", "2", "1/2", "-1/2", "1/3", "3/4")
JUNK = (None, True, False, 0, -1, 2.0, "", "X", [], {}, [[]], [None], {"kind": "premise"})
STATUSES = ("proved", "refuted", "unknown", "unjustified")
RELEASED_WRAPPERS = (
    {"kind": "alternative", "index": 0},
    {"kind": "contradiction", "index": 0},
    {"kind": "contradiction", "premise": 0},
    {"kind": "denial"},
)
CURRENT_WRAPPERS = (
    {"kind": "alternative", "supposed": [], "index": 0},
    {"kind": "alternative", "supposed": [0], "index": 0},
    {"kind": "contradiction", "supposed": [0], "premise": 0},
    {"kind": "observational", "positive": True},
    {"kind": "observational", "positive": False},
    {"kind": "summed", "premise": 0, "at": [], "times": [["X", None]], "over": ["X"]},
    {"kind": "discrete"},
    {"kind": "log_products"},
    {"kind": "position", "earlier": "j"},
)
WRAPPERS = (
    {"kind": "context", "fixed": []},
    {"kind": "context", "fixed": ["Z"]},
    {"kind": "lemmas", "lemmas": []},
    {"kind": "crossing"},
    {"kind": "unfolding"},
    {"kind": "substitution", "premise": 0, "side": 1, "flipped": False},
    {"kind": "multiple", "premise": 0, "times": "1", "above": [], "below": []},
)
# Pairs of spellings, of which one is put for the other somewhere in a text.
REWRITINGS = (
    (" | ", ", "),
    ("=0", "=1"),
    (" + ", " - "),
    (" <= ", " < "),
    (" <= ", " >= "),
    (" ∝ ", " = "),
    (" and ", " or "),
    (") P(", ") / P("),
    (") P(", ") + P("),
    (" -> ", " -- "),
    (" -> ", "; "),
    (" -- ", "; "),
    ("imap:", "factorizes:"),
    ("minimal_imap:", "imap:"),
    ("equivalent:", "imap:"),
    ("positive", "gaussian"),
    ("binary A", "states A: 3"),
    ("do(", "("),
    ("assume", "have"),
    ("decomposition", "weak_union"),
    ("contraction", "intersection"),
    ("by a", "by b"),
    ("continuous", "discrete"),
    ("log", "ln"),
    ("-1}", "-2}"),
    ("pa(", "ch("),
)
_NAME = re.compile(rf"(?<![A-Za-z'])[{NAMES}](?![\w'])")


def _copy(data):
    return json.loads(json.dumps(data))


def _places(holder, keys, field=None):
    """Each container and key below these keys, with the name of the field that it lies in."""
    for key in keys:
        value, inner_field = holder[key], key if isinstance(key, str) and len(key) > 1 else field
        yield holder, key, inner_field
        if isinstance(value, dict | list):
            yield from _places(
                value, value if isinstance(value, dict) else range(len(value)), inner_field
            )


def _shape(value):
    return type(value), _shape(value[0]) if isinstance(value, list) and value else None


def _lines_from_text(data):
    """Each step that is left keeps the evidence that its line had."""
    with suppress(InputError, CertificateError):
        script = reread(data["text"], None, False, Budget())[0]
        setting = script.setting
        data |= {"lines": write(script.entries), "model": write(setting.model)}
        data |= {"states": write(setting.states), "functions": write(setting.functions)}
        data["positive"] = setting.family == "positive"
        optional = {"gaussian": setting.family == "gaussian", "sizes": write(setting.sizes)}
        optional |= {"continuous": sorted(setting.continuous), "nats": setting.nats}
        for key, value in optional.items():
            data.pop(key, None)
            data |= {key: value} if value else {}
        steps = data["steps"] if isinstance(data["steps"], list) else []
        old = {str([s.get("line"), s.get("role")]): s for s in steps if isinstance(s, dict)}
        data["steps"] = [
            old[key] | {"label": line.label, "claim": write_claim(line.claim)}
            for line in sorted(script.entries, key=place_in_text)
            if (key := str([line.line, line.role])) in old
        ]


class Forger:
    def __init__(self, originals, rng):
        self.originals, self.rng, self.changes = [], rng, []
        self.spares = defaultdict(list)  # parts of the originals, by field and shape
        for original in originals:
            self.learn(original)
        of_this_format = RELEASED_WRAPPERS if self.originals[0]["format"] == 1 else CURRENT_WRAPPERS
        self.wrappers = WRAPPERS + of_this_format

    def learn(self, original):
        self.originals.append(original)
        for holder, key, field in _places(original, original):
            self.spares[field, _shape(holder[key])].append(holder[key])

    def forge(self, original=None):
        """A document that differs from its original in one to three places, named in `changes`."""
        rng, original = self.rng, original or self.rng.choice(self.originals)
        fitting = moves_for(original)
        while True:
            data, count, self.changes = _copy(original), rng.choice((1, 1, 1, 2, 2, 3)), []
            moves = sum(rng.random() < 0.55 for _ in range(count))
            if "question" not in data:
                moves = 0
            while len(self.changes) < moves:
                (move,), before = rng.choices(list(fitting), fitting.values()), json.dumps(data)
                move(rng, data)
                if json.dumps(data) != before:
                    self.changes.append(move.__name__)
            for _ in range(count - moves):
                self._change(data)
            if data != original:
                return data

    def _change(self, data):
        self.changes.append("report" if "steps" in data else "evidence or any part")
        if "steps" in data:
            before = data["text"]
            self._change_report(data)
            if data["format"] == 2 and data["text"] != before:
                _lines_from_text(data)
        elif data["format"] == 1:
            self._change_verdict(data, (5, 3, 1, 1, 1, 1, 1, 4, 8))
        elif self.rng.random() < 0.1:
            self._change_within(data, ["question"])
        else:
            self._change_verdict(data, (0, 0, 0, 0, 1, 1, 1, 2, 12))

    def junk(self):
        """A document with junk in any one place, or with that place missing."""
        data = _copy(self.rng.choice(self.originals))
        places = list(_places(data, data))
        field = self.rng.choice(list(dict.fromkeys(field for _, _, field in places)))
        holder, key, _ = self.rng.choice([place for place in places if place[2] == field])
        if self.rng.random() < 0.15:
            del holder[key]
        else:
            holder[key] = _copy(self.rng.choice((*JUNK, 10**30, float("nan"), "\ud800", ["X"])))
        return data

    def _spare(self, field, like):
        return _copy(self.rng.choice(self.spares.get((field, _shape(like))) or [like]))

    def _change_verdict(self, data, weights):
        rng, other = self.rng, self.rng.choice(self.originals)
        asked = ["question"] if "question" in data else ["claim", "premises"]
        match rng.choices(range(9), weights)[0]:
            case 0:
                data["claim"] = self._text(data["claim"])
            case 1 if data["premises"]:
                place = rng.randrange(len(data["premises"]))
                data["premises"][place] = self._text(data["premises"][place])
                if rng.random() >= 0.7:
                    del data["premises"][place]
            case 1 | 2:
                added = rng.choice([self._spare("premises", ""), self._text(data["claim"])])
                data["premises"].insert(rng.randint(0, len(data["premises"])), added)
            case 3:
                data["positive"] = not data["positive"]
            case 4:
                data["status"] = "refuted" if data["status"] == "proved" else "proved"
                borrowed = (
                    _copy(other.get("counterexample")) if data["status"] == "refuted" else None
                )
                data["counterexample"] = borrowed
            case 5:
                parts = [asked[0], "model", "certificate", "counterexample", "status"]
                for key in rng.sample(parts, rng.randint(1, 3)) if "claim" in other else ():
                    data[key] = _copy(other[key])
            case 6:
                key = rng.choice([*asked, "model", "certificate", "counterexample"])
                data[key] = json.loads(self._swap_names(json.dumps(data[key])))
            case 7 if data["model"]:
                self._change_within(data, ["model"])
            case _:
                self._change_within(data, ["certificate", "counterexample"])

    def _change_report(self, data):
        rng, lines = self.rng, data["text"].split("\n")
        place, steps = rng.randrange(len(lines)), data["steps"]
        match rng.randrange(7):
            case 0:  # blanked, so that the other lines keep their numbers
                lines[place] = "#"
            case 1:
                lines[place] = self._text(lines[place])
            case 2:  # the same change to a claim in the text and in its step
                old = self._spare("claim", "") if rng.random() < 0.1 else None
                old = old or rng.choice(re.findall(r"(?m): (.*?)(?:  by.*)?$", data["text"]) or "X")
                new = self._text(old)
                lines = [line.replace(old, new) for line in lines]
                old, new = (json.dumps(claim)[1:-1] for claim in (old, new))
                with suppress(ValueError):
                    data["steps"] = json.loads(json.dumps(steps).replace(old, new))
            case 3:
                data["status"] = rng.choice(["valid", "invalid", "unknown"])
            case 4 if isinstance(steps, list) and steps and isinstance(steps[-1], dict):
                steps[-1]["status"] = rng.choice(STATUSES)
                data["status"] = rng.choice(["valid", "invalid", "unknown"])
            case _:
                self._change_within(data, ["steps"])
        data["text"] = "\n".join(lines)

    def _swap_names(self, text):
        pair = self.rng.sample(sorted({*_NAME.findall(text), "X", "Y"}), 2)
        swap = dict(zip(pair, pair[::-1], strict=True))
        return _NAME.sub(lambda name: swap.get(name[0], name[0]), text)

    def _text(self, text):
        rng, names = self.rng, [*_NAME.findall(text), self.rng.choice(NAMES)]
        name = rng.choice(names)
        pairs = [pair[::turn] for pair in REWRITINGS for turn in (1, -1) if pair[::turn][0] in text]
        edits = [
            (_NAME.pattern, name),
            (_NAME.pattern, rf"\g<0>, {name}"),
            (_NAME.pattern, rf"\g<0>={rng.choice('012')}"),
            (rf", [{NAMES}](=\d)?|=\d", ""),
            (r" \| [^)o]*?(?=\)| or |$)", ""),
            (r"(?<=\w)(?=\)|$)", f" | {name}"),
            (r"sum_\w |not | P\([^)]*\)", ""),
            (r"P\(", f"sum_{name} P("),
            (r"^", "not "),
            (r"$", f" or {self._spare('premises', '')}".replace("\\", "")),
            (r"(\w) -> (\w)", r"\2 -> \1"),
            *((re.escape(old), new) for old, new in pairs),
        ]
        if rng.random() < 0.15:
            return self._swap_names(text)
        usable = [(matches, new) for old, new in edits if (matches := list(re.finditer(old, text)))]
        matches, new = rng.choice(usable)
        match = rng.choice(matches)
        return text[: match.start()] + match.expand(new) + text[match.end() :]

    def _change_within(self, data, keys):
        rng = self.rng
        places = list(_places(data, [key for key in keys if data[key] is not None]))
        if not places:
            return
        # Choose the field first, or the rows of the tables would take nearly all the changes.
        field = rng.choice(list(dict.fromkeys(field for _, _, field in places)))
        holder, key, _ = rng.choice([place for place in places if place[2] == field])
        words = [h[k] for h, k, _ in places if isinstance(h[k], str)]
        holder[key] = self._changed(holder[key], field, words)

    def _changed(self, value, field, words):
        rng, roll = self.rng, self.rng.random()
        if roll < 0.08:
            return _copy(rng.choice(JUNK))
        if roll < 0.35:
            return self._spare(field, value)
        match value:
            case bool():
                return not value
            case int():
                return rng.choice([value + 1, value - 1, -value, 0])
            case str() if re.fullmatch(r"[-\d/]+", value):
                return rng.choice(NUMBERS)
            case str():
                return rng.choice([word for word in words if len(word) == len(value)])
            case None:
                return rng.choice(["0", 0, ["0", "1"]])
            case {"kind": _} if field != "model" and roll < 0.7:
                return _copy(rng.choice(self.wrappers)) | {"proof": value}
            case {"proof": inner} if roll < 0.85:
                return inner
            case dict() if value:
                del value[rng.choice(list(value))]
            case list() if value and roll < 0.55:
                del value[rng.randrange(len(value))]
            case list() if value and roll < 0.7:
                value.append(_copy(rng.choice(value)))
            case list() if len(value) > 1 and roll < 0.85:
                rng.shuffle(value)
            case list():
                value.append(self._spare(field, value[0]) if value else rng.choice(NAMES))
        return value
