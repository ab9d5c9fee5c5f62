"""Which chart data each dashboard part needs, and the precision with which it is sent."""

from dataclasses import replace

import numpy as np
import pytest

from lab.datasets.catalog import builtin
from lab.runs import cuts
from lab.runs.contours import contours
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.picture import picture
from lab.runs.race.lineup import Race, Racer
from lab.runs.race.picture import heat
from tests.helpers.dashboard import EMPTY, SMALL, make_dataset
from ui.board import parts, rough, surface, words
from ui.shell import text

RUN = Experiment(SMALL, lr=0.25, steps=2)
MOMENTUM = Experiment(builtin(), optimiser="momentum", batch=8, lr=0.01, steps=9)
CRAWLING = Experiment(builtin(), standardised=False, lr=5e-5)
RACE = Race((Racer("momentum", 1e-3),))
TIMESTAMPS = make_dataset(1.7e9 + np.arange(5.0), np.arange(5.0) ** 2)


def decode_ring_coordinates(values):
    return np.cumsum(values["rises"]) * values["unit"] if isinstance(values, dict) else values


def check_rounded(actual, exact, bit_count):
    """`actual` must have `bit_count` significant bits, and be the nearest such number."""
    mantissas = np.frexp(actual)[0] * 2**bit_count
    np.testing.assert_array_equal(mantissas, mantissas.round())
    np.testing.assert_allclose(actual, exact, rtol=2.0**-bit_count)


@pytest.mark.parametrize(
    ("part_names", "view", "expected"),
    [
        (parts.PLAYGROUND, View(), set()),
        (parts.PLAYGROUND, View(picture="side"), {"side", "crawls"}),
        (parts.PLAYGROUND, View(picture="rates", race=RACE), {"rates"}),
        (["scatter"], View(picture="rates"), set()),
        (["race"], View(), {"side", "crawls", "race"}),
        (["slope"], View(), {"slope"}),
        (parts.RACE, View(race=RACE), {"heat"}),
        (parts.RACE, View(), set()),
    ],
    ids=range(8),
)
def test_only_displayed_charts_are_computed(part_names, view, expected):
    assert parts.views(Desk(RUN, view), part_names).keys() == expected
    assert parts.views(Desk(EMPTY, view), part_names).keys() == expected & {"heat"}


def test_side_view_reports_a_crawling_run():
    assert parts.views(Desk(CRAWLING), ["side"])["crawls"]
    assert not parts.views(Desk(RUN), ["side"])["crawls"]
    assert parts.views(Desk(RUN), ["side"])["side"].ends == cuts.across_the_bowl(RUN).ends


def test_slope_chart_follows_the_manual_line_or_else_the_start():
    run = replace(RUN, start=(1, 7))
    assert parts.views(Desk(run), ["slope"])["slope"].origin == (0, 7)
    assert parts.views(Desk(run, View(hand=(1, 2))), ["slope"])["slope"].origin == (0, 6)


def test_race_has_the_displayed_step_and_no_map_in_a_preview():
    workspace = Desk(replace(RUN, steps=1000), View(step=777, race=RACE))
    race = parts.views(workspace, parts.RACE)["heat"]
    assert (777 in race.step, race.map.equal) == (True, True)
    assert parts.views(workspace, parts.RACE, with_map=False)["heat"].map is None


@pytest.mark.parametrize(
    ("preview", "has_contours", "has_arrows"),
    [
        (None, True, True),
        ({"lr": 1}, False, False),
        ({"lr": 1, "following": True}, False, True),
        *(({key: 1}, True, False) for key in ("row", "start", "delta", "hand")),
    ],
    ids=str,
)
def test_preview_omits_unchanged_contours_and_hidden_arrows(preview, has_contours, has_arrows):
    actual = parts.drawn(Desk(MOMENTUM), parts.PLAYGROUND, preview)
    assert (actual.contours is not None, actual.forces is not None) == (has_contours, has_arrows)


def test_contours_are_omitted_when_hidden_and_zoomed_for_a_class():
    assert parts.drawn(Desk(RUN, View(picture="side")), parts.PLAYGROUND).contours is None
    assert parts.drawn(Desk(RUN), ["crowd"]).contours is None
    assert parts.drawn(Desk(EMPTY), ["crowd", "contours"]) is None
    workspace = Desk(RUN, View(hand=(2, 9)))
    assert parts.drawn(workspace, ["contours"]).contours.b_range == contours(RUN).b_range
    zoomed = parts.drawn(workspace, ["crowd", "contours"]).contours
    assert zoomed.b_range == pytest.approx((11 - 6.6, 11 + 6.6))


def test_nonlinear_dashboard_has_the_model_menu_and_no_single_controls():
    assert (parts.BEYOND[0], parts.BEYOND[-1]) == ("scatter", "model")


@pytest.mark.parametrize("data", [builtin(), TIMESTAMPS], ids=["flats", "timestamps"])
@pytest.mark.parametrize("standardised", [True, False])
def test_rounded_rings_are_within_a_tenth_of_a_pixel(data, standardised):
    exact = picture(Desk(Experiment(data, standardised=standardised)))
    rings = rough.picture(exact).contours._asdict()
    for axis in "wb":
        pixel = np.ptp(rings[f"{axis}_range"]) / 800
        errors = decode_ring_coordinates(rings[f"{axis}s"]) - getattr(exact.contours, f"{axis}s")
        assert np.abs(errors).max() < pixel / 10
        if standardised:
            assert pixel / 11 < rings[f"{axis}s"]["unit"] < pixel / 5


def test_rings_too_large_for_exact_integers_are_sent_as_floats():
    exact = picture(Desk(RUN))
    rings = exact.contours._replace(ws=exact.contours.ws - 1e13)
    assert rough.picture(exact._replace(contours=rings)).contours.ws is rings.ws


def test_drawn_values_are_rounded_and_readouts_are_exact():
    workspace = Desk(MOMENTUM, View(pinned=MOMENTUM, race=RACE))
    exact, actual = picture(workspace), parts.drawn(workspace, parts.PLAYGROUND)
    for name in ("w", "b", "loss"):
        check_rounded(getattr(actual.pinned, name), getattr(exact.pinned, name), 21)
        np.testing.assert_array_equal(getattr(actual.track, name), getattr(exact.track, name))
    for name in ("downhill", "carried", "taken", "full"):
        check_rounded(getattr(actual.forces, name), getattr(exact.forces, name), 13)
    (result,) = parts.views(workspace, parts.RACE)["heat"].runners
    (exact_result,) = heat(RACE, MOMENTUM, None).runners
    for name in ("w", "b", "above"):
        check_rounded(getattr(result, name), getattr(exact_result, name), 21)


@pytest.fixture
def build_surface(monkeypatch):
    monkeypatch.setattr(surface.figures, "scale", lambda: 1)  # It reads the Streamlit session.
    return lambda run, step=None: surface.figure(Desk(run, View(step=step)))


def test_surface_figure_has_the_loss_the_path_and_the_minimum(build_surface):
    loss, path, minimum = build_surface(RUN, 1).data
    np.testing.assert_allclose(loss.z, 4 + (loss.x - 4) ** 2 + (loss.y - 11) ** 2)
    np.testing.assert_allclose([path.x, path.y, path.z], [[0, 2], [0, 5.5], [141, 38.25]])
    assert [*minimum.x, *minimum.y, *minimum.z] == pytest.approx([4, 11, 4])
    assert path.name not in (words.LEAVES, words.CRAWLS)


def test_surface_legend_names_a_diverging_or_crawling_path(build_surface):
    assert build_surface(replace(RUN, lr=9)).data[1].name == words.LEAVES
    assert build_surface(CRAWLING).data[1].name == words.CRAWLS


def test_surface_axis_titles_are_escaped(build_surface):
    run = Experiment(replace(SMALL, y=replace(SMALL.y, unit="<b>")))
    scene = build_surface(run).layout.scene
    titles = [axis.title.text for axis in (scene.xaxis, scene.yaxis, scene.zaxis)]
    assert titles[:2] == [text.plotly(run.labels[name]) for name in "wb"]
    assert "&lt;b&gt;)²" in titles[2]
