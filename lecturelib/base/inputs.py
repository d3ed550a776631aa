"""Check a design matrix, and that the rows of the data belong together."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.arguments import check_range
from lecturelib.base.numbers import as_numbers, as_vector, column_name, is_categorical
from lecturelib.base.types import EPS, Array, Indices, Names

Columns = list[tuple[str, Any]]

FLOAT_WITH_EPS = {float(np.finfo(kind).eps): kind for kind in (np.float16, np.float32, np.float64)}


class Features(NamedTuple):
    """A checked design matrix."""

    values: Array  # (n, p); may be the caller's own array, so never write to it
    names: Names  # None where the input had none
    precision: Array  # (p,), the machine epsilon of the type that each column came in
    index: Any = None  # pandas' labels of the rows

    def take(self, rows: Indices) -> Array | dict[int, NDArray[Any]]:
        """Return these rows as input for a fit, with any coarser columns in their own type."""
        values = self.values.take(rows, axis=0)
        if (self.precision == EPS).all():
            return values
        return {j: values[:, j].astype(FLOAT_WITH_EPS[eps]) for j, eps in enumerate(self.precision)}


def check_features(X: Any, name: str = "X") -> Features:
    """Accept an array, list, Series, table or dict of columns; 1-D means one feature."""
    columns = named_columns(X)
    if columns is not None:
        return check_table(columns, name, row_labels(X))
    label = column_name(X)
    names = None if label is None else (label,)
    values = as_numbers(X, name)
    if values.ndim not in (1, 2):
        raise ValueError(
            f"{name} must have one row per observation and one column per feature, "
            f"but its shape is {values.shape}; reshape it to (n, p)."
        )
    values = values.reshape(len(values), -1)
    return Features(values, names, _precision(X, values), row_labels(X))


def check_data(X: Any, y: Any) -> tuple[Features, Array]:
    """Check a design matrix and its numeric targets, and that their rows belong together."""
    features, targets = check_features(X), as_vector(y, "y")
    check_same_rows(features, y)
    check_range(np.abs(targets).max(keepdims=True), "y")
    return features, targets


def check_same_rows(first: Any, second: Any, names: tuple[str, str] = ("X", "y")) -> None:
    """Refuse different numbers of rows, or pandas objects whose rows are labelled differently."""
    n, labels = _rows(first)
    other_n, other_labels = _rows(second)
    if n != other_n:
        raise ValueError(
            f"{names[0]} has {n} rows but {names[1]} has {other_n}; "
            "give both one row per observation."
        )
    if labels is None or other_labels is None or labels.equals(other_labels):
        return
    if not labels.astype(object).equals(other_labels.astype(object)):  # not just their types
        raise ValueError(
            f"The rows of {names[0]} and {names[1]} are labelled differently, as happens when "
            "only one is sorted or filtered. Pair them by label with .loc, or by position with "
            ".to_numpy()."
        )


def named_columns(X: Any) -> Columns | None:
    """Return the columns of a dict or of any library's table, or None if X is neither."""
    is_pandas = hasattr(X, "iloc") and X.ndim == 2
    if is_pandas and set(X.dtypes) == {np.dtype(float)}:  # far quicker than a Series for each
        return list(zip(map(str, X), X.to_numpy().T, strict=True))
    if is_pandas or isinstance(X, Mapping):
        # Unlike other tables, these have row labels, and names that may repeat or not be text.
        return [(str(label), column) for label, column in X.items()]
    if isinstance(X, np.ndarray) and X.dtype.names:
        return [(label, X[label]) for label in X.dtype.names]
    if isinstance(X, np.ndarray | Sequence):
        return None
    import narwhals  # too slow to load with the package

    table = narwhals.from_native(X, pass_through=True)
    if isinstance(table, narwhals.LazyFrame):
        raise TypeError("This table is lazy and holds no numbers yet; call .collect() on it.")
    if isinstance(table, narwhals.DataFrame):
        return [
            (column.name, column if is_categorical(column) else column.to_numpy())
            for column in table.iter_columns()
        ]
    return None


def _rows(data: Any) -> tuple[int, Any]:
    """Return the number of rows, and their pandas labels or None."""
    if isinstance(data, Features):
        return len(data.values), data.index
    if isinstance(data, Sized) and np.iterable(data):
        return len(data), row_labels(data)
    return len(np.atleast_1d(np.asarray(data))), None


def row_labels(data: Any) -> Any:
    """Return pandas' labels of the rows, or None."""
    return data.index if hasattr(data, "iloc") else None


def check_table(table: Columns, name: str, index: Any) -> Features:
    """Convert column by column, so that each keeps its precision and an error can name it."""
    if not table:
        raise ValueError(f"{name} has no columns; give it at least one feature.")
    names, columns = zip(*table, strict=True)
    titles = [f"column {label!r} of {name}" for label in names]
    vectors = list(map(as_vector, columns, titles))
    # Each column is compared with the first that has row labels, if any has.
    labelled = (j for j, column in enumerate(columns) if hasattr(column, "iloc"))
    first = next(labelled, 0)
    for column, title in zip(columns, titles, strict=True):
        check_same_rows(columns[first], column, (titles[first], title))
    precision = [_precision(given, v[:, None]) for given, v in zip(columns, vectors, strict=True)]
    index = row_labels(columns[first]) if index is None else index
    return Features(np.array(vectors).T, names, np.concatenate(precision), index)


def _precision(given: Any, values: Array) -> Array:
    """Return each column's relative rounding error; whole numbers that fit their type have none."""
    dtype = np.asarray(given).dtype
    if dtype.kind != "f" or dtype.itemsize >= 8:
        return np.full(values.shape[1], EPS)
    eps = float(np.finfo(dtype).eps)
    largest_exact = 2 / eps  # the type holds every whole number up to this
    exact = (values == values.round()) & (np.abs(values) <= largest_exact)
    return np.where(exact.all(axis=0), EPS, eps)
