import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.site.frames import MAX_FRAMES, kept_positions

sliders = st.integers(2, 80).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n - 1)))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(sliders, min_size=1, max_size=3))
def test_frames_stay_under_the_cap_and_keep_both_ends_and_the_start(controls):
    counts, start = zip(*controls, strict=True)
    kept = kept_positions(list(counts), start)
    assert math.prod(map(len, kept)) <= MAX_FRAMES
    for positions, (count, first) in zip(kept, controls, strict=True):
        assert {0, first, count - 1} <= set(positions)
        assert len(positions) == count or math.prod(counts) > MAX_FRAMES


def test_too_many_sliders_are_refused():
    with pytest.raises(ValueError, match="9 sliders"):
        kept_positions([2] * 9, (0,) * 9)
