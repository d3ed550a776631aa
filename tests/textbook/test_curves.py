import numpy as np
import pytest
import statsmodels.api as sm

from lecturelib import textbook

TIMES = np.linspace(0, 8, 40)


def decay(theta):
    return theta[0] * np.exp(-TIMES / theta[1]) + theta[2]


def exact_jacobian(theta):
    falling = np.exp(-TIMES / theta[1])
    return np.column_stack([falling, theta[0] * TIMES * falling / theta[1] ** 2, np.ones(40)])


@pytest.mark.parametrize("background", [3, 1e-3, 1e-6, -1e-9, 1e-17, 1e-320, 0])
@pytest.mark.parametrize("time_unit", [1e-9, 1, 1e9])
def test_jacobian_matches_the_derivatives_in_any_unit_and_near_zero(background, time_unit):
    theta, units = np.array([50.0, 2, background]), np.array([1, time_unit, 1])
    J = textbook.jacobian(lambda scaled: decay(scaled / units), theta * units)
    np.testing.assert_allclose(J * units, exact_jacobian(theta), rtol=1e-7)


@pytest.mark.parametrize("fit", [textbook.gauss_newton, textbook.levenberg_marquardt])
def test_a_fit_finds_a_background_of_exactly_zero(fit):
    theta = fit(decay, decay([50, 2, 0]), np.array([40.0, 1.5, 1]))
    assert theta == pytest.approx([50, 2, 0], abs=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("start", [[0.0, 1, 0], [5.0, 0.5, 30], [500.0, 8, 0]])
def test_damping_survives_a_column_of_zeros_and_wild_trials(start):
    theta = textbook.levenberg_marquardt(decay, decay([50, 2, 3]), np.array(start))
    assert theta == pytest.approx([50, 2, 3])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("fit", "start"),
    [(textbook.gauss_newton, [40.0, 1.5, 1]), (textbook.levenberg_marquardt, [200.0, 10, 1])],
)
def test_a_fit_ends_with_its_residuals_orthogonal_to_the_derivatives(fit, start, seed):
    y = decay([50, 2, 3]) + np.random.default_rng(seed).normal(size=40)
    theta = fit(decay, y, np.array(start))
    assert theta == pytest.approx([50, 2, 3], abs=2)
    assert exact_jacobian(theta).T @ (y - decay(theta)) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_poisson_fit_agrees_with_statsmodels_on_counts_with_empty_bins(seed):
    X = np.column_stack([np.ones(40), TIMES])
    y = np.random.default_rng(seed).poisson(np.exp(X @ [3, -0.6]))
    peer = sm.GLM(y, X, family=sm.families.Poisson()).fit(tol=1e-12)
    theta, covariance = textbook.poisson_fit(lambda t: np.exp(X @ t), y, np.array([2.5, -0.5]))
    assert 0 in y
    np.testing.assert_allclose(theta, peer.params, rtol=1e-7)
    np.testing.assert_allclose(covariance, peer.cov_params(), rtol=1e-5)
