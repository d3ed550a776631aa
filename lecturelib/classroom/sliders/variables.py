"""Let a function see the notebook as it was when the function was made."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import matplotlib as mpl
from ipywidgets import Widget
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.transforms import TransformNode

from lecturelib.classroom.errors import inner_function
from lecturelib.classroom.sliders.restoring import standing_in

# These lead to the whole kernel, or to a great deal that holds no code of the notebook's.
DEAD_ENDS = (ModuleType, FrameType, Widget, FigureCanvasBase, TransformNode)
NEVER_COPIED = (*DEAD_ENDS, Artist)
PLAIN = {str, float, int, bool, type(None)}
FILLABLE = (list, dict, set)


class Variables:
    """The `values` for `draw`, the matplotlib settings, and all else that it or `figure` reads."""

    def __init__(self, figure: Figure, draw: Any, values: Mapping[str, Sequence[Any]]) -> None:
        self._draw = draw
        self._values = values
        self._notebook = getattr(inner_function(draw), "__globals__", {})
        self._style = {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}
        self._named: dict[str, Any] = {}
        self._enclosed: list[tuple[object, str, Any]] = []  # closures and default arguments
        met: dict[int, Any] = {id(self._notebook): self._notebook}
        self._reach([figure], met, by_name=False)
        self._copies = met.copy()  # by id; what the figure itself holds must stand for itself
        self._reach([draw, values, *self._named.values()], met, by_name=True)
        self._copies |= {id(item): item for item in met.values() if isinstance(item, NEVER_COPIED)}
        self._lengths = [(item, len(item)) for item in met.values() if type(item) in FILLABLE]

    def call(self, position: Sequence[int]) -> None:
        """Call the function, with the value at the given index for each argument."""
        arguments = zip(self._values.items(), position, strict=True)
        self._draw(**{name: values[index] for (name, values), index in arguments})

    def detach(self) -> None:
        """Use copies from now on, which no later cell can change in place."""
        # What the function has filled by now, such as a cache, is its own and stays shared.
        self._copies |= {id(item): item for item, length in self._lengths if len(item) != length}
        self._draw = self._copy(self._draw)  # a partial or a method holds data too
        self._values = self._copy(self._values)
        self._named = {name: self._copy(value) for name, value in self._named.items()}
        self._enclosed = [(owner, name, self._copy(value)) for owner, name, value in self._enclosed]

    def _copy(self, value: Any) -> Any:
        """Return the one copy of `value`, or itself if it allows none, as an open file does not."""
        copies = self._copies.copy()  # a copy that fails must leave no pieces behind
        with suppress(Exception):
            value = deepcopy(value, copies)
            self._copies = copies
        return value

    @contextmanager
    def as_they_were(self) -> Iterator[None]:
        """Bind the names to their old values, and on leaving to their present ones."""
        style: Any = {k: v for k, v in self._style.items() if mpl.rcParams[k] is not v}
        with ExitStack() as stack:
            stack.enter_context(standing_in((self._notebook, self._named)))
            for owner, name, value in self._enclosed:
                stack.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
            if style:
                stack.enter_context(mpl.rc_context(style))
            yield

    def _reach(self, waiting: list[Any], met: dict[int, Any], by_name: bool) -> None:
        """Follow every reference, and if `by_name` also the globals of the notebook's own code."""
        while waiting:
            item = waiting.pop()
            if type(item) in PLAIN or id(item) in met:
                continue
            met[id(item)] = item
            if type(item) is FunctionType:
                waiting += [item.__closure__, item.__defaults__, item.__kwdefaults__, vars(item)]
                if item.__globals__ is self._notebook:
                    named = self._keep(item)
                    if by_name:
                        waiting += named
            elif issubclass(type(item), type) and item.__module__ != self._notebook.get("__name__"):
                continue  # a library's class
            elif not issubclass(type(item), DEAD_ENDS):
                waiting += gc.get_referents(item)

    def _keep(self, function: FunctionType) -> list[Any]:
        """Note what one of the notebook's functions reads from outside, and return its globals."""
        cells = function.__closure__ or ()
        places: list[tuple[object, str]] = [(cell, "cell_contents") for cell in cells]
        places += [(function, "__defaults__"), (function, "__kwdefaults__")]
        for owner, name in places:
            with suppress(ValueError):  # an empty cell
                self._enclosed.append((owner, name, getattr(owner, name)))
        names = _names(function.__code__) & self._notebook.keys()
        self._named |= {name: self._notebook[name] for name in names}
        return [self._notebook[name] for name in names]


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
