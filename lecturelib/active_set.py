"""The lasso's active columns, held as a QR factorisation that is updated, not recomputed."""

import copy
from typing import Self

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from lecturelib.inputs import EPS, Array


class ActiveSet:
    """The columns X_A = QR that have non-zero coefficients, and those coefficients' signs s."""

    def __init__(self, y: Array, capacity: int) -> None:
        self.size = 0
        self._y = y
        # Room for the largest set is made once; only the first `size` columns are in use.
        self._Q = np.zeros((len(y), capacity), order="F")
        self._R = np.zeros((capacity, capacity), order="F")
        self._columns = np.zeros(capacity, dtype=np.intp)
        self._signs = np.zeros(capacity)
        self.columns, self.signs = self._columns[:0], self._signs[:0]

    def lines(self) -> tuple[Array, Array, Array]:
        """Solve X_Aᵀ(y − X_A θ) = t s for all t at once.

        Return u, w and the pair of rows (e, f), where θ = u − t w and y − X_A θ = e + t f.
        """
        Q, R = self._Q[:, : self.size], self._R[:, : self.size]
        if not self.size:
            return self.signs, self.signs, np.array([self._y, 0 * self._y])
        projection, z = self._y @ Q, lapack.dtrtrs(R, self.signs, trans=1)[0]
        residual = np.array([self._y - Q @ projection, Q @ z])
        return lapack.dtrtrs(R, projection)[0], lapack.dtrtrs(R, z)[0], residual

    def add(self, column: int, x: Array, sign: float) -> bool:
        """Append the column x, unless it is a combination of the active ones; say if it was."""
        k, Q = self.size, self._Q[:, : self.size]
        overlap = x @ Q
        new = x - Q @ overlap
        correction = new @ Q  # Gram-Schmidt twice is enough to keep Q orthogonal
        new -= Q @ correction
        length = np.sqrt(new @ new)
        if k == len(self._signs) or length <= 50 * EPS * np.sqrt(x @ x):
            return False
        self._Q[:, k], self._R[:k, k], self._R[k, k] = new / length, overlap + correction, length
        self._columns[k], self._signs[k] = column, sign
        self._resize(k + 1)
        return True

    def remove(self, position: int) -> None:
        """Drop the column at this position in `columns`."""
        k = self.size
        if position < k - 1:
            Q, R = self._Q[:, :k], self._R[:k, :k]
            Q, R = linalg.qr_delete(Q, R, position, 1, "col", overwrite_qr=True, check_finite=False)
            self._Q[:, : k - 1], self._R[: k - 1, : k - 1] = Q[:, : k - 1], R[: k - 1]
        for entries in self.columns, self.signs:
            entries[position:-1] = entries[position + 1 :]
        self._resize(k - 1)

    def copy(self) -> Self:
        """Return an independent copy."""
        twin = copy.deepcopy(self)
        twin._resize(self.size)
        return twin

    def _resize(self, size: int) -> None:
        self.size, self.columns, self.signs = size, self._columns[:size], self._signs[:size]
