"""The primitive rules, by subject. The kernel trusts no others."""

from indep.kernel.calculus import moves
from indep.kernel.causal import identification, parities, truncation
from indep.kernel.core import logic
from indep.kernel.core.rule import Rule
from indep.kernel.densities import rules as densities
from indep.kernel.densities.squares import Squares
from indep.kernel.factor import factor, structure
from indep.kernel.gaussian.rules import Minors, Orientation, WeakTransitivity
from indep.kernel.graphs import hidden_causes, maps, potentials
from indep.kernel.independence import axioms, independent_copy, inequality
from indep.kernel.logarithms import rules as logarithms
from indep.kernel.polynomials import identity
from indep.kernel.signs.rules import PolynomialSigns, Responses
from indep.kernel.sizes import blocks, positions, telescoping, written_out
from indep.kernel.sizes.logarithms import LogProducts
from indep.kernel.sums import rewriting, tables
from indep.kernel.tables import counterexample

RULES: tuple[type[Rule], ...] = (
    logic.Premise,
    logic.Lemmas,
    logic.Alternative,
    logic.Contradiction,
    logic.Cases,
    logic.Parts,
    counterexample.Counterexample,
    factor.Factorization,
    identity.Identity,
    structure.Structure,
    structure.EachState,
    structure.Coarsening,
    axioms.Axioms,
    axioms.Context,
    inequality.Shannon,
    inequality.Logarithms,
    independent_copy.Copy,
    WeakTransitivity,
    Orientation,
    Minors,
    moves.Cancellation,
    rewriting.Substitution,
    rewriting.Multiple,
    rewriting.Crossing,
    rewriting.Unfolding,
    rewriting.Ordering,
    rewriting.Summed,
    rewriting.Order,
    tables.Tables,
    logarithms.Gathering,
    logarithms.Exponential,
    logarithms.Gibbs,
    logarithms.Entropy,
    logarithms.Surprisal,
    LogProducts,
    densities.Discrete,
    densities.Dominated,
    densities.Exhaustion,
    Squares,
    PolynomialSigns,
    Responses,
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
    positions.Position,
    positions.Compare,
    blocks.Blocks,
    telescoping.Telescope,
    telescoping.Termwise,
    telescoping.Summation,
    written_out.AtSize,
)
