"""Each proof for every size is held against single sizes, which are written out independently.

For a long run: INDEP_TRIALS=1000 pytest -s tests/soundness/test_sizes.py
"""

import json
import os
from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from soundness import every_size
from soundness.every_size import dags, separated, sets_around

from indep import CertificateError, InputError, implies, verify
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.question import Question
from indep.kernel.core.schema import read
from indep.saved.records import SavedVerdict
from indep.search.core.scheduler import PROVES, Cost, Job, Plan
from indep.search.registry import SEARCHES
from indep.search.sizes.small_sizes import SmallSizes
from indep.text.elaborate.declarations import Declarations
from indep.text.reading import QuestionText

TRIALS = int(os.environ.get("INDEP_TRIALS", "24"))
IS_LONG = TRIALS > 60
FACTORIZES = "P(X_{1:N}) = prod_{i=1}^N P(X_i | pa(X_i))"


def question(premises, claim):
    placed = [("", premise) for premise in premises]
    reading, *_ = QuestionText(placed, [("", claim)], Declarations()).readings()
    return Question(reading.content.claims[0], tuple(reading.content.premises), reading.setting)


def is_proved(premises, claim):
    """By the kernel, with no help from the search for counterexamples at small sizes."""
    plan = Plan(SEARCHES, PROVES, Cost.QUICK)
    return Job(question(premises, claim), Budget(), plan).solve().status == "proved"


def hold_at_single_sizes(premises_at, claim, sizes, tally):
    for size in sizes:
        lines = claim.lines_at(size)
        for line in Random(size).sample(lines, min(len(lines), 2)):
            plan = Plan(SEARCHES, most=Cost.LONG if size < 4 else Cost.QUICK)
            job = Job(question(premises_at(size), line), Budget(work=300_000), plan)
            status = job.solve().status
            assert status != "refuted", (premises_at(size), str(claim), size)
            tally[f"{status} at one size"] += 1


def run_until_enough(check, tally, counted):
    """Older versions of hypothesis draw fewer claims that are true."""
    check()
    for number in range(10):
        if tally[counted] < TRIALS // 6:
            seed(number)(check)()
    print(tally)
    assert tally[counted] >= TRIALS // 6


def test_a_proved_independence_is_a_separation_at_sizes_up_to_60():
    tally = Counter()

    @settings(max_examples=2 * TRIALS)
    @given(st.data())
    def check(data):
        template = data.draw(every_size.templates())
        claim = data.draw(every_size.statements(template.families))
        if not is_proved(template.lines(), str(claim)):
            return
        tally["proofs"] += 1
        for size in (*range(1, 8), 44, 60):
            graph, triples = template.graph(size), claim.at(size)
            for triple in (
                triples if size < 8 else Random(size).sample(triples, 12 if IS_LONG else 3)
            ):
                assert separated(graph, *triple), (template.lines(), str(claim), size, triple)
                tally["separations"] += 1

    run_until_enough(check, tally, "proofs")


def test_what_premises_for_each_position_prove_holds_at_each_size():
    tally = Counter()

    @settings(max_examples=TRIALS)
    @given(st.data())
    def check(data):
        families = data.draw(st.sampled_from([("X",), ("X",), ("X", "Y")]))
        premises = data.draw(every_size.local_premises(families))
        claim = data.draw(every_size.statements(families) | every_size.telescoped(families))
        if is_proved(list(map(str, premises)), str(claim)):
            tally["proofs"] += 1
            sizes = range(max(1, getattr(claim, "start", 1) - 1), 8 if IS_LONG else 5)
            hold_at_single_sizes(
                lambda size: [line for premise in premises for line in premise.lines_at(size)],
                claim,
                sizes,
                tally,
            )

    run_until_enough(check, tally, "proved at one size")


def test_a_proved_product_or_sum_holds_on_its_model_at_each_size():
    tally = Counter()

    @settings(max_examples=TRIALS)
    @given(st.data())
    def check(data):
        template = data.draw(every_size.templates(lags=(1, 1, 1, 2, 5)))
        claim = data.draw(every_size.telescoped(template.families))
        if is_proved(template.lines(), str(claim)):
            tally["proofs"] += 1
            sizes = range(max(1, claim.start - 1), 8 if IS_LONG else 4)
            hold_at_single_sizes(lambda size: [template.line_at(size)], claim, sizes, tally)

    run_until_enough(check, tally, "proved at one size")


@cache
def positions_in_small_dags(largest):
    graphs = (graph for size in range(1, largest + 1) for graph in dags(size))
    return [(graph, sets_around(graph, i)) for graph in graphs for i in graph]


def test_what_is_proved_of_any_dag_is_a_separation_in_each_small_one():
    positions, tally = positions_in_small_dags(5 if IS_LONG else 4), Counter()
    sets = list(positions[0][1])
    triples = [(x, y, z) for x, y, z in product(sets, sets, [(), *zip(sets)]) if x < y]
    triples += [(x, y, (z, "X_i")) for x, y, z in product(sets[1:], repeat=3) if x < y]
    theorems = [("X_i", "nd(X_i)", ("pa(X_i)",)), ("X_i", "X_{-i}", ("mb(X_i)",))]
    for x, y, z in theorems + Random(0).sample(triples, min(TRIALS, len(triples))):
        claim = f"{x} _||_ {y}{' | ' if z else ''}{', '.join(z)} for i = 1..N"
        try:
            if not is_proved(["dag X_{1:N}", FACTORIZES], claim):
                continue
        except InputError:  # a variable may stand on both sides
            continue
        tally["proofs"] += 1
        for graph, around in positions:
            given_set = set().union(*map(around.get, z))
            left, right = around[x] - given_set, around[y] - given_set
            assert left.isdisjoint(right) and separated(graph, left, right, given_set), claim
            tally["separations"] += bool(left and right)
    print(tally)
    assert tally["proofs"] >= 2 and tally["separations"] > 200


THEOREMS = [
    (["model X_t -> X_{t+1}"], "X_{1:t-1} _||_ X_{t+1:N} | X_t"),
    (["model X_t -- X_{t+1}"], "X_s _||_ X_u | X_t for t = 2..N-1, s = 1..t-1, u = t+1..N"),
    (["X_i _||_ X_{1:i-2} | X_{i-1} for i = 3..N"], "X_{t+1:N} _||_ X_{1:t-1} | X_t"),
    ([], "P(X_{1:N} | W) = prod_{i=1}^N P(X_i | X_{i+1:N}, W)"),
    ([], "H(X_{1:N}) <= sum_{i=1}^N H(X_i)"),
    (["H(X_i) <= H(X_{i+1}) for i = 1..N-1"], "H(X_1) <= H(X_N)"),
    (["model C -> F_i for i = 1..N"], "P(C | F_{1:N}) ∝ P(C) prod_{i=1}^N P(F_i | C)"),
    (["model X_t -> X_{t+1}"], "prod_{i=2}^N P(X_i | X_{1:i-1}) = prod_{i=2}^N P(X_i | X_{i-1})"),
    (["dag X_{1:N}", "X_i _||_ nd(X_i) | pa(X_i) for i = 1..N"], FACTORIZES),
    (["dag X_{1:N}", FACTORIZES], "P(X_i | X_{-i}) = P(X_i | mb(X_i)) for i = 1..N"),
]
SWAPS = [
    *[("-1", "-2"), ("-1", ""), ("+1", "+2"), ("+1", ""), ("1:", "2:"), (":N", ":N-1")],
    *[("pa(", "an("), ("pa(", "ch("), ("mb(", "ne("), ("nd(", "de("), ("<=", ">=")],
    *[("product", "sum"), ("sum", "product")],
]


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def forged(data, rng):
    """With a number moved, a name changed in one place or in all, or an item left out."""
    data = json.loads(json.dumps(data))
    for _ in range(rng.choice((1, 1, 2, 3))):
        holder, key = rng.choice(
            list(places(data[rng.choice(("question", "question", "certificate"))]))
        )
        value = holder[key]
        if isinstance(value, bool):
            holder[key] = not value
        elif isinstance(value, int):
            holder[key] += rng.choice((-1, 1))
        elif isinstance(value, list) and value:
            del value[rng.randrange(len(value))]
        elif isinstance(value, str) and (swaps := [swap for swap in SWAPS if swap[0] in value]):
            holder[key] = new = value.replace(*rng.choice(swaps))
            if rng.random() < 0.5:
                data = json.loads(json.dumps(data).replace(json.dumps(value), json.dumps(new)))
    return data


@pytest.mark.parametrize(("premises", "claim"), THEOREMS)
def test_a_forgery_is_rejected_or_true_at_small_sizes(premises, claim):
    data, rng, tally = implies(premises, claim).to_dict(), Random(claim), Counter()
    assert verify(data).status == "proved"
    seen = {json.dumps(data["question"])}
    for _ in range(TRIALS):
        forgery = forged(data, rng)
        try:
            judgement = read(SavedVerdict, forgery).judge(Budget(work=1_000_000))
        except (CertificateError, InputError, LimitError):
            tally["rejected"] += 1
            continue
        if (key := json.dumps(forgery["question"])) not in seen:
            seen.add(key)
            job = Job(judgement.question, Budget(), Plan(SEARCHES, most=Cost.MODERATE))
            assert all(f.status != "refuted" for f in SmallSizes(job).search(Cost.QUICK)), forgery
            tally["another true question"] += 1
    print(tally)
    assert tally["rejected"] >= TRIALS // 4
