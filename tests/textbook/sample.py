"""A small, well-conditioned regression problem."""

import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 4))
y = X @ [1, -2, 0, 0.5] + rng.normal(size=40)
