"""Newton's method for the softmax likelihood, and the test of whether it has a maximum.

A is n × r with orthogonal columns of size about one. Class k scores `codes[k] @ W @ A[i]` on row
i, so W has one row fewer than there are classes, and no two values of W mean the same model.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from lecturelib.inputs import EPS, Array, check_size
from lecturelib.progress import progress

MAX_STEPS = 1000  # about ten are usual; separable classes at lam=1e-300 take 500
SEPARABLE = (
    "The classes are separable: a boundary has none of some class's rows on its wrong side, so at "
    "lam=0 the coefficients would grow without limit. Use lam > 0, such as lam=1."
)


def maximise_likelihood(A: Array, labels: NDArray[np.intp], codes: Array, penalty: Array) -> Array:
    """Minimise the summed log-loss + ½ Σ penaltyⱼ Wₖⱼ²; the labels count the classes from 0."""
    W = np.zeros((codes.shape[1], A.shape[1]))
    own = labels == np.arange(len(codes))[:, None]
    columns, rival = np.ascontiguousarray(A.T), 1.0 - own
    penalties = np.tile(penalty, len(W))
    may_separate, last_reach = not penalty.any(), np.inf

    def evaluate(W: Array) -> tuple[float, Array, Array]:
        scores = codes @ W @ columns
        top = scores.max(axis=0)
        weights = np.exp(scores - top)
        rivals = weights * rival
        others, behind = rivals.sum(axis=0), top - (scores * own).sum(axis=0)
        # Summing the rivals apart keeps the digits of 1 − π and of the loss when π is nearly 1.
        excess = others + np.expm1(-behind)
        cost = (behind + np.log1p(excess)).sum() + np.vdot(W, penalty * W) / 2
        return float(cost), weights / (1 + excess), (rivals - own * others) / (1 + excess)

    cost, probabilities, errors = evaluate(W)
    for _ in progress(iter(range(MAX_STEPS)), "Newton steps"):
        gradient = codes.T @ errors @ A + penalty * W
        hessian = _hessian(columns, codes, probabilities)
        # The slight damping ignores directions in which the cost is flat to within rounding.
        diagonal = hessian.diagonal() * (1 + 64 * EPS) + (penalties + 64 * EPS * cost)
        np.fill_diagonal(hessian, diagonal)
        step = np.linalg.solve(hessian, gradient.ravel()).reshape(W.shape)
        gain, reach = np.vdot(gradient, step), np.abs(step @ columns).max()
        # A cost below ln 2 puts every row on its right side. Long steps that gain nothing mean
        # either that some rows lie on a separating boundary, or that the classes barely overlap.
        if may_separate and (cost < 0.5 or gain < 1e-11 * cost and reach > 0.01):
            if cost < 0.5 or _separable(A, labels, codes):
                raise ValueError(SEPARABLE)
            may_separate = False
        if reach < 1e-6:  # the error left after a step is about its square
            return W - step
        if gain > cost / 20:  # far from the minimum the curvature fades, and Newton falls short
            step *= 1.5
        while (trial := evaluate(W - step))[0] > cost * (1 + 64 * EPS) - gain / 8:
            step, gain = step / 2, gain / 2
        # Stop too if the cost falls only by rounding and the steps have ceased to shrink.
        if trial[0] >= cost * (1 - 64 * EPS) and reach > last_reach / 2:
            return W - step
        W, last_reach, (cost, probabilities, errors) = W - step, reach, trial
    raise ValueError("The classes are too nearly separable for so small a penalty. Raise lam.")


def _hessian(columns: Array, codes: Array, probabilities: Array) -> Array:
    """Sum Aᵀ diag(πₖπₗ) A over pairs of classes, each along the difference of their codes."""
    classes, r = len(codes), len(columns)
    blocks = np.zeros((classes, classes, r, r))
    for k, rival in itertools.combinations(range(classes), 2):
        weighted = columns * np.sqrt(probabilities[k] * probabilities[rival])
        blocks[k, rival] = blocks[rival, k] = -(weighted @ weighted.T)
    if classes == 2:
        return np.asarray(-blocks[0, 1])
    blocks[np.diag_indices(classes)] = -blocks.sum(axis=0)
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
