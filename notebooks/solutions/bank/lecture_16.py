"""Problems for lecture 16: kernels and Gaussian processes."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=10)
def two_boreholes(rng: Generator) -> Variant | None:
    """Predict from two readings."""
    x, y = np.array([0, pick(rng, 1, 3)]), pick(rng, 2, 9, size=2)
    length, variance, new = pick(rng, 2, 4), pick(rng, 0.2, 0.6, 0.1), x[1] + pick(rng, 1, 3)
    K = np.exp(-((x[:, None] - x) ** 2) / (2 * length**2))
    k = np.exp(-((x - new) ** 2) / (2 * length**2))
    alpha = np.linalg.solve(K + variance * np.eye(2), y)
    if k @ alpha < 1:
        return None
    return Variant(
        text=rf"""A Gaussian process has mean zero and the kernel $k = e^{{-d^2/2\ell^2}}$, with
        $\ell = {length}$. These two readings have noise of *variance* {variance}.
        {table({"$x$": x, "$y$": y})}
        What is the posterior mean of the curve at $x = {new}$?""",
        answer=k @ alpha,
        working=rf"""$K_y$ has {1 + variance:g} on its diagonal, and {K[0, 1]:.4f} off it. Solving
        $K_y\alpha = y$ gives $\alpha = ({alpha[0]:.4g}, {alpha[1]:.4g})$. The kernel between the
        readings and the new point is $({k[0]:.4f}, {k[1]:.4f})$. Take the scalar product.""",
        mistakes={
            "The two readings are correlated, so $K_y$ is not diagonal.": k @ y / (1 + variance),
            "Add the variance of the noise to the diagonal.": k @ np.linalg.solve(K, y),
            "The mean is not an average of the readings: far away it returns to zero.": (
                k @ y / k.sum()
            ),
        },
    )


@problem(minutes=5)
def read_the_kernel(rng: Generator) -> Variant | None:
    """How different will two readings be?"""
    top, apart, noise = pick(rng, 6, 12), pick(rng, 2, 7), pick(rng, 1, 2, 0.5)
    there = pick(rng, 2, top - 2)

    def picture(ax: Axes) -> None:
        """A kernel that falls with distance. It meets the grid at two marked points."""
        ax.plot([0, apart], [top, there], "ko", clip_on=False)
        d = np.linspace(0, 10, 100)
        ax.plot(d, top * (there / top) ** ((d / apart) ** 2), "k-")
        ax.set(xlabel="distance, $d$ (km)", ylabel="$k$ (m²)", xticks=range(11), yticks=range(14))

    return Variant(
        text=f"""The height of the ground is a Gaussian process with this kernel. The dots lie on
        the grid. You will take two readings {apart} km apart, each with independent noise of
        standard deviation {noise} m. What is the standard deviation of their difference, in m?""",
        picture=picture,
        answer=np.sqrt(2 * (top + noise**2 - there)),
        working=rf"""The kernel is a covariance. Each reading has the variance ${top} + {noise}^2$,
        and their covariance is {there}. The difference has the variance
        $2({top} + {noise}^2) - 2 \times {there}$. Take the root.""",
        mistakes={
            "The two heights are correlated, so they differ less.": np.sqrt(2 * (top + noise**2)),
            "Add the noise of both readings.": np.sqrt(2 * (top - there)),
            "Both readings vary, so there is a factor of 2.": np.sqrt(top + noise**2 - there),
        },
    )


@problem(minutes=6)
def take_it_apart(rng: Generator) -> Variant | None:
    """Trend or weather?"""
    trend, weather, noise = pick(rng, 2, 5), pick(rng, 2, 4), pick(rng, 1, 2, 0.5)
    length, reading, later = pick(rng, 6, 12), pick(rng, 3, 9), pick(rng, 3, 10)
    fade = np.exp(-(later**2) / (2 * length**2))
    total = trend**2 + weather**2 + noise**2
    return Variant(
        text=rf"""A record is the sum of a trend, the weather and noise, all independent and of mean
        zero. The trend has the kernel $a^2e^{{-d^2/2\ell^2}}$, with $a = {trend}$ and
        $\ell = {length}$ years. The weather has the same form, with $a = {weather}$ and a
        length scale of a week. The noise has $\sigma_\varepsilon = {noise}$. Your only reading is
        {reading}. What is the posterior mean of the trend, {later} years later?""",
        answer=trend**2 * fade * reading / total,
        working=rf"""The reading has the variance of all three parts, $K_y = {total:g}$. Its
        covariance with the later trend comes from the trend's kernel alone:
        $B = {trend}^2 \times {fade:.4f}$. The mean is $B \times {reading}/K_y$.""",
        mistakes={
            "The weather is part of the reading, so it belongs in $K_y$.": (
                trend**2 * fade * reading / (trend**2 + noise**2)
            ),
            "That is the trend at the time of the reading.": trend**2 * reading / total,
        },
    )
