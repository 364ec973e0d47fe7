"""What Netica writes beyond plain tables."""

import pytest

from indep import BayesNet, InputError

ROOTS = "".join(f"node {n} {{ states = (true, false); probs = (0.5, 0.5); }};\n" for n in "KL")


def net(fields, more=""):
    return f"bnet n {{\n{ROOTS}{more}node M {{ {fields} }};\n}};\n"


def noisy_or(equation, inputs=""):
    return net(f'states = (true, false); parents = (K, L); {inputs} equation = "{equation}";')


def test_a_folded_equation(read):
    equation = (
        "P (M | K, L) =\\n\\\n\t\tNoisyOrDist (M, 0.5,\\n\\\n\t\t\\|  K, 0.2,\\\n\t\\| L, 0.5)"
    )
    assert 5 * read(noisy_or(equation), "dne").prob("P(M=true | K=true, L=true)") == 4


def test_a_folded_title_keeps_its_space(read):
    text = net('statetitles = ("very\\\n\t\t\\| high", "low"); probs = (0.5, 0.5);')
    assert read(text, "dne").states["M"] == ("very high", "low")


@pytest.mark.parametrize(("inputs", "first", "second"), [("(, G)", "K", "G"), ("(G, )", "G", "L")])
def test_a_link_with_no_name_keeps_its_place(read, inputs, first, second):
    equation = f"P (M | {first}, {second}) = NoisyOrDist (M, 0, {first}, 0.2, {second}, 0.5)"
    model = read(noisy_or(equation, f"inputs = {inputs};"), "dne")
    assert 5 * model.prob("P(M=true | K=true, L=false)") == 1
    assert 2 * model.prob("P(M=true | K=false, L=true)") == 1


@pytest.mark.parametrize(
    ("fields", "states"),
    [
        ('statetitles = (, , "high");', ("0", "1", "high")),
        ('statetitles = ("low", , ); levels = (5, 6, 7);', ("low", "6", "7")),
        ('states = (a, b, c); statetitles = (, "B", );', ("a", "b", "c")),
        ("states = (a, b, c, );", ("a", "b", "c")),
    ],
)
def test_a_state_with_no_title_keeps_its_place(read, fields, states):
    model = read(net(f"{fields} probs = (0.2, 0.3, 0.5);"), "dne")
    assert model.states["M"] == states
    assert 2 * model.cpt("M")[states[2]] == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [("(, )", "an entry of probs is empty"), ("(@imposs, @imposs)", "@imposs"), ("(*, *)", r"\*")],
)
def test_a_table_with_gaps_still_gives_its_graph(read, row, cause):
    text = net(f"states = (a, b); parents = (K); probs = ({row}, (0.5, 0.5));")
    with pytest.raises(InputError, match=rf"(?s){cause}.*--symbolic"):
        read(text, "dne")
    assert list(read(text, "dne", symbolic=True).graph.edges) == [("K", "M")]


@pytest.mark.parametrize("fields", ["parents = (, L);", "inputs = (K, G); parents = (K);"])
def test_a_missing_parent_is_not_dropped(read, fields):
    with pytest.raises(InputError, match=r"is empty|disconnected"):
        read(net(f"states = (a, b); {fields}"), "dne", symbolic=True)


@pytest.mark.parametrize("stub", ["param {} {{", "node {} {{ kind = DISCONNECTED;"])
def test_disconnected_links_lead_to_variables_that_may_be_dependent(read, stub):
    stubs = "".join(f"{stub.format(name)} states = (hi, mid, lo); }};\n" for name in ("P1", "P2"))
    other = "node N { states = (a, b); inputs = (speed); parents = (P2); };\n"
    text = net("states = (a, b); inputs = (skill); parents = (P1);", stubs + other)
    with pytest.raises(InputError, match=r"(?s)the link speed is disconnected.*--symbolic"):
        read(text, "dne")
    model = read(text, "dne", symbolic=True)
    assert model.states["skill"] == ("hi", "mid", "lo")
    assert model.separated("M", "N", "skill") and not model.separated("M", "N")
    with pytest.raises(InputError, match="the link K is disconnected"):
        read(text.replace("skill", "K"), "dne", symbolic=True)


@pytest.mark.parametrize("kind", ["kind = DECISION;", "kind = UTILITY;", "discrete = FALSE;"])
def test_a_node_that_is_not_modelled_does_not_hide_the_graph(read, kind):
    model = read(net(f"{kind} parents = (K, L);"), "dne", symbolic=True)
    assert model == BayesNet("K -> M <- L", states=dict.fromkeys("KL", ("true", "false")))


def test_too_many_disconnected_links_are_refused(read):
    names = [f"P{i}" for i in range(101)]
    stubs = "".join(f"param {name} {{ states = (a, b); }};" for name in names)
    with pytest.raises(InputError, match="the limit of 100 links"):
        read(net(f"states = (a, b); parents = ({', '.join(names)});", stubs), "dne", symbolic=True)
