"""The generator. A seed gives a scene: a setting, premises, and some questions about them.

The setting and the claims are made as trees, for the oracle. The package sees only their text.
"""

import json
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import prod
from random import Random
from typing import NamedTuple

import networkx
import sympy
from oracle.instances import instances, parents_of
from oracle.worlds import named
from trust.claims import Claims, compare, joined, shifted
from trust.spelling import Speller, graph_text

from indep import BayesNet, Distribution, MarkovNet, check_proof, construct, implies

EVIDENCE = ("status", "certificate", "counterexample", "formula", "witnesses", "steps")
ALGEBRA = "equation equation inequality proportion"
ON_TABLES = "free hidden numbers tied structured confounded markov potentials"
CAUSAL = "hidden hidden header free numbers tied confounded"
REASONS = {  # by what the setting has
    "": "symmetry decomposition weak_union contraction definition bayes marginalize algebra",
    "model": "d_separation d_separation factorization product_rule",
    "do": "rule_1 rule_2 rule_3",
    "positive": "intersection",
    "gaussian": "composition weak_transitivity",
}


class Family(NamedTuple):
    """Each text is a list of words to choose from. The weights favour what is cheap to decide."""

    weight: int
    models: str
    premises: str  # methods of `Claims`
    claims: str
    uses: str = ""
    sizes: tuple = (3,)
    patience: int = 1  # times the usual timeout, where the rules under test come late in the search

    @property
    def questions(self):
        """In one scene. Where they are cheap, making the scene would else be most of the cost."""
        return 64 if self.weight > 40 else 24 if self.weight > 10 else 12


FAMILIES = {
    "independence, no model": Family(200, "none", "statement", "statement", "", (4, 4, 5)),
    "contexts": Family(11, "none", "statement", "statement", "contexts states", (3, 4, 4)),
    "connectives": Family(
        11,
        "none header",
        "statement statement dependence logic",
        "statement logic logic",
        "",
        (3, 4),
    ),
    "free networks": Family(520, "free hidden header", "", "statement", "contexts", (4, 4, 5)),
    "undirected models": Family(
        160, "markov markov potentials", "", "statement", "contexts", (4, 4, 5)
    ),
    "numbers": Family(
        260, "numbers table", "", "statement statement dependence logic", "contexts", (3, 4, 4)
    ),
    "equations on numbers": Family(
        5, "numbers table", "", f"{ALGEBRA} number entropies chain", "primes"
    ),
    "structured tables": Family(170, "structured", "", "statement", "contexts", (3, 4, 4)),
    "tied symbols": Family(
        4, "tied potentials", "", "statement dependence equation inequality logic", "contexts"
    ),
    "premises on a model": Family(
        4,
        ON_TABLES,
        "statement statement equation number",
        "statement equation consequence",
        "contexts",
    ),
    "equations": Family(
        5,
        "none",
        "statement statement equation factorization",
        "equation equation chain consequence statement",
        "contexts primes let",
    ),
    "equations on a model": Family(
        5,
        "free hidden header markov structured",
        "",
        "equation equation equation proportion factorization",
        "contexts primes let",
    ),
    "inequalities": Family(
        3,
        "none none header free hidden",
        "statement inequality number",
        "inequality inequality consequence number",
        "states",
    ),
    "events with lower case": Family(
        4,
        "none none free numbers",
        "statement number",
        "events equation inequality number statement",
        "events primes",
    ),
    "moments": Family(
        3, "none free numbers", "statement", "moments moments number", "moments contexts", (2, 3)
    ),
    "functions with zeros": Family(
        3,
        "none none none header",
        "field field field equation inequality",
        "field field statement equation consequence",
        "functions let",
    ),
    "functions with states": Family(
        3,
        "none numbers free",
        "field",
        "field statement inequality proportion logic",
        "functions states contexts primes",
    ),
    "entropy with contexts": Family(
        5,
        "none none none free structured",
        "statement statement entropies",
        "entropies entropies statement",
        "contexts states",
        (3, 3, 4),
    ),
    "mixed connectives": Family(
        3,
        "none none free",
        "statement logic",
        "logic logic logic statement equation inequality entropies",
        "contexts states",
    ),
    "do": Family(4, CAUSAL, "", "equation equation equation factorization", "do primes", (3, 3, 4)),
    "do with inequalities": Family(
        3, CAUSAL, "", "inequality inequality number proportion", "do", (2, 3)
    ),
    "do with premises": Family(
        3,
        CAUSAL,
        "statement equation number",
        "equation consequence statement logic entropies",
        "do contexts",
    ),
    "do with other notation": Family(
        3, CAUSAL, "", "equation moments proportion", "do events moments functions"
    ),
    "identify": Family(4, "hidden", "", "query", "do", (3, 4, 4)),
    "Gaussians": Family(100, "none", "statement", "statement", "gaussian", (4, 4, 4, 5)),
    "Gaussians with connectives": Family(
        15,
        "none",
        "statement statement dependence logic",
        "statement logic logic",
        "gaussian",
        (3, 4),
    ),
    "Gaussians on a graph": Family(
        520, "free hidden header markov", "", "statement", "gaussian", (4, 5)
    ),
    "Gaussians, graph and premises": Family(
        4,
        "free hidden header markov",
        "statement statement dependence",
        "statement logic",
        "gaussian",
        (3, 4),
    ),
    "indices and sets": Family(
        3,
        "none free header",
        "statement",
        "statement statement equation entropies factorization",
        "indices",
        (4,),
    ),
    "claims about graphs": Family(
        4, "free hidden numbers table markov potentials tied", "", "graph", "", (3, 3, 4)
    ),
    "proof files": Family(
        6,
        "none header",
        "statement statement equation",
        "statement statement equation chain inequality",
        "proof contexts states primes let",
    ),
    "proof files, other settings": Family(
        6, "none header", "statement", "statement equation chain", "proof"
    ),
}
_ORDER, _WEIGHTS = (
    list(FAMILIES),
    [family.weight / family.questions for family in FAMILIES.values()],
)
P, Q, EXP = ["symbol", "p"], ["symbol", "q"], ["symbol", "exp(J)"]
TIED = (P, P, Q, ["*", P, Q], ["*", "1/2", P], ["^", P, 2], ["*", P, ["^", ["+", "1", P], -1]])


def _scopes(rng, names, directed, density):
    order = rng.sample(names, len(names))
    edges = [pair for pair in combinations(order, 2) if rng.random() < density]
    if directed:
        return [[*sorted(a for a, b in edges if b == name), name] for name in names]
    graph = networkx.Graph(edges or [order[:2]])
    graph.add_nodes_from(names)
    return sorted(map(sorted, networkx.find_cliques(graph)))


def _graph(rng, names, directed, confounded=0):
    """With free tables, and any numbers of states."""
    hidden = ["U"] if confounded and rng.random() < 0.5 else []
    scopes = _scopes(rng, [*names, *hidden], directed, rng.choice((0.35, 0.5, 0.65)))
    states = dict.fromkeys([*names, *hidden])
    states |= dict.fromkeys(hidden, rng.choice((None, None, ["0"], ["0", "1"], ["0", "1"])))
    pairs = list(combinations(names, 2)) if confounded and directed else []
    for pair in sorted(
        rng.sample(pairs, min(len(pairs), confounded + rng.randrange(2) - len(hidden)))
    ):
        hidden.append(name := "<->".join(pair))
        scopes = [[name, *scope] if scope[-1] in pair else scope for scope in scopes] + [[name]]
        states[name] = None
    factors = [{"scope": scope, "rows": None} for scope in scopes]
    kind = "bayes" if directed else "markov"
    return {"kind": kind, "states": states, "factors": factors, "hidden": hidden, "symbols": {}}


def _row(rng, count, least):
    weights = [rng.randint(least, 2) for _ in range(count)]
    weights[rng.randrange(count)] += rng.choice((0, 1)) or not any(weights)
    return [str(Fraction(weight, sum(weights))) for weight in weights]


def _conditional(rng, kind, scope, states):
    """Its rows, with the structure that `kind` names."""
    *above, labels = (states[name] for name in scope)
    rows, memory, used = [], {}, [rng.random() < 0.6 for _ in above]
    for cell in product(*above):
        key, row = cell, _row(rng, len(labels), kind != "zeros")
        if kind == "function":
            row = rng.sample(["1"] + ["0"] * (len(labels) - 1), len(labels))
        elif kind == "product":
            off = prod(
                memory.setdefault(p, Fraction(rng.randint(1, 3), 3)) for p in enumerate(cell)
            )
            row = [str(off), *(str((1 - off) * Fraction(v)) for v in _row(rng, len(labels) - 1, 1))]
        elif kind == "switch" and len(cell) > 1:
            key = cell[0], cell[1 + above[0].index(cell[0]) % (len(cell) - 1)]
        elif kind in ("repeated", "tied"):
            key = tuple(state for state, kept in zip(cell, used, strict=True) if kept)
        if kind == "tied" and rng.random() < 0.8:
            first = rng.choice(TIED)
            row = rng.sample([first, ["+", "1", ["*", "-1", first]]], 2) + ["0"] * (len(labels) - 2)
        elif kind == "tied" and rng.random() < 0.4:  # bare symbols, which must sum to 1
            row = rng.sample([P, Q], 2) + ["0"] * (len(labels) - 2)
        row = memory.setdefault(("row", key), row)
        rows += [[[*cell, s], entry] for s, entry in zip(labels, row, strict=True) if entry != "0"]
    return rows


def _potential(rng, scope, states, entries):
    cells = list(product(*map(states.get, scope)))
    rows = [[list(cell), rng.choice(entries)] for cell in cells[1:]]
    return [[list(cells[0]), "1"], *(row for row in rows if row[1] != "0")]


def _fill(rng, model, kind, zeros):
    states, shapes = model["states"], ["plain", "repeated", "product", "switch"]
    if zeros:
        shapes += ["zeros", "function"]
    choices = {
        "numbers": shapes,
        "structured": [*shapes, "tied", None, None, None],
        "confounded": [*shapes, "tied", None, None],
        "tied": ["tied", "tied", "tied", "plain", None],
    }
    for factor in model["factors"]:
        if kind == "table":
            entries = rng.choice(("01", "001", "0112", "1112", "11111112"))
            factor["rows"] = _potential(rng, factor["scope"], states, entries)
        elif kind == "potentials" and rng.random() < 0.8:
            entries = rng.choice(("0112", "112", "01", ["1", "1", P], ["1", "0", P, Q], ["1", EXP]))
            factor["rows"] = _potential(rng, factor["scope"], states, entries)
        elif kind in choices and (shape := rng.choice(choices[kind])):
            hides = "U" in factor["scope"][:-1] and rng.random() < 0.3
            shape = rng.choice(("zeros", "function")) if hides else shape
            factor["rows"] = _conditional(rng, shape, factor["scope"], states)
    for name in (name for name in "pq" if f'"symbol", "{name}"' in json.dumps(model)):
        model["symbols"][name] = rng.choice(([], [], ["positive"], ["nonnegative"]))
    if EXP[1] in json.dumps(model):
        model["symbols"][EXP[1]] = ["exp", "positive"]


@cache
def _entry(text, symbols):
    def built(entry):
        match entry:
            case ["symbol", "exp(J)"]:
                return sympy.exp(sympy.Symbol("J"))
            case ["symbol", name]:
                return sympy.Symbol(name, **dict.fromkeys(json.loads(symbols)[name], True))
            case ["^", base, power]:
                return built(base) ** power
            case [sign, *parts]:
                return (sympy.Add if sign == "+" else sympy.Mul)(*map(built, parts))
        return Fraction(entry)

    return built(json.loads(text))


def built(model):
    """The package's model, by its public constructors."""
    states, symbols, tables = model["states"], json.dumps(model["symbols"]), {}
    for factor in model["factors"]:
        if factor["rows"] is not None:
            table = dict.fromkeys(product(*map(states.get, factor["scope"])), 0)
            table |= {tuple(cell): _entry(json.dumps(v), symbols) for cell, v in factor["rows"]}
            tables[tuple(factor["scope"])] = table
    sizes = {
        name: labels for name, labels in states.items() if labels and name not in model["hidden"]
    }
    if model["kind"] == "table":
        return Distribution(list(states), tables[tuple(states)], states=sizes)
    if model["kind"] == "markov":
        return MarkovNet(graph_text(model), states=sizes, factors=tables or None)
    cpts = {scope[-1]: {} for scope in tables}
    for scope, table in tables.items():
        for cell, value in table.items():
            key = ", ".join(f"{n}={s}" for n, s in zip(scope[:-1], cell, strict=False))
            cpts[scope[-1]].setdefault(key, []).append(value)
    net = BayesNet(graph_text(model), states=sizes)
    return net.with_cpts({n: rows.get("", rows) for n, rows in cpts.items()}) if cpts else net


class Scene:
    families, claims_class, speller_class = FAMILIES, Claims, Speller
    plainly = None  # where the text has two readings, the call that asks the one that is meant

    def __init__(self, seed, family=None, plan=None):
        self.rng = rng = Random(seed)
        self.family = rng.choices(_ORDER, _WEIGHTS)[0]
        self.family = family or self.family
        self.plan = plan = plan or self.families[self.family]
        self.kind, self.uses = rng.choice(plan.models.split()), set(plan.uses.split())
        self.kinds, premises = plan.claims.split(), plan.premises.split()
        if self.family == "proof files, other settings":
            extra = rng.choice(("gaussian", "do", "functions", "events"))
            self.uses.add(extra)
            self.kind = "header" if extra == "do" else self.kind
            self.kinds = {"gaussian": ["statement", "logic"]}.get(extra, self.kinds)
            if extra == "functions":
                premises, self.kinds = ["field"], [*self.kinds, "field"]
        elif self.family == "do with other notation":
            self.uses = {"do", extra := rng.choice(("events", "moments", "functions"))}
            self.kinds = [kind for kind in self.kinds if kind != "moments" or extra == "moments"]
        count = rng.choice(plan.sizes)
        self.names = self._variables(count)
        self.gaussian = "gaussian" in self.uses
        self.positive = not self.gaussian and rng.random() < (0.2 if premises else 0.02)
        self.positive &= self.kinds[0] not in ("query", "graph") and count < 5
        self._declare()
        self._suppose(premises)
        self._net = None

    def _variables(self, count):
        return [f"X_{n + 1}" if "indices" in self.uses else "ABCDE"[n] for n in range(count)]

    def _states(self):
        rng = self.rng
        if "events" in self.uses:
            return rng.choice([["0", "1"]] * 5 + [["0", "1", "2"], ["yes", "no"]])
        odd = [["-1", "1"], ["1", "3"]] if "moments" in self.uses else [["lo", "hi"]]
        return rng.choice([["0", "1"]] * 10 + [["0", "1", "2"]] * 2 + odd)

    def _declare(self):
        rng, kind, uses = self.rng, self.kind, self.uses
        open_ended = kind in ("none", "header")
        if self.gaussian:
            share = 0  # of the variables whose states are fixed
        elif not open_ended or uses & {"events", "moments"}:
            share = 1
        else:
            share = 0.5 if "states" in uses else 0
        if "events" in uses:
            uses -= {"moments"}
        self.fixed = {name: self._states() for name in self.names if rng.random() < share}
        self.events = {
            name: "yes" if "yes" in labels else "1"
            for name, labels in self.fixed.items()
            if "events" in uses and len(labels) == 2
        }
        self.model = model = None
        if kind == "table":
            model = {"kind": kind, "states": {}, "hidden": [], "symbols": {}}
            model["factors"] = [{"scope": self.names, "rows": None}]
        elif kind not in ("none", "confounded"):
            directed = kind not in ("markov", "potentials")
            directed &= kind != "header" or "do" in uses or rng.random() < 0.75
            confounded = kind == "hidden" or (kind in ("header", "markov") and rng.random() < 0.25)
            model = _graph(rng, self.names, directed, confounded + (self.kinds == ["query"]))
        if kind == "confounded":  # a hidden variable of fixed size, among fixed tables
            model = _graph(rng, [*self.names, "U"], True) | {"hidden": ["U"]}
            model["states"]["U"] = ["0", "1"]
        if model:
            model["states"] |= self.fixed
            if self.gaussian:
                model["states"] = dict.fromkeys(model["states"])
            _fill(rng, model, kind, "do" not in uses or kind == "numbers")
        self.model, self.declared = model, self.fixed if open_ended else {}
        self.functions = {}
        if "functions" in uses:
            a, b, c = self.names[:3]
            shapes = (
                [[a, b], [b, c]],
                [[a, b], [b, c]],
                [[a, b], [c]],
                [[a, b], [b]],
                [[a, b], [b, c], [a, c]],
            )
            self.functions = dict(zip("fgh", rng.choice(shapes), strict=False)) | {"K": []}
        self.sets = self._sets() if "indices" in uses else {}

    def _sets(self):
        """Other ways to write some sets of variables."""
        spellings, names = {}, self.names
        for low, high in combinations(range(len(names)), 2):
            texts = [f"X_{{{low + 1}:{high + 1}}}", f"{names[low]}, ..., {names[high]}"]
            spellings[frozenset(names[low : high + 1])] = texts if high > low + 1 else texts[:1]
        if self.model and self.model["kind"] == "bayes" and not self.model["hidden"]:
            graph = networkx.DiGraph(parents_of(self.model)).reverse()
            for name in names:
                above, below = {*graph.pred[name]}, {*graph.succ[name]}
                rest = {*names} - networkx.descendants(graph, name) - above
                blanket = above.union(below, *map(graph.pred.get, below))
                for word, members in {"pa": above, "ch": below, "nd": rest, "mb": blanket}.items():
                    spellings.setdefault(frozenset(members - {name}), []).append(f"{word}({name})")
        return spellings

    def _suppose(self, kinds):
        """Premises that hold in some instance, but for a few that are left to chance."""
        rng, model, self.premises = self.rng, self.model, []
        states = {name: self.fixed.get(name) for name in self.names}
        hidden, symbols = (model["hidden"], model["symbols"]) if model else ((), ())
        symbols = [name for name in symbols if name != EXP[1]]
        nameable = self.kinds[0] not in ("query", "graph") and not self.sets
        if "U" in hidden and nameable and rng.random() < 0.3:
            states["U"] = model["states"]["U"]
        self.claims = claims = self._new_claims(states, hidden, symbols)
        plain = [kind for kind in kinds if kind in ("statement", "dependence")]
        claims.atoms = [kind for kind in self.kinds if kind not in ("chain", "query", "graph")]
        claims.parents = parents_of(model) if model and model["kind"] == "bayes" else None
        claims.premises, claims.world = self.premises, self._some_world()
        most = len(self.names) + 1 if plain == kinds and not model else 2
        for _ in range(rng.randint(most > 2 or "field" in kinds, most) if kinds else 0):
            make = getattr(claims, rng.choice(kinds))
            if make == claims.field:
                self.premises += [] if self.premises else [make()]
                claims.world = self._some_world()
                continue
            for _ in range(10):
                premise = make()
                if premise not in self.premises and (self._fits(premise) or rng.random() < 0.01):
                    self.premises.append(premise)
                    break
        self.pool = self._pool()

    def _new_claims(self, states, hidden, symbols):
        return self.claims_class(self.rng, states, self.uses, hidden, self.functions, symbols)

    def _truism(self):
        return compare("1", "=", "1")

    def _pool(self):
        worlds = instances(self.asked(self._truism()) | {"observed_positive": "do" in self.uses})
        if self.gaussian:
            return worlds
        return [
            world
            for world in worlds
            if all(len(world.states[name]) > 1 for name in self.claims.names)
        ]

    def _some_world(self):
        return self.rng.choice(pool) if (pool := self._pool()) else None

    def _fits(self, claim, world=None):
        return (world := world or self.claims.world) is None or world.holds(claim)

    def asked(self, claim):
        """The question, in the form in which a verdict saves it."""
        trees = {"claim": claim, "premises": self.premises}
        trees |= {"states": self.declared, "functions": self.functions}
        setting = {"positive": self.positive, "gaussian": self.gaussian, "model": self.model}
        return setting | {"question": trees, "variables": self.names}

    def claim(self):
        """Often one that holds in an instance or two, or a near miss of such a one."""
        rng, claims, kind = self.rng, self.claims, self.rng.choice(self.kinds)
        if kind == "query":
            parents = parents_of(self.model)
            for _ in range(99):  # an effect on no child is seldom hard
                query = claims._chance(0.1, plain=True)
                direct = any(n in parents[query["events"][0][0]] for n, _ in query.get("do", ()))
                if direct or ("do" in query and rng.random() < 0.3):
                    break
            return {"kind": "identifiable", "query": query}
        if kind == "graph":
            relations = ["imap", "minimal_imap", "factorizes"]
            if self.kind != "table":
                relations.append("equivalent")
            relation = rng.choice(relations)
            graph = _graph(rng, self.names, rng.random() < 0.65, rng.random() < 0.15)
            graph["states"] = dict.fromkeys(graph["states"])
            return {"kind": "graph", "relation": relation, "graph": graph}
        roll, worlds = rng.random(), rng.sample(self.pool, min(2, len(self.pool)))
        claims.world = worlds[0] if worlds else None
        for _ in range(5 if roll < 0.75 else 1):
            claim = getattr(claims, kind)()
            if claim not in self.premises and all(world.holds(claim) for world in worlds):
                break
        claim = claims.near_miss(claim) if roll < 0.25 else claim
        return self._repeated(claim) if self.sets and rng.random() < 0.5 else claim

    def _repeated(self, claim):
        """For each shift of its indices that fits, as `for` says it."""
        shifts = len(self.names) + 1 - int(max(named(claim))[2:])
        if shifts < 2 or "only" in str(claim):
            return claim
        return joined("and", *(shifted(claim, n) for n in range(shifts))) | {"shifts": shifts}

    def headers(self, keywords=False):
        """With `keywords`, those that `implies` takes as arguments are left out."""
        lines = [f"model {graph_text(self.model)}"] if self.kind == "header" else []
        for name, labels in self.declared.items() if not keywords else ():
            if name not in self.events or labels != ["0", "1"]:
                short = {"01": f"binary {name}", "012": f"states {name}: 3"}.get("".join(labels))
                lines.append(short or f"states {name}: {', '.join(labels)}")
        if self.events:
            lines.append(f"event {', '.join(self.events)}")
        for name, scope in self.functions.items():
            lines.append(f"function {name}({', '.join(scope)})" if scope else f"constant {name}")
        if self.positive and not keywords:
            lines.append("positive")
        if self.gaussian and not keywords:
            lines.append("gaussian")
        return lines

    def call(self, claim):
        """A public function that gives a verdict, with its arguments."""
        rng = self.rng
        speller = self.speller_class(rng, self, [claim, self.premises])
        premises = list(map(speller.claim, self.premises))
        if self.kind in ("none", "header"):
            keywords = not self.events and rng.random() < 0.4
            options = {"positive": self.positive, "gaussian": self.gaussian}
            options = options | {"states": self.declared or None} if keywords else {}
            fails = claim["parts"] if claim["kind"] == "or" else [claim]
            if rng.random() < (0.4 if len(fails) > 1 else 0.05):
                function, asked = _constructed, list(map(speller.claim, fails))
            else:
                function, asked = implies, speller.claim(claim)
            return function, (self.headers(keywords) + speller.lets + premises, asked), options
        if claim["kind"] == "identifiable":
            return self._identify, (speller.expression(claim["query"]),), {}
        text, method = speller.claim(claim), rng.choice([None] * 18 + ["factor", "polynomial"])
        options = {"assume": self.headers() + speller.lets + premises}
        return self._check, (text,), options | {"method": None if self.gaussian else method}

    def _built(self):
        self._net = self._net or built(self.model)
        return self._net

    def _check(self, claim, **options):
        return self._built().check(claim, **options)

    def _identify(self, query, **options):
        return self._built().identify(query, **options)

    def proof(self):
        """The question as a report saves it, and the call that checks its text."""
        rng, claims = self.rng, [self.claim() for _ in range(3)]
        speller = self.speller_class(rng, self, [claims, self.premises], chains=False)
        labels = [f"a{number}" for number in range(len(self.premises))]
        text = [
            f"assume {label}: {speller.claim(p)}"
            for label, p in zip(labels, self.premises, strict=True)
        ]
        lines = [{"role": "assume", "claim": premise} for premise in self.premises]
        if self.model:
            labels.append("model")
        has = {"", *self.uses, self.model and "model", self.positive and "positive"}
        reasons = " ".join(words for key, words in REASONS.items() if key in has).split()
        for number, claim in enumerate(claims):
            cited = ", ".join(rng.sample(labels, min(len(labels), rng.randint(1, 2))))
            by = rng.choice(("", "", "", "", cited, cited, *rng.sample(reasons, 2)))
            steps, (first, second, *_) = [("step", claim)], claim.get("parts", [{}, {}])
            linked = first.get("kind") == second.get("kind") == "equation"
            speller.chains = linked and claim["kind"] == "and" and first["right"] == second["left"]
            if speller.chains:
                ends = compare(first["left"], "=", second["right"])
                steps = [("link", first), ("link", second), ("ends", ends)]
            lines += [{"role": role, "line": number, "claim": part} for role, part in steps]
            text.append(f"have s{number}: {speller.claim(claim)}" + (f"  by {by}" if by else ""))
            labels.append(f"s{number}")
        asked = self.asked(None) | {"states": self.declared, "functions": self.functions}
        text = "\n".join(self.headers() + speller.lets + text)
        return asked | {"lines": lines}, (check_proof, (text,), {})

    def questions(self, count=None):
        """Each as trees, with the call that asks it."""
        count = count or self.plan.questions
        for _ in range(max(1, count // 4) if "proof" in self.uses else count):
            if "proof" in self.uses:
                yield self.proof()
            else:
                yield self.asked(claim := self.claim()), self.call(claim)

    def evidence(self, saved):
        """The parts of a saved answer that the oracle holds against the trees."""
        return {key: saved[key] for key in EVIDENCE if key in saved}


def _constructed(holds, fails, **options):
    return construct(holds, fails, **options).verdict
