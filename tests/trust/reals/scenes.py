"""Scenes with logarithms, means and densities, on the models and in the files of the others."""

import json
import re

from oracle.worlds import nodes
from trust.claims import compare
from trust.reals.densities import DensityClaims
from trust.reals.logarithms import log
from trust.reals.spelling import RealSpeller
from trust.scenes import Family, Scene

_SMALL_NAME = re.compile(r'"([wxyzc](?:_\d+)?)\'?"')
LOGS = "logarithms logarithms surprisals surprisals divergences"
ON_DENSITIES = "equation equation equation masses proportion"
FAMILIES = {
    "logarithms": Family(16, "none", "statement", f"{LOGS} masks", "primes", (2, 3, 3)),
    "logarithms on a model": Family(
        7, "header header free markov tied", "", f"{LOGS} masks", "states let"
    ),
    "logarithms of numbers": Family(16, "numbers table", "", f"{LOGS} masks", "", (2, 3)),
    "logarithms as premises": Family(
        3, "none", "log_equation", "statement equation logarithms", "states", (2, 3), 4
    ),
    "logarithms and means with do": Family(
        6, "header header free numbers", "", "logarithms means means", "do"
    ),
    "means": Family(
        9, "none none header", "statement statement uncorrelated", "means", "", (2, 2, 3)
    ),
    "independence of densities": Family(
        100, "none", "statement", "statement", "densities contexts", (3, 4, 4)
    ),
    "densities on a graph": Family(120, "header", "", "statement", "densities contexts", (4,)),
    "integrals": Family(
        16,
        "none none header",
        "statement statement factorization",
        ON_DENSITIES,
        "densities primes",
    ),
    "densities beside discrete variables": Family(
        5,
        "none",
        "statement",
        "classes masses discrete_part logic",
        "densities mostly_discrete",
        (3,),
        6,
    ),
    "densities with functions": Family(
        2, "none", "field", "field field statement logarithms", "densities functions"
    ),
    "logarithms of densities": Family(
        8, "none none header", "statement log_equation", f"{LOGS} entropies masks", "densities"
    ),
    "means of densities": Family(
        3, "none none header", "statement", "means", "densities", (2, 2, 3)
    ),
    "proof files with densities and logarithms": Family(
        4,
        "none header",
        "statement statement log_equation",
        "statement equation chain logarithms surprisals masses",
        "proof densities",
        (3,),
        3,
    ),
}


class RealScene(Scene):
    families, speller_class, claims_class = FAMILIES, RealSpeller, DensityClaims

    def _variables(self, count):
        """In a mean, the first letters of the alphabet are taken for constants."""
        return sorted("XYZW"[:count])

    def _states(self):
        return self.rng.choice([["0", "1"]] * 4 + [["0", "1", "2"], ["-1", "1"]])

    def _declare(self):
        rng, self.continuous = self.rng, []
        self.natural = "do" not in self.uses and rng.random() < 0.3
        super()._declare()
        if "densities" not in self.uses:
            return
        most = 1 if "mostly_discrete" in self.uses else len(self.names)
        self.continuous = sorted(rng.sample(self.names, rng.choice((most, rng.randint(1, most)))))
        for name in self.names if "mostly_discrete" in self.uses else ():
            if name not in self.continuous and rng.random() < 0.7:
                self.declared[name] = self._states()

    def _new_claims(self, *arguments):
        claims = super()._new_claims(*arguments)
        claims.continuous, claims.natural = frozenset(self.continuous), self.natural
        return claims

    def _truism(self):
        """With a logarithm, so that the instances for it know logarithms."""
        return compare(log("1", self.natural), "=", "0")

    def _fits(self, claim, world=None):
        return self.claims.speaks_of_no_point(claim) and super()._fits(claim, world)

    def asked(self, claim):
        data = super().asked(claim)
        nats = any(node.get("natural") for node in nodes([claim, self.premises]))
        data["question"] |= {"continuous": self.continuous, "nats": nats}
        return data

    def claim(self):
        while not self.claims.speaks_of_no_point(claim := super().claim()):
            pass
        return claim

    def headers(self, keywords=False):
        lines = super().headers(keywords)
        if self.continuous:
            discrete = [n for n in self.names if n not in (*self.continuous, *self.declared)]
            discrete += [f'"{name}"' for name in self.model["hidden"]] if self.model else []
            lines.append(f"continuous {', '.join(self.continuous)}")
            lines += [f"discrete {', '.join(discrete)}"] if discrete else []
        return lines

    def proof(self):
        data, call = super().proof()
        nats = any(node.get("natural") for node in nodes([x["claim"] for x in data["lines"]]))
        return data | {"continuous": self.continuous, "nats": nats}, call

    def evidence(self, saved):
        """A variable that is only ever written in lower case has that for its name."""
        text = json.dumps(super().evidence(saved))
        return json.loads(_SMALL_NAME.sub(lambda name: f'"{name[1].upper()}"', text))
