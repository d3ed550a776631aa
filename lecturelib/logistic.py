"""Logistic regression for two or more classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import helmert

from lecturelib.centring import Indices, Problem, centre
from lecturelib.covariance import Uncertainty
from lecturelib.factorise import is_tall, spectrum
from lecturelib.inputs import (
    Array,
    Names,
    check_complete,
    check_features,
    check_lam,
    check_same_rows,
    check_size,
    match_columns,
)
from lecturelib.likelihood import maximise_likelihood
from lecturelib.results import Record, Table, format_cell, term_labels
from lecturelib.summary import Summary
from lecturelib.textbook import softmax


@dataclass(frozen=True, repr=False, eq=False)
class LogisticFit(Record):
    """A classifier of the sorted labels `classes`.

    With two classes, `intercept + X @ coef` is the logit of the second, and `coef` is (p,).
    With more, `coef` is (classes, p) and `intercept` (classes,); both sum to zero over classes.
    """

    title: str
    coef: Array
    intercept: float | Array
    classes: NDArray[Any]
    names: Names
    _errors: tuple[Array, int] | None = None  # Wald's standard errors, and the degrees of freedom

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the most probable label for each row of X."""
        return np.asarray(self.classes[self._scores(X).argmax(axis=1)])

    def predict_proba(self, X: Any) -> Array:
        """Return probabilities of shape (n, classes), with columns in the order of `classes`."""
        return np.asarray(softmax(self._scores(X)))

    def summary(self, level: float = 0.95) -> Summary:
        """Return Wald's standard errors, p-values and intervals, for two classes at `lam=0`."""
        if self._errors is None:
            raise ValueError(
                "summary() needs two classes and lam=0. For the spread of a penalised fit, use "
                "bootstrap(X, y, fit_logistic, lam=...); of more classes, compare two at a time."
            )
        errors, dof = self._errors
        shown = slice(-len(errors), None)  # without the intercept, if none was fitted
        terms = term_labels(self.names, len(self.coef))[shown]
        estimates = np.append(self.intercept, self.coef)[shown]
        title = f"Logistic regression, log-odds of class {self.classes[1]}"
        return Summary(title, terms, estimates, errors, level, dof)

    def table(self) -> Table:
        """Return the intercepts and coefficients as a table, with a column for each class."""
        values = np.column_stack([np.ravel(self.intercept), np.atleast_2d(self.coef)])
        terms = term_labels(self.names, self.coef.shape[-1])
        header = ["term", *(f"class {label}" for label in self.classes[-len(values) :])]
        return Table(self.title, header, list(zip(terms, *values, strict=True)))

    def _scores(self, X: Any) -> Array:
        scores = match_columns(X, self.names, self.coef.shape[-1]) @ self.coef.T + self.intercept
        return scores if scores.ndim == 2 else np.column_stack([np.zeros(len(scores)), scores])


def fit_logistic(
    X: Any, y: Any, lam: float = 0.0, *, fit_intercept: bool = True, standardize: bool = False
) -> LogisticFit:
    """Minimise the summed log-loss + (λ/2)‖θ‖₂², as scikit-learn's `LogisticRegression` does.

    It takes the penalty as `C=1/lam` or, from version 1.10, as `alpha=lam`.
    The labels y may be numbers, booleans or text; more than two classes are fitted by softmax.
    At `lam=0` separable classes have no best fit and are refused, and dependent columns get the
    θ of least norm. `standardize` is as in `fit_ridge`.

    >>> fit_logistic([0, 0, 0, 0, 1, 1, 1, 1], ["no"] * 3 + ["yes", "no"] + ["yes"] * 3)
    Logistic regression, λ = 0
    term       class yes
    intercept     -1.099
    x1             2.197
    """
    features, lam = check_features(X), check_lam(lam)
    classes, labels = _check_labels(y)
    check_same_rows(features, y)
    n, binary = len(labels), len(classes) == 2
    unknowns = (len(classes) - 1) * (min(features.values.shape) + 1)
    check_size(f"y with {len(classes)} classes", max(unknowns, n), max(unknowns, len(classes)))
    problem = centre(features, np.zeros(n), fit_intercept, standardize)

    # Helmert's orthonormal contrasts keep ‖θ‖ and make the classes' coefficients sum to zero.
    codes = np.array([[0.0], [1.0]]) if binary else helmert(len(classes)).T
    coef, intercept, errors = _solve(problem, labels, codes, lam)
    title = f"Logistic regression, λ = {format_cell(lam)}"
    if binary:
        return LogisticFit(title, coef[1], float(intercept[1]), classes, features.names, errors)
    return LogisticFit(title, coef, intercept, classes, features.names)


def _solve(
    problem: Problem, labels: Indices, codes: Array, lam: float
) -> tuple[Array, Array, tuple[Array, int] | None]:
    """Return each class's coefficients and intercept, by Newton's method on well-scaled columns."""
    if is_tall(problem.X) and problem.norms.max(initial=0) < 1e5 * np.sqrt(lam):
        # The penalty alone keeps the Hessian far from singular.
        svd, basis, lengths = None, problem.X, problem.norms
    else:
        _check_outliers(problem, lam)
        # Along the singular vectors, dependent columns cost no digits and a wide X has fewer.
        svd = spectrum(problem)
        basis, lengths = svd.left_vectors() * svd.sigma, svd.sigma

    n, r = basis.shape
    unit = np.sqrt(n) / np.hypot(lengths, np.sqrt(lam))  # gives every column the same curvature
    # An intercept is one more column, of ones, with no penalty.
    A = np.ones((n, r + problem.fit_intercept), order="F")
    penalty = np.zeros(A.shape[1])
    np.multiply(basis, unit, out=A[:, :r])
    penalty[:r] = (np.sqrt(lam) * unit) ** 2
    weights = codes @ maximise_likelihood(A, labels, codes, penalty)

    thetas = weights[:, :r] * unit
    thetas = svd.combine(thetas) if svd else thetas
    levels = weights[:, r] if problem.fit_intercept else 0
    errors = None
    if svd and lam == 0 and len(codes) == 2:
        odds = np.exp(-np.abs(A @ weights[1]))
        root = np.linalg.inv(np.linalg.qr(A * (np.sqrt(odds) / (1 + odds))[:, None], mode="r")).T
        uncertainty = Uncertainty.of(
            problem, root[:, r:].sum(axis=1), svd.combine(root[:, :r] * unit)
        )
        errors = uncertainty.standard_errors(), n - len(root)
    return problem.spread(thetas), problem.intercepts(thetas) + levels, errors


def _check_outliers(problem: Problem, lam: float) -> None:
    """Refuse a column in which a few rows lie so far out that rounding would blur the others."""
    X = problem.features.values[:, problem.kept]
    distances = np.abs(X - np.median(X, axis=0) if problem.fit_intercept else X) * problem.factor
    outer = np.sort(distances, axis=0)[3 * (len(X) - 1) // 4 :]
    near, beyond, farthest = outer[:-1], outer[1:], outer[-1]
    matters = near > 1e-4 * np.sqrt(lam)  # the penalty would ignore a smaller spread anyway
    blurred = (matters & (beyond > 1e3 * near) & (farthest > 1e9 * near)).any(axis=0)
    if blurred.any():
        j = blurred.argmax()
        label = term_labels(problem.features.names, len(problem.source))[1 + problem.kept[j]]
        row = distances[:, j].argmax()
        raise ValueError(
            f"Column {label!r} of X has an outlier, {X[row, j]:g} in row {row} (counting from 0), "
            "over 1e9 times as far out as most rows. Drop or correct it, or take logarithms."
        )


def _check_labels(y: Any) -> tuple[NDArray[Any], Indices]:
    """Return the sorted classes, and the position among them of each row's label."""
    # In a list of text, NumPy would turn a NaN into the label "nan".
    check_complete(y if hasattr(y, "dtype") else np.array(y, dtype=object), "y")
    values = np.asarray(y)
    if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"y must be one column of labels, but its shape is {values.shape}. "
            "Turn one-hot columns into labels with argmax(axis=1)."
        )
    try:
        classes, labels = np.unique(values.ravel(), return_inverse=True)
    except TypeError:
        raise TypeError("y mixes kinds of label; convert them with .astype(str).") from None
    if len(classes) < 2:
        raise ValueError(f"y has at most one class, {classes.tolist()}; it needs two or more.")
    if classes.dtype.kind in "iuf" and len(classes) > max(len(labels) / 3, 20):
        raise ValueError(
            f"y has {len(classes)} different values in {len(labels)} rows, so it looks like a "
            "measurement. Use fit_ols, or make classes with a threshold such as y > 0. "
            "If they really are labels, pass y.astype(str)."
        )
    return classes, labels
