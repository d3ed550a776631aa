"""Say where in a reader's own function an error arose."""

import inspect
import linecache
import traceback
from functools import partial
from types import CodeType
from typing import Any


def inner_function(function: Any) -> Any:
    """Return the function that lies under a decorator, `partial` or `np.vectorize`."""
    inner = function.func if isinstance(function, partial) else function
    return inspect.unwrap(getattr(inner, "pyfunc", inner))


def code_of(function: Any) -> CodeType | None:
    """Return the code that a function runs."""
    return getattr(inner_function(function), "__code__", None)


def describe_error(error: BaseException, function: Any) -> str:
    """Name an error, with the last line that it passed in the cell that defines `function`."""
    code = code_of(function)
    place = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if code and frame.f_code.co_filename == code.co_filename:
            line = linecache.getline(code.co_filename, number).strip()
            place = f"\n  at line {number}: {line}"
    return f"{type(error).__name__}: {error}{place}"
