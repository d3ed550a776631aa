"""Show a function's live source, so that no algorithm is typed twice."""

import inspect
from collections.abc import Callable

from IPython.display import display


def show_source(function: Callable[..., object]) -> None:
    """Display the source of `function`, without its decorators, as highlighted Python."""
    source = inspect.getsource(function)
    source = source[source.index(f"def {function.__name__}(") :]
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)
