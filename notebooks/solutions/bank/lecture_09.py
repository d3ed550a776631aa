"""Problems for lecture 09: the bootstrap, bias and variance."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=6)
def average_the_fits(rng: Generator) -> Variant | None:
    """What does averaging remove?"""
    predictions, truth = distinct(rng, 1, 15, 5), pick(rng, 4, 12)
    noise, labs = pick(rng, 2, 3), pick(rng, 2, 4)
    bias, variance = predictions.mean() - truth, predictions.var()

    def picture(ax: Axes) -> None:
        """Five predictions and the true value, along an axis of whole numbers."""
        ax.plot(predictions, np.ones(5), "ko")
        ax.plot([truth], [0], "k*", markersize=12)
        ax.set(xlabel="value at the test point", xticks=range(17), ylim=(-1, 2))
        ax.set_yticks([0, 1], ["truth, $f$", r"predictions, $\hat y$"])

    return Variant(
        text=rf"""Depending on its training set, a method makes one of five equally likely
        predictions at a test point. They and the truth are whole numbers. Now {labs} laboratories
        use the method on independent training sets, and average their predictions. A new
        measurement at that point has noise with $\sigma_\varepsilon = {noise}$.
        What is the expected squared difference between it and their average?""",
        picture=picture,
        answer=bias**2 + variance / labs + noise**2,
        working=rf"""The mean fit is {predictions.mean():g}, so the bias is ${bias:.3g}$, and one
        prediction has the variance {variance:.4g}. Averaging divides the variance by {labs}, and
        leaves the bias and the new noise alone: ${bias**2:.4g} + {variance:.4g}/{labs} +
        {noise**2}$.""",
        mistakes={
            "That is the error of one laboratory.": bias**2 + variance + noise**2,
            "All the laboratories share the bias, so it does not average away.": (
                (bias**2 + variance) / labs + noise**2
            ),
            "Add the noise of the new measurement.": bias**2 + variance / labs,
        },
    )


@problem(minutes=4)
def percentile_interval(rng: Generator) -> Variant | None:
    """An interval from the refits."""
    refits = np.sort(np.rint(rng.gamma(3, pick(rng, 1.2, 2.6, 0.2), 40)).astype(int))
    refits += pick(rng, 20, 60)
    # Ties at both ends, so that every convention for a percentile gives the same answer.
    if refits[3] != refits[4] or refits[35] != refits[36] or np.ptp(refits) > 20:
        return None
    heights = [np.sum(refits[: i + 1] == value) for i, value in enumerate(refits)]

    def picture(ax: Axes) -> None:
        """Forty refitted values, as stacks of dots above whole numbers."""
        ax.plot(refits, heights, "ko")
        ax.set(xlabel="position of the peak (nm)", ylabel="refits", yticks=range(max(heights) + 2))
        ax.set(xticks=range(refits[0], refits[-1] + 1))

    return Variant(
        text="""You resample the rows of a spectrum 40 times, and refit the position of its peak,
        to the nearest nanometre. Each dot is one refit.
        How wide is the 80% percentile interval, from end to end, in nm?""",
        picture=picture,
        answer=refits[35] - refits[4],
        working=f"""The interval runs from the 10th to the 90th percentile, so leave out four of
        the 40 dots at each end. The rest run from {refits[4]} to {refits[35]} nm.""",
        mistakes={
            "That is the whole range of the refits.": np.ptp(refits),
            "Leave out 10% at each end, not 20%.": refits[31] - refits[8],
        },
    )


@problem(minutes=6)
def weighted_prediction(rng: Generator) -> Variant | None:
    """The error of a weighted average."""
    weights = pick(rng, -0.3, 0.8, 0.1, size=3)
    weights = np.append(weights, round(1 - weights.sum(), 1) + 0)
    curve, truth, noise = distinct(rng, 2, 12, 4), pick(rng, 4, 10), pick(rng, 2, 4)
    bias, variance = weights @ curve - truth, noise**2 * (weights @ weights)
    if abs(weights[-1]) > 0.9 or abs(bias) > 4:
        return None
    return Variant(
        text=rf"""A fit predicts $\hat y = \sum_i w_iy_i$ at a test point, where the true curve is
        $f = {truth}$. The $x_i$ are fixed, and the $y_i$ have independent noise with
        $\sigma_\varepsilon = {noise}$.
        {table({"row": range(1, 5), "$w_i$": weights, "$f(x_i)$": curve})}
        Over many repeats, what is the mean of $(\hat y - f)^2$?""",
        answer=bias**2 + variance,
        working=rf"""The mean fit is $\sum_i w_if(x_i) = {weights @ curve:.3g}$, so the squared bias
        is {bias**2:.4g}. The variance is $\sigma_\varepsilon^2\sum_i w_i^2 = {variance:.4g}$.
        Add them. We compare with $f$ itself, so there is no new noise.""",
        mistakes={
            "That is the variance alone.": variance,
            r"$\sigma_\varepsilon^2/n$ is the variance for equal weights.": bias**2 + noise**2 / 4,
            "We compare with the true curve, which has no noise.": bias**2 + variance + noise**2,
        },
    )
