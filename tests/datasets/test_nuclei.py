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
