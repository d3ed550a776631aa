"""Bring a student's folder up to date, without touching anything that they have edited."""

import itertools
import os
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.classroom.command.corrections import with_notice
from lecturelib.classroom.command.editions import Edition
from lecturelib.classroom.command.files import read_plain, sweep, write_whole
from lecturelib.classroom.command.record import History, read_record, record_text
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
            latest = Edition(name, (source / name).read_bytes())
            _deliver(folder, name, latest, history, changes)
        except OSError as error:
            changes.failed[name] = error.strerror or str(error)
    try:
        write_whole(folder / RECORD, record_text(record))
    except OSError as error:
        if not any(folder.glob("[!.]*")):  # there is nothing to open
            raise
        changes.failed[RECORD] = error.strerror or str(error)
    for name in [*names, RECORD]:
        sweep(folder / name)
    return changes


def _deliver(folder: Path, name: str, latest: Edition, history: History, changes: Changes) -> None:
    target = folder / name
    as_given = {*history.fingerprints, latest.fingerprint}
    if not os.path.lexists(target):
        write_whole(target, latest.content)
        history.seen_in_place(latest)
        changes.added.append(name)
    elif (found := _edition_at(target)) and found.fingerprint in as_given:
        history.seen_in_place(found)
        # A copy of the latest edition keeps the outputs that the student saved in it.
        own_outputs = found.fingerprint == latest.fingerprint and found.digest != history.digest
        if found.content != latest.content and not own_outputs:
            write_whole(target, latest.content)
            history.seen_in_place(latest)
            changes.updated.append(name)
    else:
        changes.edited.append(name)
        edited = found or Edition(name, b"")
        origin = history.origin(edited, latest)
        if _is_owed(latest, origin, history):
            beside = _place_beside(target, as_given)
            if _fingerprint_at(beside) != latest.fingerprint:
                write_whole(beside, with_notice(latest, edited, history.marks(origin)))
            history.beside = latest.fingerprint
            changes.new_editions[name] = beside.name
    history.add(latest)


def _is_owed(latest: Edition, origin: str | None, history: History) -> bool:
    """Tell whether the latest edition is yet to be put beside a file edited from `origin`."""
    if history.fingerprints[-1:] != [latest.fingerprint]:
        return True
    saved_from_an_old_tab = origin not in (None, latest.fingerprint)
    return saved_from_an_old_tab and history.beside != latest.fingerprint


def _place_beside(target: Path, as_given: set[str]) -> Path:
    """Return the first name for a new edition that holds none of the student's work."""
    place = target.with_stem(f"{target.stem} (new edition)")
    numbers = itertools.count(2)
    while os.path.lexists(place) and _fingerprint_at(place) not in as_given:
        place = target.with_stem(f"{target.stem} (new edition {next(numbers)})")
    return place


def _edition_at(path: Path) -> Edition | None:
    content = read_plain(path)
    return None if content is None else Edition(path.name, content)


def _fingerprint_at(path: Path) -> str | None:
    edition = _edition_at(path)
    return edition.fingerprint if edition else None
