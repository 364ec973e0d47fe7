"""What books leave unsaid about indices: that there is no z_0, and that i is not j."""

from collections.abc import Collection, Sequence
from itertools import pairwise, permutations

from indep.kernel.core.sizes import Index, Span
from indep.text.elaborate.choices import Choices, Option
from indep.text.sizes.mentions import Mention, looks_back, mentions_in
from indep.text.sizes.roles import Roles
from indep.text.sizes.surface import key_of
from indep.text.syntax import tree

_MOST_POSITIONS = 4  # each order of them is a case

_DIFFERENT = Option(
    "different index letters name different variables",
    "order them with ranges, as in `for j = 1..N, i = 1..j-1`",
)
_PERHAPS_EQUAL = Option(
    "two index letters may name one variable",
    "give each its whole range, as in `for i = 1..N, j = 1..N`",
)


def check_first_terms(
    claim: tree.Claim, known: Sequence[Mention], vectors: Collection[str]
) -> None:
    """Beside z_{1:T}, the p(z_t | z_{t-1}) of a product from 1 is mostly meant as p(z_1) there.

    `known` has the mentions by which the writer shows that a member exists.
    """
    whole = {mention.key for mention in mentions_in(claim).mentions if mention.is_range}
    names = (node for node in tree.walk(claim) if isinstance(node, tree.Name))
    whole |= {key_of(name) + "_" for name in names if not name.subscripts and name.stem in vectors}
    for ranged in (node for node in tree.walk(claim) if isinstance(node, tree.Ranged)):
        for mention in filter(looks_back, mentions_in(ranged).mentions):
            first = mention.first
            if first is None or first.letter or first.offset > 0 or mention.key not in whole:
                continue
            starts = (other.first for other in known if other.key == mention.key)
            if any(start and not start.letter and start <= first for start in starts):
                continue
            stem, counter = mention.name.stem, ranged.span.counter
            start = first.offset - mention.written[0].offset
            member = f"{stem}{first}" if first.offset == 0 else f"{stem}{{{first}}}"
            raise mention.name.at.error(
                f"at {counter} = {start} this is {member}, which is named nowhere else; if there "
                f"is none, write the terms before {counter} = {2 * start - first.offset} apart, "
                rf"as in p(z_1) \prod_{{t=2}}^T p(z_t | z_{{t-1}}); if there is, name it, as in "
                "p(z_{1:T} | z_0)"
            )


def check_next_member(premises: Sequence[Mention], claims: Sequence[Mention], roles: Roles) -> None:
    """What a book supposes of x_{1:N} it mostly supposes at every N, and so of x_{N+1} too."""
    for mention in claims:
        last = mention.last
        if last is None or last.letter not in roles.sizes or last.offset <= 0:
            continue
        ends = [other.last for other in premises if other.key == mention.key]
        is_short = all(end and end.letter in ("", last.letter) and end < last for end in ends)
        if Index(last.letter) in ends and is_short:
            stem = mention.name.stem
            raise mention.name.at.error(
                f"the premises end at {stem}{last.letter}; if they hold of this one too, "
                f"write them up to {last}; if not, add the premise P({stem}{{{last}}}) >= 0"
            )


def with_positions_apart(
    claim: tree.Claim, mentions: Sequence[Mention], roles: Roles, choices: Choices
) -> tree.Claim:
    """p(x_i, x_j) may be meant only where i is not j. That is the claim in each order of them."""
    if any(isinstance(node, tree.Statement) for node in tree.walk(claim)):
        return claim  # an independence that may have a variable on both sides is refused
    by_family: dict[str, dict[str, Index]] = {}
    for mention in mentions:
        is_one = not (mention.is_range or mention.is_counted)
        if is_one and mention.first and roles.positions_in([mention]):
            by_family.setdefault(mention.key, {}).setdefault(mention.first.letter, mention.first)
    indices = max(by_family.values(), key=len, default={}).values()
    if len(indices) > _MOST_POSITIONS:
        raise claim.at.error(f"some of these indices may be equal; {_DIFFERENT.choice}")
    if len(indices) < 2 or not choices.pick(_PERHAPS_EQUAL, _DIFFERENT):
        return claim
    cases = []
    for order in permutations(indices):
        case = claim
        for earlier, later in pairwise(order):
            case = tree.EachOf(claim.at, Span("", earlier.plus(1), later), case)
        cases.append(case)
    return tree.Connected(claim.at, "and", tuple(cases))
