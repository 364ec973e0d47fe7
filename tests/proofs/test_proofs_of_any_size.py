"""Written proofs, exercises and the command, about every size."""

import pytest
from support.command import run

from indep import check_proof, grade, implies, verify, write_proof

IMAP = "dag X_{1:N}\nassume m: X_i _||_ nd(X_i) | pa(X_i) for i = 1..N\n"
FACTORIZES = "P(X_{1:N}) = prod_{i=1}^N P(X_i | pa(X_i))"
CHAIN_RULE = "P(X_{1:N}) = prod_{i=1}^N P(X_i | X_{1:i-1})"
WEAK_UNION = (
    "assume a: X_i _||_ X_{1:i-1}, W for i = 2..N\ngoal X_i _||_ X_{1:i-1} | W for i = 2..N"
)


def statuses(text):
    return [step.status for step in check_proof(text).steps]


def test_a_typeset_chain_with_remarks_is_checked_link_by_link():
    chain = (
        r"have f: \begin{split} P(X_{1:N}) &= P(X_1) P(X_2|X_1) P(X_3|X_1,X_2) \dots"
        r" \text{ chain rule} \\ &= \prod_{i=1}^N P(X_i | \operatorname{Pa}(X_i),"
        r" \operatorname{Pred}(X_i) \setminus \operatorname{Pa}(X_i))"
        r" \\ &= \prod_i P(X_i | \operatorname{Pa}(X_i))"
        r" \text{ since } G \text{ is an I-map} \end{split}"
    )
    assert statuses(IMAP + chain) == ["proved"] * 4


def test_ancestors_are_not_the_predecessors():
    link = "have c: prod_i P(X_i | X_{1:i-1}) = prod_i P(X_i | pa(X_i), %s ∖ pa(X_i)) by algebra"
    assert statuses(IMAP + link % "pred(X_i)") == ["proved"]
    assert statuses(IMAP + link % "an(X_i)") == ["unjustified"]
    assert statuses("dag X_{1:N}\n" + link % "an(X_i)") == ["refuted"]


def test_a_step_that_names_a_late_variable_narrows_no_other():
    report = check_proof("have a: H(X_{1:N}) >= H(X_3)\nhave b: H(X_{1:N}) = H(X_1) + H(X_{2:N})")
    first, second = report.steps
    assert (first.claim, first.status) == ("H(X_{1:N}) >= H(X_3) for N >= 3", "proved")
    assert second.verdict.sizes == {"N": 2}


def test_a_step_has_the_template_only_if_it_cites_the_model():
    text = "model X_t -> X_{t+1}\nassume a: X_1 _||_ X_2\nhave b: X_{t+1} _||_ X_{1:t-1} | X_t by "
    assert statuses(text + "d_separation") == ["proved"]
    assert statuses(text + "a") == ["unjustified"]


@pytest.mark.parametrize(
    ("exercise", "answer", "accepted"),
    [
        (
            f"{IMAP}goal {FACTORIZES}",
            f"{CHAIN_RULE} by chain rule\n= prod_j P(X_j | pa(X_j)) by m",
            True,
        ),
        (f"{IMAP}goal {FACTORIZES}", f"{FACTORIZES} by m", False),
        (f"goal {CHAIN_RULE}", f"{CHAIN_RULE} by chain rule", True),
        (f"goal {CHAIN_RULE}", f"{CHAIN_RULE} for N >= 3 by chain rule", False),
        (WEAK_UNION, "X_k _||_ X_{1:k-1} | W for k = 2..N by weak_union a", True),
        (WEAK_UNION, "X_k _||_ X_{1:k-1} | W for k = 2..N by decomposition a", False),
        (WEAK_UNION, "X_k _||_ X_{1:k-1} | W for k = 3..N by weak_union a", False),
        (WEAK_UNION, "X_2 _||_ X_1 | W by weak_union a", False),
        ("goal P(X_{1:N}) = prod_i P(X_i)", "counterexample\nX_1,X_2,count\n0,0,1\n1,1,1\n", True),
        ("goal P(X_{1:N}) = prod_i P(X_i)", "counterexample\nX_1,X_2,count\n0,0,1\n0,1,1\n", False),
    ],
)
def test_an_answer_is_graded_for_every_size(exercise, answer, accepted):
    marked = grade(exercise, answer)
    assert marked.accepted == verify(marked.to_dict()).accepted == accepted


def test_a_verdict_is_written_as_a_proof_file():
    verdict = implies(["model Z_t -> Z_{t+1}; Z_t -> Y_t"], "Z_{t+1} _||_ Y_{1:t} | Z_t")
    assert check_proof(write_proof(verdict)).status == "valid"


@pytest.mark.parametrize(("given", "code", "start"), [("| X_t", 0, "proved"), ("", 1, "refuted")])
def test_the_command_takes_sizes(given, code, start):
    result = run("implies", "model X_t -> X_{t+1}", "--then", f"X_{{t+1}} _||_ X_{{1:t-1}} {given}")
    assert result.exit_code == code and result.output.startswith(start)
