"""The answers to the questions of lecture 11, and its central example on other splits."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import StratifiedKFold, train_test_split

import lecturelib as ll

FEATURES, BENIGN = load_breast_cancer(return_X_y=True)


def held_out(seed):
    """The lecture's training labels, and their probabilities from radius and texture."""
    X, _, y, _ = train_test_split(
        FEATURES[:, :2], 1 - BENIGN, test_size=0.25, stratify=1 - BENIGN, random_state=seed
    )
    pi = np.empty(len(y))
    for train, rest in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
        pi[rest] = ll.fit_logistic(X[train], y[train]).predict_proba(X[rest])[:, 1]
    return y, pi


@pytest.mark.parametrize("seed", range(10))
def test_the_threshold_rule_saves_more_than_twice_its_error_on_any_split(seed):
    y, pi = held_out(seed)
    at_half, by_rule = (np.where(y == 1, 10 * (pi < t), pi >= t) for t in (0.5, 1 / 11))
    saving = at_half - by_rule
    assert saving.sum() > 2 * saving.std() * np.sqrt(len(y))


def test_q_threshold_from_costs():
    pi = np.linspace(0, 1, 10_001) ** 1.7
    assert pi.mean() == pytest.approx(0.37, abs=0.005)
    expected = {t: np.where(pi >= t, 1 - pi, 4 * pi).sum() for t in np.arange(100) / 100}
    assert min(expected, key=expected.get) == 0.2


def test_q_auc_of_shrunken_risks():
    y, pi = held_out(0)
    assert metrics.roc_auc_score(y, pi) == pytest.approx(0.94, abs=0.005)
    assert metrics.log_loss(y, pi) == pytest.approx(0.28, abs=0.005)
    assert metrics.roc_auc_score(y, pi / 10) == metrics.roc_auc_score(y, pi)
    assert metrics.log_loss(y, pi / 10) > 1


def test_q_alarm_for_rare_disease():
    for ill, share in (37_000, 0.87), (100, 0.01):
        true_alarms, false_alarms = 0.8 * ill, 0.07 * (100_000 - ill)
        assert true_alarms / (true_alarms + false_alarms) == pytest.approx(share, abs=0.005)


def test_q_wine_at_huge_penalty():
    X, kind = load_wine(return_X_y=True)
    typical = X[kind == 2].mean(axis=0, keepdims=True)
    assert np.bincount(kind).tolist() == [59, 71, 48]
    for lam, expected in (1e8, [0.33, 0.40, 0.27]), (0.1, [0, 0, 1]):
        given = ll.fit_logistic(X, kind, lam, standardize=True).predict_proba(typical)[0]
        assert given == pytest.approx(expected, abs=0.005)


def test_q_curve_below_diagonal():
    rng = np.random.default_rng(0)
    in_hospital, in_surgery = rng.random(40_000) < 0.5, rng.random(40_000) < 0.1
    readings = rng.normal(2.0 * in_hospital), rng.normal(2.0 * in_surgery)
    model = ll.fit_logistic(readings[0], in_hospital)
    given = model.predict_proba(readings[1])[:, 1]
    hospital_auc = metrics.roc_auc_score(in_hospital, readings[0])
    assert metrics.roc_auc_score(in_surgery, given) == pytest.approx(hospital_auc, abs=0.01)
    assert in_surgery[abs(given - 0.5) < 0.05].mean() == pytest.approx(0.1, abs=0.02)
    mended = expit(logit(given) - np.log(9))
    for low in 0, 0.25, 0.5, 0.75:
        rows = (low < mended) & (mended < low + 0.25)
        assert in_surgery[rows].mean() == pytest.approx(mended[rows].mean(), abs=0.03)
