"""How a question uses its names, as the first pass sees it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, NoReturn

from indep.text.conventions import OneState
from indep.text.elaborate.indices import Indices
from indep.text.names import lowered
from indep.text.syntax import tree
from indep.text.syntax.source import Place, Source

Locator = Callable[[], AbstractContextManager[None]]  # it puts a line's place before an error


def unprimed(name: str) -> str:
    return name.replace("'", "")


class EventSign(NamedTuple):
    """Something in a line that shows names to be events."""

    strength: OneState
    names: tuple[str, ...]  # unless each of these can be an event, the sign says nothing
    beside: tuple[str, ...] = ()  # these are then events too, where they can be
    impossible_at: Place | None = None  # a premise that cannot hold unless they are
    size: int | None = None  # k, if a premise says that one name has the probability 1/k
    by_number: bool = True  # and not by the notation of sets


@dataclass
class NameUsage:
    mentions: Counter[str] = field(default_factory=Counter)  # wherever a variable could stand
    variables: set[str] = field(default_factory=set)  # surely no lower-case value
    exact: set[str] = field(default_factory=set)  # never respelled or split
    quoted: set[str] = field(default_factory=set)
    bold: dict[str, Place] = field(default_factory=dict)
    whole: set[str] = field(default_factory=set)  # in a way that only a variable can be used
    general: set[str] = field(default_factory=set)  # after "for all"
    bound: set[str] = field(default_factory=set)  # by a sum, a range or "for all"
    with_state: set[str] = field(default_factory=set)  # as X is in X=1
    variants: dict[str, tree.Name] = field(default_factory=dict)  # as ỹ is of y
    diminished: set[str] = field(default_factory=set)  # used as a set, as V is in V ∖ X
    together: set[frozenset[str]] = field(default_factory=set)  # in a probability or a statement
    paired: set[str] = field(default_factory=set)  # as x' is, where x is in the same probability
    further: set[str] = field(default_factory=set)  # the primes of each "X"'

    states: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    literal: set[str] = field(default_factory=set)  # states that are surely named ones
    measured: dict[tuple[str, str], OneState] = field(default_factory=dict)  # X=x, by a number
    marks: defaultdict[str, dict[str, Place]] = field(default_factory=lambda: defaultdict(dict))

    contexts: set[tuple[str, str]] = field(default_factory=set)  # as Z=z is in X _||_ Y | Z=z
    sole_conditions: dict[str, Place] = field(default_factory=dict)  # alone behind such a bar
    numerals: dict[str, Place] = field(default_factory=dict)  # numbers that stand as variables

    compared: list[tuple[str, ...]] = field(default_factory=list)  # the bare names of each chain
    event_signs: list[EventSign] = field(default_factory=list)
    added_up: set[str] = field(default_factory=set)  # stems, of which each term has one member
    summed_letters: set[tuple[str, str]] = field(
        default_factory=set
    )  # stem and index, of sum_k C_k
    letters: dict[tuple[str, str], tree.Chance] = field(default_factory=dict)  # with parameters
    # By letter: what it has before the bar, and the lines in which it stands.
    outcomes: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    lines_of: defaultdict[str, set[Source]] = field(default_factory=lambda: defaultdict(set))
    unnamed_letters: set[str] = field(default_factory=set)  # somewhere not as in f_X(x)
    conditioned_letters: set[str] = field(default_factory=set)  # as f is, in f(y | x) or f_X(x)
    first_arguments: dict[str, tuple[tree.Group, Indices]] = field(default_factory=dict)
    closing: set[str] = field(default_factory=set)  # names that end a line with a dot
    unclosed: set[str] = field(default_factory=set)  # every other name and state
    summed: set[str] = field(default_factory=set)
    integrated: set[str] = field(default_factory=set)
    numeric: set[str] = field(default_factory=set)  # as a number in a mean
    quoted_numbers: set[str] = field(default_factory=set)
    given_in_means: set[str] = field(default_factory=set)
    outside_means: set[str] = field(default_factory=set)  # wherever a variable is no number
    numeric_at: dict[str, Place] = field(default_factory=dict)
    letters_in_entropies: dict[str, Place] = field(default_factory=dict)  # the p and q of H(p, q)
    raised_in_means: set[type] = field(default_factory=set)  # the kinds of node with a power there
    averaged_letters: set[str] = field(default_factory=set)  # as in E[f(X)], with no logarithm
    inclusions: list[tuple[list[str], Place]] = field(default_factory=list)  # as A ⊆ B
    in_probabilities: set[str] = field(default_factory=set)
    widths_of_f: set[int] = field(default_factory=set)  # how many variables it takes
    has_mean: bool = False
    has_premise: bool = False
    relations: set[str] = field(default_factory=set)
    has_entropy: bool = False
    has_natural_logarithm: bool = False
    needs_families: bool = False  # some range is that of a family

    located: dict[Source, Locator] = field(default_factory=dict)

    @property
    def has_density_f(self) -> bool:
        """Too common a name for a function to be taken for a probability without more ado."""
        if "f" in self.conditioned_letters:
            return True
        if "f" in self.averaged_letters:
            return False
        weighs_mean = bool(self.integrated) and (self.has_mean or self.has_entropy)
        has_margins = len(self.widths_of_f) > 1  # as in f(x, y) = f(x) f(y)
        return self.outcomes.keys() == {"f"} and (weighs_mean or has_margins)

    @property
    def has_only_equations(self) -> bool:
        return self.relations <= {"=", "∝"}

    def refuse(self, at: Place, cause: str) -> NoReturn:
        """For a fault that shows only once the whole question has been seen."""
        with self.located.get(at.source, nullcontext)():
            raise at.error(cause)

    def fix(self, names: Iterable[str]) -> None:
        """These are variables, whatever they look like."""
        names = list(names)
        self.mentions.update(names)
        self.variables.update(names)

    def side_by_side(self, names: Collection[str]) -> None:
        """The entries of one probability or statement."""
        entries = frozenset(names)
        if len(entries) < 2:
            return
        self.together.add(entries)
        for name in entries:
            if "'" in name and unprimed(name) in entries:
                self.paired.add(name)
            if (value := lowered(name)) != name and value in entries:
                self.variables.add(value)

    @cached_property
    def _groups_with(self) -> dict[str, list[frozenset[str]]]:
        groups = defaultdict(list)
        for group in self.together:
            for name in group:
                groups[name].append(group)
        return groups

    def stand_together(self, first: Collection[str], second: Collection[str]) -> bool:
        """Whether one of the first and another of the second share a probability or a statement."""
        firsts, seconds = set(first), set(second)
        groups = {id(group): group for name in firsts for group in self._groups_with.get(name, ())}
        shared = ((firsts & group, seconds & group) for group in groups.values())
        return any(others and len(names | others) > 1 for names, others in shared)

    def count_lone_names(self, declared: Collection[str]) -> int:
        counts: Counter[str] = Counter()
        for name, count in self.mentions.items():
            counts[lowered(unprimed(name))] += count + (name in declared)
        return sum(count == 1 for count in counts.values())
