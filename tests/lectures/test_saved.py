"""The saved files. nbval cannot see these faults: it even passes an unexecuted notebook."""

import base64
import io
import re

import nbformat
import numpy as np
from PIL import Image

from tests.lectures.course import cells, each, faults
from tools.refresh import LECTURES, PROJECTS, ROOT, SOLUTIONS

every_notebook = each(LECTURES + PROJECTS + SOLUTIONS)


def links(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    found = re.findall(r"\]\((?!https?:)([^)#\s]+\.[a-z]\w+)", prose)
    return {(path.parent / link).resolve() for link in found}


def test_lectures_are_numbered_from_zero_without_gaps():
    assert LECTURES
    assert [int(path.name[:2]) for path in LECTURES] == list(range(len(LECTURES)))


@every_notebook
def test_saved_after_one_run_from_top_to_bottom(path):
    code = [cell for cell in cells(path, "code") if cell.source.strip()]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        if re.search(r"^(print\(|@explore|check[(.]|show_\w+\()", cell.source, re.M):
            assert cell.outputs, f"the output of cell {cell.id} was cleared"


@every_notebook
def test_saved_without_widget_state_warnings_or_local_paths(path):
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    assert path.stat().st_size < 2e6
    for cell in cells(path, "code"):
        assert not faults(cell.outputs), cell.id
        for output in cell.outputs:
            text = output.get("text", "") + output.get("data", {}).get("text/plain", "")
            assert not re.search(r"site-packages|/tmp/|/home/|/Users/| at 0x", text), cell.id


@every_notebook
def test_no_saved_picture_is_cut_off_at_its_edge(path):
    for cell in cells(path, "code"):
        for output in cell.outputs:
            if png := output.get("data", {}).get("image/png"):
                grey = np.array(Image.open(io.BytesIO(base64.b64decode(png))).convert("L"))
                assert min(grey[[0, -1]].min(), grey[:, [0, -1]].min()) > 170, cell.id


@every_notebook
def test_no_cell_escapes_nbval_or_silences_a_warning(path):
    for cell in cells(path, "code"):
        assert not re.search(r"NBVAL_|[\"']ignore[\"']", cell.source), cell.id
        assert not any("nbval" in tag for tag in cell.metadata.get("tags", [])), cell.id


@each(LECTURES + PROJECTS)
def test_links_lead_to_what_students_have(path):
    assert links(path) <= {*LECTURES, *PROJECTS}


@each(LECTURES[:-1])
def test_a_lecture_links_to_the_next(path):
    assert LECTURES[LECTURES.index(path) + 1] in links(path)


def test_start_page_and_readme_map_the_whole_course():
    for page in (LECTURES[0], ROOT / "README.md"):
        text = page.read_text(encoding="utf-8")
        assert [path.name for path in LECTURES[1:] + PROJECTS if path.name not in text] == []
