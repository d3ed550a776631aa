"""Refit a model to resampled rows, and note what each resample fails to determine."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lecturelib.base.inputs import check_features, check_same_rows
from lecturelib.base.noise import check_noise, check_sigma
from lecturelib.base.numbers import as_vector
from lecturelib.base.types import Array, Indices, Mask
from lecturelib.models.curve import CurveFit
from lecturelib.numerics.blind_resamples import Blindness, varying_columns
from lecturelib.numerics.separation import Separable


class Resampler:
    """Draws rows with replacement and refits. `whole` is the fit to the data as they are."""

    def __init__(self, X: Any, y: Any, fit: Callable[..., Any], options: dict[str, Any]) -> None:
        whole = _fit_whole(X, y, fit, options)
        self.whole = whole
        self.fit = partial(fit, **options)
        self.features = check_features(X)
        check_same_rows(self.features, y)
        self.has_classes = hasattr(whole, "classes")
        self.y = np.ravel(y) if self.has_classes else as_vector(y, "y")
        self.error_bars = self._error_bars(y)
        self.redrawn = 0
        self.fit_intercept = getattr(whole, "fit_intercept", True)
        self.open_curves: dict[int, CurveFit] = {}  # by resample: those that left a parameter open
        # X says nothing of a curve's parameters, or of other columns that a user's function builds.
        is_linear = not isinstance(whole, CurveFit)
        self.same_columns = is_linear and len(whole.coef) == self.features.values.shape[1]
        unpenalised = self.same_columns and getattr(whole, "lam", None) == 0
        self.blindness = Blindness(self.features, self.fit_intercept) if unpenalised else None

    def draw(self, rng: np.random.Generator, block: int) -> Indices:
        """Return n row numbers, in runs of `block`. A classifier needs both classes among them."""
        n = len(self.y)
        while True:
            rows = rng.integers(n, size=math.ceil(n / block))
            if block > 1:  # runs wrap round the end, so that every row is drawn equally often
                rows = (rows[:, None] + np.arange(block)).ravel()[:n] % n
            if not self.has_classes or (self.y[rows] != self.y[rows[0]]).any():
                return rows
            self.redrawn += 1

    def refit(self, rows: Indices) -> Any:
        """Fit to these rows, each with its own error bar."""
        error_bars = {name: values[rows] for name, values in self.error_bars.items()}
        try:
            refit = self.fit(self.features.take(rows), self.y[rows], **error_bars)
        except Separable:
            raise ValueError(
                "The data can be fitted, but a resample of them was separable and has no best fit "
                "at lam=0. Leaving it out would bias the interval. Use a penalty, as in "
                "bootstrap(X, y, fit_logistic, lam=1), or fit_logistic(X, y).summary()."
            ) from None
        # A function of the user's may hold its own sigma, which stays put while the rows move.
        sigma: Any = getattr(self.whole, "sigma", None)
        if sigma is not None and (refit.sigma == sigma).all() and (sigma[rows] != sigma).any():
            raise ValueError(
                "sigma must follow its rows, so pass it as bootstrap(X, y, sigma=...)."
            )
        return refit

    def never_determined(self) -> Mask:
        """Say which of (θ₀, θ) even all the rows leave open."""
        if isinstance(self.whole, CurveFit):
            return np.append(False, _open_parameters(self.whole))
        if self.blindness:
            return self.blindness.undetermined
        return np.zeros(1 + len(self.whole.coef), bool)

    def open_coefficients(self, b: int, rows: Indices, refit: Any) -> Mask:
        """Say which of θ resample b leaves open, as it does that of a column gone constant."""
        if isinstance(refit, CurveFit):
            is_open = _open_parameters(refit)
            if is_open.any():  # keep what its predictions need, and not its rows
                kept = replace(self.whole, coef=refit.coef, _uncertainty=refit._uncertainty)
                self.open_curves[b] = kept
            return is_open
        if not self.same_columns:
            return np.zeros(len(self.whole.coef), bool)
        return ~varying_columns(self.features.values, rows, self.fit_intercept)

    def blind_direction(self, rows: Indices, refit: Any) -> Array:
        """Return a change of (θ₀, θ) that these rows cannot see, or zeros.

        A penalty settles every such change, so only fits without one have any.
        """
        if self.blindness is None or getattr(refit, "rank", None) == self.blindness.rank:
            return np.zeros(len(refit.coef) + 1)
        return self.blindness.direction(rows)

    def _error_bars(self, y: Any) -> dict[str, Array]:
        """Return those options of the fit that must follow their rows."""
        options = self.fit.keywords
        noise = check_noise(options.get("sigma"), self.features, y)
        if getattr(self.whole, "_noise", noise).root is not None:
            raise ValueError(
                "The bootstrap cannot resample rows that a covariance matrix ties together. Use "
                "the fit's summary(), or leave the matrix out and resample runs of rows: block=..."
            )
        error_bars = {} if noise.sigma is None else {"sigma": noise.sigma}
        if options.get("sigma_x") is not None:
            error_bars["sigma_x"] = check_sigma(options["sigma_x"], self.features, name="sigma_x")
        return error_bars


def _open_parameters(curve: CurveFit) -> Mask:
    return np.isnan(curve._uncertainty.standard_errors())


def _fit_whole(X: Any, y: Any, fit: Callable[..., Any], options: dict[str, Any]) -> Any:
    """Return the fit to all the rows, if it is of a kind that can be bootstrapped."""
    whole = fit(X, y, **options) if callable(fit) else None
    classes = getattr(whole, "classes", ())
    if len(classes) > 2:
        raise TypeError(
            f"y has {len(classes)} classes, but fit must be a function with one row of "
            "coefficients. Compare two classes at a time, or one with the rest: y == label."
        )
    if np.ndim(getattr(whole, "coef", 0)) != 1:
        raise TypeError(
            "fit must be a function whose result has one row of coefficients, "
            "as in bootstrap(X, y, fit_ridge, lam=1)."
        )
    return whole
