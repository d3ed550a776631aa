"""Pictures of a fit's residuals, each beside what pure noise would look like."""

from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lecturelib.base.types import Array, Indices
from lecturelib.models.goodness_of_fit import GoodnessOfFit
from lecturelib.numerics.residual_patterns import bent_axis, fanning_axis
from lecturelib.numerics.residuals import Axis, Residuals

SEED = 1926  # of the pure noise: a typical draw, and unlikely to be that of simulated data
MAX_POINTS = 2000  # more would only hide each other
EXTREMES = 20  # rows of the largest residual, and of the largest leverage, that are always drawn


def draw_residuals(fit: GoodnessOfFit) -> Figure:
    """Draw what `summary()` checks, for a `fit_ols` or a `fit_curve`, and return the figure.

    The upper row shows the residuals in units of the noise, and the lower row what the same fit
    leaves of pure noise. From the left, look for a bend, a fan, runs of like neighbours, and a
    row far to the right that also misses. With a known `sigma`, the rows should be equally tall.
    Show it by `show_figure(draw_residuals(fit), "what it shows")`, or by `plt.show()`.
    """
    if not isinstance(fit, GoodnessOfFit):
        raise TypeError("draw_residuals takes the result of fit_ols or fit_curve.")
    if fit.dof == 0:
        raise ValueError("The fit passes through every row, so it has no residuals to draw.")
    residuals = fit._white()
    axes = fit._axes()
    noise = np.random.default_rng(SEED).standard_normal(len(residuals.e))
    pure = replace(residuals, e=noise - residuals.Q @ (noise @ residuals.Q))
    sample = residuals.sample()
    usual = axes[0] if fit._columns.shape[1] == 1 else axes[-1]
    bend = bent_axis(sample, axes, sample.dof) or usual
    fan = fanning_axis(sample, axes, sample.dof) or usual

    figure, panels = plt.subplots(2, 4, figsize=(9, 3.6), sharex="col", layout="constrained")
    shown = _rows_to_show(residuals)
    _draw_row(panels[0], residuals, bend, fan, shown, "C0")
    _draw_row(panels[1], pure, bend, fan, shown, "0.45")
    titles = "A bend?", "A fan (sizes)?", "Neighbours alike?", "One row decides?"
    labels = bend.name, fan.name, "row", "leverage"
    for (upper, lower), title, label in zip(panels.T, titles, labels, strict=True):
        upper.set_title(title)
        lower.set_xlabel(label.removeprefix("the "), parse_math=False)
        low, high = zip(upper.get_ylim(), lower.get_ylim(), strict=True)
        for panel in upper, lower:
            panel.set_ylim(min(low), max(high))
    panels[0, 0].set_ylabel("this fit")
    panels[1, 0].set_ylabel("pure noise")
    return figure


def _draw_row(
    panels: list[Axes], residuals: Residuals, bend: Axis, fan: Axis, shown: Indices, colour: str
) -> None:
    e = residuals.standardised()
    pairs: list[tuple[Array | Indices, Array]] = [
        (bend.values + bend.origin, e),
        (fan.values + fan.origin, np.abs(e)),
        (residuals.rows, e),
        (1 - residuals.freedom, e),
    ]
    size = 4 if len(shown) < 100 else 2
    for panel, (across, up) in zip(panels, pairs, strict=True):
        panel.axhline(0, color="0.7", linewidth=1)
        panel.plot(across[shown], up[shown], "o", color=colour, markersize=size)
        panel.locator_params(nbins=3)
    panels[2].plot(shown, e[shown], color=colour, linewidth=0.5, alpha=0.5)
    panels[3].set_xlim(left=0)


def _rows_to_show(residuals: Residuals) -> Indices:
    n = len(residuals.e)
    some = np.random.default_rng(0).choice(n, min(n, MAX_POINTS), replace=False)
    largest_residuals = np.argsort(-np.abs(residuals.e))[:EXTREMES]
    largest_leverages = np.argsort(residuals.freedom)[:EXTREMES]
    return np.unique(np.concatenate([some, largest_residuals, largest_leverages]))
