"""Say what is wrong with input that is not numbers, and how to mend it."""

import re
from decimal import Decimal
from numbers import Real
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

NUMBERS = (Real, Decimal, np.bool_)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_OR_TIME = re.compile(
    r"\d{1,2}([./-])\d{1,2}\1\d{2,4}\b"  # 31.12.2020, 12/31/20
    r"|\d{4}\.\d{1,2}\.\d"  # 2020.12.31, but not 1234.5 kg
    r"|\d{4}[/-](\d{1,2}(?!\d)|[QW]\d)|\d{1,2}/\d{4}$"  # 2020-12-31, 2020-Q4, 12/2020
    rf"|\d{{1,2}}:\d\d|(\d+[ .-]+)?{MONTH}[ .,-]+\d",  # 23:59, 31 Dec 2020, Dec 31
    re.IGNORECASE,
)
# Without a penalty the full set repeats the intercept. With one, a baseline changes the fit.
DUMMIES = (
    "pd.get_dummies(X, columns=[...]). Keep every dummy for a fit with a penalty; "
    "for one with an intercept and no penalty, add drop_first=True."
)


def place(*index: SupportsIndex) -> str:
    """Say in which row, and perhaps column, an entry is, as the end of a sentence."""
    words = [f"{axis} {i}" for axis, i in zip(("row", "column"), index, strict=False)]
    return f", first in {', '.join(words)} (counting from 0)" if words else ""


def refuse_non_numbers(raw: NDArray[Any], name: str) -> None:
    """Raise an error that says how to mend the first entry that is no real number."""
    for index, entry in np.ndenumerate(raw):
        if isinstance(entry, str | bytes):
            # One stray word turns a whole column of a CSV file into text, so show that word.
            words = (pair for pair in np.ndenumerate(raw) if not _reads_as_number(pair[1]))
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
        where = place(*index)
        raise TypeError(f"{name} holds {kind}, not real numbers: {str(entry)!r}{where}. {mend}")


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
    if DATE_OR_TIME.match(text.strip()):
        return (
            "These look like dates or times. Read them by t = pd.to_datetime(column, format=...), "
            'with a format such as "%d.%m.%Y", and use numbers such as (t - t.min()).dt.days.'
        )
    if "−" in text and _reads_as_number(text.replace("−", "-").replace(",", ".")):
        return 'Its minus sign is typographic: use pd.to_numeric(column.str.replace("−", "-")).'
    if _reads_as_number(re.sub(r"[.,'\s]", "", text)):
        return (
            'Name its marks when you read the file: pd.read_csv(file, thousands=",") for 1,234.5, '
            'or decimal="," and thousands="." for 1.234,5.'
        )
    if re.search(r"(^|[\s$€£<>])-?\d", text):
        return (
            "Remove any unit or remark from the numbers, then convert them with pd.to_numeric. "
            f"If they are categories, use {DUMMIES}"
        )
    return (
        f"Turn categories into columns with {DUMMIES} "
        "If the text marks a gap, name it in pd.read_csv(file, na_values=...) and use dropna()."
    )
