"""Do the extra columns of a larger model explain more than chance would?"""

from dataclasses import dataclass

import numpy as np

from lecturelib.base.tables import PValue, Record, Table
from lecturelib.models.ols import OLSFit
from lecturelib.numerics.p_values import chi2_tail, f_test
from lecturelib.numerics.projections import is_within


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Record):
    """The test of `added` independent columns. With a known sigma, F is the fall in χ² for each."""

    title: str
    F: float
    p_value: float  # the chance of so large an F, if the smaller model is right
    added: int
    dof: int  # of the larger fit

    def table(self) -> Table:
        """Return the test as a table of one row."""
        header = ["columns added", "degrees of freedom", "F", "p-value"]
        return Table(self.title, header, [(self.added, self.dof, self.F, PValue(self.p_value))])


def compare(small: OLSFit, big: OLSFit) -> Comparison:
    """Test a `fit_ols` against a larger one, of the same rows, that can make all its curves.

    This is the F-test or, with a known `sigma`, the test of the fall in χ². It makes the same
    assumptions as `big.summary()`, so read the notes there.

    >>> from lecturelib import fit_ols, polynomial_features
    >>> x, y = [-2, -1, 0, 1, 2], [4, 2, 0, 0, 4]
    >>> round(compare(fit_ols(x, y), fit_ols(polynomial_features(x, 2), y)).F, 2)
    17.5
    """
    _check_nested(small, big)
    added = small.dof - big.dof
    left = big._misfit() ** 2  # the sum of squared residuals, or χ²
    fall = max(small._misfit() ** 2 - left, 0)
    if big.sigma is not None:
        title = f"Nested fits: χ² falls by {fall:.4g}"
        return Comparison(title, fall / added, chi2_tail(fall, added), added, big.dof)
    F, p_value = f_test(fall, added, left, big.dof)
    return Comparison("Nested fits: the F-test", F, p_value, added, big.dof)


def _check_nested(small: OLSFit, big: OLSFit) -> None:
    if not (isinstance(small, OLSFit) and isinstance(big, OLSFit)):
        raise TypeError(
            "compare takes two results of fit_ols. Compare penalised fits by cross-validation, "
            "and nested curves by the fall in their χ²."
        )
    pairs = zip((small._y, *small._noise), (big._y, *big._noise), strict=True)
    if not all(np.array_equal(np.asarray(first), np.asarray(second)) for first, second in pairs):
        raise ValueError(
            "compare needs two fits of the same rows, in the same order, with the same y and "
            "sigma. Drop the rows with gaps once, before both fits."
        )
    big._unit()  # refuses a fit that leaves nothing to estimate the noise from
    adds_columns = big.dof < small.dof
    fits_anything = big.dof == 0
    if not (adds_columns and (fits_anything or is_within(small._basis(), big._basis()))):
        raise ValueError(
            "These fits are not nested. In compare(small, big), big must have all the columns of "
            "small and at least one that is new. Compare other models by cross-validation."
        )
