import io
import math

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.sliders import Explorer
from lecturelib.classroom.sliders.controls import parameter
from lecturelib.classroom.sliders.painter import Painter
from tools.site import frames
from tools.site.frames import MAX_FRAMES, export, kept_positions, landmarks
from tools.site.pictures import WORST_ERROR, Backdrop, still_webp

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


def stacked(*files):
    layers = [Image.open(io.BytesIO(file)).convert("RGBA") for file in files]
    return np.asarray(Image.alpha_composite(layers[0], layers[-1]).convert("RGB"), int)


@pytest.mark.parametrize("scale", ["RdBu_r", "viridis", "gray", "every colour"])
def test_no_colour_scale_is_falsified(scale):
    def heat_map(seed):
        values = np.random.default_rng(seed).random((60, 80, 3))
        if scale != "every colour":
            values = mpl.colormaps[scale](values[..., 0])[..., :3]
        values[:20] = 1, 1, 0.98
        return Image.fromarray((255 * values).astype(np.uint8))

    backdrop, picture = Backdrop([*map(heat_map, range(3))]), heat_map(3)
    for files in [backdrop.webp(), backdrop.overlay_webp(picture)], [still_webp(picture)]:
        errors = np.abs(stacked(*files) - picture)
        assert errors.max() <= (WORST_ERROR if scale == "every colour" else 3)
        assert not errors[:20].any()


@pytest.fixture
def explorer():
    figure = Figure((1, 0.5))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 6), ylim=(0, 6), xticks=[], yticks=[])
    values = {"a": [2, 3, 4, 5, 6], "b": [2, 3, 4]}
    explorer = Explorer(figure, lambda a=2, b=2: ax.plot([0, a], [0, b]), values)
    yield explorer
    explorer.close()


def test_a_short_cut_that_errs_reaches_no_frame(explorer, tmp_path, monkeypatch):
    monkeypatch.setattr(Painter, "quickly", lambda *_: explorer.still)
    export(explorer, tmp_path / "0", "")
    backdrop = (tmp_path / "0" / "backdrop.webp").read_bytes()
    for a, b in np.ndindex(explorer.shape):
        shown = stacked(backdrop, (tmp_path / "0" / f"{a}-{b}.webp").read_bytes())
        true = explorer.frames.paint((a, b), in_full=True).picture
        assert np.abs(shown - true).max() <= WORST_ERROR


def test_thinning_keeps_a_frame_that_the_text_describes(explorer, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "MAX_FRAMES", 9)
    assert "&quot;3&quot;, &quot;4&quot;, &quot;6" not in export(explorer, tmp_path / "0", "")
    monkeypatch.setitem(frames.described, explorer, [{"a": 3}, {"a": 4}])
    assert "&quot;3&quot;, &quot;4&quot;, &quot;6" in export(explorer, tmp_path / "1", "")
