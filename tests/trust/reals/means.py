"""Random claims about means, of variables whose states are any numbers. Each mean is its sum."""

from oracle.worlds import free
from trust.claims import chance, compare, copied, plus, times, total, unfixed
from trust.reals.logarithms import LogClaims


def number(name):
    return {"kind": "numeric", "slot": name}


def mean(body, given=(), do=()):
    names = sorted(name for name, _ in free(body) if name not in dict([*given, *do]))
    return total(names, times([body, chance(unfixed(names), given, do)])) if names else body


def covariance(first, second, given=()):
    return mean(times([plus(part, less=[mean(part, given)]) for part in (first, second)]), given)


class MeanClaims(LogClaims):
    def _pair(self):
        x, y, z, context = self._lead()
        return number(x[0]), number(y[0]), unfixed(z) + context, unfixed(y[:1])

    def uncorrelated(self):
        x, y, given, each = self._pair()
        return copied(self.rng.choice([
            compare(covariance(x, y, given), "=", "0"), compare(mean(x, given), "=", "0"),
            compare(mean(times([x, y]), given), "=", times([mean(x, given), mean(y, given)])),
            compare(mean(x, each + given), "=", mean(x, given)),
        ]))  # fmt: skip

    def means(self):
        rng, (x, y, given, each) = self.rng, self._pair()
        if rng.random() < 0.25:
            return self.uncorrelated()

        def e(body):
            return mean(body, given)

        def var(body, given=given):
            return covariance(body, body, given)

        inner, both, square = mean(x, each + given), plus(x, y), times([x, x])
        forms = [
            (e(plus(x, times(["2", y]))), "=", plus(e(x), times(["2", e(y)]))),
            (e(inner), "=", e(x)), (e(times([inner, y])), "=", e(times([x, y]))),
            (var(x), "=", plus(e(square), less=[times([e(x)] * 2)])),
            (var(both), "=", plus(var(x), var(y))),
            (var(both), "=", plus(var(x), var(y), times(["2", covariance(x, y, given)]))),
            (var(x), "=", plus(e(var(x, each + given)), var(inner))),
            (var(plus(x, "1")), "=", var(x)), (covariance(x, inner, given), "=", var(inner)),
            (mean(times([x, y]), each + given), "=", times([y, inner])),
            (var(rng.choice((x, both))), ">=", "0"), (times([e(x)] * 2), "<=", e(square)),
            # These hold of some numbers, as of 0 and 1, but not of all.
            (e(square), rng.choice(("=", "<=", ">=")), e(x)), (e(x), ">=", "0"),
            (var(x), rng.choice((">=", ">", "<=")), rng.choice(("0", "1/4"))),
            (e(times([x, y])), "<=", e(x)), (e(square), "=", times([e(x)] * 2)),
        ]  # fmt: skip
        if "do" in self.uses and each[0][0] not in self.hidden:
            others = unfixed(name for name in self.names if name not in (x["slot"], y["slot"]))[:1]
            adjusted = times([mean(x, each + others), chance(others)])
            rivals = mean(x, each), mean(x), total([name for name, _ in others], adjusted)
            forms += [(mean(x, do=each), "=", rival) for rival in rivals] * 6
        return copied(compare(*rng.choice(forms)))
