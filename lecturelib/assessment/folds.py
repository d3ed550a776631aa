"""Divide the rows into folds, and score a solver on the rows that it did not see."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from lecturelib.assessment.fold_rows import row_numbers
from lecturelib.base.arguments import check_count, check_size
from lecturelib.base.fits import Path
from lecturelib.base.inputs import Features
from lecturelib.base.progress import progress
from lecturelib.base.types import Array, Indices, Seed

Split = tuple[Indices | None, Indices]  # training and held-out rows; None means all other rows


class Solver(Protocol):
    """All that cross-validation knows of a method, set up on one set of rows."""

    def default_lams(self) -> Array:
        """Return falling penalties that suit these rows."""

    def path(self, lams: Array) -> Path:
        """Return the fit at each penalty."""

    def leave_one_out(self, lams: Array) -> Array:
        """Return the residual of each row (left out) at each λ, or NaN where it takes a refit."""


class Folds:
    """The data, their splits, and `solve`, which sets up a solver on any of their rows."""

    def __init__(
        self, solve: Callable[[Features, Array], Solver], X: Features, y: Array, splits: list[Split]
    ) -> None:
        self.solve = solve
        self.X, self.y = X, y
        self.splits = splits
        self.held_out = [test for _, test in splits]
        self.whole = solve(X, y)
        self.is_leave_one_out = len(splits) == len(y) and all(
            train is None and len(test) == 1 for train, test in splits
        )

    def independent_folds(self) -> float:
        """Return how many folds it takes to hold out each tested row once. Repeats add no data."""
        tested = np.concatenate(self.held_out)
        return len(self.splits) * len(np.unique(tested)) / len(tested)

    def scheme(self) -> str:
        """Name this kind of cross-validation."""
        count = len(self.splits)
        if self.independent_folds() < count:
            return f"{count}-split"
        return "leave-one-out" if self.is_leave_one_out else f"{count}-fold"

    def errors(self, lams: Array) -> Array:
        """Return the held-out MSE of each fold (row) at each penalty (column)."""
        largest_fold = max(map(len, self.held_out))
        check_size("lams", max(len(self.splits), largest_fold), len(lams))
        if self.is_leave_one_out:
            errors = self.whole.leave_one_out(lams)[np.concatenate(self.held_out)] ** 2
        else:
            errors = np.full((len(self.splits), len(lams)), np.nan)
        to_refit = np.flatnonzero(np.isnan(errors).any(axis=1))
        for i in progress(to_refit, "Folds"):
            errors[i] = self._refit(*self.splits[i], lams)
        return errors

    def _refit(self, train: Indices | None, test: Indices, lams: Array) -> Array:
        X, y = self.X, self.y
        if train is None:
            train = _other_rows(test, len(y))
        solver = self.solve(X._replace(values=X.values[train]), y[train])
        misses = solver.path(lams).predict(X.values[test]) - y[test]
        return np.asarray(np.mean(misses**2, axis=1))


def split_rows(folds: Any, X: Array, y: Array, labels: Any, seed: Seed) -> list[Split]:
    """Return the training and held-out rows of each fold; `labels` are pandas', or None."""
    n = len(y)
    if n < 2:
        raise ValueError("Cross-validation needs at least 2 rows in X, whatever the folds.")
    if isinstance(folds, str):
        if folds.lower() != "loo":
            raise ValueError(f'folds must be a count, "loo" or a splitter, not {folds!r}.')
        return [(None, test) for test in np.arange(n)[:, None]]
    if hasattr(folds, "split"):  # it sees only arrays, so it gives row numbers
        return _check_splits(folds.split(X, y), n, labels=None)
    if np.iterable(folds):
        return _check_splits(folds, n, labels)
    count = check_count(folds, "folds", minimum=2)
    if count > n:
        raise ValueError(f'folds={count} is more than the {n} rows; use fewer folds or "loo".')
    shuffled = np.random.default_rng(seed).permutation(n)
    return [(None, test) for test in np.array_split(shuffled, count)]


def _check_splits(pairs: Any, n: int, labels: Any) -> list[Split]:
    splits = [_check_split(pair, n, labels) for pair in pairs]
    if not splits:
        raise ValueError("folds is empty; give at least one (train, test) pair of row numbers.")
    return splits


def _check_split(pair: Any, n: int, labels: Any) -> Split:
    sides = list(pair) if np.iterable(pair) else []
    if len(sides) != 2:
        raise ValueError("folds must give (train, test) pairs of row numbers.")
    train, test = (row_numbers(rows, n, labels) for rows in sides)
    if not (len(train) and len(test)):
        raise ValueError("Each of the folds needs at least one training and one test row.")
    shared = np.intersect1d(train, test)
    if shared.size:
        raise ValueError(
            f"One of the folds has row {shared[0]} in both train and test, so its error would be "
            "too small. If they are masks of 0 and 1, convert them with .astype(bool)."
        )
    # Keeping every training set would take n × n numbers for leave-one-out.
    if np.array_equal(train, _other_rows(test, n)):
        return None, test
    return train, test


def _other_rows(rows: Indices, n: int) -> Indices:
    return np.delete(np.arange(n), rows)
