"""Run the `indep` command in this process."""

from typer.testing import CliRunner

from indep.cli.commands import app


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def assert_refused(result, cause):
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and "Traceback" not in result.stderr
