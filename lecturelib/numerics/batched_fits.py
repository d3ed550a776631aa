"""Polynomial least squares on many resamples and degrees at once, from one batched QR."""

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.inputs import check_data
from lecturelib.base.types import Array, Mask
from lecturelib.numerics.centring import centre
from lecturelib.numerics.least_squares import least_squares

BATCH = 200_000  # numbers in one batch of resamples, so that it stays in the cache
SINGULAR = 1e-11  # a smaller pivot, of columns scaled to 1, is left to the careful solver
MAX_CONDITION = 1e10  # and so is a fit that would keep under six digits
FAR = 2  # ranges from zero: the powers of such a variable are nearly dependent


def nested_predictions(X: Array, y: Array, X_test: Array, widths: NDArray[np.int64]) -> Array:
    """Predict from the first `width` columns of each resample in X, for each of the widths."""
    nested, reliable = _nested_fits(X, y, X_test)
    available = np.minimum(widths, len(nested) - 1)  # one QR gives no more fits than it has rows
    predictions = nested[available]
    trusted = reliable[available] & (widths == available)[:, None]
    for model, b in np.argwhere(~trusted):
        width = widths[model]
        features, targets = check_data(X[b, :, :width], y[b])
        fit = least_squares(centre(features, targets, fit_intercept=True))
        predictions[model, b] = X_test[:, :width] @ fit.coef + fit.intercept
    return predictions


def _nested_fits(X: Array, y: Array, X_test: Array) -> tuple[Array, Mask]:
    """Predict from the first 0, 1, 2, ... columns of each resample, and say which fits to trust.

    The leading columns of Q and R factorise the leading columns of X, so one QR serves them all.
    """
    B, n, p = X.shape
    width = min(p + 1, n)
    unit = np.abs(X[:, :, : width - 1]).max(axis=(0, 1), initial=np.finfo(float).tiny)
    stacked = np.dstack([np.ones((B, n)), X[:, :, : width - 1] / unit, y])
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    R, projection = triangle[:, :width, :width], triangle[:, :width, -1]
    pivots = np.abs(np.diagonal(R, axis1=1, axis2=2))
    regular = np.minimum.accumulate(pivots, axis=1) > SINGULAR
    inverse = np.linalg.inv(np.where(regular[:, None, :], R, np.eye(width)))
    condition = np.sqrt(n * np.cumsum(np.sum(inverse**2, axis=1), axis=1))
    coefs = np.cumsum(inverse * projection[:, None, :], axis=2).transpose(2, 0, 1)
    design = np.column_stack([np.ones(len(X_test)), X_test[:, : width - 1] / unit])
    reliable = regular & (condition < MAX_CONDITION)
    return np.ascontiguousarray(coefs) @ design.T, reliable.T


def far_offsets(x: Array) -> Array:
    """Return the mean of each variable that lies far from zero, else 0.

    Least squares fits the same curve to powers of x less that offset, and keeps its digits.
    """
    mean = x.mean(axis=0)
    return np.where(np.abs(mean) > FAR * np.ptp(x, axis=0), mean, 0)
