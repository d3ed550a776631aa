"""Gather the notebooks and the manual in one folder, run Sphinx on it, and print the handouts."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.browser import CHROMIUM
from tools.refresh import COURSE, LECTURES, ROOT, WIDGET_VIEW, execute
from tools.site.downloads import publish_files, publish_for_colab, published_notebooks
from tools.site.front import front_page
from tools.site.handouts import print_handouts
from tools.site.pages import make_page

MANUAL = [
    "your-copy",
    "instructors",
    "sliders",
    "site",
    "api",
    "speed-and-accuracy",
    "contributing",
]
NOT_PUBLISHED = shutil.ignore_patterns("solutions", ".*", "*.md")  # Sphinx takes .md for a page
# Sphinx and MyST-NB write markup that misleads screen readers, and have no setting for it.
MENDS = {
    '<p class="caption" role="heading">': '<p class="caption" role="heading" aria-level="2">',
    '<summary aria-label="Toggle hidden content">': "<summary>",
}
KERNELS = min(4, os.cpu_count() or 1)  # at a time; each may take 1 GB


def build(destination: Path, address: str | None) -> None:
    """Write the site, which will be published at `address`, to `destination`."""
    names = published_notebooks()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(KERNELS) as kernels:
        source, site = Path(folder), Path(folder, ".html")
        shutil.copytree(ROOT / "docs", source / "docs")
        shutil.copytree(COURSE, source / "notebooks", ignore=NOT_PUBLISHED)
        publish_files(site)
        wheel = publish_for_colab(site, address) if address else None

        def write_page(name: Path) -> NotebookNode:
            notebook = nbformat.read(COURSE / name, as_version=4)
            if any("explore(" in cell.source for cell in notebook.cells):
                notebook = _playable(name, source)
            make_page(notebook, name, with_colab=wheel is not None)
            nbformat.write(notebook, source / "notebooks" / name)
            print(name, flush=True)
            return notebook

        pages = dict(zip(names, kernels.map(write_page, names), strict=True))
        index = front_page(pages[LECTURES[0].relative_to(COURSE)], wheel)
        for caption, within in (("Lectures", False), ("Projects", True)):
            listed = [name for name in names if (len(name.parts) > 1) == within]
            index += _contents(caption, [f"notebooks/{name.as_posix()}" for name in listed])
        index += _contents("Manual", [f"docs/{page}" for page in MANUAL])
        (source / "index.md").write_text(index, encoding="utf-8")

        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
        options = ["--conf-dir", Path(__file__).parent, "--doctree-dir", source / ".doctrees"]
        subprocess.run([*sphinx, *options, source, site], check=True)
        _mend_markup(site)
        if CHROMIUM:
            print_handouts(site, names, address)
        shutil.copytree(site, destination, dirs_exist_ok=True)


def _playable(name: Path, source: Path) -> NotebookNode:
    """Execute a notebook, and swap each widget and its still picture for frames in HTML."""
    export = f"export_all({str(source)!r}, {name.stem!r}, {'../' * len(name.parts)!r})"
    notebook = execute(COURSE / name, f"from tools.site.frames import export_all; {export}")
    players = iter(sorted(source.glob(f"{name.stem}-[0-9][0-9][0-9].html")))
    for cell in notebook.cells:
        for index, output in enumerate(cell.get("outputs", [])):
            if WIDGET_VIEW in output.get("data", {}):
                output.data = {"text/html": next(players).read_text(encoding="utf-8")}
                del cell.outputs[index + 1]
    return notebook


def _mend_markup(site: Path) -> None:
    for page in site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        for wrong, right in MENDS.items():
            text = text.replace(wrong, right)
        page.write_text(text, encoding="utf-8")


def _contents(caption: str, pages: list[str]) -> str:
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"
