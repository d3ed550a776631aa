"""The lasso, solved exactly by following its path (the homotopy method).

Write t = nλ, and call cⱼ = xⱼᵀ(y − Xθ) the correlation of column j. θ is optimal when

    cⱼ = t sign(θⱼ) for the active columns, those with θⱼ ≠ 0, and |cⱼ| ≤ t for the others.

While the active columns and their signs stay the same, the first condition is a linear system,
so θ and c move along straight lines as t falls. A line ends at a knot, where an inactive |cⱼ|
reaches t (that column enters) or an active θⱼ reaches zero (it leaves). We start from θ = 0
and go from knot to knot, so there is no iteration to stop too early.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lecturelib.active_set import ActiveSet
from lecturelib.centring import Indices, Problem, centre, column_norms
from lecturelib.factorise import compress
from lecturelib.inputs import EPS, Array, Features, check_data, check_lam, check_lams, check_size
from lecturelib.ols import least_squares
from lecturelib.progress import progress
from lecturelib.results import LinearFit, Path
from lecturelib.ridge import penalty_grid

TIE = 1 - 1e-12  # knots in a ratio this close to 1 count as the same


@dataclass(frozen=True, repr=False, eq=False)
class LassoPath(Path):
    """A lasso path. `knots` are the λ where a column enters or leaves, falling to min(lams)."""

    knots: Array


class Segment(NamedTuple):
    """A straight piece of the path: θ[columns] = u − t w, from the last knot down to t = end."""

    end: float
    columns: Indices
    signs: Array
    u: Array
    w: Array
    residual: Array  # two rows e and f, with y − Xθ = e + t f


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
    return solve_lasso(*check_data(X, y), lams, fit_intercept, standardize).fit_at(0)


def lasso_path(
    X: Any, y: Any, lams: Any = None, *, fit_intercept: bool = True, standardize: bool = False
) -> LassoPath:
    """Minimise ‖y − θ₀ − Xθ‖² / (2n) + λ‖θ‖₁ for each λ in `lams`, in the order given.

    By default there are 100 values from λ_max, where θ = 0, down to λ_max / 10,000.

    >>> lasso_path([[1, 0], [0, 1]], [4, 1], fit_intercept=False).knots
    array([2. , 0.5])
    """
    lams = None if lams is None else check_lams(lams)
    return solve_lasso(*check_data(X, y), lams, fit_intercept, standardize)


def solve_lasso(
    features: Features, y: Array, lams: Array | None, fit_intercept: bool, standardize: bool
) -> LassoPath:
    """Return the lasso path for checked input, reading each λ off the segment that holds it."""
    problem = centre(features, y, fit_intercept, standardize, share_copies=False)
    lams = penalty_grid(lam_max(problem), decades=4) if lams is None else lams
    check_size("lams", len(lams), features.values.shape[1])
    n, thetas = len(y), np.zeros((len(lams), problem.X.shape[1]))
    waiting, knots = list(np.argsort(lams)), [np.inf]
    for end, columns, signs, u, w, _ in progress(_segments(*compress(problem)), "Lasso knots"):
        while waiting and n * lams[waiting[-1]] >= end * TIE:
            i = waiting.pop()
            theta = u - n * lams[i] * w
            # Exactly at a knot, rounding must not leave a trace of a coefficient that is zero.
            thetas[i, columns] = np.where(signs * theta > 1e-14 * np.abs(u), theta, 0)
        if 0 < end < knots[-1] * TIE and (waiting or n * lams.min() * TIE <= end):
            knots.append(end)
        if not waiting:
            break

    coefs, intercepts = problem.spread(thetas), problem.intercepts(thetas)
    if not lams.all():
        # λ = 0 is least squares. Where that has many solutions, keep the one the path leads to.
        ols, theta = least_squares(problem, features, y), thetas[np.argmin(lams)]
        excess = np.linalg.norm(problem.y - problem.X @ theta - ols.residual)
        fits = excess <= 1e-9 * np.linalg.norm(problem.y)
        if not (fits and np.count_nonzero(theta) <= ols.rank < len(theta)):
            coefs[lams == 0], intercepts[lams == 0] = ols.coef, ols.intercept
    return LassoPath("Lasso", lams, coefs, intercepts, features.names, np.array(knots[1:]) / n)


def lam_max(problem: Problem) -> float:
    """Return the smallest λ with θ = 0, or 1 if θ = 0 for every λ."""
    return float(np.abs(problem.y @ problem.X).max(initial=0)) / len(problem.y) or 1.0


def _segments(X: Array, y: Array) -> Iterator[Segment]:
    """Yield the straight pieces of the path, from t = ∞ down to 0."""
    active, t = ActiveSet(y, min(X.shape)), np.inf
    rounding = 8 * EPS * column_norms(X) * np.linalg.norm(y)  # of a correlation
    while t > 0:
        u, w, residual = active.lines()
        a, b = residual @ X  # the correlations are a + t b
        knots = _entry_points(a, b, rounding)
        # θⱼ = uⱼ − t wⱼ crosses zero on the way to t = 0 if it ends with the wrong sign.
        knots[active.columns] = _ratio(-active.signs * u, -active.signs * w, 0)
        columns, signs = active.columns.copy(), active.signs.copy()
        t = _pass_knot(active, X, np.minimum(knots, t), a)
        yield Segment(t, columns, signs, u, w, residual)


def _entry_points(a: Array, b: Array, rounding: Array) -> Array:
    """Return the t where each |a + t b| reaches t, or 0 if it never does."""
    return _ratio(np.abs(a), 1 - np.sign(a) * b, rounding)


def _ratio(distance: Array, speed: Array, negligible: Array | float) -> Array:
    """Return distance / speed: 0 if the distance is negligible, huge (overdue) if speed ≤ 0."""
    return (distance > negligible) * distance / np.maximum(speed, 1e-150)


def _pass_knot(active: ActiveSet, X: Array, knots: Array, a: Array) -> float:
    """Let the column with the highest knot enter or leave, and return that knot."""
    while (t := knots.max(initial=0)) > 0:
        j = int((knots >= t * TIE).argmax())  # taking the first of a tie prevents going in circles
        (positions,) = (active.columns == j).nonzero()
        if len(positions):
            active.remove(positions[0])
            return float(t)
        if active.add(j, X[:, j], np.sign(a[j])):
            return float(t)
        knots[j] = 0  # a combination of the active columns has nothing new to offer
    return 0.0
