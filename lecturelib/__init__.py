"""Linear models for the lectures: checked input, exact answers and nothing to tune."""

from lecturelib import ising, textbook
from lecturelib.cross_validation import lasso_cv, ridge_cv
from lecturelib.features import polynomial_features
from lecturelib.lasso import fit_lasso, lasso_path
from lecturelib.logistic import fit_logistic
from lecturelib.ols import fit_ols, pinv
from lecturelib.resampling import bias_variance, bootstrap
from lecturelib.ridge import fit_ridge, ridge_path
from lecturelib.scores import mse, r2

__all__ = [
    "bias_variance",
    "bootstrap",
    "fit_lasso",
    "fit_logistic",
    "fit_ols",
    "fit_ridge",
    "ising",
    "lasso_cv",
    "lasso_path",
    "mse",
    "pinv",
    "polynomial_features",
    "r2",
    "ridge_cv",
    "ridge_path",
    "textbook",
]
