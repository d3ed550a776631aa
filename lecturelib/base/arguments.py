"""Check penalties, levels and counts, and refuse work that is too large."""

import math
from collections.abc import Callable
from functools import wraps
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np

from lecturelib.base.numbers import as_vector
from lecturelib.base.types import Array

MAX_ENTRIES = 250_000_000  # 2 GB of float64
PERCENT_LEVELS = (68, 90, 95, 99)
USUAL_LEVELS = (
    0.68,
    0.683,
    0.6827,
    0.8,
    0.9,
    0.95,
    0.954,
    0.9545,
    0.98,
    0.99,
    0.997,
    0.9973,
    0.999,
)

Method = TypeVar("Method", bound=Callable[..., Any])


def check_lams(lams: Any, name: str = "lams") -> Array:
    """Return penalties as a new vector, in the order given."""
    try:
        penalties = as_vector(lams, name).copy()
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be finite, numeric and ≥ 0, not {lams!r}.") from None
    if penalties.min() < 0:
        raise ValueError(f"{name} must be ≥ 0, not {penalties.min():g}.")
    return penalties


def check_lam(lam: Any) -> float:
    """Return one penalty, which is finite and not negative."""
    penalties = check_lams(lam, "lam")
    if len(penalties) != 1:
        raise ValueError("lam must be one number; ridge_path and lasso_path take several.")
    return float(penalties[0])


def check_level(level: float) -> None:
    """Refuse a confidence level that is no fraction."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}.")


def check_not_a_level(X: Any) -> None:
    """Refuse a bare number, given for the rows of an interval, that may have meant its level."""
    if isinstance(X, Real) and (0 < float(X) < 1 or X in PERCENT_LEVELS):
        level = float(X) if X < 1 else float(X) / 100
        raise ValueError(
            f"Is {X} a level or a point? Write level={level:g} for the level, "
            f"or [{X}] for the interval at that point."
        )


def level_or_sigma(interval: Method) -> Method:
    """Make an interval method refuse a bare second argument that may be an error bar.

    In `fit_ols(x, y, 0.4)` the bare number is σ, which invites `prediction_interval(x, 0.4)`.
    """

    @wraps(interval)
    def checked(fit: Any, /, *bare: Any, **named: Any) -> Any:
        takes_sigma = interval.__name__ == "prediction_interval"
        if len(bare) == 2 and named.get("sigma") is None and (takes_sigma or fit.sigma is not None):
            number = bare[1]
            is_usual = np.ndim(number) == 0 and number in USUAL_LEVELS
            if not is_usual or (fit.sigma is not None and (fit.sigma == number).any()):
                raise ValueError(
                    "The second argument is ambiguous: is it a level or an error bar? Name it, as "
                    "in level=0.95 or, for a new measurement, prediction_interval(X, sigma=...)."
                )
        return interval(fit, *bare, **named)

    return cast(Method, checked)


def check_count(count: Any, name: str, minimum: int = 1) -> int:
    """Return a whole number, such as a degree or a number of folds; 3.0 counts as 3."""
    if isinstance(count, bool) or not isinstance(count, Real):
        raise TypeError(f"{name} must be a whole number, not {count!r}.")
    if not (isinstance(count, Integral) or float(count).is_integer()) or count < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {count}.")
    return int(math.floor(count))


def check_range(sizes: Array, name: str, decades: int = 100) -> None:
    """Refuse data so far from 1 in size that their products would overflow or underflow."""
    within = (sizes == 0) | ((sizes > 0.1 ** (decades + 1)) & (sizes < 10.0 ** (decades + 1)))
    if not within.all():
        raise ValueError(
            f"{name} has values of size {sizes[~within][0]:.0e}, and this fit needs sizes from "
            f"1e-{decades} to 1e+{decades}. Change the units so that they are nearer to 1."
        )


def check_size(request: str, *shape: int) -> None:
    """Refuse to build an array of this shape if it is huge; `request` names the argument."""
    if math.prod(map(int, shape)) > MAX_ENTRIES:
        raise ValueError(
            f"{request} needs an array of {' × '.join(f'{size:,}' for size in shape)} numbers, "
            f"and the limit is {MAX_ENTRIES:,}. Ask for less."
        )
