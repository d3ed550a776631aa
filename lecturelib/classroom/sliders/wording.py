"""Write a control's name and values for the reader."""

import functools
import unicodedata
from numbers import Integral, Real
from typing import Any

import numpy as np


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
    first, last = values[1] - values[0], values[-1] - values[-2]
    evenly_spaced = abs(first - last) < 1e-9 * abs(first)
    sizes = [abs(value) for value in values if value and np.isfinite(value)] or [1]
    spans_decades = not evenly_spaced and max(sizes) >= 1000 * min(sizes)
    for digits in range(2, 17):
        if spans_decades:  # significant figures, with an exponent only where it saves room
            labels = [f"{float(f'{value:.{digits}g}'):z.{max(digits, 6)}g}" for value in values]
        else:
            labels = [f"{value:z.{digits}f}" for value in values]
        if len(set(labels)) == len(set(values)):
            break
    return labels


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
