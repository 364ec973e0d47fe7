"""The samples that a site holds, beside those in static/examples.js."""

import json

from indep.api import BayesNet
from indep.proofs import check_proof

_LAWS = "allow definition, factorization, product_rule, bayes, marginalize, algebra"
_AXIOMS = "allow symmetry, decomposition, weak_union, contraction"

SAMPLE_EXERCISES = {
    "common cause": "# A common cause screens off its effects.\n"
    f"model X <- Z -> Y\ngoal X _||_ Y | Z\n{_LAWS}",
    "axioms": "# Two independences combine into one, and then come apart another way.\n"
    f"assume a: X _||_ Y\nassume b: X _||_ Z | Y\ngoal X _||_ Y | Z\n{_AXIOMS}",
    "true or false": "# Prove it, or give a counterexample.\n"
    f"assume a: X _||_ Y\ngoal X _||_ Y | Z\n{_AXIOMS}",
}


def sample_certificates() -> dict[str, str]:
    collider = BayesNet("X -> Z <- Y")
    claims = "X _||_ Y", "X _||_ Y | Z", "X _||_ Z"
    proved, refuted, other = (collider.check(claim).to_dict() for claim in claims)
    report = check_proof("assume a: X _||_ Y, W\nhave b: X _||_ Y  by decomposition a")
    samples = {
        "A proof": proved,
        "A counterexample": refuted,
        "A written proof": report.to_dict(),
        "A forgery": refuted | {"counterexample": other["counterexample"]},
    }
    return {name: json.dumps(saved) for name, saved in samples.items()}
