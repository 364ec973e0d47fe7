"""Every search. To add one, write its file and give it a line here.

tests/search/test_registry.py then asks for a question that needs it.
"""

from collections.abc import Callable

from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question
from indep.search.calculus import deduction, entropies
from indep.search.causal import searches as causal
from indep.search.core import connectives
from indep.search.core.scheduler import Answer, Job, Plan
from indep.search.densities import fixed_states, inequalities, means, squares
from indep.search.factor import splitting, structured
from indep.search.gaussian import searches as gaussian
from indep.search.graphs import graph_claims
from indep.search.independence import searches as independence
from indep.search.logarithms import gathering, premises
from indep.search.polynomials import expansion
from indep.search.signs import mixtures
from indep.search.signs import searches as signs
from indep.search.sizes import searches as sizes
from indep.search.sums import factored
from indep.search.tables import distributions, entropy_codes, on_models, simplest

SEARCHES = (
    sizes.BLOCKS,
    sizes.SMALL_SIZES,
    gaussian.IN_THE_MATRIX,
    connectives.SPLIT,
    connectives.CONTRADICTION,
    connectives.PREMISE,
    connectives.PARTS,
    splitting.FACTOR,
    splitting.DEFINITION,
    connectives.ALTERNATIVES,
    connectives.CASES,
    causal.IDENTIFICATION,
    causal.TRUNCATION,
    causal.WITHOUT_DO,
    causal.POSITIVE_TABLES,
    causal.POLYNOMIAL,
    structured.STRUCTURE,
    structured.COARSENING,
    entropies.SHANNON,
    entropy_codes.SMALL,
    entropies.LIKELIEST_COPIES,
    gathering.LOGARITHMS,
    factored.INDEPENDENCE,
    deduction.LAWS,
    means.IDENTITIES,
    squares.SQUARES,
    signs.EARLY_SIGNS,
    on_models.DENIAL,
    on_models.SIMPLE,
    on_models.RANDOM,
    distributions.STORED,
    distributions.COINS,
    distributions.LEADS,
    distributions.NETWORKS,
    premises.PREMISES,
    means.UNCORRELATED,
    factored.TABLES,
    fixed_states.EXHAUSTION,
    inequalities.DOMINATED,
    inequalities.DISCRETE_PART,
    means.PREMISES,
    *independence.SEARCHES,
    *gaussian.SEARCHES,
    entropy_codes.CODES,
    entropies.COPY,
    expansion.POLYNOMIAL,
    connectives.DENIALS,
    distributions.SPARSE,
    on_models.ROOTS,
    signs.SIGNS,
    simplest.SIMPLEST,
    graph_claims.MARKOV,
    graph_claims.POTENTIALS,
    graph_claims.MINIMAL,
    graph_claims.EQUIVALENT,
    mixtures.MIXTURES,
)
_METHODS_LEFT_OUT = {
    None: (),
    "factor": ("polynomial", "structure"),
    "polynomial": ("factor", "tables", "structure"),
}


def decide(
    question: Question,
    budget: Budget,
    method: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Answer:
    """`method` is the way to prove, where the user chose one."""
    without = frozenset(_METHODS_LEFT_OUT[method])
    return Job(question, budget, Plan(SEARCHES, without=without, progress=progress)).solve()
