"""Newton's step for many unknowns, from products with a Hessian that is never formed.

The products are in single precision, which is twice as fast. That can slow Newton's method but
cannot move its answer, where the gradient, in double precision, is zero.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.types import Array
from lecturelib.numerics.logistic_cost import ROUNDING, Objective, Point

LEADING = 60  # directions of most spread, on which each class's own curvature is inverted exactly
LOOSEST, TIGHTEST = 0.1, 1e-6  # the part of the squared residual that a solution may leave
MAX_PRODUCTS = 500  # for one step; by then a fresh gradient is worth more
MAX_UNITS = 1e4  # the ratio of column sizes that single precision can work with
NEGLIGIBLE = 1e-20  # of the largest weight: smaller ones would underflow, which is slow
SINGLE_ROUNDING = 1e-6  # the relative error of a sum in single precision
OVERHEAD = 2_000_000  # Python's share of one product, in arithmetic operations


def product_cost(n: int, r: int, classes: int) -> int:
    """Return the work of one iteration, in arithmetic operations."""
    return 4 * n * r * classes + OVERHEAD


class ConjugateGradients:
    """Solves H step = gradient, for an objective that stays in its first basis."""

    def __init__(self, objective: Objective, penalty: Array) -> None:
        self.codes = objective.codes
        self.stretch = _even_units(penalty)
        self.penalty = penalty * self.stretch**2
        self.columns = objective.columns.astype(np.float32)
        self.columns *= self.stretch.astype(np.float32)[:, None]
        self.V = _leading_directions(self.columns)
        self.leading = self.V.T.astype(np.float32) @ self.columns
        rest = self.V.astype(np.float32) @ self.leading
        np.subtract(self.columns, rest, out=rest)
        self.rest_squared = np.square(rest, out=rest)

    def solve(self, point: Point, gradient: Array, budget: int) -> tuple[Array, bool]:
        """Return the step, and whether it became accurate enough within `budget` products."""
        times_hessian, precondition = self._hessian(point), self._preconditioner(point)
        gradient = gradient * self.stretch
        step, residual = np.zeros(gradient.shape), gradient.copy()
        direction = precondition(residual)
        size = np.vdot(residual, direction)
        # Far from the minimum an exact step is wasted; near it, it gives fast convergence.
        goal = size * np.clip(np.sqrt(size / point.cost), TIGHTEST, LOOSEST)
        for _ in range(min(budget, MAX_PRODUCTS)):
            # The cost cannot fall below zero, so a step that promises that is long enough.
            if size <= goal or np.vdot(gradient, step) > 2 * point.cost:
                return step * self.stretch, True
            bent = times_hessian(direction)
            if (curvature := np.vdot(direction, bent)) <= 0:  # rounding has taken over
                break
            step += size / curvature * direction
            residual -= size / curvature * bent
            guess = precondition(residual)
            size, previous = np.vdot(residual, guess), size
            direction = guess + size / previous * direction
        if not step.any():
            step = direction
        return step * self.stretch, False

    def _hessian(self, point: Point) -> Callable[[Array], Array]:
        codes, probabilities = self.codes, point.probabilities
        likeliest = probabilities.argmax(axis=0)[None]
        diagonal = self.penalty + ROUNDING * point.cost

        def times(direction: Array) -> Array:
            short, unit = _single(direction)
            scores = codes @ (short @ self.columns)
            scores -= np.take_along_axis(scores, likeliest, 0)  # or the next line would cancel
            changes = probabilities * (scores - (probabilities * scores).sum(axis=0))
            short, scale = _single(codes.T @ changes)
            product: Array = (self.columns @ short.T).T.astype(float)
            return product * unit * scale + diagonal * direction

        return times

    def _preconditioner(self, point: Point) -> Callable[[Array], Array]:
        """Invert each class's own block: exactly along V, and by its diagonal elsewhere."""
        V, used = self.V, self.codes.any(axis=1)
        codes = self.codes[used]
        diagonal = self.penalty + ROUNDING * point.cost
        doubts = point.doubts()[used]
        weights, unit = _single(doubts + ROUNDING * point.cost / doubts.shape[1])
        halves = (self.leading * root for root in np.sqrt(weights))
        blocks = np.array([half @ half.T for half in halves], float) * unit
        blocks += (V.T * diagonal) @ V
        damping = 1 + SINGLE_ROUNDING * len(V.T) * np.eye(len(V.T))
        inverses = np.linalg.inv(blocks * damping)
        rest = (self.rest_squared @ weights.T).T.astype(float) * unit + diagonal
        # What rounding leaves of the leading directions must not be divided by nothing.
        rest += SINGLE_ROUNDING**2 * blocks.max(axis=(1, 2))[:, None]

        def apply(residual: Array) -> Array:
            by_class = codes @ residual
            along = by_class @ V
            across = (by_class - along @ V.T) / rest
            along = (inverses @ along[..., None])[..., 0]
            return np.asarray(codes.T @ (across + (along - across @ V) @ V.T))

        return apply


def _even_units(penalty: Array) -> Array:
    """Return units that make the penalty alike in all directions. The data matter in only some."""
    if not penalty.any():
        return np.ones(len(penalty))
    weakest = max(penalty[penalty > 0].min(), penalty.max() / MAX_UNITS**2)
    return np.asarray(np.sqrt(penalty.max() / np.maximum(penalty, weakest)))


def _leading_directions(columns: NDArray[np.float32]) -> Array:
    """Return orthonormal directions of most spread. Two rounds of power iteration are enough."""
    V = np.random.default_rng(0).standard_normal((len(columns), LEADING))
    for _ in range(2):
        stretched = columns @ (columns.T @ V.astype(np.float32))
        V = np.linalg.qr(stretched.astype(float))[0]
    return V


def _single(values: Array) -> tuple[NDArray[np.float32], float]:
    """Return values / unit in single precision, and the unit, which keeps them in its range."""
    sizes = np.abs(values)
    unit = float(sizes.max()) or 1.0
    return (values / unit * (sizes > NEGLIGIBLE * unit)).astype(np.float32), unit
