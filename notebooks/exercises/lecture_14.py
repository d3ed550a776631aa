"""Exercises for lecture 14, on gradient methods."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding

DESIGN = np.array([[1.0, 2.0], [3.0, -1.0], [0.0, 1.0], [2.0, 2.0], [-1.0, 1.0]])
TARGETS = np.array([3.0, 1.0, 2.0, 5.0, -1.0])


@exercise(
    hint="The gradient is Xᵀ(Xθ − y)/n + (λ/n)θ. Subtract η times it, `steps` times over.",
    cases=[
        (np.array([[1.0], [2.0]]), np.array([2.0, 3.0]), 1.0, 0.1, 2),
        (DESIGN, TARGETS, 0.0, 0.2, 1),
        (DESIGN, TARGETS, 4.0, 0.1, 7),
    ],
)
def ridge_by_descent(X, y, lam, eta, steps):
    theta = np.zeros(X.shape[1])
    for _ in range(steps):
        theta = theta - eta * (X.T @ (X @ theta - y) + lam * theta) / len(y)
    return theta


@ridge_by_descent.mistake("The steps go uphill. Subtract the gradient, which has Xθ − y in it.")
def _(X, y, lam, eta, steps):
    return ridge_by_descent(X, y, lam, -eta, steps)


@ridge_by_descent.mistake("The gradient lacks its factor 1/n.")
def _(X, y, lam, eta, steps):
    return ridge_by_descent(X, y, lam, eta * len(y), steps)


@ridge_by_descent.mistake("The penalty is divided by 2n too, so its gradient is (λ/n)θ.")
def _(X, y, lam, eta, steps):
    return ridge_by_descent(X, y, lam * len(y), eta, steps)


@ridge_by_descent.mistake("The 2 from the square cancels the 2 in 1/(2n).")
def _(X, y, lam, eta, steps):
    return ridge_by_descent(X, y, lam, 2 * eta, steps)


@exercise(
    hint="Loop over range(0, n, b), and slice `order`. Divide by the length of the batch in hand.",
    cases=[
        (DESIGN[:2], TARGETS[:2], np.zeros(2), 0.1, np.array([1, 0]), 1),
        (DESIGN[:4], TARGETS[:4], np.ones(2), 0.1, np.array([2, 0, 3, 1]), 2),
        (DESIGN, TARGETS, np.array([1.0, -1.0]), 0.05, np.array([4, 2, 1, 3, 0]), 3),
    ],
)
def shuffled_epoch(X, y, theta, eta, order, b):
    for first in range(0, len(y), b):
        rows = order[first : first + b]
        theta = theta - eta * X[rows].T @ (X[rows] @ theta - y[rows]) / len(rows)
    return theta


def epoch_dividing_by(divisor, X, y, theta, eta, order, b):
    for rows in np.split(order, range(b, len(y), b)):
        theta = theta - eta * X[rows].T @ (X[rows] @ theta - y[rows]) / divisor
    return theta


@shuffled_epoch.mistake("The rows are taken as they come. Take them in the given order.")
def _(X, y, theta, eta, order, b):
    return shuffled_epoch(X, y, theta, eta, np.sort(order), b)


@shuffled_epoch.mistake("The last, shorter batch is left out.")
def _(X, y, theta, eta, order, b):
    rows = order[: len(y) // b * b]
    return shuffled_epoch(X[rows], y[rows], theta, eta, np.arange(len(rows)), b)


@shuffled_epoch.mistake("The last batch has fewer than b rows. Divide by its own length.")
def _(X, y, theta, eta, order, b):
    return epoch_dividing_by(b, X, y, theta, eta, order, b)


@shuffled_epoch.mistake("Average over the rows of the batch, not over all n.")
def _(X, y, theta, eta, order, b):
    return epoch_dividing_by(len(y), X, y, theta, eta, order, b)


@shuffled_epoch.mistake("The gradient is summed over the batch. Take its mean.")
def _(X, y, theta, eta, order, b):
    return epoch_dividing_by(1, X, y, theta, eta, order, b)


@exercise(
    hint="Divide by 1 − βᵏ and 1 − γᵏ for the step alone. Return m and s as they were before that.",
    cases=[
        (np.array([1.0]), np.array([4.0]), np.zeros(1), np.zeros(1), 1, 0.1, 0.9, 0.999),
        (np.ones(2), np.array([3.0, -1.0]), np.array([0.5, 0.2]), np.ones(2), 2, 0.5, 0.9, 0.99),
        (np.zeros(2), np.array([0.0, 2.0]), np.array([1.0, -3.0]), np.ones(2), 5, 1.0, 0.5, 0.8),
    ],
)
def adam_step(theta, g, m, s, k, eta, beta, gamma):
    m = beta * m + (1 - beta) * g
    s = gamma * s + (1 - gamma) * g**2
    step = eta * (m / (1 - beta**k)) / (np.sqrt(s / (1 - gamma**k)) + 1e-8)
    return theta - step, m, s


@adam_step.mistake("m and s began at zero. Divide them by 1 − βᵏ and 1 − γᵏ before you step.")
def _(theta, g, m, s, k, eta, beta, gamma):
    return adam_step(theta, g, m, s, np.inf, eta, beta, gamma)


@adam_step.mistake("The correction changes with the step. It has βᵏ and γᵏ, not β and γ.")
def _(theta, g, m, s, k, eta, beta, gamma):
    return adam_step(theta, g, m, s, 1, eta, beta, gamma)


@adam_step.mistake("k already counts from 1. Do not add 1 to it.")
def _(theta, g, m, s, k, eta, beta, gamma):
    return adam_step(theta, g, m, s, k + 1, eta, beta, gamma)


@adam_step.mistake("Return m and s uncorrected, or the next step will correct them again.")
def _(theta, g, m, s, k, eta, beta, gamma):
    theta, m, s = adam_step(theta, g, m, s, k, eta, beta, gamma)
    return theta, m / (1 - beta**k), s / (1 - gamma**k)


@exercise(
    hint="Take the gradient step in every entry. Then threshold all but the first, at ηλ.",
    cases=[
        (np.array([1.0, 1.0]), np.array([2.0, -2.0]), 0.1, 3.0),
        (np.array([0.1, 0.2, -3.0]), np.array([0.0, 0.3, 1.0]), 0.5, 1.0),
        (np.array([-2.0, 0.0, 0.0, 0.5]), np.array([1.0, 0.4, -4.0, 6.0]), 0.25, 2.0),
    ],
)
def proximal_step_with_intercept(theta, g, eta, lam):
    z = theta - eta * g
    return np.append(z[0], ll.textbook.soft_threshold(z[1:], eta * lam))


@proximal_step_with_intercept.mistake("The intercept is not penalised. Do not threshold it.")
def _(theta, g, eta, lam):
    return ll.textbook.soft_threshold(theta - eta * g, eta * lam)


@proximal_step_with_intercept.mistake("The threshold is ηλ, not λ.")
def _(theta, g, eta, lam):
    return proximal_step_with_intercept(theta, g, eta, lam / eta)


@proximal_step_with_intercept.mistake("The intercept needs its gradient step too.")
def _(theta, g, eta, lam):
    return proximal_step_with_intercept(theta, np.append(0, g[1:]), eta, lam)


@proximal_step_with_intercept.mistake("This is a subgradient step, which does not stop at zero.")
def _(theta, g, eta, lam):
    return theta - eta * (g + lam * np.append(0, np.sign(theta[1:])))


def score_with_squares(alpha, eta=0.02):
    states = np.random.default_rng(14).choice([-1.0, 1.0], (1300, 40))
    first, second = np.triu_indices(40, 1)
    X, y = states[:, first] * states[:, second], ll.ising.ring_energies(states)

    def gradient(w):
        g = X[:300].T @ (X[:300] @ (w[0] ** 2 - w[1] ** 2) - y[:300]) / 300
        return 2 * w * [g, -g]

    w = ll.textbook.descent(gradient, np.full((2, 780), alpha), eta, 1000)[-1]
    return ll.r2(y[300:], X[300:] @ (w[0] ** 2 - w[1] ** 2))


@finding(
    hint="If g is the gradient for θ, the chain rule gives 2w₊g for w₊ and −2w₋g for w₋.",
    tolerance=0,
    margin=0.007,
)
def score_from_squares():
    return score_with_squares(0.1)


@score_from_squares.mistake("This is the training score. Score the states that were not fitted.")
def _():
    return 1.0


@score_from_squares.mistake("The derivative of w² is 2w. Is the 2 missing?")
def _():
    return score_with_squares(0.1, eta=0.01)


@score_from_squares.mistake("This is the score for α = 1, or for descent on θ itself.")
def _():
    return score_with_squares(1.0)
