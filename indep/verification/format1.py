"""Format 1 as format 2. The kernel checks the result, so a fault here can only reject."""

from collections.abc import Mapping
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, OversizeError, require
from indep.kernel.core.language import Claim, Independence, Names, Not, Triple, alternatives
from indep.kernel.core.model import Model
from indep.kernel.core.schema import read, write
from indep.models.documents import without_zeros
from indep.proofs.first_format import first_claim
from indep.proofs.saving import reread
from indep.saved.records import READING, place_in_text
from indep.text.printing.spelling import spelling

Data = dict[str, Any]

_OTHER = Independence((), ())  # stands for any claim that is no dependence and has no alternatives


def _object(data: object, *keys: str) -> Data:
    """A copy, which has at least these keys."""
    copy = dict(read(Mapping[str, Any], data))
    require(copy.keys() >= set(keys), f"the certificate is malformed: it needs the keys {keys}")
    return copy


def _list(data: object) -> tuple[Any, ...]:
    elements: tuple[Any, ...] = read(tuple[Any, ...], data)
    return elements


def _claim(text: object) -> Claim:
    try:
        return first_claim(read(str, text))
    except OversizeError:
        raise
    except InputError as error:
        raise CertificateError(f"the certificate is malformed: {error}") from None


def tables(data: object) -> Any:
    """A model or a counterexample."""
    if data is None:
        return None
    model = without_zeros(data)
    return model if "kind" in model else {"parameters": {}} | model


def proof(data: object, claim: Claim = _OTHER) -> Data:
    """The certificate of a proof or a refutation of this claim."""
    step, parts = _object(data, "kind"), alternatives(claim)
    match step["kind"]:
        case "denial":
            require(isinstance(claim, Not), "unknown kind of refutation")
            return proof(_object(data, "proof")["proof"])
        case "separation":
            inner = {"kind": "counterexample"}
            if "cells" in step:
                inner["cells"] = step.pop("cells")
            return step | {"proof": inner}
        case "alternative" | "contradiction":
            denied = [n for n, part in enumerate(parts) if isinstance(part, Not)]
            step["supposed"] = denied if step["kind"] == "contradiction" else []
            step["kind"] = "alternative" if "index" in step else step["kind"]
            claim = next((p for n, p in enumerate(parts) if n == step.get("index")), _OTHER)
        case "lemmas":
            step["lemmas"] = list(map(_lemma, _list(step.get("lemmas"))))
        case "minimal":
            step["edges"] = list(map(_witness, _list(step.get("edges"))))
        case "cases" | "markov":
            step["proofs"] = [proof(subproof, claim) for subproof in _list(step.get("proofs"))]
        case "parts" | "tables" | "summed" | "order":
            require(False, "unknown kind of proof")
    return step | ({"proof": proof(step["proof"], claim)} if "proof" in step else {})


def _lemma(data: object) -> Data:
    lemma = _object(data, "claim", "proof")
    claim = Independence(*read(Triple, lemma["claim"]))
    return {"sees": None} | lemma | {"claim": write(claim), "proof": proof(lemma["proof"])}


def _witness(data: object) -> Data:
    step = _object(data, "edge", "instance")
    witness = {"edge": step.pop("edge"), "instance": tables(step.pop("instance"))}
    return witness | {"proof": proof(step | {"kind": "separation"})}


def evidence(data: Mapping[str, Any], claim: Claim, status: object) -> Data:
    certificate = data.get("certificate") or {"kind": "counterexample"}
    decided = status in ("proved", "refuted")
    refutes = ("counterexample", "denial", "separation", "unfactorable", "difference", "redundant")
    fits = (_object(certificate, "kind")["kind"] in refutes) == (status == "refuted")
    require(fits or not decided, "the certificate is for another status")
    return {
        "certificate": proof(certificate, claim) if decided else None,
        "counterexample": tables(data.get("counterexample")),
    }


def verdict(saved: Mapping[str, Any]) -> Data:
    data = _object(dict(saved), "status", "claim", "premises", "model")
    require("question" not in data, "the certificate is malformed: format 1 has no trees")
    claim, premises = _claim(data["claim"]), list(map(_claim, _list(data["premises"])))
    model = tables(data["model"])
    declared = read(Mapping[str, Names | None], model.get("states")) if model else {}
    spelled = spelling([claim, *premises], declared)
    return {
        "notes": [],
        **data,
        **evidence(data, claim, data["status"]),
        "format": 2,
        "reading": READING,  # the text is printed anew
        "claim": str(spelled(claim)),
        "premises": [str(spelled(premise)) for premise in premises],
        "model": model,
        "question": {
            "claim": write(claim),
            "premises": write(premises),
            "states": {},
            "functions": {},
        },
    }


def report(saved: Mapping[str, Any], clock: Budget) -> Data:
    data = _object(dict(saved), "text", "model", "steps")
    require("lines" not in data, "the certificate is malformed: format 1 has no trees")
    saved_model = read(Model | None, tables(data["model"]))
    script = reread(read(str, data["text"]), saved_model, True, clock)[0]
    lines, setting = script.entries, script.setting
    require(
        saved_model is None or isinstance(script.model, str), "the model is not the one in the text"
    )
    ordered = sorted((line for line in lines if line.role != "assume"), key=place_in_text)
    steps = [_object(step, "status") for step in _list(data["steps"])]
    require(len(steps) == len(ordered), "a step has another status")
    spelled = spelling([line.claim for line in lines], setting.declared)
    for step, line in zip(steps, ordered, strict=True):
        require(_claim(step.get("claim")) == line.claim, f"line {line.line} has another claim")
        step["claim"] = str(spelled(line.claim))
        step |= evidence(step, line.claim, step["status"])
        if step.get("gap") is not None:
            step["gap"] = evidence(_object(step["gap"]), line.claim, "refuted")
    return data | {
        "format": 2,
        "reading": "released",
        "positive": setting.family == "positive",
        "model": write(setting.model),
        "states": {},
        "functions": {},
        "lines": write(lines),
        "steps": steps,
    }
