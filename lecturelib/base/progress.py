"""A progress bar for work that turns out to be slow."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Item = TypeVar("Item")

DELAY = 2.0  # seconds of work before a bar appears


def progress(items: Iterable[Item], label: str) -> Iterator[Item]:
    """Yield the items. After `DELAY` seconds, show a text bar on stderr that clears at the end."""
    total = len(items) if isinstance(items, Sized) else None
    deadline = time.monotonic() + DELAY
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() >= deadline and done != total:
            from tqdm import tqdm  # quick work never pays for this import

            yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
            return
