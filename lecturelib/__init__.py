"""Linear models for the lectures: checked input, exact answers and nothing to tune.

To use it, start with `fit_ols(X, y)`. To read it, go in this order:

1. textbook/     the algorithms as the lectures derive them, a few lines each. Start here.
2. models/       least squares, ridge, the lasso, logistic regression and curves, for your data.
3. assessment/   scores, the F-test, cross-validation, the bootstrap, bias against variance.

That is an evening's reading. The rest can wait until you want it:

features.py      polynomial design matrices
ising/           the Ising model, and Monte Carlo sampling
datasets/        the course's data
estimators.py    the models in scikit-learn's form
classroom/       sliders, exercises, plots and the `lecturelib` command
numerics/        how the fits keep their digits and their speed
base/            input checks and result tables
"""

from importlib import import_module
from types import ModuleType

from lecturelib import ising
from lecturelib.assessment.bias_variance import bias_variance
from lecturelib.assessment.bootstrap import bootstrap
from lecturelib.assessment.compare import compare
from lecturelib.assessment.cross_validation import lasso_cv, ridge_cv
from lecturelib.assessment.scores import mse, r2
from lecturelib.features import polynomial_features
from lecturelib.models.curve import fit_curve
from lecturelib.models.lasso import fit_lasso, lasso_path
from lecturelib.models.logistic import fit_logistic
from lecturelib.models.ols import fit_ols, pinv
from lecturelib.models.ridge import fit_ridge, ridge_path

__all__ = [
    "bias_variance",
    "bootstrap",
    "compare",
    "fit_curve",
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


def __getattr__(name: str) -> ModuleType:
    """Load `textbook` on first use, since it takes more of SciPy than the fits do."""
    if name != "textbook":
        raise AttributeError(f"module 'lecturelib' has no attribute {name!r}")
    return import_module("lecturelib.textbook")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
