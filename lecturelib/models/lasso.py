"""The lasso: least squares with a penalty on Σ|θⱼ|, which sets some coefficients to zero.

As λ falls, θ moves along straight lines, which bend only at the knots, where a column enters or
leaves. numerics/homotopy.py walks from knot to knot, so there is no iteration to stop too early.
"""

from typing import Any

import numpy as np

from lecturelib.base.arguments import check_lam, check_lams
from lecturelib.base.fits import LassoPath, LinearFit
from lecturelib.base.inputs import check_data
from lecturelib.numerics.lasso_solver import LassoSolver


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

    By default λ falls from λ_max, where θ = 0, to λ_max / 10,000 or further: with more rows than
    columns, until the fit is practically that of least squares.

    >>> lasso_path([[1, 0], [0, 1]], [4, 1], fit_intercept=False).knots
    array([2. , 0.5])
    """
    lams = None if lams is None else check_lams(lams)
    solver = LassoSolver(*check_data(X, y), fit_intercept, standardize)
    return solver.path(solver.default_lams() if lams is None else lams)
