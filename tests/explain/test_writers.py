"""Each rule is explained, and by the folder of its own subject."""

import sys

from indep.derived import SAVED_RULES
from indep.explain.derivations import WRITERS


def test_each_kind_of_certificate_has_a_writer():
    assert WRITERS.keys() == {rule.name for rule in SAVED_RULES}


def test_a_primitive_rule_s_writer_lies_in_its_subject():
    subjects = {
        name: module_name.split(".")[2]
        for module_name, module in list(sys.modules.items())
        if module_name.startswith("indep.explain.") and module_name.count(".") == 3
        for name in getattr(module, "WRITERS", ())
    }
    primitives = [rule for rule in SAVED_RULES if rule.__module__.startswith("indep.kernel.")]
    assert len(primitives) > 40
    for rule in primitives:
        assert subjects[rule.name] == rule.__module__.split(".")[2], rule.name
