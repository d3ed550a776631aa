"""Three costs for a curve, each written as a sum of squares for the one solver."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lecturelib.base.curve_model import Curve
from lecturelib.base.inputs import Features
from lecturelib.base.noise import Noise
from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import length
from lecturelib.numerics.centring import centre_columns
from lecturelib.numerics.curve_solver import CLOSE, DEPENDENT, NotConverged, Search
from lecturelib.numerics.derivatives import Derivatives, differentiate
from lecturelib.numerics.least_squares import Solution, least_squares
from lecturelib.numerics.poisson_residuals import NEARLY_ZERO, deviance_residuals
from lecturelib.numerics.projections import leverages

SLOPE_STEP = 0.01  # of σₓ: the curve must be nearly straight over σₓ itself
NOTHING = 1e-3  # counts expected in all the bins together
PINS = 0.5  # bins with this much leverage between them decide a parameter
FADING_COUNTS = (1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5)  # shared out over the bins, search after search
TOUCHES_ZERO = (
    "The curve falls to zero counts, and can go no lower, so the error bars are only rough. If a "
    "background is to blame, the data show none: fit again without it (lecture 19)."
)


class CurveSolution(NamedTuple):
    """The best θ, and the linear fit that touches the curve there and so has its error bars."""

    theta: Array
    x: Array  # where the curve is taken to meet each row
    noise: Noise
    tangent: Solution
    Q: Array
    notes: tuple[str, ...] = ()


def fit_errors_in_y(curve: Curve, y: Array, start: Array, noise: Noise) -> CurveSolution:
    """Minimise χ², or the plain sum of squares."""
    size = length(Noise(noise.sigma).whiten(y))
    search = Search(lambda theta: noise.whiten(curve(theta) - y), start, size)
    return _solution(search.run(), curve.x, noise, search.derivatives)


def fit_errors_in_x(
    curve: Curve, y: Array, start: Array, noise: Noise, sigma_x: Array
) -> CurveSolution:
    """Minimise Σ r² / (σ² + slope² σₓ²), which for a line is York's fit."""
    if noise.sigma is None or noise.root is not None or curve.x.shape[1] > 1:
        raise ValueError(
            "sigma_x needs a single column x, and sigma with the error bars of y (not a matrix). "
            "If y is exact, fit x as a function of y."
        )
    sigma_y = noise.sigma
    shift = SLOPE_STEP * sigma_x[:, None]
    right, left = curve.at(curve.x + shift), curve.at(curve.x - shift)
    run = (right.x - left.x)[:, 0]

    def slope(theta: Array) -> Array:
        return np.divide(right(theta) - left(theta), run, out=np.zeros(len(y)), where=run > 0)

    def sigma(theta: Array) -> Array:
        return np.asarray(np.hypot(sigma_y, slope(theta) * sigma_x))

    # This cost can have a second minimum at a steep slope, so begin from the fit without σₓ.
    start = fit_errors_in_y(curve, y, start, noise).theta
    if not np.isfinite(sigma(start)).all():
        raise ValueError(
            "sigma_x needs the model's slope, but the model is NaN just beside one of the x. "
            "Give that row a sigma_x of 0, or leave it out."
        )
    size = length(y / sigma(start))
    search = Search(lambda theta: (curve(theta) - y) / sigma(theta), start, size)
    theta = search.run()
    moves = (sigma_x / sigma(theta)) ** 2 * slope(theta) * (y - curve(theta))
    return _solution(theta, curve.x + moves[:, None], Noise(sigma(theta)), search.derivatives)


def fit_counts(curve: Curve, y: Array, start: Array) -> CurveSolution:
    """Maximise the Poisson likelihood. The error bars are those of χ² with σ² = ŷ."""
    theta = _likeliest(curve, y, start)
    expected, slopes = curve(theta), slopes_at(curve, theta)

    def solution(variances: Array) -> CurveSolution:
        noise = Noise(np.sqrt(variances))
        return _solution(theta, curve.x, noise, slopes._replace(J=noise.whiten(slopes.J)))

    found = solution(expected + NEARLY_ZERO)
    expects_nothing = expected * len(y) < NOTHING
    if leverages(found.Q)[expects_nothing].sum() < PINS:
        return found
    # Bins that expect nothing would pin a parameter exactly. One more count might have come.
    return solution(expected + 1 / np.sum(y == 0))._replace(notes=(TOUCHES_ZERO,))


def _likeliest(curve: Curve, y: Array, start: Array) -> Array:
    def search(counts: Array, start: Array) -> Search:
        size = length(np.sqrt(counts))
        return Search(lambda theta: deviance_residuals(counts, curve(theta)), start, size)

    direct = search(y, start)
    found = []
    with suppress(NotConverged):
        found.append(direct.run())
        if direct.distance < CLOSE:
            return direct.theta
    # A search can stall where the curve touches zero. A fraction of a count holds the curve clear.
    try:
        for extra in FADING_COUNTS:
            start = search(np.maximum(y, extra / len(y)), start).run()
        found.append(start)
    except NotConverged:
        if not found:
            raise
    return min(found, key=lambda theta: length(direct.misfit(theta)))


def slopes_at(curve: Curve, theta: Array) -> Derivatives:
    """Return the derivatives of the curve by its parameters."""
    values = curve(theta)
    return differentiate(curve, theta, values, length(values))


def _solution(theta: Array, x: Array, noise: Noise, whitened: Derivatives) -> CurveSolution:
    features = Features(whitened.J, None, np.fmax(whitened.errors, DEPENDENT))
    problem = centre_columns(features, fit_intercept=False)
    tangent = least_squares(problem)
    Q = tangent.uncertainty.curves(problem.X) if tangent.Q is None else tangent.Q
    return CurveSolution(theta, x, noise, tangent, Q)
