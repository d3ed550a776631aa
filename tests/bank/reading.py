"""Read a variant as a student does: its printed numbers, its table and its picture."""

import re

import numpy as np

NUMBER = r"(?<![\w^{/.])-?\d+(?:,\d{3})*(?:\.\d+)?"  # but no subscript, power or denominator


class Page:
    """`numbers` are those of the prose, `rows` those of the table, and `drawn` the picture."""

    def __init__(self, variant):
        lines = [line.strip() for line in variant.text.replace("−", "-").splitlines()]
        self.prose = " ".join(line for line in lines if not line.startswith("|"))
        self.numbers = [float(word.replace(",", "")) for word in re.findall(NUMBER, self.prose)]
        self.cells = [line.split("|")[2:-1] for line in lines if line.startswith("| ")]
        rows = [[c for c in row if re.fullmatch(f" {NUMBER} ", c)] for row in self.cells]
        self.rows = [np.array(row, dtype=float) for row in rows if row]
        self.drawn = Recorder()
        if variant.picture:
            variant.picture(self.drawn)

    def marks(self, kind="plot", index=0):
        """Return the coordinates of one set of marks in the picture."""
        return [np.array(each, dtype=float) for each in self.drawn.calls[kind][index][0][:2]]

    def on_grid(self, kind="plot", index=0, steps=(1, 1)):
        """The same, where the text promises that they can be read off a grid."""
        marks = self.marks(kind, index)
        for values, step in zip(marks, steps, strict=True):
            assert np.allclose(values / step, np.rint(values / step))
        return marks


class Recorder:
    """Stands in for matplotlib's axes, and keeps what is drawn on them."""

    def __init__(self):
        self.calls = {}

    def __getattr__(self, kind):
        return lambda *given, **named: self.calls.setdefault(kind, []).append((given, named))
