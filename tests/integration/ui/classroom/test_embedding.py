"""The embed code that Share and Teach offer, and the page that it opens."""

import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.simulated_browser import ORIGIN
from ui.shell import words

DEFAULT_PARTS = ["scatter", "curve", "descent", "exact", "rate", "playback"]
RACE_PARTS = ["methods", "descent", "playback", "standings"]


def open_embed_dialog(tab):
    return tab.click("Share").set_value("button_group", "Share as", "Embed")


def parse_embed(tab):
    """Return the parts and the workspace in the offered iframe, or None if there is none."""
    if not tab.app.code:
        return None
    url = re.fullmatch(r'<iframe src="(.*?)" width="760" height="480" .*', tab.app.code[0].value)[1]
    assert url.startswith(f"{ORIGIN}/embed?embed=true&")
    assert words.EMBED_IS_LIVE.format(url=url) in tab.text
    assert words.LOCAL in tab.text
    query = parse_qs(urlsplit(url).query)
    return query["show"][0].split(","), link.from_token(query["s"][0])


def create_dataset(row_count):
    xs, ys = np.random.default_rng(0).random((2, row_count))
    return Dataset("Own", Column("x"), Column("y"), xs, ys)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("playground", DEFAULT_PARTS),
        ("data", DEFAULT_PARTS),
        ("lesson?scene=by-hand", ["scatter", "equation", "sliders", "squares"]),
        ("lesson?scene=race", ["race"]),
        ("lesson?scene=five-optimisers", RACE_PARTS),
        ("lesson?scene=rate-half", ["scatter", "curve", "exact"]),
        ("lesson?scene=network", ["beyond", "scatter", "network", "pieces"]),
        ("lesson?scene=chain", ["chain"]),
        ("lesson?scene=backpropagation", ["beyond", "route"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_default_parts_match_page(server, url, expected):
    tab = open_embed_dialog(server.open(url))
    parts, workspace = parse_embed(tab)
    assert parts == expected
    assert (words.EMBEDS_THE_PLAYGROUND in tab.text) == (url == "data")
    assert (workspace.kept_bench is not None) == ("beyond" in expected)


def test_selection_is_limited_to_two_charts_and_one_card(server):
    tab = server.open("teach", tab="slides")
    assert len(tab.get_widget("button_group", "Charts").options) == 6
    for charts, cards, warnings in (
        ([], [], [words.CHOOSE_A_CHART]),
        (["scatter", "curve", "side"], [], [words.NO_ROOM.format(2)]),
        (["side"], ["answer", "check"], [words.NO_ROOM.format(1)]),
    ):
        tab.set_value("button_group", "Charts", charts).set_value("button_group", "Card", cards)
        assert (tab.get_texts("warning"), parse_embed(tab)) == (warnings, None)
        assert not tab.app.get("iframe")
    tab.set_value("button_group", "Card", ["check"]).set_value("button_group", "With", ["steps"])
    assert (tab.get_texts("warning"), parse_embed(tab)[0]) == ([], ["side", "steps", "check"])
    assert tab.app.get("iframe")[0].proto.src in tab.app.code[0].value


def test_slides_tab_offers_race(server):
    workspace = Desk(Experiment(builtin()))
    workspace.apply({"race": {}})
    tab = server.open("teach", tab="slides", workspace=workspace)
    assert parse_embed(tab)[0] == RACE_PARTS
    assert [group.label for group in tab.app.button_group] == ["Charts", "With"]


def test_board_embed_has_view_but_no_panel_choices(server):
    workspace = Desk(Experiment(builtin(), lr=0.3), choices={"mistake": "two"})
    workspace.apply({"residuals": True, "enlarged": "curve", "method": True})
    _, embedded = parse_embed(server.open("teach", tab="slides", workspace=workspace))
    assert (embedded.experiment.lr, dict(embedded.choices)) == (0.3, {})
    assert embedded.view == replace(workspace.view, enlarged=None, method=False)


def test_panel_embed_has_only_its_choices(server):
    workspace = Desk(Experiment(builtin()), choices={"mistake": "two", "convention": "e"})
    workspace.apply({"residuals": True})
    parts, embedded = parse_embed(
        open_embed_dialog(server.open("gradient_check", tab="break", workspace=workspace))
    )
    assert (parts, embedded.view.residuals) == (["break"], False)
    assert dict(embedded.choices) == {"mistake": "two", "check-tab": "break"}
    _, embedded = parse_embed(open_embed_dialog(server.open("lesson?scene=chain")))
    assert embedded.choices["row"] == 4


def test_own_data_requires_consent(server):
    tab = server.open("teach", tab="slides", workspace=Desk(Experiment(create_dataset(5))))
    assert parse_embed(tab) is None
    tab.set_value("checkbox", "Put my data in the link", True)
    assert parse_embed(tab)[1].experiment.size == 5
    tab.visit.desk.put(Experiment(create_dataset(2_000)))
    assert (parse_embed(tab.run()), words.TOO_MUCH_TO_EMBED in tab.text) == (None, True)


def test_handout_cannot_be_embedded(server):
    tab = open_embed_dialog(server.open("lesson?scene=your-turn"))
    assert (parse_embed(tab), words.NOTHING_TO_EMBED in tab.text) == (None, True)


@pytest.mark.parametrize(
    ("show", "expected_parts", "is_beyond"),
    [
        ("rate,<b>,contours,network", {"contours", "rate"}, False),
        ("beyond,network,contours", {"network"}, True),
        ("beyond,census", {"census"}, True),
        ("handout", {*DEFAULT_PARTS}, False),
        ("", {*DEFAULT_PARTS}, False),
    ],
    ids=["line", "network", "panel", "handout", "empty"],
)
def test_embed_page_shows_only_known_parts(server, show, expected_parts, is_beyond):
    view = server.open(f"embed?show={show}").visit.on_show
    assert ({*view.names}, view.beyond) == (expected_parts, is_beyond)


def test_pinned_run_that_needs_too_many_edits_is_reported(server):
    data, edits = create_dataset(2_100), tuple((row, (row, 0)) for row in range(2_100))
    tab = server.open("teach", tab="slides")
    tab.visit.desk.put(
        Experiment(data, edits[:1_100]), View(pinned=Experiment(data, edits[1_100:]))
    )
    assert (parse_embed(tab.run()), words.PINNED_DIFFERS in tab.text) == (None, True)
