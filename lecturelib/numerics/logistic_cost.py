"""The cost of logistic regression, and its derivatives.

A is n × r with entries of size about one. Class k scores `codes[k] @ W @ A[i]` on row
i, so W has one row fewer than there are classes, and no two values of W mean the same model.
"""

import itertools
from typing import NamedTuple

import numpy as np

from lecturelib.base.types import EPS, Array, Indices

ROUNDING = 64 * EPS  # the relative error of the cost
MAX_STRETCH = 1e6  # of a column in a change of basis, so that rounding does not become a feature


class Point(NamedTuple):
    """The model at one value of W. The last two arrays are classes × n."""

    W: Array
    cost: float
    probabilities: Array
    errors: Array  # the probabilities, less 1 for each row's own class

    def doubts(self) -> Array:
        """Return π(1 − π) for each class and row."""
        return self.probabilities * (1 - self.probabilities)


class Objective:
    """The summed log-loss + ½ Σ penaltyⱼ Wₖⱼ², in a basis that may change."""

    def __init__(self, A: Array, labels: Indices, codes: Array, penalty: Array) -> None:
        self.codes, self.columns = codes, np.ascontiguousarray(A.T)
        # The penalty is ½‖W root‖². Both matrices are kept as vectors while they are diagonal.
        self._root, self._basis = np.sqrt(penalty), np.ones(len(penalty))
        self._own = 1.0 * (labels == np.arange(len(codes))[:, None])
        self._rival = 1 - self._own
        self._own_places = labels * len(A) + np.arange(len(A))  # of the ones in `_own`, flattened

    def at(self, W: Array) -> Point:
        """Evaluate the model."""
        scores = self.codes @ W @ self.columns
        scores -= scores.max(axis=0)
        weights = np.exp(scores)
        rivals = weights * self._rival
        others = rivals.sum(axis=0)
        own_score = scores.take(self._own_places)
        # Summing the rivals apart keeps the digits of 1 − π and of the loss when π is nearly 1.
        excess = others + np.expm1(own_score)
        log_loss = (np.log1p(excess) - own_score).sum()
        penalised = _times(W, self._root)
        cost = log_loss + np.vdot(penalised, penalised) / 2
        share = 1 / (1 + excess)
        errors = (rivals - self._own * others) * share
        return Point(W, float(cost), weights * share, errors)

    def gradient(self, point: Point) -> Array:
        """Return the gradient, in the shape of W."""
        pull = _times(_times(point.W, self._root), self._root.T)
        return np.asarray(self.codes.T @ point.errors @ self.columns.T + pull)

    def hessian(self, point: Point) -> Array:
        """Sum Aᵀ diag(πₖπₗ) A over pairs of classes, each along the difference of their codes."""

        def block(k: int, rival: int) -> Array:
            weighted = self.columns * np.sqrt(point.probabilities[k] * point.probabilities[rival])
            return np.asarray(weighted @ weighted.T)

        codes = self.codes
        classes, r = len(codes), len(self.columns)
        penalty = _times(_full(self._root), self._root.T)
        if classes == 2:
            return block(0, 1) + penalty
        blocks = np.zeros((classes, classes, r, r))
        for k, rival in itertools.combinations(range(classes), 2):
            blocks[k, rival] = blocks[rival, k] = -block(k, rival)
        blocks[np.diag_indices(classes)] = penalty - blocks.sum(axis=0)
        hessian = np.tensordot(codes, np.tensordot(codes, blocks, (0, 0)), (0, 1))
        return hessian.transpose(0, 2, 1, 3).reshape((classes - 1) * r, -1)

    def change_basis(self, point: Point) -> Point:
        """Make the columns orthogonal on the rows still in doubt, and return the same model.

        This cures slow progress, as when an outlier dwarfs the rows that decide the fit.
        """
        root, basis = _full(self._root), _full(self._basis)
        doubt = np.sqrt(point.doubts().sum(axis=0))
        stacked = np.hstack([self.columns * doubt, root]) / np.sqrt(point.cost)
        R = np.linalg.qr(np.hstack([stacked, basis / MAX_STRETCH]).T)[1]
        self.columns = np.linalg.solve(R.T, self.columns)
        self._root = np.linalg.solve(R.T, root)
        self._basis = np.linalg.solve(R.T, basis)
        return self.at(point.W @ R.T)

    def in_first_basis(self, W: Array) -> Array:
        """Return the same model as weights on the columns of A."""
        return _times(W, self._basis)


def _times(W: Array, matrix: Array) -> Array:
    return W * matrix if matrix.ndim == 1 else W @ matrix


def _full(matrix: Array) -> Array:
    return np.diag(matrix) if matrix.ndim == 1 else matrix
