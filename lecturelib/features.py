"""Polynomial design matrices."""

import math
from typing import Any

import numpy as np

from lecturelib.inputs import Array, check_count, check_features, check_size


def polynomial_features(x: Any, degree: int) -> Array:
    """Return the powers 1..degree of x as float64 columns, with no constant column.

    With several variables, one to a column of x, return every monomial of total degree
    1..degree. Lower degrees come first, so each design begins with those of lower degree.

    >>> polynomial_features([2, 3], 3).tolist()
    [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    >>> polynomial_features([[2, 3]], 2).tolist()  # x, y, x², xy, y²
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    """
    values = check_features(x, "x").values
    degree = check_count(degree, "degree")
    n, variables = values.shape
    request = f"With {variables} column(s) in x, degree={degree}"
    check_size(request, n, count_monomials(variables, degree))
    sizes = np.abs(values).max(axis=0)
    decades = degree * np.log10(sizes[sizes > 0])
    if (np.abs(decades) > 300).any():
        raise ValueError(
            f"x to the power degree={degree} is too {'large' if decades.max() > 300 else 'small'} "
            "for float64; lower the degree, or scale x to about [-1, 1]."
        )
    if variables == 1:  # a power is rounded once, a product at every factor
        return values ** np.arange(1.0, degree + 1)
    return _monomials(values, degree)


def count_monomials(variables: int, degree: int) -> int:
    """Return the number of columns that `polynomial_features` gives."""
    return math.comb(variables + degree, degree) - 1


def _monomials(values: Array, degree: int) -> Array:
    # groups[j] holds the monomials of the current degree whose first variable is j.
    groups = list(values.T[:, None, :])
    columns = groups.copy()
    for _ in range(degree - 1):
        groups = [variable * np.vstack(groups[j:]) for j, variable in enumerate(values.T)]
        columns += groups
    return np.vstack(columns).T
