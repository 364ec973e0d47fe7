"""The primitive rules, with a file for each family. The kernel trusts no others."""

from indep.kernel.calculus import moves as calculus
from indep.kernel.causal import identification, parities, truncation
from indep.kernel.core import logic
from indep.kernel.core.rule import Rule
from indep.kernel.factor import factor, structure
from indep.kernel.gaussian import rules as gaussian
from indep.kernel.graphs import hidden_causes, maps, potentials
from indep.kernel.independence import axioms
from indep.kernel.independence import independent_copy as copy_step
from indep.kernel.independence import inequality as information
from indep.kernel.polynomials import identity
from indep.kernel.signs import rules as polynomial_signs
from indep.kernel.sums import rewriting as restating
from indep.kernel.sums import tables
from indep.kernel.tables import counterexample as evaluation

RULES: tuple[type[Rule], ...] = (
    logic.Premise,
    logic.Lemmas,
    logic.Alternative,
    logic.Contradiction,
    logic.Cases,
    logic.Parts,
    evaluation.Counterexample,
    factor.Factorization,
    identity.Identity,
    structure.Structure,
    structure.EachState,
    structure.Coarsening,
    axioms.Axioms,
    axioms.Context,
    information.Shannon,
    information.Logarithms,
    copy_step.Copy,
    gaussian.WeakTransitivity,
    gaussian.Orientation,
    gaussian.Minors,
    calculus.Cancellation,
    restating.Substitution,
    restating.Multiple,
    restating.Crossing,
    restating.Unfolding,
    restating.Ordering,
    restating.Summed,
    restating.Order,
    tables.Tables,
    polynomial_signs.PolynomialSigns,
    polynomial_signs.Responses,
    truncation.Truncation,
    truncation.Observational,
    truncation.Formula,
    identification.Districts,
    parities.Circuits,
    maps.Markov,
    maps.Subgraph,
    maps.Minimal,
    maps.Equivalent,
    maps.FailedSeparation,
    maps.Redundant,
    maps.Difference,
    potentials.Potentials,
    potentials.Unfactorable,
    hidden_causes.Realisation,
    hidden_causes.Constraint,
)
