"""The answers to the start page's questions."""

import numpy as np
import pytest

ANGLES = np.linspace(0, 2 * np.pi, 3601)
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])


def test_q_ready_columns():
    two = np.random.default_rng(0).normal(size=(50, 2))
    assert np.linalg.matrix_rank(np.column_stack([two, two.sum(axis=1)])) == 2


def test_q_ready_eigenvalues():
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    A = turn @ np.diag([4, 0.01]) @ turn.T
    lengths = np.linalg.norm(np.linalg.solve(A, DIRECTIONS), axis=0)
    assert (lengths.min(), lengths.max()) == pytest.approx((0.25, 100), rel=0.03)


def test_q_ready_gradient():
    theta_1, theta_2 = 1 + 1e-3 * DIRECTIONS
    steepest = DIRECTIONS[:, np.argmin((5 - theta_1 - 2 * theta_2) ** 2)]
    assert steepest == pytest.approx(np.array([1, 2]) / np.sqrt(5), abs=1e-3)


def test_q_ready_variance():
    a, b = np.random.default_rng(0).normal(0, [2, 4], (100_000, 2)).T
    assert np.std(1.5 * a - b) == pytest.approx(5, abs=0.05)


def test_q_ready_shapes():
    assert (np.ones(5) - np.ones((5, 1))).shape == (5, 5)
