"""The one place that checks input and turns it into float64 arrays."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Names = tuple[str, ...] | None
Seed = int | np.random.Generator

NUMBERS = (Real, Decimal, np.bool_)
EPS = float(np.finfo(np.float64).eps)
MAX_ENTRIES = 250_000_000  # 2 GB of float64; the largest array in the lectures has 16 million


class Features(NamedTuple):
    """A checked design matrix."""

    values: Array  # (n, p); may be the caller's own array, so never write to it
    names: Names  # None where the input had none
    precision: Array  # (p,), the machine epsilon of the type that each column came in
    index: Any = None  # pandas' labels of the rows


def check_features(X: Any, name: str = "X") -> Features:
    """Accept an array, list, Series, DataFrame or dict of columns; 1-D means one feature."""
    if _is_table(X):
        return _check_table(X, name)
    label = getattr(X, "name", None)
    names = None if label is None else (str(label),)
    values = as_numbers(X, name)
    if values.ndim not in (1, 2):
        raise ValueError(
            f"{name} must have one row per observation and one column per feature, "
            f"but its shape is {values.shape}; reshape it to (n, p)."
        )
    values = values.reshape(len(values), -1)
    return Features(values, names, _precision(X, values), _rows(X)[1])


def check_data(X: Any, y: Any) -> tuple[Features, Array]:
    """Check a design matrix and its numeric targets, and that their rows belong together."""
    features, targets = check_features(X), as_vector(y, "y")
    check_same_rows(features, y)
    check_range(np.abs(targets).max(keepdims=True), "y")
    return features, targets


def check_sigma(sigma: Any, features: Features, y: Any = None) -> Array:
    """Return one positive error bar for each row, from one number or a column of them."""
    values = as_vector(sigma, "sigma")
    if np.ndim(sigma):
        check_same_rows(features, sigma, ("X", "sigma"))
        if y is not None:
            check_same_rows(y, sigma, ("y", "sigma"))
    if (bad := np.flatnonzero(values <= 0)).size:
        raise ValueError(
            f"sigma must be positive, but it is {values[bad[0]]:g}"
            f"{_place(bad[:1]) if np.ndim(sigma) else ''}. It is the standard deviation of y: "
            "give each measurement its real error bar, or leave out the rows that have none."
        )
    check_range(values, "sigma")
    return np.broadcast_to(values, len(features.values)).copy()


def check_same_rows(first: Any, second: Any, names: tuple[str, str] = ("X", "y")) -> None:
    """Refuse different numbers of rows, or pandas objects whose rows are labelled differently."""
    (n, labels), (other_n, other_labels) = _rows(first), _rows(second)
    if n != other_n:
        raise ValueError(
            f"{names[0]} has {n} rows but {names[1]} has {other_n}; "
            "give both one row per observation."
        )
    if labels is not None and other_labels is not None and not labels.equals(other_labels):
        raise ValueError(
            f"The rows of {names[0]} and {names[1]} are labelled differently, as happens when "
            "only one is sorted or filtered. Pair them by label with .loc, or by position with "
            ".to_numpy()."
        )


def match_columns(X: Any, names: Names, p: int) -> Array:
    """Return new rows with the p columns of a fit: by name if both have names, else in order.

    With more than one feature, a flat list, a Series or a dict of numbers is a single row.
    """
    if names is not None and hasattr(X, "iloc") and X.ndim == 1:
        labelled = p > 1 and (X.index.inferred_type == "string" or names[0] in map(str, X.index))
        if labelled or names[0] in X.index:
            X = X.to_frame().T  # a row, such as table.iloc[0]
        elif isinstance(X.name, str):
            X = X.to_frame()
    if names is not None and _is_table(X):
        X = _select(X, names)
    values = check_features([X] if np.isscalar(X) else X).values
    if p > 1 and values.shape == (p, 1) and not _is_table(X) and np.ndim(X) == 1:
        values = values.T
    if values.shape[1] != p:
        raise ValueError(
            f"X has {values.shape[1]} column(s) but the model was fitted on {p}; "
            "build its features in the same way as for the fit."
        )
    return values


def as_numbers(values: Any, name: str) -> Array:
    """Convert to a float64 array of any shape that is not empty and holds only finite numbers."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; convert it with .toarray().")
    label = getattr(values, "name", None)
    if label is not None and not name.startswith("column"):
        name = f"column {str(label)!r} of {name}"
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length; make them equal.") from None
    if raw.size == 0:
        raise ValueError(
            f"{name} is empty (shape {raw.shape}): it has no rows or no columns. If dropna() took "
            'every row, first remove blank columns with table.dropna(axis=1, how="all").'
        )
    if raw.dtype == object and all(issubclass(t, NUMBERS) for t in set(map(type, raw.flat))):
        raw = raw.astype(np.float64)
    check_complete(values if np.ma.isMaskedArray(values) else raw, name)
    if raw.dtype.kind not in "biuf":
        _refuse_non_numbers(raw, name)
    if raw.dtype.kind in "iu" and raw.ndim:
        _check_digits(raw, name)
    return raw.astype(np.float64, copy=False)


def as_vector(values: Any, name: str) -> Array:
    """Convert to one finite number per row; a single column counts as a vector."""
    numbers = as_numbers(values, name)
    if numbers.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} must be a single column, but its shape is {numbers.shape}. "
            "Pick one column or row, or flatten a grid with .ravel()."
        )
    return numbers.reshape(-1)


def check_complete(values: Any, name: str) -> None:
    """Refuse missing, masked and infinite entries, among numbers or among text labels."""
    raw = np.asarray(values)
    if np.ma.is_masked(values):
        bad = np.ma.getmaskarray(values)
    elif raw.dtype.kind == "f":
        bad = ~np.isfinite(raw)
    elif raw.dtype.kind == "O":
        bad = np.vectorize(_is_missing, otypes=[bool])(raw)
    else:
        return
    if bad.any():
        raise ValueError(
            f"{name} has {bad.sum()} missing (NaN, masked) or infinite value(s)"
            f"{_place(np.argwhere(bad)[0])}. Drop those rows from X and y together, as "
            "table.dropna() does for missing values, or fill them in."
        )


def check_lams(lams: Any, name: str = "lams") -> Array:
    """Return penalties as a new vector, in the order given."""
    try:
        penalties = as_vector(lams, name).copy()
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be finite, numeric and ≥ 0, not {lams!r}.") from None
    if penalties.min() < 0:
        raise ValueError(f"{name} must be ≥ 0, not {penalties.min():g}.")
    return penalties


def check_lam(lam: Any) -> float:
    """Return one penalty, which is finite and not negative."""
    penalties = check_lams(lam, "lam")
    if len(penalties) != 1:
        raise ValueError("lam must be one number; ridge_path and lasso_path take several.")
    return float(penalties[0])


def check_level(level: float) -> None:
    """Refuse a confidence level that is no fraction."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}.")


def check_count(count: Any, name: str, minimum: int = 1) -> int:
    """Return a whole number, such as a degree or a number of folds; 3.0 counts as 3."""
    if isinstance(count, bool) or not isinstance(count, Real):
        raise TypeError(f"{name} must be a whole number, not {count!r}.")
    if not (isinstance(count, Integral) or float(count).is_integer()) or count < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {count}.")
    return int(math.floor(count))


def check_range(sizes: Array, name: str, decades: int = 100) -> None:
    """Refuse data so far from 1 in size that their products would overflow or underflow."""
    within = (sizes == 0) | ((sizes > 0.1 ** (decades + 1)) & (sizes < 10.0 ** (decades + 1)))
    if not within.all():
        raise ValueError(
            f"{name} has values of size {sizes[~within][0]:.0e}, and this fit needs sizes from "
            f"1e-{decades} to 1e+{decades}. Change the units so that they are nearer to 1."
        )


def check_size(request: str, *shape: int) -> None:
    """Refuse to build an array of this shape if it is huge; `request` names the argument."""
    if math.prod(map(int, shape)) > MAX_ENTRIES:
        raise ValueError(
            f"{request} needs an array of {' × '.join(f'{size:,}' for size in shape)} numbers, "
            f"and the limit is {MAX_ENTRIES:,}. Ask for less."
        )


def _rows(data: Any) -> tuple[int, Any]:
    """Return the number of rows, and their pandas labels or None."""
    if isinstance(data, Features):
        return len(data.values), data.index
    is_single = not np.iterable(data)
    return 1 if is_single else len(data), data.index if hasattr(data, "iloc") else None


def _is_table(X: Any) -> bool:
    return isinstance(X, Mapping) or (hasattr(X, "iloc") and X.ndim == 2)


def _check_table(table: Any, name: str) -> Features:
    """Convert column by column, so that each keeps its precision and an error can name it."""
    names = tuple(str(label) for label in table)
    if not names:
        raise ValueError(f"{name} has no columns; give it at least one feature.")
    columns = [column for _, column in table.items()]
    titles = [f"column {label!r} of {name}" for label in names]
    vectors = list(map(as_vector, columns, titles))
    for column, title in zip(columns, titles, strict=True):
        check_same_rows(columns[0], column, (titles[0], title))
    precision = [_precision(given, v[:, None]) for given, v in zip(columns, vectors, strict=True)]
    return Features(np.array(vectors).T, names, np.concatenate(precision), _rows(columns[0])[1])


def _check_digits(integers: NDArray[Any], name: str) -> None:
    """Refuse a column of integers whose differences float64 would round away."""
    low, high = integers.min(axis=0), integers.max(axis=0)
    size = np.abs(1.0 * high)
    if np.any((size > 2**53) & (high > low) & (1.0 * high - low < 1e-10 * size)):
        raise ValueError(
            f"{name} holds integers that differ only in their last digits, which float64 cannot "
            "keep. Subtract a typical value from them first."
        )


def _precision(given: Any, values: Array) -> Array:
    """Return each column's relative rounding error; whole numbers that fit their type have none."""
    dtype = np.asarray(given).dtype
    if dtype.kind != "f" or dtype.itemsize >= 8:
        return np.full(values.shape[1], EPS)
    eps = float(np.finfo(dtype).eps)
    exact = ((values == values.round()) & (np.abs(values) <= 2 / eps)).all(axis=0)
    return np.where(exact, EPS, eps)


def _select(table: Any, names: tuple[str, ...]) -> Any:
    """Pick the named columns of a table, in the order of `names`."""
    labels = tuple(str(label) for label in table)
    if labels == names:
        return table
    columns = dict(zip(labels, (column for _, column in table.items()), strict=True))
    if missing := [name for name in names if name not in columns]:
        raise ValueError(
            f"X is missing the column(s) {missing[:10]} that the model was fitted on. Add or "
            "rename them, or pass X.to_numpy() to match columns by position."
        )
    if repeated := [name for name in names if max(labels.count(name), names.count(name)) > 1]:
        raise ValueError(f"Several columns are named {repeated[0]!r}; give each its own name.")
    return {name: columns[name] for name in names}


def _is_missing(entry: Any) -> bool:
    # pandas' NA and NaT are recognised by name, so that pandas need not be imported.
    is_nan = isinstance(entry, float | np.floating) and math.isnan(entry)
    return is_nan or type(entry).__name__ in ("NoneType", "NAType", "NaTType")


def _place(index: NDArray[np.intp]) -> str:
    words = [f"{axis} {i}" for axis, i in zip(("row", "column"), index, strict=False)]
    return f", first in {', '.join(words)} (counting from 0)" if words else ""


def _refuse_non_numbers(raw: NDArray[Any], name: str) -> None:
    """Raise an error that says how to mend the first entry that is no real number."""
    for index, entry in np.ndenumerate(raw):
        if isinstance(entry, str | bytes):
            # One stray word turns a whole column of a CSV file into text, so show that word.
            words = ((i, e) for i, e in np.ndenumerate(raw) if not _reads_as_number(e))
            index, entry = next(words, (index, entry))
            kind, mend = "text", _mend_for_text(str(entry), name)
        elif isinstance(entry, complex | np.complexfloating):
            kind, mend = "complex numbers", "Use the real and imaginary parts as two columns."
        elif raw.dtype.kind in "mM" or hasattr(entry, "year") or hasattr(entry, "days"):
            kind, mend = "dates or times", "Convert them to numbers, such as (t - t.min()).dt.days."
        elif not isinstance(entry, NUMBERS):
            kind, mend = f"{type(entry).__name__} objects", "Pass numbers in an array or a table."
        else:
            continue
        place = _place(np.array(index))
        raise TypeError(f"{name} holds {kind}, not real numbers: {str(entry)!r}{place}. {mend}")


def _reads_as_number(entry: Any) -> bool:
    try:
        float(entry)
    except (TypeError, ValueError):
        return False
    return True


def _mend_for_text(text: str, name: str) -> str:
    if ";" in text or ";" in name:
        return 'Read a file with semicolons by pd.read_csv(file, sep=";", decimal=",").'
    if "\t" in text:
        return r'Read a file with tabs by pd.read_csv(file, sep="\t").'
    if _reads_as_number(text):
        return "Convert it with pd.to_numeric or .astype(float)."
    if _reads_as_number(text.replace(".", "").replace(",", "")):
        return 'Read the file with pd.read_csv(file, decimal=","), or thousands="," if that fits.'
    if re.search(r"(^|[\s$€£<>])-?\d", text):
        return (
            "Remove any unit or remark from the numbers, then convert them with pd.to_numeric. "
            "If they are categories, use pd.get_dummies(X, columns=[...], drop_first=True)."
        )
    return (
        "Turn categories into columns with pd.get_dummies(X, columns=[...], drop_first=True). "
        "If the text marks a gap, name it in pd.read_csv(file, na_values=...) and use dropna()."
    )
