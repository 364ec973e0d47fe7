"""The generator's trees as text, in the many ways in which a user might type them."""

import re
from fractions import Fraction
from itertools import pairwise

from oracle.worlds import free, mentions, named, nodes, slot
from trust.claims import chance, denial, shifted, times

SIGNS = {
    "_||_": ("_||_", "⊥", r"\perp\!\!\!\perp"),
    "not _||_": (None, "⊥̸", r"\not\!\perp\!\!\!\perp"),
    "|": ("|", "∣", r"\mid"),
    "*": ("*", "·", r"\cdot"),
    "P": ("P", "p", r"\Pr"),
    "sum": ("sum", "∑", r"\sum"),
    "<=": ("<=", "≤", r"\leq"),
    ">=": (">=", "≥", r"\geq"),
    "!=": ("!=", "≠", r"\neq"),
    "∝": ("∝", "∝", r"\propto"),
    "not": ("not", "¬", r"\neg"),
    "and": ("and", "∧", r"\land"),
    "or": ("or", "∨", r"\lor"),
    "=>": ("=>", "⇒", r"\implies"),
    "<=>": ("<=>", "⇔", r"\iff"),
    "any": ("∪", "∪", r"\cup"),
    "all": ("∩", "∩", r"\cap"),
}
BRACES = ("{{{}}}", "{{{}}}", r"\{{{}\}}")
TIGHTNESS = {"<=>": 0, "=>": 1, "or": 2, "and": 3}


def graph_text(model):
    states, hidden, parts = model["states"], model["hidden"], []
    for name in (name for name in states if "<->" not in name):
        size = f", {len(states[name])} states" if states[name] else ""
        parts.append(f"{name} [hidden{size}]" if name in hidden else name)
    parts += [name.replace("<->", " <-> ") for name in states if "<->" in name]
    for scope in (factor["scope"] for factor in model["factors"]):
        if model["kind"] == "bayes":
            parts += [f"{name} -> {scope[-1]}" for name in scope[:-1] if "<->" not in name]
        else:
            parts += [f"{a} -- {b}" for place, a in enumerate(scope) for b in scope[place + 1 :]]
    return "; ".join(dict.fromkeys(parts))


def _arguments(texts):
    return f"({', '.join(texts)})" if texts else ""


class Speller:
    """For the claims of one question. `lets` gathers the abbreviations that it makes up."""

    def __init__(self, rng, scene, trees, chains=True):
        self.rng, self.scene, self.lets, self.chains = rng, scene, [], chains
        self.style = rng.choice((0, 0, 0, 1, 2))
        self.lower = rng.random() < (0.8 if "primes" in scene.uses else 0.25)
        # A lower-case name is a value only if its capital is known to be a variable.
        self.known = {*scene.fixed, *(scene.model["states"] if scene.model else ())}
        self.known.update(name for scope in scene.functions.values() for name in scope)
        if self.lower:
            self.known.update(named([n for n in nodes(trees) if n["kind"] == "independence"]))
        # Where x and X are two entries of one probability, x is a variable of its own.
        entries = (mentions(node) for node in nodes(trees) if "events" in node or "bodies" in node)
        self.twice = {name for names in entries for name in names if names.count(name) > 1}
        sums = (node for node in nodes(trees) if node["kind"] == "sum")
        self.summed = {slot(name)[0] for node in sums for name in node["names"]}
        self.ranged, self.shifted, self.alone = set(), False, True

    def _sign(self, sign):
        return SIGNS[sign][self.style] if sign in SIGNS else sign

    def _name(self, name):
        if self.shifted:
            return f"X_{{i+{int(name[2:]) - 1}}}".replace("+0", "")
        return f"X_{{{name[2:]}}}" if self.style == 2 and name[1:2] == "_" else name

    def _names(self, names):
        """A set of variables, perhaps as a range or by its place in the graph."""
        if names and not self.shifted and (spellings := self.scene.sets.get(frozenset(names))):
            return self.rng.choice(spellings)
        text = ", ".join(map(self._name, names))
        return (
            BRACES[self.style].format(text) if len(names) > 1 and self.rng.random() < 0.1 else text
        )

    def _free(self, name, primes, bare=False):
        """`bare` is for a sum or a proportion, where X=x cannot stand."""
        small, fixed = name.lower() + "'" * primes, name in self.scene.fixed
        needed = primes or name in self.scene.events or name in self.ranged
        lower = self.lower and self.alone and name in self.known and name not in self.twice
        if self.shifted or not (needed or lower):
            return self._name(name)
        both = name not in self.known or (not primes and name in self.ranged | self.twice)
        both = both or (fixed and self.rng.random() < 0.3)
        return f"{name}={small}" if both and not bare else small

    def _event(self, event, occurring=True):
        name, state = event
        if not isinstance(state, str):
            return self._free(*slot(event))
        if occurring and name in self.scene.events.keys() - self.summed and self.rng.random() < 0.8:
            if state == self.scene.events[name]:
                return name
            return self.rng.choice((f"¬{name}", f"not {name}", f"{name}^c"))
        return f"{self._name(name)}={state}"

    def _slots(self, slots):
        text = ", ".join(self._free(*slot(summed), bare=True) for summed in slots)
        return f"{{{text}}}" if len(text) > 1 or self.rng.random() < 0.3 else text

    def _test(self, test, inner=False):
        if test[0] == "in":
            _, name, chosen = test
            others = [state for state in self.scene.fixed[name] if state not in chosen]
            if len(chosen) == 1:
                return self._event([name, chosen[0]])
            if others[0].isdigit() and self.rng.random() < 0.6:
                below = int(others[0]) < int(chosen[0])
                return f"{name} > {others[0]}" if below else f"{name} <= {chosen[-1]}"
            return f"{name} != {others[0]}"
        if test[0] == "not":
            return self.rng.choice(("¬({})", "({})^c")).format(self._test(test[1]))
        text = f" {self._sign(test[0])} ".join(self._test(part, True) for part in test[1:])
        return f"({text})" if inner else text

    def _entries(self, events, tests):
        alone = len(events) + len(tests) == 1
        return [*map(self._event, events), *(self._test(test, not alone) for test in tests)]

    def _conditions(self, node):
        given = self._entries(node["given"], node.get("tests", ([], []))[1])
        if do := list(map(self._event, node.get("do", ()))):
            done = [", ".join(do)] if self.rng.random() < 0.7 else do
            given = self.rng.sample(given := given + [f"do({event})" for event in done], len(given))
        return f" {self._sign('|')} {', '.join(given)}" if given else ""

    def _number(self, text):
        value = Fraction(text)
        if "/" in text and 1000 % value.denominator == 0 and self.rng.random() < 0.6:
            return str(float(value))
        return text

    def _factor(self, node, last=False):
        text = self.expression(node)
        if isinstance(node, str):
            return f"({text})" if "/" in text or "-" in text else text
        open_ended = node["kind"] in ("addition", "product") or (node["kind"] == "sum" and not last)
        return f"({text})" if open_ended and not re.fullmatch(r"m\d+(\([^()]*\))?", text) else text

    def _factors(self, factors, last):
        if self.scene.sets and last and not self.shifted and not self.ranged and len(factors) > 2:
            first, rest = factors[0], factors[1:]
            if rest == [shifted(rest[0], n) for n in range(len(rest))] and "only" not in str(rest):
                head, self.shifted = self._factor(first), True
                body, self.shifted = self._factor(rest[0]), False
                return rf"{head} \prod_{{i=1}}^{{{len(rest)}}} {body}"
        if len(factors) == 2 and factors[0] == factors[1] and self.rng.random() < 0.7:
            return f"{self._factor(factors[0])}^2"
        texts = [*map(self._factor, factors[:-1]), self._factor(factors[-1], last)]
        text = texts[0]
        for before, following in pairwise(texts):
            spaced = before.endswith(")") and not following[0].isdigit() and self.rng.random() < 0.8
            text += f" {following}" if spaced else f" {self._sign('*')} {following}"
        return text

    def _abbreviated(self, node):
        slots = sorted(free(node))
        if any(primes for _, primes in slots):
            return None
        self.lets.append("")
        number, lower, self.lower = len(self.lets), self.lower, False
        head = _arguments([name for name, _ in slots])
        self.lets[number - 1] = f"let m{number}{head} = {self._compound(node)}"
        self.lower = lower
        return f"m{number}" + _arguments([self._free(*argument) for argument in slots])

    def _nested_mean(self, node):
        """E[E[X | Z, Y] | Z], for the sum over Y that it stands for."""
        inner = next((part for part in nodes(node) if part["kind"] == "moment"), None)
        if not inner or "do" in inner or "only" in node or self.lower or self.ranged:
            return None
        each, given = [[name, None] for name in node["names"]], inner["given"][:-1]
        plain = node["body"] == times([inner, chance(each, given)]) and inner["given"][-1:] == each
        if not plain or self.scene.events or not self.twice.isdisjoint(mentions(inner)):
            return None
        return f"E[{self.expression(inner)}{self._conditions({'given': given})}]"

    def _counted(self, node):
        """A mean as the sum of each state times its probability."""
        (weight, names), *more = node["bodies"][0]
        single = node["word"] == "E" and weight == 1 and not more and len(names) == 1
        if not single or names[0] in self.twice | self.ranged or self.rng.random() < 0.7:
            return None
        small = names[0].lower()
        return f"(sum_{small} {small} * P({names[0]}={small}{self._conditions(node)}))"

    def expression(self, node):
        if isinstance(node, str):
            return self._number(node)
        match node["kind"]:
            case "probability" | "intervention":
                events = self._entries(node["events"], node.get("tests", [[]])[0])
                if not self.lower and "tests" not in node and self.scene.sets:
                    plain = all(state is None for _, state in node["events"]) and not self.ranged
                    events = [self._names([n for n, _ in node["events"]])] if plain else events
                return f"{self._sign('P')}({', '.join(events)}{self._conditions(node)})"
            case "applied" | "parameter":
                arguments = [self._event(event, False) for event in node.get("arguments", ())]
                return node["name"] + _arguments(arguments)
            case "information":
                x, y, z = (self._names(node[key]) for key in "xyz")
                bar = f" {self._sign('|')} {z}" if z else ""
                return f"H({x}{bar})" if node["x"] == node["y"] else f"I({x}; {y}{bar})"
            case "sum" if text := self._nested_mean(node):
                return text
            case "moment" if text := self._counted(node):
                return text
            case "moment":
                bodies = [
                    " + ".join(" ".join(names if c == 1 else [str(c), *names]) for c, names in body)
                    for body in node["bodies"]
                ]
                text = ", ".join(bodies).replace("+ -1 ", "- ") + self._conditions(node)
                return f"E[{text}]" if node["word"] == "E" else f"{node['word']}({text})"
        may_abbreviate = "let" in self.scene.uses and not self.ranged and not self.shifted
        if may_abbreviate and self.rng.random() < 0.3:
            return self._abbreviated(node) or self._compound(node)
        return self._compound(node)

    def _compound(self, node):
        if node["kind"] == "addition":
            texts = [(sign, self._term(term)) for sign, term in node["terms"]]
            return " ".join(f"{'+' if s > 0 else '-'} {text}" for s, text in texts).removeprefix(
                "+ "
            )
        if node["kind"] == "sum":
            before, names = self.ranged, node["names"]
            if "only" in node:
                head, self.ranged = f"{{{names[0].lower()}=0}}^{{1}}", before | {names[0]}
            else:
                self.ranged = before - {name for name in names if isinstance(name, str)}
                head = self._slots(names)
            body, self.ranged = self._term(node["body"]), before
            return f"{self._sign('sum')}_{head} {body}"
        above, below = node["factors"], node["divisors"]
        if self.style == 2 and len(below) == 1:
            return rf"\frac{{{self._factors(above, True)}}}{{{self.expression(below[0])}}}"
        return " / ".join([self._factors(above, not below), *map(self._factor, below)])

    def _term(self, node):
        bare = isinstance(node, dict) and node["kind"] != "addition"
        return self.expression(node) if bare else self._factor(node)

    def claim(self, node):
        if "shifts" in node:
            self.shifted = True
            text, self.shifted = self._claim(node["parts"][0], -1), False
            return f"{text} for i = 1..{node['shifts']}"
        # A lower-case value on two sides of a connective is refused as ambiguous.
        self.alone = node["kind"] not in ("or", "and", "not") or self.rng.random() < 0.1
        text = self._claim(node, -1)
        return (
            f"${text}$"
            if self.style == 2 and "graph" not in node and self.rng.random() < 0.3
            else text
        )

    def _claim(self, node, outer):
        match node["kind"]:
            case "graph":
                return f"{node['relation']}: {graph_text(node['graph'])}"
            case "independence":
                given = [self._names(node["z"])] if node["z"] else []
                given += [f"{self._name(name)}={state}" for name, state in node["context"]]
                bar = f" {self._sign('|')} {', '.join(given)}" if given else ""
                return (
                    f"{self._names(node['x'])} {self._sign('_||_')} {self._names(node['y'])}{bar}"
                )
            case "not" if self.style and "x" in node["denied"] and self.rng.random() < 0.6:
                text = self._claim(node["denied"], outer)
                return text.replace(self._sign("_||_"), self._sign("not _||_"))
            case "not":
                return f"{self._sign('not')} {self._claim(node['denied'], 4)}"
            case "or" | "and":
                return self._connected(node, outer)
        right = node["right"] if node["kind"] == "rounds" else self.expression(node["right"])
        text = f"{self.expression(node['left'])} {self._relation(node)} {right}"
        return f"({text})" if outer == 4 and self.rng.random() < 0.7 else text

    def _relation(self, node):
        if node["kind"] != "proportional":
            return "≈" if node["kind"] == "rounds" else self._sign(node.get("sign", "="))
        left, meant = node["left"], None
        if isinstance(left, dict) and "events" in left and "tests" not in left:
            meant = free(chance(left["events"]) if left["given"] or "do" in left else node)
        plain = meant == set(map(slot, node["names"])) and self.rng.random() < 0.8
        slots = self._slots(node["names"])
        slots = slots if slots.startswith("{") else f"{{{slots}}}"
        return self._sign("∝") if plain else f"{self._sign('∝')}_{slots}"

    def _connected(self, node, outer):
        word, parts = node["kind"], node["parts"]
        first, second = parts[0], parts[-1]
        if word == "and" and len(parts) == 2:
            linked = {first["kind"], second["kind"]} <= {"equation", "inequality"}
            if self.chains and linked and first["right"] == second["left"]:
                rest = f"{self._relation(second)} {self.expression(second['right'])}"
                text = f"{self._claim(first, -1)} {rest}"
                return f"({text})" if outer >= 0 else text
            if first["kind"] == second["kind"] == "or" and len(first["parts"]) == 2:  # noqa: SIM102
                if second["parts"] == [denial(part) for part in first["parts"][::-1]]:
                    word, parts = "<=>", [denial(first["parts"][0]), first["parts"][1]]
        elif (
            word == "or" and len(parts) == 2 and first["kind"] == "not" and self.rng.random() < 0.8
        ):
            word, parts = "=>", [first["denied"], second]
        text = f" {self._sign(word)} ".join(self._claim(part, TIGHTNESS[word]) for part in parts)
        return f"({text})" if TIGHTNESS[word] <= outer else text
