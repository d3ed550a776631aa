"""Tell a student's edits from the editions of a file that they were given."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = 2
# Format 1 kept no record. This is the record that its folders would have had.
FORMAT_1 = Path(__file__).with_name("format_1.json")
DAMAGED = (ValueError, LookupError, TypeError, AttributeError)  # what reading bad JSON raises
OURS = "lecturelib"  # in the metadata of a cell that the command wrote: the cell's mark

Cell = dict[str, Any]


@dataclass
class History:
    """The editions of one file that a folder was given."""

    fingerprints: list[str]  # the latest comes last
    digest: str = ""  # of the latest, byte for byte
    cells: dict[str, str] = field(default_factory=dict)  # marks, for each that had the file's place
    beside: str = ""  # the fingerprint of the one that was put beside the student's edited file

    def add(self, name: str, content: bytes) -> None:
        """Note that the folder now has this edition."""
        latest = fingerprint(name, content)
        self.fingerprints = [known for known in self.fingerprints if known != latest] + [latest]
        self.digest = digest(content)

    def seen_in_place(self, name: str, content: bytes) -> None:
        """Note an edition that the student may start to edit, or may still have open in a tab."""
        self.cells[fingerprint(name, content)] = " ".join(map(mark, cells_of(name, content)))
        self.beside = ""

    def origin(self, edited: list[Cell], latest: str) -> str | None:
        """Return the edition that an edited file is most like; in doubt, not the latest."""
        marks = set(map(mark, edited))

        def distance(edition: str) -> tuple[int, bool]:
            return len(marks.symmetric_difference(self.cells[edition].split())), edition == latest

        return min(self.cells, key=distance, default=None)


def digest(content: bytes) -> str:
    """Return a hash of exactly these bytes."""
    return hashlib.sha256(content).hexdigest()[:32]


def fingerprint(name: str, content: bytes) -> str:
    """Return a hash that an edit changes, but running and saving a notebook does not."""
    if cells := cells_of(name, content):
        return digest(json.dumps(list(map(_written, cells)), sort_keys=True).encode())
    return digest(content.replace(b"\r\n", b"\n") if name.endswith(".py") else content)


def cells_of(name: str, content: bytes) -> list[Cell]:
    """Return the cells that a person wrote. A damaged notebook, or another file, has none."""
    try:
        cells = json.loads(content)["cells"] if name.endswith(".ipynb") else []
        written = filter(_written, cells)
        return [cell for cell in written if cell.get("metadata", {}).get(OURS) != mark(cell)]
    except DAMAGED:
        return []


def mark(cell: Cell) -> str:
    """Return a short fingerprint of one cell."""
    return digest(json.dumps(_written(cell), sort_keys=True).encode())[:8]


def read_record(file: Path) -> dict[str, History]:
    """Return each file's history. With no readable record, only format 1's editions are known."""
    try:
        return _histories(FORMAT_1) | _histories(file)
    except (OSError, *DAMAGED):
        return _histories(FORMAT_1)


def record_text(record: dict[str, History]) -> bytes:
    """Return the content of a record file."""
    files = {name: asdict(history) for name, history in sorted(record.items())}
    return json.dumps({"format": FORMAT, "files": files}, indent=1).encode() + b"\n"


def _histories(file: Path) -> dict[str, History]:
    return {
        name: History(
            fingerprints=list(kept["fingerprints"]),
            digest=kept["digest"],
            cells={edition: str(marks) for edition, marks in kept.get("cells", {}).items()},
            beside=kept.get("beside", ""),
        )
        for name, kept in json.loads(file.read_bytes())["files"].items()
    }


def _written(cell: Cell) -> list[Any]:
    """Return what a person put into a cell: nothing, for the one that Shift+Enter appends."""
    source, metadata = "".join(cell["source"]), cell.get("metadata", {})
    slide = metadata.get("slideshow", {}).get("slide_type")
    extras = [extra or None for extra in (slide, metadata.get("tags"), cell.get("attachments"))]
    return [cell["cell_type"], source, *extras] if source.strip() or any(extras) else []
