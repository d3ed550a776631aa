import numpy as np
import pytest

from lecturelib import textbook


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ones", [True, False])
def test_refits_centre_on_the_fit_and_scatter_as_the_formula_says(seed, ones):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 4))  # so few rows that leaving out n / (n - p) would show
    if ones:
        X[:, 0] = 1
    y = 5 + rng.normal(size=12)
    theta = np.linalg.lstsq(X, y)[0]
    variance = np.var(y - X @ theta) * 12 / (12 - 4)
    errors = np.sqrt(variance * np.diag(np.linalg.inv(X.T @ X)))

    refits = textbook.residual_bootstrap(X, y, textbook.normal_equations, 2000, seed)

    assert refits.std(axis=0) == pytest.approx(errors, rel=0.07)
    assert np.all(np.abs(refits.mean(axis=0) - theta) < 4 * errors / np.sqrt(2000))
