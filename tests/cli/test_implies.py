import json

from support.command import assert_refused, run

from indep import check_proof

CROSSED = ("X _||_ Y | Z", "X _||_ Z | Y", "--then", "X _||_ Y, Z")


def test_the_exit_codes():
    assert run("implies", *CROSSED).exit_code == 1
    assert run("implies", *CROSSED, "--positive").exit_code == 0
    assert run("implies", *CROSSED, "--timeout", 0).exit_code == 3
    assert run("implies", "--then", "P(A, B) = P(A) P(B | A)").exit_code == 0


def test_a_malformed_statement_is_pointed_at():
    assert_refused(
        run("implies", "A _||_ B", "A _||_", "--then", "A _||_ B"), "premise 2: column 7"
    )
    assert_refused(run("implies", *CROSSED, "--json", "--latex"), "choose one")


def test_the_json_is_verified():
    printed = run("implies", *CROSSED, "--then", "Y _||_ X | Z", "--json").stdout
    assert [json.loads(line)["status"] for line in printed.splitlines()] == ["refuted", "proved"]
    assert run("verify", "-", stdin=printed).exit_code == 0


def test_what_is_proved_can_be_printed_as_a_proof_file():
    derived = run("implies", *CROSSED, "--positive", "--proof").stdout
    assert "by intersection" in derived and check_proof(derived).status == "valid"
    split = run("check", "X -> Z -> Y", "X _||_ Y | Z", "--proof").stdout
    assert "by factorization" in split and check_proof(split).status == "valid"
