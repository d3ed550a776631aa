"""The records of linear fits: one fit, or one for each of many penalties."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_size
from lecturelib.base.new_rows import match_columns
from lecturelib.base.tables import Record, Table, format_cell
from lecturelib.base.types import Array, Names


@dataclass(frozen=True, repr=False, eq=False)
class LinearFit(Record):
    """A fitted model ŷ = intercept + X @ coef; `names` are the columns' names, or None."""

    title: str
    coef: Array
    intercept: float
    names: Names
    lam: float
    fit_intercept: bool
    notes: tuple[str, ...]  # cautions, shown below the table

    def predict(self, X: Any) -> Array:
        """Return one prediction per row of X, matching columns by name where they have one."""
        return match_columns(X, self.names, len(self.coef)) @ self.coef + self.intercept

    def table(self) -> Table:
        """Return the intercept and the coefficients as a table."""
        columns = {
            "term": term_labels(self.names, len(self.coef)),
            "coefficient": [self.intercept, *self.coef],
        }
        return Table.of(self.title, columns, self.notes)


@dataclass(frozen=True, repr=False, eq=False)
class Path(Record):
    """Fits along a range of penalties: `coefs[i]` and `intercepts[i]` belong to `lams[i]`."""

    method: str
    lams: Array
    coefs: Array
    intercepts: Array
    names: Names
    fit_intercept: bool
    notes: tuple[str, ...]

    def fit_at(self, i: int) -> LinearFit:
        """Return the fit that belongs to `lams[i]`."""
        return LinearFit(
            title=f"{self.method}, λ = {format_cell(self.lams[i])}",
            coef=self.coefs[i],
            intercept=float(self.intercepts[i]),
            names=self.names,
            lam=float(self.lams[i]),
            fit_intercept=self.fit_intercept,
            notes=self.notes,
        )

    def predict(self, X: Any) -> Array:
        """Return predictions of shape (k, n): like `coefs`, one row for each penalty."""
        return predict_each(X, self.coefs, self.intercepts, self.names)

    def table(self) -> Table:
        """Return the size of the coefficients at each penalty as a table."""
        columns = {
            "λ": self.lams,
            "non-zero": np.count_nonzero(self.coefs, axis=1),
            "‖θ‖₂": np.hypot.reduce(self.coefs, axis=1, initial=0),
            "intercept": self.intercepts,
        }
        return Table.of(f"{self.method} path", columns, self.notes)


@dataclass(frozen=True, repr=False, eq=False)
class LassoPath(Path):
    """A lasso path. `knots` are the λ where a column enters or leaves, falling to min(lams)."""

    knots: Array


def predict_each(X: Any, coefs: Array, intercepts: Array, names: Names) -> Array:
    """Return one row of predictions for each row of `coefs`."""
    rows = match_columns(X, names, coefs.shape[1])
    check_size("Predicting with every fit", len(coefs), len(rows))
    return coefs @ rows.T + intercepts[:, None]


def fitted_terms(fit: Any) -> tuple[tuple[str, ...], Array]:
    """Return the labels and the estimates of the intercept, if it was fitted, and of `coef`."""
    labels = term_labels(fit.names, len(fit.coef))
    # A curve has no intercept, and the result of a user's function need not say if it was fitted.
    if getattr(fit, "fit_intercept", hasattr(fit, "intercept")):
        return labels, np.append(fit.intercept, fit.coef)
    return labels[1:], np.array(fit.coef)


def term_labels(names: Names, p: int) -> tuple[str, ...]:
    """Return "intercept" and then the columns' names, or x1, x2, ... where they have none."""
    numbered = (f"x{j}" for j in range(1, p + 1))
    return "intercept", *(names or numbered)
