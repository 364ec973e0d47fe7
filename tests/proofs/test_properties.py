"""Exported proofs are accepted, and a changed proof proves nothing false."""

import random
import re
from functools import cache
from itertools import islice, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import definitions
from support.sampling import examples

from indep import BayesNet, InputError, check_proof, implies, strategies, write_proof

ROOT = Path(__file__).parents[2]
TOKEN = re.compile(r"_\|\|_|->|<-|sum_|\w+|\S")


def small_valid_proofs():
    folders = (ROOT / "examples" / "proofs", ROOT / "tests" / "cases" / "proofs")
    paths = [path for folder in folders for path in sorted(folder.rglob("*.proof"))]
    # The enumeration below knows only a fixed number of variables.
    texts = [path.read_text() for path in paths if path.parent.name != "every_size"]
    texts = [re.sub(r"#.*", "", text) for text in texts if not text.startswith("# invalid")]
    return [
        text for text in texts if len(variables(text)) <= 4 and not re.search(r"=\w|--|do\(", text)
    ]


def variables(text):
    return sorted(set(re.findall(r"(?:\b|(?<=_))[A-OQ-Z]\d?\b", text)))


@settings(max_examples=6)
@given(st.data())
def test_every_exported_factor_proof_is_accepted(data):
    net = data.draw(
        strategies.dags(min_variables=3) | strategies.undirected_graphs(min_variables=3)
    )
    for statement in list(net.independencies("all"))[:1]:
        text = write_proof(net.check(statement, method="factor"))
        report = check_proof(text)
        assert report.status == "valid" and report.steps[-1].claim == str(statement)
        assert ("have split" in text or "by factorization" in text) == isinstance(net, BayesNet)


@examples(20)
@given(st.data())
def test_every_exported_derivation_is_accepted(data):
    net = data.draw(strategies.dags(min_variables=4, max_variables=5))
    premises = list(net.independencies("local"))
    for statement in list(net.independencies("all"))[-3:]:
        verdict = implies(premises, statement, positive=data.draw(st.booleans()))
        text = write_proof(verdict)
        assert check_proof(text).status == "valid"
        assert text.count("\nhave") == len(verdict.certificate.get("steps", "1"))


def test_awkward_names_survive_the_export():
    verdict = BayesNet('"by" -> "a # b" -> "model"; "U [1]" [hidden] -> "by"').check(
        '"by" _||_ "model" | "a # b"'
    )
    assert "by factorization" in write_proof(verdict)


def test_only_a_proof_for_all_tables_can_be_exported():
    idle = BayesNet("X -> Y").with_cpts({"Y": {"X=0": [0.4, 0.6], "X=1": [0.4, 0.6]}})
    with pytest.raises(InputError, match="depends on the model's numbers"):
        write_proof(idle.check("X _||_ Y"))
    with pytest.raises(InputError, match="only a proved verdict"):
        write_proof(idle.symbolic().check("X _||_ Y"))


def network_joint(graph, rng, positive):
    states = {name: ["0", "1"] for name in graph}
    chances = (1, 2, 3) if positive else (0, 0, 1, 2, 3, 4, 4)
    rows = {
        (n, c): rng.choice(chances) for n in graph for c in product("01", repeat=graph.in_degree(n))
    }
    weights = {}
    for cell in product("01", repeat=len(states)):
        at, weights[cell] = dict(zip(states, cell, strict=True)), 1
        for name in graph:
            quarters = rows[name, tuple(at[parent] for parent in graph.pred[name])]
            weights[cell] *= quarters if at[name] == "1" else 4 - quarters
    return definitions.Joint(states, {cell: weight for cell, weight in weights.items() if weight})


@cache
def supply(names, model, positive):
    """Exact distributions, mostly with zeros: of the model, or else of random graphs and coins."""
    rng = random.Random(0)
    if model:
        return [network_joint(BayesNet(model).graph, rng, positive) for _ in range(25)]
    graphs = list(definitions.all_dags(names))
    joints = [network_joint(rng.choice(graphs), rng, positive) for _ in range(120)]
    states = {name: ["0", "1"] for name in names}
    for shared in () if positive else definitions.subsets(names):
        ones = tuple("01"[name in shared] for name in names)
        joints.append(definitions.Joint(states, {("0",) * len(names): 1, ones: 2}))
    return joints


@cache
def holds(joint, claim):
    """A change leaves most lines of a proof as they were."""
    return joint.holds(claim)


def test_after_one_token_is_changed_whatever_is_proved_is_true():
    rng, proofs = random.Random(5), small_valid_proofs()
    outcomes, tested = set(), 0
    for _ in range(80):
        text = rng.choice(proofs)
        tokens = list(TOKEN.finditer(text))
        old = rng.choice([t for t in tokens if t[0] not in ("P", "(", ")", ":", "have", "assume")])
        names = tuple(variables(text))
        alike = names if old[0] in names else ("", ",", "|", "/", "*", "<-", "->", "a", "b", "c")
        changed = text[: old.start()] + rng.choice(alike) + text[old.end() :]
        try:
            report = check_proof(changed, timeout=0.5)
        except InputError:
            continue
        outcomes.add(report.status)
        model = re.search(r"^model (.*)", changed, re.MULTILINE)
        assumed = [
            str(implies([], c, timeout=0).claim) for c in re.findall(r"assume \w+:(.*)", changed)
        ]
        if set(variables(changed)) - set(names) or re.search(r"[A-Z][A-Z]", changed):
            continue
        joints = supply(
            names, model and model[1], bool(re.search("^positive", changed, re.MULTILINE))
        )
        for joint in islice((j for j in joints if all(holds(j, a) for a in assumed)), 12):
            for step in (step for step in report.steps if step.status == "proved"):
                assert holds(joint, step.claim), (changed, step.line)
                tested += 1
    assert outcomes >= {"valid", "invalid"} and tested > 200
