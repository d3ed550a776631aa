"""The lasso, solved exactly by following its path (the homotopy method).

Write t = nλ, and call cⱼ = xⱼᵀ(y − Xθ) the correlation of column j. θ is optimal when

    cⱼ = t sign(θⱼ) for the active columns, those with θⱼ ≠ 0, and |cⱼ| ≤ t for the others.

While the active columns and their signs stay the same, the first condition is a linear system,
so θ and c move along straight lines as t falls. A line ends at a knot, where an inactive |cⱼ|
reaches t (that column enters) or an active θⱼ reaches zero (it leaves). We start from θ = 0
and go from knot to knot, so there is no iteration to stop too early.

Read `homotopy` first. It leaves the linear algebra to active_set.py, and screening.py starts it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.active_set import ActiveSet
from lecturelib.centring import Problem, centre
from lecturelib.factorise import compress
from lecturelib.inputs import EPS, Array, Features, check_data, check_lam, check_lams, check_size
from lecturelib.least_squares import Solution, least_squares
from lecturelib.progress import progress
from lecturelib.results import LinearFit, Path
from lecturelib.ridge import penalty_grid
from lecturelib.screening import Correlate, Knot, screened

TIE = 1 - 1e-13  # knots in a ratio this close to 1 count as the same


@dataclass(frozen=True, repr=False, eq=False)
class LassoPath(Path):
    """A lasso path. `knots` are the λ where a column enters or leaves, falling to min(lams)."""

    knots: Array


def fit_lasso(
    X: Any, y: Any, lam: float, *, fit_intercept: bool = True, standardize: bool = False
) -> LinearFit:
    """Minimise ‖y − θ₀ − Xθ‖² / (2n) + λ‖θ‖₁, as scikit-learn's `Lasso(alpha=lam)` does.

    Of identical columns, the first gets all the weight. With `standardize`, the penalty applies
    to the coefficients of columns scaled to unit standard deviation. They are still reported in
    the original units.

    >>> fit_lasso([-1, 0, 1], [98, 100, 102], lam=1)
    Lasso, λ = 1
    term       coefficient
    intercept          100
    x1                 0.5
    """
    lams = np.array([check_lam(lam)])
    return LassoSolver(*check_data(X, y), fit_intercept, standardize).path(lams).fit_at(0)


def lasso_path(
    X: Any, y: Any, lams: Any = None, *, fit_intercept: bool = True, standardize: bool = False
) -> LassoPath:
    """Minimise ‖y − θ₀ − Xθ‖² / (2n) + λ‖θ‖₁ for each λ in `lams`, in the order given.

    By default there are 100 values from λ_max, where θ = 0, down to λ_max / 10,000.

    >>> lasso_path([[1, 0], [0, 1]], [4, 1], fit_intercept=False).knots
    array([2. , 0.5])
    """
    lams = None if lams is None else check_lams(lams)
    solver = LassoSolver(*check_data(X, y), fit_intercept, standardize)
    return solver.path(solver.default_lams() if lams is None else lams)


class LassoSolver:
    """The lasso on checked input."""

    def __init__(self, features: Features, y: Array, fit_intercept: bool, standardize: bool):
        self.problem = centre(
            features, y, fit_intercept, standardize, share_copies=False, decades=100
        )

    def default_lams(self, decades: float = 4) -> Array:
        """Return penalties that fall from λ_max, or from 1 if θ = 0 whatever λ is."""
        X, y = self.problem.X, self.problem.y
        return penalty_grid(np.abs(y @ X).max(initial=0) / len(y) or 1.0, decades)

    def path(self, lams: Array) -> LassoPath:
        """Follow the path to the smallest λ, and read each θ off it."""
        problem, n, smallest = self.problem, len(self.problem.y), float(lams.min())
        check_size("lams", len(lams), len(problem.source))
        walk = screened(homotopy, *compress(problem), n * smallest)
        ts, corners = zip(*progress(walk, "Knots"), strict=True)
        knots = np.array(ts) / n
        thetas = _interpolate(lams, knots, corners)
        # Where two knots coincide, rounding can leave a trace of a coefficient that is zero.
        thetas[np.abs(thetas) * problem.norms < 8 * EPS * np.linalg.norm(problem.y)] = 0
        coefs, intercepts = problem.spread(thetas), problem.intercepts(thetas)
        if smallest == 0:
            ols = least_squares(problem)
            if not _is_sparser_solution(problem, corners[-1], ols):
                coefs[lams == 0], intercepts[lams == 0] = ols.coef, ols.intercept
        distinct = knots < TIE * np.append(np.inf, knots[:-1])
        knots = knots[distinct & (knots > TIE * smallest)]
        return LassoPath("Lasso", lams, coefs, intercepts, problem.features.names, knots)


def homotopy(
    active: ActiveSet, t: float, theta: Array, c: Array, correlate: Correlate, last: float
) -> Iterator[Knot]:
    """Start from θ and c, optimal at t, and yield t and θ at each knot until t ≤ last.

    `correlate(v)` returns Xᵀv.
    """
    while t > last:
        # As t falls by 1, the active coefficients grow by w and the correlations fall by b.
        w, fitted = active.direction()
        b, columns, theta = correlate(fitted), active.columns, theta.copy()
        a = c - t * b  # so from here to the next knot, c = a + t b
        entries = _entry_points(a, b, t, active.rounding)
        entries[columns] = 0
        i, step = _first_to_leave(theta[columns], w, active.signs)

        knot = _let_one_enter(active, entries, a, t, lowest=max(t - step, 0))
        if knot is not None:  # a column has entered
            theta[columns] += (t - knot) * w
            t = knot
        elif step < t:  # a column leaves
            theta[columns] += step * w
            theta[columns[i]] = 0
            active.remove(i)
            t -= step
        else:  # nothing more happens on the way to t = 0
            theta[columns] += t * w
            t = 0
        c = a + t * b
        yield t, theta


def _entry_points(a: Array, b: Array, t: float, rounding: Array) -> Array:
    """Return the t where each |a + t b| reaches t, or 0 if only rounding would take it there."""
    size, speed = np.abs(a), 1 - np.sign(a) * b
    real = np.minimum(size, t * speed) > rounding
    return np.divide(size, speed, out=np.zeros(len(a)), where=real)


def _first_to_leave(theta: Array, w: Array, signs: Array) -> tuple[int, float]:
    """Return which active coefficient reaches zero first, and how far t must fall for that."""
    (shrinking,) = (signs * w < 0).nonzero()
    if not len(shrinking):
        return 0, np.inf
    steps = -theta[shrinking] / w[shrinking]
    first = steps.argmin()
    return shrinking[first], max(float(steps[first]), 0.0)


def _let_one_enter(
    active: ActiveSet, entries: Array, a: Array, t: float, lowest: float
) -> float | None:
    """Add the column with the highest entry point above `lowest`, if any, and return that point."""
    while (knot := min(float(entries[entries.argmax()]), t)) > lowest:
        j = int((entries >= knot * TIE).argmax())  # the first of a tie
        if active.add(j, 1.0 if a[j] > 0 else -1.0):
            return knot
        entries[j] = 0
    return None


def _interpolate(lams: Array, knots: Array, corners: tuple[Array, ...]) -> Array:
    """Return θ at each λ, on the straight line between the knots on either side of it."""
    # A λ within rounding of a knot counts as that knot, which keeps the zeros there exact.
    below = np.minimum(np.searchsorted(-knots * TIE, -lams), len(knots) - 1)
    above = np.maximum(below - 1, 0)
    rise, width = lams - knots[below], knots[above] - knots[below]
    inside = (width > 0) & (lams * TIE > knots[below])
    fraction = np.divide(rise, width, out=np.zeros(len(lams)), where=inside)[:, None]
    lower, upper = (np.array([corners[i] for i in side.tolist()]) for side in (below, above))
    thetas: Array = lower + fraction * (upper - lower)
    return thetas


def _is_sparser_solution(problem: Problem, theta: Array, ols: Solution) -> bool:
    """Say whether least squares has many solutions, and θ, the end of the path, is one of them."""
    excess = np.linalg.norm(problem.y - problem.X @ theta - ols.residual)
    no_larger = np.abs(theta).sum() <= 1.001 * np.abs(ols.coef[problem.kept] / problem.factor).sum()
    return bool(ols.rank < len(theta) and no_larger and excess <= 1e-9 * np.linalg.norm(problem.y))
