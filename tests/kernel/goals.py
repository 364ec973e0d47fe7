"""Goals from text, and the goals that one step leaves as text, so that no search is needed."""

from kernel.building import at_each_state

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Addition, nodes_in
from indep.kernel.core.question import Question
from indep.text.elaborate.declarations import Declarations
from indep.text.printing.printer import write_claim
from indep.text.reading import QuestionText


def question(*lines):
    """The last line is the claim. `;;` also parts lines."""
    *premises, claim = (("", part) for line in lines for part in line.split(" ;; "))
    with at_each_state():
        reading, *_ = QuestionText(premises, [claim], Declarations()).readings()
    return Question(reading.content.claims[0], tuple(reading.content.premises), reading.setting)


def expression(text):
    """Header lines may come before it."""
    return question(f"{text} = 0").claim.left


def printed(root):
    """The printer would hide a sign that is neither 1 nor -1."""
    additions = (node for node in nodes_in(root) if isinstance(node, Addition))
    assert all(sign in (1, -1) for addition in additions for sign, _ in addition.terms)
    return write_claim(root)


def claims_of(goals):
    return [printed(goal.claim) for goal in goals]


def left_by(rule, goal):
    return [subgoal for subgoal, _ in rule.apply(goal, Budget()).subgoals]
