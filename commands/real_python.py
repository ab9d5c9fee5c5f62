"""Run a learner's own file in real Python, in a child process that can be stopped.

For `check` only. This is no sandbox: neither the app nor `grade` imports it.
"""

import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from lab.challenges import harness
from lab.challenges.harness import Event
from lab.challenges.jobs import Job, Report, read_report

#: Of computing. Time spent waiting for a core, or on a line that only imports, is not counted.
SECONDS = 4.0
#: By the wall clock, for one step. It ends code that waits, and says nothing about loops.
PATIENCE_SECONDS = 60.0
WATCH_SECONDS = 0.05


def _serve(pipe: Connection, folder: str, text: str, seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C and kills the child.
    sys.path.insert(0, folder)
    os.environ["MPLBACKEND"] = "Agg"  # A plot opens no window to wait on.
    job, sending, sleep = json.loads(text), threading.Lock(), time.sleep
    if job["arrays"]:
        __import__("numpy")
    importing = [step["defines"] and "import" in step["code"] for step in job["steps"]] + [True]
    at, since, spent = 0, time.process_time(), 0.0

    def emit(event: Event) -> None:
        nonlocal at, since, spent
        with sending:
            pipe.send(json.dumps(event))
            if "printed" not in event:
                spent += 0 if importing[at] else time.process_time() - since
                at, since = at + 1, time.process_time()

    def watch() -> None:
        while True:
            sleep(WATCH_SECONDS)
            with sending:
                if not importing[at] and spent + time.process_time() - since > seconds:
                    return pipe.send(json.dumps({"stopped": "slow", "seconds": seconds}))

    threading.Thread(target=watch, daemon=True).start()
    harness.run(job, emit)


def run_in(folder: Path, job: Job) -> Report:
    """The code can import the files in this folder."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(theirs, str(folder), job.as_json(), SECONDS))
    child.start()
    theirs.close()
    report, left = Report(), len(job.steps)
    try:
        with suppress(EOFError, OSError):
            while left:
                if not ours.poll(PATIENCE_SECONDS):
                    return [*report, {"stopped": "waited"}]
                report += read_report(ours.recv()) or [{"stopped": "crashed"}]
                if "stopped" in report[-1]:
                    break
                left -= "printed" not in report[-1]
    finally:
        child.kill()
        child.join()
    return report
