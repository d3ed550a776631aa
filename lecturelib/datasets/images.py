"""Two pictures from matplotlib's sample data, which come with it, under its BSD-style licence."""

import gzip
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lecturelib.base.types import Array

KM_PER_DEGREE = 111.2  # of latitude


class Terrain(NamedTuple):
    """A height for each point of a grid, whose origin is its south-west corner."""

    east: Array  # km, one for each column
    north: Array  # km, one for each row
    height: Array  # m


def terrain() -> Terrain:
    """Return 30 km × 32 km of the hills round the Jacksboro fault, in Tennessee.

    The source is matplotlib's `jacksboro_fault_dem.npz`, which has a height every 3 seconds of arc.

    >>> terrain().height.shape
    (344, 403)
    """
    from matplotlib.cbook import get_sample_data  # too slow to load with the other data

    with np.load(str(get_sample_data("jacksboro_fault_dem.npz", asfileobj=False))) as file:
        height = file["elevation"][::-1].astype(float)  # the file begins in the north
        latitude = np.radians((file["ymin"] + file["ymax"]) / 2)
        east = np.arange(height.shape[1]) * file["dx"] * KM_PER_DEGREE * np.cos(latitude)
        north = np.arange(height.shape[0]) * file["dy"] * KM_PER_DEGREE
    return Terrain(east, north, height)


def mri_slice() -> Array:
    """Return a magnetic-resonance picture of a head, as 256 × 256 grey levels from 0 to 215.

    The source is matplotlib's `s1045.ima.gz`.

    >>> mri_slice().shape
    (256, 256)
    """
    from matplotlib.cbook import get_sample_data

    path = get_sample_data("s1045.ima.gz", asfileobj=False)
    pixels = np.frombuffer(gzip.decompress(Path(path).read_bytes()), ">u2")
    return pixels.reshape(256, 256).astype(float)
