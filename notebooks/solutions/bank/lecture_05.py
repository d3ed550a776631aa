"""Problems for lecture 05: the lasso."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=6)
def which_penalty(rng: Generator) -> Variant | None:
    """Which λ made this fit?"""
    sizes = rng.permutation(distinct(rng, 1, 9, 5))
    z, lam = sizes * rng.choice([-1, 1], 5), pick(rng, 2.2, 6.8, 0.2)
    active = sizes[sizes > lam]
    if not 2 <= len(active) <= 3:
        return None
    norm = round(np.sum(active - lam), 1)

    def picture(ax: Axes) -> None:
        """Five least-squares coefficients, as bars whose heights are whole numbers."""
        ax.bar(range(1, 6), z, color="0.5", width=0.5)
        ax.set(xlabel="feature", ylabel="least-squares coefficient", yticks=range(-9, 10))

    return Variant(
        text=rf"""Five features are uncorrelated and standardised, so that $X^\top X = nI$. The
        bars are their least-squares coefficients, which are whole numbers. The lasso, with the cost
        $\lVert y - X\theta\rVert^2/(2n) + \lambda\lVert\theta\rVert_1$, gives a fit with
        $\lVert\hat\theta\rVert_1 = {norm}$. What was $\lambda$?""",
        picture=picture,
        answer=lam,
        working=rf"""The lasso takes $\lambda$ off each size, and stops at zero. Try keeping the
        largest {len(active)}, of sizes {", ".join(map(str, active))}. Then
        ${active.sum()} - {len(active)}\lambda = {norm}$. That $\lambda$ is below these sizes, and
        no other size exceeds it, so the guess was right.""",
        mistakes={
            "A coefficient that has reached zero shrinks no further.": (sizes.sum() - norm) / 5,
            r"Ridge divides by $1 + \lambda$. The lasso subtracts.": sizes.sum() / norm - 1,
        },
    )


@problem(minutes=5)
def audit_a_solver(rng: Generator) -> Variant | None:
    """Has the solver finished?"""
    n, lam, mean_square = pick(rng, 20, 80, 20), pick(rng, 0.2, 0.6, 0.1), pick(rng, 2, 4)
    limit = round(n * lam)
    signs, order = rng.choice([-1, 1], 5), rng.permutation(5)
    theta = signs * np.array([0, 0, 0, *pick(rng, 0.5, 3, 0.5, size=2)]) + 0
    sizes = [limit + pick(rng, 6, 30), *pick(rng, 1, limit - 1, size=2), limit, limit]
    c = signs * sizes
    step = signs[0] * (sizes[0] / n - lam)
    rows = {"$j$": range(1, 6), r"$\theta_j$": theta[order], r"$c_j = X_j^\top r$": c[order]}
    return Variant(
        text=rf"""Coordinate descent is fitting the lasso to {n} rows, with $\lambda = {lam}$.
        The cost is $\lVert r\rVert^2/2n + \lambda\lVert\theta\rVert_1$, where $r$ is the residual.
        Every column has the mean square $X_j^\top X_j/n = {mean_square}$. It stops here.
        {table(rows)}
        One coefficient breaks its optimality condition. What value would a step of coordinate
        descent give to that coefficient?""",
        answer=step / mean_square,
        working=rf"""The limit is $n\lambda = {limit}$. The active features sit on it, but feature
        {order.argmin() + 1} is at zero with $c_j = {c[0]}$. For it, $z_j = c_j/n = {c[0] / n:.4g}$,
        and the step gives $S(z_j, \lambda)/m_j = {step:.4g}/{mean_square}$.""",
        mistakes={
            r"That is the least-squares step. Take $\lambda$ off first.": c[0] / n / mean_square,
            "Divide by the column's mean square.": step,
            r"Divide $c_j$ by $n$ before you compare it with $\lambda$.": (
                signs[0] * (sizes[0] - lam) / mean_square
            ),
        },
    )


@problem(minutes=4)
def undo_the_shrinking(rng: Generator) -> Variant | None:
    """Refit from the path."""
    first, second = pick(rng, 6, 10), pick(rng, 2, 5)
    height, other = pick(rng, 2, 6), pick(rng, 2, 8)
    alone = height * first / (first - second)
    end = height + pick(rng, -1, 3)
    # Outside these bounds, no pair of positively correlated features has this path.
    if not alone - other + 0.5 < end < alone or end == other:
        return None

    def picture(ax: Axes) -> None:
        """The lasso's path for two features. Its corners lie on a grid of whole numbers."""
        ax.plot(
            [0, second, first, 11],
            [end, height, 0, 0],
            "ko-",
            markevery=[0, 1, 2],
            label=r"$\theta_1$",
        )
        ax.plot([0, second, 11], [other, 0, 0], "ks--", markevery=[0, 1], label=r"$\theta_2$")
        ax.set(xlabel=r"$\lambda$", ylabel="coefficient", xticks=range(12), yticks=range(11))
        ax.legend()

    return Variant(
        text="""Here is the lasso's whole path for two correlated features, which are not
        standardised. The marked points have whole coordinates. You decide to keep only the feature
        that enters first, and to refit it alone by least squares. What coefficient do you get?""",
        picture=picture,
        answer=alone,
        working=rf"""Between two knots, the path is least squares on the active features, less a
        term in proportion to $\lambda$. So extend the stretch on which $\theta_1$ is alone to
        $\lambda = 0$. It runs from $({first}, 0)$ to $({second}, {height})$, and so arrives at
        ${height} \times {first}/{first - second}$. The path itself ends at $({end}, {other})$,
        which is least squares on both.""",
        mistakes={
            "That is least squares with both features in the model.": end,
            "That value is still shrunk by the penalty.": height,
            r"$\lambda_{\max}$ equals the coefficient only for a standardised feature.": first,
        },
    )
