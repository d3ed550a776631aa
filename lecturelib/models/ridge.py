"""Ridge regression: least squares with a penalty on the squared length of θ.

With the centred X = U diag(σ) Vᵀ, the solution is θ = V diag(σ / (σ² + λ)) Uᵀy, so one SVD
serves every penalty. numerics/ridge_solver.py computes that.
"""

from typing import Any

import numpy as np

from lecturelib.base.arguments import check_lam, check_lams
from lecturelib.base.fits import LinearFit, Path
from lecturelib.base.inputs import check_data
from lecturelib.numerics.ridge_solver import RidgeSolver


def fit_ridge(
    X: Any, y: Any, lam: float, *, fit_intercept: bool = True, standardize: bool = False
) -> LinearFit:
    """Minimise ‖y − θ₀ − Xθ‖² + λ‖θ‖₂², as scikit-learn's `Ridge(alpha=lam)` does.

    With `standardize`, the penalty applies to the coefficients of columns scaled to unit
    standard deviation. They are still reported in the original units.

    >>> fit_ridge([-1, 0, 1], [98, 100, 102], lam=1)
    Ridge, λ = 1
    term       coefficient
    intercept          100
    x1               1.333
    """
    lams = np.array([check_lam(lam)])
    return RidgeSolver(*check_data(X, y), fit_intercept, standardize).path(lams).fit_at(0)


def ridge_path(
    X: Any, y: Any, lams: Any = None, *, fit_intercept: bool = True, standardize: bool = False
) -> Path:
    """Minimise ‖y − θ₀ − Xθ‖² + λ‖θ‖₂² for each λ in `lams`, in the order given.

    By default λ falls from where θ is nearly zero to where it is nearly the least-squares fit.

    >>> ridge_path([-1, 0, 1], [-2, 0, 2], lams=[0, 2, 6]).coefs.round(12)
    array([[2. ],
           [1. ],
           [0.5]])
    """
    lams = None if lams is None else check_lams(lams)
    solver = RidgeSolver(*check_data(X, y), fit_intercept, standardize)
    return solver.path(solver.default_lams() if lams is None else lams)
