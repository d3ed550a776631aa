"""The `lecturelib` command: copy the lectures to a folder, and open JupyterLab there."""

import argparse
import os
import sys
from pathlib import Path

from lecturelib.classroom.folders import START_PAGE, installed_lectures


def copy_lectures(folder: Path) -> tuple[list[Path], list[Path]]:
    """Add the files that `folder` lacks. Return those added, and those there that differ."""
    source = installed_lectures()
    added, different = [], []
    for original in sorted([*source.glob("*.ipynb"), *source.glob("exercises/*.py")]):
        name, content = original.relative_to(source), original.read_bytes()
        target = folder / name
        if not os.path.lexists(target):
            _write_whole(target, content)
            added.append(name)
        elif not target.is_file() or target.read_bytes() != content:
            different.append(name)
    return added, different


def _write_whole(target: Path, content: bytes) -> None:
    """Write under another name and then rename, so that no interruption leaves half a file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content)
        partial.rename(target)
    finally:
        partial.unlink(missing_ok=True)


def main(arguments: list[str] | None = None) -> None:
    """Run the command with `arguments`, or with those on the command line."""
    # A slow import, which the notebooks must not pay for when they look up an exercise.
    from jupyterlab.labapp import LabApp

    parser = argparse.ArgumentParser(
        prog="lecturelib",
        description="Copy the lectures to FOLDER and open JupyterLab there. "
        "Your own files are never overwritten.",
        epilog="Other options, such as --port 8890 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", default="lectures", metavar="FOLDER", help="default: lectures"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    # Join each option to its value, or the 8890 of "--port 8890" would be taken for FOLDER.
    switches = {"copy-only", "help", "h", *LabApp.flags}
    words, joined = iter(sys.argv[1:] if arguments is None else arguments), []
    for word in words:
        takes_value = word.startswith("-") and "=" not in word and word.lstrip("-") not in switches
        joined.append(f"{word}={next(words, '')}" if takes_value else word)
    options, for_jupyter = parser.parse_known_args(joined)
    if stray := [word for word in for_jupyter if not word.startswith("-")]:
        parser.error(f"one FOLDER only, but also got {stray[0]!r}. Quote a name that has spaces.")

    folder = Path(options.folder).expanduser().resolve()
    try:
        added, different = copy_lectures(folder)
    except OSError as error:
        parser.exit(1, f"lecturelib: cannot copy the lectures to {folder}: {error}\n")
    print(f"The lectures are in {folder} ({len(added)} files added).")
    if different:
        print("These differ from the installed ones, and were left as they are:")
        print(*(f"  {name}" for name in different), sep="\n")
        print("For a fresh copy of one, rename yours and run this command again.")
    if options.copy_only:
        return

    settings = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{START_PAGE}"]
    if not any(word.startswith(("--ip=", "--ServerApp.ip=")) for word in for_jupyter):
        settings.append("--ip=127.0.0.1")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        print("You are root, so JupyterLab starts with --allow-root.")
        settings.append("--allow-root")
    sys.stdout.flush()
    LabApp.launch_instance(settings + for_jupyter)
