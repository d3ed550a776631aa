"""Turn a notebook into a page for a reader who has no Python."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lecturelib.classroom.exercises.sheets import find, solution
from tools.browser import CHROMIUM
from tools.refresh import ROOT

ASKED = re.compile(r'^check(?:\.number)?\(\s*"?(\w+)', re.M)
ABOUT_CHECK = re.compile(r"^(Replace each `raise` line[^.]*\.\s*|.*`check\.hint\(.*\n?)", re.M)
DEFINED_TERM = re.compile(r"\*\*([A-Za-z][\w '’–-]+\w)\*\*")


def make_page(notebook: NotebookNode, name: Path, with_colab: bool) -> None:
    """Add the downloads, hints and solutions, and drop what speaks of JupyterLab."""
    title, *rest = notebook.cells
    notebook.cells = [title, new_markdown_cell(_about_this_edition(name, with_colab))]
    for cell in rest:
        if "jupyter-only" not in cell.metadata.get("tags", []):
            notebook.cells += _for_reader(cell, with_solutions=name.parent == Path())


def _for_reader(cell: NotebookNode, with_solutions: bool) -> Iterator[NotebookNode]:
    if cell.cell_type == "markdown":
        cell.source = ABOUT_CHECK.sub("", cell.source)
        if "<details>" not in cell.source:  # a solution defines nothing
            cell.source = "\n\n".join(map(_indexed, cell.source.split("\n\n")))
        yield cell
        return
    if cell.id == "imports":
        cell.metadata["mystnb"] = {"code_prompt_show": "Show the imports"}
    if cell.id == "imports" or cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata["tags"] = ["hide-input"]
    asked = ASKED.findall(cell.source)
    cell.outputs = [o for o in cell.outputs if not o.get("text", "").startswith("Unanswered")]
    yield cell
    for name in asked:
        question = find(name, ROOT.glob("notebooks/exercises/*.py"))
        folds = _fold("Hint", f"<p>{html.escape(question.hint)}</p>")
        if with_solutions and cell.id != "investigation-check":  # that has a model answer below
            folds += _fold("Solution", f"```python\n{solution(question)}```")
        yield new_markdown_cell(folds)


def _indexed(block: str) -> str:
    """Put a paragraph's bold terms in the index, whose entries the search ranks first."""
    terms = ", ".join(f"! {term.lower()}" for term in DEFINED_TERM.findall(block))
    is_prose = not block.startswith(("#", " ", "|", "`"))
    return f"```{{index}} {terms}\n```\n\n{block}" if terms and is_prose else block


def _fold(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>\n\n"


def _about_this_edition(name: Path, with_colab: bool) -> str:
    top = "../" * len(name.parts)
    links = [f'<a download href="{top}downloads/{name.as_posix()}">Notebook</a>']
    if with_colab:
        links.append(f'<a download href="{top}colab/{name.as_posix()}">Notebook for Colab</a>')
    if CHROMIUM:  # which prints the handouts
        links.append(f'<a href="{top}handouts/{name.stem}.pdf">PDF</a>')
    return (
        '<p class="edition">On this page the sliders move, but code does not run and answers are '
        f'not marked. For that, <a href="{top}index.html#run-it-yourself">run the notebook</a>.'
        f"<br>Download: {' · '.join(links)}</p>"
    )
