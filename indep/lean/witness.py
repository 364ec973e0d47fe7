"""A counterexample as a proof term. Lean computes each independence in it anew."""

from collections.abc import Mapping, Sequence

from indep.kernel.core.language import Claim, Independence, Not, alternatives, conjuncts, negation
from indep.kernel.core.model import Instance, ancestors
from indep.lean.elimination import Elimination
from indep.lean.logic import DECIDE, Fact, Scope
from indep.lean.refusals import NotExportableError
from indep.lean.statement import Statement
from indep.lean.tables import Table, numbered

BITS = 16  # for the state of one variable in a packed outcome, as in library/Packed.lean


class Refutation:
    """The distribution is the product of the statement's fixed tables and the instance's others."""

    def __init__(self, statement: Statement, instance: Instance) -> None:
        self.statement, self.instance, self.names = statement, instance, statement.names
        self.question, self.model = statement.question, statement.question.model
        self.is_directed = self.model is not None and self.model.directed
        self.variables = tuple(dict.fromkeys([*self.names.variables, *instance.states]))
        self.sizes = {name: len(self._states(name)) for name in self.variables}
        if max(self.sizes.values(), default=0) > 1 << BITS:
            raise NotExportableError(f"a variable has more than {1 << BITS:,} states")
        self.free = numbered(instance.factors[len(statement.fixed) :], self._states)
        if self.is_directed:
            self.free += self._uniform_tables()
        self.tables = [*statement.fixed, *self.free]
        self.scope, self.elimination = Scope(self.names), Elimination(self.sizes)
        self._decided: dict[Independence, Fact] = {}

    def _states(self, name: str) -> tuple[str, ...]:
        """Those that the statement has numbered come first."""
        states = self.instance.states.get(name) or self.names.declared.get(name) or ("0", "1")
        return tuple(dict.fromkeys([*self.names.states(name), *states]))

    def _uniform_tables(self) -> list[Table]:
        """A variable with no table is uniform. Where that cannot matter, Lean makes it constant."""
        parents = {
            table.scope[-1]: table.scope[:-1] for table in (*self.statement.fixed, *self.free)
        }
        relevant = self.variables if self.question.positive else dict(self.question.events)
        return [
            Table((name,), {(n,): 1 for n in range(self.sizes[name])}, self.sizes[name])
            for name in ancestors(parents, relevant)
            if name not in parents
        ]

    def _packed(self, outcome: Mapping[str, int]) -> str:
        return hex(sum(state << BITS * self.names.number(name) for name, state in outcome.items()))

    def definitions(self) -> list[str]:
        names, largest = self.names, {name: size - 1 for name, size in self.sizes.items()}
        written = [table.written(names) for table in self.free]
        if self.model is None:
            kind, entries = "Table", written
        else:
            kind = "Nat × Table" if self.is_directed else "List Nat × Table"
            entries = [
                f"({key}, {table})" for key, table in zip(self._keys(), written, strict=True)
            ]
        return [
            f"noncomputable def lastStates : Nat := {self._packed(largest)}",
            f"noncomputable def chosen : List ({kind}) := [\n  " + ",\n  ".join(entries) + "]",
        ]

    def _keys(self) -> list[str]:
        """For each table that is not fixed, its child, or the potential of which it is a part."""
        if self.is_directed:
            return [self.names.variable(table.scope[-1]) for table in self.free]
        return [self.names.group(self._host(table)) for table in self.free]

    def _host(self, table: Table) -> tuple[str, ...]:
        hosts = (scope for scope in self.statement.potentials if set(table.scope) <= set(scope))
        return next(hosts, table.scope)

    def term(self) -> str:
        hypotheses = [self._hypothesis(name) for name in self.statement.setting()]
        hypotheses += [self._fact(premise).term for premise in self.question.premises]
        claimed = Fact(self.question.claim, "(question d\n    " + "\n    ".join(hypotheses) + ")")
        contradiction = self.scope.clash(claimed, self._fact(negation(self.question.claim)))
        return f"fun K _ question => {self._existence()}.elim fun d made =>\n  {contradiction}"

    def _existence(self) -> str:
        fixed, names = self.statement.tables, self.names
        if self.is_directed:
            network = f"graph {len(names.variables)} {fixed} chosen"
            return f"(Dist.exists_bayes K lastStates {network} {DECIDE})"
        if self.model is None:
            factors = f"{names.group(self.variables)} [] chosen []"
        else:
            factors = f"variables potentials {fixed} chosen"
        possible = Elimination(self.sizes).possible_outcome(self.tables)
        return f"(Dist.exists_markov K lastStates {factors} {self._packed(possible)} {DECIDE})"

    def _hypothesis(self, name: str) -> str:
        if name == "model":
            return "made.1"
        if name == "positive":
            return f"(Dist.Product.positive {self._product(self.variables)[0]} variables {DECIDE})"
        return "(by rw [made.2.1]; decide +kernel)"

    def _product(self, asked: Sequence[str]) -> tuple[str, Sequence[str], list[Table]]:
        """A marginal that is a product of tables: the term, its variables and those tables."""
        if not self.is_directed:
            hosts = {scope: place for place, scope in enumerate(self.statement.potentials)}
            free = sorted(self.free, key=lambda table: hosts.get(self._host(table), 0))
            return "made.2", self.variables, [*free, *self.statement.fixed]
        table_of = {table.scope[-1]: table for table in self.tables}
        parents = {name: table.scope[:-1] for name, table in table_of.items()}
        kept = self.names.in_order(ancestors(parents, asked))[::-1]
        variables = f"{self.names.bits(kept)} {self.names.group(kept)}"
        term = f"(Dist.Filled.product made.2 {variables} {DECIDE})"
        return term, kept, [table_of[name] for name in kept]

    def _decide(self, claim: Claim) -> Fact:
        """The independence or its negation, whichever is true."""
        if not isinstance(claim, Independence):
            raise NotExportableError("its counterexample has to meet or fail an equation")
        if claim not in self._decided:
            names = self.names
            product, variables, tables = self._product(claim.x + claim.y + claim.given)
            context = tuple(names.states(name).index(state) for name, state in claim.context)
            order, failure = self.elimination.failure(tables, variables, claim, context)
            arguments = (
                f"{product} {names.group(order)} {names.sets(claim)} {names.context(claim.context)}"
            )
            if failure is None:
                term = f"(Dist.Product.holds {arguments} {DECIDE})"
                fact = Fact(claim, term if claim.context else f"(Dist.no_context.1 {term})")
            else:
                term = f"(Dist.Product.fails {arguments} {self._packed(failure)} {DECIDE})"
                fact = Fact(Not(claim), term if claim.context else f"(mt Dist.no_context.2 {term})")
            self._decided[claim] = fact
        return self._decided[claim]

    def _is_true(self, claim: Claim) -> bool:
        if len(conjuncts(claim)) > 1:
            return all(map(self._is_true, conjuncts(claim)))
        if len(alternatives(claim)) > 1:
            return any(map(self._is_true, alternatives(claim)))
        return self._decide(claim.denied if isinstance(claim, Not) else claim).claim == claim

    def _fact(self, claim: Claim) -> Fact:
        """If the claim is false here, the term is one that Lean rejects."""
        scope, options = self.scope, alternatives(claim)
        if len(conjuncts(claim)) > 1:
            return scope.conjunction(claim, list(map(self._fact, conjuncts(claim))))
        if len(options) > 1:
            place = next((n for n, option in enumerate(options) if self._is_true(option)), 0)
            return scope.by_contradiction(
                claim,
                lambda denial: scope.clash(
                    self._fact(options[place]), scope.conjuncts(denial)[place]
                ),
            )
        decided = self._decide(claim.denied if isinstance(claim, Not) else claim)
        return (
            scope.restated(decided, claim) if decided.claim == claim else Fact(claim, decided.term)
        )


def refutation_of(statement: Statement, instance: Instance) -> tuple[list[str], str]:
    """The definitions that the term needs, and the term."""
    refutation = Refutation(statement, instance)
    return refutation.definitions(), refutation.term()
