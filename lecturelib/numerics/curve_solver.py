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
SEARCHES = 3
DEPENDENT = 10 * ACCURATE  # derivatives that agree this closely may be the same


class Search:
    """Minimises ‖misfit(θ)‖², where the misfit is a difference of vectors of length `size`."""

    @np.errstate(all="ignore")
    def __init__(self, misfit: Function, start: Array, size: float) -> None:
        self.misfit, self.theta, self.r = misfit, start, misfit(start)
        self.size = size or EPS * float(np.linalg.norm(self.r))
        self._steps: Array | None = None
        self._linearise()

    @np.errstate(all="ignore")  # a trial step may overflow, and is then turned down
    def run(self) -> Array:
        """Return the best θ, or raise an error if no minimum is found."""
        for attempt in range(SEARCHES):
            self._descend(trust_sizes=attempt == 0)
            if (distance := self._polish()) < np.sqrt(EXACT):
                break
        if not distance < NEAR or self._is_stranded():
            raise ValueError(
                "The fit did not converge: it stopped at "
                f"[{', '.join(f'{value:.3g}' for value in self.theta)}]. Plot the model at start "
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
        R = np.triu(lapack.dgeqrf(rows, overwrite_a=True)[0][: rows.shape[1]])
        self._R = R if R[0, 0] > 0 else -R

    def _is_stranded(self) -> bool:
        """Say whether the search is at the edge of the model's domain, or far from all the data."""
        misfit, *slopes = column_norms(self._R)
        is_flat = min(slopes) == 0 and max(slopes * np.abs(self.theta)) < SETTLED * misfit
        return bool(is_flat or np.isnan(self.derivatives.errors).any())

    def _descend(self, trust_sizes: bool) -> None:
        from scipy.optimize import least_squares  # too slow to load with the package

        # Each parameter is measured in its own size or, failing that, in what the data ask of it.
        lengths = column_norms(self._R)
        asked = np.divide(lengths[0], lengths[1:], out=self.theta * 0, where=lengths[1:] > 0)
        sizes = np.abs(self.theta)
        unit = np.where(trust_sizes & (sizes > 0), sizes, np.maximum(sizes, asked))
        unit[unit == 0] = 1
        latest, scale = (self.theta, self.r), lengths[0]

        def residuals(z: Array) -> Array:
            nonlocal latest
            if (z * unit != latest[0]).any():
                latest = z * unit, self.misfit(z * unit)
            return np.asarray(np.eye(len(self._R))[0] * np.linalg.norm(latest[1]) / scale)

        def jacobian(z: Array) -> Array:  # SciPy asks for this at each point that it accepts
            residuals(z)
            if latest[0] is not self.theta:
                self.theta, self.r = latest
                self._linearise()
            return np.asarray(self._R[:, 1:] * unit / scale)

        if scale and lengths[1:].any():
            # SciPy's type stubs take this function for the module of the same name.
            least_squares(  # type: ignore[operator, unused-ignore]
                residuals,
                self.theta / unit,
                jacobian,
                ftol=SETTLED,
                xtol=1e-15,
                gtol=1e-15,
                max_nfev=MAX_EVALUATIONS,
            )

    def _polish(self) -> float:
        """Step for as long as the steps shrink. Return how many standard errors are left to go."""
        step, distance = self._next_step()
        for _ in range(MAX_STEPS):
            if not EXACT < distance < 1:
                break
            before = self.theta, self.r
            self.theta, self.r = self.theta + step, self.misfit(self.theta + step)
            left = np.inf
            if self.r @ self.r <= before[1] @ before[1] * (1 + np.sqrt(EPS)):
                self._linearise()
                step, left = self._next_step()
            if not left < distance:
                self.theta, self.r = before
                self._linearise()
                break
            distance = left
        return distance

    def _next_step(self) -> tuple[Array, float]:
        """Return the step of Gauss and Newton, and its length in standard errors."""
        r, J = self._R[:, 0], self._R[:, 1:]
        lengths = column_norms(J) + np.finfo(float).tiny
        step = np.linalg.lstsq(J / lengths, -r, rcond=DEPENDENT)[0] / lengths
        # Where the model is exact, the only noise is rounding.
        noise = r[0] / np.sqrt(max(len(self.r) - len(step), 1)) + 1e3 * EPS * self.size
        return step, float(np.linalg.norm(J @ step) / noise) if noise else 0.0
