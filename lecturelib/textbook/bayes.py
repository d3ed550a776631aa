"""Regression with Gaussian noise and a Gaussian prior: lecture 15."""

from math import sqrt

import numpy as np

from lecturelib.textbook.types import Array


def gaussian_posterior(X: Array, y: Array, noise: float, tau: float) -> tuple[Array, Array]:
    """Return the posterior's mean m and covariance S, for the prior θ ~ N(0, τ²I)."""
    S = np.linalg.inv(X.T @ X / noise**2 + np.eye(X.shape[1]) / tau**2)
    return S @ X.T @ y / noise**2, S


def log_evidence(X: Array, y: Array, noise: float, tau: float) -> float:
    """Return ln P(y): the log of the likelihood averaged over the prior θ ~ N(0, τ²I)."""
    m, S = gaussian_posterior(X, y, noise, tau)
    r = y - X @ m
    fit = -(r @ r) / (2 * noise**2) - len(y) / 2 * np.log(2 * np.pi * noise**2)
    occam = -(m @ m) / (2 * tau**2) + np.linalg.slogdet(S / tau**2)[1] / 2
    return float(fit + occam)


def maximise_evidence(X: Array, y: Array, steps: int = 100) -> tuple[float, float]:
    """Return the noise and τ at a peak of the evidence, by MacKay's iteration."""
    mu = np.linalg.svd(X, compute_uv=False) ** 2  # the eigenvalues of XᵀX
    noise, tau = float(np.std(y)), sqrt(y @ y / np.mean(mu))  # a generous start
    for _ in range(steps):
        m = gaussian_posterior(X, y, noise, tau)[0]
        gamma = np.sum(mu / (mu + noise**2 / tau**2))
        noise = sqrt(np.sum((y - X @ m) ** 2) / (len(y) - gamma))
        tau = max(sqrt(m @ m / gamma), 1e-9 * noise / sqrt(mu[0]))  # the peak may be at τ = 0
    return noise, tau
