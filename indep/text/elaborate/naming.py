"""The variables that a written name stands for. Both passes ask here."""

from dataclasses import dataclass, field

from indep.text.elaborate.indices import Expansion, Indices
from indep.text.names import run_together
from indep.text.syntax import tree


@dataclass
class Naming:
    expansion: Expansion
    stops: set[str] = field(default_factory=set)  # names whose last dot is a full stop
    regrouped: dict[str, tuple[str, ...]] = field(default_factory=dict)  # as XY is X and Y

    def _written(self, name: tree.Name, indices: Indices) -> list[str]:
        if name.closing and name.stem in self.stops:
            return [name.stem[:-1]]
        return self.expansion.names(name, indices)

    def variables(self, entry: tree.Name | tree.Row, indices: Indices) -> list[str]:
        if isinstance(entry, tree.Row):
            names = self.expansion.row(entry, indices)
        else:
            names = self._written(entry, indices)
        if not self.regrouped or (isinstance(entry, tree.Name) and entry.quoted):
            return names
        return [part for name in names for part in self.regrouped.get(name, [name])]

    def distributed(self, node: tree.Complement, indices: Indices) -> tree.Intersection | None:
        """In EF^c, as in ¬FE, the complement is of one letter."""
        written = node.part
        if not (node.of_letter and isinstance(written, tree.Name) and run_together(written.text)):
            return None
        names = self.variables(written, indices)
        if len(names) < 2:
            return None
        parts: list[tree.Entry] = [tree.Name(written.at, name) for name in names]
        position = 0 if node.of_letter == "first" else -1
        parts[position] = tree.Complement(node.at, parts[position])
        return tree.Intersection(node.at, tuple(parts))

    def single(self, name: tree.Name, indices: Indices) -> str:
        """A state, a function or a number."""
        names = self._written(name, indices)
        if len(names) != 1:
            raise name.at.error("a range cannot stand here; write one name")
        return names[0]

    def pairs(self, stated: tree.Stated, indices: Indices) -> list[tuple[str, str]]:
        """Each variable with its state. In X_{1:3} = x_{1:3} each has one of its own."""
        variables = self.variables(stated.name, indices)
        if len(variables) == 1:
            return [(variables[0], self.single(stated.state, indices))]
        states = self.variables(stated.state, indices)
        if len(states) == 1:
            return [(variable, states[0]) for variable in variables]
        if len(states) != len(variables):
            raise stated.state.at.error("a range cannot stand here; write one name")
        return list(zip(variables, states, strict=True))
