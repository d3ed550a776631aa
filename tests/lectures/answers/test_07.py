"""The answers to lecture 07's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx
from sklearn.datasets import load_diabetes

import lecturelib as ll

PATIENTS, _ = load_diabetes(return_X_y=True, scaled=False)
CENTRED = PATIENTS - PATIENTS.mean(axis=0)


def first_share(X):
    variances = np.linalg.svdvals(X) ** 2
    return variances[0] / variances.sum()


def first_loadings(X):
    return np.abs(np.linalg.svd(X, full_matrices=False).Vh[0])


def uncorrelated(n, p):
    raw = np.random.default_rng(0).standard_normal((n, p))
    return np.sqrt(n) * np.linalg.qr(raw - raw.mean(axis=0)).Q


def test_q_parabola_correlation():
    both_arms, one_arm = np.linspace(-2, 2, 41), np.linspace(0, 2, 41)
    assert np.corrcoef(both_arms, both_arms**2)[0, 1] == approx(0, abs=1e-12)
    assert np.corrcoef(one_arm, one_arm**2)[0, 1] == approx(0.97, abs=0.005)


def test_q_column_of_totals():
    X = uncorrelated(50, 10)
    correlation = np.corrcoef(np.column_stack([X, X.sum(axis=1)]), rowvar=False)
    assert np.abs(correlation - np.eye(11)).max() == approx(10**-0.5)


def test_q_age_in_months():
    age, total = 0, 4
    assert CENTRED.std(axis=0)[[age, total]].round().tolist() == [13, 35]
    assert first_loadings(CENTRED).argmax() == total
    assert first_loadings(CENTRED * [12, *[1] * 9])[age] > 0.99


def test_q_quiet_slope_error():
    y = np.random.default_rng(1).standard_normal(50)
    table = ll.fit_ols(uncorrelated(50, 2) * np.sqrt([4, 0.01]), y).summary()
    _, wide, quiet = table.upper - table.lower
    assert quiet / wide == approx(20)


def test_q_useless_components():
    rng, spreads = np.random.default_rng(0), np.array([1, 0.1])
    X, y = spreads * rng.standard_normal((4000, 40, 2)), rng.standard_normal((4000, 40, 1))

    def excess_error(kept):
        columns = X[..., kept]
        slopes = np.linalg.solve(columns.mT @ columns, columns.mT @ y)[..., 0]
        return np.mean(slopes**2 @ spreads[kept] ** 2)  # the true slopes are zero

    both = excess_error([0, 1])
    assert both - excess_error([0]) == approx(both - excess_error([1]), rel=0.15)


def test_q_one_component_explains_all():
    means, spreads = PATIENTS.mean(axis=0), PATIENTS.std(axis=0)
    assert first_loadings(PATIENTS) == approx(means / np.linalg.norm(means), abs=0.01)
    tables = PATIENTS, PATIENTS / spreads, CENTRED, CENTRED / spreads
    assert list(map(first_share, tables)) == approx([0.98, 0.98, 0.73, 0.40], abs=0.005)
    assert first_share(np.delete(PATIENTS, [5, 7], axis=1)) > 0.98
