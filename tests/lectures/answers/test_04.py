"""The answers to lecture 04's questions, and the numbers in their replies.

Where an answer depends only on the ratio of states to pairs, a box of 20 spins stands in for 40.
"""

import numpy as np
from pytest import approx

import lecturelib as ll


def toss(n, L):
    return np.random.default_rng(0).choice([-1.0, 1.0], (n, L))


def products(states):
    j, k = np.triu_indices(states.shape[1], 1)
    return states[:, j] * states[:, k]


def ring(L):
    return -ll.ising.ring_bonds(L)[np.triu_indices(L, 1)]


def score(estimate, truth):
    """R² over all states, in which the products are orthonormal."""
    return 1 - np.sum((estimate - truth) ** 2) / np.sum(truth**2)


def test_q_spins_alone():
    states = toss(10_000, 40)
    energies = ll.ising.ring_energies(states)
    fit = ll.fit_ols(states[:8000], energies[:8000])
    assert ll.r2(energies[8000:], fit.predict(states[8000:])) == approx(0, abs=0.02)


def test_q_bond_split():
    states = toss(100, 6)
    coef = ll.pinv(ll.ising.pair_products(states)) @ ll.ising.ring_energies(states)
    J = coef.reshape(6, 6)
    assert (J[0, 1], J[1, 0]) == approx((-0.5, -0.5))


def test_q_too_few_states():
    truth = ring(40)
    estimates = [ll.fit_ols(Z, Z @ truth).coef for Z in np.split(products(toss(1600, 40)), 4)]
    assert np.mean([score(b, truth) for b in estimates]) == approx(0.5, abs=0.05)
    without_false_bonds = [score(b * (truth != 0), truth) for b in estimates]
    assert np.mean(without_false_bonds) == approx(0.75, abs=0.05)


def test_q_more_bonds():
    Z = products(toss(172, 20))  # nine tenths of the 190 pairs, as 700 is of 780
    rng = np.random.default_rng(1)
    for bonds in 10, 100:
        truths = [1.0 * (rng.permutation(190) < bonds) for _ in range(8)]
        scores = [score(ll.fit_ols(Z, Z @ truth).coef, truth) for truth in truths]
        assert np.mean(scores) == approx(0.9, abs=0.03)


def test_q_ridge_without_noise():
    Z, truth = products(toss(96, 20)), ring(20)
    path = ll.ridge_path(Z, Z @ truth, [0, *np.logspace(-2, 5, 15)])
    scores = [score(coef, truth) for coef in path.coefs]
    assert np.argmax(scores) == 0
    assert scores[0] == approx(0.5, abs=0.09)


def test_q_refit_shortlist():
    Z, truth = products(toss(400, 40)), ring(40)
    kept = np.argsort(-np.abs(ll.fit_ols(Z, Z @ truth).coef))[:200]
    assert np.count_nonzero(truth[kept]) == 40
    assert ll.fit_ols(Z[:, kept], Z @ truth).coef == approx(truth[kept], abs=1e-9)


def test_q_four_bonds_too_many():
    states = toss(300, 12)
    states[:, 8] = states[:, 2]
    sums = np.zeros((12, 12))
    sums[np.triu_indices(12, 1)] = ll.fit_ols(products(states), ll.ising.ring_energies(states)).coef
    assert (sums + sums.T)[np.ix_([2, 8], [1, 3, 7, 9])] == approx(np.full((2, 4), -0.5))
