"""Check penalties, levels and counts, and refuse work that is too large."""

import inspect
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
ROUND_LEVELS = (0.8, 0.9, 0.95, 0.98, 0.99, 0.999)
SIGMA_LEVELS = (0.68, 0.683, 0.6827, 0.954, 0.9545, 0.997, 0.9973)  # of 1, 2 and 3 σ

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
    if not isinstance(X, Real):
        return
    is_fraction = 0 < float(X) < 1
    if is_fraction or X in PERCENT_LEVELS:
        level = float(X) if is_fraction else float(X) / 100
        raise ValueError(
            f"Is {X} a level or a point? Write level={level:g} for the level, "
            f"or [{X}] for the interval at that point."
        )


def level_or_sigma(interval: Method) -> Method:
    """Make an interval method refuse a bare second argument that may be an error bar.

    In `fit_ols(x, y, 0.4)` the bare number is σ, which invites `prediction_interval(x, 0.4)`.
    """
    takes_sigma = "sigma" in inspect.signature(interval).parameters

    @wraps(interval)
    def checked(fit: Any, /, *bare: Any, **named: Any) -> Any:
        has_bare_second = len(bare) == 2 and named.get("sigma") is None
        may_mean_sigma = has_bare_second and (takes_sigma or fit.sigma is not None)
        if may_mean_sigma and not _is_plainly_a_level(bare[1], fit.sigma):
            raise ValueError(
                "The second argument is ambiguous: is it a level or an error bar? Name it, as "
                "in level=0.95 or, for a new measurement, prediction_interval(X, sigma=...)."
            )
        return interval(fit, *bare, **named)

    return cast(Method, checked)


def _is_plainly_a_level(number: Any, sigma: Array | None) -> bool:
    is_usual = np.ndim(number) == 0 and number in ROUND_LEVELS + SIGMA_LEVELS
    return is_usual and (sigma is None or number not in sigma)


def check_count(count: Any, name: str, minimum: int = 1) -> int:
    """Return a whole number, such as a degree or a number of folds; 3.0 counts as 3."""
    if isinstance(count, bool) or not isinstance(count, Real):
        raise TypeError(f"{name} must be a whole number, not {count!r}.")
    is_whole = isinstance(count, Integral) or float(count).is_integer()
    if not is_whole or count < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {count}.")
    return int(math.floor(count))


def check_range(sizes: Array, name: str, decades: int = 100) -> None:
    """Refuse data so far from 1 in size that their products would overflow or underflow."""
    too_small, too_large = 0.1 ** (decades + 1), 10.0 ** (decades + 1)
    within = (sizes == 0) | ((too_small < sizes) & (sizes < too_large))
    if not within.all():
        raise ValueError(
            f"{name} has values of size {sizes[~within][0]:.0e}, and this fit needs sizes from "
            f"1e-{decades} to 1e+{decades}. Change the units so that they are nearer to 1."
        )


def check_size(request: str, *shape: int) -> None:
    """Refuse to build an array of this shape if it is huge; `request` names the argument."""
    if math.prod(map(int, shape)) > MAX_ENTRIES:
        sides = " × ".join(f"{size:,}" for size in shape)
        raise ValueError(
            f"{request} needs an array of {sides} numbers, "
            f"and the limit is {MAX_ENTRIES:,}. Ask for less."
        )
