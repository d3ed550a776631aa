"""Thermal snapshots of Ising spins, by Monte Carlo sampling of many chains at once."""

import itertools
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.arguments import check_count, check_size
from lecturelib.base.progress import progress
from lecturelib.base.types import Array, Indices, Seed
from lecturelib.ising.checks import check_bonds, check_temperature

SWEEPS = 10  # heat-bath sweeps in one round
BURN_IN = 20  # steps that are thrown away, and as many again that test the mixing
SPACINGS = (1, 2, 4, 8, 16, 32)  # rounds in one step, tried in turn
MIN_CHAINS = 64
MIN_SPINS = 8192  # in all the chains together, so that each call to NumPy has enough to do
STUCK = 0.2  # the most of the energy's variance that may lie between the chains
FROZEN = 1e-6  # a variance of E/T that is only rounding


def sample(
    K: Any, T: float, n: int, *, seed: Seed = 0, start: Literal["hot", "cold"] = "hot"
) -> Array:
    """Draw n snapshots with probability ∝ exp(−E/T), where E = −½ sᵀKs; return (n, L) floats ±1.

    At least 64 chains run side by side, from random spins ("hot") or all spins up ("cold").
    A round is ten heat-bath sweeps, each updating unbonded spins together, as on a checkerboard,
    and then one Swendsen–Wang flip of whole clusters, without which cold chains would stay stuck.
    Burn-in and the spacing of snapshots grow until the chains agree on the energy; if they never
    do, as in a cold spin glass, the request is refused. The first m rows are a sample of size m.

    >>> s = sample([[0, 1], [1, 0]], T=1.0, n=20_000)
    >>> print(f"{np.mean(s[:, 0] * s[:, 1]):.1f}, exactly {np.tanh(1):.1f}")
    0.8, exactly 0.8
    """
    bonds, n = check_bonds(K), check_count(n, "n")
    check_size(f"n={n}", n, len(bonds))
    if start not in ("hot", "cold"):
        raise ValueError(f'start must be "hot" or "cold", not {start!r}.')
    chains = _Chains(bonds / check_temperature(T), np.random.default_rng(seed), start)
    for spacing in SPACINGS:
        if chains.burn_in(spacing):
            return chains.snapshots(n, spacing)
    raise ValueError(
        f"At T={T:g} these bonds trap the chains in different valleys of the energy, "
        "so the snapshots would not be thermal. Raise T."
    )


class _Chains:
    """Markov chains for the bonds K/T, with one site to a row and one chain to a column."""

    def __init__(self, bonds: Array, rng: np.random.Generator, start: str) -> None:
        from scipy.sparse import csr_array  # too slow to load with the package

        L = len(bonds)
        self.rng = rng
        self.count = max(MIN_CHAINS, MIN_SPINS // L)
        self.groups = [
            (sites, csr_array(bonds[sites], dtype=np.float32)) for sites in _unbonded_groups(bonds)
        ]
        self.first, self.second = np.nonzero(np.triu(bonds, 1))  # the two ends of each bond
        self.strengths = bonds[self.first, self.second]
        check_size(f"K with {len(self.first):,} bonds", len(self.first), self.count)
        self.spins = np.ones((L, self.count), np.float32)
        if start == "hot":
            self.spins *= rng.choice([-1, 1], self.spins.shape)

    def burn_in(self, spacing: int) -> bool:
        """Let the chains forget their start, and say whether they then agree on the energy."""
        history = []
        for _ in progress(range(2 * BURN_IN), "Burn-in"):
            self._advance(spacing)
            history.append(-self.strengths @ self._agreement())
        energies = np.array(history[BURN_IN:])
        # Stuck chains differ from one another by more than each varies in time.
        between_chains = energies.mean(axis=0).var()
        return bool(between_chains <= STUCK * energies.var() + FROZEN)

    def snapshots(self, n: int, spacing: int) -> Array:
        """Return n states, taking one from each chain at every step."""
        states = []
        for _ in progress(range(math.ceil(n / self.count)), "Sampling"):
            self._advance(spacing)
            states.append(self.spins.T.astype(np.int8))
        return np.vstack(states)[:n].astype(np.float64)

    def _advance(self, rounds: int) -> None:
        for _ in range(rounds):
            for sites, bonds in self.groups * SWEEPS:
                # Heat bath: in the field h, a spin ends up +1 with probability (1 + tanh(h/T))/2.
                up = 0.5 + 0.5 * np.tanh(np.asarray(bonds @ self.spins))
                is_up = self.rng.random(up.shape, np.float32) < up
                self.spins[sites] = 2 * is_up.view(np.int8) - 1
            self._flip_clusters()

    def _flip_clusters(self) -> None:
        """Tie each satisfied bond with probability 1 − exp(−2|K|/T); toss a coin per cluster."""
        from scipy.sparse import coo_array, csgraph

        agreement = self._agreement()
        # With the bond's sign, so that its product with the agreement is negative if unsatisfied.
        chance = -np.expm1(-2 * np.abs(self.strengths)) * np.sign(self.strengths)
        draws = self.rng.random(agreement.shape, np.float32)
        tied = np.flatnonzero(draws < agreement * chance.astype(np.float32)[:, None])
        nodes = np.arange(self.spins.size, dtype=np.int32).reshape(self.spins.shape)
        ends = nodes[self.first].take(tied), nodes[self.second].take(tied)
        graph = coo_array((np.ones(len(tied)), ends), shape=(nodes.size, nodes.size))
        clusters, labels = csgraph.connected_components(graph, directed=False)
        coins = self.rng.choice(np.array([-1, 1], np.float32), clusters)
        self.spins *= coins[labels[nodes]]

    def _agreement(self) -> NDArray[Any]:
        """Return sⱼsₖ for each bond (row) in each chain (column)."""
        return np.asarray(self.spins[self.first] * self.spins[self.second])


def _unbonded_groups(bonds: Array) -> list[Indices]:
    """Divide the sites into groups with no bond inside them, like a checkerboard's colours."""
    colours = np.full(len(bonds), -1)
    for j in range(len(bonds)):  # the first colour that no neighbour has
        taken = set(colours[bonds[j] != 0])
        colours[j] = next(c for c in itertools.count() if c not in taken)
    return [np.flatnonzero(colours == c) for c in range(colours.max() + 1)]
