"""Claims about every size as text: with dots, X_{<i} and X_{-i}, and with ranges left unsaid."""

import re

from oracle.sizes import parts_of
from oracle.worlds import named
from trust.reals.spelling import RealSpeller
from trust.sizes.claims import LAST, ONE, index_text, members, widest_span


def range_text(span):
    return f"{span[0]} = {index_text(span[1])}..{index_text(span[2])}"


def _term_at(probability, index):
    """With that index for i, and without the ranges that are then empty."""

    def events(written):
        for name, state in written:
            if len(parts := parts_of(name)) != 1 or parts[0][0]:
                yield [name.replace("{i}", f"{{{index_text(index)}}}"), state]
                continue
            _, stem, *ends = parts[0]
            first, last = ((index[0], index[1] + k) if at == "i" else (at, k) for at, k in ends)
            if first[0] != last[0] or first[1] <= last[1]:
                yield [members(stem[0], first, last), state]

    return probability | {key: list(events(probability[key])) for key in ("events", "given")}


class SizedSpeller(RealSpeller):
    def __init__(self, rng, scene, trees, chains=True):
        super().__init__(rng, scene, trees, chains)
        self.known = set(named(trees))
        self.lower = not scene.has_dag and "[1]" not in str(trees) and rng.random() < 0.4
        self.has_ranges = bool(scene.template or scene.has_dag) and not scene.is_bare
        self.is_small = False  # whether the name in hand is to be in lower case

    def _name(self, name, bare=False):
        if not (parts := parts_of(name)):
            return name
        texts = [self._part(*part, bare or len(parts) > 1) for part in parts]
        if len(parts) > 1 and parts[0][2:] == (ONE, LAST) and not parts[1][0]:
            texts[:2] = [f"{parts[0][1]}{{-{index_text(parts[1][2])}}}"]
        return (" ∖ ", " ∖ ", r" \setminus ")[self.style].join(texts)

    def _part(self, kinship, stem, first, last, bare):
        def member(index):
            text = index_text(index)
            return stem + (text if len(text) == 1 and self.rng.random() < 0.8 else f"{{{text}}}")

        if first == last:
            return f"{kinship}({member(first)})" if kinship else member(first)
        roll = self.rng.random()
        if roll > 0.7 and self.has_ranges and self.is_small and (first, last) == (ONE, LAST):
            return rf"\mathbf{{{stem[0].lower()}}}" if self.style == 2 else stem[0].lower()
        if roll < 0.2 and not bare and last[0] and first == ONE:
            return ", ".join([member(first), r"\ldots" if self.style == 2 else "...", member(last)])
        if roll < 0.4 and self.has_ranges and first == ONE and last in (("i", -1), ("t", -1)):
            return f"{stem}{{<{last[0]}}}"
        return f"{stem}{{{index_text(first)}:{index_text(last)}}}"

    def _free(self, name, primes, bare=False):
        if not parts_of(name):
            return super()._free(name, primes, bare)
        self.is_small = is_small = self.lower and self.alone and name not in self.averaged
        text, self.is_small = self._name(name, bare), False
        return re.sub("[XY]_", lambda stem: stem[0].lower(), text) if is_small else text

    def _is_small(self, places):
        """No mean is over a member of a family, and no entropy is at a state of one."""
        return False

    def _factor(self, node, last=False):
        text = super()._factor(node, last)
        return f"({text})" if isinstance(node, dict) and "span" in node and not last else text

    def _with_dots(self, node):
        """Its first two terms and its last, if each is a plain probability."""
        _, (letter, first), last = node["span"]
        if letter or node["body"]["kind"] != "probability" or tuple(last) != LAST or first > 2:
            return None
        ends = (("", first), ("", first + 1), LAST)
        one, two, final = (self.expression(_term_at(node["body"], index)) for index in ends)
        dots = r"\cdots" if self.style == 2 else "..."
        terms = [one, two, dots, final] if self.rng.random() < 0.6 else [one, dots, final]
        return f"({(' ' if node['operator'] == 'product' else ' + ').join(terms)})"

    def expression(self, node):
        if isinstance(node, str) or node["kind"] != "indexed":
            return super().expression(node)
        if self.rng.random() < 0.25 and (text := self._with_dots(node)):
            return text
        word = (
            self._sign("sum") if node["operator"] == "sum" else ("prod", "∏", r"\prod")[self.style]
        )
        counter, first, last = node["span"]
        ends = f"_{{{counter}={index_text(first)}}}^{{{index_text(last)}}}"
        is_whole = (tuple(first), tuple(last)) == (ONE, LAST) and self.has_ranges
        if is_whole and node["operator"] == "product" and self.rng.random() < 0.3:
            ends = f"_{counter}"
        return f"{word}{ends} {self._term(node['body'])}"

    def claim(self, node):
        spans = []
        while node["kind"] == "each":
            spans, node = [*spans, node["span"]], node["claim"]
        spans = [[c, tuple(first), tuple(last)] for c, first, last in spans if c]
        self.alone = node["kind"] not in ("or", "and", "not")
        text = self._claim(node, -1)
        # A letter that is only ever a bare subscript would be part of a name.
        is_position = re.search(r"t[+-]|:t|\(X_", text)
        is_position = is_position and (self.has_ranges or (self.scene.is_bare and "N-" not in text))
        if is_position and spans == [widest_span(node, "t")] and self.rng.random() < 0.5:
            return text
        return f"{text} for {', '.join(map(range_text, spans))}" if spans else text
