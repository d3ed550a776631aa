"""Newton's method for the softmax likelihood: which step to take, how far, and when to stop."""

import math

import numpy as np

from lecturelib.base.progress import progress
from lecturelib.base.types import Array, Indices
from lecturelib.numerics.conjugate_gradients import ConjugateGradients, product_cost
from lecturelib.numerics.logistic_cost import ROUNDING, Objective, Point
from lecturelib.numerics.separation import Separable, is_separable

USUAL_STEPS = 10  # by then, a fit of overlapping classes has converged
PATIENCE = 30  # steps that count as slow
MAX_STEPS = 1000  # separable classes at lam=1e-300 take 500
SETTLED = 1e-6  # a step that moves no score further leaves an error of about its square
FAR = 0.05  # while a step promises this part of the cost, the curvature fades on the way
STRETCH = 1.5  # and so Newton's step falls short by about this factor
FAIR = 1 / 8  # the part of its promise that a step must keep
SEPARATED = 0.5  # a cost below ln 2 puts every row on its right side
# A step that moves some score by LONG for a small part of the cost means either that some rows
# lie on a separating boundary, or that the classes barely overlap.
LONG, SUSPICIOUS, STALLED = 0.01, 1e-3, 1e-11
WORTH_AVOIDING = 40  # products with the Hessian: if solving with it costs more, iterate instead
MAX_UNKNOWNS = 2000  # beyond it, forming the Hessian takes over 100 MB


def maximise_likelihood(A: Array, labels: Indices, codes: Array, penalty: Array) -> Array:
    """Minimise the summed log-loss + ½ Σ penaltyⱼ Wₖⱼ²; the labels count the classes from 0."""
    objective = Objective(A, labels, codes, penalty)
    stepper = _Stepper(objective, penalty)
    point = objective.at(np.zeros((codes.shape[1], A.shape[1])))
    may_separate = not penalty.any()
    large = point.W.size > MAX_UNKNOWNS
    last_reach = np.inf
    for count in progress(iter(range(1, MAX_STEPS)), "Newton steps"):
        if count % PATIENCE == 0 and stepper.iterative is None:
            point = objective.change_basis(point)
        gradient = objective.gradient(point)
        step, solved = stepper.step(point, gradient)
        gain = float(np.vdot(gradient, step))  # the fall in cost that the gradient promises
        reach = np.abs(step @ objective.columns).max()  # the largest change in a score
        if may_separate and point.cost < SEPARATED:
            raise Separable
        if may_separate and _suggests_separation(count, gain, reach, point.cost, large):
            if large or is_separable(A, labels, codes):
                raise Separable
            may_separate = False
        if solved and reach < SETTLED:
            return objective.in_first_basis(point.W - step)
        lower = _descend(objective, point, step, gain)
        # Stop too if the cost falls only by rounding and the steps have ceased to shrink.
        stalled = lower.cost >= point.cost * (1 - ROUNDING) and reach > last_reach / 2
        if solved and stalled:
            return objective.in_first_basis(lower.W)
        point, last_reach = lower, reach
    raise ValueError("The classes are too nearly separable for so small a penalty. Raise lam.")


class _Stepper:
    """Solves for Newton's step: by conjugate gradients while that is cheaper, else directly."""

    def __init__(self, objective: Objective, penalty: Array) -> None:
        r, n = objective.columns.shape
        classes = len(objective.codes)
        self.objective = objective
        self.unknowns = (classes - 1) * r
        direct = math.comb(classes, 2) * n * r**2 + self.unknowns**3
        self.budget = direct // product_cost(n, r, classes)
        iterate = self.budget > WORTH_AVOIDING or self.unknowns > MAX_UNKNOWNS
        self.iterative = ConjugateGradients(objective, penalty) if iterate else None

    def step(self, point: Point, gradient: Array) -> tuple[Array, bool]:
        """Return the step to subtract from W, and whether it solves Newton's equation."""
        if self.iterative:
            step, solved = self.iterative.solve(point, gradient, 2 * self.budget)
            if solved or self.unknowns > MAX_UNKNOWNS:
                return step, solved
            self.iterative = None
        hessian = self.objective.hessian(point)
        # The slight damping ignores directions in which the cost is flat to within rounding.
        np.fill_diagonal(hessian, hessian.diagonal() * (1 + ROUNDING) + ROUNDING * point.cost)
        flat_step = np.linalg.solve(hessian, gradient.ravel())
        return np.asarray(flat_step.reshape(gradient.shape)), True


def _suggests_separation(count: int, gain: float, reach: float, cost: float, large: bool) -> bool:
    """Say whether the steps look like separation. A problem too large to test must stall."""
    if reach > LONG and gain < STALLED * cost:
        return True
    drifting = reach > LONG and gain < SUSPICIOUS * cost and count > USUAL_STEPS
    return not large and (drifting or count == PATIENCE - 1)


def _descend(objective: Objective, point: Point, step: Array, gain: float) -> Point:
    """Take the step, halved until the cost falls by a fair part of the promised gain."""
    if gain > FAR * point.cost:
        step = STRETCH * step
    while (trial := objective.at(point.W - step)).cost > point.cost * (1 + ROUNDING) - FAIR * gain:
        step, gain = step / 2, gain / 2
    return trial
