"""What a problem of the bank is made of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator


class PaperError(Exception):
    """A fault that the user can mend. The message says how."""


@dataclass(frozen=True)
class Variant:
    """One draw of a problem. Its text is Markdown with $formulas$, wrapped and indented freely.

    An integer answer must be met exactly, and any other to the relative `tolerance`.
    `mistakes` maps what we say about each usual mistake to the value that it gives.
    `picture` draws on the axes that it is given, and its docstring is the text alternative.
    """

    text: str
    answer: float
    working: str
    mistakes: dict[str, float]
    tolerance: float = 0.02
    picture: Callable[[Axes], None] | None = None

    @property
    def exact(self) -> bool:
        return isinstance(self.answer, int | np.integer)

    @property
    def instruction(self) -> str:
        if self.exact:
            return "Give a whole number."
        return f"Give a number, to within {100 * self.tolerance:g}% of its value."

    def margin(self, value: float) -> float:
        """Return how far a student's number may lie from `value`, and still count as it."""
        return 0.0 if self.exact else self.tolerance * abs(value)


@dataclass(frozen=True)
class Problem:
    """A function that draws a variant, or returns None to be called again."""

    draw: Callable[[Generator], Variant | None]
    minutes: int

    @property
    def name(self) -> str:
        return self.draw.__name__

    @property
    def title(self) -> str:
        return " ".join((self.draw.__doc__ or self.name).split()).removesuffix(".")


def problem(*, minutes: int) -> Callable[[Callable[[Generator], Variant | None]], Problem]:
    """Put a function in the bank. Its docstring is the problem's title."""
    return lambda draw: Problem(draw, minutes)


def pick(
    rng: Generator, low: float, high: float, step: float = 1, size: int | tuple | None = None
) -> Any:
    """Draw from low, low + step, ... high. The numbers print exactly as they are used."""
    steps = rng.integers(round((high - low) / step), endpoint=True, size=size)
    return np.round(low + step * steps, 9) + 0  # adding zero turns -0.0 into 0.0


def distinct(rng: Generator, low: int, high: int, size: int) -> np.ndarray:
    """Draw different whole numbers from low to high, in rising order."""
    return np.sort(rng.choice(np.arange(low, high + 1), size, replace=False))


def figures(value: float, count: int = 4) -> str:
    """Write a whole number in full, and any other to `count` figures with no exponent."""
    value = round(value, 9)
    if value == round(value):
        return str(round(value))
    return np.format_float_positional(value, precision=count, fractional=False, trim="-")


def table(rows: dict[str, Iterable[float | str]]) -> str:
    """Write a Markdown table from each row's label and entries. The first row is its heading."""
    lines = []
    for label, entries in rows.items():
        cells = [e if isinstance(e, str) else f"{e:g}".replace("-", "−") for e in entries]
        lines.append(f"| {label} | {' | '.join(cells)} |")
    lines.insert(1, "|---|" + "--:|" * len(cells))
    return "\n" + "\n".join(lines) + "\n"
