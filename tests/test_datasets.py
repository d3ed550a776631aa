import numpy as np
import pytest

from lecturelib import datasets


def test_liquid_drop_coefficients():
    Z, N, A, B = datasets.binding_energies()[["Z", "N", "A", "B"]].to_numpy().T
    pairing = ((-1) ** Z + (-1) ** N) / 2 / np.sqrt(A)
    X = np.c_[A, -(A ** (2 / 3)), -Z * (Z - 1) / A ** (1 / 3), -((N - Z) ** 2) / A, pairing]
    theta = np.linalg.lstsq(X, B)[0]
    assert len(B) == 2877
    assert theta == pytest.approx([15.42, 16.83, 0.697, 22.56, 11.44], rel=4e-4)
    assert np.sqrt(np.mean((B - X @ theta) ** 2)) == pytest.approx(3.28, abs=0.005)


def test_nickel_62_is_the_most_tightly_bound():
    table = datasets.binding_energies()
    best = table.loc[(table.B / table.A).idxmax()]
    assert (best.element, best.A) == ("Ni", 62)
    assert pytest.approx(8.7946, abs=1e-4) == best.B / best.A


def test_franke_at_known_points_and_on_a_grid():
    assert datasets.franke([0, 0.5, 1], [0, 0.5, 1]) == pytest.approx(
        [0.76642059, 0.32576209, 0.03586959]
    )
    grid = np.linspace(0, 1, 101)
    surface = datasets.franke(grid[:, None], grid)
    assert np.unravel_index(surface.argmax(), surface.shape) == (21, 21)
    assert np.unravel_index(surface.argmin(), surface.shape) == (46, 78)


def test_functions_of_one_variable_take_small_integers():
    assert datasets.runge(np.array([0, 1, 100], np.int8)) == pytest.approx([1, 1 / 26, 1 / 250001])
    assert datasets.two_bumps(np.uint8([0, 2])) == pytest.approx([1.02747346, 1.51831564])
