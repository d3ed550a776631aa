"""Run a student's function at full speed, and stop it if it would hold up Run All for ever."""

import copy
import ctypes
import sys
import threading
import traceback
import tracemalloc
from bdb import BdbQuit
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, TextIO

TIME_LIMIT = 10  # seconds for all the cases of one check
PRINT_LIMIT = 5000  # characters for all the cases of one check

_late_threads: set[int] = set()  # those whose check has passed its deadline


def outcomes(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Return what the function gives or raises on a copy of each case, which it may change."""
    results: list[Any] = []
    thread, tracer = threading.get_ident(), sys.gettrace()
    try:
        with (
            closing(_CutShort(sys.stdout)) as stdout,
            closing(_CutShort(sys.stderr)) as stderr,
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            _time_limit(thread),
        ):
            for case in cases:
                results.append(_outcome(function, copy.deepcopy(case)))
    except _TimeUp as error:
        late = TimeoutError(f"still running after {TIME_LIMIT} s. Does a loop never end?")
        unfinished = len(cases) - len(results)
        results += [late.with_traceback(error.__traceback__)] * unfinished
    finally:
        if thread in _late_threads:
            _late_threads.remove(thread)
            sys.settrace(tracer)
    return results


def megabytes_used(function: Callable[..., Any], case: tuple[Any, ...]) -> float:
    """Return the most that the function has allocated at once, in Python and in NumPy."""
    tracemalloc.start()
    try:
        tracemalloc.clear_traces()
        outcomes(function, [case])
        _, peak = tracemalloc.get_traced_memory()
        return peak / 1e6
    finally:
        tracemalloc.stop()


def collected(result: Any) -> Any:
    """Run a generator or other iterator to its end, so that its items can be compared."""
    return list(result) if isinstance(result, Iterator) else result


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    if threading.get_ident() in _late_threads:
        raise _TimeUp
    try:
        return collected(function(*arguments))
    except BdbQuit:
        raise
    except (Exception, SystemExit) as error:
        return error


class _TimeUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""

    def __del__(self) -> None:
        """If a bare `except:` has dropped this error, raise another before the next line."""
        stack = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        codes = [frame.f_code for frame in stack]
        if threading.get_ident() in _late_threads and _outcome.__code__ in codes:
            for frame in stack[1 : codes.index(_outcome.__code__)]:
                frame.f_trace = _stop
            sys.settrace(lambda *_: None)  # or the frames' own tracers would not be called


def _stop(frame: FrameType, event: str, _: object) -> None:
    if event == "line":
        raise _TimeUp


@contextmanager
def _time_limit(thread: int) -> Iterator[None]:
    """Raise _TimeUp in the thread at the deadline. A signal would reach only the main thread."""
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(TIME_LIMIT):
            if not _in_debugger(sys._current_frames()[thread]):
                _late_threads.add(thread)
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(_TimeUp))
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _in_debugger(frame: FrameType) -> bool:
    """Tell whether the thread waits at a breakpoint, of pdb or of JupyterLab's debugger."""
    modules = (above.f_globals.get("__name__") for above, _ in traceback.walk_stack(frame))
    return not {"pdb", "pydevd"}.isdisjoint(modules)


class _CutShort:
    """Stands in for a stream, and until it is closed lets only the first characters through."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._room: float = PRINT_LIMIT

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if len(text) <= self._room or _in_debugger(sys._getframe()):
            self._stream.write(text)
        elif self._room >= 0:
            self._stream.write(f"{text[: int(self._room)]}\n[The rest of the printing is cut.]\n")
        self._room -= len(text)
        return len(text)

    def close(self) -> None:
        self._room = float("inf")  # a logger made during the check keeps this stream
