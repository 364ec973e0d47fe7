"""Random claims with logarithms: laws, entropies written out, Gibbs' inequality, and slips."""

from oracle.worlds import free, has, named, nodes
from trust.claims import (
    Claims,
    chance,
    compare,
    copied,
    information,
    plus,
    replaced,
    times,
    total,
    unfixed,
)


def log(argument, natural=False):
    return {"kind": "logarithm", "argument": argument, "natural": natural}


class LogClaims(Claims):
    natural = False  # the usual base of the scene

    def _log(self, argument):
        return log(argument, self.natural != (self.rng.random() < 0.02))

    def some_chance(self):
        return self._chance(0, plain=True)

    def _nudge(self, node):
        """A logarithm as a divisor is refused, and so is a number that no sum binds."""
        barred = {"product": "logarithm", "sum": "numeric"}.get(node["kind"])
        if not (barred and has(node, barred)):
            super()._nudge(node)

    def _spread(self, side):
        """The logarithm of a product, mostly as a sum."""
        if isinstance(side, str) or side["kind"] != "product" or self.rng.random() < 0.15:
            return self._log(side)
        return plus(*map(self._log, side["factors"]), less=map(self._log, side["divisors"]))

    def log_equation(self):
        claim = self.rng.choice((self.equation, self.equation, self.factorization))()
        return compare(self._spread(claim["left"]), "=", self._spread(claim["right"]))

    def logarithms(self):
        """Both sides of a comparison of logarithms, treated alike or nearly so."""
        rng, claim = self.rng, self.log_equation()
        if rng.random() < 0.25:
            claim = self.inequality()
            claim |= {side: self._spread(claim[side]) for side in ("left", "right")}
        names = [name for name, primes in sorted(free(claim)) if not primes]
        names = rng.sample(names, len(names))
        cut = rng.randint(1, len(names)) if names else 0
        over, other = names[:cut], self._chance(plain=True)
        weight = chance(unfixed(over), unfixed(names[cut:])) if over else other

        def twice(side):
            return times(["2", side])

        def averaged(side):
            return total(over, times([weight, side]))

        def term_by_term(side):
            terms = side["terms"] if side["kind"] == "addition" else [[1, side]]
            return {"kind": "addition", "terms": [[sign, averaged(term)] for sign, term in terms]}

        first, second = rng.choice([
            *[(copied, copied)] * 4, (twice, twice), (averaged, averaged), (copied, averaged),
            (averaged, term_by_term), (term_by_term, term_by_term),
            (lambda side: times([other, side]),) * 2, (lambda side: plus(other, less=[side]),) * 2,
            (lambda side: plus(side, "1"), lambda side: plus(side, self._log("2"))),
        ])  # fmt: skip
        return copied(claim | {"left": first(claim["left"]), "right": second(claim["right"])})

    def _written_out(self, node, context):
        """An entropy or an information, as its sum in the distribution given the `context`."""
        names = list(dict.fromkeys(node["x"] + node["y"] + node["z"]))
        x, y, z = (unfixed(node[key]) for key in "xyz")
        weight, given = chance(unfixed(names), context), z + context
        if x != y:
            both = chance(x + [event for event in y if event not in x], given)
            ratio = self.rng.choice([
                times([both], [chance(x, given), chance(y, given)]),
                times([chance(x, y + given)], [chance(x, given)]),
            ])  # fmt: skip
            return total(names, times([weight, self._spread(ratio)]))
        surprise = self._log(chance(x, given))
        if z and self.rng.random() < 0.4:
            inner = plus(less=[total(node["x"], times([chance(x, given), surprise]))])
            return total(node["z"], times([chance(z, context), inner]))
        if self.rng.random() < 0.25:
            return total(names, times([weight, self._log(times(["1"], [chance(x, given)]))]))
        return plus(less=[total(names, times([weight, surprise]))])

    def surprisals(self):
        rng, claim = self.rng, self.entropies()
        terms = [node for node in nodes(claim) if node["kind"] == "information"]
        if rng.random() < 0.35:
            return copied(compare(terms[0], "=", self._written_out(terms[0], [])))
        others = [name for name in self.names if name not in named(claim)]
        context = [self._event(name, 0.4) for name in others[:1] if rng.random() < 0.5]
        for node in terms:
            if node is terms[0] or rng.random() < (0.9 if context else 0.5):
                claim = replaced(claim, node, self._written_out(node, context))
        return copied(claim)

    def divergences(self):
        """Gibbs' and Jensen's inequalities, also against what is no distribution."""
        rng, names = self.rng, self._some(2, 3)
        cut = rng.randint(1, len(names) - 1)
        over, x, y = names[:cut], unfixed(names[:cut]), unfixed(names[cut:])
        laws = [chance(x, y), chance(x), chance(x, y[1:]), times([chance([e], y) for e in x])]
        weight = rng.choice(laws[:2])
        others = [chance(y, x), chance(x + y), times([chance(x)] * 2), "1/2"]
        other = rng.choice([law for law in laws if law != weight] * 2 + others)

        def mean(argument, weight=weight):
            return total(over, times([weight, self._log(argument)]))

        divergence, evidence = mean(times([weight], [other])), self._log(chance(y))
        averaged = total(names[cut:], times([chance(y), divergence]))
        bound = mean(times([chance(x + y)], [weight]))
        return copied(rng.choice([
            *[compare(divergence, rng.choice((">=", ">=", ">=", ">", "=")), "0")] * 2,
            compare(mean(other), "<=", mean(weight)), compare(evidence, ">=", mean(chance(y, x))),
            compare(evidence, rng.choice((">=", "=")), bound), compare(averaged, ">=", "0"),
            compare(information(over, names[cut:]), "=", averaged),
            compare(divergence, "=", plus(mean(weight), less=[mean(other)])),
        ]))  # fmt: skip

    def masks(self):
        """A zero makes up for an undefined logarithm, but a logarithm that is zero for nothing."""
        rng, (first, second) = self.rng, self._some(2, 2)
        x, y = [self._event(first)], [self._event(second)]
        zero, term = chance(y), self._log(rng.choice(("2", chance(x), chance(x, y), chance(x + y))))
        indicator = times([zero, plus(times(["1"], [zero]), "0")])
        return copied(rng.choice([
            compare(times([zero, plus(times([term], [zero]), "0")]), "=", term),
            compare(times([indicator, term]), rng.choice(("=", "<=", ">=")), term),
            compare(times([zero, term]), "<=", "0"), compare(times([zero, term]), "<", "0"),
            compare(plus(times([self._log("1"), chance(x, y)]), indicator), "=", "1"),
            compare(plus(times([zero, plus(term, less=[term])]), indicator), "=", "1"),
            compare(plus(term, indicator, less=[term]), "=", "1"),
        ]))  # fmt: skip
