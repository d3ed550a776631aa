"""Exercises for lecture 05, on the lasso."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding

soft_threshold = ll.textbook.soft_threshold

TWO_FEATURES = np.array([[2.0, 1.0], [3.0, 0.0], [3.0, 2.0]])
THREE_FEATURES = np.array([[1.0, 0.0, 2.0], [2.0, 1.0, -1.0], [0.0, 3.0, 1.0], [1.0, -1.0, 0.0]])


@exercise(
    hint="Set the slope to zero for θ > 0, then for θ < 0. The coordinate step has the same form.",
    cases=[
        (np.array([3.0, -3.0]), 1.0, 0.0),
        (np.array([-5.0, -0.5, 0.0, 1.0, 4.0]), 2.0, 1.0),
        (np.array([0.25, -2.0, 1.5]), 0.5, 3.0),
    ],
)
def elastic_threshold(z, lam, mu):
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0) / (1 + mu)


@elastic_threshold.mistake("The sign of z is forgotten. Shrink |z|, then multiply by np.sign(z).")
def _(z, lam, mu):
    return np.abs(elastic_threshold(z, lam, mu))


@elastic_threshold.mistake(
    "The sign of z is forgotten, so every negative z gives 0. Below −λ the numerator is z + λ."
)
def _(z, lam, mu):
    return np.maximum(z - lam, 0) / (1 + mu)


@elastic_threshold.mistake(
    "The sign of z is forgotten, so a negative z moves away from zero. Add λ on that side."
)
def _(z, lam, mu):
    return np.where(np.abs(z) > lam, z - lam, 0) / (1 + mu)


@elastic_threshold.mistake("A small z overshoots and changes sign. Stop at zero when |z| ≤ λ.")
def _(z, lam, mu):
    return (z - lam * np.sign(z)) / (1 + mu)


@elastic_threshold.mistake("Threshold z first, and divide by 1 + μ afterwards.")
def _(z, lam, mu):
    return soft_threshold(z / (1 + mu), lam)


@elastic_threshold.mistake("The ridge term has a factor ½, so its slope is μθ, not 2μθ.")
def _(z, lam, mu):
    return elastic_threshold(z, lam, 2 * mu)


@elastic_threshold.mistake("The ridge term is missing. It adds μθ to the slope.")
def _(z, lam, mu):
    return soft_threshold(z, lam)


@exercise(
    hint="For θⱼ ≥ 0 the penalty is λθⱼ, so the cost is a parabola. What if its vertex is below 0?",
    cases=[
        (np.array([[2.0], [2.0]]), np.array([3.0, 5.0]), np.array([0.0]), 0, 1.0),
        (TWO_FEATURES, np.array([6.0, -1.0, 4.0]), np.array([0.5, 1.0]), 1, 0.5),
        (TWO_FEATURES, np.array([-3.0, 1.0, -2.0]), np.array([1.0, 2.0]), 0, 0.25),
        (THREE_FEATURES, np.array([4.0, 1.0, 5.0, 0.0]), np.array([1.0, 0.5, 2.0]), 2, 0.1),
        (THREE_FEATURES, np.array([4.0, 1.0, 5.0, 0.0]), np.array([1.0, 0.5, 2.0]), 0, 3.0),
    ],
)
def nonnegative_lasso_step(X, y, theta, j, lam):
    r = y - X @ theta + X[:, j] * theta[j]  # the residual without feature j
    z = X[:, j] @ r / len(y)
    return max(z - lam, 0.0) / np.mean(X[:, j] ** 2)


@nonnegative_lasso_step.mistake(
    "The factor n is missing. Compare Xⱼᵀr/n with λ, or else Xⱼᵀr with nλ."
)
def _(X, y, theta, j, lam):
    return nonnegative_lasso_step(X, y, theta, j, lam / len(y))


@nonnegative_lasso_step.mistake(
    "The factor n is missing from the denominator. Divide by the column's mean square, XⱼᵀXⱼ/n."
)
def _(X, y, theta, j, lam):
    return nonnegative_lasso_step(X, y, theta, j, lam) / len(y)


@nonnegative_lasso_step.mistake(
    "The factor n is missing from z. It is Xⱼᵀr/n, to match the mean square in the denominator."
)
def _(X, y, theta, j, lam):
    return len(y) * nonnegative_lasso_step(X, y, theta, j, lam / len(y))


@nonnegative_lasso_step.mistake("The columns are not scaled. Divide by the column's mean square.")
def _(X, y, theta, j, lam):
    return nonnegative_lasso_step(X, y, theta, j, lam) * np.mean(X[:, j] ** 2)


@nonnegative_lasso_step.mistake("Subtract λ first, and divide by the mean square afterwards.")
def _(X, y, theta, j, lam):
    return nonnegative_lasso_step(X, y, theta, j, lam * np.mean(X[:, j] ** 2))


@nonnegative_lasso_step.mistake("Feature j is still in the residual. Add X[:, j] * theta[j] back.")
def _(X, y, theta, j, lam):
    return nonnegative_lasso_step(X, y - X[:, j] * theta[j], theta, j, lam)


@nonnegative_lasso_step.mistake("This is the ordinary lasso step, which can go below zero.")
def _(X, y, theta, j, lam):
    z = X[:, j] @ (y - X @ theta + X[:, j] * theta[j]) / len(y)
    return soft_threshold(z, lam) / np.mean(X[:, j] ** 2)


@exercise(
    hint="Every sign is +1, and only the upper wall remains: a feature can enter only if aⱼ > 0.",
    cases=[
        (np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([4.0, 1.0])),
        (np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([2.0, -3.0])),
        (TWO_FEATURES, np.array([6.0, -1.0, 4.0])),
        (THREE_FEATURES, np.array([4.0, 1.0, 5.0, 0.0])),
        (THREE_FEATURES, np.array([5.0, 2.0, -3.0, 1.0])),
    ],
)
def nonnegative_lasso_knots(X, y):
    n, p = X.shape
    theta, c, active = np.zeros(p), X.T @ y, np.zeros(p, dtype=bool)
    t, knots = np.abs(c).max(), []
    while True:
        w, ts = np.zeros((2, p))
        w[active] = np.linalg.solve(X[:, active].T @ X[:, active], np.ones(active.sum()))
        b = X.T @ (X @ w)
        a = c - t * b
        enters, leaves = ~active & (a > 0), w < 0
        ts[enters] = a[enters] / (1 - b[enters])
        ts[leaves] = t + theta[leaves] / w[leaves]
        j = np.argmax(ts)
        if ts[j] <= 0:
            return np.array(knots)
        theta += (t - ts[j]) * w
        t, c = ts[j], a + ts[j] * b
        knots.append(t / n)
        active[j] = not active[j]


@nonnegative_lasso_knots.mistake("The factor n is missing. These are values of t = nλ.")
def _(X, y):
    return len(y) * nonnegative_lasso_knots(X, y)


@nonnegative_lasso_knots.mistake(
    "These are the ordinary lasso's knots. A correlation may now pass the lower wall freely."
)
def _(X, y):
    return ll.lasso_path(X, y, [0], fit_intercept=False).knots


@nonnegative_lasso_knots.mistake("The path ends at λ = 0, but that is not a knot. Leave it out.")
def _(X, y):
    return np.append(nonnegative_lasso_knots(X, y), 0)


@nonnegative_lasso_knots.mistake(
    "No feature ever leaves. A coefficient with wⱼ < 0 makes a knot when it reaches zero."
)
def _(X, y):
    active, knots = [], []
    while True:
        X_A = X[:, active]
        a = X.T @ (y - X_A @ np.linalg.solve(X_A.T @ X_A, X_A.T @ y))
        b = X.T @ X_A @ np.linalg.solve(X_A.T @ X_A, np.ones(len(active)))
        entries = {j: a[j] / (1 - b[j]) for j in range(len(a)) if j not in active and a[j] > 0}
        if not entries:
            return np.array(knots) / len(y)
        active.append(max(entries, key=entries.get))
        knots.append(entries[active[-1]])


def reactor_limit(lam):
    """Return the lasso's coefficients for endless readings, when all three gauges are active."""
    covariance = np.array([[3, 0, 2], [0, 3, 2], [2, 2, 3]]) / 3
    return np.array([1, 1, 0]) - lam * np.linalg.solve(covariance, np.ones(3))


@finding(
    hint="Give reactor(100_000, seed=0) to ll.fit_lasso with lam=0.1, and read .coef[2].",
    margin=0.05,  # about four standard errors, so that any seed passes
)
def pressure_coefficient():
    return reactor_limit(0.1)[2]


@pressure_coefficient.mistake("This is the true coefficient. What does the lasso give at λ = 0.1?")
def _():
    return reactor_limit(0)[2]


@pressure_coefficient.mistake("This is a feed's coefficient. The pressure is the third column.")
def _():
    return reactor_limit(0.1)[0]
