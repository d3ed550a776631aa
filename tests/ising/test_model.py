import mpmath
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from lecturelib import ising
from tests.ising.test_monte_carlo import all_states


@pytest.mark.parametrize("L", [2, 3, 200])
def test_three_forms_of_the_ring_energy_agree(L):
    states = np.random.default_rng(L).choice(np.int8([-1, 1]), (6, L))
    states[0] = 1  # −200 overflows int8
    exact = [-sum(int(s[j - 1] * s[j]) for j in range(L)) for s in states]
    J = -np.roll(np.eye(L), 1, axis=1)
    assert ising.ring_energies(states).tolist() == exact
    assert ising.energies(states, ising.ring_bonds(L)).tolist() == exact
    assert (ising.pair_products(states) @ J.ravel()).tolist() == exact
    np.testing.assert_array_equal(ising.coupling_matrix(J.ravel()), J)


def test_bonds_join_neighbours():
    assert ising.ring_bonds(3, [1, 2, 3]).tolist() == [[0, 1, 3], [1, 0, 2], [3, 2, 0]]
    assert np.flatnonzero(ising.square_bonds(4)[0]).tolist() == [1, 3, 4, 12]


@pytest.mark.parametrize("L", [2, 5, 8])
def test_ring_correlation_against_enumeration(L):
    states, probability = all_states(ising.ring_bonds(L), 1.3)
    distances = np.arange(-L, 2 * L)
    exact = (probability * states[:, 0]) @ states[:, distances % L]
    assert ising.ring_correlation(L, 1.3, distances) == pytest.approx(exact)


@pytest.mark.parametrize("T", [0.5, 2.0, 2.6, 10.0])
def test_onsager_energy_is_the_derivative_of_his_free_energy(T):
    def log_partition(beta):
        k = 2 * mpmath.sinh(2 * beta) / mpmath.cosh(2 * beta) ** 2
        integral = mpmath.quad(
            lambda a: mpmath.log((1 + mpmath.sqrt(1 - (k * mpmath.sin(a)) ** 2)) / 2),
            [0, mpmath.pi / 2],
        )
        return mpmath.log(2 * mpmath.cosh(2 * beta)) + integral / mpmath.pi

    assert ising.onsager_energy(T) == pytest.approx(-float(mpmath.diff(log_partition, 1 / T)))


def test_onsager_energy_at_the_critical_point():
    assert ising.onsager_energy(2 / np.arcsinh(1)) == pytest.approx(-np.sqrt(2))


@pytest.mark.parametrize(
    "K", [ising.ring_bonds(40), ising.ring_bonds(9, np.linspace(-1.5, 1.5, 9))]
)
def test_pseudolikelihood_recovers_the_bonds(K):
    estimate = ising.pseudolikelihood(ising.sample(K, 2, 10_000), 2)
    assert np.abs(estimate - K).max() < 0.15
    np.testing.assert_array_equal(estimate, estimate.T)


def test_pseudolikelihood_is_one_logistic_regression_per_spin():
    s = ising.sample(ising.ring_bonds(4), 3, 101)
    peer = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    unit = np.sqrt(5)  # the peer's default penalty of 1 on X / √λ is a penalty of λ on X
    coefs = [peer.fit(np.delete(s, j, 1) / unit, s[:, j]).coef_ / unit for j in range(4)]
    rows = [np.insert(coef, j, 0) for j, coef in enumerate(coefs)]
    expected = 3 / 2 * (np.array(rows) + np.transpose(rows)) / 2
    assert ising.pseudolikelihood(s, 3, lam=5) == pytest.approx(expected)


def test_spins_that_never_flip_get_the_penalised_optimum():
    theta = 2 * ising.pseudolikelihood(np.ones((10, 3)), 1)[0, 1]
    assert theta == pytest.approx(10 / (1 + np.exp(2 * theta)))
    with pytest.raises(ValueError, match="lam > 0"):
        ising.pseudolikelihood(np.ones((10, 3)), 1, lam=0)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ising.ring_energies, ([[0, 1, 1]],), "only -1 and"),
        (ising.ring_energies, (np.ones((2, 3, 3)),), "flatten"),
        (ising.energies, ([1, 1], ising.ring_bonds(3)), "2 spins in a row but K has 3"),
        (ising.pair_products, (np.ones((100, 4000)),), "limit"),
        (ising.coupling_matrix, (np.ones(1601),), "intercept"),
        (ising.ring_bonds, (4, [1, 2]), "strengths"),
        (ising.ring_bonds, (10**6,), "L=1000000"),
        (ising.square_bonds, (1600,), "side=1600"),
        (ising.pseudolikelihood, ([1, -1, 1], 2), "at least 2 snapshots"),
    ],
)
def test_refusals(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
