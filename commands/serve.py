"""`descent-lab` on its own: start the app."""

import argparse
import os
from functools import cache
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli

from commands.courses import chosen_course
from lab.course.course_file import SETTING
from ui.shell import files

APP = Path(__file__).resolve().parent.parent / "app.py"


def run(options: list[str]) -> int:
    ours = argparse.ArgumentParser(prog="descent-lab", add_help=False, allow_abbrev=False)
    ours.add_argument("--course", metavar="FILE")
    given, options = ours.parse_known_args(options)
    if given.course:
        os.environ[SETTING] = str(Path(given.course).resolve())
    if not chosen_course(None):
        return 1
    # Streamlit's own default is every interface. An option on the command line outranks this.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "localhost")
    # Headless on every interface, Streamlit would ask another host for this machine's address.
    net_util.get_external_ip = cache(lambda: None)
    files.install()  # The app does so too, but only once its first visitor has Streamlit's scripts.
    cli.main(["run", str(APP), *options], prog_name="streamlit")
    return 0
