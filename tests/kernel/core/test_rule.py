from kernel.building import ask, rejected

from indep.derived import DERIVED_RULES, read_rule
from indep.kernel.core.budget import Budget
from indep.kernel.core.rule import DerivedRule, Rule
from indep.kernel.rules import RULES


def test_every_rule_is_listed_under_a_name_of_its_own():
    def shipped(base):
        return {rule for rule in base.__subclasses__() if rule.__module__.startswith("indep.")}

    assert shipped(Rule) == {*RULES, DerivedRule} and shipped(DerivedRule) == set(DERIVED_RULES)
    assert len({rule.name for rule in RULES + DERIVED_RULES}) == len(RULES + DERIVED_RULES)


def test_a_rule_that_is_applied_by_itself_still_needs_its_model():
    with rejected("there is no model"):
        read_rule({"kind": "polynomial"}).apply(ask("A _||_ B"), Budget())
    unfactorable = read_rule({"kind": "unfactorable", "variables": ["A", "B"], "outcome": []})
    with rejected("there is no instance"):
        unfactorable.apply(ask({"kind": "not", "denied": "factorizes: A -- B"}), Budget())
    with rejected("there is no instance"):
        read_rule({"kind": "counterexample"}).apply(ask("A _||_ B"), Budget())
