"""Print our speed and accuracy beside the peers': python -m benchmarks.speed [WORD ...]."""

import argparse
import platform
import sys
import time
from importlib.metadata import version

from threadpoolctl import threadpool_limits

from benchmarks import everyday_calls, linear_models, other_methods
from benchmarks.harness import HEADER, cpu_time, print_header, run_race

# Each value builds a Race when called, so that a filtered run makes only the data it needs.
RACES = linear_models.RACES | other_methods.RACES | everyday_calls.RACES


def main() -> int:
    """Run the chosen races. The exit status is 1 if a floor or a tolerance is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only rows whose name has one of these")
    parser.add_argument("--threads", type=int, default=1, help="BLAS threads; 0 is BLAS's default")
    parser.add_argument("--cpu", action="store_true", help="time the processor, on a busy machine")
    options = parser.parse_args()
    words = [word.lower() for word in options.words] or [""]
    names = [name for name in RACES if any(word in name.lower() for word in words)]
    if not names:
        parser.error("no row matches; the rows are:\n" + "\n".join(RACES))

    libraries = "numpy", "scipy", "scikit-learn", "celer", "lmfit"
    packages = ", ".join(f"{name} {version(name)}" for name in libraries)
    threads = options.threads or "default"
    print(f"Python {platform.python_version()}, {packages}; threads: {threads}\n")
    print_header(HEADER)
    clock = cpu_time if options.cpu else time.perf_counter
    with threadpool_limits(options.threads or None):
        outcomes = [run_race(name, RACES[name](), clock) for name in names]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
