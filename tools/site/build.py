"""Gather the notebooks and the manual in one folder, run Sphinx on it, and print the handouts."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tools.browser import CHROMIUM
from tools.refresh import COURSE, LECTURES, ROOT, WIDGET_VIEW, execute
from tools.site.downloads import publish_files, publish_for_colab, published_notebooks
from tools.site.front import front_page
from tools.site.handouts import print_handouts
from tools.site.pages import make_page
from tools.site.search import index_for_search
from tools.site.stills import file_stills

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
        shutil.copytree(COURSE, source / "notebooks", ignore=NOT_PUBLISHED)
        manual = _copy_manual(source)
        publish_files(site)
        wheel = publish_for_colab(site, address) if address else None

        def write_page(name: Path) -> NotebookNode:
            notebook = _executed(name, source)
            make_page(notebook, name, with_colab=wheel is not None)
            nbformat.write(notebook, source / "notebooks" / name)
            print(name, flush=True)
            return notebook

        pages = dict(zip(names, kernels.map(write_page, names), strict=True))
        index = front_page(pages[LECTURES[0].relative_to(COURSE)], wheel)
        for caption, within in (("Lectures", False), ("Projects", True)):
            listed = [name for name in names if (len(name.parts) > 1) == within]
            index += _contents(caption, [f"notebooks/{name.as_posix()}" for name in listed])
        index += _contents("Manual", [*manual, "genindex"])
        (source / "index.md").write_text(index, encoding="utf-8")

        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
        options = ["--conf-dir", Path(__file__).parent, "--doctree-dir", source / ".doctrees"]
        subprocess.run([*sphinx, *options, source, site], check=True)
        _mend_markup(site)
        _remove_unused(site)
        lectures = [f"notebooks/{name.with_suffix('').as_posix()}" for name in names]
        index_for_search(site, lectures + manual)
        if CHROMIUM:
            print_handouts(site, names, address)
        shutil.copytree(site, destination, dirs_exist_ok=True)


def _copy_manual(source: Path) -> list[str]:
    """Copy docs/, and name its pages: in the README's order, and then any others."""
    shutil.copytree(ROOT / "docs", source / "docs")
    pages = sorted(page.relative_to(source) for page in source.glob("docs/**/*.md"))
    for page in pages:
        text = (source / page).read_text(encoding="utf-8")
        (source / page).write_text(_published_links(text, page.parent, source), encoding="utf-8")
    table = (ROOT / "README.md").read_text(encoding="utf-8").partition("## The manual")[2]
    pages.sort(key=lambda page: len(table.partition(f"({page.as_posix()})")[0]))
    return [page.with_suffix("").as_posix() for page in pages]


def _published_links(text: str, folder: Path, source: Path) -> str:
    """Leave only the words of a link to a file that the repository has and the site has not."""

    def link(found: re.Match[str]) -> str:
        target = os.path.normpath(folder / found[2])
        unpublished = (ROOT / target).exists() and not (source / target).is_file()
        return found[1] if unpublished else found[0]

    return re.sub(r"\[([^\[\]]+)\]\(([^)#:\s]+)(#[^)]*)?\)", link, text)


def _executed(name: Path, source: Path) -> NotebookNode:
    """Run a notebook for the site, and swap each widget and its still for frames in HTML."""
    copy, top = source / "notebooks" / name, "../" * len(name.parts)
    notebook = nbformat.read(copy, as_version=4)
    notebook.cells.insert(0, new_code_cell("from tools.site.kernel import prepare; prepare()"))
    nbformat.write(notebook, copy)
    export = f"export_all({str(source)!r}, {name.stem!r}, {top!r})"
    notebook = execute(copy, f"from tools.site.frames import export_all; {export}")
    del notebook.cells[0]
    players = iter(sorted(source.glob(f"{name.stem}-[0-9][0-9][0-9].html")))
    for cell in notebook.cells:
        for index, output in enumerate(cell.get("outputs", [])):
            if WIDGET_VIEW in output.get("data", {}):
                output.data = {"text/html": next(players).read_text(encoding="utf-8")}
                del cell.outputs[index + 1]
    stills = f"stills/{name.stem}"
    file_stills(notebook, source / ".html" / stills, top + stills)
    return notebook


def _mend_markup(site: Path) -> None:
    for page in site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        for wrong, right in MENDS.items():
            text = text.replace(wrong, right)
        page.write_text(text, encoding="utf-8")


def _remove_unused(site: Path) -> None:
    """Drop Sphinx's own search and MathJax's other editions, which no setting leaves out."""
    (site / "searchindex.js").unlink()
    mathjax = site / "_static" / "mathjax"
    shutil.rmtree(mathjax / "sre")  # speech, which only its menu can turn on
    for script in mathjax.glob("*.js"):
        if script.name != "tex-chtml.js":
            script.unlink()


def _contents(caption: str, pages: list[str]) -> str:
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"
