"""What a question with `do` must be like, and what it ranges over.

It ranges over the instances whose observed distribution has no zero. A network with numbers alone
has one instance, and the question is about that, zeros or not.
"""

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError, well_formed
from indep.kernel.core.language import Identifiable, Intervention, Names, events_in
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.settings import network_of
from indep.kernel.tables.zeros import observed_positive


def sets_of(query: Intervention) -> tuple[Names, Names, Names]:
    """The outcomes, the variables that are set, and those that are seen."""
    y, x, w = (tuple(name for name, _ in part) for part in (query.events, query.do, query.given))
    return y, x, w


def check_causal(question: Question, budget: Budget) -> None:
    """Identification is about a bare graph. Any other question must range over some instance."""
    model, claim = network_of(question.setting), question.claim
    if isinstance(claim, Identifiable):
        alone = question.setting == Setting(model=model, causal=True) and not question.premises
        well_formed(alone and not model.fixed, "identification is about a graph, and stands alone")
        names = [name for name, _ in events_in(claim)]
        well_formed(len(set(names)) == len(names), "the query names a variable twice")
        if hidden := [name for name in names if name in model.hidden]:
            raise IllFormedError(f"{hidden[0]!r} is hidden; a query is about observed variables")
    elif not model.numeric:
        well_formed(
            observed_positive(model.states, model.fixed, model.hidden, budget),
            "do(...) is about observed distributions with no zero, and the fixed entries force "
            "one; give numbers for every table, or use symbolic()",
        )
