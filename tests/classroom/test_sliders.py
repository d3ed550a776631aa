import gc
import itertools
import weakref

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib.classroom import explore, sliders
from tests.slider_audit import audit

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
        ("lam", np.logspace(-5, -1, 5), "λ = 1.0e-03"),
        ("lam", [0, 1e-6, 1], "λ = 1.0e-06"),
        ("theta_0", np.linspace(-0.3, 0.3, 7), "θ₀ = 0.00"),
        ("theta_1", np.arange(-0.3, 0.31, 0.1), "θ₁ = 0.00"),
        ("eta", [0.001, 0.002, 0.003], "η = 0.002"),
        ("n_states", np.array([10, 20, 40]), "n states = 20"),
        ("method", ["OLS", "ridge", "lasso"], "method = ridge"),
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

    assert marker.controls[0].value == "= 1.0e-06"


def test_a_failure_is_shown_as_text_and_clears_again():
    figure, ax = plt.subplots()

    @explore(figure, k=range(3))
    def fragile(k=0):
        ax.plot([0, k], [0, 1] if k < 2 else {}["<b>"])

    fragile.controls[0].index = 2
    assert "KeyError: &#x27;&lt;b&gt;" in fragile.error.value and "ax.plot(" in fragile.error.value
    assert fragile.error.layout.display is None
    fragile.controls[0].index = 0
    assert not fragile.error.value
    with pytest.raises(AssertionError, match="KeyError"):
        audit(fragile)


def test_the_audit_catches_dead_and_unrepeatable_sliders():
    with pytest.raises(AssertionError, match="unchanged"):
        audit(slider(lambda ax, k: ax.plot([0, 1]), k=range(3)))
    rng = np.random.default_rng(0)
    with pytest.raises(AssertionError, match="first picture"):
        audit(slider(lambda ax, k: ax.plot(rng.random(2)), k=range(3)))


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


def test_frames_are_cached_up_to_a_bound(monkeypatch):
    monkeypatch.setattr(sliders, "CACHED_FRAMES", 3)
    drawn = []
    (control,) = slider(lambda ax, k: drawn.append(k), k=range(9)).controls
    drawn.clear()
    for control.index in (0, 1, 0, 1, 2, 3, 5, 0):
        pass
    assert drawn == [0, 1, 2, 3, 5, 0]


@pytest.mark.parametrize("values", [[], [1], itertools.count()])
def test_too_few_or_too_many_positions_are_refused(values):
    with pytest.raises(ValueError, match="slider k needs from 2 to 10,000"):
        slider(lambda ax, k: None, k=values)
