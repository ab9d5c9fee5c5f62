"""Read the code cells of a Jupyter notebook."""

from textwrap import dedent

lazy import nbformat

from lab.challenges import words
from lab.challenges.line_locations import CELL_HEADER

NOTEBOOK_SUFFIX = ".ipynb"
#: Size limit of the whole file, outputs included. Only its code counts against `MAX_SOURCE`.
MAX_NOTEBOOK_BYTES = 10_000_000


def extract_notebook_source(content: bytes) -> str:
    """Return the code cells of the notebook `content` in order, each after a `CELL_HEADER` line.

    Raises:
        ValueError: If `content` exceeds `MAX_NOTEBOOK_BYTES` or is not a valid notebook.
    """
    if len(content) > MAX_NOTEBOOK_BYTES:
        raise ValueError(words.NOTEBOOK_TOO_LARGE.format(megabytes=MAX_NOTEBOOK_BYTES // 10**6))
    try:
        # nbformat.reads would also validate the outputs, and log each schema violation.
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
        cells = (dedent(text).rstrip() for text in code)  # IPython accepts an indented cell.
        source = "".join(
            f"{CELL_HEADER}{number}\n{cell}\n" for number, cell in enumerate(cells, start=1) if cell
        )
    except Exception:  # The exception type depends on which field is malformed.
        raise ValueError(words.MALFORMED_NOTEBOOK) from None
    return source.encode(errors="replace").decode()  # JSON allows unpaired surrogates.
