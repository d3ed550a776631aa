"""Gather the README, docs and notebooks in one folder, and run Sphinx on it."""

import itertools
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.refresh import NOTEBOOKS, ROOT, WIDGET_VIEW, execute

MANUAL = ["instructors", "sliders", "api", "speed-and-accuracy", "contributing"]


def build(destination: Path, with_sliders: Collection[Path] = NOTEBOOKS) -> None:
    """Write the site to `destination`. Lectures not `with_sliders` keep their saved pictures."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder)
        shutil.copytree(ROOT / "docs", source / "docs")
        (source / "notebooks").mkdir()
        for path in NOTEBOOKS:
            print(path.name, flush=True)
            notebook = playable(path, source) if path in with_sliders else nbformat.read(path, 4)
            for cell in notebook.cells:
                if cell.metadata.get("jupyter", {}).get("source_hidden"):
                    cell.metadata["tags"] = ["hide-input"]
            nbformat.write(notebook, source / "notebooks" / path.name)
        index = (ROOT / "README.md").read_text(encoding="utf-8")
        index += _contents("Lectures", [f"notebooks/{path.stem}" for path in NOTEBOOKS])
        index += _contents("Manual", [f"docs/{page}" for page in MANUAL])
        (source / "index.md").write_text(index, encoding="utf-8")
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
        options = ["--conf-dir", Path(__file__).parent, "--doctree-dir", source / ".doctrees"]
        subprocess.run([*sphinx, *options, source, source / ".html"], check=True)
        shutil.copytree(source / ".html", destination, dirs_exist_ok=True)


def playable(path: Path, source: Path) -> NotebookNode:
    """Execute a notebook, and swap each widget and its still picture for frames in HTML.

    The frames go to `source`/.html/frames, and the HTML expects its page one folder below .html.
    """
    export = f"from tools.site.frames import export_all; export_all({str(source)!r}, {path.stem!r})"
    notebook, numbers = execute(path, export), itertools.count()
    for cell in notebook.cells:
        for index, output in enumerate(cell.get("outputs", [])):
            if WIDGET_VIEW in output.get("data", {}):
                page = source / f"{path.stem}-{next(numbers)}.html"
                output.data = {"text/html": page.read_text(encoding="utf-8")}
                del cell.outputs[index + 1]
    return notebook


def _contents(caption: str, pages: list[str]) -> str:
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"
