"""Exercises for lecture 07, on covariance, correlation and principal components."""

import numpy as np
from sklearn.datasets import load_breast_cancer

import lecturelib as ll
from lecturelib.classroom import exercise, finding

CROSS = np.array([[7.0, 1.0], [3.0, 1.0], [5.0, 2.0], [5.0, 0.0]])
SLANT = np.array([[1.0, 12.0], [2.0, 11.0], [4.0, 17.0], [5.0, 16.0], [8.0, 24.0]])
SOLID = np.array(
    [[2.0, 0.0, 5.0], [4.0, 1.0, 3.0], [9.0, 5.0, 4.0], [6.0, 7.0, 8.0], [4.0, 2.0, 0.0]]
)
NOT_CENTRED = "You forgot to centre. Subtract the mean of each column before taking the SVD."


def _share_beyond(sizes, m):
    return sizes[m:].sum() / sizes.sum()


@exercise(
    hint="Centre the columns. Each component's variance is then proportional to its σ².",
    cases=[(CROSS, 1), (SLANT, 1), (SOLID, 1), (SOLID, 2)],
)
def unexplained_variance_share(X, m):
    sigma = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return np.sum(sigma[m:] ** 2) / np.sum(sigma**2)


@unexplained_variance_share.mistake(NOT_CENTRED)
def _(X, m):
    return _share_beyond(np.linalg.svdvals(X) ** 2, m)


@unexplained_variance_share.mistake("You use σ for σ². Variances go with the squares.")
def _(X, m):
    return _share_beyond(np.linalg.svdvals(X - X.mean(axis=0)), m)


@unexplained_variance_share.mistake("Two things: centre the columns first, and use σ², not σ.")
def _(X, m):
    return _share_beyond(np.linalg.svdvals(X), m)


@unexplained_variance_share.mistake("This is the share that is explained. Subtract it from 1.")
def _(X, m):
    return 1 - unexplained_variance_share(X, m)


@unexplained_variance_share.mistake("np.linalg.eigh puts the smallest first. Reverse the order.")
def _(X, m):
    return _share_beyond(np.linalg.eigvalsh(np.cov(X, rowvar=False)), m)


@unexplained_variance_share.mistake("These columns share a unit. Centre them, but do not scale.")
def _(X, m):
    return unexplained_variance_share(X / X.std(axis=0), m)


@exercise(
    hint="Subtract X's mean, multiply by Vt[:m].T and then by Vt[:m], and add the mean back.",
    cases=[
        (CROSS, np.array([[6.0, 4.0], [0.0, 0.0]]), 1),
        (SLANT, np.array([[3.0, 20.0], [7.0, 10.0], [0.0, 9.0]]), 1),
        (SOLID, np.array([[1.0, 1.0, 1.0], [8.0, 2.0, 6.0]]), 2),
    ],
)
def project_onto_components(X, X_new, m):
    mean = X.mean(axis=0)
    _, _, Vt = np.linalg.svd(X - mean, full_matrices=False)
    components = (X_new - mean) @ Vt[:m].T
    return mean + components @ Vt[:m]


@project_onto_components.mistake(NOT_CENTRED)
def _(X, X_new, m):
    directions = np.linalg.svd(X).Vh[:m]
    return X_new @ directions.T @ directions


@project_onto_components.mistake("These points are still centred. Add the mean of X back.")
def _(X, X_new, m):
    return project_onto_components(X, X_new, m) - X.mean(axis=0)


@project_onto_components.mistake("You centre X_new by its own mean. Use the mean of X throughout.")
def _(X, X_new, m):
    return project_onto_components(X, X_new - X_new.mean(axis=0) + X.mean(axis=0), m)


@project_onto_components.mistake(
    "You subtract the mean of X_new and add it back. The space passes through the mean of X."
)
def _(X, X_new, m):
    return project_onto_components(X - X.mean(axis=0) + X_new.mean(axis=0), X_new, m)


@project_onto_components.mistake(
    "This space passes through the origin. Subtract the mean of X from X_new, and add it back."
)
def _(X, X_new, m):
    return project_onto_components(X - X.mean(axis=0), X_new, m)


@project_onto_components.mistake("You centre X but not X_new. Subtract the mean of X from both.")
def _(X, X_new, m):
    return project_onto_components(X, X_new + X.mean(axis=0), m)


@exercise(
    hint="The distances are the second principal component. So which way does the line point?",
    cases=[
        (np.array([0.0, 1.0, 2.0, 3.0]), np.array([3.0, 2.0, 5.0, 4.0])),
        (np.array([1.0, 2.0, 4.0, 5.0]), np.array([9.0, 4.0, 5.0, -2.0])),
        (np.array([-2.0, 0.0, 3.0, 6.0, 8.0]), np.array([1.0, 4.0, 2.0, 6.0, 5.0])),
    ],
    tolerance=1e-3,
)
def perpendicular_line_fit(x, y):
    # The line passes through the mean, along the first principal direction.
    centred = np.column_stack([x - x.mean(), y - y.mean()])
    _, _, Vt = np.linalg.svd(centred, full_matrices=False)
    slope = Vt[0, 1] / Vt[0, 0]
    return y.mean() - slope * x.mean(), slope


def _through_mean(x, y, slope):
    return y.mean() - slope * x.mean(), slope


@perpendicular_line_fit.mistake("This is ordinary least squares, which measures misses vertically.")
def _(x, y):
    return _through_mean(x, y, np.polyfit(x, y, 1)[0])


@perpendicular_line_fit.mistake(NOT_CENTRED)
def _(x, y):
    run, rise = np.linalg.svd(np.column_stack([x, y])).Vh[0]
    return _through_mean(x, y, rise / run)


@perpendicular_line_fit.mistake(
    "This line follows the direction of least variance. np.linalg.eigh puts that one first."
)
def _(x, y):
    return _through_mean(x, y, -1 / perpendicular_line_fit(x, y)[1])


@perpendicular_line_fit.mistake("The two numbers are swapped. Return the intercept first.")
def _(x, y):
    return perpendicular_line_fit(x, y)[::-1]


FIRST, LATER, EVERY = slice(0, 400), slice(400, None), slice(None)


def _concavity_rms(m, fitted=FIRST, scored=LATER):
    tumours = load_breast_cancer(as_frame=True).data
    sizes = tumours[["mean radius", "mean perimeter", "mean area"]].to_numpy()
    concavity = tumours["mean concavity"].to_numpy()
    Z = (sizes - sizes[fitted].mean(axis=0)) / sizes[fitted].std(axis=0)
    components = Z @ np.linalg.svd(Z[fitted], full_matrices=False).Vh[:m].T
    fit = ll.fit_ols(components[fitted], concavity[fitted])
    return np.sqrt(ll.mse(concavity[scored], fit.predict(components[scored])))


@finding(
    hint="Standardise with the means and standard deviations of the first 400 tumours. "
    "pcr_path then gives the coefficients for m = 1, 2 and 3: try all three.",
    tolerance=0.005,
)
def least_concavity_rms():
    return min(_concavity_rms(m) for m in (1, 2, 3))


@least_concavity_rms.mistake("This is the error without the last component. Try every m.")
def _():
    return _concavity_rms(1)


@least_concavity_rms.mistake("This fit has seen all 569 tumours. Fit to the first 400 alone.")
def _():
    return _concavity_rms(3, fitted=EVERY)


@least_concavity_rms.mistake("This is the error on the first 400. Predict the other 169.")
def _():
    return _concavity_rms(3, scored=FIRST)
