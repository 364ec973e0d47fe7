import pytest

from indep.kernel.core.errors import LimitError
from indep.saved.size_limit import SizeLimit, padded

DATA = {"a": 1}  # 7 bytes
WARRANTED = 1_000_000 + 7 * 500


@pytest.mark.parametrize("data", [DATA, {"a": object(), (): "what is not JSON is skipped"}])
def test_a_file_may_take_steps_in_proportion_to_its_size(data):
    size_limit = SizeLimit(data)
    size_limit.take(1_000_000)
    assert not size_limit.is_measured
    size_limit.take(1)
    size_limit.take(7 * 500 - 1)
    with pytest.raises(LimitError, match="a file of its size"):
        size_limit.take(1)


@pytest.mark.parametrize(("more", "dots"), [(-10_000, 0), (0, 0), (1, 1), (249, 1), (5000, 21)])
def test_padding_warrants_twice_the_work(more, dots):
    saved = padded(DATA, WARRANTED // 2 + more)
    assert saved == DATA | ({"padding": "." * dots} if dots else {})
