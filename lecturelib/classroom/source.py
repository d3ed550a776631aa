"""Show the source of a definition, so that none is typed twice."""

import ast
import inspect
import linecache
import textwrap
from typing import Any

from IPython.display import display


def show_source(definition: Any) -> None:
    """Display the source of a function or class, without its decorators, or of a module."""
    definition = inspect.unwrap(definition)
    if inspect.ismodule(definition) or definition.__name__ == "<lambda>":
        show_code(textwrap.dedent(inspect.getsource(definition)))
        return
    lines, start = inspect.findsource(_locatable(definition))
    named = [
        node
        for node in ast.walk(ast.parse("".join(lines)))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and node.name == definition.__name__
        and start < (node.end_lineno or 0)
    ]
    node = min(named, key=lambda node: node.lineno)
    show_code(textwrap.dedent("".join(lines[node.lineno - 1 : node.end_lineno])))


def show_code(source: str) -> None:
    """Display `source` as highlighted Python."""
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)


def _locatable(definition: Any) -> Any:
    """Python does not know which cell defined a class, but it does know that of its methods."""
    if inspect.isclass(definition) and definition.__module__ == "__main__":
        for method in filter(inspect.isfunction, vars(definition).values()):
            if linecache.getlines(method.__code__.co_filename):  # a generated one has no source
                return method
    return definition
