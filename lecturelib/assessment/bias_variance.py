"""Split the test error of polynomial fits into bias² and variance, by the bootstrap."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.arguments import check_count, check_lams, check_size
from lecturelib.base.inputs import check_data, check_same_rows
from lecturelib.base.new_rows import match_columns
from lecturelib.base.numbers import as_vector
from lecturelib.base.progress import progress
from lecturelib.base.tables import Record, Table
from lecturelib.base.types import Array, Seed
from lecturelib.features import count_monomials, polynomial_features
from lecturelib.models.ridge import ridge_path
from lecturelib.numerics.batched_fits import BATCH, far_offsets, nested_predictions


@dataclass(frozen=True, repr=False, eq=False)
class BiasVariance(Record):
    """`error = bias2 + variance` for k models, whose refits made `predictions` (k, B, n_test)."""

    degrees: NDArray[np.int64]
    lams: Array
    error: Array
    bias2: Array
    variance: Array
    predictions: Array

    def table(self) -> Table:
        """Return the split of each model's error as a table."""
        columns = {
            "degree": self.degrees,
            "λ": self.lams,
            "error": self.error,
            "bias²": self.bias2,
            "variance": self.variance,
        }
        return Table.of("Bias and variance", columns)


def bias_variance(
    x: Any,
    y: Any,
    x_test: Any,
    target: Any,
    *,
    degree: Any = 1,
    lam: Any = 0.0,
    B: int = 200,
    seed: Seed = 0,
) -> BiasVariance:
    """Split the test error of polynomial fits to B resamples of (x, y) into bias² and variance.

    Give a list for `degree` or for `lam`. Every model is `fit_ridge` (`fit_ols` at `lam=0`) on
    `polynomial_features(x, degree)`, with the same resamples; degree 0 is the mean of y.
    `target` is the true f, or its values at x_test; new data then have `error` + σ_ε². If only
    noisy y_test is known, pass that: `bias2` and `error` then contain σ_ε² already.

    >>> x = np.linspace(-1, 1, 30)
    >>> bias_variance(x, x**2, x, x**2, degree=[0, 1, 2]).bias2.round(2).tolist()
    [0.1, 0.1, 0.0]
    """
    features, targets = check_data(x, y)
    variables = features.values.shape[1]
    points = match_columns(x_test, features.names, variables)
    target = target(*points.T) if callable(target) else target
    truth = as_vector(target, "target")
    labelled_points = x_test if hasattr(x_test, "iloc") else points
    check_same_rows(labelled_points, target, ("x_test", "target"))
    degrees, lams = _check_models(degree, lam)
    B = check_count(B, "B", minimum=2)
    check_size(f"B={B}", len(degrees), B, len(points))
    predictions = _predictions(features.values, targets, points, degrees, lams, B, seed)
    bias2 = np.mean((predictions.mean(axis=1) - truth) ** 2, axis=1)
    variance = predictions.var(axis=1).mean(axis=1)
    return BiasVariance(degrees, lams, bias2 + variance, bias2, variance, predictions)


def _predictions(
    x: Array, y: Array, x_test: Array, degrees: NDArray[np.int64], lams: Array, B: int, seed: Seed
) -> Array:
    """Return the test predictions of each model, refitted to each of the B resamples."""
    top = max(degrees.max(), 1)
    X, X_test = polynomial_features(x, top), polynomial_features(x_test, top)
    # A penalty depends on the origin of x. Least squares does not, and is safer near zero.
    offset = far_offsets(x)
    Z, Z_test = polynomial_features(x - offset, top), polynomial_features(x_test - offset, top)
    widths = np.array([count_monomials(x.shape[1], d) for d in degrees.tolist()])
    plain = (lams == 0) | (widths == 0)  # nothing is penalised

    rng = np.random.default_rng(seed)
    batch = max(1, BATCH // (X.size + X_test.size))
    predictions = np.empty((len(widths), B, len(x_test)))
    for first in progress(range(0, B, batch), "Batches of refits"):
        out = predictions[:, first : first + batch]
        resamples = rng.integers(len(y), size=(out.shape[1], len(y)))
        if plain.any():
            out[plain] = nested_predictions(Z[resamples], y[resamples], Z_test, widths[plain])
        for width in np.unique(widths[~plain]):
            models = ~plain & (widths == width)
            for b, rows in enumerate(resamples):
                path = ridge_path(X[rows, :width], y[rows], lams[models])
                out[models, b] = path.predict(X_test[:, :width])
    return predictions


def _check_models(degree: Any, lam: Any) -> tuple[NDArray[np.int64], Array]:
    """Return the degree and the penalty of each model."""
    degrees = np.array([check_count(d, "degree", minimum=0) for d in as_vector(degree, "degree")])
    lams = check_lams(lam, "lam")
    if len(degrees) > 1 and len(lams) > 1:
        raise ValueError("Give a list for degree or for lam, and one number for the other.")
    count = max(len(degrees), len(lams))
    return np.resize(degrees, count), np.resize(lams, count)
