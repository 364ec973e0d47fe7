"""The page's one way in: a request as JSON text, and a reply as JSON text."""

import json
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache

from indep.kernel.core.errors import InputError, LimitError
from indep.page.inside.certificates import verify_file
from indep.page.inside.claims import check_claim
from indep.page.inside.models import describe_model
from indep.page.inside.parts import MissingParts, PartNeeded
from indep.page.inside.proofs import mark_proof
from indep.page.inside.replies import Reply, exported, located_error

_KINDS: dict[str, Callable[..., Reply]] = {
    "model": describe_model,
    "claim": check_claim,
    "proof": mark_proof,
    "certificate": verify_file,
}


def start() -> Callable[[str], str]:
    """What the worker calls, once."""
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
        response = {"file": exported(reply.results, format)} if format else reply.response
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
