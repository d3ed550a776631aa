"""The one place that centres and scales the data, and maps coefficients back."""

from dataclasses import dataclass, replace

import numpy as np

from lecturelib.base.arguments import check_range
from lecturelib.base.inputs import Features
from lecturelib.base.types import EPS, Array, Indices, Mask
from lecturelib.numerics.arithmetic import column_norms, subtract_mean

BLOCK = 64  # rows that stay in the cache together
DECADES = 200  # a column's size may be this many powers of ten from 1
SQUARABLE_DECADES = 100  # and this many, if its square must not overflow or underflow


@dataclass(frozen=True)
class Problem:
    """A regression without an intercept, constant columns or copies of a column.

    Column j of X is `(features.values[:, kept[j]] - mean[j]) * factor[j]`.
    """

    features: Features  # the user's data, as given
    targets: Array
    X: Array
    y: Array
    norms: Array  # the length of each column of X
    noise: Array  # the length of the rounding error that each column may carry
    fit_intercept: bool
    mean: Array
    factor: Array
    y_mean: float
    kept: Indices  # the user's column behind each column of X
    source: Indices  # the column of X behind each of the user's columns
    share: Array  # the part of that column's coefficient which each of the user's columns gets
    divisors: Array | None = None  # what `weigh` divided each row by

    @property
    def max_rank(self) -> int:
        """The largest rank that X can have; centring uses up one row."""
        return min(len(self.X) - self.fit_intercept, self.X.shape[1])

    @property
    def dropped(self) -> Mask:
        """Which of the user's columns were dropped, and so get a coefficient of zero."""
        return np.asarray(self.source == len(self.kept))

    def row_scale(self) -> Array:
        """Return what each row was divided by."""
        return np.ones(len(self.X)) if self.divisors is None else self.divisors

    def first_row_only(self) -> "Problem":
        """Return a problem that still maps coefficients back, but holds only the first row."""
        features = self.features._replace(values=self.features.values[:1].copy(), index=None)
        no_rows, empty = self.X[:0].copy(), np.empty(0)
        return replace(self, features=features, X=no_rows, targets=empty, y=empty, divisors=None)

    def spread(self, coefs: Array) -> Array:
        """Map coefficients of X (along the last axis) to the user's columns and units."""
        return self.place(coefs * self.factor)

    def place(self, coefs: Array) -> Array:
        """Map coefficients of the user's `kept` columns to all of the user's columns."""
        padded = np.concatenate([coefs, np.zeros((*coefs.shape[:-1], 1))], axis=-1)
        return padded[..., self.source] * self.share + 0.0  # adding zero turns -0.0 into 0.0

    def intercepts(self, coefs: Array) -> Array:
        """Return θ₀ = ȳ − x̄ᵀθ for coefficients of X."""
        return self.y_mean - coefs @ (self.mean * self.factor)


def centre(
    features: Features,
    targets: Array,
    fit_intercept: bool,
    standardize: bool = False,
    share_copies: bool = True,
    decades: int = DECADES,
) -> Problem:
    """Remove the intercept, constant columns and copies of a column from a regression.

    With `share_copies`, m identical columns get equal coefficients. They then act as one column
    √m times as long, with the same ‖θ‖₂. Otherwise the first gets everything.
    Columns whose size is more than `decades` powers of ten from 1 are refused.
    """
    n, p = features.values.shape
    first = _first_copies(features.values)
    kept = np.flatnonzero(first == np.arange(p))
    X = features.values.take(kept, axis=1) if len(kept) < p else features.values
    precision = features.precision[kept] + EPS

    if fit_intercept:
        X, mean, norms = subtract_mean(X)
        y_column, (y_mean,), _ = subtract_mean(targets[:, None])
        y = y_column[:, 0]
    else:
        mean, norms = np.zeros(len(kept)), column_norms(X)
        y, y_mean = targets, 0.0
    uncentred = np.hypot(norms, np.sqrt(n) * mean)
    check_range(uncentred / np.sqrt(n), "A column of X", decades)
    noise = precision * uncentred
    varies = norms > noise
    factor = np.ones(len(kept))
    if standardize:
        deviations = norms if fit_intercept else subtract_mean(X)[2]
        np.divide(np.sqrt(n), deviations, out=factor, where=deviations > noise)
    if not varies.all():
        X = X.compress(varies, axis=1)
        kept, mean, factor, norms, noise = (a[varies] for a in (kept, mean, factor, norms, noise))

    position = np.full(p, len(kept))  # dropped columns point past the end, where a zero is put
    position[kept] = np.arange(len(kept))
    source, share = position, np.ones(p)
    if share_copies:
        copies = np.bincount(first, minlength=p)
        source, share = position[first], 1 / copies[first]
        factor = factor * np.sqrt(copies[kept])
    if (factor != 1).any():
        X = np.multiply(X, factor, out=None if X is features.values else X)  # never the user's
        norms, noise = norms * factor, noise * factor
    return Problem(
        features=features,
        targets=targets,
        X=X,
        y=y,
        norms=norms,
        noise=noise,
        fit_intercept=fit_intercept,
        mean=mean,
        factor=factor,
        y_mean=float(y_mean),
        kept=kept,
        source=source,
        share=share,
    )


def centre_columns(features: Features, fit_intercept: bool, standardize: bool = False) -> Problem:
    """Do the same where there is no numeric y."""
    return centre(features, np.zeros(len(features.values)), fit_intercept, standardize)


def weigh(problem: Problem, sigma: Array) -> Problem:
    """Centre on the weighted means, and divide each row by its σ ≥ 1.

    This starts again from the user's data: a plain mean, set by huge and vague rows, rounds away
    what the small and precise ones say.
    """
    given = np.column_stack([problem.features.values[:, problem.kept], problem.targets])
    centred, means = given, np.zeros(given.shape[1])
    if problem.fit_intercept:
        weights = sigma**-2.0
        for _ in range(2):  # the second pass removes the first's rounding
            rest = (weights / weights.sum()) @ centred
            centred, means = centred - rest, means + rest
    X = centred[:, :-1] * problem.factor / sigma[:, None]
    precision = problem.features.precision[problem.kept] + EPS
    return replace(
        problem,
        X=X,
        y=centred[:, -1] / sigma,
        norms=column_norms(X),
        noise=precision * problem.factor * column_norms(given[:, :-1] / sigma[:, None]),
        mean=means[:-1],
        y_mean=float(means[-1]),
        divisors=sigma,
    )


def _first_copies(X: Array) -> Indices:
    """Return, for each column, the index of the first column that is identical to it."""
    for rows in X[:BLOCK], X:  # the first rows are often enough to tell all columns apart
        # Unlike a BLAS product, einsum rounds every column alike, so copies get the same hash.
        hashes = np.einsum("i,ij->j", np.cos(np.arange(len(rows))), rows)
        _, index, inverse = np.unique(hashes, return_index=True, return_inverse=True)
        if len(index) == len(hashes):
            return np.arange(len(hashes))
    first = index[inverse]
    suspects = np.flatnonzero(first != np.arange(len(first)))
    for start in range(0, len(X), BLOCK):
        rows = X[start : start + BLOCK]
        differs = (rows.take(suspects, axis=1) != rows.take(first[suspects], axis=1)).any(axis=0)
        first[suspects[differs]] = suspects[differs]
    return first
