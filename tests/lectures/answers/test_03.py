"""The answers to lecture 03's questions, and the numbers in their replies."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_sample_image

import lecturelib as ll

ANGLES = np.linspace(0, np.pi, 3601)
UNIT_VECTORS = np.array([np.cos(ANGLES), np.sin(ANGLES)])


def rms(values, axis=None):
    return np.sqrt(np.mean(values**2, axis=axis))


@pytest.fixture(scope="module")
def camera():
    """The lecture's sharp picture, its blur, and noise of one grey level."""
    photo = load_sample_image("china.jpg")[20:340, 20:340].mean(axis=2)
    sharp = photo.reshape(160, 2, 160, 2).mean(axis=(1, 3))
    bell = np.exp(-((np.subtract.outer(np.arange(160), np.arange(160)) / 2) ** 2) / 2)
    noise = np.random.default_rng(1).standard_normal(sharp.shape)
    return sharp, bell / bell.sum(axis=1, keepdims=True), noise


def test_q_shear_stretch():
    shear = np.array([[1, 0], [1.5, 1]])
    lengths = np.linalg.norm(shear @ UNIT_VECTORS, axis=0)
    assert [lengths.max(), lengths.min()] == approx([2, 0.5], abs=1e-4)
    assert np.tan(ANGLES[lengths.argmax()]) == approx(1 / 2, abs=1e-3)
    assert lengths[0] == approx(1.8, abs=0.05)
    assert np.linalg.norm(shear @ [1, 0] - [1, 0]) == approx(1.5)


def test_q_touchy_matrix():
    def worst_percentage(rows):
        lengths = np.linalg.norm(np.linalg.solve(rows, UNIT_VECTORS), axis=0)
        return 0.1 * lengths.max() / lengths.min()

    touchy = [[100, 100], [100, 101]]
    assert worst_percentage(touchy) == approx(40, rel=0.02)
    assert np.linalg.svd(touchy, compute_uv=False) == approx([200, 0.5], rel=0.01)
    others = [[0.001, 0], [0, 0.001]], [[1, 0], [0, 0.1]], [[500, 501], [501, -500]]
    assert list(map(worst_percentage, others)) == approx([0.1, 1, 0.1])


def test_q_doubled_column():
    X = np.outer([1.0, 2.0, 2.0], [1, 3])
    assert ll.textbook.pseudoinverse(X) @ (X @ [60, 0]) == approx([6, 18])
    options = np.array([[60, 0], [30, 10], [15, 15], [6, 18]])
    assert options @ [1, 3] == approx(60)
    assert np.linalg.norm(options, axis=1) == approx([60, 32, 21, 19], abs=0.5)


def test_q_quieter_camera(camera):
    sharp, blur, _ = camera
    U, sigma, _ = np.linalg.svd(blur)
    signal = rms(U.T @ blur @ sharp, axis=1)
    assert [np.sum(signal > noise) for noise in (1, 0.1, 1e-4)] == approx([64, 85, 125], abs=2)
    assert sigma[-1] == approx(6e-9, abs=5e-10)
    assert signal[63] / signal[-1] > 1e6


def test_q_digits_left():
    def digits(solve, kappa):
        rng, errors = np.random.default_rng(0), []
        for _ in range(9):
            U = np.linalg.qr(rng.standard_normal((100, 10))).Q
            V = np.linalg.qr(rng.standard_normal((10, 10))).Q
            X = (U * np.geomspace(1, 1 / kappa, 10)) @ V.T
            theta = rng.standard_normal(10)
            errors.append(rms(solve(X, X @ theta) - theta) / rms(theta))
        return -np.log10(np.median(errors))

    # The estimates are for the worst case, and a typical problem keeps about one digit more.
    assert 4 <= digits(ll.textbook.normal_equations, 1e6) < 6
    assert 10 <= digits(ll.textbook.least_squares_qr, 1e6) < 12
    assert digits(ll.textbook.normal_equations, 1e8) < 2


def test_q_rippled_photograph(camera):
    sharp, blur, noise = camera
    U, sigma, Vt = np.linalg.svd(blur)
    data = U.T @ (blur @ sharp + 4 * noise)

    def error(m, offset=0):
        return rms(Vt[:m].T @ ((data[:m] - offset) / sigma[:m, None]) - sharp)

    assert rms(data[55:], axis=1) == approx(4, rel=0.35)
    assert error(75) == approx(50, abs=5)
    assert round(error(55)) == 16
    assert min(error(160), error(75, offset=4)) > error(75)
    assert round(sigma[0] / sigma[74]) == 65
