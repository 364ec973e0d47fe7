"""The one loop that runs searches, hands what they find to the kernel, and keeps the time."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from math import inf
from typing import Any, NamedTuple, TypeVar, get_args

from indep.derived import judge
from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import CertificateError, FaultError, LimitError, SettingError
from indep.kernel.core.language import Claim, Independence
from indep.kernel.core.question import Family, Question, Witness
from indep.kernel.core.rule import Rule
from indep.kernel.core.schema import MalformedError, write
from indep.kernel.gaussian.rules import Minors
from indep.kernel.judgement import Judgement, Status
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.tables.joint import NoOutcomeError
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.shares import InterruptedTurnError, Share, patience, widened

Shared = TypeVar("Shared")
Accepted = TypeVar("Accepted")

PROVES, REFUTES = frozenset(["proved"]), frozenset(["refuted"])
DECIDES = PROVES | REFUTES
EVERY_FAMILY = get_args(Family)
OUT_OF_STEPS = "met the limit on effort"


class Cost(IntEnum):
    INSTANT = 0  # about linear in the question
    QUICK = 1
    MODERATE = 2  # polynomials and linear programmes
    LONG = 3  # it may take a second or more


# Whose round it is, and the effort that a turn may take in it. A round with no class is for the
# turns that were interrupted. Nearly all answers take less than 25,000, a fortieth of a second.
_ROUNDS = (
    (Cost.INSTANT, inf),
    (Cost.QUICK, 25_000),
    (Cost.MODERATE, 50_000),
    (None, 100_000),
    (None, 400_000),
    (Cost.LONG, 400_000),
    (None, 1_600_000),
    (None, 6_400_000),
    (None, inf),
)


class Ending(Enum):
    OF_THE_TURN = auto()
    OF_ALL = auto()  # no further turn can help
    INTERRUPTED = auto()  # the turn comes again, with a larger share
    GIVEN_UP = auto()  # the search takes no more turns


class Quota(NamedTuple):
    """One turn of a search: the class of cost in which it comes, and the steps that it may take."""

    cost: Cost
    steps: int = 0
    gives_up: bool = False  # it works soon or never, so it gets no share past `patience`


class Finding(NamedTuple):
    """What a search hands to the kernel. Unless it is a `guess`, a rejection is a fault of ours."""

    status: Status
    certificate: Rule | None = None
    instance: Witness | None = None
    notes: tuple[str, ...] = ()
    guess: bool = False


def proved(certificate: Rule, *notes: str, guess: bool = False) -> Finding:
    return Finding("proved", certificate, None, notes, guess)


def refuted(instance: Witness | None, proof: Rule | None = None, guess: bool = False) -> Finding:
    """Without a proof that the claim fails in the instance, the kernel computes that it does."""
    by_computing = Minors() if isinstance(instance, Gaussian) else Counterexample()
    return Finding("refuted", proof or by_computing, instance, (), guess)


def undecided(*notes: str) -> Finding:
    """Why a search got no further."""
    return Finding("unknown", notes=notes)


class Search(NamedTuple):
    """A way to find proofs or counterexamples. It never relies on another having run."""

    name: str  # shown as progress, and in the list of what was tried
    applies: Callable[[Job], object]
    cost: Cost | tuple[Quota, ...]  # one turn, or a turn for each quota
    run: Callable[[Job], Iterable[Finding]]
    gives: frozenset[str]
    method: str | None = None  # its family, which a plan may choose or leave out
    whole: bool = False  # it asks the same question in other words, so no search need follow it
    causal: bool = False  # it knows what `do` means; no other search sees a causal question
    sizes: bool = False  # it takes questions about every size, and no other search sees those
    families: tuple[str, ...] = ("any", "positive")  # it is never run on a question about others
    paced: bool = False  # its quotas bound each turn, so it needs no share and is never interrupted

    def quotas_at(self, cost: Cost) -> Sequence[Quota]:
        if isinstance(self.cost, tuple):
            return [quota for quota in self.cost if quota.cost is cost]
        return [Quota(cost)] if self.cost is cost else ()


class Turn(NamedTuple):
    search: Search
    quota: Quota


# What to make of a finding, if anything.
Acceptance = Callable[[Search, Finding, Share], Accepted | None]


class Answer(NamedTuple):
    judgement: Judgement
    notes: tuple[str, ...] = ()  # remarks; for unknown, what was tried and what stopped it

    @property
    def status(self) -> Status:
        return self.judgement.status

    @property
    def rule(self) -> Rule | None:
        """The proof, if the claim is proved. `judgement.rule` has that of a refutation too."""
        return self.judgement.rule if self.status == "proved" else None


@dataclass(frozen=True)
class Plan:
    """Which searches to run. Within a class of cost they run in the order given."""

    searches: Sequence[Search]
    wanted: frozenset[str] = DECIDES
    most: Cost = Cost.LONG
    only: str | None = None
    without: frozenset[str] = frozenset()
    also: tuple[Claim, ...] = ()  # a counterexample should have the states that these name
    progress: Callable[[str], None] | None = None

    def turns_at(self, cost: Cost) -> Iterator[Turn]:
        if cost > self.most:
            return
        for search in self.searches:
            for quota in search.quotas_at(cost):
                if self._includes(search):
                    yield Turn(search, quota)

    def _includes(self, search: Search) -> bool:
        allowed = self.only in (None, search.method) and search.method not in self.without
        return allowed and not search.gives.isdisjoint(self.wanted)


@dataclass
class Job:
    """One question being worked on."""

    question: Question
    budget: Budget
    plan: Plan
    # Independences that would have helped and were not proved: leads for a counterexample.
    leads: list[Independence] = field(default_factory=list)
    quota: Quota = field(default=Quota(Cost.INSTANT), init=False)  # of the turn under way
    _shared: dict[object, Any] = field(default_factory=dict)
    _used: set[object] = field(default_factory=set)  # of `_shared`, by the turn under way
    _outcomes: dict[str, str] = field(default_factory=dict)
    _rejected: bool = False

    def shared(self, make: Callable[[Job], Shared]) -> Shared:
        """What several searches work on, made when the first of them asks."""
        self._used.add(make)
        if make not in self._shared:
            self._shared[make] = make(self)
        cached: Shared = self._shared[make]
        return cached

    def steps(self, extra: int = 0) -> StepQuota:
        """A fresh count of the steps that this turn allows, with `extra` for a large question."""
        return StepQuota(self.budget, self.quota.steps + extra)

    def child(self, question: Question, **changes: Any) -> Job:
        """A smaller question, paid for from the same budget."""
        self.budget.spend(20 + 50 * len(question.premises))
        return Job(question, self.budget, replace(self.plan, **changes) if changes else self.plan)

    def findings(self) -> Iterator[Finding]:
        """What the searches propose, in turn. None of it is checked yet."""
        return self._in_rounds(lambda _search, finding, _share: finding)

    def solve(self) -> Answer:
        """The first finding that the kernel accepts; else unknown, with how each search ended."""
        for answer in self._in_rounds(self._judged):
            return answer
        return Answer(Judgement(self.question, "unknown"), self._what_was_tried())

    def _in_rounds(self, accept: Acceptance[Accepted]) -> Iterator[Accepted]:
        """Every turn until it ends by itself, the interrupted ones with ever larger shares."""
        waiting: list[Turn] = []
        given_up: list[Search] = []
        for cost, effort in _ROUNDS:
            share = widened(effort, self.question)
            if cost is not None:
                turns: Iterable[Turn] = self._turns_at(cost)
            else:
                turns, waiting = sorted(waiting, key=lambda turn: turn.quota.gives_up), []
            for turn in turns:
                if turn.search in given_up:
                    continue
                # A search's later turn builds on its earlier one, and so waits for it.
                if any(turn.search is earlier.search for earlier in waiting):
                    waiting.append(turn)
                    continue
                ending = yield from self._take(turn, share, accept)
                if ending is Ending.OF_ALL:
                    return
                if ending is Ending.INTERRUPTED:
                    waiting.append(turn)
                elif ending is Ending.GIVEN_UP:
                    given_up.append(turn.search)

    def _turns_at(self, cost: Cost) -> Iterator[Turn]:
        setting = self.question.setting
        for turn in self.plan.turns_at(cost):
            search = turn.search
            if setting.family not in search.families or (setting.causal and not search.causal):
                continue
            if search.sizes == (setting.sizes is not None):
                yield turn

    def _take(
        self, turn: Turn, effort: float, accept: Acceptance[Accepted]
    ) -> Generator[Accepted, None, Ending]:
        """One turn, and how it ended."""
        search, self.quota = turn
        budget = self.budget
        self._used.clear()
        spent_before = budget.spent, budget.in_bulk
        try:
            if not search.applies(self):
                return Ending.OF_THE_TURN
            yield from self._run(search, Share(budget, inf if search.paced else effort), accept)
            if search.whole and not self._rejected:
                return Ending.OF_ALL
        except InterruptedTurnError:
            for make in self._used:
                self._shared.pop(make, None)  # the turn may have left it half changed
            if turn.quota.gives_up and effort >= patience(self.question):
                self._outcomes[search.name] = OUT_OF_STEPS
                return Ending.GIVEN_UP
            # Work that is to be done again is paid for once, so that the limit cuts no answer off.
            budget.spent, budget.in_bulk = spent_before
            return Ending.INTERRUPTED
        except QuotaError:
            self._outcomes[search.name] = OUT_OF_STEPS
        except LimitError as limit:
            self._outcomes[search.name] = f"stopped at {limit}"
            if budget.expired:
                return Ending.OF_ALL
        except (NoOutcomeError, SettingError) as error:
            self._outcomes[search.name] = f"does not apply: {error}"
        except CertificateError as error:
            raise FaultError(f"{search.name} misused the kernel: {error}") from error
        return Ending.OF_THE_TURN

    def _run(
        self, search: Search, share: Share, accept: Acceptance[Accepted]
    ) -> Iterator[Accepted]:
        self._outcomes.setdefault(search.name, "")
        self.budget.spend(0)
        if self.plan.progress is not None:
            self.plan.progress(search.name)
        with share:
            findings = iter(search.run(self))
        while True:
            with share:
                finding = next(findings, None)
            if finding is None:
                return
            if finding.status == "unknown":
                self._outcomes[search.name] = " ".join(finding.notes).rstrip(".")
            elif finding.status in self.plan.wanted and (result := accept(search, finding, share)):
                yield result

    def _judged(self, search: Search, finding: Finding, share: Share) -> Answer | None:
        status, certificate, instance, notes, guess = finding
        try:
            # Trying a guess is part of the search. A sure finding is checked to the end.
            with share if guess else nullcontext():
                # Reading the rule back from plain data checks its fields' types, and that it saves.
                judgement = judge(self.question, status, write(certificate), instance, self.budget)
            return Answer(judgement, notes)
        except LimitError as limit:
            if self.budget.expired:
                raise
            self._outcomes[search.name] = f"stopped at {limit}"
        except CertificateError as error:
            # A search need not know which of its steps densities allow.
            is_expected = guess or (
                isinstance(error, SettingError) and self.question.setting.continuous
            )
            if not is_expected or isinstance(error, MalformedError):
                raise FaultError(f"the kernel rejects {search.name}: {error}") from error
            self._rejected = True
            if status == "proved":
                self._outcomes[search.name] = f"gave no proof: {error}"
        return None

    def _what_was_tried(self) -> tuple[str, ...]:
        """A sentence for each search that says how it ended, after a list if some say nothing."""
        endings = tuple(
            f"{name[0].upper()}{name[1:]} {outcome}."
            for name, outcome in self._outcomes.items()
            if outcome
        )
        if all(self._outcomes.values()):
            return endings
        return f"Tried {'; '.join(self._outcomes)}.", *endings
