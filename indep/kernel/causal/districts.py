"""A network as its observed variables see it: the latent projection, and its districts."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Intervention, Names
from indep.kernel.core.model import Model


def parents_first(parents: Mapping[str, Sequence[str]], names: Iterable[str]) -> list[str]:
    """The names and their ancestors, each after its parents."""
    order: list[str] = []
    seen: set[str] = set()
    stack = [("", iter(names))]
    while stack:
        for name in stack[-1][1]:
            if name not in seen:
                seen.add(name)
                stack.append((name, iter(parents[name])))
                break
        else:
            order.append(stack.pop()[0])
    return order[:-1]


class Projection:
    """The observed ancestors of some variables.

    `parents` are reached through hidden variables alone, and so are `causes`: the hidden variables
    with no hidden parent. Two variables are confounded exactly if they share a cause.
    """

    def __init__(self, model: Model, names: Iterable[str], budget: Budget) -> None:
        hidden, above = model.hidden, model.parents
        self.parents: dict[str, Names] = {}
        self.causes: dict[str, Names] = {}
        ancestry, unpaid = parents_first(above, names), 0
        for name in ancestry:
            parents, causes = above[name], list[str]()
            if not hidden.isdisjoint(parents):
                observed = [parent for parent in parents if parent not in hidden]
                for parent in parents:
                    if parent in hidden:
                        observed += self.parents[parent]
                        causes += self.causes[parent] or (parent,)
                parents = tuple(dict.fromkeys(observed))
                unpaid += len(observed) + len(causes)
                if unpaid > 10_000:
                    budget.spend(unpaid)
                    unpaid = 0
            self.parents[name] = parents
            self.causes[name] = tuple(dict.fromkeys(causes)) if causes else ()
        budget.spend(unpaid + 5 * len(ancestry))
        self.order = [name for name in ancestry if name not in hidden]
        self.rank = {name: place for place, name in enumerate(self.order)}

    def in_order(self, names: Iterable[str]) -> Names:
        return tuple(sorted(names, key=self.rank.__getitem__))

    def above(self, names: Iterable[str], within: Collection[str]) -> set[str]:
        """The names and their ancestors, by paths that stay within a set."""
        pending = list(names)
        reached = set(pending)
        for name in pending:
            for parent in self.parents[name]:
                if parent not in reached and parent in within:
                    reached.add(parent)
                    pending.append(parent)
        return reached

    def sharing(self, names: Iterable[str]) -> dict[str, list[str]]:
        """For each cause, those of these variables that have it."""
        effects: dict[str, list[str]] = {}
        for name in names:
            for cause in self.causes[name]:
                effects.setdefault(cause, []).append(name)
        return effects

    def districts(self, names: Iterable[str]) -> list[Names]:
        """The classes of these variables that confounding joins."""
        order = self.in_order(names)
        sharing, districts, placed = self.sharing(order), [], set[str]()
        for name in order:
            if name in placed:
                continue
            placed.add(name)
            members = [name]
            for member in members:
                for cause in self.causes[member]:
                    joined = [other for other in sharing.pop(cause, ()) if other not in placed]
                    members += joined
                    placed.update(joined)
            districts.append(self.in_order(members) if len(members) > 1 else (name,))
        return districts

    def needed(self, query: Intervention) -> list[Names]:
        """The districts whose product, summed and normalised, is the query.

        They are among the ancestors of Y and W once X is deleted. The others share no variable
        outside W with these, and so cancel in the conditional.
        """
        y, x, w = sets_of(query)
        relevant = self.above(y + w, self.rank.keys() - set(x))
        districts = self.districts(relevant)
        if not w:
            return districts
        free = relevant.difference(w)
        scopes = [
            free & {name for member in district for name in (member, *self.parents[member])}
            for district in districts
        ]
        holding: dict[str, list[int]] = {}
        for number, scope in enumerate(scopes):
            for name in scope:
                holding.setdefault(name, []).append(number)
        kept, pending = set[int](), list(y)
        for name in pending:
            for number in set(holding.pop(name, ())) - kept:
                kept.add(number)
                pending += scopes[number]
        return [districts[number] for number in sorted(kept)]
