"""Change dicts, lists, sets and arrays for a while, and put them back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np


@contextmanager
def standing_in(*changes: tuple[dict[str, Any], Mapping[str, Any]]) -> Iterator[None]:
    """Within this block, give each dict, such as an object's `vars`, the entries beside it."""
    own = [{key: store[key] for key in new if key in store} for store, new in changes]
    for store, new in changes:
        store.update(new)
    try:
        yield
    finally:
        for (store, new), old in zip(changes, own, strict=True):
            for key in new.keys() - old.keys():
                store.pop(key, None)
            store.update(old)


class Copies:
    """Some stores as they were when the copies were made.

    A frame leaves most stores alone. So they are compared all at once, by the addresses of their
    contents.
    """

    def __init__(self, stores: Sequence[Any]) -> None:
        self.stores = stores
        self._arrays = [store for store in stores if isinstance(store, np.ndarray)]
        self._containers = [store for store in stores if not isinstance(store, np.ndarray)]
        self._contents = [c.values() if isinstance(c, dict) else c for c in self._containers]
        self._addresses = self._read_addresses()
        self._bytes = self._read_bytes()
        # These also keep the contents alive, so that no address can pass to another object.
        self._copies = [container.copy() for container in self._containers]

    def differ(self) -> bool:
        """Tell whether any store has changed since it was copied."""
        return self._read_addresses() != self._addresses or self._read_bytes() != self._bytes

    def put_back(self) -> None:
        """Give each store the contents that were copied."""
        if not self.differ():
            return
        for container, copy in zip(self._containers, self._copies, strict=True):
            if isinstance(container, list):
                container[:] = copy
            else:
                container.clear()
                container.update(copy)
        for array, data in zip(self._arrays, self._bytes, strict=True):
            if array.tobytes() != data:
                array[...] = np.frombuffer(data, array.dtype).reshape(array.shape)

    def _read_addresses(self) -> tuple[list[int], bytes]:
        lengths = list(map(len, self._containers))
        contents = np.fromiter(chain.from_iterable(self._contents), object, sum(lengths))
        return lengths, contents.tobytes()  # an array of objects holds their addresses

    def _read_bytes(self) -> list[bytes]:
        return list(map(np.ndarray.tobytes, self._arrays))
