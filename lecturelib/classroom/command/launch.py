"""Read the command line, report on the update, and start JupyterLab."""

import argparse
import io
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from jupyterlab.labapp import LabApp

from lecturelib.classroom.command.update import Changes, update
from lecturelib.classroom.folders import START_PAGE, enclosing_copy, installed_lectures

EXTENSIONS = Path(__file__).with_name("extensions")  # a clicker's keys for the deck


def main(arguments: list[str] | None = None) -> None:
    """Run the command with `arguments`, or with those on the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe cannot carry every name
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    words = _joined(sys.argv[1:] if arguments is None else arguments)
    options, for_jupyter = parser.parse_known_args(list(words))
    if stray := [word for word in for_jupyter if not word.startswith("-")]:
        parser.error(f"one FOLDER only, but also got {stray[0]!r}. Quote a name that has spaces.")

    folder = Path(options.folder or enclosing_copy(Path.cwd()) or "lectures")
    source = installed_lectures()
    try:
        folder = _whole_copy(folder.expanduser().resolve(), source)
        if folder == source:
            print(f"{folder} holds the original lectures, so nothing is copied.")
        elif source in folder.parents:
            parser.error(f"{folder} is inside the original lectures. Choose another FOLDER.")
        else:
            print(*_report(folder, update(folder, source)), sep="\n")
    except (OSError, RuntimeError) as error:  # pathlib raises the second for a loop of links
        parser.exit(1, f"lecturelib: cannot copy the lectures to {folder}: {error}\n")
    if not options.copy_only:
        _start_jupyterlab(folder, for_jupyter)


def _whole_copy(path: Path, source: Path) -> Path:
    """Take a lecture or a folder of the course to mean the copy that it belongs to."""
    copy = enclosing_copy(path)
    if copy is None or copy == source:
        return path
    original = source / path.relative_to(copy)
    return copy if original.exists() else path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lecturelib",
        description="Copy the lectures to FOLDER, or bring them up to date, and open JupyterLab "
        "there. A file that you have edited is never overwritten.",
        epilog="Other options, such as --port 8890 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", metavar="FOLDER", help="default: the copy you are in, or ./lectures"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('lecturelib')}")
    return parser


def _joined(arguments: Iterable[str]) -> Iterator[str]:
    """Join each option to its value, or the 8890 of "--port 8890" would be taken for FOLDER."""
    switches = {"copy-only", "version", "help", "h", *LabApp.flags}
    words = iter(arguments)
    for word in words:
        takes_value = word.startswith("-") and "=" not in word and word.lstrip("-") not in switches
        yield f"{word}={next(words, '')}" if takes_value else word


def _report(folder: Path, changes: Changes) -> Iterator[str]:
    yield f"The lectures are in {folder} ({len(changes.added)} files added)."
    if changes.updated:
        yield "Brought up to date:"
        yield from (f"  {name}" for name in changes.updated)
    if changes.edited:
        yield "You have edited these, so they were left as they are:"
        for name in changes.edited:
            if beside := changes.new_editions.get(name):
                yield f'  {name}; its new edition is beside it, as "{beside}"'
            else:
                yield f"  {name}"
        yield "For a fresh copy of one, rename yours and run this command again."
    if changes.failed:
        yield "These could not be brought up to date, and were left as they are:"
        yield from (f"  {name}: {reason}" for name, reason in changes.failed.items())
        yield "Close any program that has them open, and run this command again."


def _start_jupyterlab(folder: Path, options: list[str]) -> None:
    # Or JupyterLab would flash "Busy" for every frame of a slider, which delays the picture.
    untracked = [*MappingKernelManager().untracked_message_types, "comm_msg"]
    settings = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        *(f"--MappingKernelManager.untracked_message_types={kind}" for kind in untracked),
    ]
    if not any(word.startswith(("--ip=", "--ServerApp.ip=")) for word in options):
        settings.append("--ip=127.0.0.1")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        print("You are root, so JupyterLab starts with --allow-root.")
        settings.append("--allow-root")
    sys.stdout.flush()
    LabApp.launch_instance(settings + options)
