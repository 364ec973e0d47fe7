"""The exposures and outcomes that a dagitty file marks."""

import os
import warnings
from contextlib import suppress

from indep.formats.dagitty import read_roles
from indep.formats.files import read_text
from indep.kernel.core.errors import InputError


def marked_effect(path: str) -> tuple[list[str], list[str]]:
    exposures: list[str] = []
    outcomes: list[str] = []
    with suppress(InputError), warnings.catch_warnings(action="ignore"):  # loading has warned
        if os.path.isfile(path):
            exposures, outcomes = read_roles(read_text(path))
    if not (exposures and outcomes):
        raise InputError(
            'there is no query; give one such as "P(Y | do(X))", '
            "or mark an [exposure] and an [outcome] in a dagitty file"
        )
    return exposures, outcomes
