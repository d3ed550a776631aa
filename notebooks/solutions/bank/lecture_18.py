"""Problems for lecture 18: errors that are not independent, and errors in x."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=4)
def is_the_trend_real(rng: Generator) -> Variant | None:
    """Is this trend real?"""
    rho, slope, error = pick(rng, 0.4, 0.8, 0.1), pick(rng, 0.2, 0.9, 0.05), pick(rng, 4, 9) / 100
    factor = np.sqrt((1 + rho) / (1 - rho))

    def picture(ax: Axes) -> None:
        """The autocorrelation of the residuals at lags 0 to 12. It falls geometrically."""
        ax.plot(range(13), rho ** np.arange(13), "ko")
        ax.set(xlabel="lag (days)", ylabel="autocorrelation of the residuals")
        ax.set(xticks=range(13), yticks=np.arange(11) / 10)

    return Variant(
        text=rf"""Ordinary least squares on years of daily readings reports that a gauge drifts by
        ${slope} \pm {error}$ mm a year. Its residuals behave like AR(1) noise, with a $\rho$ that
        is a whole number of tenths. How many *honest* standard errors is the drift from zero?""",
        picture=picture,
        answer=slope / (error * factor),
        working=rf"""At a lag of one day, $\rho = {rho}$. For a slow trend, the true error is larger
        than the reported one by $\sqrt{{(1 + \rho)/(1 - \rho)}} = {factor:.4g}$, and so is
        {error * factor:.4g}. Divide {slope} by that.""",
        mistakes={
            "The reported error takes the days to be independent.": slope / error,
            "That factor is for the variance. Take its root.": slope / (error * factor**2),
            "A positive memory makes the error larger, not smaller.": slope * factor / error,
        },
    )


@problem(minutes=7)
def two_meters(rng: Generator) -> Variant | None:
    """Two meters, each with its own offset."""
    counts = np.array([pick(rng, 20, 80, 10), pick(rng, 3, 8)])
    noise = pick(rng, 0.6, 1.5, 0.1, size=2)
    offsets = np.array([pick(rng, 0.5, 1.2, 0.1), pick(rng, 0.2, 0.5, 0.1)])
    variances = noise**2 / counts + offsets**2

    def combined(variances: np.ndarray) -> float:
        return np.sum(1 / variances) ** -0.5

    rows = {"meter": "AB", "readings": counts, "noise (mV)": noise, "offset (mV)": offsets}
    return Variant(
        text=f"""Two meters read one steady voltage. Each reading has independent noise. Each meter
        also has an unknown offset, which all its readings share, and which is independent of the
        other meter's. The table gives the standard deviations of both.
        {table(rows)}
        What is the standard error of the best estimate from all the readings, in mV?""",
        answer=combined(variances),
        working=rf"""A meter's mean has the variance $\sigma_\varepsilon^2/n + \sigma_b^2$, as its
        offset does not average away: {variances[0]:.4g} for A and {variances[1]:.4g} for B. The two
        means are independent, so weight them as in lecture 13. Add the inverse variances, and
        take one over the root.""",
        mistakes={
            "You left out the offsets.": combined(noise**2 / counts),
            "Longer error bars on each reading pretend that the offset averages away.": (
                combined((noise**2 + offsets**2) / counts)
            ),
            "That is the error of the plain average of the two means. Weight them.": (
                np.sqrt(variances.sum()) / 2
            ),
        },
    )


@problem(minutes=6)
def intrinsic_scatter(rng: Generator) -> Variant | None:
    """How much do the stars really differ?"""
    n, slope = pick(rng, 20, 60), pick(rng, 1.5, 4, 0.5)
    sigma_x, sigma_y = pick(rng, 0.1, 0.3, 0.05), pick(rng, 0.2, 0.6, 0.1)
    chi_squared, nu = round(n * pick(rng, 2, 5, 0.1)), n - 2
    variance, excess = sigma_y**2 + (slope * sigma_x) ** 2, chi_squared / nu - 1
    return Variant(
        text=rf"""York's line through {n} stars has the slope {slope} and $\chi^2 = {chi_squared}$.
        Every star has the error bars $\sigma_x = {sigma_x}$ and $\sigma_y = {sigma_y}$, and the
        pulls show no pattern. Keep the line where it is. What intrinsic scatter in $y$, as a
        standard deviation, brings $\chi^2$ down to its degrees of freedom?""",
        answer=np.sqrt(variance * excess),
        working=rf"""A miss has the variance $\sigma_y^2 + \theta_1^2\sigma_x^2 = {variance:.4g}$.
        To make $\chi^2 = \nu = {nu}$, it must grow by the factor ${chi_squared}/{nu}$, to
        {variance * (1 + excess):.4g}. The scatter is the root of the difference.""",
        mistakes={
            r"The error in $x$ adds $\theta_1^2\sigma_x^2$ to each miss.": sigma_y * excess**0.5,
            "That is the whole miss. Take off the errors of measurement, in squares.": (
                np.sqrt(variance * (1 + excess))
            ),
            "Subtract the variances, not the standard deviations.": (
                np.sqrt(variance) * (np.sqrt(1 + excess) - 1)
            ),
        },
    )
