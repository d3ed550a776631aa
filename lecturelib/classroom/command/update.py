"""Bring a student's folder up to date, without touching anything that they have edited."""

import contextlib
import glob
import itertools
import os
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.classroom.command.corrections import with_notice
from lecturelib.classroom.command.editions import (
    History,
    cells_of,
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
    failed: dict[str, str] = field(default_factory=dict)  # with the reason


def update(folder: Path, source: Path) -> Changes:
    """Add the files of `source` that `folder` lacks, and renew those that were not edited."""
    folder.mkdir(parents=True, exist_ok=True)
    names = course_files(source)
    record = read_record(folder / RECORD)
    changes = Changes()
    for name in names:
        history = record.setdefault(name, History([]))
        try:
            _deliver(folder / name, name, (source / name).read_bytes(), history, changes)
        except OSError as error:
            changes.failed[name] = error.strerror or str(error)
    try:
        _write_whole(folder / RECORD, record_text(record))
    except OSError as error:
        if not any(folder.glob("[!.]*")):  # there is nothing to open
            raise
        changes.failed[RECORD] = error.strerror or str(error)
    for name in [*names, RECORD]:
        _sweep(folder / name)
    return changes


def _deliver(target: Path, name: str, content: bytes, history: History, changes: Changes) -> None:
    latest = fingerprint(name, content)
    as_given = {*history.fingerprints, latest}
    if not os.path.lexists(target):
        _write_whole(target, content)
        history.seen_in_place(name, content)
        changes.added.append(name)
    elif (found := _read(target)) is not None and fingerprint(name, found) in as_given:
        history.seen_in_place(name, found)
        # A copy of the latest edition keeps the outputs that the student saved in it.
        has_own_outputs = fingerprint(name, found) == latest and digest(found) != history.digest
        if found != content and not has_own_outputs:
            _write_whole(target, content)
            history.seen_in_place(name, content)
            changes.updated.append(name)
    else:
        changes.edited.append(name)
        edited = cells_of(name, found or b"")
        origin = history.origin(edited, latest)
        from_an_old_tab = origin not in (None, latest) and history.beside != latest
        if history.fingerprints[-1:] != [latest] or from_an_old_tab:
            beside = _place_beside(target, as_given)
            if _fingerprint_at(beside) != latest:
                old_cells = set(history.cells.get(origin or "", "").split())
                _write_whole(beside, with_notice(name, content, edited, old_cells))
            history.beside = latest
            changes.new_editions[name] = beside.name
    history.add(name, content)


def _read(path: Path) -> bytes | None:
    """Return None for a link or a folder, which only the student can have put there."""
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _fingerprint_at(path: Path) -> str | None:
    return None if (content := _read(path)) is None else fingerprint(path.name, content)


def _place_beside(target: Path, as_given: set[str]) -> Path:
    """Return the first name for a new edition that holds none of the student's work."""
    numbers = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    places = (target.with_stem(f"{target.stem} (new edition{number})") for number in numbers)
    return next(p for p in places if not os.path.lexists(p) or _fingerprint_at(p) in as_given)


def _write_whole(target: Path, content: bytes) -> None:
    """Write under another name and rename, so that no interruption leaves half a file."""
    if _read(target) == content:
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = target.stat().st_mode if target.exists() else None
    partial = target.with_name(f".{target.name}.{uuid.uuid4().time_low}.part")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
        if mode is not None:
            target.chmod(mode)
    except OSError:
        if _read(target) != content:  # or else a second run has done the job
            raise
    finally:
        partial.unlink(missing_ok=True)


def _sweep(target: Path) -> None:
    """Remove what a killed run left half written. Done last, it costs a second run nothing."""
    for partial in target.parent.glob(f".{glob.escape(target.stem)}*.[0-9]*.part"):
        with contextlib.suppress(OSError):
            partial.unlink()
