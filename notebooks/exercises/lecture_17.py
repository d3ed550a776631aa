"""Exercises for lecture 17, building and checking a model."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding
from lecturelib.datasets import galton_heights


@exercise(
    hint="Fit ln y to ln x. The slope is b, and the intercept is ln a.",
    cases=[
        (np.array([1.0, 4.0, 9.0]), np.array([3.0, 6.0, 9.0])),
        (np.array([0.5, 1.0, 2.0, 8.0]), np.array([30.0, 5.0, 2.0, 0.1])),
        (np.array([2.0, 10.0, 50.0, 400.0, 900.0]), np.array([1.0, 2.0, 15.0, 30.0, 120.0])),
    ],
    tolerance=1e-3,
)
def fit_power_law(x, y):
    b, ln_a = np.polyfit(np.log(x), np.log(y), 1)
    return np.exp(ln_a), b


@fit_power_law.mistake("The intercept is ln a. Return a itself.")
def _(x, y):
    a, b = fit_power_law(x, y)
    return np.log(a), b


@fit_power_law.mistake("np.exp undoes np.log, but not np.log10. Use one base throughout.")
def _(x, y):
    a, b = fit_power_law(x, y)
    return np.exp(np.log10(a)), b


@fit_power_law.mistake("This fits y = a exp(bx). A power law needs the logarithm of x too.")
def _(x, y):
    return fit_power_law(np.exp(x / x.max()), y) / np.array([1, x.max()])


@exercise(
    hint="Fit x, g and their product, with an intercept, and read the summary's last row.",
    cases=[
        (np.tile([0.0, 1, 2], 2), np.array([0.0, 2, 2, 3, 5, 9]), np.repeat([0.0, 1], 3)),
        (np.arange(7.0), np.array([1.0, 9, 4, 8, 5, 4, 9]), np.arange(7.0) % 2),
        (np.arange(8.0) ** 2, np.array([2.0, 1, 5, 7, 3, 6, 4, 9]), np.repeat([1.0, 0], [3, 5])),
    ],
    tolerance=1e-3,
)
def slope_difference(x, y, g):
    table = ll.fit_ols(np.column_stack([x, g, g * x]), y).summary()
    return table.estimates[3], table.standard_errors[3]  # row 0 is the intercept


def last_row(y, *columns):
    table = ll.fit_ols(np.column_stack(columns), y).summary()
    return table.estimates[-1], table.standard_errors[-1]


@slope_difference.mistake("Without g itself, both lines must share one intercept. Keep g too.")
def _(x, y, g):
    return last_row(y, x, g * x)


@slope_difference.mistake("This is the gap between two parallel lines. Add the column g * x.")
def _(x, y, g):
    return last_row(y, x, g)


@slope_difference.mistake("This is group 0 minus group 1. The baseline is the group with g = 0.")
def _(x, y, g):
    return slope_difference(x, y, 1 - g)


@slope_difference.mistake("This is the coefficient of g: the gap at x = 0. Read that of g * x.")
def _(x, y, g):
    return last_row(y, x, g * x, g)


@exercise(
    hint=(
        "A loop will do: np.delete(X, i, axis=0) leaves out row i. The fit without it has "
        "n − 1 − p degrees of freedom."
    ),
    cases=[
        (np.ones((4, 1)), np.array([1.0, 2, 3, 10])),
        (np.vander([0.0, 1, 2, 3, 9], 2), np.array([0.0, 2, 1, 3, -4])),
        (np.vander(np.arange(7.0), 3), np.array([1.0, 0, 2, 9, 4, 7, 12])),
    ],
    tolerance=1e-3,
)
def outlier_scores(X, y):
    n, p = X.shape
    H = X @ np.linalg.pinv(X)
    r, h = y - H @ y, np.diag(H)
    cost_without = r @ r - r**2 / (1 - h)  # what refitting without each row would leave
    noise_without = np.sqrt(cost_without / (n - 1 - p))
    return r / (noise_without * np.sqrt(1 - h))


@outlier_scores.mistake("This noise estimate includes row i, so an outlier inflates its own unit.")
def _(X, y):
    fit = ll.fit_ols(X, y, fit_intercept=False)
    return fit.residuals / (fit.summary().noise_std * np.sqrt(1 - fit.leverage))


@outlier_scores.mistake("A row of high leverage has a small residual. Divide by √(1 − hᵢ) too.")
def _(X, y):
    return outlier_scores(X, y) * np.sqrt(1 - np.diag(X @ np.linalg.pinv(X)))


@outlier_scores.mistake("The fit without row i has n − 1 rows, so divide its cost by n − 1 − p.")
def _(X, y):
    n, p = X.shape
    return outlier_scores(X, y) * np.sqrt((n - p) / (n - 1 - p))


def slope_holding(*fixed):
    children = galton_heights()
    children["male"] = children["sex"] == "male"
    return ll.fit_ols(children[["child_number", *fixed]], children["height"]).coef[0]


@finding(
    hint="Fit child_number, father, mother and an indicator for sex together.",
    tolerance=0.02,
)
def height_per_place():
    return slope_holding("male", "father", "mother")


@height_per_place.mistake("This is the slope of child number alone. Hold sex and parents fixed.")
def _():
    return slope_holding()


@height_per_place.mistake("Sons are listed before daughters, so add an indicator for sex.")
def _():
    return slope_holding("father", "mother")


@height_per_place.mistake("This holds only sex fixed. Add both parents' heights.")
def _():
    return slope_holding("male")


@height_per_place.mistake("Height falls down the list, so the change is negative.")
def _():
    return -slope_holding("male", "father", "mother")
