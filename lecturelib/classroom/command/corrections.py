"""Open a notebook's new edition with a cell that says what has changed."""

import json
import textwrap

from lecturelib.classroom.command.editions import OURS, Cell, cells_of, mark


def with_notice(name: str, content: bytes, edited: list[Cell], origin: set[str]) -> bytes:
    """List the cells that are neither in the student's copy, nor in the edition it came from."""
    if not (new := cells_of(name, content)):
        return content
    notebook = json.loads(content)
    unchanged = origin | set(map(mark, edited))
    old_lines = {line for cell in edited for line in _lines(cell)}
    changes = [
        f"Cell {number}: {_quote(cell, old_lines)}"
        for number, cell in enumerate(notebook["cells"], start=2)
        if cell in new and mark(cell) not in unchanged
    ]
    new_ids = {cell.get("id") for cell in new}
    left_out = origin - set(map(mark, new))
    changes += [
        f"Removed: {_quote(cell, set())}"
        for cell in edited
        if mark(cell) in left_out and cell.get("id") not in new_ids
    ]
    cause = "have changed" if origin else "differ from yours, by a correction or by your own edits"
    text = (
        "**This is a new edition.** Your own copy is beside it, untouched.\n\n"
        f"<details{' open' if len(changes) < 20 else ''}>"
        f"<summary>Cells that {cause}: {len(changes)}</summary>\n\n"
        + textwrap.indent("\n".join(changes), "    ")  # as code, so that no quote is rendered
        + "\n\n</details>"
    )
    notice: Cell = {"cell_type": "markdown", "source": text}
    notice["metadata"] = {"slideshow": {"slide_type": "skip"}}
    notice["metadata"][OURS] = mark(notice)
    if "id" in new[0]:  # notebooks older than format 4.5 allow none
        notice["id"] = "new-edition"
    notebook["cells"].insert(0, notice)
    return json.dumps(notebook, indent=1).encode() + b"\n"


def _lines(cell: Cell) -> list[str]:
    return "".join(cell["source"]).strip().splitlines() or [""]


def _quote(cell: Cell, old_lines: set[str]) -> str:
    """Return the first line that is new, for the student to search for."""
    lines = _lines(cell)
    return next((line for line in lines if line not in old_lines), lines[0]).strip()[:200]
