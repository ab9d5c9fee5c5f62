"""A room's results, and the runs that the projector draws from its answers."""

from dataclasses import replace

import numpy as np
import pytest

from lab.challenges.feedback import Try, Verdict
from lab.challenges.marking import Marking
from lab.challenges.problems import Problem
from lab.challenges.results import SIGNATURES
from lab.challenges.slips.causes import Cause
from lab.challenges.syllabus import syllabus
from lab.course.course import BUILT_IN
from lab.room import results, words
from lab.room.crowd import crowd
from lab.room.room import Work
from tests.helpers.classroom import SCENES, create_room, edit_scene, export_rows, submit_by_device

XS, YS = np.arange(4), np.array([2, 2, 4, 8])


def descend(w, b, learning_rate, step_count, inputs=XS, momentum=0):
    """Return w, b and the loss at each step, with shape (step_count + 1, 3)."""
    parameters, velocity, rows = np.array([w, b], float), 0, []
    for _ in range(step_count + 1):
        residuals = parameters[0] * inputs + parameters[1] - YS
        rows.append([*parameters, np.mean(residuals**2)])
        velocity = momentum * velocity + 2 * np.mean([residuals * inputs, residuals], axis=1)
        parameters = parameters - learning_rate * velocity
    return np.array(rows)


def create_room_with_setup(scene_id, **setup):
    room = create_room("predict")
    room.go_to(edit_scene(scene_id, setup=SCENES[scene_id].setup | setup))
    return room


def compute_answer_runs(room):
    return crowd(room.turn.round, room.turn.stage.set_up.home)


def test_lines_descend_until_all_are_near_best():
    room = create_room("by-hand")
    assert compute_answer_runs(room).runs == ()
    submit_by_device(room, a=[-3, 9], b=[2.5, 0], c=[2.5, 0])
    steps, runs = compute_answer_runs(room)
    assert (list(steps), [(*run.w, *run.b) for run in runs]) == ([0], [(2.5, 0), (-3, 9)])
    room.reveal(True)
    steps, runs = compute_answer_runs(room)
    paths = [descend(*start, 0.1, 200) for start in ((2.5, 0), (-3, 9))]
    distances = np.sqrt(np.maximum(paths[0][:, 2], paths[1][:, 2]) - 1 + 1e-15)
    assert steps[-1] == np.argmax(distances <= 0.003 * YS.std())
    assert list(steps[:17]) == list(range(17))
    assert steps.size == 40
    for run, path in zip(runs, paths, strict=True):
        assert np.transpose([run.w, run.b]) == pytest.approx(path[steps.astype(int), :2])
        assert (run.loss, run.lr) == (None, None)


def test_best_line_still_takes_one_step():
    room = create_room("by-hand")
    submit_by_device(room, a=[2, 1])
    room.reveal(True)
    assert list(compute_answer_runs(room).step) == [0, 1]


def test_lines_descend_with_scene_optimizer_in_standardized_coordinates():
    setup = {"standardised": True, "optimiser": "momentum", "beta": 0.5, "lr": 0.02, "steps": 3}
    room = create_room_with_setup("by-hand", **setup)
    submit_by_device(room, a=[1, 0])
    room.reveal(True)
    (run,) = compute_answer_runs(room).runs
    expected = descend(XS.std(), XS.mean(), 0.02, 3, (XS - XS.mean()) / XS.std(), momentum=0.5)
    assert np.transpose([run.w, run.b]) == pytest.approx(expected[:, :2])


def test_rates_are_hidden_until_reveal_and_ordered_by_loss():
    room = create_room("own-rate")
    submit_by_device(room, a=[0.01], b=[0.5], c=[0.1])
    assert compute_answer_runs(room).runs == ()
    room.reveal(True)
    runs = compute_answer_runs(room).runs
    assert [run.lr for run in runs] == [0.1, 0.01, 0.5]
    for run, row in zip(runs, export_rows(room), strict=False):
        assert np.transpose([run.w, run.b, run.loss]) == pytest.approx(descend(0, 0, run.lr, 5))
        assert float(row["loss"]) == pytest.approx(run.loss[-1], rel=1e-11)


def test_median_and_rank_count_every_device():
    room = create_room("by-hand", "abcd")
    submit_by_device(room, a=[2, 2], b=[2, 0], c=[2, 3], d=[2, 1])
    round_ = room.turn.round
    assert [answer for answer, *_ in round_.ranked][::3] == [(2, 1), (2, 3)]
    assert [results.place(round_, loss) for _, loss, _ in round_.ranked] == [1, 2, 2, 4]
    assert [results.place(round_, loss) for loss in (2.0004, 2.0006)] == [2, 4]
    submit_by_device(room, b=[2, 4])
    assert results.middle_loss(round_) == pytest.approx((2 + 5) / 2)
    submit_by_device(room, a=[2, 1], b=[2, 1])
    assert (results.middle_loss(round_), results.place(round_, 5)) == (pytest.approx(1), 4)


def test_csv_has_row_for_each_distinct_answer():
    room = create_room()
    submit_by_device(room, a=[0], b=[1], c=[1])
    room.ask_again()
    submit_by_device(room, a=[0])
    room.go_to(SCENES["errors"])
    room.go_to(SCENES["by-hand"])
    submit_by_device(room, a=[2, 3], b=[2, 3])
    room.go_to(SCENES["own-rate"])
    submit_by_device(room, a=[1e100])
    vote, (yes, no) = "vote,w-and-b,Two numbers", (words.RIGHT[True], words.RIGHT[False])
    rows = export_rows(room)
    header = "kind,scene,title,round,answer,count,right,slope,intercept,rate,loss"
    assert ",".join(rows[0]) == header
    assert [",".join(row.values()) for row in rows] == [
        *(f"{vote},1,w,1,{yes},,,,", f"{vote},1,b,2,{no},,,,"),
        *(f"{vote},2,w,1,{yes},,,,", f"{vote},2,b,0,{no},,,,"),
        "line,by-hand,Fit by hand,1,,2,,2,3,,5",
        f"rate,own-rate,Your own rate,1,,1,,,,1e+100,{words.OVERFLOWED}",
        "joined,,,,,3,,,,,",
    ]


def test_csv_escapes_formulas_in_course_text():
    options = [{"text": "=1+1", "why": "a", "right": True}, {"text": "@b", "why": "b"}]
    room = create_room("predict")
    room.go_to(edit_scene("w-and-b", title="+cmd", options=options))
    submit_by_device(room, a=[0])
    cells = [(row["title"], row["answer"]) for row in export_rows(room)]
    assert cells == [("'+cmd", "'=1+1"), ("'+cmd", "'@b"), ("", "")]


def test_csv_counts_passes_and_mistakes_per_student():
    room, titles = create_room(), [challenge.title for challenge in syllabus().every]
    room.course = replace(BUILT_IN, counted=(0, 2))
    room.report("a", Work((0, 1), ("z", "z", "y", "x")))
    room.report("b", Work((0,), ("y",)))
    assert [(row["kind"], row["title"], row["count"]) for row in export_rows(room)][:-1] == [
        ("passed", titles[0], "2"),
        ("passed", words.OPTIONAL.format(title=titles[1]), "1"),
        ("passed", titles[2], "0"),
        *(("mistake", "y", "2"), ("mistake", "x", "1"), ("mistake", "z", "1")),
    ]


def test_passed_challenges_are_reported_by_index():
    verdicts = {name: Verdict(name, "passed") for name in SIGNATURES}
    verdicts["mse"] = Verdict("mse", "failed")
    assert results.work_of(Marking(verdicts)).passed == (0, 2, 3, 4, 5, 6)
    assert results.work_of(Marking({}, Problem("my secret"))) == Work((), (words.CANNOT_RUN,))


def raise_in_test_case(error_name):
    return {"failed": Try(None, None, Problem("my secret", kind=error_name))}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (raise_in_test_case("KeyError"), ["KeyError"]),
        (raise_in_test_case("SecretError"), []),
        (raise_in_test_case("print"), []),
        (raise_in_test_case("KeyError") | {"causes": (Cause("sign", ""),)}, ["sign"]),
        ({"causes": (Cause("sign", ""),), "because": ("gradients",)}, []),
        ({"causes": (Cause("sign", ""),), "status": "unmarked"}, []),
        ({"causes": (Cause("sign", ""),) * 13}, ["sign"] * 12),
    ],
)
def test_only_own_named_mistakes_are_reported(fields, expected):
    verdicts = {name: Verdict(name, "unwritten") for name in SIGNATURES}
    verdicts["mse"] = Verdict("mse", "failed")._replace(**fields)
    assert results.work_of(Marking(verdicts)) == Work((), tuple(f"mse: {n}" for n in expected))


def test_code_that_waits_for_pyodide_has_no_mistake():
    assert results.work_of(Marking({}, wants_more=True)) == Work((), ())


def test_loss_from_rounding_alone_is_zero():
    room = create_room_with_setup("by-hand", edits=[[row, row, 2 * row + 1] for row in range(4)])
    submit_by_device(room, a=[2, 1 + 1e-15])
    assert room.turn.round.entries["a"].loss == 0
