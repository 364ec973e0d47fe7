"""Random claims as trees: laws and consequences that are often true, and near misses of them."""

import json
import re
from fractions import Fraction

from oracle.worlds import events_of, free, has, nodes, slot

NUMBERS = ("0", "1", "1", "2", "1/2", "1/4", "1/3", "3/4")
RELATIONS = ("=", "<", "<=", ">", ">=", "!=")


def chance(events, given=(), do=()):
    node = {"kind": "intervention" if do else "probability", "events": [*events], "given": [*given]}
    return node | {"do": [*do]} if do else node


def times(factors, divisors=()):
    """Brackets round a product inside a product change nothing."""
    above, below = [], []
    for factor in factors:
        inner = isinstance(factor, dict) and factor["kind"] == "product"
        above += factor["factors"] if inner else [factor]
        below += factor["divisors"] if inner else []
    below += divisors
    if len(above) == 1 and not below:
        return above[0]
    return {"kind": "product", "factors": above, "divisors": below}


def plus(*added, less=()):
    return {"kind": "addition", "terms": [[1, t] for t in added] + [[-1, t] for t in less]}


def total(names, body):
    return {"kind": "sum", "names": [*names], "body": body} if names else body


def information(x, y, z=()):
    return {"kind": "information", "x": [*x], "y": [*y], "z": [*z]}


def entropy(x, z=()):
    return information(x, x, z)


def compare(left, sign, right):
    sides = {"kind": "equation", "left": left, "right": right}
    return sides if sign == "=" else sides | {"kind": "inequality", "sign": sign}


def denial(claim):
    return claim["denied"] if claim["kind"] == "not" else {"kind": "not", "denied": claim}


def joined(word, *parts):
    return {"kind": word, "parts": [*parts]} if len(parts) > 1 else parts[0]


def unfixed(names):
    return [[name, None] for name in names]


def copied(tree):
    return json.loads(json.dumps(tree))


def shifted(tree, steps):
    """With X_1 as X_2, and so on."""
    return json.loads(
        re.sub(r"X_(\d)", lambda match: f"X_{int(match[1]) + steps}", json.dumps(tree))
    )


def replaced(tree, old, new):
    """With `new` in the place of the very node `old`."""
    if tree is old:
        return new
    if isinstance(tree, list):
        return [replaced(part, old, new) for part in tree]
    if not isinstance(tree, dict) or tree["kind"] == "probability":
        return tree
    node = {key: replaced(value, old, new) for key, value in tree.items()}
    return times(node["factors"], node["divisors"]) if node["kind"] == "product" else node


def proportion(left, right, slots):
    """An equation, if none of the slots is free."""
    slots = sorted(set(slots) & free([left, right]))
    names = [[name, [primes]] if primes else name for name, primes in slots]
    claim = compare(left, "=", right)
    return claim | {"kind": "proportional", "names": names} if names else claim


class Claims:
    """Each public method makes one kind. `uses` has the notation that they may draw on."""

    def __init__(self, rng, states, uses=(), hidden=(), functions=None, symbols=()):
        self.rng, self.states, self.names, self.uses = rng, states, list(states), uses
        self.hidden, self.functions, self.symbols = hidden, functions or {}, list(symbols)
        self.premises, self.world, self.atoms, self.parents = [], None, ["statement"], None

    def _often(self, use, share):
        return use in self.uses and self.rng.random() < share

    def _state(self, name):
        return self.rng.choice(self.states[name] or "01")

    def _event(self, name, fixed=0.25):
        if self.rng.random() < (max(fixed, 0.6) if "events" in self.uses else fixed):
            return [name, self._state(name)]
        return [name, [1] if self._often("primes", 0.25) else None]

    def _some(self, least=1, most=3):
        return self.rng.sample(self.names, self.rng.randint(least, min(most, len(self.names))))

    def _chance(self, fixed=0.25, plain=False):
        rng, done = self.rng, self._often("do", 0.7)
        events = [self._event(name, fixed) for name in self._some(1 + done)]
        if done and events[-1][0] not in self.hidden:
            done = 1 + (len(events) > 2 and events[-2][0] not in self.hidden and rng.random() < 0.2)
        else:
            done = 0
        rest = events[: len(events) - done]
        cut = rng.choice((1, rng.randint(1, len(rest))))
        node = chance(rest[:cut], rest[cut:], events[len(rest) :])
        if not plain and rng.random() < 0.03:  # one variable twice
            node[rng.choice(("events", "given"))].append(self._event(rest[0][0], 0.5))
        if not plain and self._often("events", 0.4):
            side, tests = rng.random() < 0.4, [[], []]
            tests[side] += self._tests(dict(node.get("do", ())))
            node |= {"tests": tests} if tests[side] else {}
            if tests[0]:
                node["events"] = node["events"][1:]
        return node

    def _tests(self, barred=()):
        rng, tests = self.rng, []
        for name in (
            n for n in self._some(2, 3) if self.states[n] and n not in (*barred, *self.hidden)
        ):
            states = self.states[name]
            tests.append(
                [
                    "in",
                    name,
                    rng.choice((states[:1], states[1:], states[:-1], states[-1:])) or states,
                ]
            )
        if len(tests) < 2:
            return tests
        test = [rng.choice(("any", "any", "all")), *tests[:2]]
        test = ["not", test] if rng.random() < 0.3 else test
        return [[rng.choice(("any", "all")), test, tests[2]] if len(tests) > 2 else test]

    def _applied(self, name=None, fixed=0.1):
        name = name or self.rng.choice(list(self.functions))
        arguments = [
            self._event(variable, fixed) if fixed else [variable, None]
            for variable in self.functions[name]
        ]
        return {"kind": "applied", "name": name, "arguments": arguments}

    def _leaf(self, fixed=0.25):
        if self.functions and self.rng.random() < 0.5:
            return self._applied(fixed=fixed)
        if self.symbols and self.rng.random() < 0.25:
            return {"kind": "parameter", "name": self.rng.choice(self.symbols)}
        if self._often("moments", 0.5):
            return self._moment(fixed)
        return self._chance(fixed)

    def _rewritten(self, same):
        """By a law, by algebra that a zero may break, or by an independence that may not hold."""
        rng, other = self.rng, self._leaf()
        if same["kind"] in ("applied", "moment") or "tests" in same or rng.random() < 0.22:
            name = rng.choice(self.names)
            above = unfixed(n for n in self._some(0, 2) if n != name)
            return rng.choice([
                times([same, other], [other]),
                plus(same, other, less=[other]),
                times([other, plus(times([same], [other]), "0")]),
                plus(times([plus("1", less=[other]), same]), times([other, same])),
                plus(times([plus(other, less=[other]), self._chance()]), same),
                times(["1"], [times(["1"], [same])]),
                times([same, same], [same]),
                times([same, total([name], chance(unfixed([name]), above))]),
            ])  # fmt: skip
        events, given, do = same["events"], same["given"], same.get("do", [])
        forms = []

        def p(first, second=given, third=do):
            return chance(first, second, third)

        if given:
            fewer = rng.sample(given, len(given))
            forms += [times([p(events + given, [])], [p(given, [])]), p(events, fewer[1:])]
            turned = [p(fewer[:1], events + fewer[1:]), p(events, fewer[1:])]
            forms += [times(turned, [p(fewer[:1], fewer[1:])]), p(events, fewer[1:])]
            once = [name for name, _ in events + given].count(fewer[0][0]) == 1
            if "do" in self.uses and once and fewer[0][0] not in self.hidden:
                forms += [p(events, fewer[1:], do + fewer[:1])] * 2
        if len(events) > 1:
            forms += [times([p(events[:1], events[1:] + given), p(events[1:])])] * 2
            forms += [times([p(events[:1]), p(events[1:])])]
        if do:
            forms += [p(events, given + do[:1], do[1:]), p(events, given, do[1:])] * 2
        if rest := [name for name in self.names if name not in dict(events + given + do)]:
            new = unfixed(name := [rng.choice(rest)])
            forms += [total(name, times([p(events, given + new), p(new)]))] * 2
            forms += [total(name, p(events + new)), p(events, given + new)]
            each = [p([*events, [*name, state]]) for state in self.states[name[0]] or "01"]
            forms.append(plus(*each, "0"))
            if {"0", "1"} <= {*(self.states[name[0]] or "01")}:
                forms.append(total(name, p(events + new)) | {"only": ["0", "1"]})
            if do:
                seen, first = p(events, given + do + new, []), [variable for variable, _ in do]
                forms += [total(name, times([seen, p(new, given, [])]))] * 2
                back = times([p(events, unfixed(first) + new, []), chance(unfixed(first))])
                forms += [total(name, times([chance(new, do), total(first, back)]))]
        return rng.choice(forms) if forms else plus(same, "0")

    def _reworked(self, tree, steps):
        for _ in range(steps):
            kinds = ("probability", "intervention", "applied", "moment")
            if leaves := [node for node in nodes(tree) if node["kind"] in kinds]:
                old = self.rng.choice(leaves)
                tree = copied(replaced(tree, old, self._rewritten(old)))
        return tree

    def statement(self):
        rng = self.rng
        x, y, *rest = rng.sample(self.names, len(self.names))
        parts = [[x], [y], [], []]
        for name in rest:
            parts[rng.choice((0, 1, 2, 2, 2, 2, 3, 3, 3))].append(name)
        context = [[name, self._state(name)] for name in parts[2] if self._often("contexts", 0.4)]
        x, y, z = (sorted(set(part) - dict(context).keys()) for part in parts[:3])
        return {"kind": "independence", "x": x, "y": y, "z": z, "context": sorted(context)}

    def dependence(self):
        return denial(self.statement())

    def _lead(self):
        """The parts of an independence that is likely to hold."""
        known = [node for node in nodes(self.premises) if node["kind"] == "independence"]
        lead = self.rng.choice(known) if known and self.rng.random() < 0.7 else self.statement()
        x, y = self.rng.sample([lead["x"], lead["y"]], 2)
        return x, y, lead["z"], lead["context"]

    def equation(self):
        rng = self.rng
        if rng.random() < 0.3:
            x, y, z, context = self._lead()
            x, y, z = [self._event(n) for n in x], [self._event(n) for n in y], unfixed(z) + context
            other = [[name, [1] if "primes" in self.uses else self._state(name)] for name, _ in y]
            left, right = rng.choice([
                (chance(x, y + z), chance(x, z)),
                (chance(x, y + z), chance(x, other + z)),
                (chance(x + y, z), times([chance(x, z), chance(y, z)])),
                (chance(x + y + z), times([chance(x, z), chance(y + z)])),
            ])  # fmt: skip
            return self._reworked(copied(compare(left, "=", right)), rng.random() < 0.3)
        side = times([self._leaf() for _ in range(rng.choice((1, 1, 1, 2)))])
        right = self._reworked(copied(side), rng.choice((1, 1, 2)))
        return compare(self._reworked(side, rng.random() < 0.15), "=", right)

    def factorization(self):
        """A joint against a table for each variable: the model's, or some earlier ones."""
        rng, order = self.rng, self._some(min(3, len(self.names)), 4)
        order, last = (self.names, 1) if self._often("indices", 0.6) else (order, 0)
        scopes = [
            (
                name,
                order[max(0, n - 1) : n] if last else [o for o in order[:n] if rng.random() < 0.7],
            )
            for n, name in enumerate(order)
        ]
        if self.parents and rng.random() < 0.6:
            scopes = [
                (n, [parent for parent in self.parents[n] if parent in self.names])
                for n in self.names
            ]
        do = unfixed([scopes.pop(rng.randrange(len(scopes)))[0]] if self._often("do", 0.8) else [])
        tables = [chance(unfixed([name]), unfixed(above)) for name, above in scopes]
        do = [event for event in do if event[0] not in self.hidden]
        return compare(chance(unfixed(name for name, _ in scopes), [], do), "=", times(tables))

    def chain(self):
        first = self.equation()
        sign = self.rng.choice(("=", "=", "<=")) if "inequality" in self.atoms else "="
        return joined(
            "and", first, compare(first["right"], sign, self._reworked(first["right"], 1))
        )

    def inequality(self):
        rng, a, b = self.rng, self._chance(0.5, plain=True), self._leaf(0.5)
        events, given, do = a["events"], a["given"], a.get("do", [])
        more = [self._event(n, 0.5) for n in self.names if n not in dict(events + given + do)][:1]
        both, other = chance(events + more, given, do), chance(more or events, given, do)
        forms = [
            (both, a), (times([a, b]), b), (times([a, a]), a), (a, b), ("0", b), (b, "1"),
            (plus(a, other, less=["1"]), both), (chance(events + given, [], do), a),
            (times([a, plus("1", less=[a])]), "1/4"), (b, rng.choice(NUMBERS)),
            (times(["2", a, b]), plus(times([a, a]), times([b, b]))),
            (a, self._rewritten(a)), (a, chance(events, given + more, do)),
        ]  # fmt: skip
        if do:  # the natural bounds
            low = chance(events + do, given)
            forms += [(low, a), (a, plus(low, "1", less=[chance(do, given)]))] * 3
        left, right = copied(rng.choice(forms))
        sign = rng.choice(("<=", "<=", "<=", "<=", "<", "<", "!="))
        if rng.random() < 0.3:
            left, sign, right = right, sign.replace("<", ">"), left
        return self._reworked(compare(left, sign, right), rng.random() < 0.15)

    def proportion(self):
        rng, left = self.rng, self._chance(0.1, plain=True)
        events, given, do = left["events"], left["given"], left.get("do", [])
        turned = times([chance(given, events, do), chance(events, [], do)]) if given else left
        right = rng.choice([turned, chance(events + given, [], do), times([left, self._leaf()])])
        slots = free(chance(events)) if rng.random() < 0.8 else free(left)
        return proportion(left, self._reworked(copied(right), rng.random() < 0.4), slots)

    def number(self):
        """A value or a bound that is read from one instance."""
        rng, left = self.rng, self._leaf(1)
        value = self.world and not free(left) and self.world.value(left, {})
        if not isinstance(value, Fraction):
            return compare(left, rng.choice(RELATIONS), rng.choice(NUMBERS))
        if (roll := rng.random()) < 0.15 and value >= 0:
            return compare(left, "=", f"{float(value):.{rng.randint(1, 3)}f}") | {"kind": "rounds"}
        if roll < 0.65:
            return compare(left, "=", str(value))
        return compare(left, rng.choice(RELATIONS[1:]), str(Fraction(round(value * 4), 4)))

    def events(self):
        """Inclusion and exclusion, complements and De Morgan's laws."""
        rng, tests = self.rng, [*self._tests(), *self._tests()]
        if len(tests) < 2:
            return self.equation()
        (a, b), given = tests, self._tests()
        if rng.random() >= 0.4:
            given = []

        def p(test):
            return chance([]) | {"tests": [[test], given]}

        either, both = p(["any", a, b]), p(["all", a, b])
        return copied(rng.choice([
            compare(either, "=", plus(p(a), p(b), less=[both])),
            compare(either, rng.choice(("<=", "=")), plus(p(a), p(b))),
            compare(p(["not", a]), "=", plus("1", less=[p(a)])),
            compare(p(["not", ["any", a, b]]), "=", p(["all", ["not", a], ["not", b]])),
            compare(both, "=", times([p(a), chance([]) | {"tests": [[b], [a, *given]]}])),
            compare(both, rng.choice(("<=", "=")), times([p(a), p(b)])),
        ]))  # fmt: skip

    def _moment(self, fixed=0.25):
        rng, node = self.rng, self._chance(fixed, plain=True)
        names, word = [name for name, _ in node.pop("events")], rng.choice(("E", "E", "Var", "Cov"))
        bodies = [[[1, names[:1]]], [[1, names[-1:]]]][: 2 if word == "Cov" else 1]
        bodies[0] = rng.choice(
            [bodies[0], bodies[0], [[1, names]], [[2, names[:1]], [-1, names[-1:]]]]
        )
        return node | {"kind": "moment", "word": word, "bodies": bodies}

    def moments(self):
        rng, (x, y, z, context) = self.rng, self._lead()
        x, y, given = x[:1], y[:1], unfixed(z) + context

        def m(word, *terms, given=given, do=()):
            bodies = [[term] for term in terms] if word == "Cov" else [list(terms)]
            node = {"kind": "moment", "word": word, "bodies": bodies, "given": given}
            return node | {"do": do} if do else node

        a, b, each = [1, x], [1, y], unfixed(y)
        covariance, inner = m("Cov", a, b), m("E", a, given=given + each)
        forms = [
            compare(covariance, "=", "0"),
            compare(m("E", [1, x + y]), "=", times([m("E", a), m("E", b)])),
            compare(m("E", a, [2, y]), "=", plus(m("E", a), times(["2", m("E", b)]))),
            compare(m("Var", a, b), "=", plus(m("Var", a), m("Var", b))),
            compare(m("Var", a), rng.choice((">=", ">")), "0"),
            compare(m("Var", a), "=", plus(m("E", [1, x + x]), less=[times([m("E", a)] * 2)])),
            compare(m("E", a), "=", total(y, times([inner, chance(each, given)]))),
            compare(m("E", a), "=", inner),
        ]
        if "do" in self.uses and y[0] not in self.hidden:
            forms += [compare(m("E", a, do=each), "=", mean) for mean in (inner, m("E", a))] * 4
        return copied(rng.choice(forms))

    def entropies(self):
        rng, (x, y, z, _) = self.rng, self._lead()
        w = [rng.choice(self.names)]
        both, mutual = sorted({*z, *w}), information(x, y, z)
        left, sign, right = rng.choice([
            (mutual, "=", "0"), (mutual, ">", "0"), (entropy(x, y + z), "=", entropy(x, z)),
            (entropy(x, y), "=", "0"), (entropy(x, z), "<=", entropy(x, both)),
            (information(x, y), "<=", information(x, z or w)), (mutual, "<=", information(x, y)),
            (entropy(x + y, z), "=", plus(entropy(x, z), entropy(y, z))),
            (entropy(x + y, z), "=", plus(entropy(x, z), entropy(y, x + z))),
            (information(x, y, both), rng.choice(RELATIONS[:5]), mutual),
            (information(x, y), "<=", entropy(z or w)), (entropy(x, z), "<=", rng.choice("112")),
            (times(["2", mutual]), "<=", plus(entropy(x), entropy(y, w))),
            (entropy(x), rng.choice(RELATIONS[:5]), rng.choice(NUMBERS)),
        ])  # fmt: skip
        return copied(compare(left, sign, right))

    def field(self):
        """How a probability stands to the product of the functions."""
        rng = self.rng
        factors = [self._applied(name, 0) for name, scope in self.functions.items() if scope]
        factors = factors[: rng.choice((1, 3, 3, 3))]
        held = sorted(name for name, _ in free(factors))
        order = rng.sample(held, len(held))
        kept = len(held) if not self.premises else rng.randint(1, len(held))
        cut = kept if rng.random() < 0.6 else rng.randint(1, kept)
        left = chance(unfixed(order[:cut]), unfixed(order[cut:kept]))
        whole = times(factors)
        top, constant = total(order[kept:], whole), self._applied("K")
        return copied(rng.choice([
            proportion(left, top, [(name, 0) for name in order[:cut]]),
            proportion(left, top, [(name, 0) for name in order[:cut]]),
            compare(left, "=", times([top], [constant])),
            compare(left, "=", times([top], [total(order[:cut] + order[kept:], whole)])),
            compare(*((constant, "=", total(held, whole)) if self.premises else (left, "=", top))),
        ]))  # fmt: skip

    def consequence(self):
        """The same done to both sides of a premise."""
        rng = self.rng
        usable = [
            premise for premise in self.premises if premise["kind"] in ("equation", "inequality")
        ]
        usable = [premise for premise in usable if not has(premise, "information")]
        if not usable:
            return self.equation()
        claim, other = copied(rng.choice(usable)), self._leaf()
        names = [name for name, primes in sorted(free(claim)) if not primes]
        summed = rng.sample(names, min(1, len(names)))
        change = rng.choice([
            lambda side: times([side, other]), lambda side: times([side], [other]),
            lambda side: plus(side, other), lambda side: plus(other, less=[side]),
            lambda side: total(summed, side), lambda side: total(summed, times([side, other])),
            lambda side: times([side, side]), lambda side: side,
        ])  # fmt: skip
        claim = copied(claim | {side: change(claim[side]) for side in ("left", "right")})
        return self._reworked(claim, rng.random() < 0.4)

    def logic(self):
        rng, kinds = self.rng, [kind for kind in self.atoms if kind != "logic"]
        a, b, c = (getattr(self, rng.choice(kinds))() for _ in range(3))
        a = copied(rng.choice(self.premises)) if self.premises and rng.random() < 0.15 else a
        a = self.near_miss(b) if rng.random() < 0.25 else a
        return copied(rng.choice([
            joined("or", a, b), joined("or", a, b), joined("and", a, b), denial(a),
            joined("or", denial(a), b), joined("or", denial(a), b), joined("or", a, b, c),
            joined("and", joined("or", denial(a), b), joined("or", denial(b), a)),
            joined("or", denial(joined("and", a, b)), c), joined("or", joined("and", a, b), c),
            denial(joined("or", a, denial(b))), joined("and", joined("or", a, b), denial(c)),
        ]))  # fmt: skip

    def near_miss(self, claim):
        """With one small change."""
        claim = copied(claim)
        claim.pop("shifts", None)
        all_nodes = nodes(claim)
        for node in self.rng.sample(all_nodes, len(all_nodes)):
            before = json.dumps(node)
            self._nudge(node)
            if json.dumps(node) != before:
                break
        for node in (node for node in nodes(claim) if node["kind"] == "proportional"):
            node |= proportion(node["left"], node["right"], map(slot, node.pop("names")))
        return claim

    def _nudge(self, node):
        rng, name = self.rng, self.rng.choice(self.names)
        match node["kind"]:
            case "independence":
                context = [event for event in node["context"] if event[0] != name]
                parts = {key: [other for other in node[key] if other != name] for key in "xyz"}
                if self._often("contexts", 0.4):
                    context.append([name, self._state(name)])
                else:
                    parts.get(rng.choice("xyzz--"), []).append(name)
                node |= parts | {"context": context} if parts["x"] and parts["y"] else {}
            case "information":
                key = rng.choice("xyzz")
                toggled = sorted({*node[key]} ^ {name})
                if toggled or key == "z":
                    node[key] = toggled
            case "equation" | "inequality" if isinstance(node["right"], str) and rng.random() < 0.4:
                node["right"] = rng.choice(NUMBERS)
            case "equation" | "inequality":
                signs = RELATIONS[: 5 if has(node, "information") else 6]
                node.pop("sign", None)
                node |= compare(node["left"], rng.choice(signs), node["right"])
            case "or" | "and":
                node["kind"] = rng.choice(("or", "and"))
            case "addition":
                node["terms"][-1][0] *= -1 if len(node["terms"]) > 1 else 1
            case "product" if (
                len(node["factors"]) > 1 and not has(node, "information") and rng.random() < 0.3
            ):
                node["divisors"].append(node["factors"].pop())
            case "product" if node["divisors"] and len(node["factors"] + node["divisors"]) > 2:
                node["divisors"].pop()
            case "sum" if "only" not in node:
                node["names"] = [name]
            case "proportional":
                node["names"] = [name]
            case "probability" | "intervention" | "applied" if events := events_of(node):
                roll, given = rng.random(), node.get("given")
                taken = name in dict(events) or "tests" in node
                if roll < 0.15 and "do" in node:  # seen, and not set
                    given.append(node["do"].pop())
                    node |= chance(node["events"], given, node.pop("do"))
                elif roll < 0.3 and given:
                    given.pop(rng.randrange(len(given)))
                elif roll < 0.6 and given is not None and not taken:
                    given.append(self._event(name))
                else:
                    event = rng.choice(events)
                    event[1] = self._event(event[0], 0.5)[1]
