"""Choosing the penalty by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.centring import Indices, standard_deviations
from lecturelib.inputs import EPS, Array, Seed, check_count, check_data, check_lams, check_size
from lecturelib.lasso import LassoSolver
from lecturelib.progress import progress
from lecturelib.results import LinearFit, Record, Table
from lecturelib.ridge import RidgeSolver, penalty_grid

Split = tuple[Indices | None, Indices]  # training and held-out rows; None means all other rows


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Record):
    """The held-out error at each penalty, and the model refitted on all rows at the best one."""

    title: str
    lams: Array  # (k,)
    fold_mse: Array  # (folds, k)
    mse: Array  # (k,), the mean over the folds
    mse_se: Array  # (k,), the standard error of that mean
    best_lam: float  # has the least mse
    one_se_lam: float  # the largest λ whose mse is within one standard error of the least
    fit: LinearFit

    def table(self) -> Table:
        """Return the two chosen penalties and their errors as a table."""
        rows = []
        for rule, lam in ("best", self.best_lam), ("one standard error", self.one_se_lam):
            i = np.argmax(self.lams == lam)
            rows.append((rule, lam, self.mse[i], self.mse_se[i]))
        return Table(self.title, ["choice", "λ", "MSE", "standard error"], rows)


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
    splitter, or a list of (train, test) row numbers. Centring and scaling are redone inside each
    fold. Leave-one-out costs about one fit, except with `standardize`, where it takes n fits.
    The default `lams` are those of `ridge_path`, extended while the error is still falling.

    >>> ridge_cv([0, 1, 2, 3], [0, 1, 1, 3], lams=[0, 1], folds="loo").mse.round(6)
    array([0.74263 , 0.924644])
    """
    return _cross_validate(RidgeSolver, X, y, lams, folds, seed, fit_intercept, standardize)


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

    The default `lams` start at λ_max and go down until the error has passed its minimum.

    >>> lasso_cv([0, 1, 2, 3], [0, 1, 1, 3], lams=[0, 1], folds="loo").best_lam
    0.0
    """
    return _cross_validate(LassoSolver, X, y, lams, folds, seed, fit_intercept, standardize)


def _cross_validate(
    method: type[RidgeSolver | LassoSolver],
    X: Any,
    y: Any,
    lams: Any,
    folds: Any,
    seed: Seed,
    fit_intercept: bool,
    standardize: bool,
) -> CrossValidation:
    features, y = check_data(X, y)
    lams = None if lams is None else check_lams(lams)
    splits = _splits(folds, features.values, y, seed)
    whole = method(features, y, fit_intercept, standardize)
    leave_one_out = len(splits) == len(y) and all(
        train is None and len(test) == 1 for train, test in splits
    )

    def refit(splits: list[Split], lams: Array) -> Array:
        """Return the held-out error of each fold (row) at each penalty (column)."""
        fold_mse = np.empty((len(splits), len(lams)))
        for i, (train, test) in enumerate(progress(splits, "Folds")):
            train = np.delete(np.arange(len(y)), test) if train is None else train
            training = features._replace(values=features.values[train])
            fold = method(training, y[train], fit_intercept, standardize)
            # Scores do not need the last digits of the coefficients.
            path = (
                fold.path(lams, refine=False) if isinstance(fold, RidgeSolver) else fold.path(lams)
            )
            fold_mse[i] = np.mean((path.predict(features.values[test]) - y[test]) ** 2, axis=1)
        return fold_mse

    def errors(lams: Array) -> Array:
        """Do as `refit` on every fold, but in closed form where there is one."""
        check_size("lams", max(len(splits), *(len(test) for _, test in splits)), len(lams))
        if not (isinstance(whole, RidgeSolver) and leave_one_out and not standardize):
            return refit(splits, lams)
        residuals, doubtful = whole.leave_one_out(lams)
        squares = residuals**2
        squares[doubtful] = refit([(None, row) for row in np.argwhere(doubtful)], lams)
        return squares[[test[0] for _, test in splits]]

    if lams is not None:
        fold_mse = errors(lams)
    elif isinstance(whole, RidgeSolver):
        lams, fold_mse = _search(errors, whole.default_lams())
    else:
        # A column in smaller units enters the lasso at a λ that is smaller in proportion.
        units = np.ptp(np.log10(whole.problem.norms)) if len(whole.problem.norms) else 0
        lams, fold_mse = _search(errors, whole.default_lams(decades=4 + int(units)))

    mse = fold_mse.mean(axis=0)
    mse_se = standard_deviations(fold_mse) / np.sqrt(len(splits))
    best = np.lexsort((-lams, mse))[0]  # of equal errors, take the simplest model
    one_se_lam = float(lams[mse <= mse[best] + mse_se[best]].max())
    path = whole.path(lams[[best]])
    scheme = "leave-one-out" if leave_one_out else f"{len(splits)}-fold"
    title = f"{path.method}, {scheme} cross-validation over {len(lams)} values of λ"
    best_lam = float(lams[best])
    return CrossValidation(title, lams, fold_mse, mse, mse_se, best_lam, one_se_lam, path.fit_at(0))


def _search(errors: Callable[[Array], Array], lams: Array) -> tuple[Array, Array]:
    """Return a grid and its errors, deepened until its lower end holds no more promise."""
    top, decades = lams[0], round(np.log10(lams[0]) - np.log10(lams[-1]))
    fold_mse = errors(lams)
    for extra in 4, 8, 12:
        mse = fold_mse.mean(axis=0)
        end = mse[lams <= 100 * lams[-1]]
        flat = np.ptp(end[len(end) // 2 :]) <= 1e-4 * mse.min() + EPS * mse[0]
        if flat or (mse.min() < end.min() and end[-1] > end[len(end) // 2]):
            break
        deeper = penalty_grid(top, decades + extra)
        deeper_mse = errors(deeper)
        if mse.argmin() < len(mse) - 1 and deeper_mse.mean(axis=0).min() > 0.99 * mse.min():
            break  # the minimum was inside the grid after all
        lams, fold_mse = deeper, deeper_mse
    return lams, fold_mse


def _splits(folds: Any, X: Array, y: Array, seed: Seed) -> list[Split]:
    """Return the training and held-out rows of each fold."""
    n = len(y)
    if n < 2:
        raise ValueError("Cross-validation needs at least 2 rows in X, whatever the folds.")
    if isinstance(folds, str):
        if folds.lower() != "loo":
            raise ValueError(f'folds must be a count, "loo" or a splitter, not {folds!r}.')
        return [(None, test) for test in np.arange(n)[:, None]]
    if hasattr(folds, "split") or np.iterable(folds):
        pairs = folds.split(X, y) if hasattr(folds, "split") else folds
        if splits := [_check_split(pair, n) for pair in pairs]:
            return splits
        raise ValueError("folds is empty; give at least one (train, test) pair of row numbers.")
    count = check_count(folds, "folds", minimum=2)
    if count > n:
        raise ValueError(f'folds={count} is more than the {n} rows; use fewer folds or "loo".')
    shuffled = np.random.default_rng(seed).permutation(n)
    return [(None, test) for test in np.array_split(shuffled, count)]


def _check_split(pair: Any, n: int) -> Split:
    try:
        train, test = (np.arange(n)[rows] for rows in pair)
    except (TypeError, ValueError, IndexError):
        raise ValueError(f"folds must give (train, test) pairs of row numbers below {n}.") from None
    if not (train.ndim == test.ndim == 1 and len(train) and len(test)):
        raise ValueError("Each of the folds needs at least one training and one test row.")
    # Keeping every training set would take n × n numbers for leave-one-out.
    return None if np.array_equal(train, np.delete(np.arange(n), test)) else train, test
