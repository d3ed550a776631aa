"""Problems for lecture 10: logistic regression."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import expit, logit

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=5)
def read_the_odds_ratio(rng: Generator) -> Variant | None:
    """An odds ratio from the curve."""
    x, chances = distinct(rng, 1, 11, 2), distinct(rng, 1, 9, 2) / 10
    more, gap = pick(rng, 2, 5), x[1] - x[0]
    slope = (logit(chances[1]) - logit(chances[0])) / gap
    if gap < 3 or gap == more or slope < 0.25:
        return None

    def picture(ax: Axes) -> None:
        """A rising logistic curve, with two marked points that lie on the grid."""
        ax.plot(x, chances, "ko")
        doses = np.linspace(0, 12, 100)
        ax.plot(doses, expit(logit(chances[0]) + slope * (doses - x[0])), "k-")
        ax.set(xlabel="dose (mg)", ylabel=r"probability, $\pi$")
        ax.set(xticks=range(13), yticks=np.arange(11) / 10)

    return Variant(
        text=f"""The curve is a logistic fit of the probability that a drug works. The two dots lie
        exactly on the grid. By what factor do {more} mg more multiply the odds that it works?""",
        picture=picture,
        answer=np.exp(more * slope),
        working=rf"""At {x[0]} and {x[1]} mg the probabilities are {chances[0]} and {chances[1]},
        whose logits are ${logit(chances[0]):.3f}$ and ${logit(chances[1]):.3f}$. The logit is a
        straight line, with the slope $\theta_1 = {slope:.4f}$. The factor is
        $e^{{{more}\theta_1}}$.""",
        mistakes={
            "That is the change in the logit. Exponentiate it.": more * slope,
            "Odds ratios multiply: raise the ratio for 1 mg to a power.": more * np.exp(slope),
            r"Use the odds, $\pi/(1 - \pi)$, and not the probabilities.": (
                (chances[1] / chances[0]) ** (more / gap)
            ),
        },
    )


@problem(minutes=6)
def one_newton_step(rng: Generator) -> Variant | None:
    """One step of Newton's method."""
    x, y, lam = distinct(rng, -4, 5, 5), pick(rng, 0, 1, size=5), pick(rng, 1, 5)
    gradient, curvature = x @ (0.5 - y), x @ x / 4
    if np.ptp(y) == 0:
        return None
    return Variant(
        text=rf"""The model $\pi = g(\theta x)$ has the logistic function $g$, and no intercept.
        Its cost is the summed log-loss plus $\lambda\theta^2/2$, with $\lambda = {lam}$.
        {table({"$x$": x, "$y$": y})}
        Start from zero, and take one full step of Newton's method. What is $\theta$ then?""",
        answer=-gradient / (curvature + lam),
        working=rf"""At the start every $\pi_i = 1/2$, and every row weight is $1/4$. The gradient
        is $\sum_i x_i(\pi_i - y_i) = {gradient:g}$, and the Hessian is
        $\sum_i x_i^2/4 + \lambda = {curvature + lam:g}$. The step is minus their ratio.""",
        mistakes={
            r"The Hessian has the row weights $\pi_i(1 - \pi_i)$.": -gradient / (x @ x + lam),
            "The penalty has no slope at zero, but it has curvature.": -gradient / curvature,
            "Step against the gradient.": gradient / (curvature + lam),
        },
    )


@problem(minutes=6)
def cautious_risk(rng: Generator) -> Variant | None:
    """A cautious estimate of a risk."""
    percent, more = pick(rng, 10, 40, 5), pick(rng, 2, 5)
    slope, error = pick(rng, 0.35, 0.7, 0.05), pick(rng, 0.08, 0.16, 0.01)
    low, start = slope - 1.96 * error, logit(percent / 100)
    return Variant(
        text=f"""In a large study, a logistic model of a pump's failure gives its age the
        coefficient {slope} per year, with a standard error of {error}. Take it as known that one
        pump has a risk of {percent}%. Another is the same, but {more} years older. What is its
        risk, in percent, if the coefficient is at the lower end of its 95% interval?""",
        answer=100 * expit(start + more * low),
        working=rf"""The lower end is ${slope} - 1.96 \times {error} = {low:.4f}$. The first pump's
        logit is ${start:.4f}$. Add ${more} \times {low:.4f}$ to get
        $z = {start + more * low:.4f}$, and the risk is $1/(1 + e^{{-z}})$.""",
        mistakes={
            "An odds ratio multiplies the odds, not the probability.": percent * np.exp(more * low),
            "That uses the estimate itself.": 100 * expit(start + more * slope),
            "A 95% interval reaches 1.96 standard errors.": (
                100 * expit(start + more * (slope - error))
            ),
        },
    )
