"""Check a user's model, its start and counts, and call the model safely."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lecturelib.base.advice import place
from lecturelib.base.numbers import as_vector
from lecturelib.base.tables import read_only
from lecturelib.base.types import Array


@dataclass(frozen=True)
class Curve:
    """A model at fixed x, as a function of its parameters."""

    model: Callable[..., Any]
    names: tuple[str, ...]
    x: Array  # (n, p)

    def at(self, x: Array) -> Self:
        """Return the same model at other rows."""
        return replace(self, x=x)

    def __call__(self, theta: Array) -> Array:
        """Return the model's values, or NaN where a search has strayed outside its domain."""
        try:
            values = self._evaluate(theta)
        except (ArithmeticError, ValueError):
            return np.full(len(self.x), np.nan)
        return values if values.dtype == float else np.full(len(self.x), np.nan)

    def checked(self, theta: Array) -> Array:
        """Return the model's values, or say what is wrong with the model."""
        try:
            values = self._evaluate(theta)
        except Exception as error:
            raise ValueError(
                f"The model raised {type(error).__name__}: {error}. It is called as "
                f"model(x, {', '.join(self.names)}), with all of x in one read-only NumPy array: "
                "use np.exp and np.where, not math.exp and if, and x[:, 0] for one of its columns."
            ) from error
        if values.shape != (len(self.x),) or values.dtype != float:
            raise ValueError(
                f"The model must return one real number for each row of x, shape ({len(self.x)},), "
                f"but it returned {values.dtype} of shape {values.shape}. "
                "For a constant c, return np.full(len(x), c)."
            )
        return values

    @np.errstate(all="ignore")  # a trial may overflow, and its NaN is seen to
    def _evaluate(self, theta: Array) -> Array:
        x = self.x[:, 0] if self.x.shape[1] == 1 else self.x
        result = self.model(read_only(x), *theta)
        if result is None:
            raise TypeError("it returned None, so it may lack a return statement")
        values = np.array(result)  # a copy, since a model may reuse its array
        return values if values.dtype.kind == "c" else values.astype(float, copy=False)


def check_curve(model: Any, x: Array, start: Any) -> tuple[Curve, Array]:
    """Return the model at x and its starting parameters, at which it is seen to work."""
    if not callable(model):
        raise TypeError("The first argument must be the model, a function such as f(x, a, b).")
    values = list(start.values()) if isinstance(start, Mapping) else start
    theta = as_vector(values, "start").copy()
    names = _parameter_names(model, len(theta))
    if isinstance(start, Mapping):
        if set(start) != set(names):
            raise ValueError(f"start must name the parameters {names}, not {tuple(start)}.")
        theta = as_vector([start[name] for name in names], "start")
    if len(x) < len(theta):
        raise ValueError(f"{len(x)} rows cannot determine {len(theta)} parameters.")
    curve = Curve(model, names, x.copy())
    bad = np.flatnonzero(~np.isfinite(curve.checked(theta)))
    if bad.size:
        raise ValueError(
            f"The model returns NaN or infinity at start{place(bad[0])}. Choose a start at which "
            "it can be worked out for every x, with no overflow or division by zero."
        )
    return curve, theta


def check_counts(y: Array, expected: Array, has_error_bars: bool) -> None:
    """Refuse what is not a count, and a model that could not have given these counts."""
    if has_error_bars:
        raise ValueError("Counts have their own error bars: give counts=True, or sigma, not both.")
    bad = np.flatnonzero((y < 0) | (y % 1 != 0))
    if bad.size:
        raise ValueError(
            f"With counts=True, y must hold whole numbers that are not negative, but it has "
            f"{y[bad[0]]}{place(bad[0])}. Give the raw counts, and put any background, "
            "exposure or bin width into the model."
        )
    if not y.any():
        raise ValueError("Every count is zero, so there is no curve to fit.")
    impossible = (expected == 0) & (y > 0)
    bad = np.flatnonzero((expected < 0) | impossible)
    if bad.size:
        raise ValueError(
            f"The model gives expected counts, which must be positive, but at start it gives "
            f"{expected[bad[0]]:g}{place(bad[0])}. Choose another start, or add a background."
        )


def _parameter_names(model: Callable[..., Any], count: int) -> tuple[str, ...]:
    """Return the names of the first `count` parameters after x; those of *b are b1, b2, ..."""
    signature = inspect.signature(model)
    try:
        arguments = signature.bind(*range(1 + count)).arguments
    except TypeError:
        raise ValueError(
            f"start has {count} value(s), but the model takes {signature}. "
            "Write it with x first, and give one value for each parameter after x."
        ) from None
    names: list[str] = []
    for name, taken in arguments.items():
        if isinstance(taken, tuple):
            first = 1 if names else 0  # x itself may be among them
            names += [f"{name}{j}" for j in range(first, first + len(taken))]
        else:
            names.append(name)
    return tuple(names[1:])
