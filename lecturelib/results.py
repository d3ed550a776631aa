"""Frozen records of results, which display as small tables."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lecturelib.inputs import Array, Names, check_size, match_columns

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 24  # a longer table shows its two ends


@dataclass(frozen=True, repr=False)
class Table:
    """A titled table that shows as text or HTML, with numbers rounded to four digits."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()  # sentences to show below it

    def to_frame(self) -> "pd.DataFrame":
        """Return every row, unrounded. A first column of text, such as terms, is the index."""
        import pandas as pd  # too slow to load with the package

        frame = pd.DataFrame(list(self.rows), columns=list(self.header))
        labelled = all(isinstance(row[0], str) for row in self.rows)
        return frame.set_index(self.header[0]) if labelled else frame

    def _cells(self) -> list[list[str]]:
        rows = list(self.rows)
        if len(rows) > MAX_ROWS:
            gap = [f"… {len(rows) - 12} more"] + ["…"] * (len(self.header) - 1)
            rows = [*rows[:8], gap, *rows[-4:]]
        return [[format_cell(cell) for cell in row] for row in [self.header, *rows]]

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in cells
        ]
        return "\n".join([self.title, *lines, *self.notes])

    def _repr_html_(self) -> str:
        header, *rows = self._cells()
        body = "".join(_html_row("td", row) for row in rows)
        return (
            f"<p><strong>{_escape(self.title)}</strong></p>"
            f"<table><thead>{_html_row('th', header)}</thead><tbody>{body}</tbody></table>"
        ) + "".join(f"<p>{_escape(note)}</p>" for note in self.notes)


class Record:
    """A result that displays as its table. Decorate subclasses with `repr=False` to keep that."""

    def table(self) -> Table:
        """Return the table that is shown for this result."""
        raise NotImplementedError

    def to_frame(self) -> "pd.DataFrame":
        """Return that table as a pandas DataFrame, whole and unrounded."""
        return self.table().to_frame()

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


@dataclass(frozen=True, repr=False, eq=False)
class LinearFit(Record):
    """A fitted model ŷ = intercept + X @ coef; `names` are the columns' names, or None."""

    title: str
    coef: Array
    intercept: float
    names: Names
    notes: tuple[str, ...] = field(default=(), kw_only=True)

    def predict(self, X: Any) -> Array:
        """Return one prediction per row of X, matching columns by name where they have one."""
        return match_columns(X, self.names, len(self.coef)) @ self.coef + self.intercept

    def table(self) -> Table:
        """Return the intercept and the coefficients as a table."""
        terms = term_labels(self.names, len(self.coef))
        rows = list(zip(terms, [self.intercept, *self.coef], strict=True))
        return Table(self.title, ["term", "coefficient"], rows, self.notes)


@dataclass(frozen=True, repr=False, eq=False)
class Path(Record):
    """Fits along a range of penalties: `coefs[i]` and `intercepts[i]` belong to `lams[i]`."""

    method: str
    lams: Array
    coefs: Array
    intercepts: Array
    names: Names

    def fit_at(self, i: int) -> LinearFit:
        """Return the fit that belongs to `lams[i]`."""
        title = f"{self.method}, λ = {format_cell(self.lams[i])}"
        return LinearFit(title, self.coefs[i], float(self.intercepts[i]), self.names)

    def predict(self, X: Any) -> Array:
        """Return predictions of shape (k, n): like `coefs`, one row for each penalty."""
        return predict_each(X, self.coefs, self.intercepts, self.names)

    def table(self) -> Table:
        """Return the size of the coefficients at each penalty as a table."""
        sizes = np.count_nonzero(self.coefs, axis=1), np.hypot.reduce(self.coefs, axis=1, initial=0)
        rows = list(zip(self.lams, *sizes, self.intercepts, strict=True))
        return Table(f"{self.method} path", ["λ", "non-zero", "‖θ‖₂", "intercept"], rows)


def predict_each(X: Any, coefs: Array, intercepts: Array, names: Names) -> Array:
    """Return one row of predictions for each row of `coefs`."""
    rows = match_columns(X, names, coefs.shape[1])
    check_size("Predicting with every fit", len(coefs), len(rows))
    return coefs @ rows.T + intercepts[:, None]


def term_labels(names: Names, p: int) -> tuple[str, ...]:
    """Return "intercept" and then the columns' names, or x1, x2, ... where they have none."""
    return "intercept", *(names or (f"x{j}" for j in range(1, p + 1)))


def format_cell(cell: Any) -> str:
    """Round a float to four significant digits; anything else is shown as it is."""
    # Adding zero turns -0.0 into 0.0.
    return f"{cell + 0.0:.4g}" if isinstance(cell, float | np.floating) else str(cell)


def _escape(text: str) -> str:
    # A span round each $ and backslash stops Jupyter from typesetting the text as mathematics.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _html_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_escape(cell)}</{tag}>" for cell in cells) + "</tr>"
