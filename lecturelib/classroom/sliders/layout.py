"""Lay a figure out once, which is slow, and again only for a frame that needs other margins."""

from collections.abc import Callable, Hashable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

from lecturelib.classroom.plots import rough_out_margins
from lecturelib.classroom.sliders.parts import all_axes, parts


class Layout:
    """Takes over from the layout engine of `figure`, which would run on every draw."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._engine = figure.get_layout_engine()
        figure.set_layout_engine("none")
        self._to_beginning = self._places()
        self._lettering: Hashable = None
        self._as_measured: dict[Artist, object] = {}

    def lettering(self) -> Hashable:
        """Return what decides the margins: scales, shapes, and the lines in titles and labels."""
        figure = self._figure
        axes = all_axes(figure)
        texts = [*self._headings(), figure.get_supxlabel(), figure.get_supylabel()]
        texts += [label for ax in axes for label in (ax.get_xlabel(), ax.get_ylabel())]
        scales = [(ax.get_xscale(), ax.get_yscale(), ax.get_aspect() == "auto") for ax in axes]
        shown = [ax.axison and ax.get_visible() for ax in axes]
        line_counts = [len(text.splitlines()) for text in texts]
        return *line_counts, *scales, *shown, len(figure.legends)

    def measure(self, unchanged: set[Artist]) -> Callable[[], None]:
        """Lay out the frame that is on the figure. Return a function that does the same again."""
        self._lettering = self.lettering()
        self._as_measured = {part: _view(part) for part in unchanged}
        self._run()
        return self._places()

    def refit(self, unchanged: set[Artist]) -> None:
        """Lay out the frame that is on the figure, if the measured one's margins will not do."""
        if not self._engine:
            return
        for ax in self._figure.axes:  # its shape decides where its lettering falls
            if ax.get_adjustable() == "box" and ax.get_axes_locator() is None:
                ax.apply_aspect()
        as_before = {part for part, view in self._as_measured.items() if view == _view(part)}
        others = set(parts(self._figure)) - (as_before & unchanged)
        if self.lettering() != self._lettering or any(map(self._is_cut_off, others)):
            self._to_beginning()
            self._run()

    def _headings(self) -> list[str]:
        sides: Any = ("left", "center", "right")
        titles = [ax.get_title(side) for ax in all_axes(self._figure) for side in sides]
        return [self._figure.get_suptitle(), *titles]

    def _run(self) -> None:
        if self._engine and self._figure.axes:
            rough_out_margins(self._figure, self._engine)
            self._engine.execute(self._figure)

    def _is_cut_off(self, part: Any) -> bool:
        if not isinstance(part, Axis | Legend | Text) or not part.get_in_layout():
            return False
        page = self._figure.bbox.padded(1)
        if isinstance(part, Axis):
            shown = part.axes.axison and part.axes.name != "3d"
            box = part.get_tightbbox(for_layout_only=True) if shown else None
        elif isinstance(part, Text):
            box = part.get_tightbbox() if part.get_text() and part.get_visible() else None
            if box is None or not page.overlaps(box):  # it has left with the data that it labels
                return False
            if part.get_text() in self._headings():  # no margin helps a title that is too wide
                return bool(box.y1 > page.y1)
        else:
            box = part.get_tightbbox()
        return box is not None and not (page.contains(*box.min) and page.contains(*box.max))

    def _places(self) -> Callable[[], None]:
        """Note all that a layout engine moves, and return a function that moves it back there."""
        figure = self._figure
        subfigures = _subfigures(figure)
        panels = [(panel, panel.bbox_relative.frozen()) for panel in subfigures]
        texts: list[tuple[Text, tuple[float, float]]] = [
            (text, text.get_position())
            for panel in (figure, *subfigures)
            for text in panel.texts
            if text.get_text()
            in (panel.get_suptitle(), panel.get_supxlabel(), panel.get_supylabel())
        ]
        axes = [
            (ax, ax.get_position(original=True), ax.get_anchor(), ax.get_box_aspect())
            for ax in figure.axes
        ]

        def put_back() -> None:
            for panel, box in panels:
                panel.bbox_relative.set_points(box.get_points().copy())
            for text, place in texts:
                text.set_position(place)
            for ax, box, anchor, shape in axes:
                in_layout = ax.get_in_layout()
                ax.set_position(box.frozen())
                ax.set_in_layout(in_layout)
                ax.set_anchor(anchor)
                if ax.name != "3d" and shape != ax.get_box_aspect():  # a colour bar's
                    ax.set_box_aspect(shape)

        return put_back


def _view(part: Artist) -> object:
    """Return the limits of an axis, which decide its tick labels."""
    return tuple(part.get_view_interval()) if isinstance(part, Axis) else None


def _subfigures(panel: Any) -> list[Any]:
    return [inner for child in panel.subfigs for inner in (child, *_subfigures(child))]
