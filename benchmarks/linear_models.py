"""The races for least squares, ridge, the lasso and the import."""

import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import celer
import numpy as np
from sklearn import linear_model
from sklearn.datasets import load_diabetes
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, KFold

import lecturelib as ll
from benchmarks.harness import Peer, Race, distance_from
from lecturelib.base.types import Array
from lecturelib.datasets import franke
from tests.oracles import duality_gap, exact_ridge, ising_design, monomial_design

Data = tuple[Array, Array]
Design = Callable[[], Data]

RIDGE_LAMS = np.logspace(-4, 4, 100)
ISING_PAIRS = 780  # of 40 spins, so this many states can determine every coupling
TEN_FOLDS = KFold(10, shuffle=True, random_state=0)


def monomials() -> Data:
    return monomial_design(100, 20)


def surface() -> Data:
    rng = np.random.default_rng(0)
    points = rng.random((1000, 2))
    return ll.polynomial_features(points, 10), franke(*points.T) + 0.1 * rng.normal(size=1000)


def diabetes() -> Data:
    return load_diabetes(return_X_y=True)


def ising(noise: float = 0.0) -> Data:
    return ising_design(400, noise)[:2]


def gaussian(n: int, p: int) -> Data:
    """Neighbouring columns have correlation 0.5, and 20 true coefficients are not zero."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    for j in range(1, p):
        X[:, j] = 0.5 * X[:, j - 1] + 0.75**0.5 * X[:, j]
    active = rng.choice(p, 20, replace=False)
    signal = X[:, active] @ rng.normal(size=20)
    return X, signal + rng.normal(size=n)


tall, wide = partial(gaussian, 20_000, 200), partial(gaussian, 500, 5_000)


def centred(X: Array, y: Array) -> Data:
    return X - X.mean(axis=0), y - y.mean()


def unconverged(run: Callable[[], Any]) -> Callable[[], Any]:
    """Let a peer stop short without a warning; the table reports by how much it does."""

    def quiet_run() -> Any:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return run()

    return quiet_run


def lasso_lams(X: Array, y: Array, decades: int = 4) -> Array:
    X, y = centred(X, y)
    return np.abs(y @ X).max() / len(y) * np.logspace(0, -decades, 100)


def lasso_path(design: Design, decades: int = 4, **floors: float | None) -> Race:
    """The peers fit no intercept, so all contenders get centred data and fit none."""
    X, y = centred(*design())
    lams = lasso_lams(X, y, decades)

    def lars() -> Array:
        knots, _, coefs = linear_model.lars_path(
            X, y, method="lasso", alpha_min=lams[-1], max_iter=10_000
        )
        return np.array([np.interp(-lams, -knots, row) for row in coefs]).T

    peers = {
        "lasso_path": lambda: linear_model.lasso_path(X, y, alphas=lams)[1].T,
        "lars_path": lars,
        "celer": lambda: celer.celer_path(X, y, "lasso", alphas=lams)[1].T,
    }
    return Race(
        lambda: ll.lasso_path(X, y, lams, fit_intercept=False).coefs,
        [Peer(f"`{name}`", unconverged(peers[name]), floor) for name, floor in floors.items()],
        "duality gap",
        partial(duality_gap, X, y, lams),
        1e-10,
    )


def lasso_cv() -> Race:
    X, y = surface()
    lams = lasso_lams(X, y)
    model = linear_model.LassoCV(alphas=lams, cv=TEN_FOLDS)

    def ours() -> tuple[float, Array]:
        result = ll.lasso_cv(X, y, lams, folds=TEN_FOLDS)
        return result.best_lam, result.fit.coef

    def theirs() -> tuple[float, Array]:
        model.fit(X, y)
        return model.alpha_, model.coef_

    peer = Peer("`LassoCV`", unconverged(theirs), floor=6)
    return Race(ours, [peer], "gap of the refit", lambda fit: duality_gap(X, y, *fit), 1e-10)


def ridge_gradient(X: Array, y: Array, lams: Array, coefs: Array) -> float:
    """Return the largest gradient of the ridge cost, relative to that at θ = 0."""
    X, y = centred(X, y)
    return np.abs((y - coefs @ X.T) @ X - lams[:, None] * coefs).max() / np.abs(y @ X).max()


def ridge_path(design: Design) -> Race:
    X, y = design()
    model = linear_model.Ridge(alpha=RIDGE_LAMS, solver="svd")
    copies = np.tile(y[:, None], len(RIDGE_LAMS))
    return Race(
        lambda: ll.ridge_path(X, y, RIDGE_LAMS).coefs,
        [Peer('`Ridge(solver="svd")`', lambda: model.fit(X, copies).coef_, floor=2)],
        "gradient",
        partial(ridge_gradient, X, y, RIDGE_LAMS),
        1e-10,
    )


def ridge_leave_one_out(design: Design, floor: float) -> Race:
    X, y = design()
    model = linear_model.RidgeCV(alphas=RIDGE_LAMS, store_cv_results=True)
    checked = slice(None, None, 33)  # four of the penalties, with the first row left out
    models = (linear_model.Ridge(lam, solver="svd") for lam in RIDGE_LAMS[checked])
    refits = (ridge.fit(X[1:], y[1:]) for ridge in models)
    truth = np.array([(refit.predict(X[:1])[0] - y[0]) ** 2 for refit in refits])
    return Race(
        lambda: ll.ridge_cv(X, y, RIDGE_LAMS, folds="loo").fold_mse[0, checked],
        [Peer("`RidgeCV`", lambda: model.fit(X, y).cv_results_[0, checked], floor)],
        "against refitting",
        distance_from(truth),
        1e-9,
    )


def ridge_cv() -> Race:
    X, y = surface()
    search = GridSearchCV(
        linear_model.Ridge(), {"alpha": RIDGE_LAMS}, cv=TEN_FOLDS, scoring="neg_mean_squared_error"
    )

    def ours() -> tuple[Array, Array]:
        result = ll.ridge_cv(X, y, RIDGE_LAMS, folds=TEN_FOLDS)
        return np.array([result.best_lam]), result.fit.coef

    def theirs() -> tuple[Array, Array]:
        best = search.fit(X, y).best_estimator_
        return np.array([best.alpha]), best.coef_

    peers = [Peer("`GridSearchCV`", theirs, floor=50)]
    return Race(ours, peers, "gradient of the refit", lambda fit: ridge_gradient(X, y, *fit), 1e-10)


def ols_ising(n: int, floor: float, full_svd_floor: float | None = None) -> Race:
    X, y, couplings = ising_design(n)
    Xc, yc = centred(X, y)

    def full_svd() -> Array:
        U, sigma, Vt = np.linalg.svd(Xc)
        Sigma = np.zeros(Xc.shape)
        np.fill_diagonal(Sigma, sigma)
        return Vt.T @ (np.linalg.pinv(Sigma, rtol=1e-10) @ (U.T @ yc))

    peers = [Peer("`np.linalg.lstsq`", lambda: np.linalg.lstsq(Xc, yc)[0], floor)]
    if full_svd_floor:
        peers.append(Peer("full SVD, then `pinv` of Σ", full_svd, full_svd_floor))
    # With few states, the least-norm answer is the part of the couplings that the rows span.
    truth = couplings if n > ISING_PAIRS else np.linalg.pinv(Xc, rtol=1e-10) @ yc
    return Race(lambda: ll.fit_ols(X, y).coef, peers, "coefficients", distance_from(truth), 1e-12)


def slider_ols() -> Race:
    X, y = monomial_design(100, 14)
    with_ones = np.column_stack([np.ones(len(y)), X])
    peers = [
        Peer("`LinearRegression`", lambda: linear_model.LinearRegression().fit(X, y).coef_),
        Peer("`np.linalg.lstsq`", lambda: np.linalg.lstsq(with_ones, y)[0][1:]),
    ]
    error = distance_from(exact_ridge(X, y)[0])
    return Race(lambda: ll.fit_ols(X, y).coef, peers, "coefficients", error, 1e-10)


def slider_ridge() -> Race:
    X, y = monomials()
    lam = 1e-8
    peers = [Peer("`Ridge`", lambda: linear_model.Ridge(lam).fit(X, y).coef_)]
    error = distance_from(exact_ridge(X, y, lam)[0])
    return Race(lambda: ll.fit_ridge(X, y, lam).coef, peers, "coefficients", error, 1e-7)


def slider_lasso() -> Race:
    X, y = monomials()
    lam = 1e-4
    peers = [Peer("`Lasso`", unconverged(lambda: linear_model.Lasso(lam).fit(X, y).coef_))]
    error = partial(duality_gap, X, y, lam)
    return Race(lambda: ll.fit_lasso(X, y, lam).coef, peers, "duality gap", error, 1e-10)


def importing() -> Race:
    def start(module: str) -> Callable[[], Any]:
        return partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)

    peer = Peer("`sklearn.linear_model`", start("sklearn.linear_model"), floor=2)
    return Race(start("lecturelib"), [peer])


RACES: dict[str, Callable[[], Race]] = {
    "Lasso path, monomials 100 × 20": partial(lasso_path, monomials, lasso_path=6, lars_path=1),
    "Lasso path, surface 1,000 × 65": partial(lasso_path, surface, lasso_path=8, lars_path=1),
    "Lasso path, diabetes 442 × 10": partial(lasso_path, diabetes, lasso_path=None, lars_path=1),
    "Lasso path, Ising 400 × 1,600": partial(lasso_path, ising, lasso_path=5, celer=2),
    "Lasso path, wide 500 × 5,000": partial(lasso_path, wide, decades=3, lasso_path=1, celer=None),
    "Lasso path, noisy Ising 400 × 1,600": partial(
        lasso_path, partial(ising, noise=1.0), decades=3, lasso_path=None, celer=None
    ),
    "Lasso path, tall 20,000 × 200": partial(lasso_path, tall, lasso_path=1),
    "Lasso 10-fold CV, surface": lasso_cv,
    "Ridge path, Ising": partial(ridge_path, ising),
    "Ridge path, tall": partial(ridge_path, tall),
    "Ridge leave-one-out, Ising": partial(ridge_leave_one_out, ising, floor=2),
    "Ridge leave-one-out, tall": partial(ridge_leave_one_out, tall, floor=20),
    "Ridge 10-fold CV, surface": ridge_cv,
    "OLS, Ising 400 × 1,600": partial(ols_ising, 400, floor=3),
    "OLS, Ising 8,000 × 1,600": partial(ols_ising, 8_000, floor=8, full_svd_floor=80),
    "One small OLS fit, 100 × 14": slider_ols,
    "One small ridge fit, 100 × 20": slider_ridge,
    "One small lasso fit, 100 × 20": slider_lasso,
    "Import, with Python's start-up": importing,
}
