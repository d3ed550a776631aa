"""Linear models for the lectures: checked input, exact answers and nothing to tune."""

from lecturelib.cross_validation import lasso_cv, ridge_cv
from lecturelib.lasso import fit_lasso, lasso_path
from lecturelib.ols import fit_ols, pinv
from lecturelib.ridge import fit_ridge, ridge_path
from lecturelib.scores import mse, r2

__all__ = [
    "fit_lasso",
    "fit_ols",
    "fit_ridge",
    "lasso_cv",
    "lasso_path",
    "mse",
    "pinv",
    "r2",
    "ridge_cv",
    "ridge_path",
]
