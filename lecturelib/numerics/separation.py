"""Whether the classes are separable, so that the likelihood has no maximum.

A margin is the lead of a row's own class over one rival, and is a linear function mᵀW. The
classes are separable if some W makes a margin positive and none negative. Such W form a cone,
and the point of it nearest to Σ m is zero only if the cone holds nothing else. That point is
Σ m + Σ uₖmₖ for the u ≥ 0 that makes it shortest, which the method of Lawson and Hanson finds.
SciPy's `nnls` would need every m at once, and returned negative margins on these problems.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import qr_delete, qr_insert

from lecturelib.base.types import Array, Indices
from lecturelib.numerics.factorise import substitute

VIOLATED = 1e-11  # a margin below minus this, for W of size 1, is no rounding error
CLEAR = 1e-3  # margins that add up to more are a real separation
ROUNDS = 50  # for each unknown: far more than is needed, unless rounding makes the search circle


class Separable(ValueError):
    """The likelihood has no maximum."""

    def __str__(self) -> str:
        return (
            "The classes are separable: some boundary leaves no row on its wrong side, so at "
            "lam=0 the coefficients would grow without limit. Use lam > 0, such as lam=1."
        )


def is_separable(A: Array, labels: Indices, codes: Array) -> bool:
    """Search for a separating W, holding at zero the margins that stand in its way."""
    n, columns = len(A), np.ascontiguousarray(A.T)
    own_places = labels * n + np.arange(n)
    leads = len(codes) * codes[labels] - codes.sum(axis=0)  # of each row, over all its rivals
    binding = _Binding(total=(leads.T @ A).ravel())
    for _ in range(ROUNDS * len(binding.total)):
        W = binding.nearest()
        if not W.any():
            return False
        scores = codes @ (W / np.abs(W).max()).reshape(codes.shape[1], -1) @ columns
        margins = scores.take(own_places) - scores
        rival, row = divmod(int(margins.argmin()), n)
        if margins[rival, row] >= -VIOLATED:
            return bool(margins.sum() > CLEAR)
        if not binding.add(np.outer(codes[labels[row]] - codes[rival], A[row]).ravel()):
            return False  # W is rounding error, and points nowhere
    return True  # too near to separable to tell, so no fit could be trusted


class _Binding:
    """The margins held at zero, as the columns of QR, with their multipliers u > 0."""

    def __init__(self, total: Array) -> None:
        self.total, self.u = total, np.empty(0)
        self.Q: NDArray[Any] = np.eye(len(total), order="F")
        self.R: NDArray[Any] = np.empty((len(total), 0), order="F")

    def nearest(self) -> Array:
        """Return the W nearest to the total whose binding margins are zero."""
        free = self.Q[:, len(self.u) :]
        return np.asarray(free @ (self.total @ free))

    def add(self, margin: Array) -> bool:
        """Bind a violated margin, and release any whose u reaches zero. Say if that helped."""
        self.Q, self.R = qr_insert(
            self.Q, self.R, margin, len(self.u), "col", overwrite_qru=True, check_finite=False
        )
        self.u = np.append(self.u, 0)
        wanted = self._multipliers()
        if not wanted[-1] > 0:
            return False
        while (negative := np.flatnonzero(wanted < 0)).size:
            fractions = self.u[negative] / (self.u[negative] - wanted[negative])
            first = int(negative[fractions.argmin()])
            self.u = np.delete(self.u + fractions.min() * (wanted - self.u), first)
            self.Q, self.R = qr_delete(
                self.Q, self.R, first, which="col", overwrite_qr=True, check_finite=False
            )
            wanted = self._multipliers()
        self.u = wanted
        return True

    def _multipliers(self) -> Array:
        k = self.R.shape[1]
        return -substitute(self.R[:k], self.total @ self.Q[:, :k])
