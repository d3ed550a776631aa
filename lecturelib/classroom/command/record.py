"""The record, kept in a student's folder, of the editions that it was given."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lecturelib.classroom.command.editions import DAMAGED, Edition

FORMAT = 2
# Format 1 kept no record. This is the record that its folders would have had.
FORMAT_1 = Path(__file__).with_name("format_1.json")


@dataclass
class History:
    """The editions of one file that a folder was given."""

    fingerprints: list[str]  # the latest comes last
    digest: str = ""  # of the latest, byte for byte
    cells: dict[str, str] = field(default_factory=dict)  # marks, for each that had the file's place
    beside: str = ""  # the fingerprint of the one that was put beside the student's edited file

    def add(self, latest: Edition) -> None:
        """Note that the folder now has this edition."""
        others = [known for known in self.fingerprints if known != latest.fingerprint]
        self.fingerprints = [*others, latest.fingerprint]
        self.digest = latest.digest

    def seen_in_place(self, edition: Edition) -> None:
        """Note an edition that the student may start to edit, or may still have open in a tab."""
        self.cells[edition.fingerprint] = " ".join(edition.marks)
        self.beside = ""

    def marks(self, fingerprint: str | None) -> set[str]:
        """Return the marks of an edition's cells, if they are known."""
        return set(self.cells.get(fingerprint or "", "").split())

    def origin(self, edited: Edition, latest: Edition) -> str | None:
        """Return the fingerprint of what an edited file is most like; in doubt, not the latest."""

        def distance(fingerprint: str) -> tuple[int, bool]:
            differing = self.marks(fingerprint) ^ set(edited.marks)
            return len(differing), fingerprint == latest.fingerprint

        return min(self.cells, key=distance, default=None)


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
