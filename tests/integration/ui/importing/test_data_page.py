"""The Data page's sources (upload, paste, built-in sets, saved experiment) and its downloads."""

import json
import re

import numpy as np
import pytest
import streamlit as st

from lab.datasets.catalog import builtin, catalog
from lab.datasets.dataset import Column, Dataset
from lab.runs.benchwork import Benchwork
from lab.runs.beyond import describe
from lab.runs.desk import Desk
from lab.runs.drawing import describe_points, drawn_rows
from lab.runs.experiment import Experiment
from lab.runs.report import describe_run
from lab.saving import document, export
from lab.tables import words as reader_words
from tests.helpers.app_test_page import TABS, AppTestPage, RenderedApp, render_page
from tests.helpers.data_page import (
    accept_points,
    format_errors,
    get_errors,
    get_plotted_points,
    paste_text,
    upload_file,
)
from tests.helpers.sweeps import parametrize_size
from tests.helpers.tables import build_pattern
from ui.board.words import Z_IS
from ui.panels.data import words
from ui.shell import text

TABLE, POINTS = "a,b\n1,2\n3,5\n4,4", [(1, 2), (3, 5), (4, 4)]
MARKUP = "<b>$x$ [a](http://127.0.0.1) :red[b]"
READ_BUTTON = "Read the pasted text"


def create_workspace(tab_id, data=None, edits=()):
    return Desk(Experiment(data or builtin("plant"), edits), choices={"data-tab": tab_id})


def test_upload_changes_data_only_when_accepted_and_can_be_undone(tab):
    workspace, uploader_key = tab.visit.desk, tab.app.file_uploader[0].key
    workspace.choose("chain-tab", "cost")
    assert tab.app.button("undo-data").disabled
    assert words.LIMITS.format(rows=100_000, megabytes=20) in tab.text

    upload_file(tab, TABLE, "data/*my*\ttable.csv")
    assert (workspace.experiment.data, get_plotted_points(tab)) == (builtin(), POINTS)
    assert tab.app.file_uploader[0].key != uploader_key
    assert words.SEE_BELOW.format(title="*my* table.csv") in tab.text
    assert r"**\*my\* table\.csv**" in RenderedApp(tab.app).markdown

    assert accept_points(tab, 3) == Dataset(
        "*my* table.csv", Column("a"), Column("b"), [1, 3, 4], [2, 5, 4]
    )
    title, points = r"\*my\* table\.csv", describe_points(workspace.experiment)
    assert words.IN_USE.format(title=title) in RenderedApp(tab.app).markdown
    assert words.ON_THE_PLAYGROUND.format(title=title, points=points) in RenderedApp(tab.app).text
    assert not re.search(build_pattern(words.SEE_BELOW), tab.text)
    assert workspace.choices["chain-tab"] == "cost"
    assert tab.app.get("page_link")[-1].proto.page == ""

    assert tab.click("undo-data").visit.desk.experiment.data == builtin()


@pytest.mark.parametrize(
    ("content", "message"),
    [("a,b", reader_words.NO_ROWS), ("<p>1</p>", reader_words.WEB_PAGE)],
    ids=["no-rows", "no-source"],
)
def test_rejected_upload_leaves_data_unchanged(tab, content, message):
    assert get_errors(upload_file(tab, content)) == format_errors(message)
    assert tab.visit.desk.experiment.data == builtin()
    assert bool(tab.app.text_input) == (message == reader_words.NO_ROWS)
    assert get_errors(tab.click("Discard")) == []
    assert len(get_plotted_points(tab)) == 40


def test_pasted_text_is_read_again_only_after_it_changes(tab):
    assert get_plotted_points(paste_text(tab, TABLE)) == POINTS
    assert words.SEE_BELOW.format(title=words.PASTED) not in tab.text
    tab.set_value("text_input", "read-last_line", "3").click(READ_BUTTON)
    assert (get_plotted_points(tab), len(tab.app.toast)) == (POINTS[:2], 0)
    paste_text(tab, TABLE + "\n9,1")
    assert accept_points(tab, 4).title == words.PASTED
    assert tab.app.text_area[0].value == ""


def test_pasted_text_and_upload_are_independent(tab):
    paste_text(tab, TABLE)
    upload_file(tab, "7,1\n9,5").click("Discard")
    assert get_plotted_points(tab.click(READ_BUTTON)) == POINTS
    upload_file(tab, "7,1\n9,5")
    assert get_plotted_points(paste_text(tab, " ")) == [(7, 1), (9, 5)]


def test_discarding_or_clearing_pasted_text_removes_preview(tab):
    paste_text(tab, TABLE).click("Discard")
    assert (tab.app.text_area[0].value, len(get_plotted_points(tab))) == ("", 40)
    assert len(get_plotted_points(paste_text(paste_text(tab, TABLE), " "))) == 40
    assert tab.click(READ_BUTTON).get_texts("toast") == [words.EMPTY_BOX]


@pytest.mark.parametrize("has_model", [False, True])
def test_saved_experiment_opens_after_confirmation(tab, has_model):
    saved = create_workspace("own", edits=((0, (5.0, 6.0)),))
    expected = words.SAVED_EXPERIMENT.format(
        title=builtin("plant").title, points=describe_points(saved.experiment)
    )
    if has_model:
        Benchwork(saved).apply({"data": "exam"})
        expected += " " + words.SAVED_CURVE.format(
            model=describe.model(saved.bench.run), title=builtin("exam").title
        )
    (upload_file if has_model else paste_text)(tab, document.save(saved).decode())
    assert (tab.get_texts("info"), tab.visit.desk.experiment.data) == ([expected], builtin())
    assert tab.click("Open it").visit.desk.experiment == saved.experiment
    assert words.IN_USE_EDITED.format(1, title=builtin("plant").title) in tab.text
    assert get_plotted_points(tab) == [(5, 6), (1, 2), (2, 4), (3, 8)]


def test_standardization_tooltip_shows_all_digits_of_mean_year(tab):
    accept_points(paste_text(tab, "year,price\n2020,100\n2021,210\n2022,290\n2023,405"), 4)
    payload = json.dumps(tab.navigate_to("playground").board, ensure_ascii=False)
    assert re.search(build_pattern(Z_IS, x="year", mean="2021.5"), payload)


def test_invalid_saved_experiment_shows_loader_error(tab):
    content = b'{"format": "descent-lab", "version": 999}'
    with pytest.raises(ValueError) as raised:
        document.load(content)
    assert get_errors(upload_file(tab, content)) == format_errors(raised.value)


def test_builtin_sets_are_listed_with_credit_and_can_be_selected(server):
    tab = server.open("data", workspace=create_workspace("built-in"))
    for key, (data, shows, source, licence) in catalog().items():
        points = describe_points(Experiment(data))
        assert words.BUILT_IN_SET.format(title=data.title, points=points, shows=shows) in tab.text
        assert words.CREDIT.format(source=source, licence=licence) in tab.text
        assert tab.app.button(f"use-{key}").disabled == (key == "plant")
    assert tab.click("use-engel").visit.desk.experiment.data == builtin("engel")
    assert [button.key for button in tab.app.button if button.label == "In use"] == ["use-engel"]
    assert tab.visit.shown.experiment


def test_builtin_tab_does_not_share_private_data():
    workspace = create_workspace(
        "built-in", Dataset("Private", Column("x"), Column("y"), [1, 2], [3, 5])
    )
    assert not render_page("data", workspace).session_state["visit"].shown.experiment


@pytest.fixture
def downloads(monkeypatch):
    """The content factory of each download button, by file name."""
    factories = {}
    monkeypatch.setattr(
        st, "download_button", lambda _, create, name, **__: factories.update({name: create})
    )
    return factories


def test_downloads_use_current_experiment_and_step(downloads):
    workspace = create_workspace("export")
    workspace.apply({"step": 3})
    page, experiment = RenderedApp(render_page("data", workspace)), workspace.experiment
    assert {name: create() for name, create in downloads.items()} == {
        "experiment.json": document.save(workspace),
        "points.csv": export.points_csv(experiment),
        "history.csv": export.history_csv(experiment),
        "descent_step_3.py": export.script(experiment, 3),
    }
    assert words.WHAT_FILES_HOLD.format(run=describe_run(experiment, 3)) in page.text


def test_experiment_without_points_has_only_json_download(downloads):
    render_page("data", create_workspace("export", edits=tuple((row, None) for row in range(4))))
    assert list(downloads) == ["experiment.json"]


@parametrize_size("row_count", 5000, 100_000)
def test_large_dataset_is_downsampled_and_its_names_are_escaped_on_every_page(row_count):
    values = np.random.default_rng(0).normal(size=(2, row_count))
    experiment = Experiment(
        Dataset(MARKUP, Column(MARKUP, "=1+1"), Column(f"{MARKUP}\n!"), *values)
    )
    pages = [
        RenderedApp(render_page(name, Desk(experiment)))
        for name in ("data", "playground", "challenges")
    ]
    pages += [AppTestPage(experiment, tab_id) for tab_ids in TABS.values() for tab_id in tab_ids]
    for page in pages:
        elements = (
            element
            for name in ("markdown", "caption", "info", "warning", "success", "error")
            for element in page.app.get(name)
        )
        assert [element.value for element in elements if "[a](" in element.value] == []
        assert "<b>$x" not in "".join([*page.html, str(page.figures)])
    (figure,), (chart,) = pages[0].figures, pages[0].charts
    assert np.array_equal(
        [figure["data"][0][axis] for axis in "xy"], values[:, drawn_rows(experiment)]
    )
    x, y = experiment.data.x.label, experiment.data.y.label
    assert [figure["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == [
        text.plotly(x),
        text.plotly(y),
    ]
    assert chart.alt == words.CHART.format(x=x, y=y, points=describe_points(experiment))
