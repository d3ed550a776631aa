"""Logistic regression for two or more classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import helmert

from lecturelib.centring import centre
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
from lecturelib.results import Record, Table, column_labels, format_cell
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

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the most probable label for each row of X."""
        return np.asarray(self.classes[self._scores(X).argmax(axis=1)])

    def predict_proba(self, X: Any) -> Array:
        """Return probabilities of shape (n, classes), with columns in the order of `classes`."""
        return np.asarray(softmax(self._scores(X)))

    def table(self) -> Table:
        """Return the intercepts and coefficients as a table, with a column for each class."""
        values = np.column_stack([np.ravel(self.intercept), np.atleast_2d(self.coef)])
        terms = ["intercept", *column_labels(self.names, self.coef.shape[-1])]
        header = ["term", *(f"class {label}" for label in self.classes[-len(values) :])]
        return Table(self.title, header, list(zip(terms, *values, strict=True)))

    def _scores(self, X: Any) -> Array:
        scores = match_columns(X, self.names, self.coef.shape[-1]) @ self.coef.T + self.intercept
        return scores if scores.ndim == 2 else np.column_stack([np.zeros(len(scores)), scores])


def fit_logistic(
    X: Any, y: Any, lam: float = 0.0, *, fit_intercept: bool = True, standardize: bool = False
) -> LogisticFit:
    """Minimise the summed log-loss + (λ/2)‖θ‖₂², as `LogisticRegression(C=1/lam)` does.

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
    check_same_rows(X if hasattr(X, "iloc") else features.values, y)
    n, binary = len(labels), len(classes) == 2
    unknowns = (len(classes) - 1) * (min(features.values.shape) + 1)
    check_size(f"y with {len(classes)} classes", max(unknowns, n), max(unknowns, len(classes)))
    problem = centre(features, np.zeros(n), fit_intercept, standardize)

    # Unless the penalty alone keeps the Hessian far from singular, work along the singular vectors
    # of X, so that dependent columns cost no digits. A wide X also has fewer of those.
    direct = is_tall(problem.X) and problem.norms.max(initial=0) < 1e5 * np.sqrt(lam)
    svd = None if direct else spectrum(problem)
    basis, lengths = (
        (svd.left_vectors() * svd.sigma, svd.sigma) if svd else (problem.X, problem.norms)
    )
    unit = np.sqrt(n) / np.hypot(lengths, np.sqrt(lam))  # gives every column the same curvature
    A, penalty = np.ones((n, len(unit) + 1), order="F"), np.append((np.sqrt(lam) * unit) ** 2, 0)
    np.multiply(basis, unit, out=A[:, :-1])
    if not fit_intercept:
        A, penalty = A[:, :-1], penalty[:-1]
    # Helmert's orthonormal contrasts keep ‖θ‖ and make the classes' coefficients sum to zero.
    codes = np.array([[0.0], [1.0]]) if binary else helmert(len(classes)).T
    weights = codes @ maximise_likelihood(A, labels, codes, penalty)

    thetas = weights[:, : len(unit)] * unit
    thetas = svd.combine(thetas) if svd else thetas
    coef = problem.spread(thetas)
    intercept = problem.intercepts(thetas) + (weights[:, -1] if fit_intercept else 0)
    title = f"Logistic regression, λ = {format_cell(lam)}"
    if binary:
        return LogisticFit(title, coef[1], float(intercept[1]), classes, features.names)
    return LogisticFit(title, coef, intercept, classes, features.names)


def _check_labels(y: Any) -> tuple[NDArray[Any], NDArray[np.intp]]:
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
