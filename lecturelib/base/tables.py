"""Results that display as small tables, in text or in HTML."""

import html
import math
import re
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

WIDTH = 90  # of a note
SMALLEST_P = 1e-300  # below this, a p-value underflows
MAX_ROWS = 24  # a longer table shows only its two ends
FIRST_ROWS, LAST_ROWS = 8, 4
PLAIN = {"λ": "lambda", "θ": "theta", "χ": "chi", "σ": "sigma", "‖": "|", "·": "*"}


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

    @classmethod
    def of(cls, title: str, columns: Mapping[str, Any], notes: Sequence[str] = ()) -> "Table":
        """Build a table from its named columns."""
        return cls(title, list(columns), list(zip(*columns.values(), strict=True)), notes)

    def _cells(self) -> list[list[str]]:
        rows = list(self.rows)
        if len(rows) > MAX_ROWS:
            hidden = len(rows) - FIRST_ROWS - LAST_ROWS
            gap = [f"… {hidden} more"] + ["…"] * (len(self.header) - 1)
            rows = [*rows[:FIRST_ROWS], gap, *rows[-LAST_ROWS:]]
        return [[format_cell(cell) for cell in row] for row in [self.header, *rows]]

    def __repr__(self) -> str:
        cells = [list(map(_printable, row)) for row in self._cells()]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [_text_row(row, widths) for row in cells]
        notes = [textwrap.fill(note, WIDTH) for note in self.notes]
        return "\n".join([_printable(self.title), *lines, *map(_printable, notes)])

    def _repr_html_(self) -> str:
        header, *rows = self._cells()
        body = "".join(_html_row("td", row) for row in rows)
        title = "<br/>".join(map(_escape, self.title.split("\n")))
        notes = "".join(f"<p>{_escape(note)}</p>" for note in self.notes)
        return (
            f"<p><strong>{title}</strong></p>"
            f"<table><thead>{_html_row('th', header)}</thead><tbody>{body}</tbody></table>{notes}"
        )


class Record:
    """A result that displays as its table. Decorate subclasses with `repr=False` to keep that.

    Its arrays are read-only, since what it works out later rests on them.
    """

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    def __setstate__(self, fields: dict[str, Any]) -> None:  # copying and pickling call this too
        vars(self).update(fields)
        for value in fields.values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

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


class PValue(float):
    """A probability, which a table never shows as exactly zero."""


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """Return a view that cannot be written to."""
    view = values.view()
    view.setflags(write=False)
    return view


def format_p(p: float) -> str:
    """Return a p-value in brackets, to follow its statistic, or nothing if there is none."""
    if math.isnan(p):
        return ""
    return f" (p < {SMALLEST_P})" if p < SMALLEST_P else f" (p = {p:.2g})"


def format_cell(cell: Any) -> str:
    """Round a float to four significant digits; anything else is shown as it is."""
    if isinstance(cell, PValue) and cell < SMALLEST_P:
        return f"< {SMALLEST_P}"
    # Adding zero turns -0.0 into 0.0.
    return f"{cell + 0.0:.4g}" if isinstance(cell, float | np.floating) else str(cell)


def _printable(text: str) -> str:
    """Spell out the characters that the console lacks, as Windows' cp1252 lacks λ."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spell(character: str) -> str:
        if character.encode(encoding, "ignore"):
            return character
        plain = PLAIN.get(character) or unicodedata.normalize("NFKC", character)
        return plain.encode(encoding, "backslashreplace").decode(encoding)

    return "".join(map(spell, text))


def _escape(text: str) -> str:
    # A span round each $ and backslash stops Jupyter from typesetting the text as mathematics.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _text_row(cells: Sequence[str], widths: Sequence[int]) -> str:
    label = cells[0].ljust(widths[0])
    numbers = map(str.rjust, cells[1:], widths[1:])
    return "  ".join([label, *numbers])


def _html_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_escape(cell)}</{tag}>" for cell in cells) + "</tr>"
