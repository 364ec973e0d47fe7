"""A file of saved certificates, each checked again by the kernel."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from indep.api.verdict import Verdict
from indep.kernel.core.errors import CertificateError, InputError
from indep.page.inside.grounds import grounds
from indep.page.inside.opened import read_opened
from indep.page.inside.replies import Reply, exported
from indep.proofreading.formula import Formula
from indep.proofs import ProofReport
from indep.render.html import as_html
from indep.text.names import printable

_MOST_UNFOLDED = 20

Result = Verdict | ProofReport | Formula


def verify_file(file: str, data: str, item: int | None = None) -> Reply:
    """Only what the kernel accepts is shown, and can be downloaded.

    In a long file the later items are folded, and each is explained when it is asked for as `item`.
    """
    checked = _checked(file, data)
    if item is not None:
        result = checked[item][1]
        return Reply({"html": _explained(result) if result is not None else ""})
    items: list[dict[str, Any]] = []
    results: list[Result] = []
    for outcome, result in checked:
        items.append(dict(outcome))
        if result is not None:
            results.append(result)
            is_folded = len(results) > _MOST_UNFOLDED
            items[-1] |= {"folded": True} if is_folded else {"html": _explained(result)}
    return Reply({"items": items, "accepted": len(results)}, partial(exported, results))


def _explained(result: Result) -> str:
    if isinstance(result, Formula):
        return "" if result.verdict is None else _explained(result.verdict)
    blocks = grounds(result)
    rests_on = f'<div class="grounds"><h2>What it rests on</h2>{as_html(blocks)}</div>'
    return (rests_on if blocks else "") + result._repr_html_()


@lru_cache(maxsize=1)
def _checked(file: str, data: str) -> list[tuple[dict[str, str], Result | None]]:
    from indep.formats.files import read_text
    from indep.verification.files import saved_objects

    def objects(path: Path) -> list[Any]:
        return list(saved_objects(read_text(path), str(path)))

    return list(map(_check, read_opened(file, data, objects)))


def _check(saved: Any) -> tuple[dict[str, str], Result | None]:
    from indep.verification import verify
    from indep.verification.files import sentence_on

    try:
        result = verify(saved, patient=True)  # the user has Stop
    except InputError as error:
        return {"status": "unknown", "word": "not checked", "summary": str(error)}, None
    except CertificateError as error:
        summary = f"It does not establish what it says: {printable(str(error))}."
        return {"status": "invalid", "word": "not verified", "summary": summary}, None
    checked = result.verdict if isinstance(result, Formula) else result
    empty = checked is None or (isinstance(checked, Verdict) and checked.status == "unknown")
    status, word = ("unknown", "unknown") if empty else ("valid", "verified")
    summary = sentence_on(result).removeprefix("valid certificate: ")
    return {"status": status, "word": word, "summary": summary}, result
