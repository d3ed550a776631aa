"""Match the columns of new rows to those that a model was fitted on."""

from collections import Counter
from typing import Any

import numpy as np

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

MAX_LISTED = 10  # missing columns that an error names


def match_columns(X: Any, names: Names, p: int) -> Array:
    """Return new rows with the p columns of a fit: by name if both have names, else in order.

    With more than one feature, a flat list, a Series or a dict of numbers is a single row.
    """
    return match_features(X, names, p).values


def match_features(X: Any, names: Names, p: int) -> Features:
    """Do as `match_columns`, and keep the labels of the rows."""
    features = _in_order(X, p) if names is None else _by_name(X, names)
    if features.values.shape[1] != p:
        raise ValueError(
            f"X has {features.values.shape[1]} column(s) but the model was fitted on {p}; "
            "build its features in the same way as for the fit."
        )
    return features


def _in_order(X: Any, p: int) -> Features:
    """Take the columns as they come."""
    features = check_features([X] if np.isscalar(X) else X)
    could_be_one_row = p > 1 and features.values.shape == (p, 1)
    if could_be_one_row and np.ndim(X) == 1 and named_columns(X) is None:
        return check_features(features.values.T)
    return features


def _by_name(X: Any, names: tuple[str, ...]) -> Features:
    """Pick the columns by their names, if they have any."""
    if _is_row_of_table(X, names):
        X = X.to_frame().T
    columns = named_columns(X) or _from_records(X, names)
    if columns is None and column_name(X) and isinstance(X.name, str):  # a named Series
        columns = [(X.name, X)]
    if columns is None:
        return _in_order(X, len(names))
    return check_table(_select(columns, names), "X", row_labels(X))


def _is_row_of_table(X: Any, names: tuple[str, ...]) -> bool:
    """Tell a Series such as `table.iloc[0]`, whose labels name the features, from a column."""
    if not hasattr(X, "iloc") or X.ndim != 1:
        return False
    if names[0] in X.index:
        return True
    return len(names) > 1 and (X.index.inferred_type == "string" or names[0] in map(str, X.index))


def _from_records(X: Any, names: tuple[str, ...]) -> Columns | None:
    """Return the named columns of rows that each carry those names, as from `itertuples()`."""
    if not isinstance(X, list | tuple):
        return None
    rows = [X] if hasattr(X, "_asdict") else X
    records = []
    for row in rows:
        fields: Any = row._asdict() if hasattr(row, "_asdict") else row
        if not hasattr(fields, "items"):
            return None
        record = {str(label): value for label, value in fields.items()}
        if not all(name in record for name in names):
            return None
        records.append(record)
    return [(name, [record[name] for record in records]) for name in names]


def _select(table: Columns, names: tuple[str, ...]) -> Columns:
    """Pick the named columns of a table, in the order of `names`."""
    labels = tuple(label for label, _ in table)
    if labels == names:
        return table
    columns = dict(table)
    if missing := [name for name in names if name not in columns]:
        raise ValueError(
            f"X is missing the column(s) {missing[:MAX_LISTED]} that the model was fitted on. "
            "Build it as for the fit, with the same names. If they are dummies, give both tables "
            "the same categories before pd.get_dummies: "
            "new[c] = pd.Categorical(new[c], sorted(old[c].unique())). "
            "Columns of zeros in their place can predict for the wrong category."
        )
    counts = Counter(labels) | Counter(names)  # the larger of the two counts
    if repeated := [name for name in names if counts[name] > 1]:
        raise ValueError(f"Several columns are named {repeated[0]!r}; give each its own name.")
    return [(name, columns[name]) for name in names]
