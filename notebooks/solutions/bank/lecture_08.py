"""Problems for lecture 08: cross-validation."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=3)
def one_standard_error(rng: Generator) -> Variant | None:
    """Choose λ from the curve."""
    place, best, reach = np.arange(11), pick(rng, 2, 5), pick(rng, 2, 4)
    floor, error = pick(rng, 2, 6, 0.5), pick(rng, 0.6, 1.2, 0.1)
    # In standard errors above the least, so that no dot is near the deciding line.
    left = 0.55 * np.abs(best - place) ** 1.3
    right = np.interp(place - best, [0, 1, reach, reach + 1, 9], [0, 0.3, 0.7, 1.45, 6])
    cv = floor + error * np.where(place < best, left, right)
    errors = error * (1 + 0.05 * (place - best))
    lams = 2**place

    def picture(ax: Axes) -> None:
        """The cross-validation error at eleven values of λ, each with an error bar."""
        ax.errorbar(place, cv, errors, fmt="ko", capsize=3, markersize=4)
        ax.set(xlabel=r"$\lambda$", ylabel="cross-validation error")
        ax.set_xticks(place, lams)

    return Variant(
        text=r"""Ridge was cross-validated at eleven values of $\lambda$. Each bar reaches one
        standard error to either side. Which $\lambda$ does the one-standard-error rule choose?""",
        picture=picture,
        answer=lams[best + reach],
        working=rf"""The least error is {floor:g}, at $\lambda = {lams[best]}$, where the standard
        error is {error:g}. Draw a level line through the top of that bar, at {floor + error:.1f},
        and take the largest $\lambda$ whose dot is below it.""",
        mistakes={
            "That has the least error. The rule takes a simpler model.": lams[best],
            r"The simplest model has the largest $\lambda$, not the smallest.": lams[best - 1],
            "The dot must be under the line. Bars that overlap are not enough.": (
                lams[cv - errors < floor + error].max()
            ),
        },
    )


@problem(minutes=6)
def leave_one_out(rng: Generator) -> Variant | None:
    """Five refits for the price of one."""
    x = distinct(rng, 0, 12, 5)
    X = np.column_stack([np.ones(5), x])
    H = X @ np.linalg.pinv(X)
    r, h = np.round((np.eye(5) - H) @ rng.normal(0, 4, 5), 2) + 0, np.round(np.diag(H), 3)
    misses = r / (1 - h)
    if h.max() > 0.75 or r @ r < 10:
        return None
    return Variant(
        text=f"""A line with an intercept is fitted to five rows by least squares.
        {table({"$x_i$": x, "residual $r_i$": r, "leverage $h_i$": h})}
        What mean squared error would leave-one-out cross-validation report?""",
        answer=np.mean(misses**2),
        working=f"""Left out, each row is missed by $r_i/(1 - h_i)$, which gives
        ${", ".join(f"{miss:.2f}" for miss in misses)}$. Average their squares.""",
        mistakes={
            "That is the training error.": np.mean(r**2),
            "Square the whole miss, with its $1 - h_i$.": np.mean(r**2 / (1 - h)),
            "Each row has its own leverage. The mean leverage will not do.": np.mean(r**2) / 0.36,
        },
    )


@problem(minutes=4)
def judge_the_search(rng: Generator) -> Variant | None:
    """Which error should be reported?"""
    inner = np.array([rng.permutation(distinct(rng, 10, 30, 3)) for _ in range(3)])
    inner += pick(rng, 0, 25)
    outer = inner + pick(rng, -8, 22, size=(3, 3))
    winners = inner.argmin(axis=1)
    judged = outer[range(3), winners]
    rows = {"recipe": [f"{name}, {kind}" for kind in ("inner", "outer") for name in "ABC"]}
    rows |= {f"outer fold {m + 1}": [*inner[m], *outer[m]] for m in range(3)}
    return Variant(
        text=f"""You will choose among the recipes A, B and C by cross-validation. To judge that
        search, you make three outer folds of equal size. For each, "inner" is a recipe's
        cross-validation error within the other two folds, and "outer" is its error on the held-out
        fold, after a refit to those two.
        {table(rows)}
        What is the nested cross-validation error?""",
        answer=judged.mean(),
        working=f"""The inner errors choose {", ".join("ABC"[winner] for winner in winners)} in
        turn. The outer folds, which had no part in the choice, give those winners
        {", ".join(map(str, judged))}. Take the mean.""",
        mistakes={
            "The winners' inner errors made the choice, so they cannot judge it.": (
                inner.min(axis=1).mean()
            ),
            "You let each outer fold choose its own winner.": outer.min(axis=1).mean(),
        },
    )
