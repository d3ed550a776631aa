"""What nbval cannot see: it passes an unexecuted notebook, and never moves a slider."""

import re

import nbformat
import pytest

from tools.refresh import NOTEBOOKS, ROOT, execute

every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def test_notebooks_are_numbered_from_zero_without_gaps():
    assert NOTEBOOKS
    assert [int(path.name[:2]) for path in NOTEBOOKS] == list(range(len(NOTEBOOKS)))


@every_notebook
def test_saved_after_one_run_from_top_to_bottom(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        if re.search(r"^(print\(|plt\.show\(|@explore|check\(|show_source\()", cell.source, re.M):
            assert cell.outputs, f"the output of cell {cell.id} was cleared"


@every_notebook
def test_saved_without_widget_state_warnings_or_local_paths(path):
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    for cell in cells(path, "code"):
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.id
            text = output.get("text", "") + output.get("data", {}).get("text/plain", "")
            assert not re.search(r"site-packages|/tmp/|/home/|/Users/| at 0x", text), cell.id


@every_notebook
def test_no_cell_escapes_nbval_or_silences_a_warning(path):
    for cell in cells(path, "code"):
        assert not re.search(r"NBVAL_|[\"']ignore[\"']", cell.source), cell.id
        assert not any("nbval" in tag for tag in cell.metadata.get("tags", [])), cell.id


@every_notebook
def test_links_lead_to_lectures_and_include_the_next(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = set(re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)", prose))
    assert links <= {notebook.name for notebook in NOTEBOOKS}
    assert {following.name for following in NOTEBOOKS[NOTEBOOKS.index(path) + 1 :][:1]} <= links


def test_start_page_and_readme_map_the_whole_course():
    for page in (NOTEBOOKS[0], ROOT / "README.md"):
        text = page.read_text(encoding="utf-8")
        assert [path.name for path in NOTEBOOKS[1:] if path.name not in text] == []


@every_notebook
def test_every_slider_redraws_at_both_ends(path):
    at_least = 1 if path.name.startswith("00") else 2
    execute(path, f"from tests.slider_audit import audit_all; audit_all({at_least})")
