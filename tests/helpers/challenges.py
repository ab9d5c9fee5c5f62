"""Correct solutions, and functions that grade source code with each runner."""

import json

from lab.challenges import harness, sandbox
from lab.challenges.jobs import Job, Report, perform, read_report
from lab.challenges.marking import Marking, mark
from lab.challenges.syllabus import syllabus
from tests.helpers.server import ROOT

SOLUTION = "\n\n".join(challenge.solution for challenge in syllabus().challenges)
WITH_EXTRAS = "\n\n".join(challenge.solution for challenge in syllabus().every)
RUN = "Run (Ctrl+Enter)"
#: Model-written, in students' styles. The first line of each describes it.
SOLUTION_DIRECTORY = ROOT / "tests" / "fixtures" / "inputs" / "solutions"
NUMPY = """
import numpy as np

def standardize(xs):
    sd = xs.std()
    return (xs - xs.mean()) / sd if sd else 0 * xs, xs.mean(), sd

def mse(w, b, z, ys):
    return np.mean((w * z + b - ys) ** 2)

def gradients(w, b, z, ys):
    error = w * z + b - ys
    return np.array([2 * np.mean(error * z), 2 * error.mean()])

def descend(z, ys, lr, steps):
    theta, history = np.zeros(2), np.zeros(steps)
    for step in range(steps):
        theta -= lr * gradients(*theta, z, ys)
        history[step] = mse(*theta, z, ys)
    return theta[:1], theta[1:], history

def closed_form(z, ys):
    return np.linalg.lstsq(np.column_stack([z, np.ones_like(z)]), ys, rcond=None)[0]
"""


def replace_in_solution(old: str, new: str, source: str = SOLUTION) -> str:
    assert old in source
    return source.replace(old, new)


def build_notebook(*sources: str) -> bytes:
    """Return a notebook with a Markdown cell, and a code cell with an image for each source."""
    image = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 100_000}}
    cells: list[object] = [{"cell_type": "markdown", "metadata": {}, "source": "Not Python!"}]
    cells += [
        {"cell_type": "code", "metadata": {}, "source": source, "outputs": [image]}
        for source in sources
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode()


def grade_in_sandbox(source: str) -> Marking:
    return perform(mark(source, full=False), sandbox.run)


def run_in_process(job: Job) -> Report:
    """Run `job` with the harness of Pyodide and `check`, in this process and with no timeout."""
    lines: list[str] = []
    harness.run_text(job.as_json(), lines.append)
    return read_report("\n".join(lines))


def grade_in_harness(source: str) -> Marking:
    return perform(mark(source, full=True), run_in_process)


def grade_with_fallback(source: str) -> Marking:
    marking = grade_in_sandbox(source)
    return grade_in_harness(source) if marking.wants_more else marking
