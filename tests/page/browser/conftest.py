"""The page, end to end in a browser, with every other host blocked.

INDEP_BROWSER names a Chromium. Once it is set, whatever is missing is a failure. The tests share
one site, and those that need verdicts share one tab, since each start of Python takes seconds.
"""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from page.browser.visiting import MARKUP, Visit
from page.questions_of_each_kind import EXERCISES

HINTED = r"""# Show that $X \perp Y \mid Z$.
model X -> Z -> Y
# Begin with the definition of $P(X, Y \mid Z)$.
goal X _||_ Y | Z  # Bayes' rule helps.
"""


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("page") / "site"


@pytest.fixture(scope="session")
def address(folder):
    """One command, run away from the checkout, builds the site and serves it."""
    if not {"INDEP_BROWSER", "INDEP_FIREFOX"} & os.environ.keys():
        pytest.skip("INDEP_BROWSER does not name a Chromium to test the page in; .ci/run sets it")
    (more := folder.with_name("more")).mkdir()
    hostile = f'# {MARKUP}\nmodel "{MARKUP}" -> Y\ngoal P(Y) = P(Y) # ${MARKUP}$'
    for name, text in {"<i>markup": hostile, "ex10": "goal P(A) = P(A)", "ex2": HINTED}.items():
        (more / f"{name}.exercise").write_text(text)
    command = [sys.executable, "-m", "indep", "page", folder, EXERCISES, more]
    with subprocess.Popen(
        [*command, "--serve", "--port", "0"],
        cwd=folder.parent,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            addresses = (re.search(r"http://\S+", line) for line in server.stdout)
            printed = next(filter(None, addresses), None)
            assert printed, "the site was not built"
            yield printed[0]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


@pytest.fixture(scope="session")
def program():
    """The browser that a variable names."""

    def named_by(variable):
        if variable not in os.environ:
            pytest.skip(f"{variable} names no browser to test the page in; .ci/run sets it")
        path = shutil.which(os.environ[variable])
        assert path, f"{variable} names no program"
        return path

    return named_by


@pytest.fixture(scope="session")
def browser(address, program):
    path = program("INDEP_BROWSER")
    from playwright.sync_api import sync_playwright

    alone = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[alone, "--disable-smooth-scrolling"]
        )


@pytest.fixture(scope="session")
def first_visit(browser, address):
    """The tab, and what it had asked for when it gave its first verdict."""
    visit = Visit(browser.new_context(viewport={"width": 1280, "height": 900}), address).go()
    assert visit.status() == "proved", visit.result.inner_text()
    return visit, list(visit.requests)


@pytest.fixture
def visit(first_visit):
    visit, _ = first_visit
    visit.page.set_viewport_size({"width": 1280, "height": 900})
    yield visit
    visit.page.evaluate("document.getElementById('dismiss').click()")
    faults, visit.faults[:] = list(visit.faults), []
    assert not faults
    assert all(
        request.removeprefix("blob:").startswith(visit.address) for request in visit.requests
    )


@pytest.fixture
def new_tab(browser, address):
    """Opens tabs of one new profile. Their worker does nothing, so they give no verdict."""
    visits = []
    with browser.new_context() as context:
        context.route("**/worker.js", lambda route: route.fulfill(content_type="text/javascript"))

        def opened(**question):
            visits.append(Visit(context, address))
            return visits[-1].go(**question)

        opened.context = context
        yield opened
    assert not [fault for visit in visits for fault in visit.faults]
