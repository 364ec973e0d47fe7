"""Ask questions that were written with no sight of the reader, and count how they come out.

    python benchmarks/fresh_lines.py FILE [--all] [--only ID ...] [--timeout SECONDS]

FILE is a JSON list such as tests/cases/fresh_lines.json. A question has an `id`, a `topic`,
`premises`, a `claim`, its `meaning` in words and its `answer`, "true" or "false". It may have a
`model`, and may be `positive` or `gaussian`. A right verdict may still rest on a wrong reading,
so --all prints every question as it was read, to be held against its meaning.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

import indep

OUTCOMES = ("right", "unknown", "refused", "wrong")
STATUS_OF_ANSWER = {"true": "proved", "false": "refuted"}


def ask(case, timeout):
    """A `model` line leaves the states open, as a book does. A BayesNet would make them binary."""
    graph = [f"model {case['model']}"] if "model" in case else []
    family = {word: case.get(word, False) for word in ("positive", "gaussian")}
    return indep.implies(graph + case["premises"], case["claim"], timeout=timeout, **family)


def outcome_of(case, timeout):
    """One of OUTCOMES, with the verdict or the refusal."""
    try:
        verdict = ask(case, timeout)
    except indep.InputError as refusal:
        return "refused", refusal
    if verdict.status == "unknown":
        return "unknown", verdict
    return "right" if verdict.status == STATUS_OF_ANSWER[case["answer"]] else "wrong", verdict


def show(case, outcome, result):
    print(f"{case['id']} {outcome}, {case['answer']}: {case['meaning']}")
    written = [f"model {case['model']}"] if "model" in case else []
    print("  written:", " ;; ".join([*written, *case["premises"], case["claim"]]))
    if outcome == "refused":
        print("  " + str(result).replace("\n", "\n  "))
    else:
        print("  read:   ", " ;; ".join(map(str, [*result.premises, result.claim])))
        for note in result.notes:
            if "as any state" not in note:
                print("  " + note)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--all", action="store_true", help="print those that are right too")
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--timeout", type=float, default=3, metavar="SECONDS")
    options = parser.parse_args()
    tallies = defaultdict(Counter)
    for case in json.loads(options.file.read_text("utf-8")):
        if options.only and case["id"] not in options.only:
            continue
        outcome, result = outcome_of(case, options.timeout)
        tallies[case["topic"]][outcome] += 1
        if options.all or outcome != "right":
            show(case, outcome, result)
    tallies["all"] = sum(tallies.values(), Counter())
    print(f"\n{'':22}" + "".join(f"{outcome:>9}" for outcome in OUTCOMES))
    for topic, tally in tallies.items():
        print(f"{topic:22}" + "".join(f"{tally[outcome]:9}" for outcome in OUTCOMES))


if __name__ == "__main__":
    main()
