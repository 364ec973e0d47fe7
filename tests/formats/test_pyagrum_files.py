"""Files as pyAgrum really writes them, held against the model that it wrote."""

import re
from itertools import product

import pytest

from indep import InputError, load

gum = pytest.importorskip("pyagrum")
pytestmark = pytest.mark.filterwarnings("ignore:.*divided by its sum")


@pytest.fixture
def net():
    gum.initRandom(1)
    return gum.fastBN("A[2]->C[2]<-B[3]; D[2]->C; C->E[3]<-A")


@pytest.fixture
def written(net, tmp_path):
    def written(suffix):
        gum.saveBN(net, str(tmp_path / f"saved.{suffix}"))
        return (tmp_path / f"saved.{suffix}").read_text()

    return written


def largest_error(net, model):
    """Over all the entries. UAI names a variable by its number."""
    ours = {n: n if n in model.variables else str(net.idFromName(n)) for n in net.names()}
    errors = []
    for child in net.names():
        table, names = model.cpt(ours[child]), net.cpt(child).names
        for cell in product(*(range(net.variable(name).domainSize()) for name in names)):
            at = dict(zip(names, cell, strict=True))
            place = {ours[name]: str(state) for name, state in at.items()}
            errors.append(abs(table[tuple(place[v] for v in table.variables)] - net.cpt(child)[at]))
    assert len(errors) == 43
    return max(errors)


@pytest.mark.parametrize("suffix", ["xdsl", "uai", "bif", "bifxml", "net"])
def test_every_entry_is_read_as_pyagrum_meant_it(net, written, read, suffix):
    text = written(suffix)
    trimmed = re.sub(r" +\n", "\n", text)
    for saved in (text, trimmed, text.replace("\n", "\r\n"), text.encode("utf-16")):
        assert largest_error(net, read(saved, suffix)) < 1e-5


@pytest.mark.parametrize("signature", [r"<!--.*?-->", r"<extensions>.*</extensions>"])
def test_either_signature_of_an_xdsl_file_is_enough(net, written, read, signature):
    text = re.sub(signature, "", written("xdsl"), flags=re.S)
    assert largest_error(net, read(text, "xdsl")) < 1e-5


def test_xdsl_from_a_later_pyagrum_is_not_guessed_at(written, read):
    text = written("xdsl").replace(gum.__version__, "9.0.0")
    with pytest.raises(InputError, match=r"in doubt.*save it there as BIF"):
        read(text, "xdsl")
    assert len(read(text, "xdsl", symbolic=True).graph.edges) == 5


def test_uai_that_has_lost_its_layout_must_say_who_wrote_it(net, written, read):
    text = re.sub(r"\n\s+", "\n", written("uai"))
    with pytest.raises(InputError, match=r"in doubt.*add the line # pyAgrum"):
        read(text, "uai")
    assert largest_error(net, read("# pyAgrum\n" + text, "uai")) < 1e-5
    as_specified = read(re.sub("#.*", "", text), "uai")
    assert largest_error(net, as_specified) > 0.1
    assert read(re.sub("# (.*)", r"# P(\1 | parents)", text), "uai") == as_specified


def test_a_markov_network_follows_the_order_in_its_comments(tmp_path, read):
    field = gum.MarkovRandomField()
    for name, size in zip("ABC", (2, 3, 2), strict=True):
        field.add(name, size)
    factor = field.addFactor(["C", "A", "B"]).fillWith(list(range(1, 13)))
    gum.saveMRF(field, str(tmp_path / "saved.uai"))
    model = load(tmp_path / "saved.uai")
    for a, b, c in product(range(2), range(3), range(2)):
        assert 78 * model.prob(f"P(0={a}, 1={b}, 2={c})") == int(factor[{"A": a, "B": b, "C": c}])
    with pytest.raises(InputError, match="only its comments"):
        read(re.sub(r"# \{.*", "", (tmp_path / "saved.uai").read_text()), "uai")


def test_an_influence_diagram_gives_its_graph(tmp_path):
    gum.fastID("A->*D->$U<-B<-A").saveBIFXML(str(tmp_path / "saved.bifxml"))
    graph = load(tmp_path / "saved.bifxml", symbolic=True).graph
    assert set(map("".join, graph.edges)) == {"AD", "DU", "BU", "AB"}


def test_alarm_keeps_its_posterior_through_xdsl(networks, tmp_path):
    alarm, query = networks / "bif/alarm.bif", "P(HYPOVOLEMIA=TRUE | BP=LOW)"
    gum.saveBN(gum.loadBN(str(alarm)), str(tmp_path / "alarm.xdsl"))
    assert abs(load(tmp_path / "alarm.xdsl").prob(query) - load(alarm).prob(query)) < 1e-5
