"""Scenes about every size: on a graph for each size, on any DAG, or from premises."""

from contextlib import suppress
from itertools import product

from oracle.sizes import MeaninglessError, OneSize, separation_in, some_dag
from oracle.worlds import named
from trust.reals.scenes import RealScene
from trust.scenes import Family
from trust.sizes.claims import LAST, ONE, SizedClaims, each, least_size, members
from trust.sizes.spelling import SizedSpeller, range_text

INDUCTIONS = "telescoped telescoped products"
FAMILIES = {
    "every size of a graph": Family(45, "template template undirected", "", "positions"),
    "equations at every position": Family(
        8, "template template undirected none", "", "conditionals conditionals recursions"
    ),
    "products and sums over an index": Family(
        9, "template template none", "", f"{INDUCTIONS} {INDUCTIONS} vanishing", patience=2
    ),
    "premises for every position": Family(
        4, "none", "local telescoped", "positions positions conditionals telescoped", patience=4
    ),
    "any DAG": Family(
        6,
        "dag",
        "local telescoped",
        "positions positions positions conditionals telescoped",
        patience=3,
    ),
    "every size of densities": Family(
        6,
        "template template none",
        "",
        f"positions conditionals recursions {INDUCTIONS}",
        "densities",
        patience=2,
    ),
    "proof files for every size": Family(
        2, "template none dag", "local", "positions conditionals telescoped", "proof", patience=4
    ),
}


class SizedScene(RealScene):
    families, speller_class, claims_class = FAMILIES, SizedSpeller, SizedClaims
    is_bare = False  # whether the model of the claim in hand is written with no ranges

    def _declare(self):
        rng, kind = self.rng, self.kind
        self.kind, self.has_dag, self.natural = "none", kind == "dag", rng.random() < 0.2
        self.stems = ["X"] if self.has_dag or rng.random() < 0.55 else ["X", "Y"]
        self.others = [] if self.has_dag or rng.random() < 0.6 else ["C"]
        self.names = self.stems + self.others
        self.model, self.fixed, self.declared = None, {}, {}
        self.events, self.functions, self.sets = {}, {}, {}
        reals = rng.sample(self.names, rng.randint(1, len(self.names)))
        self.continuous = sorted(reals) if "densities" in self.uses else []
        self.links, self.template = self._links(), None
        self.is_reversed = kind == "template" and rng.random() < 0.15
        if kind in ("template", "undirected"):
            edges = [self._edges(*link) for link in self.links]
            self.template = {"directed": kind == "template", "others": self.others, "edges": edges}

    def _links(self):
        """Each has a tail, a head and a lag. With no lag, the tail is all that is earlier."""
        rng, stems = self.rng, self.stems
        links = [(a, b, lag) for a, b in product(stems, stems) for lag in (1, 1, 1, 2)]
        links += [("X", "X", 1)] * 4 + [("X", "Y", 0), ("X", "Y", 0), ("X", "Y", None)] * 3
        links += [("C", stem, 0) for stem in stems if self.others] * 6
        links = [link for link in links if link[1] in stems]
        return sorted(set(rng.sample(links, rng.randint(1, len(self.names) + 1))), key=str)

    def _edges(self, tail, head, lag):
        ends = [(ONE, ("i", -1)) if lag is None else (("i", -lag),), (("i", 0),)]
        ends = ends[::-1] if self.is_reversed and lag else ends
        tail = tail if tail in self.others else members(tail, *ends[0])
        spans = [["i", ("", 1 + (lag or 0)), LAST]]
        return {"tail": tail, "head": members(head, *ends[1]), "spans": spans}

    def _suppose(self, kinds):
        self.premises, self.pool = [], []
        self.claims = claims = self._new_claims({}, (), ())
        claims.families, claims.others, claims.has_dag = self.stems, self.others, self.has_dag
        links = [link for link in self.links if self.template or link[2] is not None]
        claims.start = 1 if self.has_dag else 1 + max((lag or 0 for *_, lag in links), default=0)
        claims.tables = {stem: [] for stem in self.stems}
        for link in links:
            claims.tables[link[1]].append(self._edges(*link)["tail"])
        if self.has_dag:
            claims.tables = {"X": ["pa(X_{i})"]}
        claims.is_likely = self._test_at_one_position(links)
        if kinds and not self.template:
            is_local = self.rng.choice(kinds) == "local"
            self.premises = claims.local_premises() if is_local else [claims.telescoped(True)]

    def _test_at_one_position(self, links):
        """Whether a statement is a separation in the middle of the graph that the links give."""
        graph = {"directed": True, "others": self.others, "edges": [self._edges(*k) for k in links]}
        parents = some_dag(self.rng, [f"X_{n}" for n in range(1, 8)]) if self.has_dag else None
        if parents:
            pairs = ((tail, head) for head in parents for tail in parents[head])
            graph["edges"] = [{"tail": tail, "head": head, "spans": []} for tail, head in pairs]
        size = OneSize(self._sizes() | {"template": self.template or graph}, {"N": 7}, parents)
        is_separated = separation_in(size.model({}))
        return lambda statement: is_separated(size.tree(statement, {"N": 7, "t": 4, "s": 2}))

    def _sizes(self):
        least = max(map(least_size, self.premises), default=1)
        return {
            "letters": ["N"],
            "families": {f"{stem}_": [ONE, LAST] for stem in self.stems},
            "conditions": [[("", least), LAST]],
            "positions": [],
            "template": self.template,
            "dag": "X_" if self.has_dag else None,
        }

    def asked(self, claim):
        data = super().asked(claim)
        data["question"] |= {"sizes": self._sizes(), "continuous": self._by_stem()}
        return data

    def _by_stem(self):
        return [f"{name}_" if name in self.stems else name for name in self.continuous]

    def claim(self):
        """It is made only at the sizes that have its variables."""
        rng, claims = self.rng, self.claims
        while True:
            claim = getattr(claims, rng.choice(self.kinds))()
            claim = claims.near_miss(claim) if rng.random() < 0.25 else claim
            if (least := least_size(claim)) and claims.speaks_of_no_point(claim):
                self.is_bare = rng.random() < 0.3 and self._needs_no_ranges(claim)
                return claim if least == 1 else each("", ("", least), LAST, claim)

    def _needs_no_ranges(self, claim):
        """With none in the model, a family ends at the last member that is written."""
        ends = (
            "".join(edge["tail"] + edge["head"] for edge in self.template["edges"])
            if self.template
            else ""
        )
        if "i-" not in ends or not all(name in ends for name in self.names):
            return False
        with suppress(MeaninglessError):
            written = OneSize(self._sizes(), {"N": 6}).tree(claim, {"N": 6})
            return any(name.endswith("_6") for name in named(written))
        return False

    def _model_lines(self):
        """With the range of each edge, or as a book writes it where that says the same."""
        sign, edges = "->" if self.template["directed"] else "--", self.template["edges"]
        bare = [f"{edge['tail']} {sign} {edge['head']}" for edge in edges]
        if self.is_bare:
            return [f"model {'; '.join(bare)}"]
        every = "; ".join([*(members(stem, ONE, LAST) for stem in self.stems), *self.others])
        ranged = (
            f"{text} for {range_text(e['spans'][0])}" for text, e in zip(bare, edges, strict=True)
        )
        return [f"model {line}" for line in (every, *ranged)]

    def headers(self, keywords=False):
        lines = self._model_lines() if self.template else ["dag X_{1:N}"] * self.has_dag
        return lines + super().headers(keywords)

    def proof(self):
        data, call = super().proof()
        return data | {"sizes": self._sizes(), "continuous": self._by_stem()}, call
