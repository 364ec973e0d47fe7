"""What the random tests share."""

import os

from hypothesis import settings
from hypothesis import strategies as st

TIMES = int(os.environ.get("INDEP_TIMES", "1"))

# The default alphabet of `st.text`. Hypothesis takes seconds to find it, by encoding each one.
CHARACTERS = st.characters(exclude_categories=["Cs"])


def examples(count):
    """A sample that is about as small as reaches all the code that a larger one does."""
    return settings(max_examples=TIMES * count)
