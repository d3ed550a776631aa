"""Problems for lecture 19: curves and counts."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=10)
def gauss_newton_step(rng: Generator) -> Variant | None:
    """One step of Gauss–Newton."""
    height, guess, t = pick(rng, 40, 100, 10), pick(rng, 2, 4), distinct(rng, 1, 6, 3)
    y = np.rint(height * np.exp(-t / (guess * rng.uniform(1.3, 2.2))) + rng.normal(0, 1.5, 3))
    f = height * np.exp(-t / guess)
    J, r = f * t / guess**2, y - f
    step = J @ r / (J @ J)
    return Variant(
        text=rf"""You fit $f = a\,e^{{-t/\tau}}$ to these readings by least squares. The height
        $a = {height}$ is known, so $\tau$ is the only parameter.
        {table({"$t$": t, "$y$": y})}
        Start from $\tau = {guess}$, and take one full Gauss–Newton step. What is $\tau$ then?""",
        answer=guess + step,
        working=rf"""The residuals are ${", ".join(f"{each:.2f}" for each in r)}$. The Jacobian is
        the one column $\partial f/\partial\tau = ft/\tau^2$, which is
        ${", ".join(f"{each:.3f}" for each in J)}$. The step is $J^\top r/J^\top J = {step:.4g}$.
        Add it to {guess}.""",
        mistakes={
            "That is the step. Add it to the start.": step,
            r"A longer lifetime raises the curve, so $\partial f/\partial\tau$ is positive.": (
                guess - step
            ),
            r"The derivative of $-t/\tau$ is $t/\tau^2$, not $t/\tau$.": guess + step / guess,
        },
    )


@problem(minutes=3)
def read_the_profile(rng: Generator) -> Variant | None:
    """How long could the lifetime be?"""
    best, least = pick(rng, 2, 4, 0.5), pick(rng, 15, 45)
    upper = pick(rng, 4, 8.5, 0.25)
    if not 1.7 < upper / best < 2.4:
        return None
    rate_error = (1 / best - 1 / upper) / 1.96  # the profile is a parabola in 1/τ
    lower = 1 / (1 / best + 1.96 * rate_error)

    def picture(ax: Axes) -> None:
        """The profile of χ² against the lifetime: steep on the left, and gentle on the right."""
        tau = np.linspace(0.8, 10, 400)
        ax.plot(tau, least + ((1 / tau - 1 / best) / rate_error) ** 2, "k-")
        ax.set(xlabel=r"lifetime, $\tau$ (s)", ylabel=r"least $\chi^2$", xticks=range(11))
        ax.set(xlim=(0, 10), ylim=(least - 0.5, least + 6), yticks=range(least, least + 7))
        ax.minorticks_on()
        ax.grid(which="minor", color="0.85", linewidth=0.6)

    return Variant(
        text=r"""The lifetime of a decay was held at each value in turn, and the other parameters
        were refitted. What is the upper end of its 95% profile interval, in s?""",
        picture=picture,
        answer=upper,
        tolerance=0.05,
        working=rf"""The least $\chi^2$ is {least}, at {best:g} s. The interval holds every lifetime
        at which it has risen by less than $1.96^2 = 3.84$, to {least + 3.84:.2f}. That is from
        {lower:.2f} to {upper:g} s.""",
        mistakes={
            "A rise of 1 marks one error bar, or 68%.": 1 / (1 / best - rate_error),
            "That is the lower end.": lower,
        },
    )


@problem(minutes=7)
def compare_two_curves(rng: Generator) -> Variant | None:
    """Which curve do the counts prefer?"""
    first = np.array([pick(rng, 8, 12), pick(rng, 4, 6), pick(rng, 2, 3), pick(rng, 1.5, 2, 0.5)])
    second = np.array([pick(rng, 13, 18), pick(rng, 3, 7), 1, pick(rng, 0.2, 0.6, 0.2)])
    y = np.array([pick(rng, 7, 19), pick(rng, 2, 8), pick(rng, 1, 4), 0])
    terms = 2 * (first - second - y * np.log(first / second))
    if abs(terms.sum()) < 1:
        return None
    rows = {"bin": range(1, 5), "counts": y, "curve A expects": first, "curve B expects": second}
    return Variant(
        text=rf"""Two curves are proposed for a histogram of independent events.
        {table(rows)}
        Use the cost that suits counts, $C = -2\ln(\text{{likelihood}})$.
        What is the cost of curve A minus that of curve B?""",
        answer=terms.sum(),
        working=rf"""For Poisson counts, $C = 2\sum_i(f_i - y_i\ln f_i)$ plus a constant. In each
        bin, A's term minus B's is ${", ".join(f"{term:.3f}" for term in terms)}$. Add them.
        The counts prefer curve {"B" if terms.sum() > 0 else "A"}, which has the lower cost.""",
        mistakes={
            "An empty bin counts too: it adds $2f_i$.": terms[:3].sum(),
            "The cost is twice the negative logarithm.": terms.sum() / 2,
            r"That is $\chi^2$ with errors of $\sqrt N$, which favours a curve that is too low.": (
                np.sum(((y - first) ** 2 - (y - second) ** 2) / np.maximum(y, 1))
            ),
        },
    )
