"""Problems for lecture 17: building and checking a model."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=5)
def read_an_interaction(rng: Generator) -> Variant | None:
    """Two power laws in one fit."""
    theta = [pick(rng, 1, 3, 0.1), pick(rng, 0.6, 0.9, 0.05), pick(rng, 0.3, 1.2, 0.1)]
    theta.append(pick(rng, 0.1, 0.3, 0.05) * rng.choice([-1, 1]))
    mass = pick(rng, 4, 20, 2)
    gap = theta[2] + theta[3] * np.log(mass)
    columns = ["intercept", r"$\ln x$", "$g$", r"$g\ln x$"]
    return Variant(
        text=rf"""Animals' daily food $y$ is fitted to their mass $x$, in kg. The target is $\ln y$,
        and the indicator $g$ is 1 for a bird and 0 for a mammal.
        {table({"column": columns, "coefficient": theta})}
        At a mass of {mass} kg, what is the fitted $y$ of a bird divided by that of a mammal?""",
        answer=np.exp(gap),
        working=rf"""Subtract the mammal's $\ln y$ from the bird's. Only the columns with $g$ are
        left: ${theta[2]} + ({theta[3]})\ln {mass} = {gap:.4f}$. Exponentiate.""",
        mistakes={
            r"The coefficient of $g$ is the gap only where $\ln x = 0$.": np.exp(theta[2]),
            "That is the difference of the logarithms.": gap,
            "The logarithms are natural ones.": np.exp(theta[2] + theta[3] * np.log10(mass)),
        },
    )


@problem(minutes=7)
def deciding_row(rng: Generator) -> Variant | None:
    """Which row decides?"""
    p, noise = pick(rng, 4, 6), pick(rng, 2, 4)
    h = distinct(rng, 1, 8, 4) / 10
    r = distinct(rng, 1, 8, 4)[::-1] * rng.choice([-1, 1], 4)
    cook = h * (r / (1 - h)) ** 2 / (p * noise**2)
    row = cook.argmax()
    if not 0.5 < cook[row] < 9:
        return None

    def picture(ax: Axes) -> None:
        """The residuals of four rows against their leverages. All four points lie on the grid."""
        ax.plot(h, r, "ko")
        ax.set(xlabel="leverage, $h_i$", ylabel="residual, $r_i$")
        ax.set(xticks=np.arange(10) / 10, yticks=range(-9, 10))

    return Variant(
        text=rf"""A least-squares fit to a large table has {p} coefficients, counting the intercept,
        and $\hat\sigma_\varepsilon = {noise}$. Four suspicious rows are shown, and lie on the grid.
        What is the largest of their Cook's distances?""",
        picture=picture,
        answer=cook[row],
        working=rf"""A row's left-out miss is $d_i = r_i/(1 - h_i)$, and
        $D_i = h_id_i^2/(p\hat\sigma_\varepsilon^2)$. From left to right, with the residuals
        ${", ".join(map(str, r))}$, that gives {", ".join(f"{each:.3g}" for each in cook)}.""",
        mistakes={
            "That row has the largest residual, but little leverage.": cook[0],
            "Use the left-out miss, not the residual.": np.max(cook * (1 - h) ** 2),
            "Divide by the number of coefficients.": cook[row] * p,
        },
    )


@problem(minutes=5)
def what_to_hold_fixed(rng: Generator) -> Variant | None:
    """Which fit answers the question?"""
    confounder, mediator, collider = rng.permutation(list("ABC"))
    strengths = pick(rng, 0.5, 2, 0.5, size=7) * rng.choice([-1, 1], 7)
    arrows = [(confounder, "x"), (confounder, "y"), ("x", mediator), (mediator, "y"), ("x", "y")]
    arrows += [("x", collider), ("y", collider)]
    # Each variable is a weighted sum of its causes, plus noise of variance 1.
    names, causes = "xyABC", np.zeros((5, 5))
    for (cause, effect), strength in zip(arrows, strengths, strict=True):
        causes[names.index(effect), names.index(cause)] = strength
    mixing = np.linalg.inv(np.eye(5) - causes)
    covariance, slopes = mixing @ mixing.T, {}
    for held in ["", "A", "B", "C", "AB", "AC", "BC", "ABC"]:
        used = [names.index(name) for name in "x" + held]
        slope = np.linalg.solve(covariance[np.ix_(used, used)], covariance[used, 1])[0]
        slopes[held] = round(slope, 2) + 0
    more = pick(rng, 2, 6)
    places = {"x": (0, 0), "y": (4, 0), "A": (2, 2), "B": (2, 1), "C": (2, -1.3)}

    def picture(ax: Axes) -> None:
        """A diagram of x, y and the variables A, B and C, with arrows from cause to effect."""
        for name, place in places.items():
            ax.text(*place, f"${name}$", ha="center", va="center", fontsize=14)
        style = {"arrowstyle": "-|>", "shrinkA": 12, "shrinkB": 20, "mutation_scale": 16}
        for cause, effect in arrows:
            ax.annotate("", places[effect], places[cause], arrowprops=style)
        ax.set(xlim=(-0.5, 4.5), ylim=(-1.6, 2.3))
        ax.set_axis_off()

    columns = [", ".join(held) or "none" for held in slopes]
    return Variant(
        text=f"""The arrows run from cause to effect, and all the effects are linear. From a very
        large survey, $y$ is fitted to $x$ and to each choice of further columns.
        {table({"further columns": columns, "coefficient of $x$": slopes.values()})}
        You step in, raise $x$ by {more}, and let all its effects follow.
        By how much does $y$ change, on average?""",
        picture=picture,
        answer=more * slopes[confounder],
        working=rf"""{confounder} causes both $x$ and $y$, so hold it fixed. {mediator} is a
        mediator and {collider} a collider, so leave them out. The change is
        ${more} \times ({slopes[confounder]:g})$.""",
        mistakes={
            f"That fit credits $x$ with the effect of the confounder, {confounder}.": (
                more * slopes[""]
            ),
            f"Holding {mediator} fixed leaves out the part of the effect that passes through it.": (
                more * slopes["".join(sorted(confounder + mediator))]
            ),
            "More columns are not safer: you held a mediator and a collider fixed.": (
                more * slopes["ABC"]
            ),
        },
    )
