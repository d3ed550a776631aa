"""Exercises for lecture 13, measurements with error bars."""

import numpy as np

from lecturelib.classroom import exercise, finding

LINE = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 6.0]])


@exercise(
    hint="The weights are 1/σ². Then s² = χ²/(n − 1), and the factor is max(1, s).",
    cases=[
        (np.array([10.0, 20.0]), np.array([1.0, 2.0])),
        (np.array([5.0, 5.2, 4.9]), np.array([0.5, 1.0, 0.4])),
        (np.array([1.0, 4.0, 2.0, 7.0]), np.array([0.5, 1.0, 2.0, 1.5])),
    ],
)
def world_average(y, sigma):
    weights = 1 / sigma**2
    mean = weights @ y / weights.sum()
    scale = np.sqrt(weights @ (y - mean) ** 2 / (len(y) - 1))
    return mean, max(1, scale) / np.sqrt(weights.sum())


def average_with(y, sigma, factor):
    """The weighted mean, with its error multiplied by factor(χ²)."""
    mean = np.average(y, weights=sigma**-2)
    return mean, factor(np.sum(((y - mean) / sigma) ** 2)) / np.sqrt(np.sum(sigma**-2))


@world_average.mistake("The weights are 1/σ², not 1/σ.")
def _(y, sigma):
    return world_average(y, np.sqrt(sigma))


@world_average.mistake("The error is not scaled. Multiply it by s = √(χ²/ν) when s > 1.")
def _(y, sigma):
    return average_with(y, sigma, lambda chi2: 1)


@world_average.mistake("You shrink the error when s < 1. Multiply it by max(1, s).")
def _(y, sigma):
    return average_with(y, sigma, lambda chi2: np.sqrt(chi2 / (len(y) - 1)))


@world_average.mistake("Fitting the mean uses one degree of freedom, so ν is n − 1 and not n.")
def _(y, sigma):
    return average_with(y, sigma, lambda chi2: max(1, np.sqrt(chi2 / len(y))))


@world_average.mistake("χ²/ν is the factor for the variance. The error takes its square root.")
def _(y, sigma):
    return average_with(y, sigma, lambda chi2: max(1, chi2 / (len(y) - 1)))


@exercise(
    hint="The gradient of −θ₀/θ₁ is g = (−1/θ₁, θ₀/θ₁²). Use the whole covariance matrix.",
    cases=[
        (np.array([1.0, 2.0, 3.0]), np.array([4.0, 6.5, 8.0]), np.array([0.1, 0.2, 0.1])),
        (
            np.array([0.0, 20.0, 60.0, 100.0]),
            np.array([93.0, 100.4, 113.3, 127.5]),
            np.array([0.2, 0.2, 0.4, 0.5]),
        ),
        (np.array([2.0, 4.0, 5.0, 9.0]), np.array([3.0, 1.5, 0.0, -4.0]), np.full(4, 0.5)),
    ],
)
def zero_crossing(x, y, sigma):
    X_white = np.column_stack([np.ones(len(x)), x]) / sigma[:, None]
    covariance = np.linalg.inv(X_white.T @ X_white)
    intercept, slope = covariance @ X_white.T @ (y / sigma)
    g = np.array([-1 / slope, intercept / slope**2])
    return -intercept / slope, np.sqrt(g @ covariance @ g)


def crossing_with(x, y, sigma, change, cov="unscaled"):
    """The crossing, with each entry of the covariance multiplied by that of `change`."""
    (slope, intercept), covariance = np.polyfit(x, y, 1, w=1 / sigma, cov=cov)
    g = np.array([intercept / slope**2, -1 / slope])
    return -intercept / slope, np.sqrt(g @ (covariance * change) @ g)


@zero_crossing.mistake(
    "You treat the errors of the intercept and the slope as independent. They are correlated, "
    "so keep the off-diagonal entries of the covariance."
)
def _(x, y, sigma):
    return crossing_with(x, y, sigma, np.eye(2))


@zero_crossing.mistake("One entry of the gradient has the wrong sign: g = (−1/θ₁, θ₀/θ₁²).")
def _(x, y, sigma):
    return crossing_with(x, y, sigma, 2 * np.eye(2) - 1)


@zero_crossing.mistake(
    "Your covariance is rescaled by the residuals. Take the error bars as known."
)
def _(x, y, sigma):
    return crossing_with(x, y, sigma, 1, cov=True)


@zero_crossing.mistake("That is the variance. Return its square root.")
def _(x, y, sigma):
    crossing, error = zero_crossing(x, y, sigma)
    return crossing, error**2


@exercise(
    hint="The pulls have covariance (I − H)(I − H)ᵀ = I − H, so pull i has variance 1 − hᵢ.",
    cases=[
        (np.ones((2, 1)), np.array([1.0, 6.0]), np.array([3.0, 4.0])),
        (LINE, np.array([0.0, 1.0, 2.0, 1.0]), np.full(4, 0.5)),
        (LINE, np.array([2.0, -1.0, 3.0, 8.0]), np.array([1.0, 2.0, 0.5, 1.5])),
    ],
)
def standardised_pulls(X, y, sigma):
    X_white, y_white = X / sigma[:, None], y / sigma
    H = X_white @ np.linalg.solve(X_white.T @ X_white, X_white.T)
    return (y_white - H @ y_white) / np.sqrt(1 - np.diag(H))


def unexplained(X):
    """1 − hᵢ for each row of X."""
    return 1 - np.diag(X @ np.linalg.pinv(X))


@standardised_pulls.mistake("These are the plain pulls. Divide each by √(1 − hᵢ).")
def _(X, y, sigma):
    return standardised_pulls(X, y, sigma) * np.sqrt(unexplained(X / sigma[:, None]))


@standardised_pulls.mistake("1 − hᵢ is the variance of a pull. Divide by its square root.")
def _(X, y, sigma):
    return standardised_pulls(X, y, sigma) / np.sqrt(unexplained(X / sigma[:, None]))


@standardised_pulls.mistake("Take the leverages from the whitened X: a precise point has more.")
def _(X, y, sigma):
    ratio = unexplained(X / sigma[:, None]) / unexplained(X)
    return standardised_pulls(X, y, sigma) * np.sqrt(ratio)


def counter_readings():
    return np.random.default_rng(104).poisson(50, 1000)


@finding(
    hint="Every minute has the same true rate. Should their error bars really differ?",
    tolerance=3e-4,
)
def geiger_rate():
    return counter_readings().mean()


@geiger_rate.mistake(
    "This is the manual's answer. Which counts get the most weight when the error bar is √y?"
)
def _():
    return 1 / np.mean(1 / counter_readings())


@geiger_rate.mistake("Blocks of ten minutes make the bias smaller. Which weights remove it?")
def _():
    return 0.1 / np.mean(1 / counter_readings().reshape(-1, 10).sum(axis=1))


@geiger_rate.mistake("This is the rate on the certificate. Estimate it from the counts.")
def _():
    return 50.0
