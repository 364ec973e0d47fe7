"""The notation of one section. Books declare nothing, so the declarations are made for them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any, cast

from indep.api.arguments import text_without_model
from indep.api.readings import question_in, reasonable
from indep.documents.parts import Directive, Place
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import And
from indep.kernel.core.question import Question
from indep.kernel.wellformed import check_question
from indep.proofreading.claims import Claimed
from indep.proofreading.line import USUAL, Letter, Line, is_weighted_by_q, names_in
from indep.proofreading.plainer import plainer
from indep.text.names import BUILT_IN
from indep.text.reading import with_hints
from indep.text.syntax import tree
from indep.text.syntax.claims import parse_claim_text, parse_expression_text
from indep.text.syntax.headers import header_word

_DEFINES = re.compile(r":=|[≡≔≜]|\\(?:equiv|triangleq|coloneqq?|doteq|defeq)")
_ANY_DAG = re.compile(r"add the line `(dag [^`]*)`")
_NORMALISERS = ("alpha", "α", "alpha'", "α'")
# Names that have a meaning, and so are not for a book to choose.
FIXED = re.compile(r"(?:log|ln|exp|sqrt|max|min|arg|sin|cos|det|tr|sum|prod|KL|[0-9])\w*|[deDN]|pi")


class Notation:
    def __init__(self, clock: Budget) -> None:
        self.clock = clock
        self.headers: list[str] = []
        self.rounded: set[Fraction] = set()  # the decimals that were seen to be rounded ones
        self._declared: set[str] = set()  # the stems that the header lines define
        self._abbreviations: dict[tree.Name, Line] = {}
        self._aliases: dict[object, str] = {}

    @property
    def has_model(self) -> bool:
        return any(map(_is_model, self.headers))

    def declare(self, directive: Directive) -> None:
        word = header_word(directive.text)
        if word is None:
            raise InputError(
                "after `indep:` comes `skip`, `assume CLAIM`, or a header line "
                "such as `model A -> B` or `binary X`"
            )
        self.headers.append(directive.text)
        if not re.search(r"[_^]\s*\{", directive.text):  # sizes are read only beside a claim
            text_without_model([("", line) for line in self.headers], [], False)
        if word[0] in ("function", "constant", "let"):
            heads = re.sub(r"\([^()]*\)|=.*", "", directive.text[word[1] :])
            self._declared.update(re.findall(r"[^\W_]+", heads))

    def parse(self, claimed: Claimed, *, abbreviate: bool = True) -> Line:
        relation = "=" if _DEFINES.fullmatch(claimed.relation) else claimed.relation
        text = f"{claimed.left} {relation} {claimed.right} {claimed.qualifier}"
        node = parse_claim_text(plainer(text))
        if not (isinstance(node, tree.Chain) and _is_scaled(node)):
            return self.line_of(node, abbreviate)
        # The factor of a proportion is free of what stands before the bar of a conditional.
        first = parse_expression_text(plainer(claimed.first)) if claimed.first else node.first
        link = node.links[0]
        if _is_conditional(link.right) and not _is_conditional(first):
            node = tree.Chain(node.at, link.right, (replace(link, right=node.first),))
        elif not isinstance(first, tree.Chance) and not _is_conditional(node.first):
            if not isinstance(first, tree.Call):
                raise InputError("it is not plain what the factor of the proportion may depend on")
            links = (replace(link, free_of=link.free_of or first.arguments),)
            node = replace(node, links=links)
        elif claimed.first and isinstance(first, tree.Chance):
            node = tree.Chain(node.at, first, (tree.Link(node.at, "∝", node.first), link))
            return replace(self.line_of(node, abbreviate), is_in_chain=True)
        return self.line_of(node, abbreviate)

    def line_of(self, node: tree.Claim, abbreviate: bool = True) -> Line:
        """One letter is the probability. Any other, like any unknown name, is some function."""
        node = _mapped(node, _with_products_apart, tree.Moment)
        chances = [part for part in tree.walk(node) if isinstance(part, tree.Chance)]
        conditioned = {chance.letter for chance in chances if chance.given}
        letters = [
            _letter(chance)
            for chance in chances
            if chance.letter in ("P", "q", *conditioned) or chance.names_variables
        ]
        letter = USUAL if USUAL in letters else next(iter(letters), None)
        kept = set(letters) if is_weighted_by_q(node) else set()
        variables, headers, places = _variables_in(node), list[str](), list[Place]()
        counters = {part.counter for part in tree.walk(node) if isinstance(part, tree.Span)}
        for part in tree.walk(node):
            if isinstance(part, tree.Over):
                counters |= {name.text for name in names_in(part.binders)}

        def declared(part: tree.Node) -> tree.Node:
            nonlocal letter
            if isinstance(part, tree.Chance) and _letter(part) != letter:
                if part.letter in self._declared or _letter(part) in kept:
                    return part
                return self._as_function(_as_call(part), headers)
            if not isinstance(part, tree.Call) or not self._is_free(part, variables, counters):
                return part
            body = self._abbreviations.get(part.name) if abbreviate else None
            if body and (letter is None or body.letter in (None, letter)):
                headers.extend(body.headers)
                places.extend(body.definitions)
                letter = letter or body.letter
                return part
            return self._as_function(part, headers)

        node = _mapped(node, declared, tree.Chance, tree.Call)
        return Line(
            node, tuple(dict.fromkeys(headers)), letter, False, len(set(letters)) > 1, tuple(places)
        )

    def _is_free(self, call: tree.Call, variables: set[str], counters: set[str]) -> bool:
        """Whether it can be any function. What varies with a summed name cannot be one."""
        name, stem = call.name, call.name.stem.rstrip("_^")
        if stem in self._declared or FIXED.fullmatch(name.text):
            return False
        labels = {part.text for part in tree.walk(name) if isinstance(part, tree.Label)}
        if labels & counters:
            return False
        if call.arguments is not None:
            return name.text not in BUILT_IN
        is_variable = not variables.isdisjoint(map(str.lower, {stem, *stem, *labels}))
        return not is_variable and name.text not in (*_NORMALISERS, *counters)

    def _as_function(self, call: tree.Call, headers: list[str]) -> tree.Call:
        """One name on other variables is taken for another function, so nothing is lost."""
        entries = call.arguments.entries if call.arguments else ()
        key = call.name, tuple(map(_variable_of, entries))
        if key not in self._aliases:
            labels = (part.text for part in tree.walk(call.name) if isinstance(part, tree.Label))
            alias = re.sub(r"\W", "", call.name.stem + "".join(labels)) or "f"
            while alias in self._aliases.values() or alias in BUILT_IN:
                alias += "'"
            self._aliases[key] = alias
        alias = self._aliases[key]
        headers.append(f"{'function' if call.arguments else 'constant'} {alias}")
        return replace(call, name=tree.Name(call.at, alias))

    def defined_by(self, claimed: Claimed) -> tree.Call | None:
        """The name that a formula such as m(b) = ... or Z = ... has alone on its left."""
        if claimed.relation != "=" and not _DEFINES.fullmatch(claimed.relation):
            return None
        try:
            head = parse_expression_text(claimed.left)
        except InputError:
            return None
        is_name = isinstance(head, tree.Call) and head.name.stem.rstrip("_") not in self._declared
        return cast(tree.Call, head) if is_name else None

    def define(self, head: tree.Call, claimed: Claimed) -> bool:
        """Whether later lines can have the name written out."""
        self._abbreviations.pop(head.name, None)
        entries = head.arguments.entries if head.arguments else ()
        if claimed.qualifier or not all(isinstance(entry, tree.Name) for entry in entries):
            return False
        try:
            body = parse_claim_text(plainer(f"{claimed.right} = 0"))
            line = self.line_of(body)
        except InputError:
            return False
        calls = [part.name for part in tree.walk(body) if isinstance(part, tree.Call)]
        if line.has_other_letters or not all(name in self._abbreviations for name in calls):
            return False
        definition = f"let {claimed.left} = {plainer(claimed.right)}"
        self._abbreviations[head.name] = replace(
            line,
            headers=(*line.headers, definition),
            definitions=(*line.definitions, claimed.place),
        )
        return True

    def questions(self, line: Line, premises: Sequence[Line] = ()) -> list[Question]:
        """One for each reasonable reading. A model holds of the lines that are about it."""
        try:
            return self._questions(self.headers, line, premises)
        except InputError as error:
            if dag := _ANY_DAG.search(str(error)):
                return self._questions(
                    [*self.headers, _dag_of(line.node) or dag[1]], line, premises
                )
            others = [text for text in self.headers if not _is_model(text)]
            if others == self.headers or "unknown variable" not in str(error):
                raise
            return self._questions(others, line, premises)

    def _questions(
        self, headers: list[str], line: Line, premises: Sequence[Line]
    ) -> list[Question]:
        needed = dict.fromkeys(header for each in (*premises, line) for header in each.headers)
        stated: list[object] = [*headers, *needed, *(premise.node for premise in premises)]
        text = text_without_model(
            [("", each) for each in stated], [("", line.node)], False, budget=self.clock
        )
        questions = []
        for reading in reasonable(text.readings(), lambda _: (), self.clock.timeout):
            question = question_in(reading)
            if line.is_in_chain:
                if not isinstance(question.claim, And):
                    raise InputError("it is not plain what the factor may depend on")
                question = question.about(question.claim.parts[-1])
            with with_hints(question.setting):
                check_question(question, Budget())
            questions.append(question)
        return questions


def _is_model(header: str) -> bool:
    word = header_word(header)
    return word is not None and word[0] == "model"


def _is_conditional(node: tree.Expression) -> bool:
    return isinstance(node, tree.Chance) and node.given is not None


def _is_scaled(chain: tree.Chain) -> bool:
    calls = (part for part in tree.walk(chain) if isinstance(part, tree.Call))
    return chain.links[0].relation == "∝" or any(
        call.arguments is None and call.name.text in _NORMALISERS for call in calls
    )


def _dag_of(node: tree.Claim) -> str | None:
    """Parents with no model are those of any DAG on the family."""
    stems = [
        name.stem for p in tree.walk(node) if isinstance(p, tree.Relatives) for name in names_in(p)
    ]
    ends: list[tree.Subscript] = [
        p.last for p in tree.walk(node) if isinstance(p, tree.IndexRange | tree.Span)
    ]
    ends += [
        p.end.subscripts[0] for p in tree.walk(node) if isinstance(p, tree.Row) and p.end.label
    ]
    sizes = [end.text for end in ends if isinstance(end, tree.Label)]
    return f"dag {stems[0]}{{1:{sizes[0] if sizes else 'N'}}}" if stems else None


def _letter(chance: tree.Chance) -> Letter:
    return chance.letter, chance.parameter


def _as_call(chance: tree.Chance) -> tree.Call:
    """Its primes tell how many variables stand before the bar: q(x | y) is not q(x, y)."""
    given = chance.given.entries if chance.given else ()
    stem = f"{chance.letter}_{chance.parameter}".rstrip("_")
    name = tree.Name(chance.at, stem, primes="'" * len(chance.events.entries))
    arguments = tree.Group(chance.at, (*chance.events.entries, *given))
    return tree.Call(chance.at, name, arguments)


def _stem(name: tree.Name) -> str:
    return re.split("[_^']", name.stem)[0].lower()


def _variables_in(node: tree.Claim) -> set[str]:
    """What stands in a probability; and in a mean the capitals, or else the late letters."""
    listed = names_in([part for part in tree.walk(node) if type(part) is tree.Group])
    moments = [part.parts for part in tree.walk(node) if isinstance(part, tree.Moment)]
    numbers = [p.name for p in tree.walk(moments) if isinstance(p, tree.Call) and not p.arguments]
    capitals = [name for name in numbers if name.stem[:1].isupper()]
    late = [name for name in numbers if re.fullmatch("[h-z]", _stem(name))]
    return set(map(_stem, [*listed, *(capitals or late)]))


def _with_products_apart(moment: tree.Node) -> tree.Node:
    """In a mean, aX and XY are products."""

    def apart(call: tree.Node) -> tree.Node:
        if not isinstance(call, tree.Call) or call.arguments or call.name.subscripts:
            return call
        if not re.fullmatch("[a-c]?[A-Z]{1,3}|[u-z]{2,3}", call.name.stem):
            return call
        letters = [tree.Call(call.at, tree.Name(call.at, letter)) for letter in call.name.stem]
        factors = tuple((1, letter) for letter in letters)
        return tree.Factors(call.at, factors) if len(letters) > 1 else call

    assert isinstance(moment, tree.Moment)
    bases = (part.base for part in tree.walk(moment) if isinstance(part, tree.Power))
    if any(apart(base) is not base for base in bases):
        return moment  # XY^2 is not the square of a product
    return replace(moment, parts=_mapped(moment.parts, apart, tree.Call))


def _variable_of(entry: tree.Entry) -> object:
    name = entry.name if isinstance(entry, tree.Stated | tree.Marked) else entry
    if not isinstance(name, tree.Name):
        return name
    return name.stem.rstrip("'").lower(), name.subscripts


def _mapped(node: Any, change: Callable[[tree.Node], tree.Node], *kinds: type[tree.Node]) -> Any:
    """The tree with each outermost node of those kinds changed."""
    if isinstance(node, kinds):
        return change(node)
    if isinstance(node, tree.Node):
        parts = {f.name: getattr(node, f.name) for f in fields(node) if f.compare}
        return replace(node, **{key: _mapped(part, change, *kinds) for key, part in parts.items()})
    return tuple(_mapped(part, change, *kinds) for part in node) if type(node) is tuple else node
