from itertools import permutations

from kernel.building import model_of
from oracle import definitions

from indep.derived.splitting import splits
from indep.kernel.core.budget import Budget


def test_splitting_is_separation_in_the_graph_with_arrows_cut():
    for whole in definitions.all_dags("ABC"):
        model = model_of(whole)
        for cut, muted in (("", ""), ("A", ""), ("", "A"), ("A", "B"), ("", "AB")):
            rest = whole.copy()
            rest.remove_edges_from([(a, b) for a, b in whole.edges if b in cut or a in muted])
            for x, y, z in permutations("ABC"):
                for given in ("", z):
                    split = splits(model, x, y, given, Budget(), cut, muted)
                    assert split == definitions.separated(rest, x, y, given)
