"""The axioms on a few letters, with a set of elementary statements held as one integer.

Scripts that enumerate structures ask for a great many small closures. Here each costs a few
look-ups in tables, and no derivation is kept.
"""

from functools import cache, lru_cache
from itertools import combinations

from indep.search.independence.triples import Triple, bits, dominates, elementary, subsets, union

MAX_FEW = 5


class Letters:
    def __init__(self, size: int) -> None:
        self.everything = everything = (1 << size) - 1
        self._elementary = elementary(everything)
        self.statements = [
            (x, y, z)
            for x in subsets(everything)
            for y in subsets(everything ^ x)
            if 0 < x < y
            for z in subsets(everything ^ x ^ y)
        ]
        self._patterns = list(map(self.pattern, self.statements))
        self._axioms = {positive: self._tabulate(positive) for positive in (False, True)}
        self.members = lru_cache(maxsize=32_768)(self._members)

    def pattern(self, statement: Triple) -> int:
        return sum(dominates(statement, weak) << n for n, weak in enumerate(self._elementary))

    def _members(self, closed: int) -> list[int]:
        """Their places among the statements."""
        return [n for n, own in enumerate(self._patterns) if own & closed == own]

    def _tabulate(self, positive: bool) -> tuple[list[int], list[list[int]]]:
        """What each rule gives; and for each byte of a pattern, the rules that miss something.

        The low bits are for rules that miss a conclusion, and the high ones for a premise.
        """
        needs, gives = [], []
        for a in bits(self.everything):
            for b, c in combinations(bits(self.everything ^ a), 2):
                for k in subsets(self.everything ^ a ^ b ^ c):
                    for first, second in ((k, k | b), (k | c, k), (k | c, k | b))[: 2 + positive]:
                        needs.append(self.pattern((a, b, first)) | self.pattern((a, c, second)))
                        gives.append(self.pattern((a, b | c, k)))
        users = [
            union(1 << n for n, own in enumerate(gives + needs) if own >> place & 1)
            for place in range(len(self._elementary) + 7)
        ]
        tables = []
        for start in range(0, len(self._elementary), 8):
            tables.append(table := [0])
            for own in users[start : start + 8]:
                table[:] = [missing | own for missing in table] + table
        return gives, tables

    def close(self, pattern: int, positive: bool) -> int:
        gives, tables = self._axioms[positive]
        count = len(gives)
        while True:
            missing, rest = 0, pattern
            for table in tables:
                missing |= table[rest & 255]
                rest >>= 8
            if not (due := missing & ~(missing >> count) & (1 << count) - 1):
                return pattern
            pattern |= gives[due.bit_length() - 1] | gives[(due & -due).bit_length() - 1]


letters = cache(Letters)
