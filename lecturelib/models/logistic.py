"""Logistic regression for two or more classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.arguments import check_lam
from lecturelib.base.class_labels import check_labels
from lecturelib.base.fits import fitted_terms, term_labels
from lecturelib.base.inputs import check_features, check_same_rows
from lecturelib.base.new_rows import match_columns
from lecturelib.base.summary import Summary
from lecturelib.base.tables import Record, Table, format_cell
from lecturelib.base.types import Array, Names
from lecturelib.numerics.centring import centre_columns
from lecturelib.numerics.logistic_solver import solve_logistic
from lecturelib.numerics.uncertainty import Uncertainty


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
    lam: float
    fit_intercept: bool
    notes: tuple[str, ...]  # cautions, shown below the table
    _dof: int
    _uncertainty: Uncertainty | None  # from the curvature of the log-likelihood at its maximum

    def logits(self, X: Any) -> Array:
        """Return θ₀ + Xθ: one number for each row or, with over two classes, one for each class."""
        return match_columns(X, self.names, self.coef.shape[-1]) @ self.coef.T + self.intercept

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the most probable label for each row of X."""
        return np.asarray(self.classes[self._scores(X).argmax(axis=1)])

    def predict_proba(self, X: Any) -> Array:
        """Return probabilities of shape (n, classes), with columns in the order of `classes`."""
        from scipy.special import softmax  # too slow to load with the package

        return np.asarray(softmax(self._scores(X), axis=1))

    def summary(self, level: float = 0.95) -> Summary:
        """Return Wald's standard errors, p-values and intervals, for two classes at `lam=0`."""
        if self._uncertainty is None:
            raise ValueError(
                "summary() needs two classes and lam=0. For the spread of a penalised fit, use "
                "bootstrap(X, y, fit_logistic, lam=...); of more classes, compare two at a time."
            )
        title = f"Logistic regression, log-odds of class {self.classes[1]}"
        terms, estimates = fitted_terms(self)
        errors = self._uncertainty.standard_errors()
        return Summary(title, terms, estimates, errors, level, self._dof, _cautions=self.notes)

    def table(self) -> Table:
        """Return the intercepts and coefficients as a table, with a column for each class."""
        values = np.column_stack([np.ravel(self.intercept), np.atleast_2d(self.coef)])
        terms = term_labels(self.names, self.coef.shape[-1])
        header = ["term", *(f"class {label}" for label in self.classes[-len(values) :])]
        return Table(self.title, header, list(zip(terms, *values, strict=True)), self.notes)

    def _scores(self, X: Any) -> Array:
        """Return a score for every class; the first of two scores zero."""
        logits = self.logits(X)
        return logits if logits.ndim == 2 else np.column_stack([np.zeros(len(logits)), logits])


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
    classes, labels = check_labels(y)
    check_same_rows(features, y)
    problem = centre_columns(features, fit_intercept, standardize)
    solution = solve_logistic(problem, labels, len(classes), lam)
    binary = len(classes) == 2
    return LogisticFit(
        title=f"Logistic regression, λ = {format_cell(lam)}",
        coef=solution.coef[1] if binary else solution.coef,
        intercept=float(solution.intercept[1]) if binary else solution.intercept,
        classes=classes,
        names=features.names,
        lam=lam,
        fit_intercept=fit_intercept,
        notes=solution.notes,
        _dof=len(labels) - solution.rank - fit_intercept,
        _uncertainty=solution.uncertainty,
    )
