"""Newton's method for the softmax likelihood, and the test of whether it has a maximum.

A is n × r with entries of size about one. Class k scores `codes[k] @ W @ A[i]` on row
i, so W has one row fewer than there are classes, and no two values of W mean the same model.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from lecturelib.inputs import EPS, Array, check_size
from lecturelib.progress import progress

PATIENCE = 30  # Newton steps that count as slow; about ten are usual
MAX_STEPS = 1000  # separable classes at lam=1e-300 take 500
SEPARABLE = (
    "The classes are separable: some boundary leaves no row on its wrong side, so at "
    "lam=0 the coefficients would grow without limit. Use lam > 0, such as lam=1."
)


def maximise_likelihood(A: Array, labels: NDArray[np.intp], codes: Array, penalty: Array) -> Array:
    """Minimise the summed log-loss + ½ Σ penaltyⱼ Wₖⱼ²; the labels count the classes from 0."""
    W = np.zeros((codes.shape[1], A.shape[1]))
    own = 1.0 * (labels == np.arange(len(codes))[:, None])
    own_places = labels * len(A) + np.arange(len(A))  # of the ones in `own`, once flattened
    columns, rival = np.ascontiguousarray(A.T), 1 - own
    basis, root = np.eye(len(columns)), np.diag(np.sqrt(penalty))  # the penalty is ½‖W root‖²
    may_separate, last_reach = not penalty.any(), np.inf

    def evaluate(W: Array) -> tuple[float, Array, Array]:
        scores = codes @ W @ columns
        scores -= scores.max(axis=0)
        weights = np.exp(scores)
        rivals = weights * rival
        others, own_score = rivals.sum(axis=0), scores.take(own_places)
        # Summing the rivals apart keeps the digits of 1 − π and of the loss when π is nearly 1.
        excess, penalised = others + np.expm1(own_score), W @ root
        cost = (np.log1p(excess) - own_score).sum() + np.vdot(penalised, penalised) / 2
        share = 1 / (1 + excess)
        return float(cost), weights * share, (rivals - own * others) * share

    cost, probabilities, errors = evaluate(W)
    for count in progress(iter(range(1, MAX_STEPS)), "Newton steps"):
        if count % PATIENCE == 0:
            # Progress is slow, as when an outlier dwarfs the rows that decide the fit. Change to
            # columns that are orthogonal on the rows still in doubt, but stretched at most a
            # millionfold, so that rounding errors do not become features.
            doubt = np.sqrt((probabilities * (1 - probabilities)).sum(axis=0))
            stacked = np.hstack([columns * doubt, root]) / np.sqrt(cost)
            R = np.linalg.qr(np.hstack([stacked, 1e-6 * basis]).T)[1]
            columns, root, basis = (np.linalg.solve(R.T, M) for M in (columns, root, basis))
            W = W @ R.T
            cost, probabilities, errors = evaluate(W)
        gradient = codes.T @ errors @ columns.T + W @ root @ root.T
        hessian = _hessian(columns, codes, probabilities, root @ root.T)
        # The slight damping ignores directions in which the cost is flat to within rounding.
        diagonal = hessian.diagonal() * (1 + 64 * EPS) + 64 * EPS * cost
        np.fill_diagonal(hessian, diagonal)
        step = np.linalg.solve(hessian, gradient.ravel()).reshape(W.shape)
        gain, reach = np.vdot(gradient, step), np.abs(step @ columns).max()
        # A cost below ln 2 puts every row on its right side. Long steps that gain nothing mean
        # either that some rows lie on a separating boundary, or that the classes barely overlap.
        stalled = count == PATIENCE - 1 or (gain < 1e-11 * cost and reach > 0.01)
        if may_separate and (cost < 0.5 or stalled):
            if cost < 0.5 or _separable(A, labels, codes):
                raise ValueError(SEPARABLE)
            may_separate = False
        if reach < 1e-6:  # the error left after a step is about its square
            return np.asarray((W - step) @ basis)
        if gain > cost / 20:  # far from the minimum the curvature fades, and Newton falls short
            step *= 1.5
        while (trial := evaluate(W - step))[0] > cost * (1 + 64 * EPS) - gain / 8:
            step, gain = step / 2, gain / 2
        # Stop too if the cost falls only by rounding and the steps have ceased to shrink.
        if trial[0] >= cost * (1 - 64 * EPS) and reach > last_reach / 2:
            return np.asarray((W - step) @ basis)
        W, last_reach, (cost, probabilities, errors) = W - step, reach, trial
    raise ValueError("The classes are too nearly separable for so small a penalty. Raise lam.")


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


def _separable(A: Array, labels: NDArray[np.intp], codes: Array) -> bool:
    """Ask a linear program for a W under which some row's class gains on a rival and none loses."""
    from scipy.optimize import linprog  # too slow to load with the package

    rivals, rows = np.nonzero(labels != np.arange(len(codes))[:, None])
    check_size("Testing for separation at lam=0", len(rows), codes.shape[1], A.shape[1])
    towards = codes[rivals] - codes[labels[rows]]
    losses = (towards[:, :, None] * A[rows, None, :]).reshape(len(rows), -1)
    # Enlarging the constraints tightens the solver's tolerance on them, from 1e-7 to 1e-11.
    best = linprog(losses.sum(axis=0), 1e4 * losses, np.zeros(len(rows)), bounds=(-1, 1))
    return best.fun is None or best.fun < -1e-3
