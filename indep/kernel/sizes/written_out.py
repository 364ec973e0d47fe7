"""The ordinary question at one size and one DAG. This is what a question about every size means."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import Claim, Equation, Names, Probability
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question, Trait, names_new_state
from indep.kernel.core.rule import Outcome, Rule, expect_type
from indep.kernel.core.sizes import Index, Sizes
from indep.kernel.sizes.graphs import edges_at, field, network
from indep.kernel.sizes.members import Difference, Members, Stretch, index_at, members_of
from indep.kernel.sizes.order import Order, order_of
from indep.kernel.sizes.rewriting import (
    continuous_among,
    in_variables,
    says_nothing,
    unrolled,
)

Parents = Mapping[str, Names]


@dataclass(frozen=True)
class AtSize(Rule):
    """A refutation: at these values of the letters, and with this DAG, the claim fails.

    `Judgement` writes that question out, and checks `proof` as a refutation of it. One size shows
    nothing of the others, so this is never a step of a proof.
    """

    name, needs = "at_size", Trait.SIZES
    values: Mapping[str, int]
    parents: Parents | None
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        raise CertificateError("one size can refute a claim, but it proves none")


def sizes_of(goal: Question) -> Sizes:
    return expect_type(goal.setting.sizes, Sizes, "the question has no sizes")


def is_allowed(sizes: Sizes, values: Mapping[str, int]) -> bool:
    """Whether each letter has a value, and the question is asked at those."""
    if values.keys() != set(sizes.free):
        return False
    fixed = [(Index(letter), Index("", value)) for letter, value in values.items()]
    return order_of(sizes).given(*fixed, *((high, low) for low, high in fixed)).possible


def written_out(
    question: Question, values: Mapping[str, int], parents: Parents | None, budget: Budget
) -> Question:
    sizes, setting = sizes_of(question), question.setting
    require(is_allowed(sizes, values), "the question is not asked at these sizes")
    size = OneSize(sizes, values, parents, budget)
    premises = [size.claim(premise) for premise in question.premises]
    members = (name for stem in sizes.families for name in size.family(stem))
    continuous = continuous_among(members, setting)
    finite = Question(
        size.claim(question.claim),
        tuple(premise for premise in premises if not says_nothing(premise)),
        replace(setting, sizes=None, model=size.model(setting.states), continuous=continuous),
    )
    # A named state exists at each size, as the rules suppose, even if only an empty range has it.
    chances = (Probability((event,)) for event in question.events)
    truisms = (Equation(chance, chance) for chance in chances)
    return finite.about(finite.claim, (t for t in truisms if names_new_state(t, finite)))


class OneSize:
    def __init__(
        self, sizes: Sizes, values: Mapping[str, int], parents: Parents | None, budget: Budget
    ) -> None:
        self.sizes, self.budget, self.parents = sizes, budget, parents or {}
        self.values = {letter: Index("", value) for letter, value in values.items()}
        self.order = Order()  # no letter is left once the values are put in
        require((parents is None) == (sizes.dag is None), "a DAG is given just if one is asked of")
        if sizes.dag is not None:
            self._check_dag(self.family(sizes.dag))

    def _check_dag(self, names: list[str]) -> None:
        require(self.parents.keys() == set(names), "the DAG has other variables")
        earlier: set[str] = set()
        for name in names:
            self.budget.spend(1 + len(self.parents[name]))
            require(earlier.issuperset(self.parents[name]), "a parent comes after its child")
            earlier.add(name)

    def family(self, stem: str) -> list[str]:
        return self._listed(Stretch(stem, *self.sizes.families[stem]))

    def claim(self, claim: Claim) -> Claim:
        whole = unrolled(claim, self.order, self.sizes, self.budget, self.values)
        return in_variables(whole, self.variables, self.budget)

    def variables(self, name: str) -> list[str]:
        members = members_of(name, self.sizes)
        return [name] if members is None else self._listed(members)

    def _number(self, index: Index) -> int:
        letter, number = index_at(index, self.values)
        require(not letter, "a letter has no value")
        return number

    def _listed(self, members: Members) -> list[str]:
        if isinstance(members, Difference):
            removed = {name for part in members.removed for name in self._listed(part)}
            return [name for name in self._listed(members.whole) if name not in removed]
        if isinstance(members, Stretch):
            first, last = map(self._number, self.sizes.families[members.stem])
            first, last = (
                max(first, self._number(members.first)),
                min(last, self._number(members.last)),
            )
            self.budget.spend(max(1, last - first))
            return [f"{members.stem}{number}" for number in range(first, last + 1)]
        centre = f"{members.stem}{self._number(members.centre)}"
        require(centre in self.parents, "a variable with relatives is not in the DAG")
        related = self._related(members.kinship, centre) - {centre}
        return [name for name in self.family(members.stem) if name in related]

    def _related(self, kinship: str, centre: str) -> set[str]:
        parents = self.parents
        self.budget.spend(len(parents) ** 2)
        children = {name: [c for c in parents if name in parents[c]] for name in parents}
        near = {*parents[centre], *children[centre]}
        descendants = set(ancestors(children, [centre]))
        related = {
            "pa": set(parents[centre]),
            "ch": set(children[centre]),
            "ne": near,
            "mb": near.union(*(parents[child] for child in children[centre])),
            "an": set(ancestors(parents, [centre])),
            "de": descendants,
            "nondescendants": set(parents) - descendants,
            "nd": set(parents) - descendants - set(parents[centre]),
        }
        return related[kinship]

    def model(self, states: Mapping[str, Names]) -> Model | None:
        template = self.sizes.template
        if template is None:
            return None
        names = [*template.others, *(n for stem in self.sizes.families for n in self.family(stem))]
        pairs = []
        for edges in template.edges:
            for ends in edges_at(edges, self.values, self.sizes, self.budget):
                tails, heads = map(self.variables, ends)
                self.budget.spend(len(tails) * len(heads))
                pairs += [(tail, head) for tail in tails for head in heads]
        if template.directed:
            return network(names, pairs, states)
        return field(names, pairs, states, self.budget)
