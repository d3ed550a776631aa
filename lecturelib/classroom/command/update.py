"""Bring a student's folder up to date, without touching anything that they have edited."""

import glob
import itertools
import os
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.classroom.command.editions import (
    History,
    digest,
    fingerprint,
    read_record,
    record_text,
)
from lecturelib.classroom.folders import RECORD, course_files


@dataclass
class Changes:
    """What an update did, by file name."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    new_editions: dict[str, str] = field(default_factory=dict)  # of edited files, put beside them


def update(folder: Path, source: Path) -> Changes:
    """Add the files of `source` that `folder` lacks, and renew those that were not edited."""
    folder.mkdir(parents=True, exist_ok=True)
    record, changes = read_record(folder / RECORD), Changes()
    try:
        for name in course_files(source):
            content, history = (source / name).read_bytes(), record.setdefault(name, History())
            _deliver(folder / name, name, content, history, changes)
            history.add(name, content)
    finally:
        _write_whole(folder / RECORD, record_text(record))
    return changes


def _deliver(target: Path, name: str, content: bytes, history: History, changes: Changes) -> None:
    latest = fingerprint(name, content)
    as_given = {*history.fingerprints, latest}
    _sweep(target)
    if not os.path.lexists(target):
        _write_whole(target, content)
        changes.added.append(name)
    elif (found := _fingerprint_at(target)) in as_given:
        # A copy of the latest edition keeps the outputs that the student saved in it.
        stale = found != latest or history.digest != digest(content)
        if stale and _write_whole(target, content):
            changes.updated.append(name)
    else:
        changes.edited.append(name)
        if history.fingerprints[-1:] != [latest]:
            beside = _place_beside(target, as_given)
            _write_whole(beside, content)
            changes.new_editions[name] = beside.name


def _fingerprint_at(path: Path) -> str | None:
    """Return None for a link or a folder, which only the student can have put there."""
    ordinary = path.is_file() and not path.is_symlink()
    return fingerprint(path.name, path.read_bytes()) if ordinary else None


def _place_beside(target: Path, as_given: set[str]) -> Path:
    """Return the first name for a new edition that holds none of the student's work."""
    numbers = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    places = (target.with_stem(f"{target.stem} (new edition{number})") for number in numbers)
    return next(p for p in places if not os.path.lexists(p) or _fingerprint_at(p) in as_given)


def _sweep(target: Path) -> None:
    """Remove what a killed run left half written."""
    for partial in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*.part"):
        partial.unlink(missing_ok=True)


def _write_whole(target: Path, content: bytes) -> bool:
    """Write under another name and rename, so that no interruption leaves half a file.

    Return whether there was anything to change.
    """
    _sweep(target)
    if target.is_file() and target.read_bytes() == content:
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return True
