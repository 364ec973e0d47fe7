"""The notebook and the census, run as a user would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def census(*arguments):
    command = [sys.executable, EXAMPLES / "census.py", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    rows = (line.rsplit(maxsplit=1) for line in done.stdout.splitlines())
    return {name: int(count.replace(",", "")) for name, count in rows}


def test_census_on_a_process_pool_finds_the_known_counts():
    counts = census("3", "--workers", "2")
    assert (counts["DAGs"], counts["equivalence classes"]) == (25, 11)  # OEIS A003024, A007984
    assert counts["proved"] + counts["refuted"] == 25 * 3 * 2
    assert counts["unlike d-separation"] == 0


def test_census_runs_on_the_workers_of_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        counts = census("3", "--dask", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 8  # the skeletons on three variables
    assert (counts["DAGs"], counts["equivalence classes"]) == (25, 11)
    assert counts == census("3", "--workers", "1")


def test_the_tutorial_runs_and_its_verdicts_are_those_that_its_text_describes(tmp_path):
    nbclient = pytest.importorskip("nbclient")
    pytest.importorskip("ipykernel")
    import nbformat

    notebook = nbformat.read(EXAMPLES / "tutorial.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in cells for output in cell.outputs]
    # IPython reports a failed display method as an output, and carries on.
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    rich = [output.data for output in outputs if "text/html" in output.get("data", {})]
    assert all("text/latex" in data for data in rich)
    assert sum("<svg" in data["text/html"] for data in rich) == 8
    statuses = re.findall(r"<Verdict (\w+)", " ".join(data["text/plain"] for data in rich))
    assert (
        " ".join(statuses)
        == "proved refuted proved proved proved refuted proved proved refuted proved"
    )
