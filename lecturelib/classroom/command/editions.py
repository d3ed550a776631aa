"""Tell a student's edits from the editions of a file that they were given."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = 2
# Format 1 kept no record. This is the record that its folders would have had.
FORMAT_1 = Path(__file__).with_name("format_1.json")


@dataclass
class History:
    """The editions of one file that a folder was given."""

    fingerprints: list[str] = field(default_factory=list)  # the latest comes last
    digest: str = ""  # of the latest, byte for byte

    def add(self, name: str, content: bytes) -> None:
        """Note that the folder now has this edition."""
        latest = fingerprint(name, content)
        self.fingerprints = [known for known in self.fingerprints if known != latest] + [latest]
        self.digest = digest(content)


def digest(content: bytes) -> str:
    """Return a hash of exactly these bytes."""
    return hashlib.sha256(content).hexdigest()[:32]


def fingerprint(name: str, content: bytes) -> str:
    """Return a hash that an edit changes, but running and saving a notebook does not."""
    if name.endswith(".py"):
        return digest(content.replace(b"\r\n", b"\n"))
    if name.endswith(".ipynb"):
        try:
            written = list(filter(None, map(_written, json.loads(content)["cells"])))
        except (ValueError, LookupError, TypeError, AttributeError):  # damaged, so not as given
            return digest(content)
        return digest(json.dumps(written, sort_keys=True).encode())
    return digest(content)


def read_record(file: Path) -> dict[str, History]:
    """Return each file's history. With no readable record, only format 1's editions are known."""
    try:
        return _histories(FORMAT_1) | _histories(file)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return _histories(FORMAT_1)


def record_text(record: dict[str, History]) -> bytes:
    """Return the content of a record file."""
    files = {name: asdict(history) for name, history in sorted(record.items())}
    return json.dumps({"format": FORMAT, "files": files}, indent=1).encode() + b"\n"


def _histories(file: Path) -> dict[str, History]:
    files = json.loads(file.read_bytes())["files"]
    return {
        name: History(list(kept["fingerprints"]), kept["digest"]) for name, kept in files.items()
    }


def _written(cell: dict[str, Any]) -> list[Any]:
    """Return what a person put into a cell: nothing, for the one that Shift+Enter appends."""
    source, metadata = "".join(cell["source"]), cell.get("metadata", {})
    slide = metadata.get("slideshow", {}).get("slide_type")
    extras = [extra or None for extra in (slide, metadata.get("tags"), cell.get("attachments"))]
    return [cell["cell_type"], source, *extras] if source.strip() or any(extras) else []
