"""Problems for lecture 15: the Bayesian view."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem


@problem(minutes=6)
def predictive_width(rng: Generator) -> Variant | None:
    """How wide is the forecast?"""
    x, new = distinct(rng, 1, 5, 3), pick(rng, 6, 14)
    noise, tau = pick(rng, 2, 5), pick(rng, 0.3, 0.8, 0.1)
    from_data = x @ x / noise**2
    precision = from_data + 1 / tau**2
    return Variant(
        text=rf"""The model is $y = \theta x + \varepsilon$, with Gaussian noise of
        $\sigma_\varepsilon = {noise}$. Your prior for $\theta$ is Gaussian, with mean zero and
        standard deviation $\tau = {tau}$.
        You measure once at each of $x = {", ".join(map(str, x))}$. What is the
        standard deviation of the predictive distribution for a new measurement at $x = {new}$?""",
        answer=np.sqrt(new**2 / precision + noise**2),
        working=rf"""Precisions add: ${x @ x}/{noise}^2 + 1/{tau}^2 = {precision:.4g}$, whatever the
        results were. The line's height at {new} has the variance
        ${new}^2/{precision:.4g} = {new**2 / precision:.4g}$. Add ${noise}^2$ for the new noise, and
        take the root.""",
        mistakes={
            "That is the doubt about the line. Add the new noise.": new / np.sqrt(precision),
            "The prior adds precision too.": np.sqrt(new**2 / from_data + noise**2),
            "Add the variances, not the standard deviations.": new / np.sqrt(precision) + noise,
        },
    )


@problem(minutes=6)
def what_was_measured(rng: Generator) -> Variant | None:
    """What did the measurement say?"""
    means, wide = np.array([pick(rng, 6, 12), pick(rng, 6, 16)]), pick(rng, 3, 6)
    narrow = pick(rng, 2, wide - 1)
    gained = 1 / narrow**2 - 1 / wide**2
    result = (means[1] / narrow**2 - means[0] / wide**2) / gained
    if result < 2 or abs(result - means[0]) > 2.5 * np.sqrt(wide**2 + 1 / gained):
        return None

    def picture(ax: Axes) -> None:
        """Two beliefs, each as a mean with a bar, along an axis of whole numbers."""
        ax.errorbar(means, [1, 0], xerr=[wide, narrow], fmt="ko", capsize=4)
        ax.set(xlabel=r"$\theta$", xticks=range(22), ylim=(-1, 2))
        ax.set_yticks([1, 0], ["before", "after"])

    return Variant(
        text=r"""Here is your Gaussian belief about $\theta$, before and after one measurement
        $y = \theta + \varepsilon$ with Gaussian noise. The means, and the bars of one standard
        deviation to each side, are whole numbers. What was $y$?""",
        picture=picture,
        answer=result,
        working=rf"""The belief went from ${means[0]} \pm {wide}$ to ${means[1]} \pm {narrow}$.
        Precisions add, so the measurement's is $1/{narrow}^2 - 1/{wide}^2 = {gained:.4g}$. The new
        mean is weighted by precision: ${means[1]}/{narrow}^2 = {means[0]}/{wide}^2 +
        {gained:.4g}\,y$.""",
        mistakes={
            "That is the posterior mean, which the prior holds back.": means[1],
            "The posterior lies halfway only if the two precisions are equal.": (
                2 * means[1] - means[0]
            ),
        },
    )


@problem(minutes=4)
def weigh_the_models(rng: Generator) -> Variant | None:
    """How sure is the evidence?"""
    best, gaps = -pick(rng, 20, 60), rng.permutation([0, *pick(rng, 0.5, 3, 0.5, size=4)])
    weights = np.exp(-gaps)

    def picture(ax: Axes) -> None:
        """The logarithm of the evidence for five models. Each lies on a grid of halves."""
        ax.plot(list("ABCDE"), best - gaps, "ko")
        ax.set(xlabel="model", ylabel="$\\ln P(y)$", yticks=best + np.arange(-7, 2) / 2)

    return Variant(
        text="""Five models were equally plausible before the experiment, and one of them is right.
        The natural logarithms of their evidences lie on the grid. What is now the probability, in
        percent, of the most probable model?""",
        picture=picture,
        answer=100 / weights.sum(),
        working=rf"""Probabilities are in proportion to the evidences. The logarithms lie
        {", ".join(f"{gap:g}" for gap in gaps)} below the highest, ${best}$. So the evidences are in
        the ratios {", ".join(f"{weight:.3f}" for weight in weights)}, whose sum is
        {weights.sum():.3f}. The best has one part of that.""",
        mistakes={
            "All the other models share in the probability, not only the runner-up.": (
                100 / np.sort(weights)[-2:].sum()
            ),
            r"These are logarithms of probabilities. Do not halve them as you would a $\chi^2$.": (
                100 / np.sqrt(weights).sum()
            ),
        },
    )
