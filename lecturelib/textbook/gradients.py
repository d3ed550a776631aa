"""Gradient methods: lecture 14.

Each optimiser takes a function θ ↦ ∇C(θ) and a starting θ, and returns every iterate, one to a
row, with the start in row 0. The step size η is one number, or a schedule with one for each step.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecturelib.textbook.lasso import soft_threshold
from lecturelib.textbook.types import Array

Gradient = Callable[[Array], Array]  # θ -> ∇C(θ)
RowGradient = Callable[[Array, Any], Array]  # (θ, rows) -> the gradient on those rows alone

DELTA = 1e-8  # keeps the adaptive methods from dividing by zero


def descent(gradient: Gradient, theta: Array, eta: float | Array, steps: int) -> Array:
    """Step downhill from θ; η is one number, or one for each step."""
    path = [theta]
    for eta_k in np.broadcast_to(eta, steps):
        theta = theta - eta_k * gradient(theta)
        path.append(theta)
    return np.array(path)


def momentum(
    gradient: Gradient, theta: Array, eta: float | Array, steps: int, beta: float = 0.9
) -> Array:
    """Add to each step of descent a fraction β of the step before."""
    path, u = [theta], np.zeros(np.shape(theta))
    for eta_k in np.broadcast_to(eta, steps):
        u = beta * u - eta_k * gradient(theta)
        theta = theta + u
        path.append(theta)
    return np.array(path)


def nesterov(
    gradient: Gradient, theta: Array, eta: float | Array, steps: int, beta: float = 0.9
) -> Array:
    """Use momentum, but take the gradient where the velocity is about to carry θ."""
    path, u = [theta], np.zeros(np.shape(theta))
    for eta_k in np.broadcast_to(eta, steps):
        u = beta * u - eta_k * gradient(theta + beta * u)
        theta = theta + u
        path.append(theta)
    return np.array(path)


def mini_batch(gradient: RowGradient, n: int, b: int, seed: int = 0) -> Gradient:
    """Make gradient(θ, rows) draw its own b rows out of n, afresh at every call."""
    rng = np.random.default_rng(seed)
    return lambda theta: gradient(theta, rng.integers(n, size=b))


def adagrad(gradient: Gradient, theta: Array, eta: float | Array, steps: int) -> Array:
    """Divide each entry of the gradient by the root of the sum of its squares so far."""
    path, s = [theta], np.zeros(np.shape(theta))
    for eta_k in np.broadcast_to(eta, steps):
        g = gradient(theta)
        s = s + g**2
        theta = theta - eta_k * g / (np.sqrt(s) + DELTA)
        path.append(theta)
    return np.array(path)


def rmsprop(
    gradient: Gradient, theta: Array, eta: float | Array, steps: int, gamma: float = 0.99
) -> Array:
    """Divide each entry of the gradient by its recent root mean square."""
    path, s = [theta], np.zeros(np.shape(theta))
    for eta_k in np.broadcast_to(eta, steps):
        g = gradient(theta)
        s = gamma * s + (1 - gamma) * g**2
        theta = theta - eta_k * g / (np.sqrt(s) + DELTA)
        path.append(theta)
    return np.array(path)


def adam(
    gradient: Gradient,
    theta: Array,
    eta: float | Array,
    steps: int,
    beta: float = 0.9,
    gamma: float = 0.999,
) -> Array:
    """Divide the gradient's recent mean by its recent root mean square."""
    path, m, s = [theta], np.zeros(np.shape(theta)), np.zeros(np.shape(theta))
    for k, eta_k in enumerate(np.broadcast_to(eta, steps), start=1):
        g = gradient(theta)
        m = beta * m + (1 - beta) * g
        s = gamma * s + (1 - gamma) * g**2
        m_hat, s_hat = m / (1 - beta**k), s / (1 - gamma**k)  # both began at zero
        theta = theta - eta_k * m_hat / (np.sqrt(s_hat) + DELTA)
        path.append(theta)
    return np.array(path)


def proximal_descent(
    gradient: Gradient, theta: Array, eta: float | Array, steps: int, lam: float
) -> Array:
    """Lower C(θ) + λ‖θ‖₁, given the gradient of the smooth part C alone."""
    path = [theta]
    for eta_k in np.broadcast_to(eta, steps):
        theta = soft_threshold(theta - eta_k * gradient(theta), eta_k * lam)
        path.append(theta)
    return np.array(path)
