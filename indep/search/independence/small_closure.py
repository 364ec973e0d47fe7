"""The axioms on a few letters, with a set of elementary statements held as one integer.

Scripts that enumerate structures ask for a great many small closures. Here each costs a few
look-ups in tables, and no derivation is kept.
"""

from functools import cache, lru_cache
from itertools import combinations

from indep.search.independence.triples import Triple, bits, dominates, elementary, subsets, union

MAX_FEW = 5


class Letters:
    """Every statement on so many letters, and the axioms as tables."""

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
        """The elementary statements that it dominates."""
        return sum(1 << n for n, weak in enumerate(self._elementary) if dominates(statement, weak))

    def _members(self, closed: int) -> list[int]:
        """Their places among the statements."""
        return [n for n, pattern in enumerate(self._patterns) if pattern & closed == pattern]

    def _tabulate(self, positive: bool) -> tuple[list[int], list[list[int]]]:
        """What each rule gives; and for each byte of a pattern, the rules that miss something.

        The low bits are for rules that miss a conclusion, and the high ones for a premise.
        """
        needs, gives = [], []
        for a in bits(self.everything):
            for b, c in combinations(bits(self.everything ^ a), 2):
                for k in subsets(self.everything ^ a ^ b ^ c):
                    conditions = [(k, k | b), (k | c, k)]  # contraction, either way round
                    if positive:
                        conditions.append((k | c, k | b))  # intersection
                    for first, second in conditions:
                        needs.append(self.pattern((a, b, first)) | self.pattern((a, c, second)))
                        gives.append(self.pattern((a, b | c, k)))
        users = [
            union(1 << n for n, pattern in enumerate(gives + needs) if pattern >> place & 1)
            for place in range(len(self._elementary) + 7)
        ]
        tables = []
        for start in range(0, len(self._elementary), 8):
            table = [0]
            for rules in users[start : start + 8]:
                table = [missing | rules for missing in table] + table
            tables.append(table)
        return gives, tables

    def close(self, pattern: int, positive: bool) -> int:
        gives, tables = self._axioms[positive]
        count = len(gives)
        while True:
            missing, rest = 0, pattern
            for table in tables:
                missing |= table[rest & 255]
                rest >>= 8
            # The rules that miss a conclusion, but no premise.
            due = missing & ~(missing >> count) & (1 << count) - 1
            if not due:
                return pattern
            pattern |= gives[due.bit_length() - 1] | gives[(due & -due).bit_length() - 1]


letters = cache(Letters)
