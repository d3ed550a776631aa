"""Exercises for lecture 01, ordinary least squares."""

import numpy as np
from sklearn.datasets import load_diabetes

import lecturelib as ll
from lecturelib.classroom import exercise, finding

LINE = np.vander([0.0, 1.0, 2.0], 2, increasing=True)
PARABOLA = np.vander([-2.0, -1.0, 0.0, 1.0, 2.0], 3, increasing=True)
NO_INTERCEPT = np.array([[1.0, 2.0], [2.0, -1.0], [0.0, 1.0], [3.0, 1.0]])


@exercise(
    hint="With W = np.diag(w) the cost is (y − Xθ)ᵀW(y − Xθ), and its gradient is −2XᵀW(y − Xθ).",
    cases=[
        (np.ones((2, 1)), np.array([0.0, 4.0]), np.array([1.0, 3.0])),
        (LINE, np.array([1.0, 0.0, 5.0]), np.array([1.0, 4.0, 2.0])),
        (NO_INTERCEPT, np.array([4.0, 1.0, -2.0, 3.0]), np.array([0.5, 1.0, 3.0, 2.0])),
    ],
    tolerance=1e-3,
)
def weighted_least_squares(X, y, w):
    XtW = X.T * w  # XᵀW, without forming the n × n matrix W
    return np.linalg.solve(XtW @ X, XtW @ y)


@weighted_least_squares.mistake(
    "Multiplying the rows of X and y by w weights each squared residual by w². "
    "Multiply them by √w instead."
)
def _(X, y, w):
    return weighted_least_squares(X, y, w**2)


@weighted_least_squares.mistake("The weights belong on both sides: solve XᵀWXθ = XᵀWy.")
def _(X, y, w):
    return np.linalg.solve(X.T @ X, X.T @ (w * y))


@weighted_least_squares.mistake("This is the unweighted fit. Solve XᵀWXθ = XᵀWy, with W = diag(w).")
def _(X, y, w):
    return weighted_least_squares(X, y, np.ones_like(w))


@exercise(
    hint=(
        "Every θ of lowest cost gives the same Xθ, and np.linalg.lstsq finds one at any rank. "
        "Or make the columns perpendicular one by one, and drop any that become zero."
    ),
    # Elimination on each singular XᵀX is exact, so inverting it fails alike on every machine.
    cases=[
        (np.array([[1.0], [1.0]]), np.array([1.0, 3.0])),
        (np.array([[1.0, 2.0], [1.0, 2.0], [0.0, 0.0]]), np.array([1.0, 3.0, 5.0])),
        (
            np.array([[1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [1.0, 0.0, 1.0]]),
            np.array([1.0, 2.0, 4.0, 8.0]),
        ),
        (NO_INTERCEPT, np.array([4.0, 1.0, -2.0, 3.0])),
    ],
    tolerance=1e-3,
)
def project_onto_columns(X, y):
    theta = np.linalg.lstsq(X, y)[0]  # one of the minimisers; they all predict the same
    return X @ theta


@project_onto_columns.mistake(
    "XᵀX is singular when the columns are dependent, so it cannot be inverted or passed to "
    "np.linalg.solve. Use np.linalg.lstsq(X, y), or drop the dependent columns."
)
def _(X, y):
    return X @ np.linalg.solve(X.T @ X, X.T @ y)


@project_onto_columns.mistake(
    "This fit has an intercept, so it projects onto a column of ones as well. "
    "Pass fit_intercept=False."
)
def _(X, y):
    return project_onto_columns(np.column_stack([np.ones(len(y)), X]), y)


@project_onto_columns.mistake("These are the coefficients. Return the predictions Xθ.")
def _(X, y):
    return np.linalg.lstsq(X, y)[0]


@project_onto_columns.mistake(
    "Projections onto single columns add up correctly only if the columns are perpendicular. "
    "First subtract from each column its parts along the earlier ones."
)
def _(X, y):
    return X @ (X.T @ y / np.sum(X**2, axis=0))


@exercise(
    hint="The variance of xᵀθ̂ is xᵀ Cov(θ̂) x, and Cov(θ̂) is the noise variance times (XᵀX)⁻¹.",
    cases=[
        (LINE, np.array([1.0, 0.0, 5.0]), np.array([[1.0, 1.0], [1.0, 4.0]])),
        (NO_INTERCEPT, np.array([4.0, 1.0, -2.0, 3.0]), np.array([[2.0, 2.0]])),
        (
            PARABOLA,
            np.array([3.0, 2.0, -1.0, 1.0, 6.0]),
            np.vander([0.0, 0.5, 2.0, 3.0], 3, increasing=True),
        ),
    ],
    tolerance=1e-3,
)
def fitted_value_errors(X, y, X_new):
    n, p = X.shape
    r = y - X @ np.linalg.solve(X.T @ X, X.T @ y)
    covariance = r @ r / (n - p) * np.linalg.inv(X.T @ X)
    return np.sqrt([x @ covariance @ x for x in X_new])


@fitted_value_errors.mistake(
    "Dividing ‖r‖² by n underestimates the noise, since the fit absorbs some. Divide by n − p."
)
def _(X, y, X_new):
    n, p = X.shape
    return fitted_value_errors(X, y, X_new) * np.sqrt((n - p) / n)


@fitted_value_errors.mistake(
    "This is the error of a new measurement. For the curve itself, do not add the noise variance."
)
def _(X, y, X_new):
    n, p = X.shape
    r = y - project_onto_columns(X, y)
    return np.sqrt(fitted_value_errors(X, y, X_new) ** 2 + r @ r / (n - p))


@fitted_value_errors.mistake("These are variances. A standard error is the square root of one.")
def _(X, y, X_new):
    return fitted_value_errors(X, y, X_new) ** 2


@fitted_value_errors.mistake(
    "The coefficients are correlated, so their standard errors are not enough. "
    "Use the whole covariance matrix: xᵀ Cov(θ̂) x."
)
def _(X, y, X_new):
    standard_errors = fitted_value_errors(X, y, np.eye(X.shape[1]))
    return np.sqrt(X_new**2 @ standard_errors**2)


def coefficient_of_sex(alone=False, scaled=False):
    patients, progression = load_diabetes(return_X_y=True, as_frame=True, scaled=scaled)
    columns = ["sex"] if alone else ["sex", *patients.columns.drop("sex")]
    return ll.fit_ols(patients[columns], progression).coef[0]


@finding(
    hint="Fit all ten features together: a coefficient is a slope with the others held fixed.",
    tolerance=0.01,
)
def sex_effect():
    return coefficient_of_sex()


@sex_effect.mistake("This is the effect of sex alone. Hold the other nine features fixed.")
def _():
    return coefficient_of_sex(alone=True)


@sex_effect.mistake("This is sex 1 minus sex 2. Give the change in going from 1 to 2.")
def _():
    return -coefficient_of_sex()


@sex_effect.mistake("This is for scikit-learn's rescaled columns. Load the data with scaled=False.")
def _():
    return coefficient_of_sex(scaled=True)
