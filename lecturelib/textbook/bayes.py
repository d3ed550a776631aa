"""Regression with Gaussian noise and a Gaussian prior: lecture 15."""

from math import sqrt

import numpy as np

from lecturelib.textbook.types import Array


def gaussian_posterior(X: Array, y: Array, noise: float, tau: float) -> tuple[Array, Array]:
    """Return the posterior's mean m and its covariance, for the prior θ ~ N(0, τ²I)."""
    covariance = np.linalg.inv(X.T @ X / noise**2 + np.eye(X.shape[1]) / tau**2)
    return covariance @ X.T @ y / noise**2, covariance


def log_evidence(X: Array, y: Array, noise: float, tau: float) -> float:
    """Return ln P(y): the log of the likelihood averaged over the prior θ ~ N(0, τ²I)."""
    m, covariance = gaussian_posterior(X, y, noise, tau)
    r = y - X @ m
    fit = -(r @ r) / (2 * noise**2) - len(y) / 2 * np.log(2 * np.pi * noise**2)
    occam = -(m @ m) / (2 * tau**2) + np.linalg.slogdet(covariance / tau**2)[1] / 2
    return float(fit + occam)


def maximise_evidence(X: Array, y: Array, steps: int = 100) -> tuple[float, float]:
    """Return the noise and τ at a peak of the evidence, by MacKay's iteration."""
    mu = np.linalg.svd(X, compute_uv=False) ** 2  # the eigenvalues of XᵀX
    noise = sqrt(y @ y / len(y))  # start as if y were all noise
    if not (X.any() and y.any()):
        return noise, 0.0
    tau = sqrt(y @ y / np.mean(mu))  # and as if it were all signal
    least_noise, least_tau = 1e-14 * noise, 1e-14 * tau  # the peak may be where one of them is 0
    for _ in range(steps):
        m = gaussian_posterior(X, y, noise, tau)[0]
        df = np.sum(mu / (mu + noise**2 / tau**2))
        noise = max(sqrt(np.sum((y - X @ m) ** 2) / (len(y) - df)), least_noise)
        tau = max(sqrt(m @ m / df), least_tau)
    return noise, tau
