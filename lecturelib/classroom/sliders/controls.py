"""Turn a keyword of `explore` into values, their labels, and a slider, checkbox or choice."""

import inspect
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import ipywidgets
import numpy as np

from lecturelib.classroom.sliders.refusals import SliderError
from lecturelib.classroom.sliders.wording import labels_for, symbol_for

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
    advice: str = ""  # for an author whose function fails on these values

    @property
    def symbol(self) -> str:
        """The name as the reader sees it."""
        return symbol_for(self.name)

    def index_of(self, value: Any) -> int:
        """Return the place of `value`, of the choice so named, or of a slider's nearest number."""
        index = _find(self.values, value)
        if index is None and self.kind == "choice":
            index = _find(self.labels, value)
        if index is None and self.kind == "slider":
            index = _nearest(self.values, value)
        if index is None:
            raise SliderError(f"{self.name}={value!r} is not one of {', '.join(self.labels)}.")
        return index

    def control(self) -> Any:
        """Make the ipywidgets control."""
        if self.kind == "checkbox":
            return ipywidgets.Checkbox(bool(self.start), description=self.symbol, indent=False)
        if self.kind == "slider":
            options = [f"= {label}" for label in self.labels]
            kind = ipywidgets.SelectionSlider
        else:
            options = self.labels
            kind = ipywidgets.ToggleButtons if len(options) <= MAX_BUTTONS else ipywidgets.Dropdown
        return kind(options=options, index=self.start, description=self.symbol)


def parameter(name: str, given: Any, default: Any = NO_DEFAULT) -> Parameter:
    """Read the keyword `name=given`. The control starts at `default`, if there is one."""
    if isinstance(given, bool | np.bool_):
        return parameter(name, [False, True], given if default is NO_DEFAULT else default)
    values = _values(name, given)
    if isinstance(given, Mapping):
        keys = list(given)
        if all(isinstance(key, Real) for key in keys):  # results filed by number: slide over those
            return parameter(name, keys, default)
        return _choice_by_name(name, keys, values, default)
    if len(values) == 2 and all(isinstance(value, bool | np.bool_) for value in values):
        checked = default is not NO_DEFAULT and bool(default)
        return Parameter(name, "checkbox", [False, True], ["no", "yes"], int(checked))
    start = _find(values, default)
    if all(isinstance(value, str) or callable(value) or value is None for value in values):
        return Parameter(name, "choice", values, labels_for(values), start or 0)
    if start is None:
        start = _nearest(values, default)
    if start is None:
        start = len(values) // 2
    return Parameter(name, "slider", values, labels_for(values), start)


def _choice_by_name(name: str, keys: list[Any], values: list[Any], default: Any) -> Parameter:
    """As in a loop over a dict, the function gets keys, unless it starts at one of the values."""
    labels = [str(key) for key in keys]
    for received in keys, values:
        start = _find(received, default)
        if start is not None:
            return Parameter(name, "choice", received, labels, start)
    advice = f"{name} is a key of its dict. To get the values, make one of them its default."
    return Parameter(name, "choice", keys, labels, 0, advice)


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise SliderError(
            f"{name}={given!r} is one value. Give all that it can take, as in "
            f"{name}=np.linspace(0, 1, 21), or True or False for a checkbox."
        )
    if _is_range_form(given):
        low, high, *step = given
        count = round((high - low) / step[0]) + 1 if step else 21
        raise SliderError(
            f"{name}={given!r} could be a range or {len(step) + 2} values. For the range write "
            f"{name}=np.linspace({low}, {high}, {count}), and for "
            f"the values {name}={list(given)}."
        )
    every = given.values() if isinstance(given, Mapping) else given
    values = list(itertools.islice(every, MAX_POSITIONS + 1))
    if not 2 <= len(values) <= MAX_POSITIONS:
        raise SliderError(f"The slider {name} needs from 2 to {MAX_POSITIONS:,} values.")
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


def _nearest(values: list[Any], wanted: Any) -> int | None:
    if not isinstance(wanted, Real):
        return None
    distances: list[Any] = [abs(v - wanted) if isinstance(v, Real) else np.inf for v in values]
    return int(np.argmin(distances))


def _plain(value: Any) -> Any:
    """Make a value safe to compare, even a ragged one."""
    return repr(value) if isinstance(value, tuple | list | dict) else value
