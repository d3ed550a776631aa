"""Exercises for lecture 10, logistic regression."""

import math

import numpy as np
from sklearn.datasets import load_breast_cancer

import lecturelib as ll
from lecturelib.classroom.exercises import exercise, finding
from lecturelib.textbook import newton


@exercise(
    hint="The score at that point is the logit, ln(π / (1 − π)). Solve θ₀ + θ₁x = logit for x.",
    cases=[(-4.0, 2.0, 0.5), (1.0, -0.5, 0.75), (-15.25, 1.034, 0.1)],
)
def feature_at_probability(theta_0, theta_1, probability):
    logit = np.log(probability / (1 - probability))
    return (logit - theta_0) / theta_1


@feature_at_probability.mistake("The score equals the logit of the probability, not π itself.")
def _(theta_0, theta_1, probability):
    return (probability - theta_0) / theta_1


@feature_at_probability.mistake("The odds are upside down. They are π / (1 − π).")
def _(theta_0, theta_1, probability):
    return feature_at_probability(theta_0, theta_1, 1 - probability)


@feature_at_probability.mistake("The logit is the logarithm of the odds π / (1 − π), not of π.")
def _(theta_0, theta_1, probability):
    return (np.log(probability) - theta_0) / theta_1


@feature_at_probability.mistake("These are the odds. The score is their logarithm.")
def _(theta_0, theta_1, probability):
    return (probability / (1 - probability) - theta_0) / theta_1


# Each large case has a confident wrong answer, on which every unsafe formula fails.
@exercise(
    hint="As 1 − g(z) = g(−z), the label s has probability g(sz), and its loss is ln(1 + e⁻ˢᶻ). "
    "np.logaddexp(a, b) is a safe ln(eᵃ + eᵇ).",
    cases=[
        (np.array([0.0, 2.0]), np.array([1, -1])),
        (np.array([-1.0, 0.5, 3.0]), np.array([-1, -1, 1])),
        (np.array([1000.0, 1.0]), np.array([-1, 1])),
        (np.array([-900.0, 40.0, -800.0]), np.array([1, 1, -1])),
    ],
)
def signed_log_loss(z, s):
    return np.mean(np.logaddexp(0, -s * z))


@signed_log_loss.mistake(
    "Overflow: for a large score the exponential is infinite, or the probability rounds to 0 or 1. "
    "Compute ln(1 + eᵃ) as np.logaddexp(0, a)."
)
def _(z, s):
    return np.mean(np.log(1 + np.exp(-s * z)))


@signed_log_loss.mistake("math.exp overflows on a large score. Use np.logaddexp(0, a).")
def _(z, s):
    return np.mean([math.log(1 + math.exp(-margin)) for margin in s * z])


@signed_log_loss.mistake("This is the summed log-loss. Divide by n.")
def _(z, s):
    return len(z) * signed_log_loss(z, s)


@signed_log_loss.mistake("The sign is reversed: a large positive sz should cost almost nothing.")
def _(z, s):
    return signed_log_loss(-z, s)


@signed_log_loss.mistake("This is the mean log-probability. The loss is minus that.")
def _(z, s):
    return -signed_log_loss(z, s)


@signed_log_loss.mistake("The lecture's formula is for labels 0 and 1, but these are −1 and +1.")
def _(z, s):
    return np.mean(np.logaddexp(0, z) - s * z)


@exercise(
    hint="Put a column of ones in front of X. In Newton's method, replace λ by the vector "
    "(0, λ, ..., λ), in both the gradient and the Hessian.",
    cases=[
        (np.array([[0.0], [1], [2], [3]]), np.array([0, 1, 1, 1]), 1.0),
        (np.array([[-1.0], [0], [1], [2], [3]]), np.array([0, 0, 1, 0, 1]), 0.5),
        (
            np.array([[0.0, 1], [1, 0], [2, 1], [1, 2], [-1, 0], [0, -1]]),
            np.array([1, 0, 1, 1, 0, 1]),
            2.0,
        ),
    ],
    tolerance=5e-3,
)
def logistic_with_free_intercept(X, y, lam):
    A = np.column_stack([np.ones(len(y)), X])
    penalty = np.array([0.0] + [lam] * X.shape[1])
    theta = np.zeros(A.shape[1])
    for _ in range(20):
        pi = 1 / (1 + np.exp(-A @ theta))
        gradient = A.T @ (pi - y) + penalty * theta
        hessian = (A.T * (pi * (1 - pi))) @ A + np.diag(penalty)
        theta -= np.linalg.solve(hessian, gradient)
    return theta[0], theta[1:]


@logistic_with_free_intercept.mistake(
    "The intercept is penalised. Give the column of ones a penalty of zero."
)
def _(X, y, lam):
    theta = newton(np.column_stack([np.ones(len(y)), X]), y, 20, lam)[-1]
    return theta[0], theta[1:]


@logistic_with_free_intercept.mistake(
    "The numbers are right, but in one array. Return the pair theta[0], theta[1:]."
)
def _(X, y, lam):
    return np.hstack(logistic_with_free_intercept(X, y, lam))


@logistic_with_free_intercept.mistake(
    "The penalty is twice too strong. It is (λ/2)‖θ‖², whose gradient is λθ."
)
def _(X, y, lam):
    return logistic_with_free_intercept(X, y, 2 * lam)


@logistic_with_free_intercept.mistake(
    "This minimises the mean log-loss, which makes the penalty n times too strong. Use the sum."
)
def _(X, y, lam):
    return logistic_with_free_intercept(X, y, len(y) * lam)


def odds_ratio_given(*others):
    cancer = load_breast_cancer(as_frame=True)
    features = cancer.data[["worst fractal dimension", *others]]
    fit = ll.fit_logistic(features / features.std(ddof=0), 1 - cancer.target)
    return np.exp(fit.coef[0])


@finding(
    hint="Fit the first two columns together, with no penalty, and exponentiate the coefficient "
    "of the fractal dimension.",
    tolerance=0.02,
)
def ragged_odds_ratio():
    return odds_ratio_given("worst concavity")


@ragged_odds_ratio.mistake("This is for the fractal dimension alone. Fit the concavity with it.")
def _():
    return odds_ratio_given()


@ragged_odds_ratio.mistake("This holds the radius fixed too. Question 2 leaves it out.")
def _():
    return odds_ratio_given("worst concavity", "mean radius")


@ragged_odds_ratio.mistake("This is the coefficient. The odds ratio is its exponential.")
def _():
    return np.log(odds_ratio_given("worst concavity"))


@ragged_odds_ratio.mistake("These are the odds of being benign. Use the lecture's y.")
def _():
    return 1 / odds_ratio_given("worst concavity")
