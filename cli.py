"""The `descent-lab` command."""

# The `lazy` keyword would be a syntax error on an older Python, before the version check runs.
__lazy_modules__ = [
    "commands",
    "commands.console",
    "core.curves",
    "core.losses",
    "core.optimisers",
    "lab.runs.beyond.training",
    "lab.runs.experiment",
]

import argparse
import importlib
import os
import signal
import sys
from typing import Any

import require_python  # noqa: F401
from commands import LINE_STEPS, serve
from commands.console import ignore_closed_pipes
from core.curves import ACTIVATIONS
from core.losses import LOSSES
from core.optimisers import OPTIMISERS
from lab.runs.beyond.training import MODELS, Training
from lab.runs.experiment import DEFAULT_LR

USUAL_DECAY = 0.05


def _share(text: str) -> float:
    try:
        return (
            0.0
            if text.lower() == "none"
            else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        )
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share, such as 0.25 or 25%") from None


class _StoreOnce(argparse.Action):
    """Store an option's value, and reject a second occurrence instead of overwriting the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if (previous := getattr(namespace, self.dest)) is not None:
            parser.error(
                f"--{self.dest} can be given only once, but got {previous!r} and {values!r}. "
                "A fit uses one x column and one y column."
            )
        setattr(namespace, self.dest, values)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="descent-lab",
        description="With no command, starts the app on localhost. Options of `streamlit run`, "
        "such as --server.port 8502 or --server.address 0.0.0.0, are passed on.",
        allow_abbrev=False,
    )
    course: dict[str, Any] = {
        "metavar": "FILE",
        "help": "a course's TOML file, for its scenes and settings",
    }
    parser.add_argument("--course", **course)
    commands = parser.add_subparsers(dest="command")

    fit = commands.add_parser("fit", help="fit a line or a curve to two columns of a table")
    fit.add_argument("file", help="a CSV, TSV, TXT, JSON, XLSX, XLS or ODS file")
    column = "a column's name, in any letter case, or its position from 1"
    fit.add_argument(
        "--x", action=_StoreOnce, metavar="COL", help=f"{column} (default: the first with numbers)"
    )
    fit.add_argument(
        "--y", action=_StoreOnce, metavar="COL", help=f"{column} (default: the last with numbers)"
    )
    fit.add_argument(
        "--lr", type=float, help=f"learning rate ({DEFAULT_LR}; for another method, one that works)"
    )
    fit.add_argument(
        "--steps", type=int, help=f"steps to take ({LINE_STEPS}; for a curve, {Training.steps:,})"
    )
    fit.add_argument("--raw", action="store_true", help="do not standardise x")
    fit.add_argument("--json", action="store_true", help="print JSON")
    add = fit.add_argument_group("the model").add_argument
    add(
        "--model",
        type=str.lower,
        choices=["line", *reversed(MODELS)],
        default="line",
        help="what to fit (line)",
    )
    add("--degree", type=int, metavar="N", help=f"a polynomial's, from 1 to 12 ({Training.degree})")
    add("--units", type=int, metavar="N", help=f"a network's, from 1 to 16 ({Training.units})")
    add("--activation", type=str.lower, choices=list(ACTIVATIONS), help="a network's (tanh)")
    add(
        "--holdout",
        type=_share,
        metavar="SHARE",
        help="of the rows, not to train on: 0.25 or 25%% (none)",
    )
    add("--penalty", type=float, help="on a curve's squared weights (0)")
    add = fit.add_argument_group(
        "the method",
        "Unless given: squared error, by plain descent for a line, Adam for a network, and "
        "otherwise momentum.",
    ).add_argument
    add(
        "--optimiser",
        "--optimizer",
        type=str.lower,
        choices=list(OPTIMISERS),
        help="the update rule",
    )
    add("--beta", type=float, help="the share of its velocity that momentum keeps (0.9)")
    add("--batch", type=int, metavar="N", help="the rows that a step reads (all)")
    add("--seed", type=int, metavar="N", help="for the batches, and a network's first weights (0)")
    add(
        "--decay",
        type=float,
        nargs="?",
        const=USUAL_DECAY,
        metavar="D",
        help="divide the rate by 1 + D * steps taken (0; with no number, %(const)s)",
    )
    add("--loss", type=str.lower, choices=list(LOSSES), help="what an error costs")
    add(
        "--delta",
        type=float,
        help="where Huber's loss stops squaring, in y's units (from the data)",
    )
    add = fit.add_argument_group(
        "how to read the file", "Each is guessed unless given."
    ).add_argument
    add("--header-line", type=int, metavar="N", help="the line of names, from 1; 0 for no names")
    add("--last-line", type=int, metavar="N", help="the table's last line")
    add(
        "--separator",
        metavar="SEP",
        help="a sign, or: comma semicolon tab bar space wide tabs",
    )
    add("--decimal", choices=[",", "."], metavar="MARK", help="decimal mark: , or .")
    add(
        "--missing",
        action="append",
        default=[],
        metavar="CODE",
        help="a value that means no reading, as in --missing=-999; repeat for more; or none",
    )
    add("--date-order", choices=["dmy", "mdy", "ymd"], help="of dates such as 01/02/2024")
    add("--encoding", metavar="NAME", help="of a text file, such as utf-8, cp1252 or cp1251")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with a table)")

    check = commands.add_parser("check", help="run the four challenges on a Python file")
    check.add_argument("file", help="a file that defines the five functions")
    check.add_argument("--course", **course)

    grade = commands.add_parser("grade", help="mark a class's hand-ins and Python files")
    grade.add_argument("path", metavar="FOLDER_OR_ZIP", help="it may have folders inside")
    grade.add_argument("--csv", metavar="FILE", help="write the gradebook here")
    grade.add_argument("--course", **course)

    commands.add_parser("fetch-numpy", help="get the Python that runs NumPy code in the browser")
    return parser


def _run_command(words: list[str]) -> int:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        return serve.run(words)
    if words[0] == "fit":  # Before NumPy loads. Its idle threads would take a sixth of the CPU.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = _parser().parse_args(words)
    module = importlib.import_module(f"commands.{arguments.command.replace('-', '_')}")
    return int(module.run(arguments))


def main() -> int:
    try:
        with ignore_closed_pipes():
            return _run_command(sys.argv[1:])
    except KeyboardInterrupt:
        # Re-raised without a traceback, so that the process ends by SIGINT and a shell loop stops.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.excepthook = lambda *_: None
        raise


if __name__ == "__main__":
    sys.exit(main())
