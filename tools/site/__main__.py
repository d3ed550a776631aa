"""Build the static site: `python -m tools.site [FOLDER]`."""

import argparse
from pathlib import Path

from tools.site.build import build

parser = argparse.ArgumentParser(prog="python -m tools.site", description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=Path("site"), help="default: site")
folder = parser.parse_args().folder
build(folder)
print(f"Open {folder / 'index.html'}, or copy {folder} to any file host.")
