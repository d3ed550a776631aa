"""Read and replace a student's files, safely against interruptions and a second run."""

import contextlib
import glob
import os
import uuid
from pathlib import Path


def read_plain(path: Path) -> bytes | None:
    """Return None for a link or a folder, which only the student can have put there."""
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def write_whole(target: Path, content: bytes) -> None:
    """Write under another name and rename, so that no interruption leaves half a file."""
    if read_plain(target) == content:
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
        if read_plain(target) != content:  # or else a second run has done the job
            raise
    finally:
        partial.unlink(missing_ok=True)


def sweep(target: Path) -> None:
    """Remove what a killed run left half written. Done last, it costs a second run nothing."""
    for partial in target.parent.glob(f".{glob.escape(target.stem)}*.[0-9]*.part"):
        with contextlib.suppress(OSError):
            partial.unlink()
