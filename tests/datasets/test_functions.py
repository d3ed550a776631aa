import numpy as np
import pytest

from lecturelib import datasets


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
