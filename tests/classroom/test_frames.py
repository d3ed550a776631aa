"""A blitted frame must look like the picture that matplotlib would draw from scratch."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib.classroom.frames import Frames

x = np.linspace(0, 1, 20)


def new_line(ax):
    return lambda k: ax.plot(x, x**k)


def changed_line_and_title(ax):
    (line,) = ax.plot(x, x)
    return lambda k: (line.set_ydata(x**k), ax.set_title(f"k = {k}"))


def image_beneath_the_points(ax):
    ax.set_title("a title that stands still")
    return lambda k: ax.imshow(np.eye(k + 1), extent=(0.1, 0.9, 0.1, 0.9), aspect="auto")


def line_beneath_the_legend(ax):
    ax.legend(["data"], loc="center")
    return lambda k: ax.plot(x, 0.5 + (x - 0.5) / k, linewidth=8)


def bars_and_a_legend(ax):
    return lambda k: (
        ax.bar([0.5], [0.6 / k], 0.2, 0.1, color="C1", label=f"{k}"),
        ax.legend(loc=2),
    )


def new_limits(ax):
    return lambda k: ax.set_xlim(-1, k)


def cleared_axes(ax):
    return lambda k: (ax.clear(), ax.plot(x, k * x), ax.set_title(f"k = {k}"))


def scene(kind):
    figure, ax = plt.subplots(layout="none")
    ax.plot(x, 1 - x, "o")
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.1))
    return figure, kind(ax)


@pytest.mark.parametrize(
    "kind",
    [
        new_line,
        changed_line_and_title,
        image_beneath_the_points,
        line_beneath_the_legend,
        bars_and_a_legend,
        new_limits,
        cleared_axes,
    ],
)
def test_frames_equal_a_full_redraw_whatever_came_before(kind):
    frames = Frames(*scene(kind), {"k": 2}, [{"k": 1}, {"k": 5}])
    for k in (2, 5, 3):
        figure, draw = scene(kind)
        draw(k)
        figure.canvas.draw()
        expected = np.asarray(figure.canvas.buffer_rgba())[..., :3]
        wrong = (np.asarray(frames.picture({"k": k})) != expected).any(axis=2)
        # The rim of a legend is restored with it, a pixel wide.
        assert wrong.sum() <= (60 if kind is line_beneath_the_legend else 0)


def test_axes_fit_both_ends_and_then_hold_still():
    figure, ax = plt.subplots()
    frames = Frames(figure, lambda k: ax.plot(x, k * x), {"k": 1}, [{"k": -3}, {"k": 7}])
    before = ax.get_ylim(), ax.get_position().bounds
    frames.picture({"k": 1000})
    assert before[0][0] < -3 and 7 < before[0][1] < 8
    assert (ax.get_ylim(), ax.get_position().bounds) == before


def test_nothing_accumulates():
    figure, draw = scene(bars_and_a_legend)
    frames = Frames(figure, draw, {"k": 1}, [])
    frames.picture({"k": 1})
    count = len(figure.findobj())
    for k in range(2, 8):
        frames.picture({"k": k})
    assert len(figure.findobj()) == count and not figure.axes[0].containers


def test_pyplot_calls_are_refused_with_the_mend():
    with pytest.raises(ValueError, match=r"ax\.plot"):
        Frames(plt.figure(), lambda k: plt.plot(x, k * x), {"k": 1}, [])
    assert not plt.get_fignums()
