"""Integrals, logarithms and means as text. A sum that a book abbreviates is mostly abbreviated."""

import re

from oracle.worlds import free, has, nodes, slot
from trust.claims import plus, times, unfixed
from trust.reals.means import mean
from trust.spelling import Speller

_CHANCES_SIDE_BY_SIDE = re.compile(r"(?:(?:P|p|\\Pr)\([^()]*\) ?)+")


def _weighted(node):
    """Of a sum with the weight P(its variables | ...), that weight and what it multiplies."""
    body, outcome = node["body"], sorted(unfixed(node["names"]), key=str)
    if "only" in node or isinstance(body, str) or body["kind"] != "product" or body["divisors"]:
        return None, None
    for place, weight in enumerate(body["factors"]):
        if isinstance(weight, dict) and sorted(weight.get("events", ()), key=str) == outcome:
            conditions = dict(weight["given"] + weight.get("do", []))
            if conditions.keys().isdisjoint(node["names"]):
                return weight, times(body["factors"][:place] + body["factors"][place + 1 :])
    return None, None


def _kind(node):
    return isinstance(node, dict) and node["kind"]


class RealSpeller(Speller):
    def __init__(self, rng, scene, trees, chains=True):
        super().__init__(rng, scene, trees, chains)
        self.lower = has(trees, "numeric") or rng.random() < 0.6
        self.known = set(scene.names)
        # Beside ln, the unit of what hides its logarithm would turn on the other terms.
        self.has_ln = any(node.get("natural") for node in nodes(trees))
        self.averaged = frozenset()  # the variables that an E[...] round this place averages over

    def _free(self, name, primes, bare=False):
        if name in self.averaged and not primes:
            return self._name(name)
        return super()._free(name, primes, bare)

    def _factor(self, node, last=False):
        text = super()._factor(node, last)
        return f"({text})" if _kind(node) == "logarithm" and not last else text

    def _term(self, node):
        """Without brackets, the logarithm that opens a sum may be of its first factor alone."""
        return self._logarithm(node, True) if _kind(node) == "logarithm" else super()._term(node)

    def _logarithm(self, node, bracketed=False):
        word = "\\" * (self.style == 2) + ("ln" if node["natural"] else "log")
        text = self.expression(node["argument"])
        is_bare = _kind(node["argument"]) == "probability"
        is_bare = is_bare or (not bracketed and _CHANCES_SIDE_BY_SIDE.fullmatch(text))
        return f"{word} {text}" if is_bare and self.rng.random() < 0.7 else f"{word}({text})"

    def expression(self, node):
        match _kind(node):
            case "logarithm":
                return self._logarithm(node)
            case "numeric":
                return self._free(*slot(node["slot"]), bare=True)
            case "sum" if self.rng.random() < 0.7 and (text := self._average(node)):
                return text
            case "addition" if self.rng.random() < 0.6 and (text := self._entropy_at(node)):
                return text
        return super().expression(node)

    def _is_small(self, places):
        """Whether these free states are written in lower case, and so stay fixed in a mean."""
        small = self.lower and self.alone
        return all(small and name not in self.averaged | self.twice for name, _ in places)

    def _entropy_at(self, node):
        (sign, term), *more = node["terms"]
        weight, rest = _weighted(term) if _kind(term) == "sum" else (None, None)
        if more or sign > 0 or _kind(rest) != "logarithm" or rest["argument"] != weight:
            return None
        if self.has_ln or not self._is_small(free(term)) or "do" in weight or not weight["given"]:
            return None
        given = [
            f"{name}={state if type(state) is str else self._free(*slot([name, state]), True)}"
            for name, state in weight["given"]
        ]
        return f"H({self._names(term['names'])} | {', '.join(given)})"

    def _average(self, node):
        weight, rest = _weighted(node)
        if weight is None or not all(isinstance(name, str) for name in node["names"]):
            return None
        outcome, fixed = {(name, 0) for name in node["names"]}, free(rest) - free(weight)
        is_clear = self._is_small(fixed) and not (fixed and has(rest, "numeric"))
        if outcome <= free(rest) and is_clear and self.rng.random() < 0.8:
            return self._moment(node["names"], weight, rest)
        if "do" in weight:
            return None
        before, self.averaged = self.averaged, self.averaged.difference(node["names"])
        ratio = rest["argument"] if _kind(rest) == "logarithm" else None
        is_divergence = _kind(ratio) == "product" and ratio["factors"] == [weight]
        if is_divergence and ratio["divisors"] and not self.has_ln:
            word, bar = self.rng.choice(("D", "KL")), ("||", "‖", r"\|")[self.style]
            first, second = map(self.expression, (weight, times(ratio["divisors"])))
            text = f"{word}({first} {bar} {second})"
        else:
            text = f"E_{{{self.expression(weight)}}}[{self.expression(rest)}]"
        self.averaged = before
        return text

    def _moment(self, names, weight, rest):
        parts = rest["factors"] if _kind(rest) == "product" else []
        centred = [part["terms"][0][1] for part in parts if _kind(part) == "addition"]
        deviations = [plus(part, less=[mean(part, weight["given"])]) for part in centred]
        conditions = self._conditions(weight)
        before, self.averaged = self.averaged, self.averaged.union(names)
        if len(parts) != 2 or parts != deviations or "do" in weight or self.rng.random() < 0.2:
            text = f"E[{self.expression(rest)}{conditions}]"
        elif centred[0] == centred[1]:
            text = f"Var({self.expression(centred[0])}{conditions})"
        else:
            text = f"Cov({', '.join(map(self.expression, centred))}{conditions})"
        self.averaged = before
        return text

    def _compound(self, node):
        if node["kind"] != "sum":
            return super()._compound(node)
        before, self.averaged = (
            self.averaged,
            self.averaged - {n for n, _ in map(slot, node["names"])},
        )
        text, self.averaged = self._sum_or_integral(node), before
        return text

    def _sum_or_integral(self, node):
        is_continuous = self.scene.claims.is_continuous
        reals = [name for name in node["names"] if is_continuous(slot(name)[0])]
        if not reals:
            return super()._compound(node)
        if discrete := [name for name in node["names"] if name not in reals]:
            return super()._compound(node | {"names": discrete, "body": node | {"names": reals}})
        signs = " ".join([(r"\int", "∫", r"\int")[self.style]] * len(reals))
        letter = self.rng.choice(("d", "d", r"\, d", r"\mathrm{d}")) if self.style == 2 else "d"
        marks = " ".join(letter + self._free(*slot(name), bare=True) for name in reals)
        body = self._term(node["body"])
        is_marked_first = len(reals) == 1 and self.rng.random() < 0.1
        return f"{signs} {marks} {body}" if is_marked_first else f"{signs} {body} {marks}"
