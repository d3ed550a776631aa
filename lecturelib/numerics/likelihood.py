"""Newton's method for the softmax likelihood, and the test of whether it has a maximum.

A is n × r with entries of size about one. Class k scores `codes[k] @ W @ A[i]` on row
i, so W has one row fewer than there are classes, and no two values of W mean the same model.
"""

import itertools
from typing import NamedTuple

import numpy as np

from lecturelib.base.arguments import check_size
from lecturelib.base.progress import progress
from lecturelib.base.types import EPS, Array, Indices

ROUNDING = 64 * EPS  # the relative error of the cost
PATIENCE = 30  # Newton steps that count as slow; about ten are usual
MAX_STEPS = 1000  # separable classes at lam=1e-300 take 500
SEPARABLE = (
    "The classes are separable: some boundary leaves no row on its wrong side, so at "
    "lam=0 the coefficients would grow without limit. Use lam > 0, such as lam=1."
)


class Separable(ValueError):
    """The likelihood has no maximum."""


class _Point(NamedTuple):
    """The model at one value of W. The last two arrays are classes × n."""

    W: Array
    cost: float
    probabilities: Array
    errors: Array  # the probabilities, less 1 for each row's own class


def maximise_likelihood(A: Array, labels: Indices, codes: Array, penalty: Array) -> Array:
    """Minimise the summed log-loss + ½ Σ penaltyⱼ Wₖⱼ²; the labels count the classes from 0."""
    objective = _Objective(A, labels, codes, penalty)
    point = objective.at(np.zeros((codes.shape[1], A.shape[1])))
    may_separate, last_reach = not penalty.any(), np.inf
    for count in progress(iter(range(1, MAX_STEPS)), "Newton steps"):
        if count % PATIENCE == 0:
            point = objective.change_basis(point)
        step, gain = objective.newton_step(point)
        reach = np.abs(step @ objective.columns).max()  # the largest change in a score
        # A cost below ln 2 puts every row on its right side. Long steps that gain nothing mean
        # either that some rows lie on a separating boundary, or that the classes barely overlap.
        stalled = count == PATIENCE - 1 or (gain < 1e-11 * point.cost and reach > 0.01)
        if may_separate and (point.cost < 0.5 or stalled):
            if point.cost < 0.5 or _separable(A, labels, codes):
                raise Separable(SEPARABLE)
            may_separate = False
        if reach < 1e-6:  # the error left after a step is about its square
            return (point.W - step) @ objective.basis
        lower = objective.descend(point, step, gain)
        # Stop too if the cost falls only by rounding and the steps have ceased to shrink.
        if lower.cost >= point.cost * (1 - ROUNDING) and reach > last_reach / 2:
            return lower.W @ objective.basis
        point, last_reach = lower, reach
    raise ValueError("The classes are too nearly separable for so small a penalty. Raise lam.")


class _Objective:
    """The cost as a function of W, in a basis that may change: the caller's W is `W @ basis`."""

    def __init__(self, A: Array, labels: Indices, codes: Array, penalty: Array) -> None:
        self.codes, self.columns, self.basis = codes, np.ascontiguousarray(A.T), np.eye(len(A.T))
        self.root = np.diag(np.sqrt(penalty))  # the penalty is ½‖W root‖²
        self.own = 1.0 * (labels == np.arange(len(codes))[:, None])
        self.rival = 1 - self.own
        self.own_places = labels * len(A) + np.arange(len(A))  # of the ones in `own`, flattened

    def at(self, W: Array) -> _Point:
        """Evaluate the model."""
        scores = self.codes @ W @ self.columns
        scores -= scores.max(axis=0)
        weights = np.exp(scores)
        rivals = weights * self.rival
        others, own_score = rivals.sum(axis=0), scores.take(self.own_places)
        # Summing the rivals apart keeps the digits of 1 − π and of the loss when π is nearly 1.
        excess, penalised = others + np.expm1(own_score), W @ self.root
        cost = (np.log1p(excess) - own_score).sum() + np.vdot(penalised, penalised) / 2
        share = 1 / (1 + excess)
        return _Point(W, float(cost), weights * share, (rivals - self.own * others) * share)

    def newton_step(self, point: _Point) -> tuple[Array, float]:
        """Return the step to subtract from W, and the fall in cost that the gradient promises."""
        codes, columns, root = self.codes, self.columns, self.root
        gradient = codes.T @ point.errors @ columns.T + point.W @ root @ root.T
        hessian = _hessian(columns, codes, point.probabilities, root @ root.T)
        # The slight damping ignores directions in which the cost is flat to within rounding.
        np.fill_diagonal(hessian, hessian.diagonal() * (1 + ROUNDING) + ROUNDING * point.cost)
        step = np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)
        return step, float(np.vdot(gradient, step))

    def descend(self, point: _Point, step: Array, gain: float) -> _Point:
        """Take the step, halved until the cost falls by a fair part of the promised gain."""
        if gain > point.cost / 20:  # far from the minimum the curvature fades: Newton falls short
            step = 1.5 * step
        while (trial := self.at(point.W - step)).cost > point.cost * (1 + ROUNDING) - gain / 8:
            step, gain = step / 2, gain / 2
        return trial

    def change_basis(self, point: _Point) -> _Point:
        """Make the columns orthogonal on the rows still in doubt, and return the same model.

        This cures slow progress, as when an outlier dwarfs the rows that decide the fit. Columns
        stretch at most a millionfold, so that rounding errors do not become features.
        """
        doubt = np.sqrt((point.probabilities * (1 - point.probabilities)).sum(axis=0))
        stacked = np.hstack([self.columns * doubt, self.root]) / np.sqrt(point.cost)
        R = np.linalg.qr(np.hstack([stacked, 1e-6 * self.basis]).T)[1]
        self.columns, self.root, self.basis = (
            np.linalg.solve(R.T, M) for M in (self.columns, self.root, self.basis)
        )
        return self.at(point.W @ R.T)


def _hessian(columns: Array, codes: Array, probabilities: Array, penalty: Array) -> Array:
    """Sum Aᵀ diag(πₖπₗ) A over pairs of classes, each along the difference of their codes."""

    def block(k: int, rival: int) -> Array:
        weighted = columns * np.sqrt(probabilities[k] * probabilities[rival])
        return np.asarray(weighted @ weighted.T)

    classes, r = len(codes), len(columns)
    if classes == 2:
        return block(0, 1) + penalty
    blocks = np.zeros((classes, classes, r, r))
    for k, rival in itertools.combinations(range(classes), 2):
        blocks[k, rival] = blocks[rival, k] = -block(k, rival)
    blocks[np.diag_indices(classes)] = penalty - blocks.sum(axis=0)
    hessian = np.tensordot(codes, np.tensordot(codes, blocks, (0, 0)), (0, 1))
    return hessian.transpose(0, 2, 1, 3).reshape((classes - 1) * r, -1)


def _separable(A: Array, labels: Indices, codes: Array) -> bool:
    """Ask a linear program for a W under which some row's class gains on a rival and none loses."""
    from scipy.optimize import linprog  # too slow to load with the package

    rivals, rows = np.nonzero(labels != np.arange(len(codes))[:, None])
    check_size("Testing for separation at lam=0", len(rows), codes.shape[1], A.shape[1])
    towards = codes[rivals] - codes[labels[rows]]
    losses = (towards[:, :, None] * A[rows, None, :]).reshape(len(rows), -1)
    # Enlarging the constraints tightens the solver's tolerance on them, from 1e-7 to 1e-11.
    best = linprog(losses.sum(axis=0), 1e4 * losses, np.zeros(len(rows)), bounds=(-1, 1))
    return best.fun is None or best.fun < -1e-3
