"""What a student or a reader of a certificate must be able to see, and not lose sight of."""

import json

from formats.samples import BIF
from page.browser.visiting import LONG_PROOF

import indep


def is_on_screen(locator):
    return locator.evaluate(
        "e => (box => box.height > 0 && box.top >= 0 && box.top < innerHeight)"
        "(e.getBoundingClientRect())"
    )


def test_a_typed_claim_that_a_click_erases_can_be_restored(visit):
    visit.ask(graph="A -> B")
    for control in ("A", "Clear"):
        visit.page.fill("#claim", "P(A) = P(A | B)")
        visit.status()
        visit.button(control).click()
        assert "P(A)" not in visit.page.input_value("#claim")
        visit.button("Restore my text").click()
        assert visit.page.input_value("#claim") == "P(A) = P(A | B)"


def test_clicks_begin_a_new_claim_in_place_of_an_example_s(visit):
    visit.page.click("#claim-tab")
    visit.button("Common cause").click()
    for node in "CWS":
        visit.status()
        visit.page.locator(f"#picture [role=button][aria-label^={node}] text").first.click()
    assert visit.page.input_value("#claim") == "C _||_ W | S"


def test_a_file_s_states_are_listed(visit, tmp_path):
    visit.ask(graph="X")
    assert visit.page.is_hidden("#states")
    visit.open("#model-file", "garden.bif", BIF.encode())
    (tmp_path / "garden.bif").write_text(BIF, "utf-8")
    listed = visit.page.inner_text("#states")
    for name, states in indep.load(tmp_path / "garden.bif").states.items():
        assert f"{name}\n{', '.join(states)}" in listed


def test_the_editor_stays_still_while_a_line_is_rechecked(visit):
    proof = "model X -> Y\n" + "".join(f"have s{n}: X _||_ Y\n" for n in range(4))
    assert visit.ask(view="proof", proof=proof) == "invalid"
    visit.page.locator("#proof").evaluate("e => (e.focus(), e.setSelectionRange(999, 999))")
    visit.page.evaluate("scrollTo(0, 250)")
    tops = [visit.page.locator("#proof").bounding_box()["y"]]
    visit.page.keyboard.type(" ")
    tops.append(visit.page.locator("#proof").bounding_box()["y"])
    visit.status()
    assert visit.page.evaluate("scrollY") == 250
    assert tops == [visit.page.locator("#proof").bounding_box()["y"]] * 2


def test_on_a_phone_a_bar_gives_the_verdict_and_stop_and_leads_to_the_result(visit):
    visit.page.set_viewport_size({"width": 360, "height": 560})
    visit.ask(graph="X -> Z <- Y", claim="X _||_ Y | Z")
    visit.page.evaluate("scrollTo(0, 0)")
    bar = visit.page.locator("section:not([hidden]) .glance")
    bar.wait_for()
    assert bar.inner_text().startswith("refuted") and not is_on_screen(visit.result)
    bar.get_by_text("Show the result").click()
    bar.wait_for(state="hidden")
    assert is_on_screen(visit.result) and visit.focused() == "claim-result"
    visit.follow(view="proof", proof=LONG_PROOF)
    bar.get_by_text("Stop").click()
    assert visit.status() == "stopped"


def test_an_added_assumption_is_not_allowed_and_the_lines_above_keep_their_marks(visit):
    answer = {"answer:berkson": "Y _||_ X\nassume X _||_ Y, Z\nX _||_ Y, Z"}
    assert visit.ask(view="proof", exercise="berkson", **answer) == "error"
    assert visit.marks() == {1: "proved", 2: "error"}
    assert "Line 2 changes the exercise" in visit.result.inner_text()
    assert "cannot" not in visit.page.inner_text("#notes")


def test_a_false_goal_is_answered_with_a_table_whose_acceptance_stands_out(visit):
    visit.ask(view="proof", exercise="berkson")
    assert "If the goal is false" in visit.page.inner_text("#task")
    visit.button("Start a table").click()
    assert visit.status() == "invalid"
    start = visit.page.input_value("#proof").removesuffix("0,0,0,1\n")
    assert start.endswith("X,Y,Z,probability\n")
    visit.page.fill("#proof", start + "0,0,0,1/4\n0,1,1,1/4\n1,0,1,1/4\n1,1,0,1/4")
    assert visit.status() == "valid"
    banner, editor = (visit.page.locator(s).bounding_box() for s in (".accepted", "#proof"))
    assert abs(banner["y"] - editor["y"]) < 30
    visit.download("JSON")
    assert visit.downloaded == "berkson.json"


def test_a_teacher_s_title_and_hints_are_shown_and_exercises_go_by_their_numbers(new_tab):
    tab = new_tab(view="proof", exercise="ex2")
    assert "Show that X ⊥ Y | Z." in tab.page.inner_text("#statement")
    tab.page.click("#hints summary")
    hints = tab.page.inner_text("#hints")
    assert "definition of P(X, Y | Z)." in hints and "Bayes' rule helps." in hints
    assert tab.page.locator("#exercise option").all_inner_texts()[-2:] == ["ex2", "ex10"]


def test_verify_shows_the_tables_that_a_verdict_rests_on(visit):
    row = ["0.123", "0.877"]
    edited = indep.BayesNet("X -> Y").with_cpts({"X": [0.5, 0.5], "Y": {"X=0": row, "X=1": row}})
    saved = json.dumps(edited.check("X _||_ Y").to_dict()).encode()
    assert visit.open("#certificate-file", "v.json", saved) == "valid"
    grounds = visit.result.locator(".grounds")
    assert grounds.locator("table").count() == 2 and grounds.inner_text().count("0.877") == 2
    assert "the model's own numbers" in visit.result.inner_text()


def test_verify_shows_every_premise_of_every_item(visit):
    premises = [f"A{n} _||_ B{n}" for n in range(25)]
    saved = json.dumps(indep.implies(premises, "B24 _||_ A24").to_dict())
    assert visit.open("#certificate-file", "v.json", "\n".join([saved] * 22).encode()) == "valid"
    last = visit.result.locator("article").nth(21)
    assert all(premise in last.inner_text() for premise in premises)
    last.locator("summary").click()
    assert "proved" in last.locator(".markup").inner_text()
