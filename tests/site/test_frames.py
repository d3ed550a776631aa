import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecturelib.classroom.sliders.controls import parameter
from tools.site.frames import MAX_FRAMES, kept_positions, landmarks

sliders = st.integers(2, 80).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n - 1)))


@given(st.lists(sliders, min_size=1, max_size=3))
def test_frames_stay_under_the_cap_and_keep_both_ends_and_the_start(controls):
    counts, start = zip(*controls, strict=True)
    kept = kept_positions(counts, [{first} for first in start])
    assert math.prod(map(len, kept)) <= max(MAX_FRAMES, 80 * 3 * 3)
    for positions, (count, first) in zip(kept, controls, strict=True):
        assert {0, first, count - 1} <= set(positions)
        assert len(positions) == count or math.prod(counts) > MAX_FRAMES


def test_a_lone_slider_keeps_every_step_even_beside_a_checkbox():
    assert kept_positions([900, 2], [{5}, {0, 1}]) == [list(range(900)), [0, 1]]


@pytest.mark.parametrize(
    ("values", "special"),
    [
        (np.linspace(-2.3, 3, 54), 0),
        (np.logspace(-7, 2, 37), 1),
        (sorted([*np.linspace(2, 4, 21), 2.269]), 2.269),
        (sorted([*np.logspace(1, 4, 31), 39]), 39),
    ],
)
def test_thinning_keeps_the_values_that_matter(values, special):
    slider = parameter("v", values)
    kept, _ = kept_positions([len(values), 60], [landmarks(slider), {0}])
    assert len(kept) < len(values)
    assert np.isclose(np.array(values)[kept], special).any()


def test_too_many_sliders_are_refused():
    with pytest.raises(ValueError, match="14 sliders"):
        kept_positions([2] * 14, [{0}] * 14)
