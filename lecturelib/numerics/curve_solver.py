"""Nonlinear least squares: SciPy's trust region finds the minimum, and Gauss–Newton its digits."""

import numpy as np
from scipy.linalg import lapack

from lecturelib.base.types import EPS, Array
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.derivatives import ACCURATE, Function, differentiate

SETTLED = 1e-8  # the search ends when a step lowers the cost by less than this fraction
EXACT = 1e-7  # standard errors from the minimum, at which Gauss–Newton stops
NEAR = 0.3  # and at which a model with a kink or with noise of its own counts as converged
MAX_EVALUATIONS = 2000  # of each search; a long, curved valley can take many hundreds
MAX_STEPS = 50  # of Gauss–Newton; a handful are usual
SEARCHES = 3  # each starts where the last one stopped, in fresh units
CLOSE = np.sqrt(EXACT)  # standard errors from the minimum, at which no further search is made
NEVER = 1e-15  # for SciPy's other tests of convergence, which depend on the units
SAME_COST = 1 + np.sqrt(EPS)  # a cost that rises by less than this factor has not risen
MODEL_ROUNDING = 1e3 * EPS  # the relative error of a model's values
DEPENDENT = 10 * ACCURATE  # derivatives that agree this closely may be the same


class NotConverged(ValueError):
    """The search found no minimum."""


class Search:
    """Minimises ‖misfit(θ)‖², where the misfit is a difference of vectors of length `size`."""

    @np.errstate(all="ignore")
    def __init__(self, misfit: Function, start: Array, size: float) -> None:
        self.misfit = misfit
        self.theta, self.r = start, misfit(start)
        self.size = size or EPS * float(np.linalg.norm(self.r))
        self.distance = np.inf  # from the minimum, in standard errors
        self._steps: Array | None = None
        self._linearise()

    @np.errstate(all="ignore")  # a trial step may overflow, and is then turned down
    def run(self) -> Array:
        """Return the best θ, or raise `NotConverged`."""
        for attempt in range(SEARCHES):
            self._descend(self._units(trust_sizes=attempt == 0))
            self.distance = self._polish()
            if self.distance < CLOSE:
                break
        if not self.distance < NEAR or self._is_stranded():
            place = ", ".join(f"{value:.3g}" for value in self.theta)
            raise NotConverged(
                f"The fit did not converge: it stopped at [{place}]. Plot the model at start "
                "over the data, and choose a start nearer to them. If a parameter runs away, "
                "the data may call for a simpler model."
            )
        return self.theta

    def _linearise(self) -> None:
        """Rotate the misfit onto the first axis. With J rotated alike, k + 1 rows say it all."""
        size = self.size + float(np.linalg.norm(self.r))
        self.derivatives = differentiate(self.misfit, self.theta, self.r, size, self._steps)
        self._steps = self.derivatives.steps
        rows = np.vstack([self.r, self.derivatives.J.T]).T
        reflected, *_ = lapack.dgeqrf(rows, overwrite_a=True)
        R = np.triu(reflected[: rows.shape[1]])
        self._R = R if R[0, 0] > 0 else -R

    def _is_stranded(self) -> bool:
        """Say whether the search is at the edge of the model's domain, or far from all the data."""
        misfit, *slopes = column_norms(self._R)
        is_flat = min(slopes) == 0 and max(slopes * np.abs(self.theta)) < SETTLED * misfit
        return bool(is_flat or np.isnan(self.derivatives.errors).any())

    def _units(self, trust_sizes: bool) -> Array:
        """Measure each parameter in its own size or, failing that, in what the data ask of it."""
        lengths = column_norms(self._R)
        misfit, slopes = lengths[0], lengths[1:]
        asked = np.divide(misfit, slopes, out=np.zeros(len(slopes)), where=slopes > 0)
        sizes = np.abs(self.theta)
        unit = np.where(trust_sizes & (sizes > 0), sizes, np.maximum(sizes, asked))
        return np.where(unit == 0, 1, unit)

    def _descend(self, unit: Array) -> None:
        """Run SciPy's trust region on z = θ / unit."""
        from scipy.optimize import least_squares  # too slow to load with the package

        scale, *slopes = column_norms(self._R)
        if not (scale and any(slopes)):
            return
        first_axis = np.eye(len(self._R))[0]
        tried, tried_r = self.theta, self.r

        def residuals(z: Array) -> Array:
            nonlocal tried, tried_r
            if (z * unit != tried).any():
                tried = z * unit
                tried_r = self.misfit(tried)
            return np.asarray(first_axis * np.linalg.norm(tried_r) / scale)

        def jacobian(z: Array) -> Array:  # SciPy asks for this at each point that it accepts
            residuals(z)
            if tried is not self.theta:
                self.theta, self.r = tried, tried_r
                self._linearise()
            return np.asarray(self._R[:, 1:] * unit / scale)

        # SciPy's type stubs take this function for the module of the same name.
        least_squares(  # type: ignore[operator, unused-ignore]
            residuals,
            self.theta / unit,
            jacobian,
            ftol=SETTLED,
            xtol=NEVER,
            gtol=NEVER,
            max_nfev=MAX_EVALUATIONS,
        )

    def _polish(self) -> float:
        """Step for as long as the steps shrink. Return how many standard errors are left to go."""
        step, distance = self._next_step()
        for _ in range(MAX_STEPS):
            if not EXACT < distance < 1:
                break
            old_theta, old_r = self.theta, self.r
            self.theta = old_theta + step
            self.r = self.misfit(self.theta)
            left = np.inf
            if self.r @ self.r <= old_r @ old_r * SAME_COST:
                self._linearise()
                step, left = self._next_step()
            if not left < distance:
                self.theta, self.r = old_theta, old_r
                self._linearise()
                break
            distance = left
        return distance

    def _next_step(self) -> tuple[Array, float]:
        """Return the step of Gauss and Newton, and its length in standard errors."""
        r, J = self._R[:, 0], self._R[:, 1:]
        lengths = column_norms(J) + np.finfo(float).tiny
        step = np.linalg.lstsq(J / lengths, -r, rcond=DEPENDENT)[0] / lengths
        dof = max(len(self.r) - len(step), 1)
        # Where the model is exact, the only noise is rounding.
        noise = r[0] / np.sqrt(dof) + MODEL_ROUNDING * self.size
        return step, float(np.linalg.norm(J @ step) / noise) if noise else 0.0
