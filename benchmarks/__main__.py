"""`python -m benchmarks [PART…]` prints the table in docs/performance.md. Exit 1 on a miss."""

import argparse
import logging
import os
import platform
import sys

import streamlit

from benchmarks import (
    arrival,
    controls,
    crowd,
    curves,
    files,
    growth,
    homework,
    interaction,
    methods,
    room,
)

PARTS = {
    "browser": interaction.measure,
    "arrival": arrival.measure,
    "controls": controls.measure,
    "methods": methods.measure,
    "curves": curves.measure,
    "class": crowd.classroom,
    "crowd": crowd.crowded,
    "room": room.measure,
    "loops": crowd.endless_loops,
    "growth": growth.measure,
    "files": files.measure,
    "homework": homework.measure,
    "soak": crowd.soak,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
wanted = parser.parse_args().parts or list(PARTS)
if unknown := set(wanted) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
logging.disable(logging.WARNING)  # Streamlit warns whenever it is used without a server.

print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, ", end="")
print(f"Python {platform.python_version()}, Streamlit {streamlit.__version__}\n")
print("| Work | Measured | Target | Met |\n|---|---|---|---|")
missed = False
for part in wanted:
    for figure in PARTS[part]():
        print(figure, flush=True)
        missed |= not figure.met
sys.exit(missed)
