"""The bootstrap: what refitting to resampled rows says about uncertainty, bias and variance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.centring import standard_deviations
from lecturelib.features import count_monomials, polynomial_features
from lecturelib.inputs import (
    EPS,
    Array,
    Seed,
    as_vector,
    check_count,
    check_data,
    check_lams,
    check_level,
    check_same_rows,
    check_sigma,
    check_size,
    match_columns,
)
from lecturelib.ols import fit_ols
from lecturelib.progress import progress
from lecturelib.results import LinearFit, Record, Table, predict_each, term_labels
from lecturelib.ridge import ridge_path


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Record):
    """The `fit` to all rows, and its B refits: `coefs` (B, p) and `intercepts` (B,)."""

    fit: LinearFit
    coefs: Array
    intercepts: Array

    def predict(self, X: Any) -> Array:
        """Return predictions of shape (B, n), one row for each refit."""
        return predict_each(X, self.coefs, self.intercepts, self.fit.names)

    def standard_errors(self, X: Any = None) -> Array:
        """Return the standard error of each coefficient or, given X, of each prediction."""
        return standard_deviations(self.coefs if X is None else self.predict(X))

    def interval(self, X: Any = None, *, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high) percentiles of each coefficient or, given X, of each prediction.

        The interval of a prediction is for the fitted curve; a new y scatters by the noise too.
        """
        return _percentiles(self.coefs if X is None else self.predict(X), level)

    def table(self) -> Table:
        """Return the estimates, standard errors and 95% percentile intervals as a table."""
        refits = np.column_stack([self.intercepts, self.coefs])
        terms = term_labels(self.fit.names, len(self.fit.coef))
        columns = [self.fit.intercept, *self.fit.coef], standard_deviations(refits)
        rows = list(zip(terms, *columns, *_percentiles(refits, 0.95), strict=True))
        header = ["term", "estimate", "standard error", "2.5%", "97.5%"]
        return Table(f"Bootstrap with {len(refits)} resamples", header, rows)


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
        columns = self.degrees, self.lams, self.error, self.bias2, self.variance
        header = ["degree", "λ", "error", "bias²", "variance"]
        return Table("Bias and variance", header, list(zip(*columns, strict=True)))


def bootstrap(
    X: Any,
    y: Any,
    fit: Callable[..., LinearFit] = fit_ols,
    *,
    B: int = 1000,
    seed: Seed = 0,
    **options: Any,
) -> Bootstrap:
    """Call `fit(X, y, **options)` on B resamples of the rows, drawn with replacement.

    `fit` is `fit_ols`, `fit_ridge` or `fit_lasso`, as in `bootstrap(X, y, fit_ridge, lam=1)`.
    The spread of a penalised fit shows its variance but not its bias.

    >>> low, high = bootstrap(range(8), [0, 3, 4, 5, 8, 11, 12, 13], B=200).interval()
    >>> bool(low[0] < 2 < high[0])
    True
    """
    features, targets = check_data(X, y)
    resamples = _resamples(len(targets), B, seed)
    check_size(f"B={B}", len(resamples), features.values.shape[1])
    whole = fit(X, y, **options) if callable(fit) else None
    if whole is None or np.ndim(getattr(whole, "coef", 0)) != 1:
        raise TypeError(
            "fit must be a function whose result has one row of coefficients, "
            "as in bootstrap(X, y, fit_ridge, lam=1)."
        )
    # Single-precision columns keep their type, by which a fit tells rounding from signal.
    source = X if features.precision.max() > EPS else features.values
    columns = (
        {"sigma": check_sigma(options["sigma"], features)}
        if options.get("sigma") is not None
        else {}
    )
    refits = [
        fit(
            _take(source, rows), targets[rows], **options | {k: v[rows] for k, v in columns.items()}
        )
        for rows in progress(resamples, "Refits")
    ]
    coefs, intercepts = [each.coef for each in refits], [each.intercept for each in refits]
    return Bootstrap(whole, np.array(coefs), np.array(intercepts))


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
    check_same_rows(x_test if hasattr(x_test, "iloc") else points, target, ("x_test", "target"))
    degrees, lams = _check_models(degree, lam)
    X, X_test = (polynomial_features(v, max(degrees.max(), 1)) for v in (features.values, points))
    widths = np.array([count_monomials(variables, d) for d in degrees.tolist()])
    resamples = _resamples(len(X), B, seed)
    check_size(f"B={B}", len(widths), len(resamples), len(points))

    predictions = np.empty((len(widths), len(resamples), len(points)))
    plain = (lams == 0) | (widths == 0)  # nothing is penalised
    batch = max(1, 200_000 // (X.size + X_test.size))
    for first in progress(range(0, len(resamples), batch), "Batches of refits"):
        rows, out = resamples[first : first + batch], predictions[:, first : first + batch]
        if plain.any():
            out[plain] = _ols_refits(X[rows], targets[rows], X_test, widths[plain])
        for width in np.unique(widths[~plain]):
            models = ~plain & (widths == width)
            for b, chosen in enumerate(rows):
                path = ridge_path(X[chosen, :width], targets[chosen], lams[models])
                out[models, b] = path.predict(X_test[:, :width])

    bias2 = np.mean((predictions.mean(axis=1) - truth) ** 2, axis=1)
    variance = predictions.var(axis=1).mean(axis=1)
    return BiasVariance(degrees, lams, bias2 + variance, bias2, variance, predictions)


def _check_models(degree: Any, lam: Any) -> tuple[NDArray[np.int64], Array]:
    """Return the degree and the penalty of each model."""
    degrees = np.array([check_count(d, "degree", 0) for d in as_vector(degree, "degree")])
    lams = check_lams(lam, "lam")
    if min(len(degrees), len(lams)) > 1:
        raise ValueError("Give a list for degree or for lam, and one number for the other.")
    count = max(len(degrees), len(lams))
    return np.resize(degrees, count), np.resize(lams, count)


def _ols_refits(X: Array, y: Array, X_test: Array, widths: NDArray[np.int64]) -> Array:
    """Predict from the first `width` columns of each resample in X, for each of the widths."""
    nested, reliable = _nested_fits(X, y, X_test)
    available = np.minimum(widths, len(nested) - 1)  # one QR gives no more fits than it has rows
    predictions, trusted = nested[available], reliable[available] & (widths == available)[:, None]
    for model, b in np.argwhere(~trusted):
        width = widths[model]
        predictions[model, b] = fit_ols(X[b, :, :width], y[b]).predict(X_test[:, :width])
    return predictions


def _nested_fits(X: Array, y: Array, X_test: Array) -> tuple[Array, NDArray[np.bool_]]:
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
    regular = np.minimum.accumulate(pivots, axis=1) > 1e-11
    inverse = np.linalg.inv(np.where(regular[:, None, :], R, np.eye(width)))
    condition = np.sqrt(n * np.cumsum(np.sum(inverse**2, axis=1), axis=1))
    coefs = np.cumsum(inverse * projection[:, None, :], axis=2).transpose(2, 0, 1)
    design = np.column_stack([np.ones(len(X_test)), X_test[:, : width - 1] / unit])
    return np.ascontiguousarray(coefs) @ design.T, (regular & (condition < 1e10)).T


def _resamples(n: int, B: Any, seed: Seed) -> NDArray[np.int64]:
    count = check_count(B, "B", 2)
    check_size(f"B={B}", count, n)
    return np.random.default_rng(seed).integers(n, size=(count, n))


def _take(X: Any, rows: NDArray[np.int64]) -> Any:
    if isinstance(X, Mapping):
        return {name: _take(column, rows) for name, column in X.items()}
    return X.iloc[rows] if hasattr(X, "iloc") else np.asarray(X)[rows]


def _percentiles(refits: Array, level: float) -> tuple[Array, Array]:
    check_level(level)
    low, high = np.quantile(refits, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return low, high
