"""A frame must be the picture that matplotlib would draw from scratch, whatever came before."""

import matplotlib.patheffects as effects
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.transforms import Affine2D

from lecturelib.classroom.sliders.frames import Frames
from lecturelib.classroom.sliders.layout import Layout
from lecturelib.classroom.sliders.painter import Painter
from tests.classroom.small_axes import small_axes

x = np.linspace(0.05, 1, 20)
SCENES = []


def scene(kind):
    SCENES.append(kind)
    return kind


@scene
def new_line_after_a_black_one_and_under_points(ax):
    ax.plot(x, x / 2, "k.")
    ax.axhline(0.5)
    ax.plot(x, x, "s", zorder=5)
    return lambda k: ax.plot(x, x**k, linewidth=5)


@scene
def cycle_without_colours(ax):
    ax.set_prop_cycle(linestyle=["--", ":"])
    return lambda k: ax.plot(x, x**k, x, x / (k + 1))


@scene
def changed_line_and_title(ax):
    (line,) = ax.plot(x, x)
    return lambda k: (line.set_ydata(x**k), ax.set_title(f"$k^2$ = {k * k}"))


@scene
def title_above_an_offset_and_ticks(ax):
    ax.set_ylim(0, 1e9)
    ax.xaxis.tick_top()
    ax.set_box_aspect(0.25)  # leaves the title room on the page
    return lambda k: ax.set_title("wide " * 3 * k)


@scene
def changes_made_only_sometimes(ax):
    def draw(k):
        if k == 1:
            ax.set_yscale("log")
            ax.set_ylim(0.01, 2)
        if k == 2:
            ax.set_title("the truth")
            ax.grid()
            ax.lines[0].remove()
        if k == 3:
            ax.set_axis_off()

    return draw


@scene
def one_tick_label_and_one_legend_entry(ax):
    legend = ax.legend(["data"], loc="center")
    ax.set_xticks([0, 0.3, 0.6, 0.9])
    return lambda k: (
        k and ax.get_xticklabels()[k].set_color("red"),
        k == 3 and legend.get_texts()[0].set_text("other"),
    )


@scene
def tick_labels_that_were_picked_out_beforehand(ax):
    ax.set_xticks([0, 0.3, 0.6, 0.9])
    labels, font = ax.get_xticklabels(), ax.get_yticklabels()[2].get_fontproperties()
    # Neither call tells matplotlib that anything has changed.
    return lambda k: (k % 2 and labels[k].set_bbox({"color": "gold"}), k == 2 and font.set_size(20))


@scene
def ticks_reached_in_other_ways(ax):
    ax.set_xticks([0, 0.3, 0.6, 0.9])
    ax.my_tick = ax.yaxis.get_major_ticks()[2]

    def draw(k):
        if k == 1:
            ax.my_tick.label1.set_path_effects([effects.withStroke(linewidth=3)])
        if k == 2:
            (ax.xaxis.minorTicks + ax.xaxis.majorTicks)[-1].label1.set_bbox({"color": "gold"})
        if k == 3:
            ax.tick_params(reset=True, length=12)

    return draw


@scene
def image_beneath_a_grid(ax):
    ax.grid()
    return lambda k: ax.imshow(np.eye(k + 2), extent=(0.1, 0.9, 0.1, 0.9), aspect="auto")


@scene
def image_that_grows(ax):
    ax.clear()
    return lambda k: ax.imshow(np.eye(2 + 6 * k))


@scene
def colour_bar_that_follows(ax):
    image = ax.imshow(np.outer(x, x), extent=(0, 1, 0, 1))
    ax.figure.colorbar(image)
    return lambda k: (
        k == 1 and image.set_clim(0, 3),
        k == 2 and (image.set_data(np.outer(x, 5 * x)), image.autoscale()),
        k == 3 and image.set_cmap("magma"),
    )


@scene
def new_points_on_the_scale_of_the_bar(ax):
    bar = ax.figure.colorbar(ax.scatter(x, x, c=4 * x))
    return lambda k: ax.scatter(x, x / 2, c=k * x, norm=bar.norm)


@scene
def bar_that_is_told_to_follow(ax):
    bar = ax.figure.colorbar(plt.cm.ScalarMappable(), ax=ax)
    return lambda k: bar.update_normal(ax.scatter(x, x / 2, c=(k + 1) * x))


@scene
def line_beneath_a_clear_legend(ax):
    ax.legend(["data"], loc="center", framealpha=0.5)
    return lambda k: ax.plot(x, 0.5 + (x - 0.5) / (k + 1), linewidth=8)


@scene
def legend_that_dodges(ax):
    ax.legend(["data"])
    return lambda k: ax.plot(x, np.full(20, 1 - k / 3))


@scene
def new_label_and_legend(ax):
    (line,) = ax.plot(x, x, label="first")
    ax.legend()
    return lambda k: (line.set_label("k" * (4 * k + 1)), line.set_ydata(x**k), ax.legend())


@scene
def bars_and_contours(ax):
    return lambda k: (
        ax.bar([0.5], [0.2 * k], 0.2, hatch="/", label=f"{k}"),
        ax.contour(x, x, np.outer(x, x ** (k + 1))),
        ax.legend(loc=2),
    )


@scene
def arrays_changed_in_place(ax):
    points = ax.scatter(x, x, color=["C1"] * 20)
    points.update_scalarmappable()  # or the first draw would make the colours anew
    return lambda k: points.get_facecolors()[k].put([0, 1, 2], 0)


@scene
def changes_that_add_up(ax):
    (line,) = ax.plot(x, x)
    turn = Affine2D()
    ax.plot(x, x / 2, transform=turn + ax.transData)
    return lambda k: (line.set_ydata(line.get_ydata() * 0.9), k and turn.rotate(k / 10))


@scene
def note_that_follows_a_text(ax):
    text = ax.text(0.1, 0.1, "here", path_effects=[effects.withStroke(linewidth=3)])
    ax.annotate("and here", (1, 1), xycoords=text, path_effects=[effects.withSimplePatchShadow()])
    return lambda k: k and text.set_x(k / 5)


@scene
def twin_and_inset(ax):
    twin, inset = ax.twinx(), ax.inset_axes((0.5, 0.5, 0.4, 0.4), xlim=(0, 1), ylim=(0, 1))
    twin.plot(x, x, "C2", linewidth=6)
    return lambda k: (ax.plot(x, x**k), inset.plot(x, x**k))


@scene
def formatter_that_reads_a_variable(ax):
    unit = [1]
    ax.xaxis.set_major_formatter(lambda value, _: f"{value * unit[0]:.1f}")
    return lambda k: unit.insert(0, 1 + k // 2)


@scene
def secondary_axis_that_reads_a_variable(ax):
    by = [1]
    ax.secondary_xaxis(0.5, functions=(lambda at: at * by[0], lambda at: at / by[0]))
    return lambda k: by.insert(0, 1 + k)


@scene
def labels_that_are_aligned(ax):
    ax.set_position((0.3, 0.1, 0.6, 0.35))
    upper = ax.figure.add_axes((0.3, 0.55, 0.6, 0.35), ylabel="upper", ylim=(0, 1))
    upper.set_subplotspec(ax.get_subplotspec())
    upper.set_position((0.3, 0.55, 0.6, 0.35))
    ax.figure.align_ylabels()
    return lambda k: ax.set_yticks([0.5], ["w" * (k + 1)])


@scene
def twin_in_other_units(ax):
    ax.set_autoscaley_on(True)
    twin = ax.twinx()

    def draw(k):
        ax.plot(x, 10 * k * x)
        low, high = ax.get_ylim()
        twin.set_ylim(1.8 * low + 32, 1.8 * high + 32)

    return draw


@scene
def band_between_the_limits(ax):
    ax.set_autoscaley_on(True)
    return lambda k: (ax.plot(x, k * x), ax.fill_between(x[:5], *ax.get_ybound()))


@scene
def text_in_the_corner_of_a_shared_axis(ax):
    ax.set_autoscalex_on(True)
    twin = ax.twinx()
    twin.set_ylim(0, 1)
    return lambda k: (ax.plot(k * x, x), ax.text(twin.axis()[0], 0, "corner"))


@scene
def contours_with_a_bar_of_their_own(ax):
    cax = ax.inset_axes([0.8, 0, 0.04, 1])
    return lambda k: ax.figure.colorbar(ax.contourf(x, x, (k + 1) * np.outer(x, x)), cax=cax)


@scene
def contours_at_the_levels_of_the_bar(ax):
    levels = np.linspace(0, 4, 5)
    ax.figure.colorbar(ax.contourf(x, x, np.outer(x, x), levels=levels))
    return lambda k: ax.contourf(x, x, (k + 1) * np.outer(x, x), levels=levels)


@scene
def plot_by_pandas(ax):
    return lambda k: pd.Series(x**k).plot.hist(ax=ax)


@scene
def new_limits(ax):
    return lambda k: ax.set_xlim(-1, k + 1)


@scene
def cleared_axes(ax):
    return lambda k: (ax.clear(), ax.plot(x, k * x), ax.set_title(f"k = {k}"))


@scene
def more_categories_than_before(ax):
    ax.bar(["first"], [1])
    ax.set_xlim(-1, 5)
    return lambda k: ax.bar(list("abcd")[: k + 1], 0.5)


@scene
def symmetric_scale_that_bends(ax):
    ax.set_ylim(-1, 1)
    return lambda k: ax.set_yscale("symlog", linthresh=10.0**-k)


@scene
def polar_labels_that_turn(ax):
    polar = ax.figure.add_axes((0.2, 0.2, 0.6, 0.6), projection="polar", ylim=(0, 1))
    return lambda k: k == 3 and polar.set_rlabel_position(200)


def staged(kind, layout="none"):
    figure, ax = plt.subplots(layout=layout, figsize=(4, 2.5))
    ax.locator_params(nbins=3)
    ax.plot(x, 1.05 - x, "o")
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.1))
    return figure, kind(ax)


def frames_of(figure, draw, *shape):
    values = {f"k{number}": range(count) for number, count in enumerate(shape)}
    return Frames(figure, lambda **setting: draw(*setting.values()), values)


def picture(frames, k, ratio=1):
    return frames.paint((k,), ratio)[0]


def from_scratch(kind, k, layout="none", dpi=100):
    figure, draw = staged(kind, layout)
    draw(k)
    figure.set_dpi(dpi)
    figure.canvas.draw()
    pixels = np.array(figure.canvas.buffer_rgba())[..., :3]
    plt.close(figure)
    return pixels


@pytest.mark.parametrize("kind", SCENES)
def test_frames_equal_a_full_redraw_whatever_came_before(kind):
    frames = frames_of(*staged(kind), 4)
    expected = [from_scratch(kind, k) for k in range(4)]
    assert any(not np.array_equal(pixels, expected[0]) for pixels in expected)
    for k in (2, 1, 0, 3, 0, 2):
        assert np.array_equal(picture(frames, k), expected[k]), k
    assert frames.trusted  # or a full redraw may have hidden a fault


def test_a_dense_screen_gets_the_same_figure_in_more_pixels():
    frames = frames_of(*staged(changed_line_and_title), 4)
    for k, ratio in (1, 1), (2, 2), (3, 2), (1, 1):
        expected = from_scratch(changed_line_and_title, k, dpi=100 * ratio)
        assert np.array_equal(picture(frames, k, ratio), expected)


def test_labels_aligned_by_one_frame_are_not_aligned_in_the_next():
    figure, axes = plt.subplots(2, figsize=(3, 3), subplot_kw={"ylabel": "y"}, layout="none")
    figure.subplots_adjust(left=0.4)
    axes[0].set_ylim(0, 1e5)
    frames = frames_of(figure, lambda k: k == 2 and figure.align_ylabels(), 5)
    before, aligned, after = (frames.paint((k,), in_full=True)[0] for k in (1, 2, 1))
    assert before == after != aligned


def test_what_stands_still_is_drawn_once(monkeypatch):
    figure, ax = plt.subplots(figsize=(3, 2))
    ax.plot(x, x)
    frames = frames_of(figure, lambda k: (ax.plot(x, k * x), ax.set_title(f"{k}")), 5)
    picture(frames, 0), picture(frames, 1)
    for kind, method in (Painter, "in_full"), (type(ax.xaxis), "draw"), (type(ax.yaxis), "draw"):
        monkeypatch.setattr(kind, method, None)
    assert picture(frames, 2) != picture(frames, 3)


def test_a_tick_that_a_later_cell_has_changed_stays_changed():
    figure, ax = small_axes()
    ax.set_xticks([0, 0.5, 1])
    frames = frames_of(figure, lambda k: ax.get_xticklabels()[k].set_rotation(45), 3)
    label = ax.get_xticklabels()[1]
    label.set_bbox({"color": "gold"})
    picture(frames, 1)
    assert label.get_bbox_patch() and label.get_rotation() == 0


def sometimes_titled(ax):
    ax.figure.suptitle("Above all")
    ax.figure.colorbar(ax.scatter(x, x, c=x))
    return lambda k: k == 1 and ax.set_title("two\nlines")


def sometimes_wide_labels(ax):
    return lambda k: k == 1 and ax.set_yticks([0.5], ["a very wide label"])


def sometimes_large_title(ax):
    return lambda k: ax.set_title("Title", fontsize=40 if k == 1 else 13)


def sometimes_text_at_the_edge(ax):
    return lambda k: k == 1 and ax.text(1, 0.5, "λ = 1000")


def sometimes_limits_with_wide_labels(ax):
    return lambda k: k == 1 and ax.set_ylim(-0.001, 0.001)


@pytest.mark.parametrize(
    "kind",
    [
        sometimes_titled,
        sometimes_wide_labels,
        sometimes_large_title,
        sometimes_text_at_the_edge,
        sometimes_limits_with_wide_labels,
    ],
)
def test_margins_make_room_for_the_lettering_of_each_frame(kind):
    frames = frames_of(*staged(kind, "constrained"), 4)
    for k in (1, 0):
        assert np.array_equal(picture(frames, k), from_scratch(kind, k, "constrained")), k


def test_margins_make_room_for_labels_that_most_frames_replace():
    def mostly_narrow_labels(ax):
        return lambda k: k and ax.set_yticks([0, 1])

    frames = frames_of(*staged(mostly_narrow_labels, "constrained"), 4)
    assert np.array_equal(picture(frames, 0), from_scratch(mostly_narrow_labels, 0, "constrained"))


def test_lettering_that_fits_needs_no_new_layout(monkeypatch):
    figure, ax = plt.subplots(figsize=(3, 4), subplot_kw={"aspect": 0.5, "anchor": "S"})
    frames = frames_of(figure, lambda k: ax.set_title(f"k = {k}\n" * 3), 3)
    monkeypatch.setattr(Layout, "_run", None)
    assert picture(frames, 0) != picture(frames, 2)


@pytest.mark.parametrize(
    "read",
    [
        lambda ax: ax.viewLim.intervaly,
        lambda ax: plt.getp(ax, "ylim"),
        lambda ax: ax.yaxis.get_view_interval(),
        lambda ax: ax.yaxis.get_majorticklocs(),
        lambda ax: ax.get_yticklabels(),
    ],
)
def test_limits_follow_the_frame_however_they_are_read(read):
    figure, ax = small_axes()
    frames = frames_of(figure, lambda k: (ax.plot([0, 1 + k]), read(ax)), 3)
    assert limits_at(frames, ax, 0) == pytest.approx((-0.05, 1.05))


def limits_at(frames, ax, *position):
    with frames.arranged(position):
        return ax.get_zlim() if ax.name == "3d" else ax.get_ylim()


@pytest.mark.parametrize(
    ("height", "shape", "top"),
    [
        (lambda k: k - 3, (11,), 7),
        (lambda a, b: a * b, (6, 6), 25),
        (lambda k: 9 * np.exp(-((k - 3) ** 2)), (11,), 9),
    ],
)
def test_automatic_limits_fit_every_frame_and_hold_still(height, shape, top):
    figure, ax = small_axes()
    frames = frames_of(figure, lambda *k: ax.plot(x, height(*k) * x), *shape)
    (limits,) = {limits_at(frames, ax, *[k] * len(shape)) for k in range(shape[0])}
    assert top < limits[1] < 1.1 * top


def test_a_frame_that_the_survey_missed_widens_the_limits_for_itself_alone():
    figure, ax = small_axes()
    frames = frames_of(figure, lambda k: ax.plot(x, x * (50 if k == 501 else 1)), 2000)
    before = limits_at(frames, ax, 3)
    assert limits_at(frames, ax, 501)[1] > 50 > 2 > before[1]
    assert limits_at(frames, ax, 3) == before


def test_a_growing_surface_stays_in_view():
    figure, ax = plt.subplots(figsize=(3, 3), subplot_kw={"projection": "3d"})
    ax.locator_params(nbins=2)
    across, up = np.meshgrid(x[::5], x[::5])
    frames = frames_of(figure, lambda k: ax.plot_surface(across, up, (k + 1) * across / 0.8), 5)
    assert limits_at(frames, ax, 0) == limits_at(frames, ax, 4)
    assert limits_at(frames, ax, 0)[1] >= 5
    first = picture(frames, 0)
    assert picture(frames, 4) != first == picture(frames, 0)


def test_bare_3d_axes_turn():
    figure, ax = plt.subplots(figsize=(2, 2), subplot_kw={"projection": "3d"})
    ax.plot(x, x**2, x)
    ax.set_axis_off()
    frames = frames_of(figure, lambda k: ax.view_init(20, 30 * k), 3)
    for k in range(3):
        assert picture(frames, k) == frames.paint((k,), in_full=True).picture


def test_each_scale_has_limits_of_its_own():
    figure, ax = small_axes()
    ax.plot(x, 100 * x)
    frames = frames_of(figure, lambda log: log and ax.set_yscale("log"), 2)
    assert 4 < limits_at(frames, ax, 1)[0] < 5 and limits_at(frames, ax, 0)[0] < 1


def test_nothing_accumulates():
    figure, draw = staged(bars_and_contours)
    frames = frames_of(figure, draw, 4)
    count = len(figure.findobj())
    for k in range(4):
        picture(frames, k)
    assert len(figure.findobj()) == count and not figure.axes[0].containers


def test_an_array_that_the_figure_shares_with_the_notebook_keeps_later_changes():
    figure, ax = small_axes()
    corners = np.array([[0.0, 0], [1, 0], [0, 1]])
    ax.add_patch(plt.Polygon(corners, closed=False))
    frames = frames_of(figure, ax.axvline, 2)
    corners[0] = 7
    picture(frames, 1)
    assert corners[0, 0] == 7


def test_lines_that_span_the_axes_leave_the_limits_held():
    figure, ax = small_axes()
    frames = frames_of(figure, lambda k: (ax.plot(x, k * x), ax.axhline(0), ax.axis("on")), 5)
    assert limits_at(frames, ax, 1) == limits_at(frames, ax, 4)


@pytest.mark.parametrize(
    "draw", [lambda ax: plt.plot(x), lambda ax: plt.subplots(), lambda ax: pd.Series(x).hist(ax=ax)]
)
@pytest.mark.parametrize("others", [0, 1])
def test_pyplot_calls_are_refused_with_the_mend(draw, others):
    figure, ax = small_axes()
    open_figures = [plt.figure() for _ in range(others)]
    with pytest.raises(ValueError, match=r"ax\.plot.*ax\.hist"):
        frames_of(figure, lambda k: draw(ax), 2)
    assert len(plt.get_fignums()) == others and not any(other.axes for other in open_figures)


@pytest.mark.parametrize("mend", ["none", "norm", "update_normal"])
def test_contours_in_other_bands_than_the_bar_are_refused_with_the_mend(mend):
    figure, ax = small_axes()
    bar = figure.colorbar(ax.contourf(np.outer(x, x)))

    def draw(k):
        contours = ax.contourf((k + 1) * np.outer(x, x), norm=bar.norm if mend == "norm" else None)
        if mend == "update_normal":
            bar.update_normal(contours)

    with pytest.raises(ValueError, match=r"fig\.colorbar\(contours, cax=cax\)"):
        frames_of(figure, draw, 3)


def test_a_new_size_is_refused_with_the_mend():
    figure = plt.figure()
    with pytest.raises(ValueError, match="size above @explore"):
        frames_of(figure, lambda k: figure.set_size_inches(3 + k, 2), 2)


def test_colours_on_another_scale_than_the_bar_are_refused_with_the_mend():
    figure, ax = small_axes()
    figure.colorbar(ax.scatter(x, x, c=x))
    with pytest.raises(ValueError, match=r"norm=bar\.norm"):
        frames_of(figure, lambda k: ax.scatter(x, x, c=(k + 1) * x), 3)
