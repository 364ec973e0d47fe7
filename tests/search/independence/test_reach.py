"""Chained rules, whole structures, long cycles and masked counterexamples."""

from random import Random

import pytest
from search.independence.auditing import audited, cases, elementary, holds, outcomes

from indep import Statement, construct, implies, verify
from indep.search.independence.catalogue import stored
from indep.search.independence.four_rules import _POSITIVE_RULES
from indep.search.independence.masking import _Mask
from indep.search.independence.triples import bits, subsets
from indep.search.independence.triples import elementary as elementary_triples


def written(short):
    """`AB|CD` is A _||_ B | C, D."""
    return Statement(short[0], short[1], list(short[3:]))


@pytest.mark.parametrize(("idle", "names"), [(0, "ABCDEFG"), (4, "ABCDEFGHI")])
def test_chained_rules_are_proved_under_other_names_and_among_idle_premises(idle, names):
    random = Random(idle)
    for case in cases("true_implications"):
        new = str.maketrans(names, "".join(random.sample(names, len(names))))
        premises = [text.translate(new) for text in case["premises"]]
        for _ in range(idle):
            a, b, *given = random.sample(names, random.randint(2, 5))
            premises.insert(random.randrange(len(premises)), Statement(a, b, given))
        verdict = implies(premises, case["claim"].translate(new), positive=case["positive"])
        assert verdict.status == "proved", case


@pytest.mark.parametrize("rule", _POSITIVE_RULES, ids=lambda rule: rule[0])
def test_each_rule_that_needs_positivity_is_proved_just_there(rule):
    premises, claim = list(map(written, rule[0].split())), written(rule[1])
    # More variables than a copy of the question's own may have, and none of them idle.
    premises += [Statement(a, b, c) for a, b, c in ("AEF", "EGH", "FHG", "BFE")]
    assert audited(implies(premises, claim, positive=True)) == "proved"
    assert implies(premises[:-4], claim).status == "refuted"


def structure(size, full, flats):
    """Of the matroid in which these sets, and no others, have one less than the full rank."""

    def rank(*names):
        return min(len(names), full - any({*names} <= {*flat} for flat in flats.split()))

    true, false = [], []
    for s in elementary("ABCDEFGH"[:size]):
        modular = rank(*s.x, *s.z) + rank(*s.y, *s.z) == rank(*s.x, *s.y, *s.z) + rank(*s.z)
        (true if modular else false).append(s)
    return true, false


@pytest.mark.parametrize(
    ("size", "full", "flats", "count"),
    [
        (6, 2, "", 25),
        (6, 3, "", 125),
        (7, 3, "ABC ADE AFG BDF BEG CDG CEF", 8),
        (7, 3, "ABC ADE AFG BDF BEG CDG", 27),
    ],
    ids=["U(2,6)", "U(3,6)", "Fano", "non-Fano"],
)
def test_the_structure_of_a_linear_matroid_is_found_over_its_least_prime(size, full, flats, count):
    true, false = structure(size, full, flats)
    construction = construct(true, false)
    assert construction.status == "found"
    rows = outcomes(construction.verdict.to_dict()["counterexample"])
    assert len(rows) == count
    assert all(holds(rows, s) for s in Random(0).sample(true, 60))
    assert not any(holds(rows, s) for s in Random(0).sample(false, 60))


def test_vamos_has_no_distribution():
    construction = construct(*structure(8, 4, "ABCD ABEF ABGH CDEF CDGH"))
    assert construction.status == "impossible"
    assert verify(construction.verdict.to_dict()).status == "proved"


def test_studenys_cycle_on_a_thousand_variables():
    premises = [f"X0 _||_ X{n} | X{n % 999 + 1}" for n in range(1, 1000)]
    assert implies(premises, "X0 _||_ X2 | X1").status == "proved"


def test_a_mask_changes_each_statement_as_the_search_supposes():
    random, scope, checked = Random(0), list(bits(31)), 0
    for table in stored(False)[5:10]:
        for v, hidden in zip(scope * 2, [True, False] * 5, strict=True):
            mask = _Mask(v, random.choice(list(subsets(31 ^ v))[1:]), hidden)
            after = mask.after(table, scope)
            for triple in elementary_triples(31):
                if (before := mask.before(triple)) is not None:
                    assert after.holds(triple) == table.holds(before)
                    checked += 1
    assert checked > 2000


@pytest.mark.parametrize(
    ("premises", "claim"),
    [
        ("AB|C AB|DE CE|ABD AE|CD", "AE|BCD"),
        ("AB|CD AD|BCE BD|ACF BD|CEF BE|ACDF AF|CDE AE|BCDF AC|BDE", "AD|BCEF"),
    ],
)
def test_counterexamples_that_are_neither_linear_nor_on_four_variables(premises, claim):
    assert audited(implies(map(written, premises.split()), written(claim))) == "refuted"


def test_a_lemma_by_one_copy_opens_the_way_for_other_rules():
    premises = "BD|CF BD|ACEF BD|ACE DE|AC EF|A CD|EF AD|CF AD|F AC|DEF BF|DE AE BC|E EF|BCD BD|F"
    verdict = implies(map(written, [*premises.split(), "CD|BF", "CE|BD"]), written("DE|F"))
    assert audited(verdict) == "proved"
