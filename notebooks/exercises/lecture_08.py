"""Exercises for lecture 08: cross-validation."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding

X_ONE, Y_ONE = np.array([[0.0], [1.0], [2.0], [4.0], [7.0]]), np.array([5.0, 7.0, 6.0, 9.0, 15.0])
X_TWO = np.array([[1.0, 20], [2, 50], [4, 10], [3, 40], [6, 30], [5, 80], [9, 60], [8, 90]])
Y_TWO = np.array([12.0, 11.0, 17.0, 13.0, 21.0, 14.0, 22.0, 19.0])


@exercise(
    hint="Average over axis 0 and find the best column. Its SE is its standard deviation "
    "(ddof=1) over √k. Keep the degrees whose mean is at most the least mean plus that SE.",
    cases=[
        (np.array([4, 3, 2, 1]), np.array([[2.5, 1, 2.9, 3.2], [2.5, 3, 2.9, 3.2]])),
        (
            np.array([1, 2, 3, 4, 5]),
            np.array([[2, 4.5, 4.25, 3, 4], [6, 4.5, 4.25, 4, 4.5], [10, 4.5, 4.25, 5, 5]]),
        ),
        (
            np.array([6, 2, 8, 4]),
            np.array([[1.0, 3, 2, 2], [1.2, 4, 1, 2], [0.8, 3, 2, 1], [1.0, 2, 3, 3]]),
        ),
    ],
)
def one_standard_error_degree(degrees, fold_mse):
    mse = fold_mse.mean(axis=0)
    best = mse.argmin()
    standard_error = fold_mse[:, best].std(ddof=1) / np.sqrt(len(fold_mse))
    return degrees[mse <= mse[best] + standard_error].min()


def within(degrees, fold_mse, margins):
    mse = fold_mse.mean(axis=0)
    return degrees[mse <= mse.min() + margins[mse.argmin()]]


@one_standard_error_degree.mistake("This degree has the least error. Try lower ones within one SE.")
def _(degrees, fold_mse):
    return degrees[fold_mse.mean(axis=0).argmin()]


@one_standard_error_degree.mistake("The margin is the folds' standard deviation. Divide it by √k.")
def _(degrees, fold_mse):
    return within(degrees, fold_mse, fold_mse.std(axis=0, ddof=1)).min()


@one_standard_error_degree.mistake("The variance of the folds divides by k − 1. Pass ddof=1.")
def _(degrees, fold_mse):
    return within(degrees, fold_mse, fold_mse.std(axis=0) / np.sqrt(len(fold_mse))).min()


@one_standard_error_degree.mistake("Each degree uses its own SE. Use the SE of the best degree.")
def _(degrees, fold_mse):
    mse = fold_mse.mean(axis=0)
    return degrees[mse <= mse.min() + fold_mse.std(axis=0, ddof=1) / np.sqrt(len(fold_mse))].min()


@one_standard_error_degree.mistake("This is the highest such degree. The simplest is the lowest.")
def _(degrees, fold_mse):
    return within(degrees, fold_mse, fold_mse.std(axis=0, ddof=1) / np.sqrt(len(fold_mse))).max()


@one_standard_error_degree.mistake(
    "This is the first such degree, but they are not sorted. Take the least."
)
def _(degrees, fold_mse):
    return within(degrees, fold_mse, fold_mse.std(axis=0, ddof=1) / np.sqrt(len(fold_mse)))[0]


@exercise(
    hint="Loop over np.unique(groups). The mask groups == group picks the held-out rows, "
    "and ~ of that mask the training rows.",
    cases=[
        (X_ONE, Y_ONE, np.array([0, 1, 0, 1, 1])),
        (X_TWO, Y_TWO, np.array([0, 0, 1, 1, 1, 1, 2, 2])),
        (X_TWO, Y_TWO[::-1], np.array([7, 3, 3, 12, 7, 3, 5, 12])),
    ],
    tolerance=1e-3,
)
def leave_one_group_out_error(X, y, groups):
    errors = []
    for group in np.unique(groups):
        held_out = groups == group
        fit = ll.fit_ols(X[~held_out], y[~held_out])
        errors.append(ll.mse(y[held_out], fit.predict(X[held_out])))
    return np.mean(errors)


def group_squares(X, y, groups, **options):
    masks = groups == np.unique(groups)[:, None]
    return [(y[m] - ll.fit_ols(X[~m], y[~m], **options).predict(X[m])) ** 2 for m in masks]


@leave_one_group_out_error.mistake("The fit has seen the held-out rows. Refit for each group.")
def _(X, y, groups):
    squares = (y - ll.fit_ols(X, y).predict(X)) ** 2
    return np.mean([squares[groups == group].mean() for group in np.unique(groups)])


@leave_one_group_out_error.mistake(
    "This is the mean over rows, in which a large group counts for more. "
    "Take the MSE of each group, and then the mean of those."
)
def _(X, y, groups):
    return np.concatenate(group_squares(X, y, groups)).mean()


@leave_one_group_out_error.mistake("The fits have no intercept. Centre, or add a column of ones.")
def _(X, y, groups):
    return np.mean([each.mean() for each in group_squares(X, y, groups, fit_intercept=False)])


@exercise(
    hint="Centre X, build H = 1/n + X_c (X_cᵀX_c + λI)⁻¹ X_cᵀ, and divide y − Hy by 1 − diag(H).",
    cases=[(X_ONE[:3], Y_ONE[:3], 1.0), (X_ONE, Y_ONE, 4.0), (X_TWO, Y_TWO, 10.0)],
    tolerance=1e-3,
)
def ridge_residuals_left_out(X, y, lam):
    n, p = X.shape
    X_c = X - X.mean(axis=0)
    H = 1 / n + X_c @ np.linalg.solve(X_c.T @ X_c + lam * np.eye(p), X_c.T)
    return (y - H @ y) / (1 - np.diag(H))


def without_intercept(X, y, lam):
    H = X @ np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T)
    return (y - H @ y) / (1 - np.diag(H))


@ridge_residuals_left_out.mistake(
    "The means come from all n rows, so each row helps to predict itself. "
    "Add 1/n to each leverage or, in a loop, centre without the held-out row."
)
def _(X, y, lam):
    return without_intercept(X - X.mean(axis=0), y - y.mean(), lam)


@ridge_residuals_left_out.mistake("The intercept is penalised. Centre X, and add 1/n to H.")
def _(X, y, lam):
    return without_intercept(np.column_stack([np.ones(len(y)), X]), y, lam)


@ridge_residuals_left_out.mistake("The fit has no intercept. Centre X, and add 1/n to H.")
def _(X, y, lam):
    return without_intercept(X, y, lam)


@ridge_residuals_left_out.mistake("These are the training residuals. Divide each by 1 − hᵢ.")
def _(X, y, lam):
    return y - ll.fit_ridge(X, y, lam).predict(X)


@ridge_residuals_left_out.mistake("This is their mean square. Return the n residuals themselves.")
def _(X, y, lam):
    return np.mean(ridge_residuals_left_out(X, y, lam) ** 2)


@exercise(
    hint="Inside a loop over t, fit to X[:t] and y[:t] with standardize=True, and predict X[[t]].",
    cases=[(X_ONE, Y_ONE, 1.0, 3), (X_TWO, Y_TWO, 2.0, 4), (X_TWO[::-1], Y_TWO, 0.5, 5)],
    tolerance=1e-3,
)
def one_step_forecast_error(X, y, lam, first):
    predicted = [
        ll.fit_ridge(X[:t], y[:t], lam, standardize=True).predict(X[[t]])[0]
        for t in range(first, len(y))
    ]
    return ll.mse(y[first:], predicted)


def forecast_error(X, y, first, fit_for):
    return ll.mse(y[first:], [fit_for(t).predict(X[[t]])[0] for t in range(first, len(y))])


@one_step_forecast_error.mistake(
    "The features are scaled once, on all the rows, which lets the future in. "
    "Scale inside the loop, by rows 0 to t − 1."
)
def _(X, y, lam, first):
    Z = X / X.std(axis=0)
    return forecast_error(Z, y, first, lambda t: ll.fit_ridge(Z[:t], y[:t], lam))


@one_step_forecast_error.mistake("The features are not standardised, and ridge depends on units.")
def _(X, y, lam, first):
    return forecast_error(X, y, first, lambda t: ll.fit_ridge(X[:t], y[:t], lam))


@one_step_forecast_error.mistake("Row t is among its own training rows. Fit to X[:t] and y[:t].")
def _(X, y, lam, first):
    return forecast_error(
        X, y, first, lambda t: ll.fit_ridge(X[: t + 1], y[: t + 1], lam, standardize=True)
    )


@one_step_forecast_error.mistake("The model is fitted only once. Refit as each row arrives.")
def _(X, y, lam, first):
    return ll.mse(
        y[first:], ll.fit_ridge(X[:first], y[:first], lam, standardize=True).predict(X[first:])
    )


def _strongest(genes, outcome):
    standard = (genes - genes.mean(axis=0)) / genes.std(axis=0)
    return np.argsort(np.abs(standard.T @ outcome))[-20:]


def _left_out_r2(genes, outcome, choose):
    predicted = []
    for i, others in enumerate(~np.eye(len(outcome), dtype=bool)):
        chosen = genes[:, choose(others)]
        predicted.append(ll.fit_ridge(chosen[others], outcome[others], 10).predict(chosen)[i])
    return ll.r2(outcome, predicted)


@finding(
    hint="Which steps of the recipe see the held-out patient's outcome? Loop over the patients, "
    "repeat every step without that patient, and give the 60 predictions to ll.r2.",
    margin=0.01,
    cases=[(np.random.default_rng(0).normal(size=(30, 200)), np.sin(np.arange(30.0)))],
)
def gene_recipe_r2(genes, outcome):
    return _left_out_r2(genes, outcome, lambda rows: _strongest(genes[rows], outcome[rows]))


@gene_recipe_r2.mistake("The genes are chosen on all the patients. Choose them inside the loop.")
def _(genes, outcome):
    chosen = _strongest(genes, outcome)
    return _left_out_r2(genes, outcome, lambda rows: chosen)
