"""Drawing spins at a temperature, and finding their bonds: lecture 12."""

import numpy as np

from lecturelib.textbook.classification import logistic
from lecturelib.textbook.lasso import soft_threshold
from lecturelib.textbook.types import Array


def heat_bath_sweep(s: Array, K: Array, T: float, rng: np.random.Generator) -> Array:
    """Visit each spin in turn and flip it with probability 1/(1 + exp(ΔE/T))."""
    s = s.copy()
    for j in range(len(s)):
        delta_E = 2 * s[j] * (K[j] @ s)
        if rng.random() < logistic(-delta_E / T):
            s[j] = -s[j]
    return s


def cluster_move(s: Array, K: Array, T: float, rng: np.random.Generator) -> Array:
    """Tie satisfied bonds at random, and toss a coin for each cluster (Swendsen and Wang)."""
    from scipy.sparse.csgraph import connected_components  # too slow to load with the package

    satisfied = K * np.outer(s, s) > 0
    tied = satisfied & (rng.random(K.shape) < 1 - np.exp(-2 * np.abs(K) / T))
    count, cluster = connected_components(np.triu(tied), directed=False)  # one draw each
    coins: Array = rng.choice([-1.0, 1.0], count)[cluster]
    return s * coins


def sparse_bonds(S: Array, T: float, lam: float, steps: int = 200) -> Array:
    """Regress each column of spins ±1 on the others, by summed log-loss + λ‖θ‖₁; return K."""
    Theta: Array = np.zeros((S.shape[1], S.shape[1]))  # column j is the θ of spin j
    eta = 4 / np.linalg.norm(S, 2) ** 2  # one over the largest possible curvature
    for _ in range(steps):
        gradient = S.T @ (np.tanh(S @ Theta / 2) - S) / 2  # Xᵀ(π − y), for labels ±1
        Theta = soft_threshold(Theta - eta * gradient, eta * lam)
        np.fill_diagonal(Theta, 0)  # a spin may not predict itself
    return T / 2 * (Theta + Theta.T) / 2
