"""The Python that runs in a browser: which files it is, and where they are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE = "DESCENT_LAB_CACHE"
PYODIDE, NUMPY = "314.0.8", "2.6.0"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
NAME = f"pyodide-{PYODIDE}-numpy-{NUMPY}"
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
CDN_HOST = "cdn.jsdelivr.net"
#: The same Pyodide, with the NumPy that its own makers built for it.
CDN = f"https://{CDN_HOST}/pyodide/v{PYODIDE}/full/"
SHA256 = {
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
#: Of all the files, unpacked, for a progress bar; and on the wire, for whoever is asked first.
BYTES, MEGABYTES = 19_000_000, 12


def folder() -> Path:
    return Path(os.environ.get(CACHE) or user_cache_path("descent-lab", appauthor=False)) / NAME


def is_fetched() -> bool:
    return all((folder() / name).is_file() for name in SHA256)
