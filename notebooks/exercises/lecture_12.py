"""Exercises for lecture 12, couplings from snapshots alone."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom.exercises import exercise, finding
from lecturelib.textbook import log_loss

PAIR = np.array([[0.0, 1.0], [1.0, 0.0]])
TRIANGLE = np.array([[0.0, 1.0, -0.5], [1.0, 0.0, 2.0], [-0.5, 2.0, 0.0]])
TRIPLES = np.array([[1, 1, 1], [1, -1, 1], [-1, -1, 1], [1, -1, -1]])


@exercise(
    hint="For one state the bond term is −½ sᵀKs. For all at once, multiply states @ K by states "
    "and sum each row.",
    cases=[
        (np.array([[1, 1], [1, -1]]), PAIR, np.array([0.5, 0.0])),
        (TRIPLES, TRIANGLE, np.zeros(3)),
        (TRIPLES, TRIANGLE, np.array([1.0, -2.0, 0.25])),
    ],
)
def energies_in_field(states, K, field):
    return -np.sum((states @ K) * states, axis=1) / 2 - states @ field


@energies_in_field.mistake(
    "Each bond is counted twice, as K[j, k] and as K[k, j]. Halve sᵀKs, or sum over j < k."
)
def _(states, K, field):
    return energies_in_field(states, 2 * K, field)


@energies_in_field.mistake("The ½ belongs to the bonds alone: each field is counted only once.")
def _(states, K, field):
    return energies_in_field(states, K, field / 2)


@energies_in_field.mistake("The sign is reversed: a satisfied bond or field lowers the energy.")
def _(states, K, field):
    return -energies_in_field(states, K, field)


@energies_in_field.mistake("The field has the wrong sign: a spin along it lowers the energy.")
def _(states, K, field):
    return energies_in_field(states, K, -field)


# No case has T = 1 or T = 2, where a missing factor would go unnoticed.
@exercise(
    hint="2 / T * states @ K holds every score z. The observed spin s has probability g(sz), "
    "and −ln g(z) is np.logaddexp(0, -z).",
    cases=[
        (np.array([[1, 1]]), PAIR, 4.0),
        (np.array([[1, 1], [-1, -1], [1, -1]]), PAIR, 0.5),
        (TRIPLES, TRIANGLE, 3.0),
    ],
)
def pseudo_log_loss(states, K, T):
    scores = 2 / T * states @ K
    return np.mean(np.logaddexp(0, -states * scores))


@pseudo_log_loss.mistake("The factor 2/T is missing: the logit is (2/T) Σₖ Kⱼₖsₖ.")
def _(states, K, T):
    return pseudo_log_loss(states, K, 2.0)


@pseudo_log_loss.mistake("The 2 is missing: up and down differ in energy by 2 Σₖ Kⱼₖsₖ.")
def _(states, K, T):
    return pseudo_log_loss(states, K / 2, T)


@pseudo_log_loss.mistake("The temperature is missing: the logit is (2/T) Σₖ Kⱼₖsₖ.")
def _(states, K, T):
    return pseudo_log_loss(states, K, 1.0)


@pseudo_log_loss.mistake(
    "This scores every spin as if it were up. A spin s with score z has probability g(sz)."
)
def _(states, K, T):
    return np.mean(np.logaddexp(0, -2 / T * states @ K))


@pseudo_log_loss.mistake("This sums over the spins of a snapshot. Divide by L as well as by n.")
def _(states, K, T):
    return len(K) * pseudo_log_loss(states, K, T)


@pseudo_log_loss.mistake("log_loss takes labels of 0 and 1. Convert the spins with (s + 1) / 2.")
def _(states, K, T):
    return log_loss(2 / T * states @ K, states) / states.size


@pseudo_log_loss.mistake("This is the sum. Divide by the number of entries, nL.")
def _(states, K, T):
    return states.size * pseudo_log_loss(states, K, T)


@exercise(
    hint="Make one row for each spin of each snapshot. Its label is the spin, and its one feature "
    "is the sum of its two neighbours (np.roll). Fit no intercept; the slope is 2K/T.",
    cases=[
        (np.array([[1, 1, 1, 1], [1, 1, 1, -1]]), 4.0),
        (np.array([[1, -1, 1, -1, 1, -1], [1, 1, 1, -1, 1, -1]]), 1.5),
        (np.array([[1, 1, 1, 1, -1], [-1, -1, -1, 1, 1], [1, 1, 1, 1, 1]]), 3.0),
    ],
    tolerance=5e-3,
)
def shared_ring_bond(states, T):
    neighbours = np.roll(states, 1, axis=1) + np.roll(states, -1, axis=1)
    fit = ll.fit_logistic(neighbours.ravel(), states.ravel(), fit_intercept=False)
    return T / 2 * fit.coef[0]


@shared_ring_bond.mistake("This is the slope of the logit, which is 2K/T. Multiply it by T/2.")
def _(states, T):
    return shared_ring_bond(states, 2.0)


@shared_ring_bond.mistake(
    "This is twice the bond. The slope on the sum of the two neighbours is 2K/T, not K/T."
)
def _(states, T):
    return 2 * shared_ring_bond(states, T)


@shared_ring_bond.mistake(
    "This uses one neighbour, as a correlation does. Condition on both: the feature is their sum."
)
def _(states, T):
    return T * np.arctanh(np.mean(states * np.roll(states, 1, axis=1)))


@shared_ring_bond.mistake("An intercept stands for an external field. Pass fit_intercept=False.")
def _(states, T):
    neighbours = np.roll(states, 1, axis=1) + np.roll(states, -1, axis=1)
    return T / 2 * ll.fit_logistic(neighbours.ravel(), states.ravel()).coef[0]


def snapshots_of_magnet_b():
    K = np.pad(ll.ising.ring_bonds(12), (0, 1))
    K[12, [0, 3, 6, 9]] = K[[0, 3, 6, 9], 12] = 2.0
    return ll.ising.sample(K, 2.0, 20_000, seed=8)[:, :12]


@finding(
    hint="With a hidden bond c, the weight 2 cosh(cm/T) is left, where m is the sum of the four "
    "spins. Match its logarithm at m = 0, 2 and 4 with pair bonds and the product of all four. "
    "Then give spin 0's regression the product of the other three as a feature.",
    tolerance=0.08,
)
def hidden_bond():
    s, T = snapshots_of_magnet_b(), 2.0
    features = np.column_stack([s[:, [3, 6, 9]], s[:, 3] * s[:, 6] * s[:, 9], s[:, [1, 11]]])
    alpha = ll.fit_logistic(features, s[:, 0], fit_intercept=False).coef[:3].mean() / 2
    return T / 4 * np.arccosh(np.exp(8 * alpha))


def _pair_bond():
    K = ll.ising.pseudolikelihood(snapshots_of_magnet_b(), 2.0)
    return K[[0, 0, 0, 3, 3, 6], [3, 6, 9, 6, 9, 9]].mean()


@hidden_bond.mistake("This is a phantom bond between two visible spins. What would cause it?")
def _():
    return _pair_bond()


@hidden_bond.mistake(
    "This converts the pair bonds of a fit with no four-spin term, which are too small because "
    "they have absorbed it. Fit the product of the other three spins as well."
)
def _():
    return np.arccosh(np.exp(4 * _pair_bond())) / 2
