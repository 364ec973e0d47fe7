"""Random claims about every size. Their names stand for members of the families X and Y."""

from itertools import product

from oracle.sizes import parts_of
from oracle.worlds import children, mentions, named, nodes, slot
from trust.claims import (
    chance,
    compare,
    copied,
    entropy,
    information,
    plus,
    proportion,
    times,
    total,
    unfixed,
)
from trust.reals.densities import DensityClaims

ONE, LAST = ("", 1), ("N", 0)
KINSHIPS = ("pa", "ch", "nd", "an", "de", "ne", "mb")


def index_text(index):
    letter, offset = index
    return f"{letter}{offset:+}".removesuffix("+0") if letter else str(offset)


def members(family, first, last=None):
    ends = [first] if last in (None, first) else [first, last]
    return f"{family}_{{{':'.join(map(index_text, ends))}}}"


def each(counter, first, last, claim):
    return {"kind": "each", "span": [counter, first, last], "claim": claim}


def indexed(operator, first, last, body):
    return {"kind": "indexed", "operator": operator, "span": ["i", first, last], "body": body}


def independence(x, y, z=()):
    return {"kind": "independence", "x": [*x], "y": [*y], "z": [*z], "context": []}


def _held(node):
    """The names that stand in the node itself, and not in its parts."""
    listed = [name for key in "xyz" for name in node.get(key, ())]
    return listed + mentions(node) + [slot(name)[0] for name in node.get("names", ())]


def least_size(tree, spans=None):
    """From which each variable that it names exists, or None if some index leaves its family."""
    if not isinstance(tree, dict):
        return 1
    spans = spans or {}
    if "span" in tree:
        spans = spans | {tree["span"][0]: tree["span"][1:]}

    def bound(index, end):
        if index[0] not in spans:
            return tuple(index)
        letter, offset = bound(spans[index[0]][end], end)
        return letter, offset + index[1]

    sizes = [least_size(child, spans) for child in children(tree)]
    for _, _, first, last in (part for name in _held(tree) for part in parts_of(name)):
        (low_letter, low), (high_letter, high) = bound(first, 0), bound(last, 1)
        if (not low_letter and low < 1) or (high_letter and high > 0):
            return None
        sizes += [1 - low if low_letter else 1, 1 if high_letter else high]
    return None if None in sizes else max(sizes, default=1)


def widest_span(claim, letter):
    """The positions at which each variable that is named singly exists, if there is one."""
    parts = (part for name in named(claim) for part in parts_of(name))
    offsets = [first[1] for _, _, first, last in parts if first == last and first[0] == letter]
    return [letter, ("", 1 - min(offsets)), ("N", -max(offsets))] if offsets else None


class SizedClaims(DensityClaims):
    """`tables` has the likely parents of each family's member i, which exist from `start` on."""

    families, tables, start, others, has_dag = ("X",), None, 1, (), False

    is_likely = None  # the scene's test of a statement

    def is_continuous(self, name):
        return name[0] in self.continuous

    def _event(self, name, fixed=0.25):
        return super()._event(name, fixed if name in self.others else 0)

    def speaks_of_no_point(self, tree):
        fixed = (name for name, states in named(tree).items() if states)
        return all(name in self.others for name in fixed) and super().speaks_of_no_point(tree)

    def _pieces(self):
        """Names that share no member, of which some are empty at some positions; and the spans."""
        rng, s, t = self.rng, (lambda k: ("s", k)), (lambda k: ("t", k))
        if self.has_dag:
            me, relatives = members("X", t(0)), {k: f"{k}(X_{{t}})" for k in KINSHIPS}
            before, rest = members("X", ONE, t(-1)), f"{members('X', ONE, LAST)} ∖ {me}"
            kinship = rng.choice(KINSHIPS)
            return [me, *rng.choice([
                [relatives["pa"], relatives["nd"], relatives["de"]],
                [relatives["pa"], relatives["ch"], f"{relatives['mb']} ∖ {relatives['ne']}"],
                [relatives[kinship], f"{rest} ∖ {relatives[kinship]}"],
                [relatives["mb"], f"{rest} ∖ {relatives['mb']}"],
                [relatives["pa"], f"{before} ∖ {relatives['pa']}", members("X", t(1), LAST)],
                [relatives["pa"], f"{relatives['an']} ∖ {relatives['pa']}", relatives["ch"]],
                [relatives["an"], f"{before} ∖ {relatives['an']}", relatives["de"]],
            ])], []  # fmt: skip
        ranges, spans = rng.choice([
            *[([(ONE, t(-1)), (t(0),), (t(1),), (t(2), LAST)], [])] * 2,
            ([(ONE, t(-2)), (t(-1),), (t(0),), (t(1), LAST)], []),
            *[([(ONE, t(-1)), (t(0),), (t(1), LAST)], [])] * 2,
            ([(ONE, t(-2)), (t(-1),), (t(0),), (t(1),), (t(2), LAST)], []),
            ([(ONE, s(-1)), (s(0),), (s(1), t(-1)), (t(0),), (t(1), LAST)], [["s", ONE, t(-1)]]),
        ])  # fmt: skip
        return [members(f, *ends) for f, ends in product(self.families, ranges)], spans

    def _at_each_position(self, make, most):
        """An ordinary claim, about some pieces in the place of variables."""
        rng, (pieces, spans) = self.rng, self._pieces()
        first = rng.choice([piece for piece in pieces if piece.endswith(("_{t}", "_{t+1}"))])
        rest = [piece for piece in (*pieces, *self.others) if piece != first]
        self.names = [first, *rng.sample(rest, min(most, len(rest)))]
        self.states, premises, self.premises = dict.fromkeys(self.names), self.premises, []
        claim, self.premises = make(), premises
        for span in spans if "{s" in str(claim) or ":s" in str(claim) else ():
            claim = each(*span, claim)
        return each(*(widest_span(claim, "t") or ["t", ONE, LAST]), claim)

    def _separation(self):
        """Often one that holds at a typical position."""
        for _ in range(self.rng.choice((1, 12, 12, 12))):
            second, *rest = self.rng.sample(self.names[1:], len(self.names) - 1)
            parts = {"x": self.names[:1], "y": [second], "z": [], "-": []}
            for name in rest:
                parts[self.rng.choice("xyzzzzz--")].append(name)
            if self.is_likely(statement := independence(*(parts[key] for key in "xyz"))):
                break
        return statement

    def positions(self):
        return self._at_each_position(self._separation, 9)

    def conditionals(self):
        """An independence, as an equation between probabilities, entropies or logarithms."""

        def make():
            x, y, z = map(self._separation().get, "xyz")
            long, short = chance(unfixed(x), unfixed(y + z)), chance(unfixed(x), unfixed(z))
            return self.rng.choice([
                *[compare(long, "=", short)] * 3, compare(entropy(x, y + z), "=", entropy(x, z)),
                compare(information(x, y, z), "=", "0"),
                compare(self._log(long), "=", self._log(short)),
            ])  # fmt: skip

        return self._at_each_position(make, 3)

    def recursions(self):
        others = self.proportion, self.masses, self.entropies, self.logarithms
        return self._at_each_position(self.rng.choice([self.equation] * 3 + [*others]), 2)

    def _conditions(self, given, likely=0.7):
        """For each family, what its member i is conditioned on; and the first i."""
        rng = self.rng
        if self.tables and rng.random() < likely:
            return dict(self.tables), self.start
        before, after, previous = (ONE, ("i", -1)), (("i", 1), LAST), (("i", -1),)
        past, start = rng.choice(
            [(before, 1), (before, 1), (before, 2), (after, 1), (previous, 2), (None, 1)]
        )
        earlier = [members(family, *past) for family in self.families] if past else []
        now = [members(family, ("i", 0)) for family in self.families]
        return {f: earlier + now[:at] + given for at, f in enumerate(self.families)}, start

    def telescoped(self, plain=False):
        """A joint against a product over the index; or the same of entropies or logarithms."""
        rng, others = self.rng, list(self.others)
        given = others if not plain and rng.random() < 0.5 else []
        conditions, start = self._conditions(others, 0.9 if plain else 0.7)
        rest = [name for name in others if name not in given]
        whole, early = (
            [members(f, ONE, end) for f in self.families] + rest for end in (LAST, ("", start - 1))
        )
        first = [(early if start > 1 else rest, given)] if start > 1 or rest else []
        general = [([members(f, ("i", 0))], above) for f, above in conditions.items()]
        word = "P" if plain else rng.choice(("P", "P", "P", "H", "log"))

        def term(x, z):
            value = entropy(x, z) if word == "H" else chance(unfixed(x), unfixed(z))
            return self._log(value) if word == "log" else value

        operator, join = ("product", times) if word == "P" else ("sum", lambda parts: plus(*parts))
        terms = [term(*pair) for pair in general]
        groups = [[t] for t in terms] if len(terms) == 1 or rng.random() < 0.5 else [terms]
        ranged = [
            indexed(operator, ("", start), LAST, g[0] if len(g) == 1 else join(g)) for g in groups
        ]
        parts = [*(term(*pair) for pair in first), *ranged]
        left, right = term(whole, given), join(parts) if len(parts) > 1 else parts[0]
        if plain or word != "P":
            return compare(left, "=" if plain else rng.choice(("=", "=", "=", "<=", ">=")), right)
        if given and rng.random() < 0.4:  # the posterior of the lone variable
            joint = times([chance(unfixed(given)), right])
            posterior = chance(unfixed(given), unfixed(whole))
            return rng.choice([
                proportion(posterior, joint, [(given[0], 0)]),
                compare(chance(unfixed(whole)), "=", total(given, joint)),
            ])  # fmt: skip
        if len(self.families) > 1 and rng.random() < 0.3:
            return compare(chance(unfixed(whole[1:]), unfixed(given)), "=", total(whole[:1], right))
        return compare(left, "=", right)

    def products(self):
        """Two products or sums over the index, term against term."""
        rng, me = self.rng, [members(self.families[-1], ("i", 0))]
        (first, start), (second, other) = (self._conditions(list(self.others)) for _ in "12")
        start, (first, second) = max(start, other), (c[self.families[-1]] for c in (first, second))
        a, b = (chance(unfixed(me), unfixed(given)) for given in (first, second))
        bayes = times([chance(unfixed(me + first))], [chance(unfixed(first))]) if first else a

        def over(operator, body):
            return indexed(operator, ("", start), LAST, body)

        entropies = [over("sum", entropy(me, given)) for given in (first, second)]
        return copied(rng.choice([
            *[compare(over("product", a), "=", over("product", rng.choice((b, bayes))))] * 2,
            compare(entropies[0], rng.choice(("<=", "=")), entropies[1]),
            compare(self._log(over("product", a)), "=", over("sum", self._log(rng.choice((a, b))))),
            compare(over("sum", a), "=", over("sum", rng.choice((b, bayes)))),
            compare(over("product", a), "<=", "1"),
        ]))  # fmt: skip

    def vanishing(self):
        """Sums that are empty at one size, and zeros that may make up for a divisor in a range."""
        rng, me = self.rng, unfixed([members("X", ("i", 0))])
        first, last = ([[members("X", end), None]] for end in (ONE, LAST))
        zero, start = chance(last), rng.choice((ONE, LAST, LAST))
        inverse = indexed(rng.choice(("product", "sum")), start, LAST, times(["1"], [chance(me)]))
        indicator, term = times([zero, plus(times(["1"], [zero]), "0")]), self._log("2")
        logarithm = self._log(chance(me))
        earlier = indexed("product", ONE, ("N", -1), chance(me, last))
        nothing = rng.choice([
            indexed("sum", ("", 2), LAST, plus(logarithm, less=[logarithm])),
            times([term, entropy([members("X", ("", 2), LAST)], [members("X", ONE, LAST)])]),
        ])  # fmt: skip
        return copied(rng.choice([
            compare(times([zero, plus(times([term, inverse]), "0")]), "=", term),
            compare(times([zero, inverse]), "=", "1"),
            compare(plus(times([nothing, chance(first, last)]), indicator), "=", "1"),
            compare(times([zero, earlier]), "=", zero),
        ]))  # fmt: skip

    def local_premises(self):
        """Given its likely parents, each member is independent of all else that is earlier."""
        if self.has_dag:
            return [each("i", ONE, LAST, independence(["X_{i}"], ["nd(X_{i})"], ["pa(X_{i})"]))]
        premises, now = [], []
        for family, parents in self.tables.items():
            near = [members(f, ("i", -k)) for f in self.families for k in range(1, self.start)]
            far = [members(f, ONE, ("i", -self.start)) for f in self.families]
            rest = [n for n in (*far, *near, *now, *self.others) if n not in parents]
            now.append(members(family, ("i", 0)))
            first = ("", self.start + (self.rng.random() < 0.15))
            premises += [each("i", first, LAST, independence(now[-1:], rest, parents))] * bool(rest)
        return premises

    def near_miss(self, claim):
        """With one index moved by one, or one set of relatives for another."""
        rng, claim = self.rng, copied(claim)
        node = rng.choice([n for n in nodes(claim) if "span" in n or _held(n)] or [claim])
        if "span" in node:
            node["span"][rng.choice((1, 2))][1] += rng.choice((-1, 1))
        for key in rng.sample(["x", "y", "z", "events", "given"], 5):
            if node.get(key) and node["kind"] != "information":
                place = rng.randrange(len(node[key]))
                holder, at = (node[key], place) if len(key) == 1 else (node[key][place], 0)
                if key in ("z", "given") and rng.random() < 0.5:
                    del node[key][place]
                else:
                    holder[at] = self._moved(holder[at])
                break
        return claim

    def _moved(self, name):
        if len(parts := parts_of(name)) != 1:
            return name
        kinship, stem, *ends = parts[0]
        if kinship:
            return name.replace(kinship, self.rng.choice(KINSHIPS), 1)
        step = self.rng.choice((-1, 1))
        moving = (0, 1) if ends[0] == ends[1] else (self.rng.randrange(2),)
        return members(stem[0], *((e[0], e[1] + step * (k in moving)) for k, e in enumerate(ends)))
