"""Names that a student gives to expressions. Each is written out, so it can hide nothing."""

import re
from collections.abc import Collection
from typing import NamedTuple

from indep.kernel.core.errors import OversizeError
from indep.proofs.homework.formulas import PROBABILITY, parted
from indep.proofs.homework.passages import INDEPENDENCE, MAX_LINE, RELATION
from indep.text.names import spelled_out

_DEEPEST = 20
_GLUED = re.compile(r"(?<=\b[a-z])(?=P\()")
_GREEK = (
    "alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau"
    "|phi|varphi|chi|psi|omega|Phi|Psi"
)
_NAME = rf"(?P<stem>\\(?:{_GREEK})(?![a-zA-Z])|[^\W\d_]+)(?P<index>_\w|_\{{[^{{}}]*\}}|\d*)"
_USE = re.compile(rf"{_NAME}(?:\s*\((?P<arguments>[^()|]*)\))?")
# States, subscripts and commands hold no abbreviation.
_SKIPPED = (
    r"(?:\\?Pr|\\?P\}?|p(?! ?\(1 ?-))\s*\([^()]*\)|(?:\\?sum|\\prod|[Σ∑])_(?:\{[^{}]*\}|\w+)"
    rf"|\\(?!(?:{_GREEK})(?![a-zA-Z]))[a-zA-Z]+"
)
_PIECE = re.compile(rf"{_SKIPPED}|{_USE.pattern}")
_DEFINES = re.compile(r":=|=:|(?<![<>!])=(?!>)|[≡≔≜]|\\(?:equiv|triangleq|coloneqq?)(?![a-zA-Z])")
_LANGUAGES_OWN = ("p", "P", "Pr", "H", "I", "E", "Var", "Cov", "log", "ln", "exp", "sum")


class _Meaning(NamedTuple):
    parameters: list[str]
    body: str


class Abbreviations:
    """`taken` are the exercise's own names."""

    def __init__(self, taken: Collection[str], functions: Collection[str]) -> None:
        self.taken, self.functions = {_key(name) for name in taken}, functions
        self.meanings: dict[str, _Meaning] = {}
        self.last_side = ""  # which a line that begins with = goes on from

    def without_definition(self, formula: str) -> str:
        """A new name may stand at either end of an equation. What else it says is left."""
        sides = [] if INDEPENDENCE.search(formula) else parted(formula, _DEFINES)
        if len(sides) < 2:
            return formula
        before_last = sides[-2] if sides[-2].strip() else self.last_side
        self.last_side = sides[-1]
        if self.define(sides[0], sides[1]):
            return "=".join(sides[1:])
        return "=".join(sides[:-1]) if self.define(sides[-1], before_last) else formula

    def name_in_words(self, word: str, formula: str) -> None:
        """As in "numerator = ...". A later line may give the word to something else."""
        self.meanings[_key(word)] = _Meaning([], parted(formula, RELATION)[0])

    def define(self, name: str, body: str) -> bool:
        """Whether this gives the name its meaning. After that, an equation is a claim about it."""
        head = _USE.fullmatch(name.strip())
        if head is None or not self._is_new(head) or not self._is_quantity(body):
            return False
        parameters = _listed(head["arguments"])
        if not all(re.fullmatch(r"[^\W\d]\w*'?", parameter) for parameter in parameters):
            return False
        if _key(head["stem"] + head["index"]) not in self.meanings and self._meaning(head):
            return False  # q_1, after q_i
        meaning = _Meaning(parameters, body.strip())
        return self.meanings.setdefault(_key(head["stem"] + head["index"]), meaning) == meaning

    def _is_new(self, head: re.Match[str]) -> bool:
        is_builtin = head["arguments"] is not None and head["stem"] in _LANGUAGES_OWN
        is_symbol = len(head["stem"]) == 1 or head["stem"] != spelled_out(head["stem"])
        is_symbol = is_symbol or re.fullmatch(rf"\\?(?:{_GREEK})", head["stem"]) is not None
        return is_symbol and not is_builtin and _key(head["stem"] + head["index"]) not in self.taken

    def _is_quantity(self, body: str) -> bool:
        """In x = 1, x is no abbreviation."""
        calls = (_key(use["stem"] + use["index"]) for use in _USE.finditer(body))
        return bool(PROBABILITY.search(body)) or any(
            call in self.meanings or call in map(_key, self.functions) for call in calls
        )

    def written_out(self, formula: str, within: tuple[str, ...] = ()) -> str:
        if not self.meanings or INDEPENDENCE.search(formula):
            return formula
        if len(within) > _DEEPEST:
            raise OversizeError(f"abbreviations nest deeper than the limit of {_DEEPEST}")
        formula = _PIECE.sub(lambda piece: self._piece(piece, within), _GLUED.sub(" ", formula))
        if len(formula) > MAX_LINE:
            raise OversizeError(f"an abbreviation grows past the limit of {MAX_LINE:,} characters")
        return formula

    def _piece(self, piece: re.Match[str], within: tuple[str, ...]) -> str:
        if piece["stem"] is None or _key(piece["stem"] + piece["index"]) in within:
            return piece[0]
        name, arguments = piece["stem"] + piece["index"], piece["arguments"]
        meaning = self._meaning(piece)
        if meaning is None and all(letter in self.meanings for letter in name):
            meaning = _Meaning([], " ".join(name))  # ab is a b
        if meaning is None or len(meaning.parameters) not in (0, len(_listed(arguments))):
            return piece[0]
        body = self.written_out(meaning.body, (*within, _key(name)))
        if meaning.parameters:
            applied = _at_arguments(body, meaning.parameters, _listed(arguments))
            return piece[0] if applied is None else f"[{applied}]"
        factor = "" if arguments is None else f" ({self.written_out(arguments, within)})"
        is_denominator = re.search(r"frac ?\d$", piece.string[: piece.start()][-7:])  # \frac1Z
        return f"{{{body}}}{factor}" if is_denominator else f" [{body}]{factor}"

    def _meaning(self, use: re.Match[str]) -> _Meaning | None:
        """That of q_1 may come from q_i."""
        if meaning := self.meanings.get(_key(use["stem"] + use["index"])):
            return meaning
        number = _key(use["index"])
        for letter in "ijkmn" if number.isdecimal() else "":
            if general := self.meanings.get(_key(use["stem"]) + letter):
                return general._replace(body=_put(general.body, {letter: number}))
        return None


def _key(name: str) -> str:
    name = re.sub(r"[\\_{}\s]", "", spelled_out(name))
    return name.lower() if len(name) > 3 and name.isalpha() else name


def _listed(arguments: str | None) -> list[str]:
    return [argument.strip() for argument in arguments.split(",")] if arguments else []


def _put(body: str, values: dict[str, str]) -> str:
    return re.sub(r"(?<![\\a-zA-Z])[a-zA-Z]\w*'?", lambda name: values.get(name[0], name[0]), body)


def _at_arguments(body: str, parameters: list[str], arguments: list[str]) -> str | None:
    """None unless each argument is its parameter, in either case, or a second state of it."""
    values = dict(zip(parameters, arguments, strict=True))
    if any(old.casefold() != new.casefold().rstrip("'") for old, new in values.items()):
        return None
    return _put(body, {old: new for old, new in values.items() if new.endswith("'")})
