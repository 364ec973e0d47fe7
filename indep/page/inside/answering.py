"""The page's one way in: a request as JSON text, and a reply as JSON text."""

import json
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache, partial

from indep.kernel.core.errors import InputError, LimitError
from indep.page.inside.certificates import verify_file
from indep.page.inside.claims import check_claim
from indep.page.inside.documents import mark_document
from indep.page.inside.models import describe_model
from indep.page.inside.parts import MissingParts, PartNeeded
from indep.page.inside.proofs import mark_proof
from indep.page.inside.replies import Reply, located_error

_listeners: list[Callable[[int, int], None]] = []


def _tell_progress(done: int, total: int) -> None:
    for listener in _listeners:
        listener(done, total)


_KINDS: dict[str, Callable[..., Reply]] = {
    "model": describe_model,
    "claim": check_claim,
    "proof": mark_proof,
    "document": partial(mark_document, _tell_progress),
    "certificate": verify_file,
}


def start(progress: Callable[[int, int], None]) -> Callable[[str], str]:
    """What the worker calls, once. `progress` hears how many formulas are done, and of how many."""
    _listeners.append(progress)
    sys.meta_path.append(MissingParts())
    return answer


def answer(request: str) -> str:
    """It has a `kind`, that kind's arguments, and to `download` the result a format.

    There is no timeout, so a slow machine or a slow download never changes a verdict.
    """
    asked = json.loads(request)
    format = asked.pop("download", None)
    try:
        reply = _reply(json.dumps(asked))
        response = {"file": reply.export(format)} if format else reply.response
    except PartNeeded as needed:
        response = {"needs": needed.args}
    except InputError as error:
        response = {"error": located_error(str(error))}
    except LimitError as limit:
        response = {"error": located_error(f"It stopped at {limit}.")}
    except Exception:
        response = {"fault": traceback.format_exc(limit=-4)}
    return json.dumps(response)


@lru_cache(maxsize=4)
def _reply(request: str) -> Reply:
    """Kept, so that a download does not search again."""
    asked = json.loads(request)
    return _KINDS[asked.pop("kind")](**asked)
