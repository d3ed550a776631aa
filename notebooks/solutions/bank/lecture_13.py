"""Problems for lecture 13: measurements with error bars."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=10)
def scale_the_error(rng: Generator) -> Variant | None:
    """Which error bar would you report?"""
    y, sigma = pick(rng, 4, 16, size=3), rng.permutation([1, 2, pick(rng, 2, 3)])
    weights = 1 / sigma**2
    mean, error = weights @ y / weights.sum(), weights.sum() ** -0.5
    chi_squared = weights @ (y - mean) ** 2
    if not 6 < chi_squared < 30:
        return None

    def picture(ax: Axes) -> None:
        """Three results with their error bars, along an axis of whole numbers."""
        ax.errorbar(y, range(3), xerr=sigma, fmt="ko", capsize=4)
        ax.set(xlabel="mass (mg)", xticks=range(21), ylim=(-1, 3))
        ax.set_yticks(range(3), ["A", "B", "C"])

    return Variant(
        text=r"""Three laboratories weigh one sample independently. Their results and error bars,
        of one standard deviation to each side, are whole numbers. They disagree, so you stretch
        all the error bars by one factor until $\chi^2 = \nu$. What is the standard error of the
        weighted mean then, in mg?""",
        picture=picture,
        answer=error * np.sqrt(chi_squared / 2),
        working=rf"""The results are {y[0]} ± {sigma[0]}, {y[1]} ± {sigma[1]} and
        {y[2]} ± {sigma[2]}.
        With the weights $1/\sigma_i^2$, the mean is ${mean:.4g} \pm {error:.4f}$, and
        $\chi^2 = {chi_squared:.4g}$ for $\nu = 2$. Multiply the error by
        $\sqrt{{\chi^2/\nu}} = {np.sqrt(chi_squared / 2):.4g}$.""",
        mistakes={
            "That is the error before the stretch.": error,
            "The mean uses up one degree of freedom.": error * np.sqrt(chi_squared / 3),
            r"The scale factor is the square root of $\chi^2/\nu$.": error * chi_squared / 2,
        },
    )


@problem(minutes=6)
def next_reading(rng: Generator) -> Variant | None:
    """Where will the next reading fall?"""
    intercept_error, slope_error = pick(rng, 0.8, 2, 0.1), pick(rng, 0.1, 0.3, 0.02)
    rho, x, noise = pick(rng, -0.9, -0.6, 0.05), pick(rng, 6, 15), pick(rng, 1, 2, 0.1)
    squares = intercept_error**2 + (x * slope_error) ** 2
    cross = 2 * x * rho * intercept_error * slope_error
    # No fit has an intercept and a slope like these unless it has a few rows.
    if 3 * intercept_error**2 * (1 - rho**2) > noise**2:
        return None
    return Variant(
        text=f"""A fitted line's intercept has the standard error {intercept_error}, and its slope
        has {slope_error}. The two errors have the correlation ${rho}$. You will take a new reading
        at $x = {x}$, with Gaussian noise whose standard deviation is known to be {noise}.
        How far does its 95% prediction interval reach to each side of the line?""",
        answer=1.96 * np.sqrt(squares + cross + noise**2),
        working=rf"""The covariance of intercept and slope is ${cross / (2 * x):.4g}$. With the
        gradient $(1, {x})$, the line has the variance ${intercept_error}^2 + {x}^2 \times
        {slope_error}^2 + 2 \times {x} \times ({cross / (2 * x):.4g}) = {squares + cross:.4g}$. Add
        ${noise}^2$ for the new reading, take the root, and multiply by 1.96.""",
        mistakes={
            "The two errors are correlated, and partly cancel.": 1.96 * np.sqrt(squares + noise**2),
            "That is the band for the line. The reading has noise too.": (
                1.96 * np.sqrt(squares + cross)
            ),
            "That is one standard error.": np.sqrt(squares + cross + noise**2),
        },
    )


@problem(minutes=5)
def believe_the_error_bars(rng: Generator) -> Variant | None:
    """Can these error bars be believed?"""
    n, degree = pick(rng, 9, 16), pick(rng, 1, 3)
    falls = [*np.sort(pick(rng, 6, 60, size=degree))[::-1], *pick(rng, 1, 3, size=4 - degree)]
    chi_squared = pick(rng, 8, 30) + np.cumsum([0, *falls[::-1]])[::-1]

    def excess(value: int, nu: int) -> float:
        return (value - nu) / np.sqrt(2 * nu)

    nu, least = n - degree - 1, chi_squared[degree]
    rows = {"degree": range(5), r"least $\chi^2$": chi_squared}
    return Variant(
        text=rf"""Polynomials are fitted to {n} points with known error bars.
        {table(rows)}
        Start at degree zero, and raise the degree for as long as the fall in $\chi^2$ is
        significant at the 5% level. For the degree that you keep, by how many standard deviations
        does $\chi^2$ exceed the value that honest error bars would give on average?""",
        answer=excess(least, nu),
        working=rf"""A useless column lowers $\chi^2$ by more than 3.84 only one time in twenty. The
        falls are {", ".join(map(str, falls))}, so keep degree {degree}. Then $\nu = {n} -
        {degree + 1} = {nu}$, and we expect ${nu} \pm \sqrt{{{2 * nu}}}$, against {least}.
        An excess of more than about two casts doubt on the error bars or the model.""",
        mistakes={
            "Each coefficient uses up a degree of freedom.": excess(least, n),
            "Count the intercept among the coefficients.": excess(least, nu + 1),
            r"The variance of $\chi^2$ is $2\nu$.": (least - nu) / np.sqrt(nu),
        },
    )
