"""Problems for lecture 01: ordinary least squares."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=6)
def slope_interval(rng: Generator) -> Variant | None:
    """How well is the slope known?"""
    n, cost = pick(rng, 5, 7), pick(rng, 1.5, 9.5, 0.1)
    loads = distinct(rng, 1, 12, n)
    t_95 = {3: 3.182, 4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365}
    spread, noise = np.sum((loads - loads.mean()) ** 2), np.sqrt(cost / (n - 2))
    error, t = noise / np.sqrt(spread), t_95[n - 2]
    return Variant(
        text=rf"""A wire's length is measured once at each of the loads
        {", ".join(map(str, loads))} N. A line with an intercept is fitted, and its squared
        residuals add up to {cost} mm². The noise is Gaussian, of one unknown size.
        {table({"degrees of freedom": t_95, "$t_{95}$": t_95.values()})}
        How far does the 95% confidence interval reach to each side of the slope, in mm/N?""",
        answer=t * error,
        working=rf"""There are $n - p = {n - 2}$ degrees of freedom, so
        $\hat\sigma_\varepsilon = \sqrt{{{cost}/{n - 2}}} = {noise:.4g}$. The loads have
        $\sum(x_i - \bar x)^2 = {spread:.4g}$, so the slope's standard error is
        ${noise:.4g}/\sqrt{{{spread:.4g}}} = {error:.4g}$. Multiply by $t_{{95}} = {t}$.""",
        mistakes={
            "That is one standard error. Multiply it by $t_{95}$.": error,
            "Divide the cost by $n - p$, not by $n$.": t * np.sqrt(cost / n / spread),
            "Measure the loads from their mean.": t * noise / np.linalg.norm(loads),
        },
    )


@problem(minutes=6)
def score_a_line(rng: Generator) -> Variant | None:
    """Score a line on new points."""
    x = distinct(rng, 0, 8, 5)
    intercept, slope = (pick(rng, 3, 5), 1) if rng.random() < 0.5 else (pick(rng, 11, 13), -1)
    misses = pick(rng, -3, 3, size=5)
    y = intercept + slope * x + misses
    cost, spread = misses @ misses, np.sum((y - y.mean()) ** 2)
    if not 0.15 * spread < cost < 0.75 * spread:
        return None

    def picture(ax: Axes) -> None:
        """Five test points and a straight line, on a grid of whole numbers."""
        ax.plot(x, y, "ko")
        ax.plot([0, 8], [intercept, intercept + 8 * slope], "k-")
        ax.set(xlabel="$x$", ylabel="$y$", xticks=range(9), yticks=range(17))

    return Variant(
        text="""The line was fitted to a training set. The dots are the whole test set, and their
        coordinates are whole numbers. What is the line's $R^2$ on the test set?""",
        picture=picture,
        answer=1 - cost / spread,
        working=rf"""From left to right the residuals are ${", ".join(map(str, misses))}$, and
        their squares add up to {cost}. The test targets have the mean {y.mean():g}, and
        $\sum(y_i - \bar y)^2 = {spread:.4g}$. So $R^2 = 1 - {cost}/{spread:.4g}$.""",
        mistakes={
            "That is the share that the line misses. Subtract it from 1.": cost / spread,
            r"Compare with predicting $\bar y$, not with predicting zero.": 1 - cost / (y @ y),
        },
    )


@problem(minutes=8)
def mend_a_reading(rng: Generator) -> Variant | None:
    """A reading is corrected."""
    loads = np.append(distinct(rng, 0, 5, 3), pick(rng, 6, 10))
    slip, residual = pick(rng, 4, 12), pick(rng, -0.9, 0.3, 0.1)
    X = np.column_stack([np.ones(4), loads])
    leverage = X[-1] @ np.linalg.solve(X.T @ X, X[-1])
    if leverage > 0.9:
        return None
    return Variant(
        text=rf"""A line with an intercept is fitted to four lengths, taken at the loads
        {", ".join(map(str, loads))} N. The last reading has the residual
        $y - \hat y = {residual}$ mm. You then find that it was written down {slip} mm too long,
        correct it, and fit again. What is its residual now, in mm?""",
        answer=residual - (1 - leverage) * slip,
        working=rf"""$X^\top X$ has the rows $(4, {loads.sum()})$ and
        $({loads.sum()}, {loads @ loads})$. With $x = (1, {loads[-1]})$, the leverage is
        $h = x^\top(X^\top X)^{{-1}}x = {leverage:.4f}$. The target falls by {slip} and its fitted
        value by ${slip}h$, so the residual becomes ${residual} - {slip}(1 - h)$.""",
        mistakes={
            "The line moves too: it follows the corrected reading.": residual - slip,
            "It is the fitted value that moves by $h$ times the change. The residual takes the "
            "rest.": residual - leverage * slip,
            "$p/n$ is only the mean leverage. This reading has more.": residual - slip / 2,
        },
    )
