"""Execute notebooks and save them: `python -m tools.refresh [NOTEBOOK ...]`, by default all."""

import argparse
import asyncio
import os
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[1]
COURSE = ROOT / "notebooks"
LECTURES = sorted(COURSE.glob("[0-9][0-9]_*.ipynb"))
PROJECTS = sorted(COURSE.glob("projects/*.ipynb"))
SOLUTIONS = sorted(COURSE.glob("solutions/*.ipynb"))
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Two kernels that start together can be given the same TCP port. Windows has no other transport.
TRANSPORT = "tcp" if os.name == "nt" else "ipc"
PRESENTING = "body[data-jp-deck-mode='presenting'] &"
SLIDE_STYLE = {
    # jupyterlab-deck keeps the editor's 14 px text, which is too small for the back of a room.
    PRESENTING: {
        "--jp-content-font-size1": "18px",
        "--jp-code-font-size": "16px",
        "--jp-ui-font-size1": "16px",
    },
    # With JupyterLab's blank space after the last cell, slides stay scrolled out of sight.
    f"{PRESENTING} .jp-WindowedPanel-outer::after": {"display": "none"},
}


def execute(path: Path, epilogue: str = "") -> NotebookNode:
    """Run a notebook in a new kernel, then the code `epilogue`, which may import `tools`."""
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(epilogue))
    environment = os.environ | {"TQDM_DISABLE": "1", "PYTHONPATH": str(ROOT)}
    # Windows' own event loop lacks what zmq needs.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with runner, tempfile.TemporaryDirectory() as sockets:
        kernel = {"transport": TRANSPORT, "connection_file": str(Path(sockets, "kernel.json"))}
        client = NotebookClient(
            notebook,
            config=Config(KernelManager=kernel),
            kernel_name="python3",
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
        )
        runner.run(client.async_execute(cwd=path.parent, env=environment))
    notebook.cells.pop()
    return notebook


def refresh(path: Path) -> None:
    """Execute a notebook and save it without anything that changes from run to run."""
    notebook = execute(path)
    notebook.metadata = {
        "kernelspec": {
            "display_name": "Python 3 (ipykernel)",
            "language": "python",
            "name": "python3",
        },
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "@deathbeds/jupyterlab-fonts": {"styles": {":root": SLIDE_STYLE}},
    }
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # It points into a kernel that has gone, and would show as "model not found".
            output.get("data", {}).pop(WIDGET_VIEW, None)
    text = nbformat.writes(notebook) + "\n"
    path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, default=LECTURES + PROJECTS + SOLUTIONS)
    for file in parser.parse_args().notebooks:
        started = time.perf_counter()
        refresh(file)
        print(f"{file.name}: {time.perf_counter() - started:.1f} s")
