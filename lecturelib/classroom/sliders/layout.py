"""Lay a figure out once, which is slow, and again only for a frame that needs other margins."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

from lecturelib.classroom.sliders.snapshot import all_axes


class Layout:
    """Takes over from the layout engine of `figure`, which would run on every draw."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._engine = figure, figure.get_layout_engine()
        figure.set_layout_engine("none")
        self._to_beginning = self._places()
        self._lettering: Hashable = None

    def lettering(self) -> Hashable:
        """Return what decides the margins: the scales, and the lines in each title and label."""
        figure: Any = self._figure
        texts = [figure.get_suptitle(), figure.get_supxlabel(), figure.get_supylabel()]
        scales = []
        for ax in all_axes(figure):
            texts += [ax.get_title("left"), ax.get_title("center"), ax.get_title("right")]
            texts += [ax.get_xlabel(), ax.get_ylabel()]
            scales.append((ax.get_xscale(), ax.get_yscale(), ax.axison))
        return *(len(text.splitlines()) for text in texts), *scales, len(figure.legends)

    def measure(self) -> Callable[[], None]:
        """Lay out the frame that is on the figure. Return a function that does the same again."""
        self._lettering = self.lettering()
        self._run()
        return self._places()

    def refit(self, changed: Iterable[Artist]) -> None:
        """Lay out the frame that is on the figure, if the measured one's margins will not do."""
        if self._engine and (
            self.lettering() != self._lettering or any(map(self._is_cut_off, changed))
        ):
            self._to_beginning()
            self._run()

    def _run(self) -> None:
        if self._engine and self._figure.axes:
            self._engine.execute(self._figure)

    def _is_cut_off(self, part: Any) -> bool:
        if not isinstance(part, Axis | Legend) or not part.get_in_layout():
            return False
        if isinstance(part, Axis):
            shown = part.axes.axison and part.axes.name != "3d"
            box = part.get_tightbbox(for_layout_only=True) if shown else None
        else:
            box = part.get_tightbbox()
        page = self._figure.bbox.padded(1)
        return box is not None and not (page.contains(*box.min) and page.contains(*box.max))

    def _places(self) -> Callable[[], None]:
        """Note all that a layout engine moves, and return a function that moves it back there."""
        figure = self._figure
        panels = [(panel, panel.bbox_relative.frozen()) for panel in _subfigures(figure)]
        texts: list[tuple[Text, tuple[float, float]]] = [
            (text, text.get_position())
            for panel in (figure, *_subfigures(figure))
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


def _subfigures(panel: Any) -> list[Any]:
    return [inner for child in panel.subfigs for inner in (child, *_subfigures(child))]
