"""Exercises for lecture 02, ridge regression."""

import numpy as np

from lecturelib.classroom import exercise, finding

SQUARE = np.array([[2.0, 1.0], [1.0, 2.0]])
TALL = np.array([[1.0, 2.0], [2.0, -1.0], [0.0, 1.0], [3.0, 1.0]])
# Elimination on XᵀX is exact for these two, so inverting it fails alike on every machine.
TWINS = np.array([[1.0, 1.0], [-1.0, -1.0], [0.0, 0.0]])
WIDE = np.array([[1.0, 0.0, 2.0], [1.0, 2.0, 0.0]])


def least_squares_by_inversion(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


@exercise(
    hint="The penalty is λθᵀDθ, where D is the identity with its first m ones set to zero.",
    cases=[
        (np.array([[1.0, -1.0], [1.0, 1.0]]), np.array([8.0, 12.0]), 2.0, 1),
        (np.vander([0.0, 1.0, 2.0], 3, increasing=True), np.array([21.0, 20.0, 25.0]), 1.0, 2),
        (np.column_stack([np.ones(3), TWINS + 1]), np.array([4.0, -2.0, 7.0]), 0.5, 1),
        (np.column_stack([np.ones(4), TALL]), np.array([14.0, 11.0, 8.0, 13.0]), 3.0, 2),
    ],
    tolerance=1e-3,
)
def ridge_with_free_columns(X, y, lam, m):
    penalties = np.full(X.shape[1], float(lam))
    penalties[:m] = 0
    return np.linalg.solve(X.T @ X + np.diag(penalties), X.T @ y)


@ridge_with_free_columns.mistake(
    "You are penalising the intercept with all the rest, which drags the predictions towards "
    "zero. Set the first m diagonal entries of λI to zero."
)
def _(X, y, lam, m):
    return ridge_with_free_columns(X, y, lam, 0)


@ridge_with_free_columns.mistake("Only the intercept is free here. Spare all the first m columns.")
def _(X, y, lam, m):
    return ridge_with_free_columns(X, y, lam, 1)


@ridge_with_free_columns.mistake(
    "One column too many goes free. Columns count from 0, so the penalty starts at column m."
)
def _(X, y, lam, m):
    return np.linalg.solve(X.T @ X + lam * np.diag(np.arange(X.shape[1]) > m), X.T @ y)


@ridge_with_free_columns.mistake("This cost has no 1/n, so the penalty is λ and not nλ.")
def _(X, y, lam, m):
    return ridge_with_free_columns(X, y, len(y) * lam, m)


@exercise(
    hint="The gradient of the penalty is 2λ(θ − guess). Move its constant part to the right.",
    cases=[
        (np.ones((2, 1)), np.array([3.0, 5.0]), 2.0, np.array([10.0])),
        (TWINS, np.array([5.0, -5.0, 1.0]), 1.0, np.array([4.0, 2.0])),
        (WIDE, np.array([3.0, -1.0]), 0.5, np.array([1.0, -2.0, 3.0])),
        (TALL, np.array([4.0, 1.0, -2.0, 3.0]), 5.0, np.array([-1.0, 2.0])),
    ],
    tolerance=1e-3,
)
def ridge_towards_guess(X, y, lam, guess):
    return np.linalg.solve(X.T @ X + lam * np.eye(len(guess)), X.T @ y + lam * guess)


@ridge_towards_guess.mistake(
    "XᵀX is singular when the columns are dependent, so it cannot be inverted or passed to "
    "np.linalg.solve. Add the penalty to its diagonal first, and solve with that matrix."
)
def _(X, y, lam, guess):
    return ridge_towards_guess(X, X @ least_squares_by_inversion(X, y), lam, guess)


@ridge_towards_guess.mistake("This shrinks towards zero. The right-hand side is Xᵀy + λ·guess.")
def _(X, y, lam, guess):
    return ridge_towards_guess(X, y, lam, 0 * guess)


@ridge_towards_guess.mistake("The guess needs a factor λ. The right-hand side is Xᵀy + λ·guess.")
def _(X, y, lam, guess):
    return ridge_towards_guess(X, y, lam, guess / lam)


@ridge_towards_guess.mistake("This is the step θ − guess. Add the guess back.")
def _(X, y, lam, guess):
    return ridge_towards_guess(X, y, lam, guess) - guess


@ridge_towards_guess.mistake("The guess has the wrong sign. The right-hand side is Xᵀy + λ·guess.")
def _(X, y, lam, guess):
    return ridge_towards_guess(X, y, lam, -guess)


@ridge_towards_guess.mistake(
    "To add a ridge fit to the guess, fit what the guess leaves over, y − X @ guess, and not y."
)
def _(X, y, lam, guess):
    return guess + ridge_towards_guess(X, y, lam, 0 * guess)


@exercise(
    hint=(
        "If np.linalg.lstsq's answer is within budget, return it. Otherwise ‖θ‖² falls as λ "
        "rises, so find the λ at which it equals t by bisection, or with scipy.optimize.brentq."
    ),
    cases=[
        (np.ones((2, 1)), np.array([3.0, 5.0]), 4.0),
        (SQUARE, np.array([6.0, 3.0]), 2.0),
        (SQUARE / 4, np.array([5.0, 1.0]), 200.0),  # within budget; even λ = 0.001 would show
        (TWINS, np.array([5.0, -5.0, 1.0]), 8.0),
        (TALL, np.array([4.0, 1.0, -2.0, 3.0]), 0.25),
    ],
    tolerance=2e-3,
)
def ridge_within_budget(X, y, t):
    theta = np.linalg.lstsq(X, y)[0]  # works even if XᵀX is singular
    if theta @ theta <= t:
        return theta
    low, high = 1e-3, 1e3
    for _ in range(50):
        lam = np.sqrt(low * high)  # halfway on a logarithmic scale
        theta = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
        low, high = (lam, high) if theta @ theta > t else (low, lam)
    return theta


@ridge_within_budget.mistake(
    "XᵀX is singular when the columns are dependent, so you cannot invert it or solve with it "
    "at λ = 0. Get the least-squares fit from np.linalg.lstsq(X, y), and keep λ above zero."
)
def _(X, y, t):
    theta = least_squares_by_inversion(X, y)
    return theta if theta @ theta <= t else ridge_within_budget(X, y, t)


@ridge_within_budget.mistake(
    "When least squares is within budget, no λ makes ‖θ‖² equal t, and the search runs to the end "
    "of its range. Test for that case first, and return the least-squares fit."
)
def _(X, y, t):
    theta = np.linalg.solve(X.T @ X + 1e-3 * np.eye(X.shape[1]), X.T @ y)
    return theta if theta @ theta <= t else ridge_within_budget(X, y, t)


@ridge_within_budget.mistake(
    "When least squares is within budget, no λ makes ‖θ‖² equal t, so there is no root to find. "
    "Test for that case first, and return the least-squares fit."
)
def _(X, y, t):
    if np.sum(np.linalg.lstsq(X, y)[0] ** 2) < t:
        raise ValueError("the ends of the range do not bracket a root")
    return ridge_within_budget(X, y, t)


@ridge_within_budget.mistake("The budget t limits ‖θ‖², so the circle's radius is √t and not t.")
def _(X, y, t):
    return ridge_within_budget(X, y, t**2)


@ridge_within_budget.mistake(
    "Scaling the least-squares fit down shrinks every direction alike, but the best fit gives up "
    "the quiet ones first. Search for the λ whose ridge solution has ‖θ‖² = t."
)
def _(X, y, t):
    theta = np.linalg.lstsq(X, y)[0]
    return theta * min(1, np.sqrt(t / (theta @ theta)))


PATIENTS, COPIES, JITTER = 20, 5000, 0.5


# The tolerance covers the luck of the jitter, and a search on a grid of ten values to a decade.
@finding(
    hint="Compare the jittered fit's coefficients with each row of ll.ridge_path(...).coefs.",
    tolerance=0.15,
)
def jitter_lam():
    return PATIENTS * JITTER**2  # what the jitter adds to the diagonal of XᵀX, for each copy


@jitter_lam.mistake("This is λ for the mean squared error. Our cost is the sum over 20 patients.")
def _():
    return JITTER**2


@jitter_lam.mistake("XᵀX holds squares, so it gains the jitter's variance, not its spread.")
def _():
    return PATIENTS * JITTER


@jitter_lam.mistake("This is λ for 100,000 exact copies. Fit ridge to the original 20 rows.")
def _():
    return COPIES * PATIENTS * JITTER**2
