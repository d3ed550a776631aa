"""Drawing spins at a temperature: lecture 12."""

import numpy as np

from lecturelib.textbook.classification import logistic
from lecturelib.textbook.types import Array


def heat_bath_sweep(s: Array, K: Array, T: float, rng: np.random.Generator) -> Array:
    """Visit each spin in turn and flip it with probability 1/(1 + exp(ΔE/T))."""
    s = s.copy()
    for j in range(len(s)):
        delta_E = 2 * s[j] * (K[j] @ s)
        if rng.random() < logistic(-delta_E / T):
            s[j] = -s[j]
    return s
