"""Energies, design matrices and exact results for Ising spins, and learning their bonds."""

import math
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_count, check_size
from lecturelib.base.numbers import as_numbers, as_vector
from lecturelib.base.progress import progress
from lecturelib.base.types import Array
from lecturelib.ising.checks import check_bonds, check_states, check_temperature
from lecturelib.models.logistic import fit_logistic


def ring_energies(states: Any) -> Array:
    """Return E = −Σ sⱼsⱼ₊₁ for each state of a ring.

    >>> ring_energies([[1, 1, 1, 1], [1, -1, 1, -1]]).tolist()
    [-4.0, 4.0]
    """
    s = check_states(states)
    return np.asarray(-np.sum(s * np.roll(s, 1, axis=1), axis=1))


def energies(states: Any, K: Any) -> Array:
    """Return E = −½ sᵀKs for each state."""
    s, bonds = check_states(states), check_bonds(K)
    if s.shape[1] != len(bonds):
        raise ValueError(f"states has {s.shape[1]} spins in a row but K has {len(bonds)} sites.")
    return np.asarray(-np.sum(s @ bonds * s, axis=1) / 2)


def pair_products(states: Any) -> Array:
    """Return the n × L² design matrix whose column jL + k holds sⱼsₖ (counting from 0)."""
    s = check_states(states)
    n, L = s.shape
    check_size(f"states with {L} spins in a row", n, L * L)
    return (s[:, :, None] * s[:, None, :]).reshape(n, L * L)


def coupling_matrix(coef: Any) -> Array:
    """Arrange the L² coefficients of a fit to `pair_products` as the L × L matrix J."""
    values = as_vector(coef, "coef")
    L = math.isqrt(len(values))
    if len(values) != L * L:
        raise ValueError(f"coef must hold L² numbers, not {len(values)}; leave out the intercept.")
    return values.reshape(L, L).copy()


def ring_bonds(L: int, strengths: Any = 1.0) -> Array:
    """Return K for a ring; `strengths` is one number, or L with the j-th joining j to j + 1."""
    L = check_count(L, "L", minimum=2)
    values = as_vector(strengths, "strengths")
    check_size(f"L={L}", L, L)
    if len(values) not in (1, L):
        raise ValueError(f"strengths must be one number or L={L} of them, not {len(values)}.")
    forward = np.roll(np.diag(np.broadcast_to(values, L)), 1, axis=1)
    return forward + forward.T


def square_bonds(side: int) -> Array:
    """Return K for a periodic side × side lattice of unit bonds, numbered row by row."""
    side = check_count(side, "side", minimum=2)
    check_size(f"side={side}", side**2, side**2)
    ring, identity = ring_bonds(side), np.eye(side)
    return np.asarray(np.kron(ring, identity) + np.kron(identity, ring))


def ring_correlation(L: int, T: float, distance: Any = 1) -> Array:
    """Return the exact ⟨sⱼsⱼ₊ᵣ⟩ = (tʳ + tᴸ⁻ʳ)/(1 + tᴸ) of a ring of unit bonds; t = tanh(1/T)."""
    L = check_count(L, "L", minimum=2)
    t = math.tanh(1 / check_temperature(T))
    r = as_numbers(distance, "distance") % L
    return (t**r + t ** (L - r)) / (1 + t**L)


def onsager_energy(T: float) -> float:
    """Return Onsager's exact energy per spin of the infinite square lattice of unit bonds."""
    from scipy.special import ellipkm1  # too slow to load with the package

    t = math.tanh(2 / check_temperature(T))
    q = 2 * t**2 - 1  # zero at the critical temperature, where q times the integral tends to 0
    integral = float(ellipkm1(q**2)) if q else 0.0
    return -(1 + 2 / math.pi * q * integral) / t


def pseudolikelihood(states: Any, T: float, lam: float = 1.0) -> Array:
    """Estimate the symmetric bond matrix K from snapshots taken at temperature T.

    The logit of each spin given the others is (2/T) Σ Kⱼₖsₖ, so `fit_logistic` with penalty
    `lam` and no intercept gives one row of K. The two estimates of each bond are averaged.
    Few or cold snapshots are separable, and need `lam > 0`.

    >>> from lecturelib.ising import sample
    >>> K = ring_bonds(5)
    >>> bool(np.abs(pseudolikelihood(sample(K, 2.0, 10_000), 2.0) - K).max() < 0.15)
    True
    """
    s, T = check_states(states), check_temperature(T)
    n, L = s.shape
    if min(n, L) < 2:
        raise ValueError(f"states needs at least 2 snapshots of 2 spins, not {n} of {L}.")
    check_size(f"states with {L} spins in a row", L, L)
    # Reversing a whole snapshot leaves its likelihood unchanged. Reverse those that make spin j
    # alternate, so that it has two classes even if it never flipped.
    alternating = (-1.0) ** np.arange(n)
    K = np.zeros((L, L))
    for j in progress(range(L), "Spins"):
        others = np.arange(L) != j
        X = s[:, others] * (s[:, j] * alternating)[:, None]
        K[j, others] = T / 2 * fit_logistic(X, alternating, lam, fit_intercept=False).coef
    return (K + K.T) / 2
