"""Polynomial design matrices."""

import itertools
import math
from collections import Counter
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_count, check_size
from lecturelib.base.fits import term_labels
from lecturelib.base.inputs import check_features
from lecturelib.base.types import Array

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MAX_DECADES = 300  # float64 runs from about 1e-308 to 1e308
WIDE = 5  # a typed list of rows seldom has more than this many columns for each row


def polynomial_features(x: Any, degree: int, *, as_frame: bool = False) -> Any:
    """Return the powers 1..degree of x as float64 columns, with no constant column.

    With several variables, one to a column of x, return every monomial of total degree
    1..degree. Lower degrees come first, so each design begins with those of lower degree.
    With `as_frame`, return a DataFrame with named terms and the row labels of x.

    >>> polynomial_features([2, 3], 3).tolist()
    [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    >>> polynomial_features([[2, 3]], 2).tolist()  # x, y, x², xy, y²
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    >>> list(polynomial_features({"x": [2], "y": [3]}, 2, as_frame=True))
    ['x', 'y', 'x²', 'x·y', 'y²']
    """
    values, names, _, index = check_features(x, "x")
    degree = check_count(degree, "degree")
    n, variables = values.shape
    _refuse_coordinates(x, n, variables)
    request = f"With {variables} column(s) in x, degree={degree}"
    check_size(request, n, count_monomials(variables, degree))
    _check_powers(values, degree)
    # A power is rounded once, a product at every factor.
    X = values ** np.arange(1.0, degree + 1) if variables == 1 else _monomials(values, degree)
    if not as_frame:
        return X
    import pandas as pd  # too slow to load with the package

    if names is None:
        names = ("x",) if variables == 1 else term_labels(None, variables)[1:]
    return pd.DataFrame(X, index=index, columns=_term_names(names, degree), copy=False)


def count_monomials(variables: int, degree: int) -> int:
    """Return the number of columns that `polynomial_features` gives."""
    return math.comb(variables + degree, degree) - 1


def _refuse_coordinates(x: Any, n: int, variables: int) -> None:
    """Refuse (x, y), which reads as two rows but almost surely means two columns."""
    if not isinstance(x, list | tuple) or min(n, variables) < 2:
        return
    typed_out = isinstance(x[0], list | tuple)  # then likely rows, unless they are long
    longest_row = WIDE * n if typed_out and isinstance(x, list) else n
    if variables > longest_row or (isinstance(x, tuple) and not typed_out):
        raise ValueError(
            f"x is a sequence of {n} sequences, which would be {n} rows of {variables} columns. "
            "If each is a coordinate, pass np.column_stack(x); if each is a row, np.array(x)."
        )


def _check_powers(values: Array, degree: int) -> None:
    """Refuse powers that would overflow or underflow."""
    sizes = np.abs(values).max(axis=0)
    decades = degree * np.log10(sizes[sizes > 0])
    if (np.abs(decades) > MAX_DECADES).any():
        fault = "large" if decades.max() > MAX_DECADES else "small"
        raise ValueError(
            f"x to the power degree={degree} is too {fault} for float64; "
            "lower the degree, or scale x to about [-1, 1]."
        )


def _monomials(values: Array, degree: int) -> Array:
    # groups[j] holds the monomials of the current degree whose first variable is j.
    groups = list(values.T[:, None, :])
    columns = groups.copy()
    for _ in range(degree - 1):
        groups = [variable * np.vstack(groups[j:]) for j, variable in enumerate(values.T)]
        columns += groups
    return np.vstack(columns).T


def _term_names(names: tuple[str, ...], degree: int) -> list[str]:
    def power(j: int, exponent: int) -> str:
        return names[j] + (str(exponent).translate(SUPERSCRIPTS) if exponent > 1 else "")

    return [
        "·".join(itertools.starmap(power, Counter(factors).items()))
        for total in range(1, degree + 1)
        for factors in itertools.combinations_with_replacement(range(len(names)), total)
    ]
