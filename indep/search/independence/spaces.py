"""Small sample spaces, each with a stock of variables defined on it.

A variable is an integer such that `&` of two is the pair of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from operator import mul

from indep.search.independence.triples import places
from indep.search.independence.weights import WeightTable


def _values(form: Sequence[int], prime: int) -> list[int]:
    """A linear form at every vector."""
    values = [0]
    for coefficient in form:
        values = [
            (value + coefficient * digit) % prime for digit in range(prime) for value in values
        ]
    return values


def code_table(code: Mapping[int, Sequence[Sequence[int]]], prime: int) -> WeightTable:
    """The law of each variable's linear forms, at a uniform vector."""
    varying = {variable: forms for variable, forms in code.items() if forms}
    columns = [zip(*(_values(f, prime) for f in forms), strict=True) for forms in varying.values()]
    return WeightTable.of(list(varying), ((outcome, 1) for outcome in zip(*columns, strict=True)))


class Space(ABC):
    """Where the search for a counterexample takes the values of its variables from."""

    constant: int

    @abstractmethod
    def stock(self, used: int) -> list[int]:
        """The variables worth trying beside those that together make `used`, simplest first."""

    @abstractmethod
    def sift(self, stock: list[int], xz: int, yz: int, z: int, given: bool) -> list[int]:
        """Those that leave x _||_ y | z true when they join z (if `given`) or else x."""

    @abstractmethod
    def independent(self, xz: int, yz: int, z: int) -> bool: ...

    @abstractmethod
    def table(self, values: dict[int, int]) -> WeightTable: ...


class LinearSpace(Space):
    """Uniform vectors over a prime field. A variable is a few linear forms, held as the set of
    vectors on which they vanish, so that independence is a matter of counting."""

    def __init__(self, prime: int, dimension: int, rank: int) -> None:
        self.prime, self.rank = prime, rank
        self.constant = (1 << prime**dimension) - 1
        forms = (form[::-1] for form in product(range(prime), repeat=dimension))
        self.zeros = {
            form: sum(1 << n for n, value in enumerate(_values(form, prime)) if not value)
            for form in forms
            if next(filter(None, form), 0) == 1
        }
        self._stocks: dict[int, list[int]] = {}

    def stock(self, used: int) -> list[int]:
        """Forms in the coordinates so far, and new coordinates in order: any others are alike."""
        if used not in self._stocks:
            axes = [form for form in self.zeros if sum(form) == 1]
            span = sum(not used & ~self.zeros[axis] for axis in axes)
            old = [form for form in self.zeros if not any(form[span:])]
            layers = [[self.constant]]
            for _ in range(self.rank):
                layers.append(self._extend(layers[-1], old))
            variables = []
            for rank, layer in enumerate(layers):
                variables += layer
                for axis in axes[span : span + self.rank - rank]:
                    layer = self._extend(layer, [axis])
                    variables += layer
            self._stocks[used] = sorted(variables, key=lambda variable: -variable.bit_count())
        return self._stocks[used]

    def _extend(self, variables: Iterable[int], forms: Sequence[tuple[int, ...]]) -> list[int]:
        """Each variable with one more form that it does not determine."""
        pairs = ((variable, self.zeros[form]) for variable in variables for form in forms)
        return list(dict.fromkeys(old & zeros for old, zeros in pairs if old & zeros != old))

    def _basis(self, variable: int) -> list[tuple[int, ...]]:
        """Its first independent forms. The space is cached, so no earlier search may sway them."""
        basis, spanned = [], self.constant
        for form, zeros in self.zeros.items():
            if not variable & ~zeros and spanned & ~zeros:
                basis.append(form)
                spanned &= zeros
        return basis

    def independent(self, xz: int, yz: int, z: int) -> bool:
        return xz.bit_count() * yz.bit_count() == (xz & yz).bit_count() * z.bit_count()

    def sift(self, stock: list[int], xz: int, yz: int, z: int, given: bool) -> list[int]:
        both, size = xz & yz, int.bit_count
        if given:
            return [v for v in stock if size(v & xz) * size(v & yz) == size(v & both) * size(v & z)]
        ratio = size(z) // size(yz)
        return [v for v in stock if size(v & xz) == size(v & both) * ratio]

    def table(self, values: dict[int, int]) -> WeightTable:
        code = {variable: self._basis(value) for variable, value in values.items()}
        return code_table(code, self.prime)


class PartitionSpace(Space):
    """Weighted outcomes. A variable is the set of the pairs of them that it cannot tell apart."""

    def __init__(self, weights: Sequence[int], labellings: Iterable[Sequence[object]]) -> None:
        self.weights = weights
        self.constant = (1 << len(weights) ** 2) - 1
        variables = {
            sum(1 << n for n, (a, b) in enumerate(product(labels, repeat=2)) if a == b)
            for labels in labellings
        }
        self._stock = sorted(variables, key=lambda variable: (-variable.bit_count(), variable))
        self._masses = cache(self._weigh)

    def _blocks(self, variable: int) -> list[int]:
        size = len(self.weights)
        return [variable >> size * n & (1 << size) - 1 for n in range(size)]

    def _weigh(self, variable: int) -> list[int]:
        return [sum(self.weights[n] for n in places(block)) for block in self._blocks(variable)]

    def stock(self, used: int) -> list[int]:
        return self._stock

    def independent(self, xz: int, yz: int, z: int) -> bool:
        mass = self._masses
        if z in (xz, yz):
            return True
        return list(map(mul, mass(xz), mass(yz))) == list(map(mul, mass(xz & yz), mass(z)))

    def sift(self, stock: list[int], xz: int, yz: int, z: int, given: bool) -> list[int]:
        if given:
            return [v for v in stock if self.independent(v & xz, v & yz, v & z)]
        return [v for v in stock if self.independent(v & xz, yz, z)]

    def table(self, values: dict[int, int]) -> WeightTable:
        columns = [self._blocks(value) for value in values.values()]
        return WeightTable.of(
            list(values), zip(zip(*columns, strict=True), self.weights, strict=True)
        )


linear_space = cache(LinearSpace)
