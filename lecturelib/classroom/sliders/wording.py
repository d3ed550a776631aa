"""Write a control's name and values for the reader, and read out what a frame writes."""

import functools
import re
import textwrap
import unicodedata
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from lecturelib.classroom.sliders.parts import parts

MAX_READ = 400  # characters, or a table of numbers would be read for minutes


def symbol_for(name: str) -> str:
    """Spell a name as on the board: lam is λ, theta_0 is θ₀ and n_states is "n states"."""
    return "".join(map(_spell, name.split("_"))).strip()


def labels_for(values: list[Any]) -> list[str]:
    """Write each value with the fewest digits that still tell them all apart."""
    if all(isinstance(v, Integral) for v in values) or not all(isinstance(v, Real) for v in values):
        names = [_name(value) for value in values]
        if len(set(names)) < len(names) and any(map(callable, values)):  # two lambdas, say
            return [f"{number}: {name}" for number, name in enumerate(names, start=1)]
        return names
    values = [float(value) for value in values]
    # linspace can miss zero by a rounding error, which is no reason to switch to exponents.
    first_step = values[1] - values[0]
    last_step = values[-1] - values[-2]
    evenly_spaced = abs(first_step - last_step) < 1e-9 * abs(first_step)
    sizes = [abs(value) for value in values if value and np.isfinite(value)] or [1]
    spans_decades = not evenly_spaced and max(sizes) >= 1000 * min(sizes)
    for digits in range(2, 17):
        if spans_decades:  # significant figures, with an exponent only where it saves room
            rounded = [float(f"{value:.{digits}g}") for value in values]
            labels = [f"{value:z.{max(digits, 6)}g}" for value in rounded]
        else:
            labels = [f"{value:z.{digits}f}" for value in values]
        if len(set(labels)) == len(set(values)):
            break
    return labels


def written_on(figure: Figure) -> list[str]:
    """Return the titles, labels, legends and other texts that show, but not the ticks' numbers."""
    shown = [part.label if isinstance(part, Axis) else part for part in parts(figure)]
    texts = [text for part in shown if part.get_visible() for text in part.findobj(Text)]
    return [text.get_text() for text in texts if text.get_visible() and text.get_text().strip()]


def read_aloud(texts: Iterable[str]) -> str:
    """Join texts into one line, with their mathematics in plain letters."""
    plain = (re.sub(r"(?<!\\)\$(.+?)\$", _plain_maths, text) for text in texts)
    return textwrap.shorten("; ".join(plain).replace("\\$", "$"), MAX_READ, placeholder=" …")


def _plain_maths(formula: re.Match[str]) -> str:
    text = re.sub(r"\\(math\w+|text\w*|left|right|[,;! ])", " ", formula[1])
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _spell(command[1]), text)
    return re.sub(r"[{}]", " ", text.replace("^2", "²")).strip()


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
