import base64
import gc
import io
import itertools
import re
import time
import weakref
from contextlib import nullcontext
from functools import cache, partial
from types import SimpleNamespace

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from PIL import Image

from lecturelib.classroom import drag, explore, show_figure, sliders, stills
from lecturelib.classroom.sliders import explorer as explorer_module
from lecturelib.classroom.sliders import painter
from lecturelib.classroom.sliders.painter import Painter
from lecturelib.classroom.sliders.snapshot import Snapshot
from tests.classroom.small_axes import small_axes
from tests.slider_audit import audit
from tools.refresh import ROOT

CELL = """
fig, ax = plt.subplots(figsize=(2, 1.5))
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
    figure, ax = small_axes(xlim=(0, 1), ylim=(0, 1))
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
    (control,) = explore(plt.figure(figsize=(1, 1)), **{name: values})(lambda **_: None).controls
    assert f"{control.description} {control.value}" == label


def test_starts_at_the_value_nearest_the_default():
    figure, ax = small_axes()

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
    monkeypatch.setattr(time, "perf_counter", lambda: 0)

    def slow_filter(image, dpi):
        time.perf_counter = partial(float, time.perf_counter() + seconds)
        return image, 0, 0

    explorer = slider(lambda ax, k: ax.plot([0, k], agg_filter=slow_filter), k=range(2))
    assert explorer.frames.quick == (not seconds)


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
    notebook = {"explore": explore, "scale": 1, "__name__": "notebook"}
    exec(f"def height(a, k): return [0, a * scale * k]\n{helper}", notebook)
    notebook["fig"], notebook["ax"] = small_axes()
    exec("line = explore(fig, k=range(5))(lambda k: ax.plot(helper(k)))", notebook)
    before = notebook["line"].picture([3])
    notebook["scale"] = -1
    plt.rc("lines", linewidth=9)
    assert notebook["line"].picture([3]) == before
    assert (notebook["scale"], plt.rcParams["lines.linewidth"]) == (-1, 9)


@pytest.mark.parametrize(
    ("data", "use", "change"),
    [
        ("y = np.arange(3.0)", "lambda k: ax.plot(k * y)", "y -= y.mean()"),
        ("y = np.arange(3.0)", "lambda k, y=y: ax.plot(k * y)", "y -= y.mean()"),
        ("y = np.arange(3.0)", "(lambda v: lambda k: ax.plot(k * v))(y)", "y[1] = 9"),
        ("y = np.arange(3.0)", "partial(lambda v, k: ax.plot(k * v), y)", "y[1] = 9"),
        ("X = np.eye(3); y = X[1]", "lambda k: ax.plot(k * y)", "X *= 2"),
        (
            "y = np.eye(3)[:, :2].copy(); ax.add_patch(plt.Polygon(y, closed=False))",
            "lambda k: ax.plot(k * y)",
            "y -= 0.5",
        ),
        (
            "y = np.arange(3.0); ax.xaxis.set_major_formatter(lambda v, _: f'{v + y[0]:.0f}')",
            "lambda k: ax.plot(k * y)",
            "y -= y.mean()",
        ),
        ("y = [0, 1]", "lambda k: ax.plot(y, lw=k)", "y.append(0)"),
        ("y = {'top': 1}", "lambda k: ax.plot([0, k * y['top']])", "y['top'] = -1"),
        (
            "from pandas import DataFrame\ny = DataFrame({'a': [0.0, 1]})",
            "lambda k: ax.plot(k * y.a)",
            "y['a'] -= 5",
        ),
        ("y = SimpleNamespace(a=np.arange(3))", "lambda k: ax.plot(k * y.a)", "y.a = -y.a"),
        ("y = [ax, np.arange(3), (n for n in [])]; z = y[1]", "lambda k: y[0].plot(z)", "z[0] = 5"),
        ("y = np.arange(3); choices = [y, -y]", "lambda k: ax.plot(k, lw=1 + (k is y))", "y += 1"),
    ],
)
def test_a_later_cell_may_change_data_in_place(data, use, change):
    notebook = globals().copy()
    exec(f"fig, ax = small_axes(); choices = [1, 2]; {data}", notebook)
    exec(f"line = explore(fig, k=choices)({use})", notebook)
    before = notebook["line"].picture([0])
    exec(change, notebook)
    changed = repr(notebook["y"])
    assert notebook["line"].picture([0]) == before
    assert repr(notebook["y"]) == changed


def test_an_object_that_the_function_shares_with_a_formatter_stays_one_object():
    figure, ax = small_axes()
    unit = {"name": ""}
    ax.xaxis.set_major_formatter(partial(lambda unit, *_: unit["name"], unit))
    explorer = explore(figure, name=["m", "s"])(lambda name: unit.update(name=name))
    assert explorer.picture([0]) != explorer.picture([1])


def ask(explorer, k, shown=None):
    """Ask for a frame as the browser does, and return the kernel's reply."""
    channel, replies = explorer.widget.children[0], []
    channel.send = replies.append
    channel._handle_custom_msg({"id": 0, "position": [k], "ratio": 1, "shown": shown}, [])
    return replies[0]


def moving_line():
    figure, ax = small_axes()
    (line,) = ax.plot([0, 1])
    ax.legend(["a line"], loc="center")
    return explore(figure, k=range(5))(lambda k: line.set_ydata([0, k / 4]))


@cache
def sound_frames():
    """What `moving_line` gives with no fault: two addresses, and two pictures."""
    right = moving_line()
    addresses = [ask(right, k)["frame"]["url"] for k in (1, 4)]
    return addresses, (right.still, right.picture([4]))


def fail(*_):
    raise RuntimeError("matplotlib has changed")


FAULTS = [
    (painter.Layer, "__call__", lambda *_: None),
    (painter.Layer, "__call__", fail),
    (painter, "_geometry", fail),
    (Painter, "_order", lambda *given, order=Painter._order: order(*given)[::-1]),
]


def test_a_sound_frame_passes_its_check_and_the_short_cuts_stay():
    explorer = moving_line()
    quick = ask(explorer, 1)["frame"]
    checked = ask(explorer, 1, quick["url"])
    assert quick["unchecked"] and checked["trusted"]
    assert checked["frame"] == quick | {"unchecked": False}


@pytest.mark.parametrize("fault", [*FAULTS, (Snapshot, "unchanged", lambda kept: kept.parts)])
def test_a_short_cut_that_breaks_is_given_up_by_the_time_the_controls_rest(fault, monkeypatch):
    expected, _ = sound_frames()
    explorer = moving_line()
    monkeypatch.setattr(*fault)
    ask(explorer, 3)
    reply = ask(explorer, 1)
    if reply["frame"]["unchecked"]:
        assert reply["frame"]["url"] != expected[0]
        reply = ask(explorer, 1, reply["frame"]["url"])
    assert not reply["trusted"] and not reply["frame"]["unchecked"]
    assert [reply["frame"]["url"], ask(explorer, 4)["frame"]["url"]] == expected


@pytest.mark.parametrize("fault", FAULTS)
def test_a_short_cut_that_is_broken_from_the_start_is_never_seen(fault, monkeypatch):
    _, expected = sound_frames()
    monkeypatch.setattr(*fault)
    explorer = moving_line()
    assert (explorer.still, explorer.picture([4])) == expected


def test_an_artist_that_cannot_be_recorded_has_its_figure_drawn_in_full():
    figure, ax = small_axes()
    ax.plot([0, 1], agg_filter=lambda image, dpi: (image[::-1], 0, 0))
    explorer = explore(figure, k=range(3))(lambda k: ax.axhline(k / 2, zorder=0))
    assert not explorer.frames.trusted
    audit(explorer)


def test_a_frame_that_cannot_be_drawn_at_all_is_not_held_against_the_short_cuts():
    explorer = slider(lambda ax, k: ax.text(0, 0, r"$\nonsense$" if k == 9 else k), k=range(20))
    reply = ask(explorer, 9)
    assert "nonsense" in reply["frame"]["error"] and reply["trusted"]


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda ax: ax.set_title("χ² = 24.0"), "χ² = 24.0"),
        (lambda ax: ax.set_title(r"$\chi^2_\mathrm{min}$ = 3"), "χ²_ min = 3"),
        (lambda ax: ax.text(0, 0, "two\nlines, \\$5"), "two lines, $5"),
        (lambda ax: (ax.set_ylabel("y / 3"), ax.legend(ax.plot(0), ["fit"])), "y / 3; fit"),
        (lambda ax: (ax.clear(), ax.set_xlabel("time"), ax.text(0, 0, "no", visible=False)), ""),
    ],
)
def test_what_a_frame_writes_joins_its_text_alternative(draw, words, shown):
    figure, ax = small_axes()
    ax.set_xlabel("time")

    @explore(figure, k=range(2))
    def curve(k):
        "A curve."
        draw(ax)

    alt = f"A curve. The figure reads: {words}" if words else "A curve."
    frame = ask(curve, 0)["frame"]
    assert (frame["words"], frame["alt"]) == (words, alt)
    assert f'alt="{alt}"' in shown[0]["text/html"]


def test_a_refusal_comes_without_a_traceback(capsys):
    with pytest.raises(ValueError) as refusal:
        slider(lambda ax, k: plt.plot(), k=range(2))
    shell = SimpleNamespace(_get_exc_info=lambda info: info, call_pdb=False)
    shell._showtraceback = lambda kind, error, lines: print(*lines)
    InteractiveShell.showtraceback(shell, (refusal.type, refusal.value, refusal.tb))
    assert capsys.readouterr().out == f"SliderError: {refusal.value}\n"


def test_the_first_move_does_not_wait_for_a_full_redraw(monkeypatch):
    explorer = run_cell()["line"]
    monkeypatch.setattr(Painter, "in_full", None)
    assert explorer.picture([0]) != explorer.picture([4])


def test_tick_labels_in_a_notebook_variable_are_put_back():
    notebook = {"plt": plt, "explore": explore}
    exec("fig, ax = plt.subplots(figsize=(2, 1.5)); ax.set_xticks([0, 1, 2, 3])", notebook)
    exec("labels = ax.get_xticklabels()", notebook)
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
    figure, ax = small_axes()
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


def pictures_in(bundle):
    files = bundle["image/png"], re.search('base64,(.*?)"', bundle["text/html"])[1]
    pictures = [Image.open(io.BytesIO(base64.b64decode(file))) for file in files]
    return [np.array(picture.convert("RGB"), dtype=int) for picture in pictures]


def test_show_at_adds_a_still_of_the_frame_named(shown):
    figure, ax = small_axes()

    @explore(figure, lam=[1, 10, 100], pick={"low": min, "high": max}, truth=False)
    def curve(lam=1, pick=min, truth=True):
        "A curve."
        ax.set_title(f"{pick(lam, 50)} {truth}")

    curve.show_at(lam=90, pick="high")
    curve.show_at(lam=100, pick=max)
    _, still, same = shown
    assert still == same and len(sliders.live) == 1
    assert still["text/plain"] == "<Figure at λ = 100, pick = high, truth = yes: A curve.>"
    assert 'alt="A curve. The figure reads: 100 True"' in still["text/html"]
    assert "lecturelib-still" not in still["text/html"]  # or the live figure would hide it
    assert np.array_equal(pictures_in(still)[0], curve.picture([2, 1, 1]))
    with pytest.raises(ValueError, match="no control eta, only lam, pick, truth"):
        curve.show_at(eta=1)
    with pytest.raises(ValueError, match="not one of low, high"):
        curve.show_at(pick="middle")


@pytest.mark.parametrize("colours", ["viridis", "RdBu_r"])
def test_show_figure_keeps_a_heat_maps_colours_true_in_both_forms(colours, shown):
    def heat_map():
        figure, ax = plt.subplots(figsize=(4, 3))
        heights = np.linspace(0, 1, 1024).reshape(32, 32)
        figure.colorbar(ax.imshow(heights, cmap=colours, aspect="auto"))
        ax.plot([0, 31], [0, 31], "C1")
        return figure

    (twin := heat_map()).canvas.draw()
    expected = np.array(twin.canvas.buffer_rgba())[..., :3]
    show_figure(figure := heat_map(), "A heat map.")
    for picture in pictures_in(shown[0]):
        errors = np.abs(picture - expected)
        assert errors.max() <= 13 and errors.mean() < 2  # of 255
        assert (picture[0, 0] == 255).all()
    assert figure not in map(plt.figure, plt.get_fignums())


@pytest.mark.parametrize("moves", [False, True])
def test_titles_above_square_pictures_are_not_cut_off(moves, shown):
    figure, axes = plt.subplots(1, 4, figsize=(10, 2.9), layout="constrained")
    for ax in axes:
        ax.imshow(np.eye(4))
        ax.set_title("Two\nlines", fontsize=14)
        ax.axis("off")
    if moves:
        explore(figure, k=range(2))(lambda k: None)
    else:
        show_figure(figure, "Four squares.")
    picture, _ = pictures_in(shown[0])
    assert picture[0].min() == 255
    assert picture[:10].min() < 100


@pytest.mark.parametrize(
    "metadata", [lambda cell: {"cellId": cell}, lambda cell: {"colab": {"cell_id": cell}}, None]
)
def test_only_a_cells_next_run_closes_its_figures(metadata, monkeypatch):
    def run(cell, figures):
        request = {"msg_id": object(), "content": {"code": object() if metadata else cell}}
        shell.parent_header = request | {"metadata": metadata(cell) if metadata else {}}
        blanks = [plt.figure(figsize=(1, 1)) for _ in range(figures)]
        return [explore(blank, k=range(2))(lambda k: None) for blank in blanks]

    shell = SimpleNamespace()
    monkeypatch.setattr(explorer_module, "get_ipython", lambda: shell)
    loop, other = run("first", 2), run("second", 1)
    assert list(sliders.live.values()) == loop + other
    again = run("first", 1)
    assert list(sliders.live.values()) == other + again
    assert loop[0].widget.comm is None and other[0].widget.comm is not None


def test_figures_made_in_a_loop_each_keep_their_own_axes():
    figures = []
    for slope in 1, -1:
        figure, ax = small_axes()
        figures.append(explore(figure, k=range(3))(lambda k: ax.plot([0, k * slope])))  # noqa: B023
    assert list(sliders.live.values()) == figures
    for explorer in figures:
        audit(explorer)


def test_later_cells_may_reuse_names():
    notebook = run_cell()
    before = notebook["line"].picture([3])
    notebook.update(ax=None, scale=-1)
    assert notebook["line"].picture([3]) == before != notebook["line"].picture([2])


def test_running_a_cell_again_leaks_nothing():
    def open_widgets():
        widgets = [o for o in gc.get_objects() if issubclass(type(o), ipywidgets.Widget)]
        return sum(widget.comm is not None for widget in widgets)

    notebook = run_cell()
    first_figure, count = weakref.ref(notebook["fig"]), open_widgets()
    run_cell(run_cell(notebook))
    gc.collect()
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
