"""Thermal snapshots of Ising spins, by Monte Carlo sampling of many chains at once."""

import itertools
from typing import Any, Literal

import numpy as np

from lecturelib.base.arguments import check_count, check_size
from lecturelib.base.numbers import as_numbers
from lecturelib.base.progress import progress
from lecturelib.base.types import Array, Seed

SWEEPS = 10  # heat-bath sweeps in one round
BURN_IN = 20  # steps that are thrown away, and as many again that test the mixing
SPACINGS = (1, 2, 4, 8, 16, 32)  # rounds in one step, tried in turn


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
        steps = progress(range(2 * BURN_IN), "Burn-in")
        energies = np.array([chains.advance(spacing).energies() for _ in steps])[BURN_IN:]
        # Stuck chains differ from one another by more than each varies in time.
        if energies.mean(axis=0).var() <= 0.2 * energies.var() + 1e-6:
            steps = progress(range(-(-n // chains.count)), "Sampling")
            snapshots = [chains.advance(spacing).snapshots() for _ in steps]
            return np.vstack(snapshots)[:n].astype(np.float64)
    raise ValueError(
        f"At T={T:g} these bonds trap the chains in different valleys of the energy, "
        "so the snapshots would not be thermal. Raise T."
    )


def check_bonds(K: Any) -> Array:
    """Return a bond matrix: square, symmetric and zero on the diagonal."""
    bonds = as_numbers(K, "K")
    if bonds.ndim != 2 or bonds.shape[0] != bonds.shape[1]:
        raise ValueError(f"K must be a square matrix of bonds, but its shape is {bonds.shape}.")
    rounding = 1e-9 * np.abs(bonds).max()
    if max(np.abs(bonds - bonds.T).max(), np.abs(bonds.diagonal()).max()) > rounding:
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


class _Chains:
    """Markov chains for the bonds K/T, with one site to a row and one chain to a column."""

    def __init__(self, bonds: Array, rng: np.random.Generator, start: str) -> None:
        from scipy.sparse import csr_array  # too slow to load with the package

        L = len(bonds)
        colours = np.full(L, -1)
        for j in range(L):  # the first colour that no neighbour has
            taken = set(colours[bonds[j] != 0])
            colours[j] = next(c for c in itertools.count() if c not in taken)
        groups = [np.flatnonzero(colours == c) for c in range(colours.max() + 1)]
        self.groups = [(sites, csr_array(bonds[sites], dtype=np.float32)) for sites in groups]
        self.first, self.second = np.nonzero(np.triu(bonds, 1))
        self.strengths = bonds[self.first, self.second]
        self.rng, self.count = rng, max(64, 8192 // L)
        check_size(f"K with {len(self.first):,} bonds", len(self.first), self.count)
        self.spins = np.ones((L, self.count), np.float32)
        if start == "hot":
            self.spins *= rng.choice([-1, 1], self.spins.shape)

    def advance(self, rounds: int) -> "_Chains":
        for _ in range(rounds):
            for sites, bonds in self.groups * SWEEPS:
                # Heat bath: in the field h, a spin ends up +1 with probability (1 + tanh(h/T))/2.
                up = 0.5 + 0.5 * np.tanh(np.asarray(bonds @ self.spins))
                is_up = self.rng.random(up.shape, np.float32) < up
                self.spins[sites] = 2 * is_up.view(np.int8) - 1
            self._flip_clusters()
        return self

    def _flip_clusters(self) -> None:
        """Tie each satisfied bond with probability 1 − exp(−2|K|/T); toss a coin per cluster."""
        from scipy.sparse import coo_array, csgraph

        agreement = self.spins[self.first] * self.spins[self.second]
        chance = -np.expm1(-2 * np.abs(self.strengths)) * np.sign(self.strengths)
        draws = self.rng.random(agreement.shape, np.float32)
        tied = np.flatnonzero(draws < agreement * chance.astype(np.float32)[:, None])
        nodes = np.arange(self.spins.size, dtype=np.int32).reshape(self.spins.shape)
        ends = nodes[self.first].take(tied), nodes[self.second].take(tied)
        graph = coo_array((np.ones(len(tied)), ends), shape=(nodes.size, nodes.size))
        clusters, labels = csgraph.connected_components(graph, directed=False)
        self.spins *= self.rng.choice(np.array([-1, 1], np.float32), clusters)[labels[nodes]]

    def energies(self) -> Array:
        return np.asarray(-self.strengths @ (self.spins[self.first] * self.spins[self.second]))

    def snapshots(self) -> Any:
        return self.spins.T.astype(np.int8)
