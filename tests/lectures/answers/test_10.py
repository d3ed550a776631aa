"""The answers to the questions of lecture 10."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

import lecturelib as ll
from lecturelib.textbook import log_loss, newton

CANCER = load_breast_cancer(as_frame=True)
Y, RADIUS = 1 - CANCER.target.to_numpy(), CANCER.data["mean radius"].to_numpy()
X = np.column_stack([np.ones(len(Y)), (RADIUS - RADIUS.mean()) / RADIUS.std()])


def test_q_risk_two_units_on():
    step = logit(0.25) - logit(0.1)
    assert np.exp(step) == pytest.approx(3)
    assert expit(logit(0.25) + 2 * step) == pytest.approx(0.75)


def test_q_huge_easy_tumour():
    for seed in range(10):
        few = np.random.default_rng(seed).choice(len(Y), 30, replace=False)
        before = RADIUS[few], Y[few]
        after = np.append(RADIUS[few], 2 * RADIUS[few].max()), np.append(Y[few], 1)
        assert ll.fit_ols(*after).coef < 0.75 * ll.fit_ols(*before).coef
        curves = [ll.fit_logistic(*rows, 0.01).predict_proba(RADIUS) for rows in (before, after)]
        assert curves[0] == pytest.approx(curves[1], abs=0.001)


def test_q_next_newton_step():
    path = newton(X, Y, steps=12)
    errors = np.linalg.norm(path - path[-1], axis=1)
    assert errors[4:7] == pytest.approx([0.06, 0.001, 5e-7], rel=0.4)


def test_q_slope_when_separated():
    x, y = np.array([-2, -1, -0.5, 0.5, 1, 2]), np.repeat([0, 1], 3)
    costs = [log_loss(slope * x, y) for slope in (0.1, 2, 4, 40, 80, 160)]
    assert np.all(np.diff(costs) < 0)
    assert expit(2 * 0.5) == pytest.approx(0.73, abs=0.005)


def test_q_default_in_metres():
    for millimetre, factor in (1, 2.8), (0.001, 1.0):
        slope = LogisticRegression().fit(millimetre * RADIUS[:, None], Y).coef_.item()
        assert np.exp(slope * millimetre) == pytest.approx(factor, abs=0.05)


def test_q_one_coefficient_runs_away():
    dented = CANCER.data["worst concave points"].to_numpy() > 0.2
    assert Y[dented].all()
    design = np.column_stack([X, dented])
    path = newton(design, Y, steps=20)
    assert path[-1] - path[-2] == pytest.approx([0, 0, 1], abs=1e-3)
    assert log_loss(design @ path[-1], Y) > 100
    penalised = newton(design, Y, steps=20, lam=1)
    assert penalised[-1] == pytest.approx(penalised[-2])
    standardised = np.column_stack([X, (dented - dented.mean()) / dented.std()])
    assert standardised @ newton(standardised, Y, steps=10)[-1] == pytest.approx(design @ path[10])
