"""The header lines of a question: what it ranges over, and its abbreviations."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Names
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.settings import NO_STATES
from indep.kernel.core.wellformed import MAX_STATES
from indep.text.indices import Expansion, Indices
from indep.text.names import BEFORE_WORD, BUILT_IN, KEYWORDS, listing, lowered, quote, unknown_name
from indep.text.parser import Parser
from indep.text.scanner import Syntax, Word

_PLURALS = {"functions": "function", "constants": "constant", "events": "event"}
# A keyword is followed by a name, which nothing else that begins with a name is.
_HEADER = re.compile(
    rf"{BEFORE_WORD}(?:(positive|gaussian)\s*(?:#.*)?$"
    rf"|({'|'.join((*_PLURALS, *KEYWORDS))})(?:\s*:\s*|\s+|\}}\\ \s*)"
    r"(?=[^\W_]|[\"“$]|\\(?!perp|not|bot|indep|ci\b)|[{])(?!(?:or|and)\s))",
    re.IGNORECASE,
)
_COMMA = r",(?!\s*for\s+\w)"
_OCCURS = (("0", "1"), ("false", "true"), ("no", "yes"), ("f", "t"))


class Abbreviation(NamedTuple):
    parameters: tuple[Syntax, ...]
    body: Syntax
    indices: Indices


def header_word(text: object) -> tuple[str, int] | None:
    """The keyword of a header line, and where the rest begins."""
    if not isinstance(text, str) or not (found := _HEADER.match(text)):
        return None
    word = (found[1] or found[2]).lower()
    return _PLURALS.get(word, word), found.end()


@dataclass
class Declarations:
    model: Model | None = None
    positive: bool = False
    states: dict[str, Names] = field(default_factory=dict)
    default: Names | None = None  # the states of each variable that has none declared
    events: dict[str, tuple[str, str]] = field(default_factory=dict)  # it fails, it occurs
    functions: dict[str, tuple[tuple[Syntax, ...], Indices]] = field(default_factory=dict)
    abbreviations: dict[str, Abbreviation] = field(default_factory=dict)
    expansion: Expansion = field(default_factory=Expansion)
    gaussian: bool = False
    with_symbols: bool = True  # a step of a proof may be asked without the model, and its symbols

    @property
    def declared(self) -> Mapping[str, Names | None]:
        return self.states if self.model is None else self.model.states

    def keep_graph_alone(self) -> tuple[str, ...]:
        """For Gaussians, with a remark if the model had more."""
        if self.states or self.default or self.functions:
            raise InputError(f"{NO_STATES}; leave out the declarations, or `gaussian`")
        if (model := self.model) is None:
            return ()
        if model.kind == "table":
            raise InputError(f"{NO_STATES}, and a Distribution has no graph; ask a network")
        factors = tuple(Factor(factor.scope) for factor in model.factors)
        self.model = Model(model.kind, dict.fromkeys(model.states), factors, model.hidden)
        return ("Only the graph was read: a linear model has no tables.",) * bool(model.fixed)

    def declare_states(self, name: str, states: Names) -> None:
        if self.model is not None and name not in self.model.states:
            raise unknown_name("variable", name, self.model.states)
        known = self.declared.get(name) or states
        if set(known) != set(states):
            raise InputError(f"{quote(name)} already has the states {listing(known, 8)}")
        self.states[name] = known
        if self.model is not None and self.model.states[name] is None:
            self.model = replace(self.model, states={**self.model.states, name: known})

    def add(self, keyword: str, text: str) -> None:
        """One header line but `model`, with blanks in the place of its keyword."""
        if keyword == "positive":
            self.positive = True
            return
        if keyword == "gaussian":
            if text.split("#")[0].strip():
                raise InputError("nothing follows the word gaussian")
            self.gaussian = True
            return
        parser = Parser(text, clock=self.expansion.clock)
        if keyword in ("function", "constant", "let"):
            heads = [_head(parser, keyword)]
            while keyword != "let" and parser.take(_COMMA):
                heads.append(_head(parser, keyword))
            body = (
                parser.expression() if keyword == "let" and parser.expect(":?=|≔|≡", "=") else None
            )
            spans = parser.spans()
            parser.take(r"[.,]\s*$")
            parser.finish()
            for indices in self.expansion.repetitions(spans):
                for word, parameters in heads:
                    self._define(word, parameters, body, indices)
            return
        members = parser.variables()
        states = _states(parser) if keyword == "states" else None
        spans = parser.spans()
        parser.finish()
        if parser.closing and parser.closing.text not in self.declared:
            raise parser.closing.at.error("leave out the full stop, or put this name in quotes")
        for indices in self.expansion.repetitions(spans):
            for name in plain_names(members, indices, self.expansion):
                self._give_states(keyword, name, states)

    def _define(
        self, word: Word, parameters: tuple[Syntax, ...], body: Syntax | None, indices: Indices
    ) -> None:
        if word.closing:
            raise word.at.error("leave out the full stop, or put this name in quotes")
        name = self.expansion.name(word, indices)
        listed = plain_names(parameters, indices, self.expansion)
        if body is not None and any("'" in own and own == lowered(own) for own in listed):
            raise word.at.error("a parameter is a variable, so write it without a prime")
        if name in self.functions or name in self.abbreviations:
            raise word.at.error(f"{quote(name)} is declared twice; give one of them another name")
        if ((name in BUILT_IN and parameters) or name[:1].isdigit()) and not word.quoted:
            raise word.at.error(f"{quote(name)} has a meaning of its own; choose another name")
        if body is None:
            self.functions[name] = parameters, indices
        else:
            self.abbreviations[name] = Abbreviation(parameters, body, indices)
            self.expansion.used.update(indices)

    def _give_states(self, keyword: str, name: str, states: Names | None) -> None:
        known = self.declared.get(name)
        if states is None:
            states = known if known and len(known) == 2 else ("0", "1")
        self.expansion.size += len(states) // 100
        self.expansion.pay(len(states) // 20)
        self.declare_states(name, states)
        if keyword == "event":
            order = {state.lower(): state for state in states}
            pair = next((pair for pair in _OCCURS if set(pair) == order.keys()), None)
            if pair is None:
                raise InputError(
                    f"it is not plain which of {listing(states)} means that {quote(name)} occurs; "
                    "write the state"
                )
            self.events[name] = order[pair[0]], order[pair[1]]


def _head(parser: Parser, keyword: str) -> tuple[Word, tuple[Syntax, ...]]:
    word = parser.word()
    if keyword == "constant" or (keyword == "let" and not parser.sees(r"\(")):
        return word, ()
    parser.expect(r"\(", "( and the function's variables")
    parameters = parser.variables()
    parser.expect(r"\)", ")")
    return word, parameters


def _states(parser: Parser) -> Names:
    parser.expect("[:=∈]", "a colon, as in `states X: 3` or `states X: low, high`")
    braces, listed = parser.take(r"\{"), [parser.word(state=True)]
    while parser.take(_COMMA):
        listed.append(parser.word(state=True))
    if braces:
        parser.expect(r"\}", "}")
    expansion = Expansion(parser.clock)  # one for all, so that many ranges meet its limit
    first, names = listed[0], tuple(n for word in listed for n in expansion.names(word, {}))
    if not listed[1:] and not braces and not first.quoted and first.text.isdecimal():
        if len(first.text) > 9 or not 0 < int(first.text) <= MAX_STATES:
            raise first.at.error(f"a variable has from 1 state up to the limit of {MAX_STATES:,}")
        return tuple(map(str, range(int(first.text))))
    if len(set(names)) < len(names):
        raise first.at.error("a state is listed twice")
    return names


def plain_names(members: Iterable[Syntax], indices: Indices, expansion: Expansion) -> list[str]:
    """A list of names and ranges."""
    found = []
    for member in members:
        if member.kind == "set":
            found += plain_names(member.parts, indices, expansion)
        elif member.kind == "dots":
            found += expansion.row(member.parts[0], member.parts[1], member.parts[2], indices)
        elif member.kind == "event":
            found += expansion.names(member.parts[0], indices)
        else:
            raise member.at.error("only names and ranges can stand here")
    return found
