"""The `fit_*` functions as scikit-learn estimators, for `Pipeline` and `GridSearchCV`.

>>> Ridge(lam=2.0).fit([[-1], [0], [1]], [-2, 0, 2]).coef_.round(6).tolist()
[1.0]
"""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lecturelib.base.arguments import check_size
from lecturelib.base.inputs import check_features, check_same_rows, named_columns
from lecturelib.base.numbers import check_complete
from lecturelib.base.types import Array
from lecturelib.models.lasso import fit_lasso
from lecturelib.models.logistic import fit_logistic
from lecturelib.models.ols import fit_ols
from lecturelib.models.ridge import fit_ridge


class _Estimator(BaseEstimator):
    _solve: ClassVar[Callable[..., Any]]

    def __init__(self, lam: float = 1.0, *, fit_intercept: bool = True, standardize: bool = False):
        self.lam = lam
        self.fit_intercept = fit_intercept
        self.standardize = standardize

    def fit(self, X: Any, y: Any) -> Self:
        """Fit, and keep the result as `fit_`, with its `coef_` and `intercept_`."""
        X = _dense(X)
        if named_columns(X) is not None:
            check_features(X)  # unlike scikit-learn's, these errors name the column
        _, targets = validate_data(self, X, y)
        # scikit-learn takes no objects but text as labels, not even the booleans left by dropna().
        if isinstance(self, ClassifierMixin) and targets.dtype != object:
            check_classification_targets(targets)
        # The solver gets the data as they came, with their labels, masks and precision.
        self.fit_ = type(self)._solve(X, y, **self.get_params())
        self.coef_, self.intercept_ = self.fit_.coef, self.fit_.intercept
        return self

    def predict(self, X: Any) -> Any:
        """Return one prediction per row of X."""
        rows = self._check(X)
        return self.fit_.predict(rows)

    def _check(self, X: Any) -> Any:
        check_is_fitted(self)
        X = _dense(X)
        validate_data(self, X, reset=False)
        return X

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class _PairedScore:
    """Comes first among the bases, so that it checks the rows before scikit-learn's `score`."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R² or, for a classifier, the accuracy, if the rows of X and y belong together."""
        features = check_features(_dense(X))
        check_same_rows(features, y)
        if sample_weight is not None:
            check_same_rows(features, sample_weight, ("X", "sample_weight"))
            check_same_rows(y, sample_weight, ("y", "sample_weight"))
        # As in `fit`, scikit-learn would refuse labels that are objects other than text.
        if isinstance(self, Logistic) and np.asarray(y).dtype == object:
            check_complete(y, "y")
            return float(np.average(self.predict(X) == np.ravel(y), weights=sample_weight))
        return float(super().score(X, y, sample_weight))  # type: ignore[misc]


class OLS(_PairedScore, RegressorMixin, _Estimator):
    """Ordinary least squares, by `fit_ols`."""

    _solve = fit_ols

    def __init__(self, *, fit_intercept: bool = True):
        self.fit_intercept = fit_intercept


class Ridge(_PairedScore, RegressorMixin, _Estimator):
    """Ridge regression, by `fit_ridge`."""

    _solve = fit_ridge


class Lasso(_PairedScore, RegressorMixin, _Estimator):
    """The lasso, by `fit_lasso`."""

    _solve = fit_lasso

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # lam=1 rightly zeroes a fit to standardised data
        return tags


class Logistic(_PairedScore, ClassifierMixin, _Estimator):
    """Logistic regression for two or more classes, by `fit_logistic`."""

    _solve = fit_logistic

    @property
    def classes_(self) -> Any:
        """The sorted labels, in the order of the columns of `predict_proba`."""
        return self.fit_.classes

    def decision_function(self, X: Any) -> Array:
        """Return the logit of the second class or, with more classes, a score for each."""
        rows = self._check(X)
        return np.asarray(self.fit_.logits(rows))

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, with shape (n, classes)."""
        rows = self._check(X)
        return np.asarray(self.fit_.predict_proba(rows))


def _dense(X: Any) -> Any:
    """Fill in a sparse matrix, which is what `OneHotEncoder` hands down a pipeline."""
    if not hasattr(X, "toarray"):
        return X
    check_size("Making the sparse X dense", *X.shape)
    return X.toarray()
