"""The Python side of the page, run natively."""

import base64
import gzip
import json
import subprocess
import sys
import tomllib
from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
from formats.samples import BIF
from page.questions_of_each_kind import CLAIMS, EXERCISES, PROOFS, ROOT

import indep
from indep.kernel.core.budget import Budget
from indep.page.examples import sample_certificates
from indep.page.exercises import read_exercises
from indep.page.inside import claims, grounds
from indep.page.inside.answering import answer
from indep.page.inside.parts import PARTS
from indep.page.remarks import title_and_hints
from indep.page.runtime import ARCHIVES, PINS
from indep.proofs.grading import read_exercise
from indep.render.blocks import as_text
from indep.search.core import linear


def ask(kind, **request):
    return json.loads(answer(json.dumps({"kind": kind, **request})))


def packed(text):
    return base64.b64encode(gzip.compress(text.encode())).decode()


def marks(reply):
    return {line["line"]: line["status"] for line in reply["lines"]}


@pytest.mark.parametrize(
    ("premises", "claim", "place"),
    [
        ("", "X _||_ | Y", ("claim", 1, 8, 1)),
        ("", "X _||_ Rain", ("claim", 1, 8, 4)),
        ("\n# a remark\nX _||_ (", "X _||_ Y", ("premises", 3, 9, 1)),
        ("positive\nX _||_ W", "X _||_ Y", ("premises", 2, 8, 1)),
    ],
)
def test_an_error_has_its_place(premises, claim, place):
    error = ask("claim", model={"graph": "X -> Y"}, premises=premises, claim=claim)["error"]
    assert (error["field"], error["line"], error["column"], error["length"]) == place


@pytest.mark.parametrize("graph", ["A -> B\nB -> -> C", "dag {\nB -> -> C }"])
def test_an_error_in_a_graph_has_its_place(graph):
    error = ask("model", model={"graph": graph}, claim="")["error"]
    assert (error["field"], error["line"], error["column"]) == ("graph", 2, 6)


def test_a_graph_of_every_size_is_sent_to_the_premises():
    graph = "X_{i-1} -> X_i for i = 2..N"
    assert "write `model`" in ask("model", model={"graph": graph}, claim="")["error"]["message"]
    claim = "X_{t+1} _||_ X_{1:t-1} | X_t"
    assert ask("claim", model=None, premises=f"model {graph}", claim=claim)["status"] == "proved"


def test_nodes_and_roles_are_spelled_as_in_a_claim():
    reply = ask("model", model={"graph": '"a b" -> not_ -> C'}, claim='"a b" _||_ C | "not_"=1')
    assert reply["nodes"] == ['"a b"', '"not_"', "C"]
    assert [role[1:] for role in reply["roles"]] == [
        ["x", '"a b"'],
        ["y", "C"],
        ["given", '"not_"=1'],
    ]


def test_a_large_graph_is_drawn_round_the_claim():
    model = {"graph": "X_i -> X_{i+1} for i = 1..99"}
    reply = ask("model", model=model, claim="X_50 _||_ X_90")
    assert {"X_50", "X_90"} < set(reply["nodes"]) < set(reply["variables"])


def test_a_pag_has_its_circles():
    picture = ask("model", model={"graph": "A @-> B <-@ C; C @-@ D"}, claim="")["picture"]
    assert (picture.count("<circle"), picture.count("<polygon")) == (4, 2)


def test_a_file_goes_by_its_own_name_and_leads_nowhere_else():
    model = {"file": "../../x.bif", "data": packed("network x {")}
    assert ask("model", model=model, claim="")["error"]["message"].startswith("../../x.bif: ")
    assert "cut short" in ask("model", model=model | {"data": "a"}, claim="")["error"]["message"]
    proof = f'model "{ROOT}/examples/smoking.dagitty"\nhave a: P(X) = P(X)'
    assert ask("proof", text=proof) == {"unopened": f"{ROOT}/examples/smoking.dagitty"}


def test_only_the_bad_link_of_a_chain_is_blamed():
    reply = ask("proof", text=PROOFS["Find the mistake"])
    assert marks(reply) == {3: "waiting", 4: "proved", 5: "refuted", 6: "proved"}
    assert [line["line"] for line in reply["lines"] if line["html"]] == [5]
    assert (reply["status"], reply["summary"]) == ("invalid", "Line 5 is refuted.")


def test_lines_above_a_half_typed_one_keep_their_marks():
    steps = "have a: P(X) = P(X)\nhave b: X _||_ Y\nhave c: P(X)\n = P("
    reply = ask("proof", text=steps)
    assert marks(reply) == {1: "proved", 2: "refuted"} and reply["error"]["line"] == 4
    assert "status" not in reply
    # What is cut off would change the meaning of the lines above it.
    assert marks(ask("proof", text=f"{steps}\nmodel X; Y")) == {}


def test_an_exercise_brings_its_model_file_and_no_answer(tmp_path):
    for week in ("one", "two"):
        (tmp_path / week).mkdir()
        (tmp_path / week / "a.exercise").write_text('Title\nmodel "../m.bif"\ngoal P(Sky) = P(Sky)')
        (tmp_path / week / "a.answer").write_text("secret")
    (tmp_path / "m.bif").write_text(BIF, "utf-8")
    first, second = read_exercises([tmp_path, tmp_path / "one" / "a.exercise"])
    assert (first["name"], second["name"]) == ("one/a", "two/a") and "Title" in first["statement"]
    reply = ask("proof", text="P(Sky) = P(Sky)", exercise=first["text"], data=first["data"])
    assert reply["word"] == "accepted"


def test_exercises_keep_their_given_order_but_for_their_numbers(tmp_path):
    paths = [tmp_path / f"{name}.exercise" for name in ("intro", "ex10", "ex2", "bonus")]
    for path in paths:
        path.write_text("goal P(A) = P(A)")
    assert [entry["name"] for entry in read_exercises(paths)] == ["intro", "ex2", "ex10", "bonus"]


@pytest.mark.parametrize(
    ("remark", "shown"),
    [
        (r"Is $A \le \frac{a+b}{2}$?", "Is A ≤ (a+b)/(2)?"),
        (r"\(X \indep Y \mid Z\)", "X _||_ Y | Z"),
        (r"$\mine{X}$ costs $5 or $10", r"\mine{X} costs $5 or $10"),
    ],
)
def test_mathematics_in_a_title_keeps_its_meaning(remark, shown):
    title, hints = title_and_hints(read_exercise(f'# {remark}\ngoal P("#") = P("#")'))
    assert (as_text(title), hints) == (shown, [])


def test_the_grounds_of_a_certificate_are_exact_or_say_what_is_left_out(monkeypatch):
    third = Fraction(1, 3) + Fraction(1, 10**30)
    net = indep.BayesNet("X; Y").with_cpts({"X": [third, 1 - third], "Y": [0.25, 0.75]})
    verdict = net.check("X _||_ Y")
    assert str(third) in as_text(grounds.grounds(verdict))
    monkeypatch.setattr(grounds, "_MOST_ENTRIES", 2)
    assert "1 of its 2 tables are too large to show" in as_text(grounds.grounds(verdict))


def test_a_saved_grade_shows_its_goal_and_its_allowed_reasons():
    grade = indep.grade("goal P(A) = P(A)\nallow algebra", "P(A) = P(A)")
    (item,) = ask("certificate", file="g", data=packed(json.dumps(grade.to_dict())))["items"]
    assert "goal is" in item["html"] and "It allows: algebra." in item["html"]


def test_a_document_reads_no_file_and_is_not_passed_with_formulas_unread():
    text = f"\\input{{{ROOT}/examples/notes.tex}}\n$P(A) = P(A)$ and $P(A) = \\odd{{P(B)}}$"
    reply = ask("document", text=text, file="paper.tex")
    assert [note["status"] for note in reply["formulas"]] == ["proved", "skipped"]
    assert (reply["status"], marks(reply), len(reply["warnings"])) == ("unknown", {2: "skipped"}, 1)


def test_an_unfinished_answer_is_not_accepted():
    reply = ask("proof", text="Y _||_ X", exercise=(EXERCISES / "berkson.exercise").read_text())
    assert (reply["word"], marks(reply)) == ("not accepted", {1: "proved"})
    assert "goal is not reached" in reply["summary"]


def test_the_sample_certificates_and_a_file_of_several():
    request = {"file": "all.json", "data": packed("\n".join(sample_certificates().values()))}
    items = ask("certificate", **request)["items"]
    assert [item["word"] for item in items] == [*["verified"] * 3, "not verified"]
    assert len(ask("certificate", **request, download="json")["file"].splitlines()) == 3
    assert "not what --json" in ask("certificate", file="x", data=packed("[]"))["error"]["message"]


def test_a_result_with_no_graph_is_an_svg_of_its_text():
    request = {"model": None, "premises": "", "claim": '"<b>" _||_ Y'}
    drawn = ElementTree.fromstring(ask("claim", **request, download="svg")["file"])
    lines = [element.text or "" for element in drawn.findall("{*}text")]
    assert lines == str(indep.implies([], request["claim"])).split("\n")


def test_a_fault_is_no_verdict(monkeypatch):
    monkeypatch.setattr(claims, "implies", lambda *_: 1 / 0)
    reply = ask("claim", model=None, premises="", claim="Fault _||_ Y")
    assert list(reply) == ["fault"] and "ZeroDivisionError" in reply["fault"]


def test_a_missing_part_abandons_the_request_and_the_examples_need_few():
    requests = {
        name: {
            "kind": "claim",
            "model": {"graph": case["graph"]} if "graph" in case else None,
            "premises": case.get("premises", ""),
            "claim": case["claim"],
        }
        for name, case in CLAIMS.items()
    } | {name: {"kind": "proof", "text": text} for name, text in PROOFS.items()}
    # The kernel would do without FLINT, but might then run out of its budget.
    requests["polynomials"] = requests["Common cause"] | {"claim": "P(S=0) P(S=1) <= 1/4"}
    script = (
        "import json, sys\n"
        "from indep.page.inside import answering, parts\n"
        "sys.meta_path.insert(0, parts.MissingParts())\n"
        "for line in sys.stdin: print(answering.answer(line))"
    )
    lines = "\n".join(map(json.dumps, requests.values()))
    printed = subprocess.check_output([sys.executable, "-c", script], input=lines, text=True)
    replies = dict(zip(requests, map(json.loads, printed.splitlines()), strict=True))
    assert {name: reply["needs"] for name, reply in replies.items() if "status" not in reply} == {
        "Markov network": ["networkx"],
        "Information": ["highs"],
        "polynomials": ["flint"],
    }


def test_the_site_has_each_dependency_but_those_of_the_terminal():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {need.partition(">")[0] for need in needs}
    assert names - {pin.name for pin in PINS} == {"rich", "typer", "highspy"}
    assert {part for parts in PARTS.values() for part in parts} == {*ARCHIVES, "highs"} - {"indep"}


def test_small_systems_get_the_weights_that_flint_gives(monkeypatch):
    chance, solved = Random(0), 0

    def form():
        keys = chance.sample(range(5), chance.randint(1, 4))
        return {
            key: Fraction(chance.choice([-2, -1, 1, 1, 3]), chance.randint(1, 2)) for key in keys
        }

    for _ in range(300):
        forms, target = [form() for _ in range(chance.randint(1, 7))], form()
        forms.insert(1, forms[0])
        weights = linear.express(forms, target, Budget())
        with monkeypatch.context() as patch:
            patch.setattr(linear, "_MOST_CELLS_WITHOUT_FLINT", 0)
            assert repr(weights) == repr(linear.express(forms, target, Budget()))
        solved += weights is not None
    assert 100 < solved < 200
