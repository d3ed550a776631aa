"""Exercises for lecture 03, on the SVD and the pseudoinverse."""

import numpy as np
from scipy.optimize import brentq
from sklearn.datasets import load_sample_image

from lecturelib.classroom import exercise, finding

TURN = np.array([[0.6, -0.8], [0.8, 0.6]])
THIRDS = np.array([[1.0, 2.0, 2.0], [2.0, 1.0, -2.0], [-2.0, 2.0, -1.0]]) / 3


@exercise(
    hint="The coordinates are (U.T @ y) / sigma where sigma > 0, and 0 elsewhere. Then apply V.",
    cases=[
        (np.eye(2), np.array([2.0, 0.0]), TURN, np.array([10.0, 3.0])),
        (THIRDS[:, :2], np.array([5.0, 2.0]), TURN, np.array([3.0, 6.0, -6.0])),
        (THIRDS, np.array([4.0, 0.5, 0.0]), THIRDS.T, np.array([3.0, -6.0, 9.0])),
    ],
)
def solve_from_factors(U, sigma, Vt, y):
    keep = sigma > 0
    a = np.zeros(len(sigma))
    a[keep] = (U.T @ y)[keep] / sigma[keep]
    return Vt.T @ a


@solve_from_factors.mistake(
    "You divide by a zero singular value. The data say nothing about that direction, "
    "so its coordinate should be 0."
)
def _(U, sigma, Vt, y):
    return Vt.T @ (U.T @ y / sigma)


@solve_from_factors.mistake("NumPy's third factor is Vᵀ, and the solution needs V. Use Vt.T.")
def _(U, sigma, Vt, y):
    return solve_from_factors(U, sigma, Vt.T, y)


@solve_from_factors.mistake("This multiplies by σ. To undo a stretch, divide by it.")
def _(U, sigma, Vt, y):
    return Vt.T @ (sigma * (U.T @ y))


@solve_from_factors.mistake(
    "You invert Σ, which has no inverse when a singular value is zero. "
    "Divide by the non-zero singular values only."
)
def _(U, sigma, Vt, y):
    return Vt.T @ np.linalg.solve(np.diag(sigma), U.T @ y)


@exercise(
    hint="Write θ = guess + δ. Then δ is the shortest least-squares solution for other targets.",
    cases=[
        (np.ones((2, 2)), np.array([1.0, 3.0]), np.array([4.0, 0.0])),
        (
            np.array([[1.0, 2.0], [2.0, 4.0], [2.0, 4.0]]),
            np.array([5.0, 9.0, 11.0]),
            np.array([10.0, 0.0]),
        ),
        (
            np.array([[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]]),
            np.array([2.0, 4.0]),
            np.array([1.0, 2.0, -3.0]),
        ),
        (
            np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]),
            np.array([1.0, 2.0, 6.0]),
            np.array([7.0, -7.0]),
        ),
    ],
)
def best_fit_nearest_guess(X, y, guess):
    # The correction is the shortest one that best fits what the guess leaves unexplained.
    return guess + np.linalg.pinv(X, rtol=1e-12) @ (y - X @ guess)


@best_fit_nearest_guess.mistake(
    "You invert XᵀX, which is singular when the columns are dependent. Use the pseudoinverse."
)
def _(X, y, guess):
    return guess + np.linalg.inv(X.T @ X) @ X.T @ (y - X @ guess)


@best_fit_nearest_guess.mistake(
    "You divide by a singular value that is zero but for rounding. Apply a cutoff first."
)
def _(X, y, guess):
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    return guess + Vt.T @ (U.T @ (y - X @ guess) / sigma)


@best_fit_nearest_guess.mistake(
    "This is the solution nearest to zero. Add the part of the guess that lies in the null space."
)
def _(X, y, guess):
    return best_fit_nearest_guess(X, y, np.zeros_like(guess))


@best_fit_nearest_guess.mistake("This is the step θ − guess. Add the guess back.")
def _(X, y, guess):
    return best_fit_nearest_guess(X, y, guess) - guess


@best_fit_nearest_guess.mistake(
    "When p > n, the economy SVD leaves out part of the null space. "
    "Subtract from the guess its parts along the vⱼ with σⱼ > 0 instead."
)
def _(X, y, guess):
    null = np.linalg.svd(X, full_matrices=False)[2][np.linalg.matrix_rank(X) :]
    return best_fit_nearest_guess(X, y, np.zeros_like(guess)) + null.T @ (null @ guess)


@best_fit_nearest_guess.mistake(
    "Adding the whole guess to X⁺y spoils the fit. Add only its null-space part, guess − X⁺X guess."
)
def _(X, y, guess):
    return guess + best_fit_nearest_guess(X, y, np.zeros_like(guess))


@exercise(
    hint="df(λ) only falls, so bisect on log λ, or give df(λ) − target to scipy.optimize.brentq.",
    cases=[
        (3 * np.eye(2), 0.5),
        (np.array([[1.0, 2.0], [2.0, 4.0], [2.0, 4.0]]), 0.9),
        (np.diag([10.0, 2.0, 0.1]), 2.5),
        (np.array([[20.0, 5.0, 0.0], [5.0, 15.0, 10.0]]), 1.0),
    ],
)
def penalty_for_degrees_of_freedom(X, target):
    sigma = np.linalg.svd(X, compute_uv=False)

    def excess(lam):
        return np.sum(sigma**2 / (sigma**2 + lam)) - target

    return brentq(excess, 1e-6, 1e6)


@penalty_for_degrees_of_freedom.mistake("The filter factor is σ²/(σ² + λ), not σ/(σ + λ).")
def _(X, target):
    sigma = np.linalg.svd(X, compute_uv=False)
    return penalty_for_degrees_of_freedom(np.diag(np.sqrt(sigma)), target)


@penalty_for_degrees_of_freedom.mistake(
    "The eigenvalues of XᵀX are σ² already. Do not square them."
)
def _(X, target):
    sigma = np.linalg.svd(X, compute_uv=False)
    return penalty_for_degrees_of_freedom(np.diag(sigma**2), target)


@penalty_for_degrees_of_freedom.mistake("This is √λ. The filter factor has λ in it, not λ².")
def _(X, target):
    return np.sqrt(penalty_for_degrees_of_freedom(X, target))


def slow_sensor():
    """Return the investigation's sharp picture, the slow sensor's matrix, and its rounded file."""
    photo = load_sample_image("china.jpg").mean(axis=2)
    sharp = photo[20:340, 20:340].reshape(160, 2, 160, 2).mean(axis=(1, 3))
    pixels = np.arange(len(sharp))
    weights = np.tril(np.exp(-np.abs(pixels[:, None] - pixels) / 8))
    matrix = weights / weights.sum(axis=1, keepdims=True)
    return sharp, matrix, np.round(matrix @ sharp)


@finding(
    hint='Solve cameras["slow sensor"] against its rounded picture, and compare with `sharp`.',
    tolerance=0.05,
)
def trail_error():
    sharp, matrix, file = slow_sensor()
    return np.sqrt(np.mean((np.linalg.solve(matrix, file) - sharp) ** 2))


@trail_error.mistake("This is the error of the recorded picture. Undo the blur first.")
def _():
    sharp, _, file = slow_sensor()
    return np.sqrt(np.mean((file - sharp) ** 2))


@trail_error.mistake("This is the mean squared error. Take its square root.")
def _():
    sharp, matrix, file = slow_sensor()
    return np.mean((np.linalg.solve(matrix, file) - sharp) ** 2)
