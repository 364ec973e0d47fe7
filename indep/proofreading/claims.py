"""Which mathematics of a section makes a claim about probability, link by link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from indep.documents.parts import Directive, Mathematics, Place, Prose, Section
from indep.documents.statements import INDEPENDENCE, Statement, statements_in

_SUBSCRIPT = r"(?:_(?:\\?\w+(?:\{\w*\})?|\{(?:[^{}]|\{[^{}]*\})*\}))?"
_START = r"(?<![A-Za-z\\_^])"
# p(1 - p) is a product.
_PROBABILITY = re.compile(
    rf"(?:{_START}(?:Prob|Pr|[Ppℙq])|\\(?:Pr|P|[pP]rob))(?![a-zA-Z])[\s}}]*{_SUBSCRIPT}\s*"
    r"(?:[(\[]|\\?\{(?=[^{}]*[=|]))(?!\s*1\s*[-−])"
    r"|(?<=[a-z])(?<!\\ex)(?<!\\su)(?<!\\ca)(?<!\\cu)P\("
)
_CONDITIONAL = re.compile(
    rf"(?:{_START}[fQπ]|\\pi)\s*{_SUBSCRIPT}\s*\([^()]*(?:[|∣]|\\mid|\\vert)[^()]*\)"
    rf"|{_START}f_\{{[A-Z][^{{}}]*\}}\s*\(|{_START}f_[A-Z]\s*\("
)
_MOMENT_OR_ENTROPY = re.compile(
    rf"(?:{_START}(?:E|𝔼|[Vv]ar|[Cc]ov)|\\(?:E|[Vv]ar|[Cc]ov))(?![a-zA-Z])[\s}}]*{_SUBSCRIPT}\s*[(\[]"
    rf"|{_START}H[\s}}]*[(\[]|{_START}I[\s}}]*\([^()]*;|{_START}(?:D|KL)[^()]{{0,20}}\(.*(?:\\\||\|\|)"
)
_ARITHMETIC = re.compile(r"(?:[\s0-9.+\-−*/×·^(){}\[\]]|\\(?:[dt]?frac|cdot|times|div|%))+")
# Such as I(G) = {X ⊥ Y}, which is about a graph.
_SET_OF_INDEPENDENCES = re.compile(r"(?:\\mathcal\s*\{?)?I\}?(?:_\S+?)?\([^;]*?\)\s*(?:=|\\subset)")
_PERPENDICULAR = re.compile(r"[_^]\s*\{?\s*\\(?:perp|bot)")
_MAY_BE_CLAIM = re.compile(r"[=<>≤≥≠≈∝≡≔≜⊥⫫⟂\\]|_\|")
_LONGEST_PROSE = 400


@dataclass(frozen=True)
class Claimed:
    """One link of a chain, or a whole claim that is no chain, with macros expanded."""

    place: Place
    left: str
    relation: str = ""
    right: str = ""
    first: str = ""  # the first side of its chain, if that is another than `left`
    qualifier: str = ""
    prose: str = ""  # the words that lead up to it
    problem: str = ""  # why it is not to be read
    source: str = ""  # the line of its right side as it was typed, or the whole if it is short

    @property
    def text(self) -> str:
        return f"{self.left} {self.relation} {self.right}".strip()

    @property
    def is_arithmetic(self) -> bool:
        return is_arithmetic(self.left) and is_arithmetic(self.right)


def has_probability(text: str) -> bool:
    """Or a mean, an entropy or an independence."""
    if any(pattern.search(text) for pattern in (_PROBABILITY, _CONDITIONAL, _MOMENT_OR_ENTROPY)):
        return True
    return bool(INDEPENDENCE.search(_PERPENDICULAR.sub("", text)))


def is_arithmetic(text: str) -> bool:
    return bool(_ARITHMETIC.fullmatch(text))


def claims_in(section: Section) -> Iterator[Claimed | Directive]:
    """Each `skip` is obeyed here; other directives keep their place among the claims."""
    finder = _Finder()
    for part in section.parts:
        if isinstance(part, Prose):
            finder.prose = (finder.prose + part.text)[-_LONGEST_PROSE:]
        elif isinstance(part, Mathematics):
            yield from finder.claims(part)
        elif part.text.lower().split()[:1] == ["skip"]:
            finder.skips.append(part.place)
        else:
            yield part


class _Finder:
    def __init__(self) -> None:
        self.prose = ""
        self.skips: list[Place] = []
        self.sides: list[str] = []  # of the chain that a later display may go on with

    def claims(self, mathematics: Mathematics) -> list[Claimed]:
        if mathematics.problem:
            text = " ".join(mathematics.latex.split())
            unread = Claimed(mathematics.place, text[:200], problem=mathematics.problem)
            return [unread] if has_probability(text) else []
        if not _MAY_BE_CLAIM.search(mathematics.latex):
            return []
        statements = statements_in(mathematics)
        is_inline = mathematics.environment == "$"
        claims = [claim for each in statements for claim in self._links(each, is_inline)]
        claims = [replace(c, source=_source_of(c, mathematics, len(claims))) for c in claims]
        if not claims:
            self.prose += mathematics.latex[:_LONGEST_PROSE]
        return self._without_skipped(claims, mathematics) if claims else []

    def _links(self, statement: Statement, is_inline: bool) -> Iterator[Claimed]:
        shared = Claimed(statement.place, "", qualifier=statement.qualifier, prose=self.prose)
        if _SET_OF_INDEPENDENCES.match(statement.text):
            return
        if not statement.links:
            if _is_claim(statement.first):
                yield replace(shared, left=statement.first)
            if not is_inline:
                self.sides = [statement.first]
            return
        earlier = [] if is_inline else self.sides
        sides = [statement.first] if statement.first else earlier
        whole = [*sides, *(link.right for link in statement.links)]
        is_about_probability = any(map(has_probability, whole))
        for link in statement.links:
            if sides and link.right:
                first = sides[0] if len(sides) > 1 else ""
                claim = replace(shared, place=link.place, first=first)
                claim = replace(claim, left=sides[-1], relation=link.relation, right=link.right)
                if has_probability(claim.text) or (is_about_probability and claim.is_arithmetic):
                    yield claim
            sides = [*sides, link.right]
        if not is_inline:
            self.sides = sides

    def _without_skipped(self, claims: list[Claimed], mathematics: Mathematics) -> list[Claimed]:
        """In front of a display it skips the whole of it, and inside, one row."""
        start, cause = mathematics.place, "a comment says `indep: skip`"
        skipped: set[int] = set()
        for skip in self.skips:
            lines = [claim.place.line for claim in claims]
            if skip._replace(line=start.line) == start and skip.line > start.line:
                lines = [line for line in lines if line >= skip.line][:1]
            skipped.update(lines)
        self.skips = []
        return [replace(c, problem=cause) if c.place.line in skipped else c for c in claims]


def _source_of(claimed: Claimed, mathematics: Mathematics, count: int) -> str:
    lines = mathematics.source.split("\n")
    position = claimed.place.line - mathematics.place.line
    is_whole = count == 1 or not 0 <= position < len(lines)
    return " ".join((mathematics.source if is_whole else lines[position]).split())[:_LONGEST_PROSE]


def _is_claim(text: str) -> bool:
    """An independence with its two sides, or relations that are joined by an arrow."""
    if sign := INDEPENDENCE.search(_PERPENDICULAR.sub("", text)):
        return sign.start() > 0 and bool(re.search(r"\w", INDEPENDENCE.sub("", text[sign.end() :])))
    has_relation = re.search(r"\\(?:implies|iff|\w*(?:ight|eft)arrow)|[⇒⇔⟹⟺]|\\text\{\s*iff", text)
    return bool(has_relation) and has_probability(text) and bool(re.search(r"[=<>]|\\[lg]e", text))
