"""Match the columns of new rows to those that a model was fitted on."""

from collections import Counter
from typing import Any

import numpy as np

from lecturelib.base.advice import missing_columns
from lecturelib.base.inputs import (
    Columns,
    Features,
    check_features,
    check_table,
    named_columns,
    row_labels,
)
from lecturelib.base.numbers import column_name
from lecturelib.base.types import Array, Names


def match_columns(X: Any, names: Names, p: int) -> Array:
    """Return new rows with the p columns of a fit: by name if both have names, else in order.

    With more than one feature, a flat list, a Series or a dict of numbers is a single row.
    """
    return match_features(X, names, p).values


def match_features(X: Any, names: Names, p: int) -> Features:
    """Do as `match_columns`, and keep the labels of the rows."""
    if names is not None and hasattr(X, "iloc") and X.ndim == 1:
        labelled = p > 1 and (X.index.inferred_type == "string" or names[0] in map(str, X.index))
        if labelled or names[0] in X.index:
            X = X.to_frame().T  # a row, such as table.iloc[0]
    columns = named_columns(X) or _from_records(X, names)
    if columns is None and names and column_name(X) and isinstance(X.name, str):
        columns = [(X.name, X)]
    if columns is not None:
        features = check_table(
            columns if names is None else _select(columns, names), "X", row_labels(X)
        )
    else:
        features = check_features([X] if np.isscalar(X) else X)
        if p > 1 and features.values.shape == (p, 1) and np.ndim(X) == 1:
            features = check_features(features.values.T)
    if features.values.shape[1] != p:
        raise ValueError(
            f"X has {features.values.shape[1]} column(s) but the model was fitted on {p}; "
            "build its features in the same way as for the fit."
        )
    return features


def _from_records(X: Any, names: Names) -> Columns | None:
    """Return the named columns of rows that each carry those names, as from `itertuples()`."""
    if names is None or not isinstance(X, list | tuple):
        return None
    records = []
    for row in [X] if hasattr(X, "_asdict") else X:
        fields: Any = row._asdict() if hasattr(row, "_asdict") else row
        if not hasattr(fields, "items"):
            return None
        records.append({str(label): value for label, value in fields.items()})
        if not records[-1].keys() >= set(names):
            return None
    return [(name, [record[name] for record in records]) for name in names]


def _select(table: Columns, names: tuple[str, ...]) -> Columns:
    """Pick the named columns of a table, in the order of `names`."""
    labels = tuple(label for label, _ in table)
    if labels == names:
        return table
    columns, counts = dict(table), Counter(labels) | Counter(names)
    if missing := [name for name in names if name not in columns]:
        raise ValueError(missing_columns(missing))
    if repeated := [name for name in names if counts[name] > 1]:
        raise ValueError(f"Several columns are named {repeated[0]!r}; give each its own name.")
    return [(name, columns[name]) for name in names]
