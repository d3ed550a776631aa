"""Show source code: a whole function, so that none is typed twice, or the line that failed."""

import inspect
import linecache
import traceback
from collections.abc import Callable

from IPython.display import display


def show_source(function: Callable[..., object]) -> None:
    """Display the source of `function`, without its decorators, as highlighted Python."""
    source = inspect.getsource(function)
    source = source[source.index(f"def {function.__name__}(") :]
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)


def source_file(function: object) -> str | None:
    """Return the name of the file or cell that defines `function`, if it is written in Python."""
    return getattr(getattr(function, "__code__", None), "co_filename", None)


def describe_error(error: BaseException, function: object) -> str:
    """Name an error, with the last line that it passed in the cell that defines `function`."""
    file, place = source_file(function), ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == file:
            place = f"\n  at line {number}: {linecache.getline(file, number).strip()}"
    return f"{type(error).__name__}: {error}{place}"
