"""The course's figure style, and the plots that several lectures share."""

from collections.abc import Callable, Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.layout_engine import LayoutEngine
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]


def use_style() -> None:
    """Make figures 900 × 400 pixels, with colour-blind-safe lines and text for a projector."""
    mpl.rc("figure", figsize=(9, 4), dpi=100)
    mpl.rc("figure.constrained_layout", use=True)
    mpl.rc("font", size=13)
    mpl.rc("lines", linewidth=2)
    mpl.rc("legend", fontsize=12, framealpha=1, fancybox=False)
    mpl.rc("axes", titlesize=13, prop_cycle=f"cycler(color={COLOURS})")
    mpl.rc("axes.spines", top=False, right=False)


def rough_out_margins(figure: Figure, engine: LayoutEngine) -> None:
    """Run a layout once beforehand if it takes two runs, as axes of a fixed shape do.

    They shift as their margins grow, so one run can leave their titles over the edge.
    """
    if any(ax.get_aspect() != "auto" for ax in figure.axes):
        engine.execute(figure)


def draw_cost_contours(
    ax: Axes, cost: Callable[..., float], xlim: tuple[float, float], ylim: tuple[float, float]
) -> None:
    """Draw grey contours of `cost(theta)` over the plane of two parameters."""
    across, up = np.linspace(*xlim, 101), np.linspace(*ylim, 101)
    heights = np.array([[cost(np.array([a, b])) for a in across] for b in up])
    # Levels that grow as squares give a quadratic cost evenly spaced rings.
    levels = heights.min() + np.ptp(heights) * np.linspace(0.05, 1, 14) ** 2
    ax.contour(across, up, heights, levels=levels, colors="0.65", linewidths=1)
    ax.set(xlim=xlim, ylim=ylim)


def draw_couplings(ax: Axes, couplings: ArrayLike, limit: float = 1.0) -> AxesImage:
    """Draw a matrix of spin couplings, from blue at -`limit` through white to red at `limit`."""
    image = ax.imshow(couplings, cmap="RdBu_r", vmin=-limit, vmax=limit, interpolation="nearest")
    ax.set(xlabel="spin k", ylabel="spin j")
    ax.spines[:].set_visible(True)
    return image


def draw_path(ax: Axes, lams: ArrayLike, coefs: ArrayLike, names: Sequence[str] = ()) -> None:
    """Draw each coefficient against λ on a logarithmic axis; `names` label the lines."""
    ax.axhline(0, color="0.7", linewidth=1)
    lines = ax.semilogx(lams, coefs)
    for line in lines[len(COLOURS) :]:
        line.set_linestyle("--")
    for line, name in zip(lines, names, strict=False):
        # matplotlib reads $...$ as mathematics, and leaves out a label that starts with "_".
        line.set_label("\N{ZERO WIDTH SPACE}" + str(name).replace("$", r"\$"))
    ax.set(xlabel="λ", ylabel="coefficient")
