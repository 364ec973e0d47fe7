"""The statements of a display: where each begins and ends, its links, and their reasons."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from indep.documents.layout import Piece, Row, joined, plain_words, rows_of
from indep.documents.parts import Mathematics, Place

INDEPENDENCE = re.compile(
    r"[⊥⫫⟂]|_\|\|?_|\\(?:n?perp|bot|(?:not|n)?indep(?:endent)?|(?:big|n)?ci|CI|Perp|upmodels)"
    r"(?![a-zA-Z])"
)

_NEAR = 60  # so many pieces are enough to see what stands beside one
_OPERATORS = ("+", "-", "*", "/", "×", "·", "\\times", "\\cdot")
_QUALIFIER = re.compile(
    r"\(?(?:for|if|when|whenever|where|with|provided|assuming|unless|only|such|s\.t\.|otherwise"
    r"|as long|given|in case)\b",
    re.IGNORECASE,
)
_JOINING = re.compile(r",? ?(?:and|so|or|hence|thus|then|but|while|i\.e\.),?", re.IGNORECASE)
_EQUIVALENCE = re.compile(r"iff|if and only if|implies", re.IGNORECASE)
_ASIDE = re.compile(r"\(\s*\\(?:text|mbox|because|mathrm\{[^{}]*\s)|\[\s*\\text|\\because")


@dataclass
class Link:
    relation: str  # as it is written, such as = or \le
    right: str
    place: Place  # where the right side begins
    reason: str = ""  # in plain words, from beside the row or over the relation
    labels: list[str] = field(default_factory=list)


@dataclass
class Statement:
    """A chain of relations. Anything else, such as an independence, is all in `first`.

    `first` is empty if the chain goes on from an earlier display.
    """

    first: str
    place: Place
    links: list[Link] = field(default_factory=list)
    reason: str = ""  # where there is no link
    labels: list[str] = field(default_factory=list)
    lead: str = ""  # a sign or words in front, such as \Rightarrow
    qualifier: str = ""  # what follows, such as \forall x or \text{if} P(B) > 0

    @property
    def text(self) -> str:
        """On one line, for the reader, and without the qualifier."""
        links = (f"{link.relation} {link.right}" for link in self.links)
        return " ".join([self.first, *links]).strip()


def statements_in(mathematics: Mathematics) -> list[Statement]:
    rows = rows_of(mathematics)
    is_one_line = mathematics.environment == "multline" or "{multline" in mathematics.latex
    drafts: list[_Draft] = []
    is_in_two_columns = False
    for row, following in pairwise([*rows, Row()]):
        clauses, columns = _clauses(row), _two_links(row)
        if columns and is_in_two_columns and len(drafts) > 1:
            for draft, column in zip(drafts[-2:], columns, strict=True):
                draft.add(_clause(column))
            continue
        is_in_two_columns = len(clauses) == 2 and all(_is_equation(c.pieces) for c in clauses)
        for position, clause in enumerate(clauses):
            if position and _is_beside_chain(clause, row, following):
                drafts[-1].annotate(_unbracketed(joined(clause.pieces)), [])
                continue
            goes_on = position == 0 and _goes_on(drafts, clause, row, following, is_one_line)
            if not goes_on:
                drafts.append(_Draft())
            drafts[-1].add(clause)
        if drafts:
            drafts[-1].annotate(row.remark, row.labels)
    return [draft.statement() for draft in drafts if _seen(draft.pieces)]


@dataclass
class _Clause:
    pieces: list[Piece]
    lead: str = ""
    reason: str = ""
    qualifier: str = ""


def _seen(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.kind not in ("blank", "gap")]


def _claims(pieces: list[Piece]) -> bool:
    return any(piece.kind == "relation" or INDEPENDENCE.match(piece.text) for piece in pieces)


def _is_equation(pieces: list[Piece]) -> bool:
    return any(piece.kind == "relation" for piece in _seen(pieces)[1:])


def _two_links(row: Row) -> list[list[Piece]]:
    """The halves of a row such as &= a & &= b, which goes on with two chains."""
    pieces = [piece for piece in row.pieces if piece.kind != "blank"]
    kinds = [piece.kind for piece in pieces]
    cuts = [
        at for at in range(3, len(kinds)) if kinds[at - 2 : at + 1] == ["gap", "gap", "relation"]
    ]
    if len(cuts) != 1 or _seen(pieces)[0].kind != "relation":
        return []
    cut = next(at for at, piece in enumerate(row.pieces) if piece is pieces[cuts[0]])
    return [row.pieces[:cut], row.pieces[cut:]]


def _is_beside_chain(clause: _Clause, row: Row, following: Row) -> bool:
    """An independence beside a row of a chain is its reason."""
    firsts = (piece for each in (row, following) for piece in _seen(each.pieces)[:1])
    is_statement = any(INDEPENDENCE.match(piece.text) for piece in clause.pieces)
    return is_statement and not clause.lead and any(piece.kind == "relation" for piece in firsts)


def _goes_on(
    drafts: list["_Draft"], clause: _Clause, row: Row, following: Row, is_one_line: bool
) -> bool:
    """Whether a row belongs to the statement of the row before it."""
    before, seen = _seen(drafts[-1].pieces[-_NEAR:]) if drafts else [], _seen(clause.pieces)
    if not before or clause.lead:
        return False
    if not seen or row.is_in_brackets or seen[0].kind == "relation":
        return True
    if before[-1].kind in ("relation", "connective") or before[-1].text.strip() in _OPERATORS:
        return True
    if before[-1].kind == "comma" or before[-1].text.endswith("."):
        return False
    is_indented = next(piece for piece in row.pieces if piece.kind != "blank").kind == "gap"
    if seen[0].text.strip() in _OPERATORS:
        return seen[0].text != "-" or is_indented or not _claims(seen)
    if _claims(seen):
        return is_one_line
    heads_chain = [piece.kind for piece in _seen(following.pieces)[:1]] == ["relation"]
    return is_indented or is_one_line or not heads_chain


def _clauses(row: Row) -> list[_Clause]:
    """Claims that stand side by side are taken apart."""
    pieces, clauses, start = row.pieces, [], 0
    has_claim = is_statement = False
    last_sign = max((at for at, piece in enumerate(pieces) if _claims([piece])), default=0)
    for position, piece in enumerate(pieces):
        if piece.kind == "connective" and has_claim:
            break
        if has_claim and _begins_qualifier(piece) and piece.remark not in ("where", "with"):
            break
        if has_claim and position < last_sign and _parts_claims(pieces, position, is_statement):
            clauses.append(pieces[start:position])
            start, has_claim, is_statement = position, False, False
        elif INDEPENDENCE.match(piece.text):
            has_claim = is_statement = True
        elif piece.kind == "relation":
            has_claim = True
    return [_clause(part) for part in (*clauses, pieces[start:])]


def _parts_claims(pieces: list[Piece], position: int, is_statement: bool) -> bool:
    piece = pieces[position]
    if piece.kind == "words":
        is_break = bool(_JOINING.fullmatch(piece.remark)) or piece.remark in ("where", "with")
    else:
        is_break = piece.kind == "gap" or (piece.kind == "comma" and not is_statement)
    if not is_break:
        return False
    before = _seen(pieces[max(0, position - _NEAR) : position]) or [piece]
    after = _seen(pieces[position + 1 : position + _NEAR])
    if not after or before[-1].kind == "relation" or after[0].kind in ("relation", "connective"):
        return False
    if before[-1].text.strip() in _OPERATORS or after[0].text.strip() in _OPERATORS:
        return False
    if INDEPENDENCE.match(after[0].text) or _ASIDE.match(joined(after)):
        return False
    if piece.text == "," and pieces[position + 1].text[:1].isdecimal():
        return False
    is_remark = after[0].kind == "words" and not _JOINING.fullmatch(after[0].remark)
    return not is_remark and not _begins_qualifier(after[0])


def _begins_qualifier(piece: Piece) -> bool:
    if piece.kind == "words":
        return bool(_QUALIFIER.match(piece.remark)) and not _EQUIVALENCE.fullmatch(piece.remark)
    return piece.text.strip() in ("\\forall", "∀")


def _clause(pieces: list[Piece]) -> _Clause:
    clause = _Clause(pieces)
    while (seen := _seen(clause.pieces)) and seen[0].kind in ("connective", "words", "comma"):
        if len(seen) > 1 and (seen[1].kind == "relation" or INDEPENDENCE.match(seen[1].text)):
            break  # the words are a name
        clause.lead = f"{clause.lead} {seen[0].remark or seen[0].text}".strip()
        clause.pieces = clause.pieces[clause.pieces.index(seen[0]) + 1 :]
    pieces, last = clause.pieces, None
    for position, piece in enumerate(pieces):
        if last is not None and last.kind != "relation" and last.text.strip() not in _OPERATORS:
            if _begins_qualifier(piece):
                return _Clause(pieces[:position], clause.lead, "", joined(pieces[position:]))
            if _begins_reason(pieces, position, last):
                reason = plain_words(joined(pieces[position:]))
                reason = "" if _JOINING.fullmatch(reason) else _unbracketed(reason)
                return _Clause(pieces[:position], clause.lead, reason)
        if piece.kind not in ("blank", "gap"):
            last = piece
    return clause


def _begins_reason(pieces: list[Piece], position: int, last: Piece) -> bool:
    piece, rest = pieces[position], pieces[position:]
    if piece.kind == "words":
        is_name = INDEPENDENCE.match(last.text) or last.text.strip() in ("|", "\\mid", ",")
        if is_name and pieces[position - 1].kind != "gap" and piece.remark.isalnum():
            return False
        joins = _EQUIVALENCE.fullmatch(piece.remark) or _JOINING.fullmatch(piece.remark)
        return not (joins and _claims(rest)) and "independent" not in piece.remark.split()[1:2]
    if piece.kind != "gap":
        return False
    text = joined(rest[:_NEAR])
    is_number = re.fullmatch(
        r"\((?:[0-9.]+|[a-z*]|[ivx]+|\\(?:eq)?ref\{.*\})\)|\\eqref\{.*\}", text
    )
    return bool(_ASIDE.match(text) or (is_number and _claims(pieces[:position])))


def _unbracketed(reason: str) -> str:
    reason = reason.strip(" .,;")
    is_enclosed = reason[:1] + reason[-1:] in ("()", "[]") and reason.count(reason[0]) == 1
    return reason[1:-1].strip() if is_enclosed else reason


class _Draft:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.lead = self.qualifier = ""
        # By the number of relations that stand before them.
        self.reasons: dict[int, str] = {}
        self.labels: dict[int, list[str]] = {}

    def add(self, clause: _Clause) -> None:
        if clause.pieces:
            self.pieces += [Piece("blank", " ", clause.pieces[0].place), *self._once(clause.pieces)]
        self.lead = self.lead or clause.lead
        self.qualifier = f"{self.qualifier} {clause.qualifier}".strip()
        self.annotate(clause.reason, [])

    def _once(self, pieces: list[Piece]) -> list[Piece]:
        """A sign may end one row, and be repeated at the start of the next."""
        before, after = _seen(self.pieces[-_NEAR:]), _seen(pieces)
        if before and after and before[-1].text.strip() == after[0].text.strip() != "-":
            is_sign = after[0].kind == "relation" or after[0].text.strip() in _OPERATORS
            return pieces[pieces.index(after[0]) + 1 :] if is_sign else pieces
        return pieces

    def annotate(self, reason: str, labels: list[str]) -> None:
        if reason or labels:
            count = sum(piece.kind == "relation" for piece in self.pieces)
            self.reasons[count] = self.reasons.get(count) or reason
            self.labels.setdefault(count, []).extend(labels)

    def statement(self) -> Statement:
        place = _seen(self.pieces)[0].place
        statement = Statement("", place, lead=self.lead, qualifier=_trimmed(self.qualifier))
        cuts = [at for at, piece in enumerate(self.pieces) if piece.kind == "relation"]
        if not cuts or any(map(_is_no_part_of_a_chain, self.pieces)):
            statement.first = _trimmed(joined(self.pieces))
            statement.reason = "; ".join(filter(None, self.reasons.values()))
            statement.labels = [label for labels in self.labels.values() for label in labels]
            return statement
        statement.first = joined(self.pieces[: cuts[0]])
        for count, (cut, end) in enumerate(pairwise([*cuts, len(self.pieces)]), 1):
            sign, right = self.pieces[cut], self.pieces[cut + 1 : end]
            begins = next(iter(_seen(right)), sign).place
            reason = self.reasons.get(count) or sign.remark
            labels = self.labels.get(count, [])
            statement.links.append(
                Link(sign.text.strip(), _trimmed(joined(right)), begins, reason, labels)
            )
        return statement


def _is_no_part_of_a_chain(piece: Piece) -> bool:
    is_connective = piece.kind == "words" and _EQUIVALENCE.fullmatch(piece.remark)
    return bool(is_connective or piece.kind == "connective" or INDEPENDENCE.match(piece.text))


def _trimmed(text: str) -> str:
    """Without the punctuation of the sentence round it."""
    return re.sub(r"(?:[\s,;]|(?<!\.)\.(?!\.))+$", "", text)
