"""Self-checks for the terrain project. The references call libraries: your own code may not."""

from functools import partial

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import scale

import lecturelib as ll
from lecturelib.classroom import exercise, finding
from lecturelib.datasets import terrain_variant

DESIGN = np.array([[1.0, 2.0], [3.0, -1.0], [0.0, 1.0], [2.0, 2.0], [-1.0, 1.0], [4.0, 0.0]])
TARGETS = np.array([3.0, 1.0, 2.0, 5.0, -1.0, 7.0])
NEW_ROWS = np.array([[0.0, 0.0], [1.0, 3.0], [5.0, -2.0]])
STEEP = ll.polynomial_features(np.linspace(0, 1, 14), 12)  # too ill-conditioned for XᵀX
milestone = partial(finding, tolerance=1e-5, cases=[("your name",)])  # variants differ little


def mean_learner(X, y, X_new):
    return np.full(len(X_new), y.mean())


def plane_learner(X, y, X_new):
    return ll.fit_ols(X, y).predict(X_new)


@exercise(
    hint="Centre X and y, and use the SVD of the centred X. Centre X_new by the same means as X.",
    cases=[
        (np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 3.0, 5.0]), np.array([[4.0], [0.0]]), 0.0),
        (DESIGN, TARGETS, NEW_ROWS, 0.0),
        (DESIGN, TARGETS, NEW_ROWS, 3.0),
        (STEEP, np.arange(14) % 3 + 1.0, STEEP[1::5], 0.0),
    ],
)
def own_ridge(X, y, X_new, lam):
    return ll.fit_ridge(X, y, lam).predict(X_new)


@own_ridge.mistake("There is no intercept. Centre X and y, and add the mean of y back.")
def _(X, y, X_new, lam):
    return ll.fit_ridge(X, y, lam, fit_intercept=False).predict(X_new)


@own_ridge.mistake("X_new is centred by its own means. Use the means of X.")
def _(X, y, X_new, lam):
    return own_ridge(X, y, X_new - X_new.mean(axis=0) + X.mean(axis=0), lam)


@own_ridge.mistake("The intercept is penalised. Centre the data, and use no column of ones.")
def _(X, y, X_new, lam):
    with_ones, new_with_ones = (np.insert(rows, 0, 1, axis=1) for rows in (X, X_new))
    return ll.fit_ridge(with_ones, y, lam, fit_intercept=False).predict(new_with_ones)


@own_ridge.mistake("The columns are rescaled, which changes the penalty. Only centre them.")
def _(X, y, X_new, lam):
    return ll.fit_ridge(X, y, lam, standardize=True).predict(X_new)


@milestone(hint="Fit x, x², ..., x¹⁰ with λ = 0, and predict the same 100 points.")
def runge_least_mse(student):
    x, y = terrain_variant(student).runge
    X = ll.polynomial_features(x, 10)
    return ll.mse(y, ll.fit_ols(X, y).predict(X))


@runge_least_mse.mistake("This is the root of the mean squared error. Leave the root out.")
def _(student):
    return np.sqrt(runge_least_mse(student))


@milestone(hint="Standardise with np.std, centre y, and take c₁ from XᵀX/n.")
def runge_descent_mse(student):
    x, measured = terrain_variant(student).runge
    X, y = scale(ll.polynomial_features(x, 10)), measured - measured.mean()
    eta = 1 / np.linalg.norm(X, 2) ** 2  # for the gradient without its 1/n
    path = ll.textbook.descent(lambda theta: X.T @ (X @ theta - y), np.zeros(10), eta, 5000)
    return ll.mse(y, X @ path[-1])


@runge_descent_mse.mistake("This is the cost, which is half the mean squared error.")
def _(student):
    return runge_descent_mse(student) / 2


@exercise(
    hint="Centre first. Then repeat a gradient step with η = 1/c₁, and a soft threshold at ηλ.",
    cases=[
        (np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 3.0, 5.0]), np.array([[4.0]]), 0.5, 500),
        (DESIGN, TARGETS, NEW_ROWS, 0.3, 500),
        (DESIGN, -TARGETS, NEW_ROWS, 2.0, 500),
    ],
    tolerance=1e-3,
)
def own_lasso(X, y, X_new, lam, steps):
    return Lasso(alpha=lam, tol=1e-10).fit(X, y).predict(X_new)


@own_lasso.mistake("The squared error is divided by 2n, so its gradient needs a factor 1/n.")
def _(X, y, X_new, lam, steps):
    return own_lasso(X, y, X_new, lam / len(y), steps)


@own_lasso.mistake("The threshold is ηλ, not λ.")
def _(X, y, X_new, lam, steps):
    steepest = np.linalg.norm(X - X.mean(axis=0), 2) ** 2 / len(y)
    return own_lasso(X, y, X_new, lam * steepest, steps)


@exercise(
    hint="np.array_split(np.arange(n), k) gives the folds, and np.delete removes one of them.",
    cases=[
        (mean_learner, DESIGN, TARGETS, 2),
        (plane_learner, DESIGN, TARGETS, 3),
        (plane_learner, DESIGN, TARGETS, 4),
    ],
)
def own_fold_errors(learn, X, y, k):
    folds = KFold(k).split(X)
    return np.array([ll.mse(y[out], learn(X[kept], y[kept], X[out])) for kept, out in folds])


@own_fold_errors.mistake("Each fold is predicted by a fit that has seen it. Leave it out.")
def _(learn, X, y, k):
    return own_fold_errors(lambda _, __, X_new: learn(X, y, X_new), X, y, k)


@own_fold_errors.mistake("Return the k errors, and not their mean.")
def _(learn, X, y, k):
    return own_fold_errors(learn, X, y, k).mean()


def polynomial_fold_errors(points, heights, degree):
    X = ll.polynomial_features(scale(points), degree)
    return -cross_val_score(LinearRegression(), X, heights, scoring="neg_mean_squared_error")


@milestone(hint="Degree 5 in two variables has 20 columns. Average the five errors.")
def franke_cv_mse(student):
    return polynomial_fold_errors(*terrain_variant(student).franke, 5).mean()


@milestone(hint="Average the five mean squared errors, and then take the root.")
def terrain_cv_rmse(student):
    return np.sqrt(polynomial_fold_errors(*terrain_variant(student).survey, 6).mean())


@terrain_cv_rmse.mistake("This is the mean squared error. Take its root, to get metres.")
def _(student):
    return terrain_cv_rmse(student) ** 2


@terrain_cv_rmse.mistake("This is the mean of five roots. Average first, and then take the root.")
def _(student):
    return np.sqrt(polynomial_fold_errors(*terrain_variant(student).survey, 6)).mean()


def kernel_height(points, heights, mean, power=1):
    d = pairwise_distances(np.vstack([points, [15, 15]]), points)
    K = np.exp(-((d / 2) ** power) / power)
    fit = KernelRidge(alpha=0.1, kernel="precomputed").fit(K[:-1], heights - mean)
    return mean + fit.predict(K[-1:])[0]


@milestone(hint="Keep distances in km. Subtract the mean height, and add it back.")
def height_at_centre(student):
    points, heights = terrain_variant(student).survey
    return kernel_height(points, heights, heights.mean())


@height_at_centre.mistake("The heights are not centred, so the penalty pulls towards sea level.")
def _(student):
    return kernel_height(*terrain_variant(student).survey, 0)


@height_at_centre.mistake("This is the Gaussian kernel. Use exp(−d/ℓ).")
def _(student):
    points, heights = terrain_variant(student).survey
    return kernel_height(points, heights, heights.mean(), power=2)
