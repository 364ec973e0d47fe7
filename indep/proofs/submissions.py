"""Read a submission. One that has no steps is graded at once, with no search."""

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError, OversizeError
from indep.proofs.grades import Grade
from indep.proofs.refuting_tables import judge_table
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.scripts import Script

MAX_CHARACTERS = 200_000


def read_submission(exercise: Exercise, name: str, text: str, clock: Budget) -> Script | Grade:
    """Its steps; or the grade of a counterexample, or of unreadable text."""
    try:
        if len(text) > MAX_CHARACTERS:
            text = text[: MAX_CHARACTERS + 1]
            raise OversizeError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
        table = exercise.table_in(text, clock)
        if table is None:
            return exercise.read(text, clock)
        answer = judge_table(exercise, table, clock)
        return Grade(name, text, exercise, status="valid", answer=answer)
    except LimitError as limit:
        return Grade(name, text, exercise, problem=f"It was stopped at {limit}.", status="unknown")
    except InputError as error:
        return Grade(name, text, exercise, problem=str(error))
