"""Nonlinear fits, as linear ones repeated: lecture 19. f(θ) returns the model's n predictions."""

from collections.abc import Callable

import numpy as np

from lecturelib.textbook.error_bars import chi_squared_fit
from lecturelib.textbook.least_squares import normal_equations, ridge
from lecturelib.textbook.types import Array

Model = Callable[[Array], Array]


def jacobian(f: Model, theta: Array) -> Array:
    """Return J, with Jᵢⱼ = ∂fᵢ/∂θⱼ, by central differences."""
    columns, too_small = [], 1e-8 * np.linalg.norm(f(theta))
    for value, axis in zip(theta, np.eye(len(theta)), strict=True):
        nudge = 1e-5 * abs(value) or 1e-5
        while nudge < 1e-5 and np.linalg.norm(f(theta + nudge * axis) - f(theta)) < too_small:
            nudge *= 10  # θⱼ is so near zero that rounding would swamp the change in f
        columns.append((f(theta + nudge * axis) - f(theta - nudge * axis)) / (2 * nudge))
    return np.column_stack(columns)


def gauss_newton(f: Model, y: Array, theta: Array, steps: int = 20) -> Array:
    """Minimise ‖y − f(θ)‖², by fitting the residuals to the columns of J again and again."""
    for _ in range(steps):
        theta = theta + normal_equations(jacobian(f, theta), y - f(theta))
    return theta


def levenberg_marquardt(f: Model, y: Array, theta: Array, steps: int = 200) -> Array:
    """Take Gauss–Newton steps with a ridge penalty, which rises whenever a step fails."""
    lam, scale = 1.0, np.full(len(theta), 1e-300)  # never zero, though a column of J may be
    for _ in range(steps):
        r, J = y - f(theta), jacobian(f, theta)
        scale = np.maximum(scale, np.linalg.norm(J, axis=0))  # so that units do not matter
        trial = theta + ridge(J / scale, r, lam) / scale
        with np.errstate(over="ignore", invalid="ignore"):  # a wild trial just fails
            trial_cost = np.sum((y - f(trial)) ** 2)
        if trial_cost < r @ r:
            theta, lam = trial, max(lam / 3, 1e-14)
        else:
            lam = 2 * lam
    return theta


def poisson_fit(f: Model, y: Array, theta: Array, steps: int = 20) -> tuple[Array, Array]:
    """Maximise the likelihood of counts y, from a θ nearby. Return θ and Cov(θ)."""
    for _ in range(steps):
        expected = f(theta)
        sigma = np.sqrt(expected)  # from the model, and not from the counts
        step, covariance, _ = chi_squared_fit(jacobian(f, theta), y - expected, sigma)
        theta = theta + step
    return theta, covariance
