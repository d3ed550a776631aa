"""The lasso's active columns, held as a QR factorisation that is updated, not recomputed."""

import copy
import math
from typing import Self

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from lecturelib.base.types import EPS, Array, Indices
from lecturelib.numerics.arithmetic import column_norms

DOT_ROUNDING = 8 * EPS  # the error of xᵀy, relative to ‖x‖‖y‖
NOTHING_NEW = 50 * EPS  # this much of a column is left by rounding, if the others reproduce it


class ActiveSet:
    """The active columns X_A = QR of X, and the signs s of their coefficients."""

    def __init__(self, X: Array, y: Array) -> None:
        self.rounding = DOT_ROUNDING * column_norms(X) * np.linalg.norm(y)  # of each correlation
        capacity = min(X.shape)  # room is made once; the first len(columns) entries are in use
        self._X = X
        self._Q = np.zeros((len(X), capacity), order="F")
        self._R = np.zeros((capacity, capacity), order="F")
        self._columns = np.zeros(capacity, dtype=np.intp)
        self._signs = np.zeros(capacity)
        # A set is coded as one bit for each signed column. The exact path never returns to a
        # set, so refusing to do so stops rounding errors from sending it round in circles.
        self._visited: set[int] = set()
        self._become(size=0, code=0)

    def direction(self) -> tuple[Array, Array]:
        """Return w and X_A w, where X_AᵀX_A w = s."""
        k = len(self.columns)
        if k == 0:
            return self.signs, np.zeros(len(self._X))
        Q, R = self._Q[:, :k], self._R[:, :k]
        z, _ = lapack.dtrtrs(R, self.signs, trans=1)
        w, _ = lapack.dtrtrs(R, z)
        return w, Q.dot(z)

    def add(self, j: int, sign: float) -> bool:
        """Append column j and return True, unless it has nothing new to offer."""
        k = len(self.columns)
        code = self._code ^ _bit(j, sign)
        if k == len(self._columns) or code in self._visited:
            return False
        x, Q = self._X[:, j].copy(), self._Q[:, :k]
        overlap = x.dot(Q)
        new = x - Q.dot(overlap)
        whole, square = x.dot(x), new.dot(new)
        if square < whole / 2:  # Gram-Schmidt lost digits to cancellation; twice is enough
            correction = new.dot(Q)
            new -= Q.dot(correction)
            overlap += correction
            square = new.dot(new)
        if square <= NOTHING_NEW**2 * whole:
            return False
        length = math.sqrt(square)
        self._Q[:, k] = new / length
        self._R[:k, k] = overlap
        self._R[k, k] = length
        self._columns[k], self._signs[k] = j, sign
        self._become(k + 1, code)
        return True

    def remove(self, i: int) -> None:
        """Drop `columns[i]`."""
        k = len(self.columns) - 1
        code = self._code ^ _bit(int(self.columns[i]), self.signs[i])
        if i < k:
            Q, R = self._Q[:, : k + 1], self._R[: k + 1, : k + 1]
            Q, R = linalg.qr_delete(Q, R, i, which="col", overwrite_qr=True, check_finite=False)
            self._Q[:, :k], self._R[:k, :k] = Q[:, :k], R[:k]
            self.columns[i:k] = self.columns[i + 1 :]
            self.signs[i:k] = self.signs[i + 1 :]
        self._become(k, code)

    def copy(self) -> Self:
        """Return a copy that can be changed without changing this one."""
        twin = copy.copy(self)
        twin._Q, twin._R = self._Q.copy("F"), self._R.copy("F")
        twin._visited = self._visited.copy()
        twin._columns, twin._signs = self._columns.copy(), self._signs.copy()
        twin._become(len(self.columns), self._code)
        return twin

    def _become(self, size: int, code: int) -> None:
        self.columns: Indices = self._columns[:size]
        self.signs: Array = self._signs[:size]
        self._code: int = code
        self._visited.add(code)


def _bit(j: int, sign: float) -> int:
    return 1 << (2 * j + bool(sign > 0))
