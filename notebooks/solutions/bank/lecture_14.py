"""Problems for lecture 14: gradient methods."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=5)
def read_the_zigzag(rng: Generator) -> Variant | None:
    """A better step from a bad run."""
    eta, start = pick(rng, 0.1, 0.9, 0.1), pick(rng, 8, 10)
    steep, flat = -pick(rng, 4, start - 1) / start, pick(rng, 2, start - 3) / start
    c_1, c_2 = (1 - steep) / eta, (1 - flat) / eta

    def picture(ax: Axes) -> None:
        """Two components of the error over five steps. One zigzags, and one falls smoothly."""
        steps = np.arange(6)
        ax.plot(steps, start * steep**steps, "ko-", label="along $v_1$")
        ax.plot(steps, start * flat**steps, "ks--", fillstyle="none", label="along $v_2$")
        ax.set(xlabel="step", ylabel="error", yticks=range(-10, 11, 2))
        ax.set_yticks(range(-10, 11), minor=True)
        ax.grid(which="minor", color="0.85", linewidth=0.6)
        ax.legend(loc="upper right", ncols=2)

    return Variant(
        text=rf"""Gradient descent with $\eta = {eta}$ fits two coefficients by least squares. The
        picture shows its error along the Hessian's eigenvectors. At the start, and after one step,
        both are whole numbers. Which fixed $\eta$ would converge fastest in the long run?""",
        picture=picture,
        answer=2 / (c_1 + c_2),
        working=rf"""Each step multiplies an error by $1 - \eta c_j$. These factors are
        ${steep * start:.0f}/{start}$ and ${flat * start:.0f}/{start}$, so $c_1 = {c_1:.4g}$ and
        $c_2 = {c_2:.4g}$. The best step is $2/(c_1 + c_2)$.""",
        mistakes={
            "That is the limit, at which the zigzag never dies.": 2 / c_1,
            "That step suits the steep direction alone.": 1 / c_1,
            "An error that changes sign has a negative factor.": 2 / ((1 + steep) / eta + c_2),
        },
    )


@problem(minutes=5)
def count_the_steps(rng: Generator) -> Variant | None:
    """How long will descent take?"""
    rho, digits = pick(rng, 0.95, 0.994, 0.002) * rng.choice([-1, 1]), pick(rng, 3, 8)
    kappa = (1 + abs(rho)) / (1 - abs(rho))
    return Variant(
        text=rf"""Two standardised features have the correlation ${rho}$. Plain gradient descent
        fits them by least squares, with $\eta = 1/c_1$, where $c_1$ is the greater curvature.
        About how many steps divide the error in $\theta$ along the flat direction by
        {10**digits:,}?""",
        answer=digits * np.log(10) * kappa,
        tolerance=0.05,
        working=rf"""The curvatures are $1 \pm {abs(rho)}$, so $\kappa = {kappa:.4g}$. Each step
        multiplies the flat error by $1 - 1/\kappa \approx e^{{-1/\kappa}}$. So a digit takes
        $2.3\,\kappa$ steps, and we need {digits} digits.""",
        mistakes={
            r"$\kappa$ steps divide the error by 2.7, not by 10.": digits * kappa,
            r"Only tuned momentum gets by with $\sqrt\kappa$.": digits * np.log(10) * kappa**0.5,
        },
    )


@problem(minutes=5)
def proximal_step(rng: Generator) -> Variant | None:
    """One proximal step."""
    theta, gradient = pick(rng, -1.5, 1.5, 0.1, size=4), pick(rng, -6, 6, size=4)
    eta, lam = pick(rng, 0.1, 0.3, 0.1), pick(rng, 2, 4)
    moved = np.round(theta - eta * gradient, 9) + 0
    sizes = np.maximum(np.abs(moved) - eta * lam, 0)
    if np.count_nonzero(sizes > 0.05) not in (2, 3):
        return None
    rows = {"$j$": range(1, 5), r"$\theta_j$": theta, r"$(\nabla C)_j$": gradient}
    return Variant(
        text=rf"""Proximal gradient descent is fitting the lasso, with $\eta = {eta}$ and
        $\lambda = {lam}$. Here are the coefficients, and the gradient of the squared-error term.
        {table(rows)}
        What is $\lVert\theta\rVert_1$ after one more step?""",
        answer=sizes.sum(),
        working=rf"""The gradient step gives $({", ".join(f"{value:g}" for value in moved)})$. Move
        each towards zero by $\eta\lambda = {eta * lam:.2g}$, and stop there. That leaves the sizes
        {", ".join(f"{size:.1f}" for size in sizes)}.""",
        mistakes={
            "Follow the gradient step with a soft threshold.": np.abs(moved).sum(),
            r"The threshold is $\eta\lambda$, not $\lambda$.": (
                np.maximum(np.abs(moved) - lam, 0).sum()
            ),
            "That is a subgradient step, which hops over zero.": (
                np.abs(moved - eta * lam * np.sign(theta)).sum()
            ),
        },
    )
