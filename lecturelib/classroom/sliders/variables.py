"""Let a function see the notebook as it was when the function was made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import matplotlib as mpl
from ipywidgets import Widget
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.transforms import TransformNode

# These lead to the whole kernel, or to a great deal that holds no code of the notebook's.
DEAD_ENDS = (ModuleType, FrameType, Widget, FigureCanvasBase, TransformNode)


class Variables:
    """The matplotlib settings, and the variables of `notebook` that the `roots` can come to use.

    `held` has the ids of all that those lead to, short of looking inside an artist.
    """

    def __init__(self, notebook: dict[str, Any], *roots: object) -> None:
        self._notebook = notebook
        self._kept, _ = _reach(notebook, list(roots), DEAD_ENDS)
        _, self.held = _reach(notebook, [*roots, *self._kept.values()], (*DEAD_ENDS, Artist))
        self._style = {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}

    @contextmanager
    def as_they_were(self) -> Iterator[None]:
        """Bind the names to their old values, and on leaving to their present ones."""
        notebook = self._notebook
        present = {name: notebook[name] for name in self._kept if name in notebook}
        style: Any = {k: v for k, v in self._style.items() if mpl.rcParams[k] is not v}
        notebook.update(self._kept)
        try:
            with mpl.rc_context(style) if style else nullcontext():
                yield
        finally:
            for name in self._kept.keys() - present.keys():
                notebook.pop(name, None)
            notebook.update(present)


def _reach(
    notebook: dict[str, Any], waiting: list[Any], dead_ends: tuple[type, ...]
) -> tuple[dict[str, Any], set[int]]:
    """Follow every reference, through partials, dicts, objects and the notebook's own code.

    Return the variables which that code uses, and the ids of all the objects met.
    """
    used: dict[str, Any] = {}
    seen: dict[int, object] = {id(notebook): notebook}
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen[id(item)] = item
        if issubclass(type(item), dead_ends):
            continue
        if type(item) is FunctionType:
            waiting += [item.__closure__, item.__defaults__, item.__kwdefaults__, vars(item)]
            if item.__globals__ is notebook:
                found = {name: notebook[name] for name in _names(item.__code__) & notebook.keys()}
                used |= found
                waiting += found.values()
        elif not issubclass(type(item), type) or item.__module__ == notebook.get("__name__"):
            waiting += filter(gc.is_tracked, gc.get_referents(item))
    return used, set(seen)


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
