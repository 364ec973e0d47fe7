"""How the command ends: its exit codes, and what it says of a crash."""

import sys
from contextlib import suppress

PROVED, REFUTED, BAD_INPUT, UNKNOWN, FAULT = range(5)
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports these signals


class Finished(SystemExit):
    """A command's own exit code. Nothing else may end the process with the code for refuted."""


def report_fault() -> int:
    """Print the exception that is being handled, and give the exit code for a fault of ours."""
    import traceback

    with suppress(OSError):
        traceback.print_exc()
        print("error: this is a fault in indep, and says nothing about the claim", file=sys.stderr)
    return FAULT
