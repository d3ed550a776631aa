"""Problems for lecture 07: principal components."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=5)
def how_many_components(rng: Generator) -> Variant | None:
    """How many components?"""
    singular, percent = np.sort(pick(rng, 1, 12, size=9))[::-1], pick(rng, 65, 95, 5)
    explained = 100 * np.cumsum(singular**2) / np.sum(singular**2)
    keep = np.sum(explained < percent) + 1
    if np.abs(explained - percent).min() < 1 or keep < 2:
        return None

    def picture(ax: Axes) -> None:
        """Nine singular values in falling order, as bars whose heights are whole numbers."""
        ax.bar(range(1, 10), singular, color="0.5", width=0.5)
        ax.set(xlabel="$j$", ylabel=r"$\sigma_j$", xticks=range(1, 10), yticks=range(13))

    return Variant(
        text=f"""The bars are all the singular values of a centred table, and are whole numbers.
        What is the least number of principal components that explains {percent}% of the
        variance?""",
        picture=picture,
        answer=keep,
        working=rf"""The variances are in proportion to the $\sigma_j^2$, which are
        {", ".join(map(str, singular**2))}, with the sum {np.sum(singular**2)}. The running share is
        {explained[keep - 2]:.1f}% at component {keep - 1}, and {explained[keep - 1]:.1f}% at
        component {keep}.""",
        mistakes={
            "Variance goes with the square of a singular value.": (
                np.sum(100 * np.cumsum(singular) < percent * singular.sum()) + 1
            ),
            "That many fall just short.": keep - 1,
        },
    )


@problem(minutes=5)
def standardise_first(rng: Generator) -> Variant | None:
    """Two features in different units."""
    s_1, s_2 = pick(rng, 2, 6), pick(rng, 10, 30, 5)
    rho = pick(rng, 0.1, 0.9, 0.02) * rng.choice([-1, 1])
    covariance = round(rho * s_1 * s_2, 2)
    raw = np.linalg.eigvalsh([[s_1**2, covariance], [covariance, s_2**2]])
    return Variant(
        text=rf"""A voltage has the variance {s_1**2} V², a temperature has the variance {s_2**2}
        K², and their covariance is ${covariance:g}$ V K. You standardise both, and run PCA.
        What percentage of the variance lies along the *second* principal direction?""",
        answer=50 * (1 - abs(rho)),
        working=rf"""The correlation is $\rho = {covariance:g}/({s_1} \times {s_2}) = {rho:g}$. The
        correlation matrix has the eigenvalues $1 \pm \lvert\rho\rvert$, along the two diagonals,
        and they add up to 2. The second has the share ${1 - abs(rho):.2f}/2$.""",
        mistakes={
            "That is PCA in the raw units.": 100 * raw[0] / raw.sum(),
            "That is the first direction, which has the larger share.": 50 * (1 + abs(rho)),
            "Divide the eigenvalue by the total variance, which is 2.": 100 * (1 - abs(rho)),
        },
    )


@problem(minutes=7)
def surest_slope(rng: Generator) -> Variant | None:
    """Which slope is surest?"""
    n, noise = pick(rng, 40, 200, 20), pick(rng, 5, 12)
    variances = np.array(
        [pick(rng, 3, 6), pick(rng, 1, 2, 0.5), pick(rng, 0.4, 0.8, 0.1), pick(rng, 1, 4) / 100]
    )
    slopes = np.array([pick(rng, 0.5, 2, 0.5), *pick(rng, 1, 7, size=2), pick(rng, 8, 15)])
    slopes *= rng.choice([-1, 1], 4)
    errors = noise / np.sqrt(n * variances)
    ratios = np.abs(slopes) / errors
    return Variant(
        text=rf"""Least squares is fitted to the four principal components of a table of {n} rows.
        The noise has $\sigma_\varepsilon = {noise}$.
        {table({"component": range(1, 5), "variance": variances, "slope": slopes})}
        Find the slope that lies the most standard errors from zero. How many is that?""",
        answer=ratios.max(),
        working=rf"""The standard errors, $\sigma_\varepsilon/\sqrt{{n \times \text{{variance}}}}$,
        are {", ".join(f"{error:.3g}" for error in errors)}. The slopes' sizes are
        {", ".join(f"{ratio:.3g}" for ratio in ratios)} times those, so component
        {ratios.argmax() + 1} is the surest.""",
        mistakes={
            "The first component varies most, but PCA never looked at $y$.": ratios[0],
            "The steepest slope lies along a quiet direction, and has a large error.": ratios[3],
            r"The error falls with $\sqrt n$ too.": ratios.max() / np.sqrt(n),
        },
    )
