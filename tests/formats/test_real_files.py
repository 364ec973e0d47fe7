"""Files written by other tools, held against the sizes listed beside them."""

import re

import pytest
from formats.samples import entries, size_of

from indep import InputError, load, save

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

REFUSED = {
    "bif/carpo.agrum.bif": "line 504: .*noisy-max",
    "bif/dbn.agrum.bif": "line 347: lasubt_1 already has a table on line 70",
    "uai/pedigree1.uai": r"line \d+: .*sums to",
}


def test_every_file_has_its_listed_size(networks):
    listing = (networks / "SOURCES.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\S+/\S+) (?:\|[^|]*){3}\| (\d+) \| (\d+) \|", listing, re.M)
    assert len(rows) == len(list(networks.glob("*/*")))
    for name, nodes, edges in rows:
        if name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[name]):
                load(networks / name)
        if "dbn" not in name:  # its two tables disagree about the graph itself
            size = size_of(load(networks / name, symbolic=name in REFUSED))
            assert size == (int(nodes), int(edges)), name


@pytest.mark.parametrize(
    ("first", "second", "tolerance"),
    [
        ("bif/asia.bif", "xmlbif/asia.samiam.xml", 0),
        ("bif/alarm.bif", "net/alarm.bnlearn.net", 0),
        ("bif/insurance.bif", "net/insurance.bnlearn.net", 0),
        ("bif/win95pts.bif", "net/win95pts.genie.net", 0),
        ("net/asia.hugin.net", "net/asia.unbbayes.net", 0),
        ("bif/asia.javabayes.bif", "xmlbif/asia.javabayes.xml", 0),
        ("bif/alarm.javabayes.bif", "xmlbif/alarm.javabayes.xml", 0),
        ("bif/asia.javabayes.bif", "xmlbif/asia.javabayes-v02.xml", 0),
        ("bif/alarm.bif", "xmlbif/alarm.samiam.xml", 1e-7),
        ("bif/sachs.bif", "xmlbif/sachs.samiam.xml", 1e-7),
        ("bif/insurance.bif", "xmlbif/insurance.samiam.xml", 1e-7),
        ("bif/alarm.bif", "net/alarm.samiam.net", 1e-7),
    ],
)
def test_the_same_network_agrees_entry_by_entry(networks, first, second, tolerance):
    ours, theirs = entries(load(networks / first)), entries(load(networks / second))
    assert ours.keys() == theirs.keys()
    assert max(abs(ours[key] - theirs[key]) for key in ours) <= tolerance


@pytest.mark.parametrize("suffix", ["json", "bif"])
def test_hailfinder_saves_without_loss(networks, tmp_path, suffix):
    model = load(networks / "bif/hailfinder.bif")
    save(model, tmp_path / f"m.{suffix}")
    assert load(tmp_path / f"m.{suffix}") == model
