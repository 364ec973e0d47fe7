"""Nothing that the user wrote is lost or mixed up: by tabs, reloads, links or a rebuilt site."""

import json

import pytest
from formats.samples import BIF
from page.questions_of_each_kind import CLAIMS, PROOFS

from indep.page.exercises import read_exercises

RESTORE = "Restore my text"


def text(tab, field):
    return tab.page.input_value(f"#{field}")


def until_text(tab, field, value):
    tab.page.wait_for_function(
        "([id, value]) => document.getElementById(id).value === value", arg=[field, value]
    )


def until_addressed(tab, word):
    tab.page.wait_for_function("word => location.hash.includes(word)", arg=word)
    return tab.page.evaluate("location.href")


def until_shared(tab, word):
    """What one tab stores reaches the others a moment later."""
    tab.page.wait_for_function("word => JSON.stringify(localStorage).includes(word)", arg=word)


def history(tab):
    tab.button("History").click()
    versions = tab.page.locator("#version-list pre").all_inner_texts()
    tab.button("Close").click()
    return versions


def test_a_tab_takes_no_assumption_and_no_file_from_another(new_tab):
    first = new_tab()
    second = new_tab(graph="X -> Y", claim="X _||_ Y")
    second.page.click("#assumptions summary")
    second.page.fill("#assume", "X _||_ Y")
    until_shared(first, "X _||_ Y")
    assert (text(first.reload(), "assume"), text(first, "claim")) == ("", "S _||_ R | C")
    second.choose("#model-file", "garden.bif", BIF.encode())
    until_shared(first, "garden.bif")
    assert first.reload().page.is_hidden("#opened-model")
    assert second.reload().page.inner_text("#model-name") == "garden.bif"


@pytest.mark.parametrize("reloads", [True, False])
def test_an_exercise_finished_in_another_tab_is_not_overwritten(new_tab, reloads):
    first = new_tab(view="proof", exercise="fork")
    first.page.fill("#proof", "begun")
    second = new_tab(view="proof", exercise="fork")
    until_text(second, "proof", "begun")
    second.page.fill("#proof", "finished")
    if reloads:
        first.reload()
    until_text(first, "proof", "finished")
    first.page.press("#proof", "Control+End")
    first.page.keyboard.type("!")
    until_text(second, "proof", "finished!")
    assert history(first) == ["finished!", "finished", "begun"]


def test_a_friend_s_answer_in_another_tab_does_not_become_the_draft(new_tab):
    first = new_tab(view="proof", exercise="fork")
    first.page.fill("#proof", "mine")
    second = new_tab(view="proof", exercise="fork", **{"answer:fork": "a friend's"})
    assert text(second.reload(), "proof") == "a friend's"
    assert text(first.reload(), "proof") == "mine"
    until_text(new_tab(view="proof", exercise="fork"), "proof", "mine")


def test_restore_goes_back_through_the_user_s_texts_and_skips_examples(new_tab):
    tab = new_tab()
    assert tab.button(RESTORE).is_hidden()
    tab.page.fill("#graph", "Mine -> Own")
    for example in ("Markov network", "From premises", "An equation"):
        tab.button(example).click()
    tab.page.fill("#graph", "X -> Y -> Z; Edited")
    tab.button("Common cause").click()
    tab.reload().button(RESTORE).click()
    assert text(tab, "graph") == "X -> Y -> Z; Edited"
    tab.button(RESTORE).click()
    assert text(tab, "graph") == "Mine -> Own" and tab.button(RESTORE).is_hidden()
    assert "Edited" in history(tab)[1]


def test_an_edited_example_does_not_take_the_place_of_one_s_own_proof(new_tab):
    tab = new_tab(view="proof")
    tab.page.fill("#proof", "my own")
    tab.button("By the axioms").click()
    tab.page.fill("#proof", f"{PROOFS['By the axioms']}# edited")
    tab.button(RESTORE).click()
    assert text(tab, "proof") == "my own"
    tab.button("History").click()
    tab.page.locator("li", has_text="# edited").get_by_role("button").click()
    assert text(tab, "proof").endswith("# edited") and tab.focused() == "proof-view"


def test_an_old_address_says_that_it_covers_newer_work_and_does_not_replace_it(new_tab):
    tab = new_tab(view="proof", exercise="fork")
    tab.page.fill("#proof", "early")
    bookmark = until_addressed(tab, "early")
    tab.page.fill("#proof", "early and late")
    later = new_tab(view="certificate")
    until_shared(later, "early and late")
    tab.page.close()
    later.page.goto("about:blank")
    later.page.goto(bookmark)
    assert text(later.started(), "proof") == "early"
    assert RESTORE in later.page.inner_text("#notice")
    until_text(new_tab(view="proof", exercise="fork"), "proof", "early and late")
    later.button(RESTORE).click()
    assert text(later, "proof") == "early and late"


def test_back_and_forward_lose_nothing(new_tab):
    tab = new_tab()
    tab.page.fill("#graph", "Mine -> Own")
    until_addressed(tab, "Mine")
    tab.follow(graph="Linked")
    tab.page.fill("#graph", "Linked -> Edited")
    until_addressed(tab, "Edited")
    tab.page.evaluate("history.back()")
    until_text(tab, "graph", "Mine -> Own")
    tab.page.fill("#claim", "Again")
    until_addressed(tab, "Again")
    tab.page.evaluate("history.forward()")
    until_text(tab, "graph", "Linked -> Edited")
    tab.page.fill("#claim", "the last word")
    tab.page.goto(f"{tab.address}licenses.txt")
    tab.page.go_back()
    assert text(tab.started(), "claim") == "the last word"


def test_text_that_is_pasted_over_can_be_restored_after_a_reload(new_tab):
    tab = new_tab(view="document")
    tab.page.fill("#document", "A long paragraph, which took an hour to write.")
    tab.page.fill("#document", "x")
    tab.reload().button(RESTORE).click()
    assert text(tab, "document").startswith("A long paragraph")


def test_a_new_file_clears_the_assumptions_and_says_so(new_tab):
    tab = new_tab(graph="Sky -> Wet", assume="Sky _||_ Wet", claim="Wet _||_ Sky")
    tab.choose("#model-file", "garden.bif", BIF.encode())
    assert text(tab, "assume") == "" and "assumptions" in tab.page.inner_text("#notice")
    tab.button(RESTORE).click()
    assert text(tab, "assume") == "Sky _||_ Wet" and tab.page.is_hidden("#opened-model")


def test_drafts_stay_with_their_exercises_when_the_site_is_rebuilt(new_tab, tmp_path):
    def build(**goals):
        for week, goal in goals.items():
            (tmp_path / week).mkdir(exist_ok=True)
            (tmp_path / week / "ex1.exercise").write_text(f"goal P({goal}) = P({goal})")
        exercises = read_exercises([tmp_path / week for week in sorted(goals)])
        course = {"exercises": exercises, "certificates": {}}
        new_tab.context.route("**/course.json", lambda route: route.fulfill(json=course))

    def drafts():
        names = tab.reload().page.locator("#exercise option").all_inner_texts()[1:]
        return {name: draft(name) for name in names}

    def draft(name):
        tab.page.select_option("#exercise", name)
        return text(tab, "proof")

    build(week2="B")
    tab = new_tab(view="proof", exercise="ex1")
    tab.page.fill("#proof", "two")
    build(week2="B", week3="C")
    assert drafts() == {"week2/ex1": "two", "week3/ex1": ""}
    tab.page.fill("#proof", "three")
    build(week2="B", week3="C", week10="J")
    assert list(drafts().items()) == [
        ("week2/ex1", "two"),
        ("week3/ex1", "three"),
        ("week10/ex1", ""),
    ]
    build(week2="Corrected", moved="C")
    assert drafts() == {"moved/ex1": "three", "week2/ex1": "two"}
    build(week10="J")
    assert drafts() == {"ex1": ""}
    assert draft("") == PROOFS["A chain"] and {"two", "three"} <= set(history(tab))


def test_what_the_last_release_stored_is_kept(new_tab):
    stored = {
        "graph": "Old -> Graph",
        "proof": "old proof",
        "answer:fork": "old answer",
        "answer:gone": "an orphan",
        "earlier": json.dumps({"view": "proof", "proof": "covered"}),
    }
    tab = new_tab()
    tab.page.goto(f"{tab.address}licenses.txt")
    tab.page.evaluate(
        """stored => {
          sessionStorage.clear();
          for (const key in stored) localStorage.setItem(`indep:/:${key}`, stored[key]);
        }""",
        stored,
    )
    assert (text(tab.go(), "graph"), text(tab, "claim")) == ("Old -> Graph", "S _||_ R | C")
    tab.follow(view="proof", exercise="fork")
    assert text(tab, "proof") == "old answer"
    tab.follow(view="proof")
    assert text(tab, "proof") == "old proof"
    assert set(history(tab)) == {"old proof", "an orphan", "covered"}


def test_the_history_is_short(new_tab):
    tab = new_tab(view="proof")
    tab.page.evaluate(
        """() => {
          const area = document.getElementById("proof");
          for (let n = 0; n < 30; n++) {
            area.value = `${n} `.repeat(40) + n;
            area.dispatchEvent(new Event("input"));
          }
        }"""
    )
    assert [int(version.split()[0]) for version in history(tab)] == list(range(29, 9, -1))


def test_a_browser_that_stores_nothing_says_so_and_can_still_restore(new_tab):
    new_tab.context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    tab = new_tab()
    tab.page.fill("#graph", "Mine -> Own")
    assert "cannot store" in tab.page.inner_text("#notice")
    tab.button("An equation").click()
    assert text(tab, "graph") == CLAIMS["An equation"]["graph"]
    tab.button(RESTORE).click()
    assert text(tab, "graph") == "Mine -> Own"


def test_an_answer_that_only_its_tab_could_store_is_not_rolled_back(new_tab):
    tab = new_tab(view="proof", exercise="fork")
    tab.page.fill("#proof", "stored")
    tab.page.evaluate(
        """() => {
          const store = Storage.prototype.setItem;
          Storage.prototype.setItem = function (key, value) {
            if (this === localStorage) throw new Error("full");
            store.call(this, key, value);
          };
        }"""
    )
    tab.page.fill("#proof", "stored, and more")
    assert "cannot store" in tab.page.inner_text("#notice")
    assert text(tab.reload(), "proof") == "stored, and more"
