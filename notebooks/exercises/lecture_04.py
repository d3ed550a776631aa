"""Exercises for lecture 04, on recovering Ising couplings."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding

THREE_SPINS = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, 1]])
FOUR_SPINS = np.array([[1, 1, -1, 1], [1, -1, -1, 1], [-1, 1, 1, 1], [1, 1, 1, -1], [1, 1, 1, 1]])


@exercise(
    hint="Group the terms (j, k) and (k, j): E is the sum of pair_sums[j, k] sⱼsₖ over j < k.",
    cases=[
        (np.array([[1, 1], [1, -1]]), np.array([[0.0, -1.0], [-1.0, 0.0]])),
        (THREE_SPINS, np.array([[0.0, -1.0, 0.5], [-1.0, 0.0, 2.0], [0.5, 2.0, 0.0]])),
        (FOUR_SPINS, -ll.ising.ring_bonds(4)),
    ],
)
def energies_from_pair_sums(states, pair_sums):
    # The sum over all j and k meets each bond twice.
    return np.sum((states @ pair_sums) * states, axis=1) / 2


@energies_from_pair_sums.mistake(
    "Each bond is counted twice, as (j, k) and as (k, j). Halve the sum, or take only j < k."
)
def _(states, pair_sums):
    return 2 * energies_from_pair_sums(states, pair_sums)


@energies_from_pair_sums.mistake("The sign is already in the couplings. Add no minus sign.")
def _(states, pair_sums):
    return -energies_from_pair_sums(states, pair_sums)


@energies_from_pair_sums.mistake(
    "Each bond is counted twice, and the sign is reversed. Halve the sum and add no minus sign."
)
def _(states, pair_sums):
    return -2 * energies_from_pair_sums(states, pair_sums)


@energies_from_pair_sums.mistake(
    "This n × n matrix mixes different states. The energies are its diagonal."
)
def _(states, pair_sums):
    return states @ pair_sums @ states.T / 2


@exercise(
    hint="Share each pair sum evenly. Since sⱼ² = 1, the diagonal only adds a constant.",
    cases=[
        (0.0, np.array([[1.0, -1.0], [0.0, 2.0]])),
        (2.0, np.array([[0.5, -1.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 1.0]])),
        (-1.0, np.array([[-2.0, 3.0, 1.0], [1.0, 0.5, -4.0], [-1.0, 2.0, -1.0]])),
    ],
)
def least_norm_twin(intercept, J):
    even = (J + J.T) / 2
    np.fill_diagonal(even, 0)
    return intercept + np.trace(J), even


@least_norm_twin.mistake("Each bond is counted twice. Both entries get half of the pair sum.")
def _(intercept, J):
    constant, even = least_norm_twin(intercept, J)
    return constant, 2 * even


@least_norm_twin.mistake("The diagonal is still in J. Move it to the intercept, which is free.")
def _(intercept, J):
    return intercept, (J + J.T) / 2


@least_norm_twin.mistake(
    "Removing the diagonal has shifted every energy. Add the trace of the old J to the intercept."
)
def _(intercept, J):
    return intercept, least_norm_twin(intercept, J)[1]


@least_norm_twin.mistake("The diagonal added its trace to every energy. Add it, do not subtract.")
def _(intercept, J):
    return intercept - np.trace(J), least_norm_twin(intercept, J)[1]


@exercise(
    hint="Put the L spins and their L² products side by side, call ll.fit_ols, and split .coef.",
    # On these states, rounding leaves the zero singular values well below even SciPy's cutoff.
    cases=[
        (np.array([[-1, 1], [1, -1], [1, 1]]), np.array([3.0, 5.0, 1.0])),
        (np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]), np.array([2.0, 5.0, 3.0, 2.0])),
        (np.array([[1, 1, 1], [-1, 1, 1], [-1, -1, -1]]), np.array([7.0, 11.0, 12.0])),
        (
            np.array([[1, 1, 1], [1, -1, -1], [-1, -1, 1], [-1, -1, -1]]),
            np.array([3.0, 1.0, 4.0, -2.0]),
        ),
    ],
)
def fit_fields_and_couplings(states, energies):
    L = states.shape[1]
    X = np.column_stack([states, ll.ising.pair_products(states)])
    coef = ll.fit_ols(X, energies).coef
    return coef[:L], coef[L:].reshape(L, L)


def fit_uncentred(solve, states, energies, ones):
    """Return (B, J) from solve(X, energies), where X starts with `ones` columns of ones."""
    n, L = states.shape
    X = np.column_stack([np.ones((n, ones)), states, ll.ising.pair_products(states)])
    coef = solve(X, energies)[ones:]
    return coef[:L], coef[L:].reshape(L, L)


@fit_fields_and_couplings.mistake(
    "A column of ones puts the intercept in the norm. Centre X and the energies, or use ll.fit_ols."
)
def _(states, energies):
    return fit_uncentred(lambda X, y: ll.pinv(X) @ y, states, energies, ones=1)


@fit_fields_and_couplings.mistake(
    "There is no intercept, so the diagonal of J has to stand in for it. Centre X and the energies."
)
def _(states, energies):
    return fit_uncentred(lambda X, y: ll.pinv(X) @ y, states, energies, ones=0)


@fit_fields_and_couplings.mistake(
    "XᵀX is singular, because columns repeat, so it cannot be inverted. Use the pseudoinverse."
)
def _(states, energies):
    raise np.linalg.LinAlgError


@fit_fields_and_couplings.mistake(
    "Each bond is counted twice. J holds half of each pair sum on either side of the diagonal."
)
def _(states, energies):
    B, J = fit_fields_and_couplings(states, energies)
    return B, J + J.T


def score_of_noisy_fit(n, on_training=False):
    """Return R² for least squares on the investigation's first n readings."""
    states = np.random.RandomState(12).choice([-1, 1], (10_000, 40))
    readings = ll.ising.ring_energies(states[:n]) + np.random.default_rng(0).standard_normal(n)
    X = ll.ising.pair_products(states[:n])
    fit = ll.fit_ols(X, readings)
    if on_training:
        return ll.r2(readings, fit.predict(X))
    test = states[8000:]
    return ll.r2(ll.ising.ring_energies(test), fit.predict(ll.ising.pair_products(test)))


@finding(
    hint="Fit rows :781 to meter_readings[:781], and score on rows 8000:. R² has no lower limit.",
    tolerance=0.02,
)
def noisy_score():
    return score_of_noisy_fit(781)


@noisy_score.mistake("This is the score with 600 readings. Give the one with 781.")
def _():
    return score_of_noisy_fit(600)


@noisy_score.mistake("Fit the noisy readings, and score on states that the fit has not seen.")
def _():
    return score_of_noisy_fit(781, on_training=True)
