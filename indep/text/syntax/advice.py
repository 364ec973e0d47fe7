"""The likely fix for text that cannot be read."""

import re

from indep.text.names import QUOTED_NAME

_INDEPENDENCE = "write an independence as X _||_ Y | Z"
# Tried in order on the text from the fault onwards, where the parser wanted the given thing.
_AT_FAULT = [
    ("=", r"->|→|<-|←", "give a graph in a `model` line"),
    (
        "",
        r"(?i:(?:are\s+)?i\.?i\.?d\b)|distributed",
        "that many variables have one law cannot be said; if it is not needed, write "
        "`X_1, ..., X_n are independent`",
    ),
    ("_||_", r"(?i:.{0,80}\bindependent\b)|\|\|", _INDEPENDENCE),
    ("}", r"<|≤", r"give each index its ends, as in \sum_{j=2}^{4} \sum_{i=1}^{j-1}"),
    ("P(...)", "∑|∏", r"say what it runs over, as in \sum_x"),
    ("", r"given\b", "write the bar | for `given`"),
    (")", "/", "the bar of a conditional is |, and not /"),
    ("", r"(?<=\))\.\s*[Pp(]", "write a product with a space or *"),
    ("", r"(?<==)=", "write one ="),
    ("", r"\?", "for the value of an expression, use prob()"),
    ("", r"(?<=\d),\d", "write a decimal with a point, as in 0.5"),
    ("", r"[0-9]+\.[0-9]+\.\.\.|(?<=[0-9])…", "for a rounded number, write ≈ and no dots"),
    ("the end", "&", "join claims with `and`"),
    ("=", "[∩∪]", "events stand inside P(...), as in P(A ∩ B) = 0"),
    ("", rf'(?!{QUOTED_NAME})["“]', "this quotation mark is never closed"),
    ("_||_", "=", "a state can be fixed only behind the bar, as in X _||_ Y | Z=1"),
    ("_||_", r"(?i:indep|is\b|\()", _INDEPENDENCE),
    ("an edge", r"-\s*$", "put the graph in quotes, or the shell takes > for a redirection"),
    (
        "an edge",
        r"-|=+>",
        "an edge is ->, <-, <-> or --; a name with a hyphen goes in double quotes",
    ),
    ("the end", ",", "join claims with `and`, and give ranges as `for i = 1..5`"),
    ("", r"\*", "write a power as a^2"),
    (")", r"_\||⊥", "put the whole statement in the brackets, as in (X _||_ Y | Z)"),
    ("the end", r"\|", "put the whole statement in the brackets, as in (X _||_ Y | Z)"),
    ("", r"_\||[⊥;]", "join claims with `and`"),
    ("a name", r"![^\W\d]", "write a complement as ¬B"),
    (")", r"[-+]\s*\w", "an event compares one variable with a state, as in P(X > 1)"),
    ("", "…", r"write a long product as \prod_{i=1}^{5}, and a row of variables as X_{1:5}"),
]


def advice(text: str, offset: int, wanted: str) -> str | None:
    if not text[offset:].strip():
        return "a claim has two sides. For the value of one, use prob()" if wanted == "=" else None
    for thing, pattern, fix in _AT_FAULT:
        if thing in wanted and re.compile(pattern).match(text, offset):
            return fix
    if re.search(r"[^\W_].$|\w \w$", text[max(0, offset - 2) : offset + 1]):
        return "a name or state with spaces or other signs goes in double quotes"
    return None
