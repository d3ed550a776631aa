import itertools

import numpy as np
import pytest
from scipy.stats import chi2

from lecturelib import ising

both_starts = pytest.mark.parametrize("start", ["hot", "cold"])


def all_states(K, T):
    """Every state, in binary order, and its Boltzmann probability."""
    states = np.array(list(itertools.product([-1.0, 1.0], repeat=len(K))))
    weights = np.exp(np.einsum("ij,jk,ik->i", states, K, states) / (2 * T))
    return states, weights / weights.sum()


def random_bonds(pattern, seed):
    upper = np.triu(pattern, 1) * np.random.default_rng(seed).normal(size=pattern.shape)
    return upper + upper.T


@both_starts
@pytest.mark.parametrize(
    ("K", "T"),
    [
        (ising.ring_bonds(2), 2.0),
        (ising.ring_bonds(7), 1.0),
        (ising.ring_bonds(8), 0.4),
        (ising.ring_bonds(5, -1), 0.5),
        (ising.square_bonds(3), 2.5),
        (random_bonds(ising.ring_bonds(9), 0), 0.7),
        (random_bonds(np.ones((6, 6)), 1), 1.0),
        (np.zeros((3, 3)), 1.0),
    ],
)
def test_states_occur_with_their_boltzmann_probability(K, T, start):
    n = 20_000
    codes = (ising.sample(K, T, n, start=start) > 0) @ 2 ** np.arange(len(K))[::-1]
    counts, expected = np.bincount(codes, minlength=2 ** len(K)), n * all_states(K, T)[1]
    rare = expected < 5
    statistic = np.sum((counts - expected)[~rare] ** 2 / expected[~rare])
    assert statistic < chi2.isf(1e-4, np.sum(~rare))
    assert counts[rare].sum() <= expected[rare].sum() + 4 * np.sqrt(expected[rare].sum())


@both_starts
@pytest.mark.parametrize(("L", "T"), [(40, 0.4), (40, 0.5), (40, 1), (41, 1), (40, 2)])
def test_ring_correlation(L, T, start):
    s = ising.sample(ising.ring_bonds(L), T, 5000, start=start)
    for distance in (1, 5):
        products = np.mean(s * np.roll(s, distance, axis=1), axis=1)
        tolerance = 4 * products.std() / np.sqrt(len(s)) + 1e-4
        assert abs(products.mean() - ising.ring_correlation(L, T, distance)) < tolerance
    assert abs(s.mean()) < 0.05


@both_starts
@pytest.mark.parametrize(("side", "T"), [(16, 1.0), (15, 1.8), (16, 3.5)])
def test_onsager_energy(side, T, start):
    K = ising.square_bonds(side)
    energy = ising.energies(ising.sample(K, T, 1000, start=start), K) / side**2
    assert abs(energy.mean() - ising.onsager_energy(T)) < 4 * energy.std() / np.sqrt(1000)


def test_a_small_cold_spin_glass_is_right():
    K = random_bonds(ising.square_bonds(4), 2)
    states, probability = all_states(K, 0.5)
    s = ising.sample(K, 0.5, 4000)
    assert np.abs(s.T @ s / len(s) - states.T * probability @ states).max() < 0.08


@pytest.mark.exhaustive
def test_a_large_cold_spin_glass_is_refused():
    with pytest.raises(ValueError, match="Raise T"):
        ising.sample(random_bonds(np.ones((30, 30)), 0), 0.05, 10)


def test_snapshots_are_seeded_floats_and_a_longer_run_extends_a_shorter():
    K = ising.ring_bonds(40)
    s = ising.sample(K, 2, 300, seed=1)
    assert np.all(np.diag(s.T @ s) == 300)  # would overflow in int8
    np.testing.assert_array_equal(ising.sample(K, 2, 7, seed=np.random.default_rng(1)), s[:7])
    assert not np.array_equal(ising.sample(K, 2, 7, seed=2), s[:7])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"K": np.ones((2, 3))}, "square"),
        ({"K": [[0, 1], [0, 0]]}, "symmetric"),
        ({"K": np.ones((2, 2))}, "diagonal"),
        ({"T": 0}, "positive"),
        ({"T": [1, 2]}, "one positive"),
        ({"n": 0}, "at least 1"),
        ({"n": 10**10}, "limit"),
        ({"start": "warm"}, "start"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        ising.sample(**{"K": ising.ring_bonds(3), "T": 1, "n": 5} | changes)
