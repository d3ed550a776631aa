"""The types that the package shares."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Names = tuple[str, ...] | None
Seed = int | np.random.Generator

EPS = float(np.finfo(np.float64).eps)
