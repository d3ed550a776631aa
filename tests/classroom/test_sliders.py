import base64
import gc
import io
import itertools
import re
import time
import weakref
from contextlib import nullcontext

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from lecturelib.classroom import drag, explore, show_figure, sliders, stills
from lecturelib.classroom.sliders.painter import Painter
from tests.slider_audit import audit
from tools.refresh import ROOT

CELL = """
fig, ax = plt.subplots()
def height(k):
    return [0, scale * k]
@explore(fig, k=range(5))
def line(k=1):
    ax.plot([0, 1], height(k))
"""


def run_cell(notebook=None):
    notebook = notebook or {"plt": plt, "explore": explore, "scale": 1}
    exec(CELL, notebook)
    return notebook


def slider(draw, **choices):
    figure, ax = plt.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return explore(figure, **choices)(lambda **values: draw(ax, *values.values()))


@pytest.mark.parametrize(
    ("name", "values", "label"),
    [
        ("lam", np.logspace(-5, -1, 5), "λ = 0.001"),
        ("lam", [0, 1e-6, 1], "λ = 1e-06"),
        ("theta_0", np.linspace(-0.3, 0.3, 7), "θ₀ = 0.00"),
        ("theta_1", np.arange(-0.3, 0.31, 0.1), "θ₁ = 0.00"),
        ("eta", [0.001, 0.002, 0.003], "η = 0.002"),
        ("n_states", np.array([10, 20, 40]), "n states = 20"),
        ("eta", {0.1: "a path", 0.2: "another", 0.3: "a third"}, "η = 0.20"),
        ("n", (10, 100, 1000), "n = 100"),
        ("lam", (0.1, 1, 10), "λ = 1.00"),
    ],
)
def test_label_shows_the_symbol_and_its_real_value(name, values, label):
    (control,) = slider(lambda ax, value: None, **{name: values}).controls
    assert f"{control.description} {control.value}" == label


def test_starts_at_the_value_nearest_the_default():
    figure, ax = plt.subplots()

    @explore(figure, lam=np.logspace(-8, 2, 11))
    def marker(lam=1.1e-6):
        ax.axvline(lam)

    assert marker.controls[0].value == "= 1e-06"


@pytest.mark.parametrize(
    ("given", "default", "control", "caption", "received"),
    [
        (True, None, ipywidgets.Checkbox, "v = yes", True),
        (True, False, ipywidgets.Checkbox, "v = no", False),
        ([False, True], True, ipywidgets.Checkbox, "v = yes", True),
        (["OLS", "ridge"], "ridge", ipywidgets.ToggleButtons, "v = ridge", "ridge"),
        ([min, max], max, ipywidgets.ToggleButtons, "v = max", max),
        ({"low": min, "high": max}, max, ipywidgets.ToggleButtons, "v = high", max),
        ({"low": min, "high": max}, "high", ipywidgets.ToggleButtons, "v = high", "high"),
        ({"low": min, "high": max}, None, ipywidgets.ToggleButtons, "v = low", "low"),
        ({"on": "off", "off": "on"}, "off", ipywidgets.ToggleButtons, "v = off", "off"),
        (list("abcdefg"), None, ipywidgets.Dropdown, "v = a", "a"),
    ],
)
def test_checkboxes_and_choices(given, default, control, caption, received):
    calls = []

    def draw(v):
        calls.append(v)

    draw.__defaults__ = None if default is None else (default,)
    explorer = explore(plt.figure(figsize=(1, 1)), v=given)(draw)
    assert type(explorer.controls[0]) is control
    assert (explorer.caption(explorer.start), calls[-1]) == (caption, received)


@pytest.mark.parametrize(
    ("given", "mend"),
    [((0, 10, 0.5), r"np.linspace\(0, 10, 21\)"), ((0, 10), r"k=\[0, 10\]"), (3, "one value")],
)
def test_the_short_forms_of_interact_are_refused_with_the_mend(given, mend):
    with pytest.raises((ValueError, TypeError), match=mend):
        slider(lambda ax, k: None, k=given)


def test_a_function_that_wanted_a_dicts_values_is_told_how_to_get_them():
    with pytest.raises(TypeError, match="make one of them its default"):
        slider(lambda ax, pick: ax.axvline(pick(0, 1)), pick={"low": min, "high": max})


@pytest.mark.parametrize("seconds", [0, 1])
def test_a_figure_that_is_slow_to_paint_is_not_drawn_ahead(seconds, monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])

    def slow_filter(image, dpi):
        clock[0] += seconds
        return image, 0, 0

    explorer = slider(lambda ax, k: ax.plot([0, k], agg_filter=slow_filter), k=range(2))
    assert explorer.quick == (not seconds)


def test_the_audit_catches_dead_and_failing_sliders():
    with pytest.raises(AssertionError, match="unchanged"):
        audit(slider(lambda ax, k: ax.plot([0, 1]), k=range(3)))
    with pytest.raises(IndexError):
        audit(slider(lambda ax, k: ax.axvline([0.2, 0.4][k]), k=range(3)))


def test_the_author_is_told_of_a_picture_that_does_not_repeat():
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match="random numbers above @explore"):
        noisy = slider(lambda ax, k: ax.plot(rng.random(2)), k=range(3))
    with pytest.raises(AssertionError, match="first picture"):
        audit(noisy)


def test_the_picture_does_not_depend_on_where_the_slider_starts():
    def starting_at(start):
        figure, ax = plt.subplots(figsize=(3, 2))
        return explore(figure, k=range(50))(lambda k=start: ax.plot([0, 1e3 * (k == 7) + k]))

    one, other = starting_at(7), starting_at(40)
    assert all(one.picture([k]) == other.picture([k]) for k in (7, 20))


@pytest.mark.parametrize(
    "helper",
    [
        "from functools import partial; helper = partial(height, 1)",
        "table = {'f': height}; helper = lambda k: table['f'](1, k)",
        "class Model:\n def at(self, k): return height(1, k)\nhelper = Model().at",
        "from functools import lru_cache; helper = lru_cache(0)(lambda k: height(1, k))",
    ],
)
def test_helpers_keep_their_data_however_they_are_reached(helper):
    notebook = {"plt": plt, "explore": explore, "scale": 1, "__name__": "notebook"}
    exec(f"def height(a, k): return [0, a * scale * k]\n{helper}", notebook)
    exec("fig, ax = plt.subplots(figsize=(2, 2))", notebook)
    exec("line = explore(fig, k=range(5))(lambda k: ax.plot(helper(k)))", notebook)
    before = notebook["line"].picture([3])
    notebook["scale"] = -1
    plt.rc("lines", linewidth=9)
    assert notebook["line"].picture([3]) == before
    assert (notebook["scale"], plt.rcParams["lines.linewidth"]) == (-1, 9)


def test_the_first_move_does_not_wait_for_a_full_redraw(monkeypatch):
    explorer = run_cell()["line"]
    monkeypatch.setattr(Painter, "in_full", None)
    assert explorer.picture([0]) != explorer.picture([4])


def test_tick_labels_in_a_notebook_variable_are_put_back():
    notebook = {"plt": plt, "explore": explore}
    exec("fig, ax = plt.subplots(); labels = ax.get_xticklabels()", notebook)
    exec("mark = explore(fig, k=range(4))(lambda k: labels[k].set_bbox({}))", notebook)
    assert notebook["mark"].picture([1]) != notebook["mark"].picture([3])
    assert not any(label.get_bbox_patch() for label in notebook["labels"])


def test_a_dragged_point_knows_where_its_values_lie():
    figure = plt.figure(layout="none")
    ax = figure.add_axes((0.2, 0.1, 0.6, 0.4), xscale="log", xlim=(1, 100), ylim=(0, 4))
    explorer = explore(figure, drag(ax, "a", "b"), b=[0, 1, 4], a=[1, 10, 100])(lambda a, b: None)
    places = [[0.2, 0.5, 0.8], [0.9, 0.8, 0.5]]
    assert explorer.points == [{"controls": [1, 0], "places": places, "box": [0.2, 0.5, 0.6, 0.4]}]
    with pytest.raises(ValueError, match="This figure has: b, a"):
        explore(figure, drag(ax, "a", "c"), b=[0, 1], a=[1, 2])(lambda a, b: None)


@pytest.mark.parametrize("limits", [{}, {"xlim": (0, 3), "ylim": (0, 3)}])
def test_a_point_cannot_be_dragged_on_axes_that_move(limits):
    figure, ax = plt.subplots(figsize=(2, 2))
    show = explore(figure, drag(ax, "a", "b"), a=range(3), b=range(3))
    with nullcontext() if limits else pytest.raises(ValueError, match="same in every frame"):
        show(lambda a, b: (ax.clear(), ax.plot(a, b, "o"), ax.set(**limits)))


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(stills, "display", lambda bundle, **_: bundles.append(bundle))
    return bundles


def test_a_still_names_its_values_and_keeps_the_authors_words_as_text(shown):
    @explore(plt.figure(figsize=(1, 1)), lam=[1, 2], how=["<b>", "{}"])
    def curve(lam=2, how="<b>"):
        """A "curve" <i>
        of {} sorts."""

    assert 'alt="A &quot;curve&quot; &lt;i&gt; of {} sorts."' in shown[0]["text/html"]
    assert "Shown at λ = 2, how = &lt;b&gt;." in shown[0]["text/html"]


def test_show_figure_shows_one_picture_in_both_forms(shown):
    figure, ax = plt.subplots()
    ax.plot([0, 1])
    figure.canvas.draw()
    expected = np.array(figure.canvas.buffer_rgba())[..., :3]
    figure, ax = plt.subplots()
    ax.plot([0, 1])
    show_figure(figure, "A line.")
    (bundle,) = shown
    for data in bundle["image/png"], re.search('base64,(.*?)"', bundle["text/html"])[1]:
        picture = Image.open(io.BytesIO(base64.b64decode(data)))
        assert np.array_equal(picture.convert("RGB"), expected)
    assert figure not in map(plt.figure, plt.get_fignums())


def test_later_cells_may_reuse_names():
    notebook = run_cell()
    before = notebook["line"].picture([3])
    notebook.update(ax=None, scale=-1)
    assert notebook["line"].picture([3]) == before != notebook["line"].picture([2])


def test_running_a_cell_again_leaks_nothing():
    def open_widgets():
        gc.collect()
        widgets = [o for o in gc.get_objects() if issubclass(type(o), ipywidgets.Widget)]
        return sum(widget.comm is not None for widget in widgets)

    notebook = run_cell()
    first_figure, count = weakref.ref(notebook["fig"]), open_widgets()
    run_cell(run_cell(notebook))
    assert open_widgets() == count and len(sliders.live) == 1
    assert first_figure() is None and not plt.get_fignums()


@pytest.mark.parametrize("values", [[], [1], itertools.count()])
def test_too_few_or_too_many_positions_are_refused(values):
    with pytest.raises(ValueError, match="slider k needs from 2 to 10,000"):
        slider(lambda ax, k: None, k=values)


def test_the_example_in_the_guide_is_complete():
    guide = (ROOT / "docs" / "sliders.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", guide, re.S)[1], notebook := {})
    audit(notebook["outlier"])
