"""Exercises for lecture 18, errors that are not independent, and errors in x."""

import numpy as np

from lecturelib.classroom import exercise, finding


@exercise(
    hint="Keep len(t) // size whole batches, reshape(-1, size), and take the mean of each row.",
    cases=[
        (np.arange(6.0), np.array([1.0, 3.0, 2.0, 4.0, 6.0, 8.0]), 2),
        (np.arange(14.0), np.sqrt(np.arange(14.0)), 3),
        (np.linspace(0, 5, 43), np.sin(np.linspace(0, 5, 43)), 5),
    ],
)
def trend_of_batches(t, y, size):
    kept = len(t) // size * size
    t_means = t[:kept].reshape(-1, size).mean(axis=1)
    y_means = y[:kept].reshape(-1, size).mean(axis=1)
    centred = t_means - t_means.mean()
    slope = centred @ y_means / (centred @ centred)
    r = y_means - y_means.mean() - slope * centred
    return slope, np.sqrt(r @ r / (len(r) - 2) / (centred @ centred))


@trend_of_batches.mistake("This is the fit to all the rows. Fit the means of the batches.")
def _(t, y, size):
    return trend_of_batches(t, y, 1)


@trend_of_batches.mistake("The means' residuals already show the gain. Do not divide by √size.")
def _(t, y, size):
    slope, error = trend_of_batches(t, y, size)
    return slope, error / np.sqrt(size)


@trend_of_batches.mistake("You take one row from each batch. Average all of its rows.")
def _(t, y, size):
    kept = len(t) // size * size
    return trend_of_batches(t[:kept:size], y[:kept:size], 1)


@exercise(
    hint="Var(x) = Var(x*) + σₓ², so the slope is Cov(x, y)/(Var(x) − σₓ²).",
    cases=[
        (np.array([0.0, 2.0, 4.0]), np.array([1.0, 4.0, 7.0]), 0.5),
        (np.array([1.0, 2.5, 2.0, 5.0]), np.array([9.0, 6.0, 5.0, 1.0]), 0.8),
        (np.array([10.0, 30.0, 20.0, 60.0, 45.0]), np.array([1.0, 2.0, 2.5, 5.0, 3.0]), 7.0),
    ],
)
def unflattened_slope(x, y, sigma_x):
    covariance = np.cov(x, y)
    return covariance[0, 1] / (covariance[0, 0] - sigma_x**2)


@unflattened_slope.mistake("This is the least-squares slope, which is still too flat.")
def _(x, y, sigma_x):
    return unflattened_slope(x, y, 0)


@unflattened_slope.mistake("The variance of the recorded x includes σₓ² already. Subtract it.")
def _(x, y, sigma_x):
    return unflattened_slope(x, y, 0) * (1 + sigma_x**2 / x.var(ddof=1))


@unflattened_slope.mistake("You flatten the slope a second time. Divide by the factor.")
def _(x, y, sigma_x):
    return unflattened_slope(x, y, 0) * (1 - sigma_x**2 / x.var(ddof=1))


@unflattened_slope.mistake("np.var divides by n, unless you pass ddof=1.")
def _(x, y, sigma_x):
    return unflattened_slope(x, y, 0) / (1 - sigma_x**2 / x.var())


@exercise(
    hint="ρᵢ = exp(−gap/τ), and the kick has variance 1 − ρᵢ². The first value is white already.",
    cases=[
        (np.array([0.0, 1.0, 3.0]), np.array([1.0, 2.0, 0.5]), 2.0),
        (np.array([0.0, 0.1, 0.2, 9.0]), np.array([-1.0, -0.8, -1.1, 0.7]), 0.5),
        (np.array([2.0, 5.0, 6.0, 10.0, 11.0]), np.array([0.3, 1.0, 1.2, -0.4, 0.0]), 10.0),
    ],
)
def whiten_with_gaps(t, values, tau):
    rho = np.exp(-np.diff(t) / tau)
    kicks = values[1:] - rho * values[:-1]
    return np.append(values[0], kicks / np.sqrt(1 - rho**2))


def kick_sizes(t, tau):
    return np.append(1, np.sqrt(1 - np.exp(-2 * np.diff(t) / tau)))


@whiten_with_gaps.mistake("A short gap leaves a small kick. Divide each by √(1 − ρᵢ²).")
def _(t, values, tau):
    return whiten_with_gaps(t, values, tau) * kick_sizes(t, tau)


@whiten_with_gaps.mistake("1 − ρᵢ² is the variance of a kick. Divide by its square root.")
def _(t, values, tau):
    return whiten_with_gaps(t, values, tau) / kick_sizes(t, tau)


@whiten_with_gaps.mistake("You use one ρ for all the rows. Each gap has its own.")
def _(t, values, tau):
    return whiten_with_gaps(np.linspace(t[0], t[-1], len(t)), values, tau)


def meter_readings():
    return np.random.default_rng(18).normal(12.6, 0.5, 100)


@finding(hint="The calibration error is 10% of the voltage, which is the same for every reading.")
def voltage_error():
    volts = meter_readings()
    return np.sqrt(0.5**2 / len(volts) + (0.1 * volts.mean()) ** 2)


@voltage_error.mistake("This is your colleague's error. Build the matrix from the fitted value.")
def _():
    volts = meter_readings()
    matrix = 0.5**2 * np.eye(len(volts)) + 0.1**2 * np.outer(volts, volts)
    return np.linalg.inv(matrix).sum() ** -0.5


@voltage_error.mistake("The calibration error is shared, so it does not average away.")
def _():
    volts = meter_readings()
    return np.hypot(0.5, 0.1 * volts.mean()) / np.sqrt(len(volts))


@voltage_error.mistake("This is the noise alone. The calibration is uncertain too.")
def _():
    return 0.5 / np.sqrt(len(meter_readings()))


@voltage_error.mistake("The noise is independent, so its share shrinks with 100 readings.")
def _():
    return np.hypot(0.5, 0.1 * meter_readings().mean())
