"""Build the static site and the handouts: `python -m tools.site [FOLDER] [--url ADDRESS]`."""

import argparse
import os
from pathlib import Path

from tools.browser import CHROMIUM
from tools.site.build import build
from tools.site.downloads import public_address

parser = argparse.ArgumentParser(prog="python -m tools.site", description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=Path("site"), help="default: site")
parser.add_argument("--url", help="where it will be published; adds the edition for Colab")
options = parser.parse_args()
try:
    address = options.url and public_address(options.url)
except ValueError as error:
    parser.error(str(error))
if not CHROMIUM:
    print("There is no chromium on the PATH, so the site will have no PDF handouts.")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the kernels, one to a core, would fight over them
build(options.folder, address)
print(f"Open {options.folder / 'index.html'}, or copy {options.folder} to any file host.")
