import numpy as np
import pandas as pd
import pytest

import lecturelib as ll
from tests.assessment.test_bootstrap import resamples


def noisy_curve(n, low=-3, high=3):
    rng = np.random.default_rng(n)
    x = rng.uniform(low, high, n)
    return x, np.sin(x) + 0.1 * rng.normal(size=n)


@pytest.mark.parametrize(
    ("x", "degrees"),
    [
        (noisy_curve(24)[0], range(1, 15)),
        (noisy_curve(8, -1, 1)[0], [20, 3, 7, 8]),
        (np.tile([0.0, 1.0, 2.0], 5), [1, 2, 3, 4]),
        (np.arange(2000.0, 2020.0), [1, 2, 3]),
        (1e-30 * noisy_curve(20)[0], [1, 2, 4]),
        (np.zeros(5), [1, 2]),
        (np.random.default_rng(0).random((25, 2)), [1, 2, 4, 5]),
    ],
)
def test_every_degree_equals_fit_ols_on_the_resample(x, degrees):
    y = noisy_curve(len(x))[1]
    result = ll.bias_variance(x, y, x, y, degree=degrees, B=25)
    for degree, predictions in zip(degrees, result.predictions, strict=True):
        X = ll.polynomial_features(x, degree)
        for rows, predicted in zip(resamples(len(x), 25), predictions, strict=True):
            expected = ll.fit_ols(X[rows], y[rows]).predict(X)
            assert np.abs(predicted - expected).max() < 1e-6 * np.abs(expected).max()


@pytest.mark.parametrize(("degree", "lam"), [(5, [1, 0, 1e-3]), ([4, 2], 0.5)])
def test_every_penalty_equals_fit_ridge_on_the_resample(degree, lam):
    x, y = noisy_curve(7)
    result = ll.bias_variance(x, y, x, np.sin(x), degree=degree, lam=lam, B=10)
    for i, (d, penalty) in enumerate(np.broadcast(degree, lam)):
        X = ll.polynomial_features(x, d)
        refits = ll.bootstrap(X, y, ll.fit_ridge, B=10, lam=penalty).predict(X)
        assert result.predictions[i] == pytest.approx(refits)
        assert result.error[i] == pytest.approx(np.mean((refits - np.sin(x)) ** 2))


@pytest.mark.parametrize("lam", [0, 1])
def test_split_of_the_sample_mean_has_a_closed_form(lam):
    x, y = noisy_curve(50)
    result = ll.bias_variance(x, y, [0, 1], [2, 3], degree=0, lam=lam, B=5000)
    assert result.variance == pytest.approx([y.var() / 50], rel=0.06)
    assert result.bias2 == pytest.approx([np.mean((y.mean() - [2, 3]) ** 2)], rel=0.01)
    assert result.table().rows == [(0, lam, *result.error, *result.bias2, *result.variance)]


def test_the_true_function_can_be_the_target():
    x, y = noisy_curve(30)
    by_function, by_values = (ll.bias_variance(x, y, x, f, degree=3) for f in (np.sin, np.sin(x)))
    assert by_function.bias2 == by_values.bias2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"B": 1}, "at least 2"),
        ({"B": 10**9}, "B=1000000000"),
        ({"degree": [1, 2], "lam": [1, 2]}, "one number for the other"),
        ({"degree": -1}, "degree"),
        ({"degree": 10**30}, "limit"),
        ({"lam": -1}, "lam"),
        ({"target": [1]}, "x_test has 2 rows but target has 1"),
        ({"x_test": pd.Series([1, 2]), "target": pd.Series([1, 2], [1, 0])}, "labelled"),
    ],
)
def test_refusals(changes, message):
    arguments = {"x": [1, 2, 3], "y": [1, 2, 4], "x_test": [1, 2], "target": [1, 2]}
    with pytest.raises(ValueError, match=message):
        ll.bias_variance(**arguments | changes)


def test_the_origin_of_x_does_not_matter_to_least_squares():
    x, y = np.arange(31.0), noisy_curve(31)[1]
    near, far = (ll.bias_variance(x + c, y, x + c, y, degree=[6, 8], B=20) for c in (0, 1990))
    assert far.error == pytest.approx(near.error)
