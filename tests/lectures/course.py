"""The course's notebooks, as the tests read and run them."""

import ast
import re
import runpy
import tomllib
from pathlib import Path

import nbformat
import pytest

from lecturelib.classroom.exercises.question import Question
from tools.refresh import COURSE, LECTURES, execute


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: path.relative_to(COURSE).with_suffix("").as_posix()
    )


def cells(path, kind=None):
    every = nbformat.read(path, as_version=4).cells
    return [cell for cell in every if kind in (None, cell.cell_type)]


def tags(cell):
    return cell.metadata.get("tags", [])


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def questions(path):
    """The exercises and findings in the exercise file of a lecture or project."""
    name = f"lecture_{path.name[:2]}" if path in LECTURES else f"project_{path.stem}"
    sheet = runpy.run_path(str(COURSE / "exercises" / f"{name}.py"))
    return {name: value for name, value in sheet.items() if isinstance(value, Question)}


def stubs(path):
    """The definitions of the functions that a notebook checks, by name."""
    return {
        node.name: node
        for cell in cells(path, "code")
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.FunctionDef) and f"\ncheck({node.name})" in cell.source
    }


def model_answer(path):
    """The code of the investigation's model answer, and what it is said to print."""
    (answer,) = [cell.source for cell in cells(path) if cell.id == "investigation-answer"]
    (code,), (printed,) = (
        re.findall(rf"^```{kind}\n(.*?)^```$", answer, re.S | re.M) for kind in ("python", "text")
    )
    return code, printed


def runs_to_try(path):
    """The sets of edits that a reader might make, each with the cells whose output must follow."""
    file = Path(__file__).with_name("changes") / f"{path.name[:2]}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))["run"]


def edited_sources(path, changes):
    """The new source of each cell that one set of edits touches."""
    saved, edited = {cell.id: cell.source for cell in cells(path, "code")}, {}
    for name, old, new in changes["edits"]:
        source = edited.get(name, saved[name])
        assert old in source, f"{name} does not hold {old!r}"
        edited[name] = source.replace(old, new, 1)
    return edited


def run(sources, folder):
    """Run pieces of code as cells in a new kernel, and return the outputs of each."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbformat.write(notebook, folder / "alone.ipynb")
    outputs = [cell.outputs for cell in execute(folder / "alone.ipynb").cells]
    for of_one_cell in outputs:
        assert not faults(of_one_cell), faults(of_one_cell)
    return outputs


def faults(outputs):
    """The errors and warnings among a cell's outputs."""
    return [each for each in outputs if each.output_type == "error" or each.get("name") == "stderr"]


def seen(outputs):
    """What a reader sees of a cell's outputs: the text, and a hash of each picture."""
    parts = []
    for output in outputs:
        data = output.get("data", {})
        parts += [output.get("text", ""), data.get("text/plain", "")]
        parts += [f"picture {hash(data['image/png'])}"] if "image/png" in data else []
    return "".join(parts)


def move_every_slider(path):
    """Code that, run after a lecture's last cell, moves its sliders to both ends."""
    at_least = 1 if path == LECTURES[0] else 2
    return f"__import__('tests.slider_audit').slider_audit.audit_all({at_least})"
