"""Random claims about densities. Many are true of masses, and false of what may exceed 1."""

from oracle.worlds import events_of, named, nodes
from trust.claims import chance, compare, copied, entropy, information, plus, times, total, unfixed
from trust.reals.means import MeanClaims


class DensityClaims(MeanClaims):
    continuous = frozenset()

    def is_continuous(self, name):
        return name in self.continuous

    def speaks_of_no_point(self, tree):
        """One point of a continuous variable is a null set, and so is a diagonal."""
        if not self.continuous:
            return True
        if any(states and self.is_continuous(name) for name, states in named(tree).items()):
            return False
        lists = ([n for n, _ in events_of(node) if self.is_continuous(n)] for node in nodes(tree))
        return all(len(set(names)) == len(names) for names in lists)

    def _event(self, name, fixed=0.25):
        return super()._event(name, 0 if self.is_continuous(name) else fixed)

    def statement(self):
        claim = super().statement()
        claim["z"] += [name for name, _ in claim["context"] if self.is_continuous(name)]
        return claim | {"context": [e for e in claim["context"] if not self.is_continuous(e[0])]}

    def _rewritten(self, same):
        for _ in range(10):
            if self.speaks_of_no_point(other := super()._rewritten(same)):
                return other
        return same

    def masses(self):
        """What holds if the variables are discrete, and so may hold if only some are."""
        rng, (first, second, *rest) = self.rng, self._some(2, 3)
        x, y, z = [self._event(first, 0.2)], [self._event(second, 0.2)], unfixed(rest)
        each, other = chance(unfixed([first]), z), self._chance(plain=True)
        low, high = rng.choice([
            (chance(x, y), "1"), (chance(x + y, z), chance(x, z)), (chance(x + y), chance(x, y)),
            (times([other, chance(x + y, z)]), times([other, chance(y, z)])),
            (times([chance(x + y)], [other]), times([chance(x)], [other])),
            (times([other, chance(x, y)]), other), (total([first], times([each, each])), "1"),
            (each, total([first], each)), (self._log(chance(x, y)), "0"),
            (self._log(chance(x + y)), self._log(chance(x))), ("0", entropy([first], rest)),
            (entropy([first]), entropy([first, second])),
            (information([first], [second], rest), entropy([first])),
            (entropy([first], [second, *rest]), entropy([first], rest)),
        ])  # fmt: skip
        return copied(compare(low, "<=", high) if rng.random() < 0.7 else compare(high, ">=", low))

    def classes(self):
        """A mixture, with a term for each declared state of its class, or for all but one."""
        rng, declared = self.rng, [name for name in self.names if self.states[name]]
        if not declared:
            return self.equation()
        name = rng.choice(declared)
        x, *given = unfixed(rng.sample([n for n in self.names if n != name], rng.randint(1, 2)))
        cases = [[name, state] for state in self.states[name]][rng.random() < 0.15 :]
        terms = [times([chance([x], [case, *given]), chance([case], given)]) for case in cases]
        return copied(rng.choice([
            compare(plus(*(chance([case], [x, *given]) for case in cases)), "=", "1"),
            compare(chance([x], given), "=", plus(*terms)),
            compare(chance(cases[:1], [x, *given]), "=", times(terms[:1], [plus(*terms)])),
            compare(plus(*(chance([x], [case]) for case in cases)), "=", "1"),
        ]))  # fmt: skip

    def discrete_part(self):
        """About the discrete variables alone."""
        every, discrete = self.names, [n for n in self.names if not self.is_continuous(n)]
        self.names = discrete if len(discrete) > 1 else every
        claim, self.names = self.rng.choice((self.inequality, self.entropies))(), every
        return claim
