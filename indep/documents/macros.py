"""A document's own macros, and a stream of tokens in which they are expanded."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from indep.documents.parts import Place
from indep.documents.tokens import Token, tokens_of, written_out

# How many tokens one use of a macro may give, and all of them for each token of the source.
MOST_TOKENS_OF_A_MACRO = 50_000
MOST_GROWTH = 100

_NEW_COMMAND = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_NEW_DOCUMENT_COMMAND = ("NewDocumentCommand", "RenewDocumentCommand", "DeclareDocumentCommand")
_PROGRAM = re.compile(r"\\(?:if(?!f\b)[a-zA-Z]*|@|csname|expandafter|futurelet|mathchoice|halign)")
# The sign of independence is in no standard font, so each author draws it in another way.
_DRAWN_SIGN = re.compile(r"\\(?:perp|bot)(?![a-zA-Z])|\\rotatebox.*\\(?:models|vDash)")
_NO_PART_OF_A_SIGN = re.compile(r"[_^|]|\\mid")
_STROKE = re.compile(r"\\(?:not|centernot|cancel|slashed|diagup)|/")
_PARAMETER = re.compile(r"#[1-9]")


class Macro(NamedTuple):
    body: list[Token]
    arguments: int = 0
    default: list[Token] | None = None  # of the first argument, which is then optional


Macros = dict[str, Macro]


class Stream:
    """Iterating takes in each definition, and expands each use."""

    def __init__(self, tokens: Iterable[Token], macros: Macros) -> None:
        self.macros = macros
        self._pending = list(tokens)[::-1]  # the next is the last
        self._allowance = MOST_GROWTH * len(self._pending) + MOST_TOKENS_OF_A_MACRO
        self._unread = len(self._pending)  # those of the source that no macro has touched
        self._given = 0  # by the outermost macro that is being expanded

    def __iter__(self) -> Iterator[Token]:
        while self._pending:
            if len(self._pending) <= self._unread:
                self._given = 0
            token = self.take()
            if token.kind in ("command", "begin", "end") and token.latex in self.macros:
                self._expand(token, self.macros[token.latex])
            elif token.kind != "command" or not self._obey(token):
                yield token

    def take(self) -> Token:
        token = self._pending.pop()
        self._unread = min(self._unread, len(self._pending))
        return token

    def put_back(self, tokens: list[Token]) -> None:
        self._pending += reversed(tokens)

    def take_adjacent(self, text: str) -> Token | None:
        return self.take() if self._pending and self._pending[-1].text == text else None

    def is_followed_by(self, *starts: str) -> bool:
        return bool(self._pending) and self._pending[-1].text.startswith(starts)

    def _upcoming(self) -> str:
        return next((token.text for token in reversed(self._pending) if not token.is_blank), "")

    def _take_character(self) -> Token:
        """Or a command, or a brace."""
        while (token := self.take()).is_blank:
            pass
        if token.kind != "text" or token.text.startswith("#"):
            return token
        text = token.text.lstrip()
        if text[1:]:
            self._pending.append(token._replace(text=text[1:]))
        return token._replace(text=text[0])

    def take_sign(self, sign: str) -> bool:
        is_there = self._upcoming().lstrip().startswith(sign)
        if is_there:
            self._take_character()
        return is_there

    def argument(self) -> list[Token]:
        """What a pair of braces holds, or else one command or one character."""
        if self._upcoming() in ("", "}", "$"):
            return []
        first = self._take_character()
        return self._until("}", first) if first.kind == "open" else [first]

    def sees_group(self) -> bool:
        return self._upcoming() == "{"

    def file_name(self) -> str:
        """In braces, or as plain TeX has it, up to the next blank."""
        if self.sees_group() or not self._pending:
            return written_out(self.argument()).strip()
        return next(iter(self.take().text.split()), "")

    def optional(self) -> list[Token] | None:
        return self._until("]", self._take_character()) if self._upcoming() == "[" else None

    def _until(self, closing: str, opening: Token) -> list[Token]:
        inside: list[Token] = []
        depth = 0
        while self._pending:
            token = self.take()
            if depth == 0 and token.text == closing:
                return inside
            if token.kind in ("open", "close"):
                depth += 1 if token.kind == "open" else -1
            inside.append(token)
        # The brace stays open, and spoils only the formula that it stands in.
        self._allowance -= len(inside)
        if self._allowance < 0:
            raise opening.place.error(f"this {opening.text} is never closed")
        self.put_back([opening, *inside])
        return []

    def _expand(self, use: Token, macro: Macro) -> None:
        arguments = []
        if macro.default is not None:
            given = self.optional()
            arguments.append(_placed(macro.default, use.place) if given is None else given)
        while len(arguments) < macro.arguments:
            arguments.append(self.argument())
        tokens: list[Token] = []
        for token in _placed(macro.body, use.place):
            if _PARAMETER.fullmatch(token.text) and int(token.text[1]) <= len(arguments):
                tokens += arguments[int(token.text[1]) - 1]
            else:
                is_nested = token.text.startswith("##")
                tokens.append(token._replace(text=token.text[1:]) if is_nested else token)
        self._given += len(tokens) + 1
        self._allowance -= len(tokens) + 1
        if self._given > MOST_TOKENS_OF_A_MACRO or self._allowance < 0:
            raise use.place.error(
                f"the macro {use.latex} expands without end, or past the limit of "
                f"{MOST_TOKENS_OF_A_MACRO:,} tokens; see whether its definition uses itself"
            )
        self.put_back(tokens)

    def _obey(self, command: Token) -> bool:
        """Whether it is a definition, or the start of a passage that is switched off."""
        word, place = command.text[1:], command.place
        if word in _NEW_COMMAND:
            name = self._name()
            count, default = self._count(), self.optional()
            macro = Macro(self.argument(), count, default)
            if word != "providecommand" or name not in self.macros:
                self._define(name, macro)
        elif word in _NEW_DOCUMENT_COMMAND:
            name, kinds, body = self._name(), written_out(self.argument()), self.argument()
            if set(kinds) <= {"m", " "}:
                self._define(name, Macro(body, kinds.count("m")))
        elif word in ("def", "gdef", "edef", "xdef"):
            self._read_def()
        elif word == "let":
            self._read_let()
        elif word == "DeclareMathOperator":
            name, text = self._name(), written_out(self.argument())
            self._define(name, Macro(list(tokens_of(rf"\operatorname{{{text}}}", place))))
        elif word == "DeclarePairedDelimiter":
            name, left, right = self._name(), self.argument(), self.argument()
            self._define(name, Macro([*left, Token("text", "#1", place), *right], 1))
        elif word in ("newenvironment", "renewenvironment"):
            name = self._name()
            count, default = self._count(), self.optional()
            opening, closing = Macro(self.argument(), count, default), Macro(self.argument())
            if not _PROGRAM.search(written_out(opening.body + closing.body)):
                self.macros |= {f"\\begin{{{name}}}": opening, f"\\end{{{name}}}": closing}
        elif word == "iffalse":
            self._skip_branch()
        else:
            return False
        return True

    def _name(self) -> str:
        self.take_sign("*")
        return written_out(self.argument()).strip()

    def _count(self) -> int:
        digit = written_out(self.optional() or []).strip()
        return int(digit) if re.fullmatch("[0-9]", digit) else 0

    def _read_def(self) -> None:
        name, pattern = self._name(), ""
        while self._upcoming() not in ("", "{"):
            pattern += self.take().text.strip()
        body, count = self.argument(), pattern.count("#")
        if not _PARAMETER.sub("", pattern):
            self._define(name, Macro(body, count))
        elif not name.startswith("\\@"):
            self.macros.pop(name, None)

    def _read_let(self) -> None:
        name = self._name()
        self.take_sign("=")
        meaning = self.argument()
        if (old := written_out(meaning)) in self.macros:
            self.macros[name] = self.macros[old]
        elif old in ("\\relax", "\\undefined", name):
            self.macros.pop(name, None)
        else:
            # As text, so that it keeps the meaning that it has now.
            self._define(name, Macro([token._replace(kind="text") for token in meaning]))

    def _define(self, name: str, macro: Macro) -> None:
        """A macro that is a program is not followed, and stays in the formula by its name."""
        body = written_out(macro.body)
        if not macro.arguments and _DRAWN_SIGN.search(body) and not _NO_PART_OF_A_SIGN.search(body):
            sign = r"\not\perp " if _STROKE.search(body) else r"\perp "
            self.macros[name] = Macro([Token("text", sign, macro.body[0].place)])
        elif _PROGRAM.search(body) or name == "\\@":
            self.macros.pop(name, None)
        else:
            self.macros[name] = macro

    def _skip_branch(self) -> None:
        depth, skipped = 1, []
        while self._pending:
            skipped.append(token := self.take())
            if token.text.startswith("\\if") and token.text not in ("\\iff", "\\ifthenelse"):
                depth += 1
            elif token.text == "\\fi" or (token.text == "\\else" and depth == 1):
                depth -= 1
            if depth == 0:
                return
        if skipped:
            raise skipped[0].place.error("\\iffalse is never closed; add \\fi")


def _placed(tokens: list[Token], place: Place) -> list[Token]:
    return [Token(token.kind, token.text, place) for token in tokens if token.kind != "comment"]
