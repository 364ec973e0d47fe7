"""Names that stand for other names: another spelling, several run together, or a whole family."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

from indep.text.conventions import (
    SURE_EVENTS,
    as_typeset,
    family_key,
    is_lower_case,
    with_underscore,
)
from indep.text.elaborate.choices import Choices, Option
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.relatives import relatives
from indep.text.elaborate.usage import NameUsage, unprimed
from indep.text.names import in_quotes, listing, lowered, quote, run_together
from indep.text.syntax.entries import relatives_by_subscript

Regrouped = dict[str, tuple[str, ...]]

_MOST_SEPARATE_DOUBTS = 3
_ALL_VARIABLES = ("V", "X", "x")
_ALL_BUT_ONE = re.compile(r"(.+_)\{-(\w+)\}")


def full_stops(usage: NameUsage, declarations: Declarations) -> set[str]:
    """A name may end in a dot. It is a full stop if the name is elsewhere only without it."""
    if not usage.closing:
        return set()
    known = usage.unclosed.union(declarations.words(), declarations.definitions)
    folded = {name.lower() for name in known}
    return {
        name
        for name in usage.closing - known
        if name[:-1].lower() in folded or re.fullmatch(r"[0-9.]+|[^\W\d_]+_?[0-9]+\.", name)
    }


class Regrouper:
    def __init__(self, usage: NameUsage, declarations: Declarations, choices: Choices) -> None:
        self.usage, self.declarations, self.choices = usage, declarations, choices
        self.declared = declarations.declared
        # Declarations, the model's own names and quotes settle what a name is.
        self.open = [
            name
            for name in dict.fromkeys(chain(usage.mentions, sorted(usage.bound)))
            if not (
                name in self.declared or name in usage.exact or name in declarations.partitioned
            )
        ]

    def _is_known(self, name: str) -> bool:
        return name in self.usage.mentions or name in self.declared

    def _is_known_in_either_case(self, name: str) -> bool:
        return self._is_known(name) or self._is_known(name[0].swapcase() + name[1:])

    def respelled(self) -> Regrouped:
        """θ is \\theta. X1 and X_1 may be one variable or two."""
        regrouped: Regrouped = {}
        names = list(chain(self.declared, self.usage.mentions)) if self.open else []
        if not all(map(str.isascii, names)):
            first_spelling = {as_typeset(name): name for name in reversed(names)}
            for name in self.open:
                if (first := first_spelling.get(as_typeset(name), name)) != name:
                    regrouped[name] = (first,)
        twins = {
            name: twin
            for name in self.open
            if (twin := with_underscore(name) or "") in self.usage.mentions
            and twin not in self.declared
        }
        if twins and not self.usage.stand_together(twins, twins.values()):
            name, twin = next(iter(twins.items()))
            apart = Option(f"{name} and {twin} are two variables", f"write `{in_quotes(name)}`")
            if self.choices.pick(apart, Option(f"{name} is {twin}", f"write `{twin}`")):
                regrouped |= {name: (twin,) for name, twin in twins.items()}
        return regrouped

    def split(self) -> Regrouped:
        """XY may be X and Y, if one of those stands elsewhere."""
        candidates = {name: parts for name in self.open if (parts := self._parts(name))}
        uses = Counter(part for parts in candidates.values() for part in parts)
        doubtful = {
            name: parts
            for name, parts in candidates.items()
            if any(map(self._is_known_in_either_case, parts))
            or any(uses[part] > 1 for part in parts)
        }
        if self.declarations.model is not None:  # which has no variable of the whole name
            return {
                name: parts
                for name, parts in doubtful.items()
                if all(part in self.declared or part.upper() in self.declared for part in parts)
            }
        is_few = len(doubtful) <= _MOST_SEPARATE_DOUBTS
        regrouped: Regrouped = {}
        for names in [[name] for name in doubtful] if is_few else [list(doubtful)]:
            name, apart = names[0], listing(doubtful[names[0]])
            more = "" if is_few else ", and so on"
            whole = Option(f"{name} is one variable{more}", f"write `{in_quotes(name)}`")
            parted = Option(f"{name} is {apart}{more}", f"write `{apart}`")
            # Where the readings agree, the verdict prints the first.
            has_all_parts = all(map(self._is_known_in_either_case, doubtful[name]))
            options = (parted, whole) if has_all_parts else (whole, parted)
            if options[self.choices.pick(*options)] is parted:
                regrouped |= {name: doubtful[name] for name in names}
        return regrouped

    def _parts(self, name: str) -> tuple[str, ...]:
        has_value = lowered(name) != name and lowered(name) in self.usage.mentions
        if name in self.usage.with_state or has_value:
            return ()
        parts = run_together(name)
        is_letters = len(name) in (2, 3) and name.isalpha() and name.islower()
        if is_letters and all(map(self._is_known_in_either_case, name)):
            parts = [] if self._is_known(name.upper()) or self._is_known(name.title()) else [*name]
        return tuple(parts) if len(set(parts)) == len(parts) else ()

    def relatives(self) -> Regrouped:
        """pa_y is pa(y), in a model that has y. If it has just one x_2, then pa_2 is pa(x_2)."""
        model, regrouped = self.declarations.model, dict[str, tuple[str, ...]]()
        for name in self.open:
            if model is None or not (named := relatives_by_subscript(name)):
                continue
            kinship, below = named
            centre = [v for v in model.states if below in (v, lowered(v), v.partition("_")[2])]
            if len(centre) == 1:
                regrouped[name] = tuple(relatives(model, kinship, tuple(centre)))
        return regrouped

    def sure_event(self) -> Regrouped:
        """Ω holds no variable to any state."""
        usage = self.usage
        for name in SURE_EVENTS:
            is_variable = name in usage.variables or name in usage.whole or name in usage.with_state
            if name in self.open and not is_variable and lowered(name) not in usage.mentions:
                sure = Option(f"{name} is the sure event", "write 1 for its probability")
                variable = Option(f"{name} is a variable", f"write `{in_quotes(name)}`")
                return {} if self.choices.pick(sure, variable) else {name: ()}
        return {}

    def vectors(self, families: Mapping[str, Sequence[int]]) -> Regrouped:
        """x beside x_1 and x_2 is all of them."""
        regrouped: Regrouped = {}
        for stem in dict.fromkeys(unprimed(name) for name in self.open if "_" not in name):
            value, variable = lowered(stem), stem[0].upper() + stem[1:]
            if stem == value and variable != value and self._is_known(variable):
                continue  # it goes the way of its variable
            for name, members in self._vector(stem, families):
                regrouped[name] = members
        return regrouped

    def _vector(
        self, name: str, families: Mapping[str, Sequence[int]]
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        usage, model, value = self.usage, self.declarations.model, lowered(name)
        endings = self._endings(name, families)
        if not endings:
            if model is not None and name in usage.diminished and name in _ALL_VARIABLES:
                yield name, model.observed
            return
        if usage.states.get(name, set()) - {value} or name in usage.marks or value in usage.marks:
            return
        values = tuple(value + ending for ending in endings)
        members = tuple(name + ending for ending in endings)
        if usage.stand_together({name, value}, {*values, *members, *map(str.capitalize, values)}):
            if name in usage.bold:
                usage.refuse(
                    usage.bold[name],
                    "this could be one variable or several of the numbered ones; list them, "
                    f"as in {name}_{{1:3}}, or write {in_quotes(name)} for one of its own",
                )
            return
        if name != value and not any(map(self._is_known, members)):
            members = values
            if name not in usage.bold and not self._means_all(name, values):
                return
        yield name, members
        if name != value and value not in usage.variables:
            yield value, values
        for primes in ("'", "''"):
            if self._is_known(value + primes) or value + primes in usage.bound:
                yield value + primes, tuple(member + primes for member in values)

    def _means_all(self, name: str, values: Collection[str]) -> bool:
        """Beside X, the names x_1 and x_2 may be its parts, or else its states."""
        if name in self.usage.with_state:
            return False
        alone = Option(f"{name} is one variable", f"write `{in_quotes(name)}`")
        together = Option(
            f"{name} is {listing(values, 4)}", f"write `{listing(values)}` for {name}"
        )
        return bool(self.choices.pick(alone, together))

    def _endings(self, name: str, families: Mapping[str, Sequence[int]]) -> list[str]:
        """The subscripts of a family of two or more, or those of x_i and x_{-i}."""
        for joint in "_^":
            numbers = families.get(family_key(name + joint), ())
            if len(numbers) > 1:
                return [f"{joint}{number}" for number in numbers]
        for other in self.usage.mentions if self.usage.needs_families else ():
            parts = _ALL_BUT_ONE.fullmatch(other)
            if parts and parts[1].lower() == f"{name.lower()}_":
                return [f"_{parts[2]}", f"_{{-{parts[2]}}}"]
        return []


def describe(regrouped: Regrouped, declared: Regrouped) -> Iterator[str]:
    for name, parts in regrouped.items():
        if name in declared:
            continue
        if (
            len(parts) > 1
            and "'" not in name
            and not (is_lower_case(name) and name.upper() in regrouped)
        ):
            yield f"Read {quote(name)} as {listing(parts, 6)}."
