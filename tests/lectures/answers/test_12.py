"""The answers to lecture 12's questions, and the numbers in their replies."""

import itertools

import numpy as np
from pytest import approx

import lecturelib as ll

# Three spins in a row, each bond satisfied three times in four: every state at its exact frequency.
TRIPLES = np.array(list(itertools.product([1, -1], repeat=3)))
CHAIN = TRIPLES.repeat(3 ** np.sum(TRIPLES[:, 1:] == TRIPLES[:, :-1], axis=1), axis=0)


def boltzmann(K, T):
    states = np.array(list(itertools.product([1, -1], repeat=len(K))))
    weights = np.exp(np.sum(states @ K * states, axis=1) / (2 * T))
    return states, weights / weights.sum()


def rms(values):
    return np.sqrt(np.mean(values**2))


def test_q_bonds_and_heat():
    def agreement(bond, T):
        states, probabilities = boltzmann(bond * ll.ising.ring_bonds(14), T)
        return probabilities @ (states[:, 0] == states[:, 1])

    found = [agreement(1, 2), agreement(2, 4), agreement(1, 4), agreement(2, 2), agreement(1, 1)]
    assert found == approx([0.73, 0.73, 0.62, 0.88, 0.88], abs=0.008)


def test_q_ends_of_a_chain():
    assert np.corrcoef(CHAIN.T)[0] == approx([1, 0.5, 0.25])
    assert np.mean(CHAIN[:, 0] == CHAIN[:, 2]) == 5 / 8


def test_q_end_given_middle():
    assert ll.fit_logistic(CHAIN[:, 1:], CHAIN[:, 0]).coef == approx([1.1, 0], abs=0.005)
    assert ll.fit_logistic(CHAIN[:, 2:], CHAIN[:, 0]).coef == approx([0.5], abs=0.02)


def test_q_hidden_spin():
    states, probabilities = boltzmann(ll.ising.ring_bonds(6), 2.0)
    snapshots = states.repeat(np.rint(10_000 * probabilities).astype(int), axis=0)
    bonds = ll.ising.pseudolikelihood(np.delete(snapshots, 3, axis=1), 2.0)
    assert bonds[2, 3] == approx(0.4, abs=0.05)
    states, probabilities = boltzmann(ll.ising.ring_bonds(12), 2.0)
    assert probabilities @ (states[:, 9] * states[:, 11]) == approx(0.2, abs=0.02)


def test_q_frozen_ring():
    snapshots = np.outer(np.resize([1, -1], 2000), np.ones(20))
    bonds = ll.ising.pseudolikelihood(snapshots, 0.3)
    assert bonds[0, 1:] == approx(np.full(19, 0.07), abs=0.005)


def test_q_error_of_true_bonds():
    rng = np.random.default_rng(12)
    K = ll.ising.ring_bonds(40, rng.choice([-1, 1], 40) * rng.uniform(0.4, 1.5, 40))
    snapshots = ll.ising.sample(K, 2.0, 160, seed=1)
    pairs = np.triu_indices(40, 1)
    for lam, expected in (1, [0.33, 0.38]), (16, [0.15, 0.50]):
        errors = (ll.ising.pseudolikelihood(snapshots, 2.0, lam) - K)[pairs]
        assert [rms(errors), rms(errors[K[pairs] != 0])] == approx(expected, abs=0.05)
    assert rms(K[K != 0]) == approx(1.1, abs=0.005)


def test_q_four_thousand_frames():
    K, rng = ll.ising.ring_bonds(20), np.random.default_rng(0)
    film = np.ones((4000, 20))
    for frame, j in enumerate(rng.integers(20, size=3999), start=1):
        film[frame] = film[frame - 1]
        film[frame, j] = 1 if rng.logistic() < K[j] @ film[frame] else -1
    parts = film[0::2], film[1::2], film[:2000], film[2000:], ll.ising.sample(K, 2.0, 2000, seed=0)
    unbonded = np.triu(K == 0, 1)
    even, odd, early, late, spaced = (ll.ising.pseudolikelihood(s, 2.0)[unbonded] for s in parts)
    assert np.corrcoef(even, odd)[0, 1] > 0.9
    assert abs(np.corrcoef(early, late)[0, 1]) < 0.3
    assert rms(even) > 2.5 * rms(spaced)
