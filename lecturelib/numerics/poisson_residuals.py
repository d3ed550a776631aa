"""Three kinds of residual for Poisson counts y with expected values μ."""

import zlib

import numpy as np

from lecturelib.base.types import EPS, Array

NEARLY_ZERO = 1e-200  # stands for an expected count that underflows, as in the tail of a peak
FULL_BIN = 5  # from this expected count, Pearson's χ² has its usual distribution
FAR_TAIL = 1e3 * EPS  # a quantile this near 0 or 1 is mostly rounding


@np.errstate(all="ignore")
def deviance_residuals(y: Array, mu: Array) -> Array:
    """Return residuals whose squares sum to −2 log likelihood + a constant; NaN where μ < 0."""
    mu = mu + NEARLY_ZERO
    divisor = np.where(y > 0, y, 1)
    excess = (mu - y) / divisor
    # The first form keeps the digits where μ is near y, and the second where it is tiny.
    log_ratio = np.where(excess > -0.5, np.log1p(excess), np.log(mu / divisor))
    halves = np.where(y > 0, y * np.maximum(excess - log_ratio, 0), mu)
    return np.asarray(np.sign(y - mu) * np.sqrt(2 * halves))


def quantile_residuals(y: Array, mu: Array) -> Array:
    """Return residuals that are normal however sparse the counts are (Dunn and Smyth, 1996)."""
    from scipy.special import ndtri, pdtr  # too slow to load with the package

    # Each count is spread evenly over its step of the distribution, alike on every run.
    rng = np.random.default_rng(zlib.crc32(y.tobytes()))
    below = np.where(y > 0, pdtr(np.maximum(y - 1, 0), mu), 0)
    quantiles = below + rng.random(len(y)) * (pdtr(y, mu) - below)
    resolved = np.minimum(quantiles, 1 - quantiles) > FAR_TAIL
    return np.where(resolved, ndtri(quantiles), deviance_residuals(y, mu))


def pooled_chi2(y: Array, mu: Array) -> tuple[float, int]:
    """Return Pearson's χ² and the number of bins, once the sparse ones are pooled."""
    order = np.argsort(-mu, kind="stable")
    filled = np.cumsum(np.minimum(mu[order] / FULL_BIN, 1))
    full_pools = max(np.floor(filled[-1]), 1)  # what is left over joins the last
    pools = np.clip(np.ceil(filled), 1, full_pools).astype(int) - 1
    seen = np.bincount(pools, y[order])
    expected = np.bincount(pools, mu[order])
    return float(np.sum((seen - expected) ** 2 / expected)), len(seen)
