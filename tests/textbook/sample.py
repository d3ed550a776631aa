"""A small, well-conditioned regression problem."""

import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 4))
y = X @ [1, -2, 0, 0.5] + rng.normal(size=40)


def measurements(seed):
    rng = np.random.default_rng(seed)
    X, sigma = rng.normal(size=(25, seed + 1)), rng.uniform(0.2, 3, 25)
    return X, X.sum(axis=1) + sigma * rng.standard_t(2, 25), sigma
