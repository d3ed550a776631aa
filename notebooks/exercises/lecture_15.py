"""Exercises for lecture 15, the Bayesian view."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding

TILTED = np.array([[2.0, -0.8], [-0.8, 0.5]])
THREE = np.array([[1.0, 0.3, 0.0], [0.3, 2.0, -0.5], [0.0, -0.5, 0.7]])
TALL = np.array([[1.0, 2.0, 0.5], [2.0, -1.0, 0.0], [0.0, 1.0, -1.0], [3.0, 1.0, 0.5]])


@exercise(
    hint="The precision S⁻¹ gains xxᵀ/noise², and the vector S⁻¹m gains xy/noise².",
    cases=[
        (np.array([2.0]), np.array([[4.0]]), np.array([1.0]), 6.0, 2.0),
        (np.array([0.5, 1.0]), TILTED, np.array([1.0, 2.0]), 4.0, 0.5),
        (np.array([2.0, 0.0, -1.0]), THREE, np.array([1.0, -1.0, 3.0]), 1.0, 1.5),
    ],
)
def absorb_measurement(m, S, x, y, noise):
    precision = np.linalg.inv(S)
    S_new = np.linalg.inv(precision + np.outer(x, x) / noise**2)
    return S_new @ (precision @ m + x * y / noise**2), S_new


@absorb_measurement.mistake("The old mean is forgotten. Add S⁻¹m to xy/noise² before you solve.")
def _(m, S, x, y, noise):
    return absorb_measurement(0 * m, S, x, y, noise)


@absorb_measurement.mistake("`noise` is a standard deviation. Divide by its square.")
def _(m, S, x, y, noise):
    return absorb_measurement(m, S, x, y, np.sqrt(noise))


@absorb_measurement.mistake("For a 1-D array, x @ x.T is a number. The matrix is np.outer(x, x).")
def _(m, S, x, y, noise):
    S_new = np.linalg.inv(np.linalg.inv(S) + x @ x / noise**2)
    return S_new @ (np.linalg.solve(S, m) + x * y / noise**2), S_new


@exercise(
    hint="Only ratios matter, so subtract the largest log evidence from all before np.exp.",
    cases=[
        (np.array([-1.0, -2.0]), np.array([0.5, 0.5])),
        (np.array([-3.0, -1.0, -2.5]), np.array([0.7, 0.1, 0.2])),
        (np.array([-5001.0, -5000.0, -7000.0]), np.array([0.5, 0.25, 0.25])),
    ],
)
def model_probabilities(log_evidences, priors):
    weights = priors * np.exp(log_evidences - log_evidences.max())
    return weights / weights.sum()


@model_probabilities.mistake(
    "np.exp(−5000) rounds to zero. Subtract the largest log evidence from all of them first."
)
def _(log_evidences, priors):
    weights = priors * np.exp(log_evidences)
    return weights / weights.sum()


@model_probabilities.mistake("Multiply each evidence by its model's prior probability.")
def _(log_evidences, priors):
    return model_probabilities(log_evidences, 1)


@model_probabilities.mistake("Divide by the sum, so that the probabilities add up to 1.")
def _(log_evidences, priors):
    return priors * np.exp(log_evidences - log_evidences.max())


@exercise(
    hint=(
        "Put the rows (noise/τ) I under X, and p zeros under y. "
        "Then λ = noise²/(b × the new number of rows)."
    ),
    cases=[
        (np.ones((2, 1)), np.array([3.0, 5.0]), 2.0, 1.0, 4.0),
        (np.array([[1.0, 1.0], [-2.0, -2.0]]), np.array([3.0, -5.0]), 1.5, 2.0, 0.5),
        (TALL, np.array([4.0, 1.0, 1.5, 5.0]), 0.8, 0.5, 0.4),
    ],
    tolerance=1e-3,
)
def elastic_net_mode(X, y, noise, tau, b):
    p = X.shape[1]
    X_more = np.vstack([X, noise / tau * np.eye(p)])
    y_more = np.concatenate([y, np.zeros(p)])
    return ll.textbook.coordinate_descent(X_more, y_more, noise**2 / (len(y_more) * b), sweeps=500)


@elastic_net_mode.mistake("The lasso divides by all its rows, so λ needs n + p where you have n.")
def _(X, y, noise, tau, b):
    return elastic_net_mode(X, y, noise, tau, b * len(y) / sum(X.shape))


@elastic_net_mode.mistake("The new rows get squared in the cost. Use noise/τ, not its square.")
def _(X, y, noise, tau, b):
    return elastic_net_mode(X, y, noise, tau**2 / noise, b)


@elastic_net_mode.mistake("The Laplace penalty is noise²/b, divided by the number of rows.")
def _(X, y, noise, tau, b):
    return elastic_net_mode(X, y, noise, tau, b * noise**2)


@elastic_net_mode.mistake("This is the plain lasso. Add the rows for the Gaussian factor.")
def _(X, y, noise, tau, b):
    return elastic_net_mode(X, y, noise, np.inf, b)


def coating_gains():
    rng = np.random.default_rng(15)
    return rng.normal(0, rng.uniform(0.4, 0.8), 400) + rng.standard_normal(400)


@finding(
    hint="The measured gains have variance τ² + 1. Estimate τ, then take the posterior mean.",
    tolerance=0.04,
)
def best_coating_gain():
    gains = coating_gains()
    return (1 - 1 / np.mean(gains**2)) * gains.max()


@best_coating_gain.mistake("This is what it measured the first time. How much of that was luck?")
def _():
    return coating_gains().max()


@best_coating_gain.mistake("The spread of the gains includes the noise: their variance is τ² + 1.")
def _():
    gains = coating_gains()
    return gains.var() / (gains.var() + 1) * gains.max()


@best_coating_gain.mistake("This is near τ, and the forecast for all ten. Shrink the best gain.")
def _():
    return np.sqrt(np.mean(coating_gains() ** 2) - 1)


@best_coating_gain.mistake("The measurement is multiplied by τ²/(τ² + 1), and not by τ².")
def _():
    gains = coating_gains()
    return (np.mean(gains**2) - 1) * gains.max()
