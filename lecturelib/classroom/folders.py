"""Where the lectures are: the originals, and a student's copy."""

from collections.abc import Iterator
from pathlib import Path

START_PAGE = "00_start_here.ipynb"
RECORD = ".lecturelib.json"  # in a student's copy: what was put there


def installed_lectures() -> Path:
    """Return the folder of original notebooks: inside an installed package, or beside a clone's."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "notebooks"
    return inside if inside.is_dir() else package.parent / "notebooks"


def enclosing_copy(folder: Path) -> Path | None:
    """Return the copy of the lectures that `folder` is, or lies inside."""
    for candidate in (folder, *folder.parents):
        unrecorded = (candidate / START_PAGE).exists() and (candidate / "exercises").is_dir()
        if unrecorded or (candidate / RECORD).exists():
            return candidate
    return None


def course_files(source: Path) -> list[str]:
    """Name the files that students get: all but the worked solutions, hidden files and caches."""
    names = (file.relative_to(source) for file in _visible_files(source, ()))
    return sorted(name.as_posix() for name in names if name.parts[0] != "solutions")


def _visible_files(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Walk into linked folders too, as `rglob` does not, unless they lead back up."""
    real = folder.resolve()
    if any(passed.is_relative_to(real) for passed in above):
        return
    for entry in folder.glob("[!.]*"):
        if entry.is_file():
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _visible_files(entry, (*above, real))
