"""Self-checks for the spectra project. The references call libraries: your own code may not."""

from functools import cache, partial

import numpy as np
from scipy.signal import savgol_filter
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from lecturelib.classroom import exercise, finding
from lecturelib.datasets import glucose_fermenter, glucose_standards, spectra_variant

WIDE = np.array(
    [
        [1.0, 2.0, 0.0, 3.0, 1.0, 4.0, 2.0],
        [0.0, 1.0, 4.0, 1.0, 5.0, 2.0, 2.0],
        [3.0, 3.0, 1.0, 0.0, 2.0, 1.0, 6.0],
        [2.0, 0.0, 2.0, 5.0, 1.0, 0.0, 1.0],
    ]
)
AMOUNTS = np.array([4.0, 9.0, 1.0, 6.0])
milestone = partial(finding, tolerance=1e-5, cases=[("your name",)])  # variants differ little


@cache
def in_window(load):
    spectra, assays = load()
    return spectra.loc[:, 950:1500].to_numpy(), assays["glucose"].to_numpy()


@exercise(
    hint="Centre X and y. Then θ = Xᵀα, where α solves an n × n system, and θ₀ restores the means.",
    megabytes=4,  # the forbidden matrix takes 8 in the last case
    advice="That case has 4 rows and 1,001 columns. Make no p × p matrix: solve an n × n system, "
    "or take the SVD with full_matrices=False.",
    cases=[
        (WIDE[:2, :3], AMOUNTS[:2], 1.0),
        (WIDE, AMOUNTS, 0.01),
        (WIDE, AMOUNTS, 20.0),
        (np.tile(WIDE, 143), AMOUNTS, 20.0),
    ],
)
def wide_ridge_calibration(X, y, lam):
    fit = Ridge(alpha=lam).fit(X, y)
    return fit.intercept_, fit.coef_


@wide_ridge_calibration.mistake(
    "The intercept is the mean of y less the prediction for the mean row."
)
def _(X, y, lam):
    return y.mean(), wide_ridge_calibration(X, y, lam)[1]


@wide_ridge_calibration.mistake("In this course ridge's λ is not multiplied by n.")
def _(X, y, lam):
    return wide_ridge_calibration(X, y, lam * len(y))


def held_out_error(X, y, held_out, lam):
    fit = Ridge(alpha=lam).fit(X[~held_out], y[~held_out])
    return root_mean_squared_error(y[held_out], fit.predict(X[held_out]))


@milestone(hint="Fit the rows where held_out is False, and predict the others.")
def held_out_standards_error(student):
    return held_out_error(*in_window(glucose_standards), spectra_variant(student).held_out, 1e-4)


@held_out_standards_error.mistake("The roles are swapped. Fit the 15, and predict the 6.")
def _(student):
    return held_out_error(*in_window(glucose_standards), ~spectra_variant(student).held_out, 1e-4)


@exercise(
    hint="np.delete(X, i, axis=0) leaves out row i. The means must be found without it too.",
    cases=[(WIDE[:3, :2], AMOUNTS[:3], 1.0), (WIDE, AMOUNTS, 0.01), (WIDE, AMOUNTS, 20.0)],
)
def left_out_glucose(X, y, lam):
    return cross_val_predict(Ridge(alpha=lam), X, y, cv=LeaveOneOut())


@left_out_glucose.mistake("These are the residuals. Return the predictions.")
def _(X, y, lam):
    return y - left_out_glucose(X, y, lam)


@left_out_glucose.mistake("The means include the row that is left out. Centre inside the loop.")
def _(X, y, lam):
    model = Ridge(alpha=lam, fit_intercept=False)
    return y.mean() + cross_val_predict(model, X - X.mean(axis=0), y - y.mean(), cv=LeaveOneOut())


@milestone(hint="Fit all 21 standards, and predict the pilot rows of the fermenter.")
def pilot_samples_error(student):
    X, y = in_window(glucose_fermenter)
    pilot = spectra_variant(student).pilot
    fit = Ridge(alpha=1e-4).fit(*in_window(glucose_standards))
    return root_mean_squared_error(y[pilot], fit.predict(X[pilot]))


@exercise(
    hint="The fit is linear in the 2m + 1 values, with weights that are a row of a pseudoinverse.",
    cases=[(WIDE[:1, :4], 1, 1), (WIDE, 2, 0), (WIDE, 2, 1), (WIDE, 2, 2)],
)
def local_parabola_filter(spectra, m, order):
    return savgol_filter(spectra, 2 * m + 1, 2, deriv=order)[:, m:-m]


@local_parabola_filter.mistake("The second derivative of c₂t² is 2c₂.")
def _(spectra, m, order):
    return local_parabola_filter(spectra, m, order) / max(order, 1)


@local_parabola_filter.mistake("The slope has the wrong sign. np.convolve reverses its weights.")
def _(spectra, m, order):
    return local_parabola_filter(spectra, m, order) * (-1) ** order


@milestone(hint="Cut the window first, filter it, and then split the rows.")
def filtered_standards_error(student):
    X, y = in_window(glucose_standards)
    slopes = local_parabola_filter(X, 7, 1)
    return held_out_error(slopes, y, spectra_variant(student).held_out, 1e-6)
