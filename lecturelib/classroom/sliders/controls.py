"""Turn a keyword of `explore` into values, their labels, and a slider, checkbox or choice."""

import functools
import inspect
import itertools
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

import ipywidgets
import numpy as np

MAX_POSITIONS = 10_000
MAX_BUTTONS = 5  # a longer choice drops down
NO_DEFAULT = inspect.Parameter.empty


@dataclass(frozen=True)
class Parameter:
    """One argument of the author's function, and the values that the reader can give it."""

    name: str
    kind: Literal["slider", "checkbox", "choice"]
    values: list[Any]
    labels: list[str]
    start: int

    @property
    def symbol(self) -> str:
        """The name as on the board: lam is λ, theta_0 is θ₀ and n_states is "n states"."""
        return "".join(map(_spell, self.name.split("_"))).strip()

    def control(self) -> Any:
        """Make the ipywidgets control."""
        if self.kind == "checkbox":
            return ipywidgets.Checkbox(bool(self.start), description=self.symbol, indent=False)
        if self.kind == "slider":
            kind, options = ipywidgets.SelectionSlider, [f"= {label}" for label in self.labels]
        else:
            few = len(self.labels) <= MAX_BUTTONS
            kind, options = ipywidgets.ToggleButtons if few else ipywidgets.Dropdown, self.labels
        return kind(options=options, index=self.start, description=self.symbol)


def parameter(name: str, given: Any, default: Any = NO_DEFAULT) -> Parameter:
    """Read the keyword `name=given`. The control starts at `default`, if there is one."""
    if isinstance(given, bool | np.bool_):
        given, default = [False, True], given if default is NO_DEFAULT else default
    values = _values(name, given)
    if isinstance(given, Mapping):
        keys = list(given)
        if all(isinstance(key, Real) for key in keys):  # results filed by number: slide over those
            return parameter(name, keys, default)
        # A function that starts at a name expects names, and looks the values up for itself.
        named = isinstance(default, str) and default in keys and _find(values, default) is None
        values, labels = keys if named else values, [str(key) for key in keys]
        return Parameter(name, "choice", values, labels, _find(values, default) or 0)
    if len(values) == 2 and all(isinstance(value, bool | np.bool_) for value in values):
        checked = default is not NO_DEFAULT and bool(default)
        return Parameter(name, "checkbox", [False, True], ["no", "yes"], int(checked))
    start = _find(values, default)
    if all(isinstance(value, str) or callable(value) or value is None for value in values):
        return Parameter(name, "choice", values, _labels(values), start or 0)
    if start is None and isinstance(default, Real):
        distances: list[Any] = [abs(v - default) if isinstance(v, Real) else np.inf for v in values]
        start = int(np.argmin(distances))
    start = len(values) // 2 if start is None else start
    return Parameter(name, "slider", values, _labels(values), start)


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(
            f"{name}={given!r} is one value. Give all that it can take, as in "
            f"{name}=np.linspace(0, 1, 21), or True or False for a checkbox."
        )
    if _is_range_form(given):
        low, high, *step = given
        count = round((high - low) / step[0]) + 1 if step else 21
        raise ValueError(
            f"{name}={given!r} could be a range or {len(step) + 2} values. For the range write "
            f"{name}=np.linspace({low}, {high}, {count}), and for "
            f"the values {name}={list(given)}."
        )
    every = given.values() if isinstance(given, Mapping) else given
    values = list(itertools.islice(every, MAX_POSITIONS + 1))
    if not 2 <= len(values) <= MAX_POSITIONS:
        raise ValueError(f"The slider {name} needs from 2 to {MAX_POSITIONS:,} values.")
    return values


def _is_range_form(given: Any) -> bool:
    """Tell whether this can be read as `interact`'s (min, max) or (min, max, step)."""
    if not isinstance(given, tuple) or len(given) not in (2, 3):
        return False
    if not all(isinstance(value, Real) and not isinstance(value, bool) for value in given):
        return False
    low, high, *step = given
    return bool(0 < step[0] <= (high - low) / 2 if step else low < high)


def _find(values: list[Any], wanted: Any) -> int | None:
    for index, value in enumerate(values):
        if value is wanted or np.array_equal(_plain(value), _plain(wanted)):
            return index
    return None


def _plain(value: Any) -> Any:
    """Make a value safe to compare, even a ragged one."""
    return repr(value) if isinstance(value, tuple | list | dict) else value


def _spell(word: str) -> str:
    if word.isdigit():
        return word.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    try:
        return " " + unicodedata.lookup(f"greek small letter {word}")
    except KeyError:
        return " λ" if word == "lam" else f" {word}"


def _name(value: Any) -> str:
    if isinstance(value, functools.partial):
        options = [*map(str, value.args), *(f"{k}={v}" for k, v in value.keywords.items())]
        return f"{_name(value.func)}({', '.join(options)})"
    return getattr(value, "__name__", type(value).__name__) if callable(value) else str(value)


def _labels(values: list[Any]) -> list[str]:
    """Write each value with the fewest digits that still tell them all apart."""
    if all(isinstance(v, Integral) for v in values) or not all(isinstance(v, Real) for v in values):
        names = [_name(value) for value in values]
        if len(set(names)) < len(names) and any(map(callable, values)):  # two lambdas, say
            return [f"{number}: {name}" for number, name in enumerate(names, start=1)]
        return names
    values = [float(value) for value in values]
    # linspace can miss zero by a rounding error, which is no reason to switch to exponents.
    first, last = values[1] - values[0], values[-1] - values[-2]
    evenly_spaced = abs(first - last) < 1e-9 * abs(first)
    sizes = [abs(value) for value in values if value and np.isfinite(value)] or [1]
    kind = "e" if not evenly_spaced and max(sizes) >= 1000 * min(sizes) else "f"
    for digits in range(1 if kind == "e" else 2, 17):
        labels = [f"{value:z.{digits}{kind}}" for value in values]
        if len(set(labels)) == len(set(values)):
            break
    return labels
