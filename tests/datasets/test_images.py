"""The pictures that come from matplotlib's sample data."""

import numpy as np
import pytest

from lecturelib.datasets import mri_slice, terrain


def test_the_terrain_is_in_kilometres_with_its_highest_hills_in_the_south():
    east, north, height = terrain()
    assert height.shape == (len(north), len(east))
    assert (height.min(), height.max()) == (236, 1076)
    # Three seconds of arc are a twentieth of a nautical mile, of 1.852 km.
    assert np.diff(north) == pytest.approx(1.852 / 20, rel=1e-3)
    assert np.diff(east) == pytest.approx(1.852 / 20 * np.cos(np.radians(36.59)), rel=1e-3)
    assert north[height.max(axis=1).argmax()] < 10


def test_the_scan_is_read_in_the_right_byte_order_and_can_be_changed():
    scan = mri_slice()
    assert (scan.min(), scan.max(), scan.dtype) == (0, 215, float)
    scan[:] = 0
    assert mri_slice().any()
