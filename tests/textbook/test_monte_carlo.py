import itertools

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import chisquare

import lecturelib as ll
from lecturelib import textbook


def random_bonds(L, rng):
    upper = np.triu(rng.normal(size=(L, L)), 1)
    return upper + upper.T


def test_cluster_move_preserves_the_boltzmann_distribution_of_a_frustrated_magnet():
    K = np.array([[0, 1, 0.5, 0], [1, 0, -0.8, 0.3], [0.5, -0.8, 0, -1], [0, 0.3, -1, 0]])
    T, rng = 1.5, np.random.default_rng(0)
    states = np.array(list(itertools.product([-1.0, 1.0], repeat=4)))
    weights = np.exp(np.sum(states @ K * states, axis=1) / (2 * T))
    exact = weights / weights.sum()
    before = rng.choice(states, 2500, p=exact)
    copies = np.kron(np.eye(20), K)  # with no bonds between them, so one call moves 20 magnets
    moved = [textbook.cluster_move(s, copies, T, rng) for s in before.reshape(-1, len(copies))]
    after = np.reshape(moved, before.shape)
    counts = np.bincount((after > 0) @ [8, 4, 2, 1], minlength=16)
    assert chisquare(counts, 2500 * exact).pvalue > 0.01
    assert np.mean(np.abs(np.sum(before * after, axis=1)) < 4) > 0.3  # more than reversing all


def test_cluster_move_reverses_a_frozen_ring_whole_and_leaves_its_input_alone():
    K, s, rng = ll.ising.ring_bonds(8), np.ones(8), np.random.default_rng(0)
    assert {textbook.cluster_move(s, K, 0.01, rng).sum() for _ in range(20)} == {-8, 8}
    assert s.sum() == 8


def l1_logistic(X, s, lam):
    """Minimise with SciPy, writing θ as the difference of two non-negative vectors."""
    A = s[:, None] * np.hstack([X, -X])

    def cost(parts):
        margins = A @ parts
        gradient = lam - A.T @ (1 / (1 + np.exp(margins)))
        return np.logaddexp(0, -margins).sum() + lam * parts.sum(), gradient

    start, options = np.zeros(A.shape[1]), {"ftol": 1e-15, "gtol": 1e-9}
    parts = minimize(cost, start, jac=True, bounds=[(0, None)] * len(start), options=options).x
    return np.subtract(*np.split(parts, 2))


@pytest.mark.parametrize("seed", range(5))
def test_sparse_bonds_solves_each_spins_problem(seed):
    rng = np.random.default_rng(seed)
    T, lam = rng.uniform(2.5, 4), rng.uniform(2, 10)
    S = ll.ising.sample(random_bonds(6, rng), T, 120, seed=seed)
    rows = [np.insert(l1_logistic(np.delete(S, j, 1), S[:, j], lam), j, 0) for j in range(6)]
    exact = T / 4 * (np.array(rows) + np.transpose(rows))
    found = textbook.sparse_bonds(S, T, lam, steps=1000)
    assert found == pytest.approx(exact, abs=1e-5)
    assert np.array_equal(found == 0, np.abs(exact) < 1e-9)


def test_sparse_bonds_are_all_zero_from_half_the_largest_overlap():
    S = ll.ising.sample(ll.ising.ring_bonds(5), 2.0, 100)
    limit = np.abs(np.triu(S.T @ S, 1)).max() / 2  # the largest gradient at θ = 0
    assert not textbook.sparse_bonds(S, 2.0, 1.001 * limit).any()
    assert textbook.sparse_bonds(S, 2.0, 0.999 * limit).any()


def test_heat_bath_gives_the_exact_correlation():
    K, stream, states = ll.ising.ring_bonds(5), np.random.default_rng(0), [np.ones(5)]
    for _ in range(5000):
        states.append(textbook.heat_bath_sweep(states[-1], K, 2.0, stream))
    correlation = -ll.ising.ring_energies(states).mean() / 5
    assert correlation == pytest.approx(ll.ising.ring_correlation(5, 2.0), abs=0.03)
