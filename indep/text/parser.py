"""Claims and expressions as surface trees. The grammar is in docs/language.md.

It descends by hand, since which words are keywords depends on where they stand.
"""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.schema import MAX_NESTING
from indep.text.dots import Filler
from indep.text.names import BARE_NAME, QUOTED_OR_UNCLOSED
from indep.text.scanner import WORD_END, Place, Scanner, Span, Syntax

Inner = TypeVar("Inner")

_PERP = r"(?:[⊥⟂]\s*[⊥⟂]|[⊥⫫⟂⟘])"
INDEPENDENT = rf"(?P<denied>\u0338\s*{_PERP}|{_PERP}\u0338\s*[⊥⟂]?)|_\|\|?_|{_PERP}"
RELATION = r"(?!<=>|=>|<-+>)(?:<=|>=|!=|\u0338\s*=|=\u0338?|[<>≤≥≠≈∝⩽⩾])"
_BAR = r"[|∣]"
_NOT = rf"not{WORD_END}|¬"
_CONNECTIVE = rf"(?:and|or|iff|implies){WORD_END}|<[=-]>|[=-]>|[∧∨⇒⟹→⇐⇔⟺↔]"
_OPERATORS = {  # how tightly each binds
    **dict.fromkeys(("and", "∧"), ("and", 4)),
    **dict.fromkeys(("or", "∨"), ("or", 3)),
    **dict.fromkeys(("=>", "⇒", "⟹", "->", "→", "implies"), ("=>", 2)),
    "⇐": ("<=", 2),
    **dict.fromkeys(("<=>", "⇔", "⟺", "<->", "↔", "iff"), ("<=>", 1)),
}
_SIGNS = {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="}
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![.0-9])"
_PROBABILITY = r"(?:Prob|Pr|P|p|ℙ)\s*[(\[{]"
_DO = r"do\s*[(\[]"
_BIG = r"(?:\\?sum|[∑Σ]|(?P<product>prod|[∏Π]))_"
_TIMES, _DIVIDE, _PLUS = r"[*×·⋅∗]", r"[/÷∕]", r"[-−–+](?!>)"
_DOTS = r"(?:\.\.\.|[…⋯])"
_CLOSING = {"(": r"\)", "[": r"\]", "{": r"\}"}
_STOP = rf"(?:and|or|for|by|iff|implies){WORD_END}"
_LANDMARK = re.compile(
    rf"{QUOTED_OR_UNCLOSED}|#[^\n]*|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<sign>_\|\|?_|[⊥⫫⟂⟘])|(?P<relation>{RELATION})"
)
_SETS = ("pa", "ch", "nd", "mb")


class Parser(Scanner):
    def __init__(self, text: str, released: bool = False, clock: Budget | None = None) -> None:
        super().__init__(text, clock)
        self.released, self.depth, self.filler = released, 0, Filler()
        self.summed: dict[int, list[Syntax]] = {}  # the latest binders, by where their sum goes on

    @cached_property
    def _partners(self) -> dict[int, int]:
        """The end of each bracket, by its start."""
        found, opened = {}, []
        for mark in _LANDMARK.finditer(self.text):
            if mark["open"]:
                opened.append(mark.start())
            elif mark["close"] and opened:
                found[opened.pop()] = mark.end()
        return found

    def whole_claim(self) -> Syntax:
        claim, spans = self.claim(), self.spans()
        self.take(r"[.,]\s*$")
        self.finish()
        return Syntax("for", claim.at, (claim, spans)) if spans else claim

    def claim(self) -> Syntax:
        """Connectives are kept on a stack, so that any number of brackets and `not`s may stand."""
        done: list[Syntax] = []
        waiting: list[tuple[str, int, Place]] = []

        def reduce(above: int) -> None:
            while waiting and waiting[-1][1] > above:
                kind, _, at = waiting.pop()
                last = done.pop()
                if kind == "not":
                    done.append(last.parts[0] if last.kind == "not" else Syntax(kind, at, (last,)))
                elif kind == done[-1].kind and kind in ("and", "or"):
                    done[-1].parts[0].append(last)
                else:
                    done.append(Syntax(kind, at, ([done.pop(), last],)))

        while True:
            at = self.here()
            if self.take(_NOT):
                waiting.append(("not", 5, at))
            elif self._opens_claim():
                waiting.append((_CLOSING[self.expect(".", "(")[0]], 0, at))
            else:
                done.append(
                    self._statement() if self.is_statement() else self.chain(self.expression())
                )
                while not (word := self.take(_CONNECTIVE)):
                    reduce(0)
                    if not waiting:
                        return done[0]
                    self.expect(closing := waiting.pop()[0], closing[1])
                kind, binding = _OPERATORS[word[0]]
                reduce(binding - (binding > 2))
                if binding <= 2 and waiting and waiting[-1][1] == binding:
                    raise Place(self, word.start()).error(
                        "two of these in a row are ambiguous; add brackets"
                    )
                waiting.append((kind, binding, Place(self, word.start())))

    def _opens_claim(self) -> bool:
        """Whether a bracket holds a whole claim, and not just the start of one."""
        if not (bracket := self.sees(r"[(\[]")):
            return False
        start, self.at = self.at, self._partners.get(bracket.start(), len(self.text))
        after = self.sees(rf"$|[.,]\s*$|[)\]]|{_CONNECTIVE}|,?\s*for\s")
        self.at = start
        return bool(after)

    def is_statement(self) -> bool:
        """Whether an independence sign comes before any relation, outside brackets."""
        offset, arithmetic = self.here().offset, False
        if self.sees(rf"{BARE_NAME}\s*=\s*{BARE_NAME}\s*(?:{INDEPENDENT})"):
            return True
        while (mark := _LANDMARK.search(self.text, offset)) and not mark["close"]:
            if mark["sign"] or mark["relation"]:
                return bool(mark["sign"])
            arithmetic = arithmetic or bool(mark["open"])
            offset = self._partners.get(mark.start(), mark.end())
        return not arithmetic or bool(self.sees(r"\w+\s*(?:,|indep|is\b)"))

    def _statement(self) -> Syntax:
        at, first = self.here(), self.variables()
        sign = self.expect(INDEPENDENT, "_||_")
        second = self.variables()
        empty = rf"$|[)\]]|(?:{_CONNECTIVE})(?=\s*[\w(])(?!\s*(?:{_CONNECTIVE}))"
        given = self.variables(states=True) if self.take(_BAR) and not self.sees(empty) else ()
        statement = Syntax("independence", at, (first, second, given))
        return Syntax("not", at, (statement,)) if sign["denied"] else statement

    def variables(self, states: bool = False) -> tuple[Syntax, ...]:
        """A set: names and ranges, sets in the model, unions and differences."""
        found: list[Syntax] = []
        while not found or self.take(r"(?:,(?!\s*(?:for\s+\w+\s*[=∈]|$))|∪)"):
            member = self._member(states, found)
            found.append(self._differences(member, member.at))
        return tuple(found)

    def _differences(self, member: Syntax, at: Place) -> Syntax:
        for _ in range(MAX_NESTING):
            if not self.take("∖"):
                return member
            member = Syntax("without", at, (member, self._member(False, [])))
        raise at.error(f"differences nest deeper than the limit of {MAX_NESTING}")

    def _member(self, states: bool, before: list[Syntax]) -> Syntax:
        if self.sees(r"[∅({.…⋯]"):
            at = self.here()
            if self.take(r"∅|\{\s*\}"):
                return Syntax("set", at)
            if bracket := self.take(r"[({]"):
                return Syntax("set", at, self._nested(lambda: self.variables(states), bracket))
            if dots := self._dots(before, lambda: self._member(states, [])):
                return dots
        word = self.word()
        at = word.at
        if word.text.lower() in _SETS and not word.quoted and (bracket := self.take(r"\(")):
            return Syntax(word.text.lower(), at, self._nested(self.variables, bracket))
        return Syntax(
            "event", at, (word, "=", self.word(True) if states and self.take("=(?!>)") else None)
        )

    def _dots(self, before: list[Syntax], read: Callable[[], Syntax]) -> Syntax | None:
        """X_1, ..., X_5. It takes the names that lead up to the dots out of those `before`."""
        if not (before and (dots := self.take(rf"{_DOTS}\s*,?"))):
            return None
        at = Place(self, dots.start())
        if before[-1].kind != "event" or before[-1].parts[2]:
            last = read()
            before += self.filler.between(before, last, at)
            return last
        start = before.pop().parts[0]
        plain = before and before[-1].kind == "event" and not before[-1].parts[2]
        return Syntax("dots", at, (before.pop().parts[0] if plain else None, start, self.word()))

    def _nested(self, read: Callable[[], Inner], bracket: re.Match[str] | None = None) -> Inner:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.here().error(
                f"brackets and sums nest deeper than the limit of {MAX_NESTING}"
            )
        inner = read()
        if bracket:
            self.expect(closing := _CLOSING[bracket[0][-1]], closing[1])
        self.depth -= 1
        return inner

    def chain(self, first: Syntax | None) -> Syntax:
        """The first side, and each relation with the next. A continued line has no first side."""
        links: list[Syntax] = []
        while found := self.take(RELATION) if links else self.expect(RELATION, "="):
            sign = "!=" if "\u0338" in found[0] else _SIGNS.get(found[0], found[0])
            over = self._binders() if sign == "∝" and self.take("_") else None
            links.append(Syntax(sign, Place(self, found.start()), (self.expression(), over)))
        return Syntax("chain", first.at if first else links[0].at, (first, *links))

    def expression(self) -> Syntax:
        at, terms = self.here(), list[tuple[int, Syntax]]()
        while (sign := self.take(_PLUS)) or not terms:
            dots = self.take(rf"{_DOTS}\s*\+") if sign and sign[0] == "+" else None
            term = self._product()
            if dots:
                before = [own for _, own in takewhile(lambda own: own[0] > 0, terms[:-3:-1])]
                filled = self.filler.between(before[::-1], term, Place(self, dots.start()))
                terms += [(1, own) for own in filled]
            terms.append((-1 if sign and sign[0] != "+" else 1, term))
        return terms[0][1] if len(terms) == 1 and terms[0][0] > 0 else Syntax("+", at, tuple(terms))

    def _product(self) -> Syntax:
        at, factors, divisors = self.here(), list[Syntax](), list[Syntax]()
        sign, slash, last = None, None, None
        while True:
            dots = self.take(rf"{_DOTS}(?:\s*{_TIMES})?") if factors and not slash else None
            if factors and not (sign or dots or self.released):
                self._check_beside()
            last, before = self._power(), last
            if dots and not (sign and sign["divide"]):
                factors += self.filler.between(factors, last, Place(self, dots.start()))
            elif dots:
                raise Place(self, dots.start()).error("dots cannot follow a division")
            if sign and sign["divide"]:
                divisors.append(last)
                slash = Place(self, sign.start())
            elif slash and not sign:
                raise slash.error("a / b c is ambiguous; write a / (b c) or a / b * c")
            elif before and not sign and before.kind == last.kind == "number" and not self.released:
                raise last.at.error(
                    "two numbers stand side by side; join the digits, or write * between"
                )
            else:
                factors.append(last)
            sign = self.take(rf"{_TIMES}|(?P<divide>{_DIVIDE})")
            if not sign and (
                self.sees(_STOP)
                or not (self.sees(rf"[(\[{{∑∏]|\.[0-9]|\\frac|{_DOTS}") or self.sees_word())
            ):
                return Syntax("*", at, (factors, divisors)) if factors[1:] or divisors else last

    def _check_beside(self) -> None:
        """What stands beside a product after a wide gap is seldom one more factor."""
        place = self.here()
        if "quad" not in (gap := place.gap) and "\\\\" not in gap and len(gap) < 2:
            return
        if self.sees(r"\(\d+(?:\.\d+)*[a-z]?\)[\s.,]*$"):
            raise place.error("this looks like an equation's number; leave it out, or write *")
        if "quad" in gap or "\\\\" in gap:
            raise place.error("after this break, write * for a factor, or `and` for a new claim")

    def _power(self) -> Syntax:
        base = self._atom()
        if found := self.take(r"\^\s*(?:\{([^{}]*)\}|\(([^()]*)\)|([0-9]+|\w))|([²³])"):
            exponent = "23"[found[4] == "³"] if found[4] else found[1] or found[2] or found[3] or ""
            return Syntax("^", Place(self, found.start()), (base, exponent))
        return base

    def _atom(self) -> Syntax:
        at = self.here()
        if found := self.take(_PROBABILITY):
            return Syntax("P", at, self._nested(self._conditional, found))
        if found := self.take(_NUMBER):
            return Syntax("number", at, (found[0], bool(self.take("%"))))
        if found := self.take(r"[(\[{]"):
            return Syntax("()", at, (self._nested(self.expression, found),))
        if found := self.take(r"\\frac\s*(?:([0-9])\s*([0-9]))?"):
            if found[1]:
                above, below = (Syntax("number", at, (digit, False)) for digit in found.groups())
            else:
                above, below = (
                    self._nested(self.expression, self.expect(r"\{", "{")) for _ in "ab"
                )
            return Syntax("*", at, ([above], [below]))
        if found := self.take(_BIG):
            return self._big(at, bool(found["product"]))
        if found := self.take(r"(E|𝔼|Var|Cov)\s*[(\[]"):
            return Syntax("moment", at, (found[1], *self._nested(self._moment, found)))
        if not self.sees_word() or self.sees(_STOP):
            raise self.unexpected("P(...) or a number or (")
        word = self.word()
        start, depth = self.at, self.depth
        if found := self.take(r"[(\[]"):
            try:
                return Syntax("call", at, (word, *self._nested(self._arguments, found)))
            except InputError:
                if word.text in "HI":
                    raise
                self.at, self.depth = start, depth  # a constant, and then a bracket
        return Syntax("call", at, (word, (), ()))

    def _big(self, at: Place, product: bool) -> Syntax:
        """A sum or a product, over states or over a range. It reaches to the end of its product."""
        start = self.at
        if self.take(r"\{") and self.sees_word():
            index = self.word()
            if ends := self.take(r"=([^{}]*)\}\s*\^\s*(?:\{([^{}]*)\}|([0-9]+|\w))"):
                span = Span(index, ends[1], ends[2] or ends[3] or "")
                return Syntax(
                    "prod" if product else "range", at, (span, self._nested(self._product))
                )
        self.at = start
        if product:
            raise at.error(r"a product needs its two ends, as in \prod_{i=1}^{5}")
        binders = self._binders()
        row = [*self.summed.get(at.offset, ()), Syntax("set", at, binders)]
        if dots := self.take(rf"{_DOTS}\s*(?:\\?sum|[∑Σ])_"):
            last = Syntax("set", at, self._binders())
            binders += (*self.filler.between(row, last, Place(self, dots.start())), last)
        self.summed = {self.here().offset: row[-1:]}
        return Syntax("sum", at, (binders, self._nested(self._product)))

    def _binders(self) -> tuple[Syntax, ...]:
        if self.take(r"\{\}"):
            return ()
        if not (brace := self.take(r"\{")):
            return (Syntax("event", self.here(), (self.word(), "=", None)),)

        def members() -> tuple[Syntax, ...]:
            found = self.variables()
            while self.take("∈"):  # as in x ∈ X, which says nothing more
                own, at = found[-1].parts[0] if found[-1].kind == "event" else None, self.here()
                named = self.take(r"(?i:val|dom)\s*\(\s*([\w.]+)\s*\)|([\w.]+)")
                if not (
                    own and named and (named[1] or named[2]).lower() == own.text.rstrip("'").lower()
                ):
                    raise at.error(
                        r"a sum is over all states, or over a range as in \sum_{c=0}^{1}"
                    )
                found += self.variables() if self.take(",") else ()
            return found

        return self._nested(members, brace)

    def _conditional(self) -> tuple[Syntax, Syntax | None]:
        events = self.events()
        given = self.events(True) if self.take(_BAR) else None
        if self.sees(_BAR):
            raise self.here().error("a probability has one bar; join the conditions with a comma")
        return events, given

    def _arguments(self) -> tuple[tuple[Any, ...], tuple[Syntax, ...]]:
        groups = [self.variables(states=True)]
        while self.take("[;:]"):
            groups.append(self.variables(states=True))
        return tuple(groups), self.variables(states=True) if self.take(_BAR) else ()

    def _moment(self) -> tuple[tuple[Syntax, ...], Syntax | None]:
        parts = [self.expression()]
        while self.take(","):
            parts.append(self.expression())
        return tuple(parts), self.events(True) if self.take(_BAR) else None

    def events(self, conditions: bool = False) -> Syntax:
        """Commas bind loosest, then unions, then intersections."""
        at, found = self.here(), list[Syntax]()
        while not found or self.take(","):
            if action := self.take(_DO):
                if not conditions:
                    raise at.error("do(...) stands only behind the bar, as in P(Y | do(X), W)")
                found.append(Syntax("do", at, (self._nested(self.events, action),)))
                continue
            found.append(
                self._dots(found, self._event) or self._joined("any", rf"[∪∨]|or{WORD_END}")
            )
        return Syntax("all", at, tuple(found))

    def _joined(self, kind: str, sign: str) -> Syntax:
        at, parts = self.here(), list[Syntax]()
        while not parts or self.take(sign):
            parts.append(
                self._joined("all", rf"[∩∧&]|and{WORD_END}") if kind == "any" else self._event()
            )
        return Syntax(kind, at, tuple(parts)) if parts[1:] else parts[0]

    def _event(self) -> Syntax:
        at = self.here()
        if self.take(rf"{_NOT}|‾"):
            return Syntax("none", at, (self._nested(self._event),))
        if bracket := self.take(r"[({](?!\s*\})"):
            found = self._nested(self.events, bracket)
        else:
            found = self._differences(self._member(False, []), at)
            if found.kind == "event" and (sign := self.take(RELATION)):
                relation = "!=" if "\u0338" in sign[0] else _SIGNS.get(sign[0], sign[0])
                found = Syntax("event", at, (found.parts[0], relation, self.word(True)))
        return (
            Syntax("none", at, (found,))
            if self.take(r"\^\s*(?:[cC]\b|\{\s*[cC]\s*\})|ᶜ")
            else found
        )
