"""Proofread a folder of documents: how much is decided, what is refuted, and how long it takes.

    python benchmarks/proofreading.py FOLDER [--plant SECONDS]

With --plant, single slips are put into the proved equations, each in its place in its section.
A slip counts only if brute force, which shares no arithmetic with the product, finds it false in
a distribution that meets the earlier lines from which the true equation followed.
"""

import argparse
import random
import re
import time
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import isclose, prod
from pathlib import Path

import indep
from indep.documents.parts import Directive
from indep.documents.reading import SUFFIXES, read_document
from indep.kernel.core import language
from indep.kernel.core.budget import Budget
from indep.proofreading.asking import finite
from indep.proofreading.claims import claims_in
from indep.proofreading.judging import SectionJudge

BAR = r"(?:\||\\mid\b)"
CONDITIONAL = re.compile(rf"(?<=[pP]\()([^()|]*?)\s*{BAR}\s*([^()|]*)(?=\))")
SUM = re.compile(r"\\sum_(\{[^{}]*\}|\w)")
MOST_VARIABLES = 6


def documents(folder):
    """Of LaTeX, only the files that input the others."""
    paths = [path for path in sorted(folder.iterdir()) if path.suffix in SUFFIXES]
    return [p for p in paths if p.suffix != ".tex" or "\\begin{document}" in p.read_text("utf-8")]


def survey(paths):
    indep.proofread("$p(a) = p(a)$")  # loads the searches
    start = time.process_time()
    formulas = [formula for path in paths for formula in indep.proofread(path).formulas]
    seconds = time.process_time() - start
    counts = Counter(formula.status for formula in formulas)
    decided = counts["proved"] + counts["assumed"] + counts["refuted"]
    unread = sum(f.status == "assumed" and f.verdict is None for f in formulas)
    print(f"{len(formulas)} formulas in {seconds:.1f} s: {dict(counts)}")
    print(f"{decided / len(formulas):.1%} decided; {unread} of the assumed have no verdict")
    for formula in formulas:
        if formula.status == "refuted":
            print(f"  {formula.file}:{formula.line}: {formula.text}")


def growth():
    """One section, so that nothing is saved by forgetting."""
    page = (
        "If $p(aN, bN, cN) = p(aN) p(bN | aN) p(cN | bN)$, then $aN \\perp cN | bN$ and\n"
        "$$p(bN | aN) = \\frac{p(aN, bN)}{p(aN)} = \\sum_{cN} p(bN, cN | aN).$$\n"
    ) + "Some words. " * 230
    times = []
    for pages in (10, 100):
        text = "\n\n".join(page.replace("N", f"_{{{number}}}") for number in range(pages))
        start = time.process_time()
        indep.proofread(text)
        times.append(time.process_time() - start)
    print(f"100 pages take {times[1]:.1f} s, which is {times[1] / times[0]:.1f} times 10 pages")


def slips(latex):
    """Each kind of slip, with the text that has it."""

    def edited(match, text):
        return latex[: match.start()] + text + latex[match.end() :]

    for match in CONDITIONAL.finditer(latex):
        front, back = match.groups()
        yield "swapped conditional", edited(match, f"{back} | {front}")
        if "{" not in back:
            kept = back.split(",")[:-1]
            yield (
                "dropped condition",
                edited(match, f"{front} | {','.join(kept)}" if kept else front),
            )
    letters = set(re.findall(r"(?<=[(,|])\s*([a-zA-Z])\s*(?=[),|])", latex))
    for match in SUM.finditer(latex):
        yield "dropped sum", edited(match, " ")
        for letter in sorted(letters - set(match[1]))[:1]:
            yield "wrong index", edited(match, f"\\sum_{{{letter}}}")
    for match in re.finditer(r"(?<=[a-zA-Z]_)[1-4]", latex):
        yield "wrong index", edited(match, str(int(match[0]) % 3 + 1))


class BruteForce:
    """A random network with few edges or many, as one full table of floats."""

    def __init__(self, states, rng):
        self.states, names = states, rng.sample(list(states), len(states))
        density = rng.choice([0.3, 0.6, 1])
        parents = {n: [p for p in names[:i] if rng.random() < density] for i, n in enumerate(names)}
        rows = {}

        def entry(name, cell):
            key = name, tuple(cell[parent] for parent in parents[name])
            row = rows.setdefault(key, {state: rng.uniform(1, 9) for state in states[name]})
            return row[cell[name]] / sum(row.values())

        cells = (dict(zip(states, cell, strict=True)) for cell in product(*states.values()))
        self.table = [(cell, prod(entry(name, cell) for name in names)) for cell in cells]
        self.known = {}

    def chance(self, events, at):
        wanted = tuple(
            (name, state if isinstance(state, str) else at[language.slot_of((name, state))])
            for name, state in events
        )
        if wanted not in self.known:
            fitting = (p for cell, p in self.table if all(cell[n] == s for n, s in wanted))
            self.known[wanted] = sum(fitting)
        return self.known[wanted]

    def cells(self, slots):
        for cell in product(*(self.states[language.event_of(slot)[0]] for slot in slots)):
            yield dict(zip(slots, cell, strict=True))

    def value(self, node, at):
        match node:
            case Fraction():
                return float(node)
            case language.Probability(events, given):
                return self.chance(events + given, at) / self.chance(given, at)
            case language.Product(above, below):
                top, bottom = (prod(self.value(f, at) for f in fs) for fs in (above, below))
                return top / bottom
            case language.Addition(terms):
                return sum(sign * self.value(term, at) for sign, term in terms)
            case language.Sum(slots, body):
                return sum(self.value(body, at | cell) for cell in self.cells(slots))
        raise NotImplementedError

    def holds(self, claim):
        if isinstance(claim, language.And):
            return all(map(self.holds, claim.parts))
        if isinstance(claim, language.Independence):
            x, y, z = (tuple((n, None) for n in side) for side in (claim.x, claim.y, claim.z))
            chances = language.Probability(x, y + z), language.Probability(x, z)
            claim = language.Equation(*chances)
        if not isinstance(claim, language.Equation):
            raise NotImplementedError
        return all(
            isclose(self.value(claim.left, at), self.value(claim.right, at), rel_tol=1e-9)
            for at in self.cells(language.free_names(claim))
        )


def is_false(question, rng):
    """None if it is beyond this brute force."""
    question = finite(question, Budget())
    states = {}
    for name, state in question.events:
        states.setdefault(name, ["0", "1"]).extend([state] if isinstance(state, str) else [])
    states = {name: list(dict.fromkeys(listed)) for name, listed in states.items()}
    if len(states) > MOST_VARIABLES:
        return None
    try:
        for _ in range(60 if question.premises else 4):
            world = BruteForce(states, rng)
            if all(map(world.holds, question.premises)) and not world.holds(question.claim):
                return True
    except (NotImplementedError, ZeroDivisionError):
        return None
    return False


def planted(judge, claimed, rng):
    """For each slip: its kind, its text, its status, and whether a proof of it is wrong."""
    outcome = judge.outcome_of(claimed)
    if outcome.status != "proved" or claimed.relation != "=" or judge.notation.defined_by(claimed):
        return
    for side in ("left", "right"):
        for kind, text in slips(getattr(claimed, side)):
            slip = replace(claimed, **{side: text})
            try:
                line = judge.notation.parse(slip)
                question = judge.notation.questions(line, [fact.line for fact in outcome.cited])[0]
            except indep.InputError:
                continue
            if is_false(question, rng):
                after = judge.outcome_of(slip)
                is_wrong = after.status == "proved" and is_false(after.judgement.question, rng)
                yield kind, slip, after.status, is_wrong


def plant(paths, seconds):
    rng, counts, wrong = random.Random(0), {}, 0
    sections = [section for path in paths for section in read_document(path).sections]
    rng.shuffle(sections)
    deadline = time.process_time() + seconds
    for done, section in enumerate(sections):
        if time.process_time() > deadline:
            print(f"stopped after {done} of {len(sections)} sections")
            break
        judge = SectionJudge(Budget())
        for claimed in claims_in(section):
            if isinstance(claimed, Directive):
                judge.obey(claimed)
                continue
            for kind, slip, status, is_wrong in planted(judge, claimed, rng):
                counts.setdefault(kind, Counter())[status] += 1
                wrong += bool(is_wrong)
                if status != "refuted" and kind != "dropped condition":
                    print(f"  {status}, {kind}: {slip.place}: {slip.text}")
            judge.judge(claimed)
    counts["all"] = sum(counts.values(), Counter())
    for kind, tally in counts.items():
        print(f"{kind}: {tally.total()} slips, {dict(tally)}")
    print(f"false and proved: {wrong}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plant", type=float, metavar="SECONDS")
    options = parser.parse_args()
    if options.plant:
        plant(documents(options.folder), options.plant)
    else:
        survey(documents(options.folder))
        growth()
