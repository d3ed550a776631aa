"""The Ising model as a regression problem. `states` hold one row of L spins ±1 for each state.

Couplings J give E = Σ Jⱼₖsⱼsₖ. Bonds K = −(J + Jᵀ) give E = −½ Σ Kⱼₖsⱼsₖ, so that a
ferromagnetic bond is +1. Boltzmann's constant is 1. `sample` draws thermal snapshots.
"""

from lecturelib.ising.model import (
    coupling_matrix,
    energies,
    onsager_energy,
    pair_products,
    pseudolikelihood,
    ring_bonds,
    ring_correlation,
    ring_energies,
    square_bonds,
)
from lecturelib.ising.monte_carlo import sample

__all__ = [
    "coupling_matrix",
    "energies",
    "onsager_energy",
    "pair_products",
    "pseudolikelihood",
    "ring_bonds",
    "ring_correlation",
    "ring_energies",
    "sample",
    "square_bonds",
]
