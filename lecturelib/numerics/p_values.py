"""The F test and the χ² test."""

import math


def f_test(explained: float, added: int, left: float, dof: float) -> tuple[float, float]:
    """Return F and its p-value, for `added` columns that explain this much of a sum of squares."""
    from scipy.special import fdtrc  # too slow to load with the package

    if not (added and dof > 0 and explained + left > 0):
        return math.nan, math.nan
    F = max(explained, 0) / added / (left / dof) if left > 0 else math.inf
    return F, float(fdtrc(added, dof, F))


def chi2_tail(chi2: float, dof: int) -> float:
    """Return the chance of a χ² at least this large."""
    from scipy.special import chdtrc  # too slow to load with the package

    return float(chdtrc(dof, max(chi2, 0))) if dof > 0 else math.nan
