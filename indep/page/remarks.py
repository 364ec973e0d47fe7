"""A teacher's remarks in an exercise, with the mathematics in them set as mathematics."""

import re
from collections.abc import Iterator

from indep.render.blocks import Text
from indep.text.printing.notation import Math, Token
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.lines import without_comment

# As in Markdown, "$5 and $10" is no formula.
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(?! )([^$]+?)(?<! )\$(?!\d)|\\\((.+?)\\\)")
_INDEPENDENT = re.compile(r"_\|\|_|\\(?:indep|ci|Perp)\b|\\perp(?:\s*\\!)*\s*\\perp\b")
_RELATION = re.compile(r"\s*([⊥⫫|≤≥≠≈∝∈∩∪→←⇒])\s*")
_PIECE = re.compile(r"(?P<name>[^\W\d_]+(?:_\d+)?)|(?P<sign>⫫)|[\W\d_]")


def title_and_hints(exercise: Exercise) -> tuple[list[Text], list[Text]]:
    """What stands above the first header line, and the comments from there on."""
    lines = re.split(r"\r\n?|\n", exercise.text)
    above, below = lines[: exercise.first_line - 1], lines[exercise.first_line - 1 :]
    comments = [line[len(without_comment(line)) :] for line in below]
    return _paragraphs(above), _paragraphs(comments)


def _paragraphs(remarks: list[str]) -> list[Text]:
    texts = (remark.lstrip("# \t\ufeff").rstrip() for remark in remarks)
    return [Text(*_parts(text)) for text in texts if text]


def _parts(text: str) -> Iterator[str | Math]:
    end = 0
    for formula in _FORMULA.finditer(text):
        yield text[end : formula.start()]
        yield _typeset(next(filter(None, formula.groups())))
        end = formula.end()
    yield text[end:]


def _typeset(latex: str) -> str | Math:
    """It is not read as a claim, since a title may name any formula, and in any letter case."""
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    known = get_default_latex_context_db()
    known.add_context_category("ours", [MacroTextSpec("frac", "(%s)/(%s)")], prepend=True)
    marked = _INDEPENDENT.sub("⫫", latex)
    if not all(map(known.get_macro_spec, re.findall(r"\\([a-zA-Z]+)", marked))):
        return latex  # the converter would drop the macro, and so change the formula
    text = LatexNodes2Text(known, keep_braced_groups=True).latex_to_text(marked)
    return Math(map(_token, _PIECE.finditer(_RELATION.sub(r" \1 ", text))))


def _token(piece: re.Match[str]) -> Token:
    if piece["sign"]:
        return Token("sign", "_||_")
    return Token("name" if piece["name"] else "words", piece[0])
