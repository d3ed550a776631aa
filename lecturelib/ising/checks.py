"""Check spins, bonds and temperatures."""

from typing import Any

import numpy as np

from lecturelib.base.numbers import as_numbers
from lecturelib.base.types import Array

ROUNDING = 1e-9  # a difference this small, beside the strongest bond, is no difference


def check_states(states: Any) -> Array:
    """Return one row of spins ±1 for each state."""
    s = np.atleast_2d(as_numbers(states, "states"))
    if s.ndim != 2:
        raise ValueError(f"states has shape {s.shape}; flatten each with .reshape(n, -1).")
    if np.any(np.abs(s) != 1):
        raise ValueError("states must hold only -1 and +1; convert 0 and 1 with 2.0 * states - 1.")
    return s


def check_bonds(K: Any) -> Array:
    """Return a bond matrix: square, symmetric and zero on the diagonal."""
    bonds = as_numbers(K, "K")
    if bonds.ndim != 2 or bonds.shape[0] != bonds.shape[1]:
        raise ValueError(f"K must be a square matrix of bonds, but its shape is {bonds.shape}.")
    asymmetry = np.abs(bonds - bonds.T).max()
    diagonal = np.abs(bonds.diagonal()).max()
    if max(asymmetry, diagonal) > ROUNDING * np.abs(bonds).max():
        raise ValueError(
            "K must be symmetric, with zeros on its diagonal. From couplings J, "
            "take K = -(J + J.T) and then np.fill_diagonal(K, 0)."
        )
    return bonds


def check_temperature(T: Any) -> float:
    """Return one positive temperature."""
    temperature = as_numbers(T, "T")
    if temperature.size != 1 or temperature.item() <= 0:
        raise ValueError(f"T must be one positive number, not {T!r}.")
    return float(temperature.item())
