"""Problems for lecture 06: scaling and the intercept."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=6)
def same_fit_in_raw_units(rng: Generator) -> Variant | None:
    """The same fit without scaling."""
    x, lam = distinct(rng, 2, 24, 4), pick(rng, 0.2, 0.9, 0.1)
    method, power = [("the lasso", 1), ("ridge", 2)][pick(rng, 0, 1)]
    s, raised = x.std(), "^2" * (power == 2)
    return Variant(
        text=rf"""The only feature of a table has the values {", ".join(map(str, x))} mm. You
        standardise it, dividing by $n$ in the variance, and fit {method} with a free intercept and
        $\lambda = {lam}$. A colleague fits {method} to the raw millimetres.
        Which $\lambda$ gives her the same predictions as yours?""",
        answer=lam * s**power,
        working=rf"""The mean is {x.mean():g} and the standard deviation is $s = {s:.4g}$. The same
        line has your slope $\beta$ and her slope $\theta = \beta/s$. Your penalty is
        ${lam}\,\lvert\beta\rvert{raised} = {lam}\,s{raised}\,\lvert\theta\rvert{raised}$, so she
        needs ${lam}\,s{raised}$.""",
        mistakes={
            "A penalty depends on the units.": lam,
            "Her slope is the smaller, so she needs the larger penalty.": lam / s**power,
            "Ridge's penalty goes with $s^2$, and the lasso's with $s$.": lam * s ** (3 - power),
        },
    )


@problem(minutes=4)
def scale_a_new_row(rng: Generator) -> Variant | None:
    """Predict a new row."""
    train, test = distinct(rng, 2, 14, 5), distinct(rng, 8, 20, 3)
    intercept, slope = pick(rng, 10, 40), pick(rng, 20, 60, 5)

    def predict(rows: np.ndarray) -> float:
        return intercept + slope * (test[1] - rows.min()) / np.ptp(rows)

    def picture(ax: Axes) -> None:
        """Five training values and three test values of the feature, along one axis."""
        ax.plot(train, np.ones(5), "ko")
        ax.plot(test, np.zeros(3), "ks")
        ax.set(xlabel="$x$", xticks=range(21), ylim=(-1, 2))
        ax.set_yticks([0, 1], ["test rows", "training rows"])

    return Variant(
        text=rf"""A pipeline applies min-max scaling to its one feature $x$, which gives $z$, and
        then fits a line. Trained on the rows in the picture, it found
        $\hat y = {intercept} + {slope}z$. All the $x$ are whole numbers. The three test rows are
        passed to it together. What does it predict for the middle one?""",
        picture=picture,
        answer=predict(train),
        working=rf"""The scaling is part of the model, and comes from the training rows alone. They
        run from {train[0]} to {train[-1]}, so $x = {test[1]}$ becomes
        $z = ({test[1]} - {train[0]})/{np.ptp(train)}$, whether or not that exceeds 1.
        Put it into the line.""",
        mistakes={
            "You scaled the test rows by their own range.": predict(test),
            "The test rows have no part in the scaling.": predict(np.append(train, test)),
            "The line takes $z$, not $x$.": intercept + slope * test[1],
        },
    )


@problem(minutes=8)
def free_the_intercept(rng: Generator) -> Variant | None:
    """Ridge with a free intercept."""
    x, lam = distinct(rng, 1, 9, 4), pick(rng, 5, 30, 5)
    y = pick(rng, 10, 30) + pick(rng, 3, 6) * x + pick(rng, -3, 3, size=4)
    centred = x - x.mean()
    slope = centred @ y / (centred @ centred + lam)
    X = np.column_stack([np.ones(4), x])
    return Variant(
        text=rf"""Fit a line to these four rows by minimising
        $\sum_i(y_i - \theta_0 - \theta_1x_i)^2 + \lambda\theta_1^2$, with $\lambda = {lam}$.
        {table({"$x$": x, "$y$": y})}
        What does it predict at $x = 0$?""",
        answer=y.mean() - x.mean() * slope,
        working=rf"""Centre on $\bar x = {x.mean():g}$ and $\bar y = {y.mean():g}$. The slope is
        $x_c^\top y_c/(x_c^\top x_c + \lambda) = {centred @ y:g}/({centred @ centred:g} + {lam})
        = {slope:.4g}$. The line passes through the point of means, so
        $\hat\theta_0 = \bar y - \bar x\hat\theta_1$.""",
        mistakes={
            r"That is the prediction at $\bar x$.": y.mean(),
            "You penalised the intercept too.": (
                np.linalg.solve(X.T @ X + lam * np.eye(2), X.T @ y)[0]
            ),
            "That is the least-squares intercept. It changes when the slope shrinks.": (
                y.mean() - x.mean() * (centred @ y) / (centred @ centred)
            ),
        },
    )
