"""Problems for lecture 02: ridge."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=6)
def shrink_two_sensors(rng: Generator) -> Variant | None:
    """Two sensors that nearly agree."""
    diagonal, quiet, lam = pick(rng, 8, 20), pick(rng, 1, 3), pick(rng, 2, 9)
    first, second = pick(rng, 5, 12), pick(rng, -4, -1)
    loud = 2 * diagonal - quiet
    mean, half_gap = (first + second) / 2, (first - second) / 2
    keep_loud, keep_quiet = loud / (loud + lam), quiet / (quiet + lam)
    return Variant(
        text=rf"""Two features have an $X^\top X$ with {diagonal} in both places on its diagonal,
        and {diagonal - quiet} in both places off it. With no intercept, least squares gives
        $\hat\theta = ({first}, {second})$. What is $\hat\theta_1$ for ridge, which adds
        $\lambda\lVert\theta\rVert^2$ to the sum of squares, with $\lambda = {lam}$?""",
        answer=keep_loud * mean + keep_quiet * half_gap,
        working=rf"""The eigenvalues are {loud} along $(1, 1)$ and {quiet} along $(1, -1)$. Write
        the least-squares fit as ${mean:g}\,(1, 1) + {half_gap:g}\,(1, -1)$. Ridge multiplies each
        part by its own $\mu/(\mu + \lambda)$, so
        $\hat\theta_1 = {keep_loud:.4f} \times {mean:g} + {keep_quiet:.4f} \times {half_gap:g}$.""",
        mistakes={
            r"Dividing by $1 + \lambda$ needs $X^\top X = I$.": first / (1 + lam),
            "Ridge shrinks along the eigenvectors, and not one coefficient at a time.": (
                first * diagonal / (diagonal + lam)
            ),
            "The sum is the loud direction here, and the difference the quiet one.": (
                keep_quiet * mean + keep_loud * half_gap
            ),
        },
    )


@problem(minutes=5)
def read_the_shrinkage(rng: Generator) -> Variant | None:
    """How quiet is the second direction?"""
    loud, ols = pick(rng, 20, 90, 10), pick(rng, 6, 12, size=2)
    ridge = np.array([ols[0] - pick(rng, 1, 3), pick(rng, 1, 4)])
    lam = loud * (ols[0] / ridge[0] - 1)
    quiet = lam * ridge[1] / (ols[1] - ridge[1])
    if quiet > loud / 3:
        return None

    def picture(ax: Axes) -> None:
        """The least-squares and ridge estimates, as two points on a grid of whole numbers."""
        ax.plot(*ols, "kx", markersize=9, label="least squares")
        ax.plot(*ridge, "ko", label="ridge")
        ax.set(xlabel="component along $v_1$", ylabel="component along $v_2$")
        ax.set(xticks=range(14), yticks=range(14))
        ax.legend(loc="upper left")

    return Variant(
        text=rf"""The picture shows two fits to the same data, along the eigenvectors of
        $X^\top X$. Their components are whole numbers. The first eigenvalue is $\mu_1 = {loud}$.
        Find the $\lambda$ that ridge used, and from it the second eigenvalue. What is $\mu_2$?""",
        picture=picture,
        answer=quiet,
        working=rf"""Along $v_1$, ${loud}/({loud} + \lambda) = {ridge[0]}/{ols[0]}$, so
        $\lambda = {lam:.4g}$. Along $v_2$, $\mu_2/(\mu_2 + \lambda) = {ridge[1]}/{ols[1]}$, so
        $\mu_2 = {ridge[1]}\lambda/{ols[1] - ridge[1]}$.""",
        mistakes={
            r"That is $\lambda$. Go on to the second direction.": lam,
            r"Ridge keeps the share $\mu/(\mu + \lambda)$. You took that for the share it "
            "removes.": loud**2 / quiet,
            r"The factor is $\mu_2/(\mu_2 + \lambda)$, not $\mu_2/\lambda$.": (
                lam * ridge[1] / ols[1]
            ),
        },
    )


@problem(minutes=8)
def does_the_penalty_pay(rng: Generator) -> Variant | None:
    """Does this penalty pay?"""
    mu = np.array([pick(rng, 10, 40, 5), pick(rng, 0.2, 0.8, 0.1)])
    truth, noise, lam = pick(rng, 1, 6, size=2), pick(rng, 2, 4), pick(rng, 1, 4)
    keep = mu / (mu + lam)
    ols = np.sum(noise**2 / mu)
    bias, variance = np.sum(((1 - keep) * truth) ** 2), np.sum(keep**2 * noise**2 / mu)
    rows = {"$j$": [1, 2], r"$\mu_j$": mu, "$b_j$": truth}
    return Variant(
        text=rf"""A planned experiment has two coefficients, and noise with
        $\sigma_\varepsilon = {noise}$. Here are the eigenvalues of $X^\top X$, and the
        components $b_j$ of the true coefficients along their eigenvectors.
        {table(rows)}
        Find the mean squared distance of $\hat\theta$ from the truth for ridge with
        $\lambda = {lam}$, and divide it by that for least squares. What is the ratio?
        Ridge adds $\lambda\lVert\theta\rVert^2$ to the sum of squares.""",
        answer=(bias + variance) / ols,
        working=rf"""Least squares has $\sum_j\sigma_\varepsilon^2/\mu_j = {ols:.4g}$. Ridge has
        the squared bias $\sum_j\lambda^2b_j^2/(\mu_j + \lambda)^2 = {bias:.4g}$ and the variance
        $\sum_j\sigma_\varepsilon^2\mu_j/(\mu_j + \lambda)^2 = {variance:.4g}$. Add them, and
        divide by {ols:.4g}. The penalty pays if the ratio is below 1.""",
        mistakes={
            "Ridge is biased. Add its squared bias to its variance.": variance / ols,
            "Ridge still has some variance. Add it to the squared bias.": bias / ols,
            "The variance is multiplied by the square of the shrinkage factor.": (
                (bias + np.sum(keep * noise**2 / mu)) / ols
            ),
        },
    )
