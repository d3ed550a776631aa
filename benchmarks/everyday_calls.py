"""The races for error bars, and for default calls that must not outgrow the job."""

from collections.abc import Callable
from functools import partial

import lmfit
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats

import lecturelib as ll
from benchmarks.harness import Peer, Race, distance_from
from benchmarks.nist_curves import CAREFUL
from benchmarks.other_methods import gaussian_classes
from lecturelib.base.types import Array
from lecturelib.datasets import franke
from tests.oracles import random_design


def error_bars(n: int, p: int) -> Race:
    """Fit with known error bars, then find the p-values and the band at every row."""
    X, y = random_design(0, n, p)
    A = sm.add_constant(X)
    sigma = np.random.default_rng(0).uniform(0.5, 2, n)

    def ours() -> Array:
        fit = ll.fit_ols(X, y, sigma)
        return np.append(fit.summary().p_values, fit.interval(X))

    def theirs() -> Array:
        fit = sm.WLS(y, A, sigma**-2).fit(cov_type="fixed scale")
        return np.append(fit.pvalues, fit.get_prediction(A).conf_int().T)

    peers = [Peer("statsmodels' `WLS`", theirs)]
    return Race(ours, peers, "against the peer", distance_from(theirs()), 1e-9)


def checked_summary() -> Race:
    X, y = random_design(0, 100_000, 50)
    fit = ll.fit_ols(X, y)
    peer = Peer("our fit", partial(ll.fit_ols, X, y), floor=1 / 3)
    return Race(lambda: repr(fit.summary()), [peer])


def decay_curve(n: int) -> Race:
    def decay(x: Array, size: float, lifetime: float, background: float) -> Array:
        return size * np.exp(-x / lifetime) + background

    x = np.linspace(0, 10, n)
    start = {"size": 5, "lifetime": 1, "background": 0.5}
    y = decay(x, 10, 2, 1) + 0.3 * np.random.default_rng(0).normal(size=n)
    model = lmfit.Model(decay)

    def by_scipy() -> Array:
        return optimize.curve_fit(decay, x, y, list(start.values()), **CAREFUL)[0]

    def by_lmfit() -> Array:
        return np.array(list(model.fit(y, x=x, **start).best_values.values()))

    def ours() -> Array:
        return ll.fit_curve(decay, x, y, start).coef

    peers = [Peer("`curve_fit`, tuned", by_scipy, floor=1 / 1.5), Peer("lmfit, defaults", by_lmfit)]
    return Race(ours, peers, "against tuned `curve_fit`", distance_from(by_scipy()), 1e-7)


def logistic_summary(n: int, p: int) -> Race:
    X, y = gaussian_classes(n, p)
    A = sm.add_constant(X)

    def theirs() -> Array:
        return sm.Logit(y, A).fit(disp=False).bse

    def ours() -> Array:
        return ll.fit_logistic(X, y).summary().standard_errors

    peers = [Peer("statsmodels' `Logit`", theirs)]
    return Race(ours, peers, "against the peer", distance_from(theirs()), 1e-7)


def default_ridge_path() -> Race:
    points = np.random.default_rng(0).random((10_000, 2))
    X, z = ll.polynomial_features(points, 12), franke(*points.T)
    one_fit = Peer("one `fit_ridge`", partial(ll.fit_ridge, X, z, 1), floor=1 / 3)
    return Race(partial(ll.ridge_path, X, z), [one_fit])


def long_bootstrap() -> Race:
    """The row numbers of all the resamples would take 400 MB."""
    X, y = random_design(0, 50_000, 2)
    A = sm.add_constant(X)

    def slopes(rows: Array) -> Array:
        return np.linalg.lstsq(A[rows], y[rows])[0]

    def theirs() -> object:
        return stats.bootstrap(
            (np.arange(len(y)),), slopes, n_resamples=100, batch=1, method="percentile"
        )

    peer = Peer("SciPy's `bootstrap` of `lstsq`", theirs, share=0.1)
    return Race(partial(ll.bootstrap, X, y), [peer], megabytes=20)


def wide_prediction() -> Race:
    def predicting(p: int) -> Callable[[], Array]:
        table = pd.DataFrame(random_design(0, 10, p + 1)[0])
        return partial(ll.fit_ridge(table.iloc[:, 1:], table[0], 1).predict, table)

    peer = Peer("10 × our time for 1,000", predicting(1000), floor=0.5, share=0.1)
    return Race(predicting(10_000), [peer])


RACES: dict[str, Callable[[], Race]] = {
    "Error bars and band, 50 × 3": partial(error_bars, 50, 3),
    "Error bars and band, 100,000 × 50": partial(error_bars, 100_000, 50),
    "Summary with its checks, 100,000 × 50": checked_summary,
    "Curve, 100 points": partial(decay_curve, 100),
    "Curve, 100,000 points": partial(decay_curve, 100_000),
    "Logistic summary, 200 × 5": partial(logistic_summary, 200, 5),
    "Logistic summary, 50,000 × 50": partial(logistic_summary, 50_000, 50),
    "Default ridge path, surface 10,000 × 90": default_ridge_path,
    "Bootstrap, 1,000 refits of 50,000 × 2": long_bootstrap,
    "Predicting from 10,000 named columns and a spare": wide_prediction,
}
