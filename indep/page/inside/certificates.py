"""A file of saved certificates, each checked again by the kernel."""

from pathlib import Path
from typing import Any

from indep.api.verdict import Verdict
from indep.kernel.core.errors import CertificateError, InputError
from indep.page.inside.opened import read_opened
from indep.page.inside.replies import Reply
from indep.proofs import ProofReport
from indep.text.names import printable

_MOST_EXPLAINED = 20


def verify_file(file: str, data: str) -> Reply:
    """Only what the kernel accepts is shown, and can be downloaded."""
    from indep.formats.files import read_text
    from indep.verification import verify
    from indep.verification.files import saved_objects, sentence_on

    def objects(path: Path) -> list[Any]:
        return list(saved_objects(read_text(path), str(path)))

    items: list[dict[str, str]] = []
    results: list[Verdict | ProofReport] = []
    for saved in read_opened(file, data, objects):
        try:
            result = verify(saved, patient=True)  # the user has Stop
        except InputError as error:
            items.append({"status": "unknown", "word": "not checked", "summary": str(error)})
        except CertificateError as error:
            summary = f"It does not establish what it says: {printable(str(error))}."
            items.append({"status": "invalid", "word": "not verified", "summary": summary})
        else:
            results.append(result)
            empty = isinstance(result, Verdict) and result.status == "unknown"
            status, word = ("unknown", "unknown") if empty else ("valid", "verified")
            html = result._repr_html_() if len(results) <= _MOST_EXPLAINED else ""
            summary = sentence_on(result).removeprefix("valid certificate: ")
            items.append({"status": status, "word": word, "summary": summary, "html": html})
    return Reply({"items": items, "accepted": len(results)}, results)
