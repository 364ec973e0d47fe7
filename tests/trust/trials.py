"""Ask a scene's questions, or forge their answers, and hold the outcome against the oracle."""

import json
import traceback
from collections import Counter, defaultdict, deque
from hashlib import blake2b
from random import Random

from oracle.instances import has_numbers_alone, is_causal, reals_of, variables
from oracle.truth import examine, steps_of, truth
from support import corpus
from trust.forging import Forger
from trust.neighbours import subjects_of
from verification import save_fixtures

from indep import BayesNet, CertificateError, Distribution, InputError, LimitError, implies, verify
from indep.api.verdict import Verdict
from indep.derived import SAVED_RULES
from indep.kernel.core.budget import Budget
from indep.kernel.core.schema import read
from indep.saved.records import SavedVerdict

KINDS = {rule.name for rule in SAVED_RULES}
SUBJECTS = ("sizes", "densities", "logarithms")
# The rules of these subjects are counted, since only some families can lead to them.
COUNTED = {rule.name for rule in SAVED_RULES if rule.__module__.split(".")[2] in SUBJECTS}
BY_SUBJECT = ("counterexample", "proof reports")
# Their forgeries take twice as long or more to judge, so they get a third as many.
COSTLY = {"back_door", "constraint", "context", "copy", "crossing", "each_state", "equation"}
COSTLY |= {"inequality", "logarithms", "ordering", "orientation", "parts", "proof reports"}
COSTLY |= {"responses", "signs", "substitution", "summed", "truncation", "unfolding"}
COSTLY |= COUNTED


def fingerprint(data):
    return blake2b(json.dumps(data).encode(), digest_size=8).digest()


class Trials:
    """`tally` counts by family and outcome. `faults` has what must never happen."""

    def __init__(self, timeout=None, seen=None):
        self.tally, self.faults, self.refusals = Counter(), [], []
        self.timeout, self.seen = timeout, set() if seen is None else seen

    def answers(self, scene, count=None):
        """Each new question, with the saved answer to its text."""
        timeout = self.timeout and self.timeout * scene.plan.patience
        for asked, (function, arguments, options) in scene.questions(count):
            if (key := fingerprint(asked)) in self.seen:
                continue
            self.seen.add(key)
            self.typed = f"{function.__name__}{arguments} {options}"
            try:
                yield asked, function(*arguments, **options, timeout=timeout).to_dict()
            except InputError as error:
                self.tally[scene.family, "refused"] += 1
                self.refusals.append(f"{error} <- {self.typed}")
            except Exception:
                self._fault(scene, traceback.format_exc())

    def run(self, scene, count=None):
        counterexamples = defaultdict(list)  # they meet the scene's premises, so are instances too
        for number, (asked, saved) in enumerate(self.answers(scene, count)):
            data = asked | scene.evidence(saved)
            if scene.plainly and data["status"] == "refuted":
                data = self._with_its_own_counterexample(scene, data)
            for step in steps_of(data) if "steps" in data else [data]:
                alike = counterexamples[
                    str([step["question"]["states"], reals_of(step["question"])])
                ]
                self._judge(scene, step, alike, scene.rng.randrange(1000), number % 12 == 11)

    def _with_its_own_counterexample(self, scene, data):
        """If two readings are refuted, the verdict shows one. The plain wording gives the other."""
        if examine(data, typed=True).truth != "false":
            return data
        function, arguments, options = scene.plainly
        self.typed += f"\nplainly {arguments}"
        answer = function(*arguments, **options, timeout=self.timeout and 4 * self.timeout)
        if answer.status == "proved":
            self._fault(scene, "refuted, though what was meant is proved")
        return data | scene.evidence(answer.to_dict())

    def _judge(self, scene, data, counterexamples, start, flipping):
        family, status = scene.family, data["status"]
        if status not in ("proved", "refuted"):
            self.tally[family, "unknown"] += 1
            return
        self.tally[family, status] += 1
        for rule in corpus.kinds_in(data["certificate"]) & COUNTED:
            self.tally[f"rule: {rule}", status] += 1
        also = [world for world in counterexamples[-4:] if _may_stand(world, data)]
        finding = examine(data, start, also, typed=True)
        if finding.truth == "false":
            self._fault(scene, f"wrongly {status}: {json.dumps(data)}")
        elif finding.truth == "untested":
            self.tally[family, f"{status}, untested"] += 1
        elif status == "proved":
            self.tally[family, "instances"] += finding.checks
        elif finding.world or data["question"].get("sizes"):
            counterexamples += [finding.world] if finding.world else []
            if flipping:  # would the oracle have noticed, had it been called proved?
                flipped = examine(data | {"status": "proved"}, start, also, typed=True)
                self.tally[family, "flipped"] += 1
                self.tally[family, "caught"] += flipped.truth == "false"

    def _fault(self, scene, what):
        self.tally[scene.family, "faults"] += 1
        self.faults.append(f"{self.typed}\n{json.dumps(scene.model)}\n{what}")


def _may_stand(world, data):
    if data["gaussian"]:
        return True
    if is_causal(data) and not has_numbers_alone(data["model"]):  # noqa: SIM102
        if not world.is_positive(data["model"]["hidden"]):
            return False
    return all(states.issubset(world.states[name]) for name, states in variables(data).items())


def verified(data, timeout=None):
    """What `verify` accepts, once the text is what the trees print as; or None."""
    data = {key: value for key, value in data.items() if key != "scope"}  # it too repeats the trees
    try:
        return verify(data, timeout=timeout).status and data
    except (CertificateError, InputError, LimitError) as error:
        if not str(error).startswith(
            ("the text of the claim", "the formula is", "the witnesses are not the")
        ):
            return None
    judgement = read(SavedVerdict, data).judge(Budget())
    printed = Verdict(judgement, Budget()).to_dict()
    repeated = ("claim", "premises", "formula", "witnesses")
    data = {key: value for key, value in data.items() if key not in repeated}
    data |= {key: printed[key] for key in repeated if key in printed}
    assert verify(data).status == data["status"]
    return data


def released():
    """What the first release saved. Brute force is slow on a fifth variable."""
    answers = (data for _, data in corpus.released_answers()[::60])
    return corpus.released_files() + [data for data in answers if "E" not in str(data)]


def _with_rare_rules():
    """Those of the rules about Gaussians and `do`, which the corpus lacks."""
    yield implies(["A _||_ B", "A _||_ B | C"], "A _||_ C or B _||_ C", gaussian=True)
    signs = "D _||_ E | A; A _||_ B; B _||_ E; A _||_ E | B, C, D; A _||_ E | C; C _||_ D | B"
    yield implies(signs.split(";"), "D _||_ E", gaussian=True)
    yield Distribution(["X", "Y"], {(0, 0): 1, (1, 1): 1}).check("factorizes: X <-> Y")
    for graph in ("X -> Y; X <-> Y", "X -> Z -> Y; X <-> Y", "X <- Z -> Y; X -> Y"):
        yield BayesNet(graph).identify("P(Y | do(X))")
    yield BayesNet("X -> Z -> Y").check("P(Y | do(X)) = P(Y | X) and X _||_ Y | Z")
    yield BayesNet("X -> Z -> Y").check("P(Y, Z | do(X)) = P(Y | do(Z)) P(Z | X)")


class Forgeries(Trials):
    """Each scene adds its answers to the originals. Every rule has its share of the forgeries."""

    def __init__(self, timeout=None, seen=None):
        super().__init__(timeout, seen)
        fixed = [
            *corpus.saved(corpus.verdicts()).values(),
            *corpus.saved(corpus.reports()).values(),
        ]
        fixed += [verdict.to_dict() for verdict in _with_rare_rules()]
        fixed += filter(subjects_of, save_fixtures.saved().values())
        self.forgers = {1: Forger(released(), Random(0)), 2: Forger(fixed, Random(0))}
        self.originals = defaultdict(lambda: deque(maxlen=40))
        self.originals["format 1"] = self.forgers[1].originals
        self._truths = {}
        for data in fixed:
            self._file(data)

    def _file(self, data):
        kinds = (
            {"proof reports"} if "steps" in data else corpus.kinds_in(data["certificate"]) & KINDS
        )
        for subject in subjects_of(data)[:1]:  # or these would be lost among the many about tables
            kinds = {f"{kind}, {subject}" if kind in BY_SUBJECT else kind for kind in kinds}
        for kind in sorted(kinds):
            self.originals[kind].append(data)

    def run(self, scene, count=None):
        for _, saved in Trials(self.timeout).answers(scene, 3):
            self._file(saved)
            if scene.rng.random() < 0.05:
                self.forgers[2].learn(saved)
        weights = [1 if kind in COSTLY or "," in kind else 3 for kind in self.originals]
        for kind in scene.rng.choices(list(self.originals), weights, k=count or 12):
            original = scene.rng.choice(self.originals[kind])
            for _ in range(24):
                self.forge(kind, original, scene.rng)

    def forge(self, kind, original, rng):
        forger = self.forgers[original["format"]]
        forger.rng = rng
        if (key := fingerprint(data := forger.forge(original))) in self.seen:
            return
        self.seen.add(key)
        try:
            accepted = verified(data, self.timeout and 10 * self.timeout)
        except Exception:
            self.faults.append(f"{json.dumps(data)}\n{traceback.format_exc()}")
            outcome = "faults"
        else:
            outcome = self._truth(accepted) if accepted else "rejected"
        rows = [f"changed: {change}" for change in set(forger.changes)]
        rows += [f"subject: {subject}" for subject in subjects_of(original) or ["none of these"]]
        for row in (kind, *rows):
            self.tally[row, outcome] += 1

    def _truth(self, data):
        if data["status"] == "unknown" and "steps" not in data:
            return "claims nothing"
        at_size = "sizes" in data.get("question", ()) and data["status"] == "refuted"
        if (
            key := fingerprint(data if at_size else data | {"certificate": None})
        ) not in self._truths:
            try:
                self._truths[key] = truth(data)
            except Exception:
                self.faults.append(f"{json.dumps(data)}\nin the oracle: {traceback.format_exc()}")
                return "untested"
        if self._truths[key] == "false":
            self.faults.append(f"{json.dumps(data)}\nwas accepted, and is false")
        return self._truths[key]
