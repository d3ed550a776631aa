"""The types in the signatures."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Solver = Callable[[Array, Array], Array]  # (X, y) -> θ
