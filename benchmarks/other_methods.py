"""The races for logistic regression, the bootstrap and spin sampling."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.ndimage import zoom
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import lecturelib as ll
from benchmarks.harness import Peer, Race
from lecturelib.base.types import Array
from lecturelib.datasets import two_bumps
from lecturelib.ising.monte_carlo import BURN_IN, MIN_CHAINS, SWEEPS


def logistic(
    load: Callable[[], tuple[Array, Array]],
    floor: float | None = None,
    solvers: tuple[str, ...] = ("newton-cholesky",),
    tol: float = 1e-10,
    megabytes: float | None = None,
) -> Race:
    X, y = load()
    one_hot = y[:, None] == np.unique(y)

    def ours() -> tuple[Any, Array]:
        fit = ll.fit_logistic(X, y, lam=1.0)
        return fit, fit.coef

    def theirs(solver: str) -> tuple[Any, Array]:
        model = LogisticRegression(solver=solver, tol=tol, max_iter=10_000).fit(X, y)
        return model, model.coef_

    def largest_gradient(answer: Any) -> float:
        model, coef = answer
        coef = np.atleast_2d(coef)  # with two classes, one row: that of the second
        errors = (model.predict_proba(X) - one_hot).T
        return float(np.abs(errors[-len(coef) :] @ X + coef).max())

    return Race(
        ours,
        [Peer(f"`{solver}`", partial(theirs, solver), floor) for solver in solvers],
        "gradient",
        largest_gradient,
        1e-6,
        megabytes,
    )


def images() -> tuple[Array, Array]:
    """The handwritten digits, enlarged to 28 × 28 pixels between 0 and 1, with a little noise."""
    X, y = load_digits(return_X_y=True)
    pixels = zoom(X.reshape(-1, 8, 8) / 16, (1, 3.5, 3.5), order=1).reshape(len(y), -1)
    return pixels + 0.1 * np.random.default_rng(0).normal(size=pixels.shape), y


def refusal() -> Race:
    X, y = load_digits(return_X_y=True)
    X = PCA(20, svd_solver="full").fit_transform(X)

    def refuse() -> None:
        try:
            ll.fit_logistic(X, y)
        except ValueError:
            return
        raise AssertionError("Separable classes were fitted.")

    peer = Peer("our fit at λ = 1", lambda: ll.fit_logistic(X, y, lam=1), floor=1 / 20)
    return Race(refuse, [peer])


def gaussian_classes(n: int, p: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    return X, 1.0 * (X[:, :5].sum(axis=1) > rng.logistic(size=n))


def bootstrap(n: int) -> Race:
    B, degrees = 100, range(15)
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, (n, 1))
    x_test = np.linspace(-3, 3, 50)[:, None]
    y = two_bumps(x[:, 0]) + 0.1 * rng.normal(size=n)
    resamples = np.random.default_rng(0).integers(n, size=(B, n))

    def pipeline_loop() -> Array:
        models = [make_pipeline(PolynomialFeatures(d), LinearRegression()) for d in degrees]
        return np.array([[m.fit(x[r], y[r]).predict(x_test) for r in resamples] for m in models])

    X, X_test = ll.polynomial_features(x, 14), ll.polynomial_features(x_test, 14)
    exact = np.array([ll.fit_ols(X[r], y[r]).predict(X_test) for r in resamples])
    return Race(
        lambda: ll.bias_variance(x, y, x_test, two_bumps, degree=degrees, B=B).predictions,
        [Peer("pipeline loop", pipeline_loop, floor=50)],
        "against `fit_ols` at degree 14",
        lambda predictions: np.max(np.abs(predictions[-1] - exact).T / np.abs(exact).max(axis=1)),
        1e-6,
    )


def sampling() -> Race:
    """Both make the same sweeps of each chain. The loop takes minutes for all, so it runs one."""
    K, T = ll.ising.square_bonds(40), 3.0
    snapshots = 10  # from each chain

    def one_chain() -> Array:
        rng, states = np.random.default_rng(0), [np.ones(len(K))]
        for _ in range((2 * BURN_IN + snapshots) * SWEEPS):
            states.append(ll.textbook.heat_bath_sweep(states[-1], K, T, rng))
        return np.array(states[-snapshots * SWEEPS :: SWEEPS])

    name = f"Python loop, {MIN_CHAINS} × its time for one chain"
    return Race(
        lambda: ll.ising.sample(K, T, MIN_CHAINS * snapshots),
        [Peer(name, one_chain, floor=300, share=1 / MIN_CHAINS)],
        "against Onsager's energy",
        lambda s: abs(ll.ising.energies(s, K).mean() / len(K) - ll.ising.onsager_energy(T)),
        0.01,
    )


RACES: dict[str, Callable[[], Race]] = {
    "Logistic, breast cancer, λ = 1": partial(
        logistic, partial(load_breast_cancer, return_X_y=True), floor=2
    ),
    "Logistic, wine, 3 classes": partial(logistic, partial(load_wine, return_X_y=True)),
    "Logistic, digits, 10 classes": partial(logistic, partial(load_digits, return_X_y=True)),
    "Logistic, 50,000 × 100": partial(logistic, partial(gaussian_classes, 50_000, 100)),
    "Logistic, 100 × 1,000": partial(logistic, partial(gaussian_classes, 100, 1000)),
    "Logistic, images 1,797 × 784, 10 classes": partial(
        logistic, images, floor=1, solvers=("newton-cg", "lbfgs"), tol=1e-8, megabytes=300
    ),
    "Logistic, refusing separable digits, 20 components": refusal,
    "Bootstrap, degrees 0–14, 40 points": partial(bootstrap, 40),
    "Bootstrap, degrees 0–14, 24 points (often rank-deficient)": partial(bootstrap, 24),
    "Spin sampling, 40 × 40, 64 chains": sampling,
}
