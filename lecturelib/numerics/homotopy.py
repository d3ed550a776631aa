"""The lasso, solved exactly by following its path (the homotopy method).

Write t = nλ, and call cⱼ = xⱼᵀ(y − Xθ) the correlation of column j. θ is optimal when

    cⱼ = t sign(θⱼ) for the active columns, those with θⱼ ≠ 0, and |cⱼ| ≤ t for the others.

While the active columns and their signs stay the same, the first condition is a linear system,
so θ and c move along straight lines as t falls. A line ends at a knot, where an inactive |cⱼ|
reaches t (that column enters) or an active θⱼ reaches zero (it leaves). We start from θ = 0
and go from knot to knot, so there is no iteration to stop too early.

The linear algebra is in active_set.py, and lasso_screening.py starts the walk.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lecturelib.base.types import Array
from lecturelib.numerics.active_set import ActiveSet

Knot = tuple[float, Array]  # t and θ
Correlate = Callable[[Array], Array]  # v ↦ Xᵀv

TIE = 1 - 1e-13  # knots in a ratio this close to 1 count as the same


def homotopy(
    active: ActiveSet, t: float, theta: Array, c: Array, correlate: Correlate, last: float
) -> Iterator[Knot]:
    """Start from θ and c, optimal at t, and yield t and θ at each knot until t ≤ last.

    `correlate(v)` returns Xᵀv.
    """
    while t > last:
        # As t falls by 1, the active coefficients grow by w and the correlations fall by b.
        w, fitted = active.direction()
        b = correlate(fitted)
        columns, theta = active.columns, theta.copy()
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


def interpolate(lams: Array, knots: Array, corners: tuple[Array, ...]) -> Array:
    """Return θ at each λ, on the straight line between the knots on either side of it."""
    # A λ within rounding of a knot counts as that knot, which keeps the zeros there exact.
    below = np.minimum(np.searchsorted(-knots * TIE, -lams), len(knots) - 1)
    above = np.maximum(below - 1, 0)
    rise, width = lams - knots[below], knots[above] - knots[below]
    inside = (width > 0) & (lams * TIE > knots[below])
    fraction = np.divide(rise, width, out=np.zeros(len(lams)), where=inside)[:, None]
    lower = np.array([corners[i] for i in below.tolist()])
    upper = np.array([corners[i] for i in above.tolist()])
    thetas: Array = lower + fraction * (upper - lower)
    return thetas
