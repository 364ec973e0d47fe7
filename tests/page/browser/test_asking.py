"""Each kind of question, file and control, in one tab whose Python has started."""

import gzip
import json
import re
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pytest
import sympy
from formats.more_samples import GRAPHML, MORE
from formats.samples import BIF, CSV, EVERY
from page.browser.visiting import LONG_PROOF, MARKUP, Visit
from page.questions_of_each_kind import CLAIMS, EXERCISES, KINDS, PROOFS, ROOT, native_verdict
from support.command import run

import indep
from indep.page.runtime import LICENCES, PINS
from indep.text.names import quote


def test_at_most_8_mb_before_the_first_verdict(first_visit, folder, address):
    paths = [folder / (request.removeprefix(address) or "index.html") for request in first_visit[1]]
    assert {"pyodide.asm.wasm", "python_stdlib.zip", "worker.js"} <= {path.name for path in paths}
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths)
    print(f"{size:,} bytes in {len(paths)} requests")
    assert size <= 8_000_000


def test_the_site_has_each_licence_and_no_answer(address, folder):
    index = (folder / "licenses.txt").read_text()
    for pin in set(PINS) - {LICENCES}:
        assert f"{pin.name} {pin.version}" in index
        assert len((folder / "licenses" / f"{pin.name}.txt").read_bytes()) > 1000
    assert "have s1" not in (folder / "course.json").read_text()


def test_the_first_screen_works_before_python_and_a_failure_to_load_is_told(browser, address):
    with browser.new_context() as context:
        visit, held = Visit(context, address), []
        context.route("**/*.wasm", lambda route: held.append(route))
        visit.page.goto(address)
        visit.button("Explaining away").click()
        assert visit.page.input_value("#claim") == CLAIMS["Explaining away"]["claim"]
        visit.result.get_by_text(re.compile(r"Loading Python… [1-9]")).wait_for()
        assert visit.result.locator("progress").get_attribute("value")
        while not held:
            visit.page.wait_for_timeout(50)
        held[0].fulfill(status=404)
        assert visit.status() == "failed" and "pyodide.asm.wasm" in visit.result.inner_text()
        assert visit.button("Try again").is_visible()


def test_a_part_that_fails_to_load_gives_no_verdict_and_can_be_tried_again(visit):
    visit.context.route("**/runtime/flint-*", lambda route: route.abort())
    assert visit.ask(graph="X -> Y", claim="P(Y=0) P(Y=1) <= 1/4") == "failed"
    assert "flint" in visit.result.inner_text()
    visit.context.unroute("**/runtime/flint-*")
    visit.button("Try again").click()
    assert visit.status() == "proved"


@pytest.mark.parametrize(("graph", "premises", "claim", "status"), KINDS.values(), ids=KINDS)
def test_each_kind_of_question_gets_the_native_verdict(visit, graph, premises, claim, status):
    given = {"graph": graph, "assume": premises}
    given = given if graph else {"source": "premises", "premises": premises}
    native = native_verdict(graph, premises, claim)
    assert visit.ask(**given, claim=claim) == native.status == status
    checked = indep.verify(visit.saved())
    assert (checked.status, checked.claim) == (status, native.claim)
    assert checked.premises == native.premises


def test_a_model_with_symbols_is_read_and_shown(visit, tmp_path):
    p = sympy.Symbol("p")
    net = indep.BayesNet("X -> Y").with_cpts({"Y": {"X=0": [p, 1 - p], "X=1": [1 - p, p]}})
    indep.save(net, tmp_path / "tied.json")
    visit.ask(graph="X")
    visit.open("#model-file", "tied.json", (tmp_path / "tied.json").read_bytes())
    visit.page.fill("#claim", "X _||_ Y")
    assert visit.status() == net.check("X _||_ Y").status == "refuted"


def test_each_example_is_one_click_away(visit):
    statuses = []
    for tab, examples in (("#claim-tab", CLAIMS), ("#proof-tab", PROOFS)):
        visit.page.click(tab)
        for name in examples:
            visit.button(name).click()
            statuses.append(visit.status())
    assert set(statuses) == {"proved", "refuted", "valid", "invalid"}
    assert (statuses.count("refuted"), statuses.count("invalid")) == (2, 1)


def test_the_example_proofs_get_the_native_marks(visit):
    paths = [*ROOT.glob("examples/proofs/**/*.proof"), *ROOT.glob("tests/cases/proofs/*.proof")]
    assert len(paths) > 30
    for path in paths:
        native = indep.check_proof(path)
        assert visit.ask(view="proof", proof=path.read_text("utf-8")) == native.status, path
        marks = visit.marks()
        assert marks.keys() == {step.line for step in native.steps}
        for line, mark in marks.items():
            statuses = {step.status for step in native.steps if step.line == line}
            assert mark in statuses or (mark == "waiting" and statuses != {"proved"}), path


def test_the_model_answers_are_accepted(visit):
    for path in EXERCISES.glob("*.answer"):
        answer = {f"answer:{path.stem}": path.read_text("utf-8")}
        assert visit.ask(view="proof", exercise=path.stem, **answer) == "valid", path


@pytest.mark.parametrize("student", "abc")
def test_a_downloaded_submission_gets_the_same_grade(visit, student):
    visit.page.click("#proof-tab")
    visit.page.select_option("#exercise", "chain")
    assert "X ⊥⊥ Y | Z" in visit.page.inner_text("#statement")
    assert "bayes" in visit.page.inner_text("#reasons")
    visit.page.fill("#proof", (ROOT / "examples" / "class" / f"{student}.txt").read_text("utf-8"))
    visit.status()
    graded = run("grade", EXERCISES / "chain.exercise", visit.download("Download submission"))
    word = visit.result.locator(".badge").inner_text()
    assert graded.stdout.endswith(f": {word}\n") and (word == "accepted") == (student == "a")


def test_lines_are_marked_as_they_are_typed_with_the_note_beside_the_bad_one(visit):
    visit.ask(view="proof", proof="assume a: X _||_ Y, W\n\n\nhave b: X _||_ Y  by decomposition")
    visit.page.press("#proof", "Control+End")
    visit.page.keyboard.type("\nhave c: Y _||_ ")
    assert visit.status() == "error" and visit.marks() == {4: "proved", 5: "error"}
    visit.page.keyboard.type("W")
    assert visit.status() == "invalid" and visit.marks() == {4: "proved", 5: "refuted"}
    note, row = (
        visit.page.locator(selector).bounding_box()
        for selector in ("#notes .note", "#proof-view .copy > .refuted")
    )
    assert abs(note["y"] - row["y"]) < row["height"] and note["x"] > row["x"] + row["width"]
    assert "Counterexample" in visit.page.inner_text("#notes .note")


def test_a_proof_asks_for_its_model_file(visit):
    assert visit.ask(view="proof", proof='model "nets/m.bif"\nhave a: Sky _||_ Wet') == "empty"
    with visit.page.expect_file_chooser():
        visit.button("Open that file…").click()
    assert visit.open("#proof-model-file", "m.bif", BIF.encode()) == "invalid"
    assert visit.open("#proof-file", "p", "have a: P(é) = P(é)".encode("utf-16")) == "valid"


def test_each_format_opens_as_it_does_natively(visit, tmp_path):
    files = [(suffix, text.encode()) for suffix, text, *_ in (*EVERY, *MORE)]
    files += [
        ("bif.gz", gzip.compress(BIF.encode("cp1252"))),
        ("xml", GRAPHML.replace("UTF-8", "Shift_JIS").replace("Föhn", "雨").encode("shift_jis")),
        ("edges", b"from,to\nA,B\nB,C"),
        ("adjacency", b",A,B\nA,0,1\nB,0,0"),
    ]
    indep.save(indep.BayesNet("A -> B"), tmp_path / "saved.json")
    files.append(("json", (tmp_path / "saved.json").read_bytes()))
    visit.page.click("#claim-tab")
    for number, (suffix, data) in enumerate(files):
        (path := tmp_path / f"{number}.{suffix}").write_bytes(data)
        model = indep.load(path)
        claim = " _||_ ".join(map(quote, model.variables[:2]))
        visit.open("#model-file", path.name, data)
        visit.page.fill("#claim", claim)
        assert visit.status() == model.check(claim).status, visit.result.inner_text()
        assert visit.saved()["model"] == model.check(claim).to_dict()["model"]
    assert visit.open("#model-file", "m.bif", b"network x {\n oops") == "error"
    assert "m.bif: line 2" in visit.result.inner_text()


def test_a_table_s_variables_are_picked_from_a_list(visit):
    visit.ask(graph="X")
    assert visit.open("#model-file", "table.csv", CSV.encode()) == "empty"
    for index in range(2):
        visit.page.select_option("#variables", index=index)
        visit.button("Pick this variable").click()
    assert visit.status() in ("proved", "refuted") and " _||_ " in visit.page.input_value("#claim")


def test_clicks_and_keys_on_nodes_spell_the_claim(visit):
    assert visit.ask(graph='A -> "c c" <- B') == "empty"
    visit.button("A").click()
    assert visit.status() == "empty" and "make it Y" in visit.result.inner_text()
    visit.button("B").click()
    assert (visit.status(), visit.page.input_value("#claim")) == ("proved", "A _||_ B")
    visit.page.keyboard.press("Shift+Tab")
    visit.page.keyboard.press("Enter")
    assert (visit.status(), visit.page.input_value("#claim")) == ("refuted", 'A _||_ B | "c c"')
    assert visit.result.locator("svg > g:first-of-type > .edge.active").count() == 2
    assert "Counterexample" in visit.result.inner_text()
    visit.page.keyboard.press("Space")
    assert visit.status() == "proved"
    for graph, status in (("A ->", "error"), ("A -> B", "refuted")):
        visit.page.fill("#graph", graph)
        assert visit.status() == status


def test_the_keyboard_reaches_each_control_and_each_tab(visit):
    visit.ask(graph="A -> B", claim="A _||_ B")
    visit.page.focus("#claim-tab")
    reached = set()
    for _ in range(36):
        visit.page.keyboard.press("Tab")
        reached.add(visit.page.evaluate("(e => e.id || e.name || e.value)(document.activeElement)"))
    assert {"copy-link", "source", "open-model", "graph", "role", "claim", "svg"} <= reached
    visit.page.press("#claim-tab", "ArrowRight")
    assert visit.page.is_visible("#proof")


def test_downloads_and_verifying_them(visit):
    visit.ask(graph="X -> Z <- Y", claim="X _||_ Y | Z")
    native = indep.BayesNet("X -> Z <- Y").check("X _||_ Y | Z")
    assert visit.download("LaTeX").read_text("utf-8").strip() == native.to_latex().strip()
    picture = visit.download("SVG")
    assert visit.downloaded == "X-indep-Y-given-Z.svg"
    drawn = ElementTree.parse(picture)
    assert "refuted: X _||_ Y | Z" in [text.text for text in drawn.iterfind(".//{*}text")]
    assert len(drawn.findall(".//{*}g[@class='edge active']")) >= 2
    saved = visit.download("JSON").read_bytes()
    visit.page.click("#certificate-tab")
    assert visit.open("#certificate-file", "v.json", saved) == "valid"
    forged = json.dumps(json.loads(saved) | {"claim": "X _||_ Y"}).encode()
    assert visit.open("#certificate-file", "v.json", forged) == "invalid"
    assert not visit.button("JSON").is_visible()
    assert visit.open("#certificate-file", "v.json", b"{") == "error"


def test_an_error_points_at_its_place(visit):
    assert visit.ask(graph="𝒜 -> Rain", claim="𝒜 _||_ Rian") == "error"
    assert "did you mean Rain?" in visit.page.inner_text("#claim-problem")
    assert visit.page.text_content("#claim-view mark") == "Rian"
    visit.button("Go to the place").click()
    visit.page.keyboard.type("Rain")
    assert visit.status() == "refuted"


def test_users_text_stays_text(visit):
    def is_text():
        assert not visit.page.locator("main :is(img, script, [onerror])").count()
        return MARKUP[:14] in visit.page.inner_text("main")

    name = quote(MARKUP)
    assert visit.ask(graph=f"{name} -> Y", claim=f"{name} _||_ Y") == "refuted" and is_text()
    ElementTree.parse(visit.download("SVG"))
    saved = visit.saved()
    assert visit.ask(graph="X", claim=MARKUP) == "error" and is_text()
    assert visit.open("#model-file", f"{MARKUP[:28]}.bif", MARKUP.encode()) == "error" and is_text()
    assert visit.ask(view="proof", proof=f"have a: {name} _||_ Y") == "invalid" and is_text()
    assert visit.ask(view="proof", exercise="<i>markup") == "empty" and is_text()
    assert visit.ask(view="proof", exercise=MARKUP) == "empty" and is_text()
    visit.page.click("#certificate-tab")
    unknown = {"status": "unknown", "certificate": None, "counterexample": None, "notes": [MARKUP]}
    assert visit.open("#certificate-file", "c", json.dumps(saved | unknown).encode()) == "unknown"
    assert is_text()


def test_an_answer_is_gone_as_soon_as_the_input_changes(visit):
    assert visit.ask(graph="X -> Z -> Y", claim="X _||_ Y | Z") == "proved"
    shown = visit.page.evaluate(
        """async () => {
          const [claim, result] = ["claim", "claim-result"].map(id => document.getElementById(id));
          const seen = [];
          for (let n = 0; n < 12; n++) {
            claim.value = n % 2 ? "X _||_ Y | Z" : "X _||_ Y";
            claim.dispatchEvent(new Event("input"));
            seen.push(result.querySelector(".answer").textContent);
            await new Promise(done => setTimeout(done, 248 + 3 * n));
            seen.push(result.dataset.status === (n % 2 ? "refuted" : "proved") ? "stale" : "");
          }
          return seen;
        }"""
    )
    assert set(shown) == {""} and visit.status() == "proved"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_never_scrolls_sideways_in_either_scheme(visit, scheme):
    visit.page.set_viewport_size({"width": 340, "height": 700})
    visit.page.emulate_media(color_scheme=scheme)
    for question, word in (
        (CLAIMS["Explaining away"], "refuted"),
        ({"view": "proof", "proof": PROOFS["Find the mistake"]}, "invalid"),
        ({"view": "proof", "exercise": "sprinkler", "answer:sprinkler": "P("}, "not accepted"),
    ):
        visit.ask(**question)
        assert visit.result.inner_text().startswith(word)
        assert visit.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        formulas = visit.page.locator(".markup div:has(> table):not(:has(th))")
        assert formulas.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    red = visit.page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")
    visit.page.set_viewport_size({"width": 1280, "height": 900})


def test_a_link_holds_the_question_and_its_file(visit, browser):
    visit.page.click("#claim-tab")
    visit.open("#model-file", "garden.bif", BIF.encode())
    visit.page.fill("#claim", "Sky _||_ Wet # & 100% ⊥")
    visit.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit.button("Copy link").click()
    visit.button("Copied").wait_for()
    assert visit.status() == "refuted"
    link, shown = visit.page.evaluate("navigator.clipboard.readText()"), visit.result.inner_text()
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(link)
        other.get_by_text("garden.bif").wait_for()
        assert other.input_value("#claim") == "Sky _||_ Wet # & 100% ⊥"
    assert visit.open("#model-file", "other.graph", b"Sky; Wet") == "proved"
    assert visit.ask(**dict(parse_qsl(link.partition("#")[2]))) == "refuted"
    assert visit.result.inner_text() == shown


def test_a_long_search_is_stopped_by_the_button_or_by_newer_input(visit):
    def start_long_search():
        visit.page.click("#claim-tab")
        visit.status()  # Python is up, so the next request goes straight to it
        visit.follow(view="proof", proof=LONG_PROOF)
        visit.button("Stop").wait_for()
        return visit.page.workers[-1]

    visit.ask(graph="X -> Y", claim="X _||_ Y")
    with start_long_search().expect_event("close"):
        visit.button("Stop").click()
    assert visit.status() == "stopped" and visit.button("Check again").is_visible()
    assert visit.focused() == "Check again"
    visit.page.keyboard.press("Enter")
    assert visit.focused() == "proof-result"
    start_long_search()
    visit.page.fill("#proof", "have a: P(X) = P(X)")
    assert visit.status() == "valid" and visit.marks() == {1: "proved"}
