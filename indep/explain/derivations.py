"""A proof as a lecturer would write it, from the steps that the kernel took."""

from collections.abc import Callable, Sequence

from indep.explain.calculus import chains
from indep.explain.causal import effects
from indep.explain.factor import products, structure
from indep.explain.gaussian import minors as gaussians
from indep.explain.graphs import graph_claims
from indep.explain.independence import entropies
from indep.explain.signs import proofs as signs
from indep.explain.signs.posteriors import posterior
from indep.explain.sums import normal_forms
from indep.explain.tables.values import computed_values
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Equation, Independence
from indep.kernel.core.logic import is_given
from indep.kernel.core.question import Question
from indep.render.blocks import Block, Prose, Text, formulas
from indep.text.notation import joined, listed
from indep.text.printer import events_of, printed

_MOST_PARTS = 5
_MOST_GAINED = 9


def explain_proof(step: Derivation) -> list[Block]:
    return _WRITERS[step.rule.name](step)


def _premise(step: Derivation) -> list[Block]:
    claim = step.goal.claim
    if isinstance(claim, Equation) and claim.left == claim.right:
        return [Text("The two sides are the same.")]
    empty = isinstance(claim, Independence) and not (claim.x and claim.y)
    return [Text("One side is empty, so it always holds." if empty else "It is a premise.")]


def _indirect(step: Derivation) -> list[Block]:
    (rest,) = step.parts
    supposed = joined("; ", map(printed, rest.goal.premises[len(step.goal.premises) :]))
    chosen = step.rule.name == "alternative"
    opening = ("One alternative is enough: " if chosen else "By the other premises, ",)
    ending = " holds." if chosen else " holds, which a premise denies."
    lead = ("Suppose ", supposed, ". Then ") if supposed else opening
    return [Text(*lead, printed(rest.goal.claim), ending), *explain_proof(rest)]


def _several(parts: Sequence[Derivation], heading: Callable[[Derivation], Text]) -> list[Block]:
    blocks = [b for part in parts[:_MOST_PARTS] for b in (heading(part), *explain_proof(part))]
    more = len(parts) - _MOST_PARTS
    return [*blocks, Text(f"The certificate has {more:,} more.")] if more > 0 else blocks


def _cases(step: Derivation) -> list[Block]:
    number = step.rule.premise
    return _several(step.parts, lambda p: Text("Case ", printed(p.goal.premises[number]), "."))


def _constraint(step: Derivation) -> list[Block]:
    lead = Text("Whatever tables the graph has, this holds:")
    return [lead, formulas([printed(step.rule.claim)]), *explain_proof(step.parts[0])]


def _parts(step: Derivation) -> list[Block]:
    worked = [posterior(part) or _values(part) for part in step.parts[:3]]
    if len(worked) == 2 and all(worked) and worked[0][1:] == worked[1][1:]:  # a rounded value
        return worked[0]
    return _several(step.parts, lambda part: Text("To show: ", printed(part.goal.claim), "."))


def _values(step: Derivation) -> list[Block]:
    """With premises, a proof may rest on them and not on the numbers."""
    return [] if step.goal.premises else computed_values(step.goal)


def _lemmas(step: Derivation) -> list[Block]:
    *lemmas, rest = step.parts
    goal, lemmas = step.goal, [part for part in lemmas if part.rule.name != "premise"]
    if (
        lemmas
        and isinstance(goal.claim, Equation)
        and all(isinstance(p.goal.claim, Independence) for p in lemmas)
    ):
        # The chain of equalities names each independence where it is used.
        sources = ["the model's tables"] * (goal.model is not None)
        source = " and ".join(sources + ["the premises"] * bool(goal.premises))
        if all(part.rule.name == "factor" for part in lemmas):
            source = "splitting the model's tables in two"
        return [*explain_proof(rest), Text(f"Each independence follows from {source}.")]
    shown = _several(lemmas, lambda part: Text("Lemma: ", printed(part.goal.claim), "."))
    return shown + explain_proof(rest)


def _context(step: Derivation) -> list[Block]:
    (rest,), claim = step.parts, step.goal.claim
    context = claim.context if isinstance(claim, Independence) else ()
    words: Prose = ()
    if fixed := events_of(event for event in context if event[0] in step.rule.fixed):
        words += " in the distribution given ", fixed
    if free := listed(name for name, _ in context if name not in step.rule.fixed):
        words += " at every state of ", free
    return [Text(printed(rest.goal.claim), " holds", *words, "."), *explain_proof(rest)]


def _restated(before: str, after: str = "") -> Callable[[Derivation], list[Block]]:
    def write(step: Derivation) -> list[Block]:
        (rest,), premises = step.parts, step.goal.premises
        gained = [s for s in rest.goal.premises[len(premises) :] if not is_given(Question(s))]
        lines = gained if rest.goal.claim is step.goal.claim else [rest.goal.claim]
        premise = printed(premises[step.rule.premise]) if after else ""
        shown = formulas(map(printed, lines), _MOST_GAINED)
        return [Text(before, premise, after), shown, *explain_proof(rest)]

    return write


def _said(sentence: str) -> Callable[[Derivation], list[Block]]:
    return lambda _: [Text(sentence)]


_WRITERS: dict[str, Callable[[Derivation], list[Block]]] = {
    "premise": _premise,
    "lemmas": _lemmas,
    "alternative": _indirect,
    "contradiction": _indirect,
    "cases": _cases,
    "parts": _parts,
    "counterexample": _said("It is computed in the counterexample."),
    "factor": products.factor,
    "definition": _said(
        "This is the network's own factorization: each factor is one of its tables."
    ),
    "polynomial": products.polynomial,
    "structure": structure.structure,
    "each_state": lambda step: _several(
        step.parts, lambda part: Text("Case ", printed(part.goal.claim), ".")
    ),
    "coarsening": lambda step: structure.coarsening(step) + explain_proof(step.parts[0]),
    "axioms": entropies.axioms,
    "context": _context,
    "inequality": entropies.inequality,
    "logarithms": entropies.logarithms,
    "copy": entropies.copy,
    "weak_transitivity": gaussians.weak_transitivity,
    "orientation": gaussians.orientation,
    "minors": gaussians.computed,
    "equation": chains.equation,
    "ordering": _restated("The premise ", " is a factorization, so it gives:"),
    "substitution": _restated("With the premise ", " put in, what is left to show is:"),
    "multiple": _restated("Less a multiple of the premise ", ", what is left to show is:"),
    "crossing": _restated("Multiplied through by the denominators, the claim is:"),
    "summed": _restated("The premise ", " gives:"),
    "order": _parts,
    "signs": signs.signs,
    "responses": lambda step: signs.responses(step) + explain_proof(step.parts[0]),
    "constraint": _constraint,
    "tables": normal_forms.tables,
    "unfolding": _restated("By definition, the claim is:"),
    "observational": lambda step: explain_proof(step.parts[0]),
    **effects.WRITERS,
    **graph_claims.WRITERS,
}
