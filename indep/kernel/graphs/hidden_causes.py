"""Whether a distribution factorizes over a directed graph that has hidden variables."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Claim, Equation, events_in, negation
from indep.kernel.core.model import Instance, Model, States
from indep.kernel.core.question import Question, Setting, Trait
from indep.kernel.core.rule import Outcome, Rule, expect_type, model_of
from indep.kernel.core.wellformed import check_node
from indep.kernel.graphs.maps import ABOUT_A_GRAPH, graph_in
from indep.kernel.tables.instances import admit, joint_of
from indep.kernel.tables.joint import Joint


def over(graph: Model, states: States) -> Setting:
    """All networks on the graph in which its observed variables have these states."""
    require(graph.directed and not graph.fixed, "this is for directed graphs")
    every = {**graph.states, **{name: states[name] for name in graph.observed}}
    return Setting(model=replace(graph, states=every, symbols={}))


@dataclass(frozen=True)
class Realisation(Rule):
    """A model of numbers factorizes over a directed graph if some tables on the graph give it.

    `instance` is admitted as a network on the graph, hidden variables included. Its marginal on the
    observed variables equals the model's wherever that is not zero. Both sum to 1, so they are
    equal everywhere.
    """

    name, needs, allows = "realisation", ABOUT_A_GRAPH, Trait.ZEROS
    instance: Instance

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graph, model = graph_in(goal.claim, "factorizes"), model_of(goal)
        require(model.numeric, "the model is not numeric")
        target = Joint(model.states, model.factors, model.directed, budget)
        truism = Equation(Fraction(1), Fraction(1))
        realised = admit(Question(truism, (), over(graph, target.states)), self.instance, budget)
        first, second = (joint.weights(graph.observed, {}).rows for joint in (target, realised))
        totals = sum(first.values()), sum(second.values())
        budget.spend(len(first) * prod(1 + total.bit_length() // 1000 for total in totals))
        same = all(first[cell] * totals[1] == second.get(cell, 0) * totals[0] for cell in first)
        require(same, "the tables give another distribution")
        return Outcome()


@dataclass(frozen=True)
class Constraint(Rule):
    """The instance does not factorize over a directed graph if it fails a constraint of the graph.

    `claim` names no hidden variable of the graph, so it depends only on the observed distribution.
    It `holds` for all tables on the graph with the instance's states, and `fails` in the instance.
    """

    name, needs, allows = "constraint", ABOUT_A_GRAPH | Trait.INSTANCE, Trait.ZEROS
    claim: Claim
    holds: Rule
    fails: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graph = graph_in(negation(goal.claim), "factorizes")
        instance = expect_type(goal.setting.instance, Instance, "there is no instance")
        setting = over(graph, joint_of(goal.setting, instance, budget).states)
        for either in (setting, goal.setting):
            check_node(self.claim, either)
        require(
            graph.hidden.isdisjoint(dict(events_in(self.claim))),
            "the claim names a hidden variable",
        )
        everywhere, here = Question(self.claim, (), setting), goal.about(negation(self.claim))
        return Outcome([(everywhere, self.holds), (here, self.fails)])
