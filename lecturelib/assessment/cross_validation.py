"""Choosing the penalty by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lecturelib.assessment.folds import Folds, Solver, split_rows
from lecturelib.base.arguments import check_lams
from lecturelib.base.fits import LinearFit
from lecturelib.base.inputs import Features, check_data, row_labels
from lecturelib.base.tables import Record, Table
from lecturelib.base.types import Array, Seed
from lecturelib.numerics.arithmetic import standard_deviations
from lecturelib.numerics.lasso_solver import LassoSolver
from lecturelib.numerics.penalty_grids import deepen
from lecturelib.numerics.ridge_solver import RidgeSolver


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Record):
    """The held-out error at each penalty, and the model refitted on all rows at the best one."""

    title: str
    lams: Array  # (k,)
    fold_mse: Array  # (folds, k)
    mse: Array  # (k,), the mean over the folds
    mse_se: Array  # (k,), the standard error of that mean, which repeats do not lower; or NaN
    best_lam: float  # has the least mse
    one_se_lam: float  # the largest λ whose mse is within one standard error of the least
    fit: LinearFit

    def table(self) -> Table:
        """Return the two chosen penalties and their errors as a table."""
        rows = []
        for rule, lam in ("best", self.best_lam), ("one standard error", self.one_se_lam):
            i = np.argmax(self.lams == lam)
            rows.append((rule, lam, self.mse[i], self.mse_se[i]))
        notes = self.fit.notes
        if np.isnan(self.mse_se).all():
            notes += ("nan: one split gives no standard error, so both choices are the best λ.",)
        return Table(self.title, ["choice", "λ", "MSE", "standard error"], rows, notes)


def ridge_cv(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    folds: Any = 5,
    seed: Seed = 0,
    fit_intercept: bool = True,
    standardize: bool = False,
) -> CrossValidation:
    """Choose λ for `fit_ridge` by cross-validation.

    `folds` is a count (the rows are shuffled by `seed`), "loo" for leave-one-out, a scikit-learn
    splitter, or a list of (train, test) pairs: row numbers, masks, or parts of a table's index.
    Centring and scaling are redone inside each fold. Leave-one-out costs about one fit, except
    with `standardize`, where it takes n fits.
    The default `lams` are those of `ridge_path`, extended while the error is still falling.

    >>> ridge_cv([0, 1, 2, 3], [0, 1, 1, 3], lams=[0, 1], folds="loo").mse.round(6)
    array([0.74263 , 0.924644])
    """
    solve = partial(RidgeSolver, fit_intercept=fit_intercept, standardize=standardize)
    return _cross_validate(solve, X, y, lams, folds, seed)


def lasso_cv(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    folds: Any = 5,
    seed: Seed = 0,
    fit_intercept: bool = True,
    standardize: bool = False,
) -> CrossValidation:
    """Choose λ for `fit_lasso` by cross-validation. The options are those of `ridge_cv`.

    The default `lams` are those of `lasso_path`, extended while the error is still falling.

    >>> lasso_cv([0, 1, 2, 3], [0, 1, 1, 3], lams=[0, 1], folds="loo").best_lam
    0.0
    """
    solve = partial(LassoSolver, fit_intercept=fit_intercept, standardize=standardize)
    return _cross_validate(solve, X, y, lams, folds, seed)


def _cross_validate(
    solve: Callable[[Features, Array], Solver], X: Any, y: Any, lams: Any, folds: Any, seed: Seed
) -> CrossValidation:
    features, targets = check_data(X, y)
    labels = row_labels(y) if features.index is None else features.index
    lams = None if lams is None else check_lams(lams)
    splits = split_rows(folds, features.values, targets, labels, seed)
    data = Folds(solve, features, targets, splits)
    if lams is None:
        lams, fold_mse = deepen(data.errors, data.whole.default_lams())
    else:
        fold_mse = data.errors(lams)

    mse = fold_mse.mean(axis=0)
    count = data.independent_folds()
    mse_se = standard_deviations(fold_mse) / np.sqrt(count if count > 1 else np.nan)
    best = np.lexsort((-lams, mse))[0]  # of equal errors, take the simplest model
    nearly_as_good = lams[mse <= mse[best] + mse_se[best]]
    path = data.whole.path(lams[[best]])
    return CrossValidation(
        title=f"{path.method}, {data.scheme()} cross-validation over {len(lams)} values of λ",
        lams=lams,
        fold_mse=fold_mse,
        mse=mse,
        mse_se=mse_se,
        best_lam=float(lams[best]),
        one_se_lam=float(nearly_as_good.max(initial=lams[best])),
        fit=path.fit_at(0),
    )
