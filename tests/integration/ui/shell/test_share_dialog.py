"""The links and files that the Share dialog offers."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
import segno
import streamlit as st

from lab.challenges.syllabus import syllabus
from lab.course import words as course_words
from lab.course.files import built_in
from lab.datasets.catalog import builtin
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import document, link
from tests.helpers.app_test_page import render_panel
from tests.helpers.format_fixtures import V1
from tests.helpers.simulated_browser import ORIGIN
from tests.helpers.workspaces import (
    make_dataset,
    make_random_dataset,
    make_random_edits,
    make_workspace,
)
from ui.shell import sharing, words
from ui.shell.visit import Visit

CONSENT = "Put my data in the link"
ADD_SCENE = "Add this view as a scene"


def open_dialog(server, url, workspace=None):
    tab = server.open(url)
    tab.app.context["url"] = f"{ORIGIN}/{tab.visit.page}"  # The playground is at the root.
    if workspace:
        tab.visit.desk.adopt(workspace)
    return tab.click("Share")


def get_links(tab):
    return [code.value for code in tab.app.code if code.value.startswith("http")]


def get_shared_workspace(tab):
    (url,) = get_links(tab)
    return link.from_token(parse_qs(urlsplit(url).query)["s"][0])


def get_download_labels(tab):
    return [button.proto.label for button in tab.app.get("download_button")]


def select_method(tab, method):
    return tab.set_value("segmented_control", "share-way", method)


@pytest.fixture
def set_browser_url(monkeypatch):
    return lambda url: monkeypatch.setattr(type(st.context), "url", url)


@pytest.mark.parametrize(
    ("url", "page", "prefix", "expected"),
    [
        ("http://host:8501/", "", "", "http://host:8501"),
        ("https://host/school/lab/data/", "data", "/school/lab/", "https://host/school/lab"),
        ("https://host/proxy/lab/data", "data", "lab", "https://host/proxy/lab"),
        ("https://host/outer-page", "data", "lab", "https://host/lab"),
        ("https://host/~/+/lesson", "lesson", "", "https://host"),
    ],
)
def test_app_url_is_the_public_root(monkeypatch, set_browser_url, url, page, prefix, expected):
    set_browser_url(url)
    monkeypatch.setattr(st, "session_state", {"visit": Visit(page=page)})
    monkeypatch.setattr(st, "get_option", {"server.baseUrlPath": prefix}.get)
    assert sharing.app_url() == expected


def test_link_holds_the_page_and_its_choices_and_has_a_qr_code(server):
    tab = open_dialog(server, f"gradient_check?projector=1&s={V1['links']['edited']}")
    (url,), shared = get_links(tab), get_shared_workspace(tab)
    assert url.startswith(f"{ORIGIN}/gradient_check?s=")
    assert (shared.experiment, shared.view) == (tab.visit.desk.experiment, View(step=7))
    assert shared.choices == {"check-tab": "break", "mistake": "two"}
    image = segno.make(url, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
    assert f'<img class="qr local" alt="{words.QR_CODE}" src="{image}">' in tab.html
    assert words.HOLDS_PAGE in tab.text
    assert words.LOCAL in tab.text
    assert get_download_labels(tab) == []


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("localhost", True), ("[::1]", True), ("0.0.0.0", True), ("school.example", False)],
)
def test_only_a_local_link_has_a_warning(set_browser_url, host, is_local):
    set_browser_url(f"http://{host}:8501/")
    rendered = render_panel(lambda _: sharing.page_link(), make_workspace())
    assert (words.LOCAL in rendered.text, "qr local" in rendered.html[0]) == (is_local, is_local)


@pytest.mark.parametrize(("length", "has_qr_code"), [(1000, True), (1001, False)])
def test_link_over_1000_characters_offers_a_file_instead_of_a_qr_code(
    set_browser_url, length, has_qr_code
):
    workspace = make_workspace()
    set_browser_url("http://".ljust(length - len(f"/?s={link.to_token(workspace)}"), "h"))
    rendered = render_panel(lambda _: sharing.page_link(), workspace)
    assert (len(rendered.app.code[0].value), bool(rendered.html)) == (length, has_qr_code)
    assert (words.NO_QR_CODE in rendered.text) == (not has_qr_code)
    assert len(rendered.app.get("download_button")) == (not has_qr_code)


def test_user_data_enters_a_link_only_with_consent_for_that_data(server):
    workspace = make_workspace(make_dataset(title="*pay*"))
    tab = open_dialog(server, "playground", workspace)
    assert get_links(tab) == []
    assert words.HOLDS_OWN_DATA.format(title=r"\*pay\*") in [
        text.value for text in tab.app.markdown
    ]
    assert (
        get_shared_workspace(tab.set_value("checkbox", CONSENT, True)).experiment
        == workspace.experiment
    )
    tab.visit.desk.use(make_dataset([1, 2]))
    assert get_links(tab.run()) == []


def test_workspace_too_large_for_a_link_is_offered_as_a_file_without_replaced_rows(monkeypatch):
    downloads = []
    monkeypatch.setattr(st, "download_button", lambda *call, **_: downloads.append(call))
    workspace = make_workspace(make_random_dataset(500), edits=((0, None),))
    rendered = render_panel(lambda _: sharing.page_link(), workspace)
    assert (rendered.markdown, len(rendered.app.code)) == ([words.TOO_MUCH], 0)
    ((_, create_file, file_name),) = downloads
    assert file_name == "experiment.json"
    assert list(document.load(create_file()).experiment.data.xs) == list(
        workspace.experiment.points.xs
    )


def test_pinned_run_that_needs_too_many_edits_is_reported(server):
    dataset, edits = make_random_dataset(2_100), make_random_edits(2_100, seed=1)
    workspace = Desk(
        Experiment(dataset, edits[:1_100]), View(pinned=Experiment(dataset, edits[1_100:]))
    )
    assert words.PINNED_DIFFERS in open_dialog(server, "playground", workspace).text


@pytest.mark.parametrize(
    ("page", "choices"),
    [("gradient_check", {"check-tab": "exercises"}), ("data", {"data-tab": "built-in"})],
)
def test_page_that_does_not_show_user_data_does_not_share_it(server, page, choices):
    tab = open_dialog(server, page, Desk(Experiment(make_dataset()), choices=choices))
    shared = get_shared_workspace(tab)
    assert (shared.experiment, shared.choices) == (Experiment(builtin()), choices)
    assert words.HOLDS_PLACE in tab.text


@pytest.mark.parametrize("change", ["reveal", "edit"])
def test_scene_link_holds_its_changes_but_no_user_data(server, change):
    tab = open_dialog(server, "lesson?scene=rate-one", make_workspace(make_dataset()))
    assert get_links(tab) == [f"{ORIGIN}/lesson?scene=rate-one"]
    assert words.HOLDS_SCENE in tab.text
    tab.click("scene-reveal") if change == "reveal" else tab.edit_board(steps=7)
    (url,) = get_links(tab)
    assert list(parse_qs(urlsplit(url).query)) == ["scene", "stage"]
    received = server.open(url.removeprefix(f"{ORIGIN}/")).visit.stage
    assert document.save(received.desk) == document.save(tab.visit.stage.desk)


def test_scene_with_too_many_edits_is_offered_as_a_file(server):
    tab = open_dialog(server, "lesson?scene=rate-one")
    tab.visit.stage.desk.put(Experiment(builtin(), make_random_edits(500)))
    assert (get_links(tab.run()), len(get_download_labels(tab))) == ([], 1)


def test_class_shares_its_room_link_from_the_lesson_page_only(server):
    teacher = server.open("lesson").click("Start a class")
    room_url = f"{ORIGIN}/lesson?room={teacher.visit.teach}"
    student = open_dialog(server, f"lesson?room={teacher.visit.teach}")
    for tab in (teacher.click("Share"), student):
        assert (get_links(tab)[-1], words.HOLDS_ROOM in tab.text) == (room_url, True)
    assert get_links(student.navigate_to("data")) == []
    assert get_links(student.click("Share"))[0].startswith(f"{ORIGIN}/data?s=")


@pytest.mark.parametrize(
    ("session", "query", "has_warning"),
    [({"projector": True}, "", True), ({"teach": "ABCDEF"}, "?room=ABCDEF", False)],
)
def test_handout_links_a_class_to_the_challenges(set_browser_url, session, query, has_warning):
    set_browser_url("http://localhost/a (b)")
    rendered = render_panel(sharing.handout, make_workspace(), visit=Visit(**session))
    assert rendered.app.code[0].value == f"http://localhost/a (b)/challenges{query}"
    quoted_url = f"http://localhost/a%20%28b%29/challenges{query}"
    assert rendered.markdown == [words.HANDOUT.format(url=quoted_url)]
    assert (words.LOCAL in rendered.text) == has_warning


def test_handout_lists_the_challenges_for_a_single_learner(server):
    scene = next(scene for scene in built_in("scene") if "handout" in scene.before)
    tab = server.open(f"lesson?scene={scene.id}")
    assert all(challenge.title in tab.text for challenge in syllabus().challenges)
    assert "challenges" in [page_link.proto.page for page_link in tab.app.get("page_link")]
    assert get_links(tab) == []


def test_generated_file_is_sent_once_for_each_click():
    def show_button(_workspace):
        sharing.download_latest("Results", "results.csv", "é".encode)

    rendered, file_ids = render_panel(show_button, make_workspace()), set()
    for _ in range(2):
        assert not rendered.app.get("bidi_component")
        rendered.app.button[0].click().run()
        file = rendered.get_component_data("file-Results")
        assert (file["name"], file["content"]) == ("results.csv", "é")
        file_ids.add(file["id"])
        rendered.send_message("file-Results", {"saved": file["id"]})
    assert len(file_ids) == 2


@pytest.mark.parametrize(("page", "has_board"), [("playground", True), ("teach", False)])
def test_dialog_offers_an_embed_an_image_and_a_scene(server, page, has_board):
    tab = select_method(open_dialog(server, page), "Embed")
    assert re.match(rf'<iframe src="{ORIGIN}/embed\?', tab.app.code[-1].value)
    assert (words.EMBEDS_THE_PLAYGROUND in tab.text) == (not has_board)
    assert select_method(tab, "Image").get_components("images") == [{}]
    select_method(tab, "Add to course")
    assert (words.WILL_ADD if has_board else words.WILL_ADD_POINTS) in tab.text


def test_view_is_added_to_a_new_course_whose_scenes_have_no_link(server):
    workspace = make_workspace(make_dataset(title="Pay"), lr=0.3)
    tab = select_method(open_dialog(server, "playground", workspace), "Add to course")
    assert words.WILL_ADD_DATA.format(title="Pay") in tab.text
    tab.get_widget("text_input", "Title").set_value(" *First* ")
    tab.get_widget("text_input", "Question").set_value(" Why? ")
    names = {"scene": "*First*", "course": course_words.A_COURSE, "position": 1}
    assert tab.click(ADD_SCENE).get_texts("success") == [words.ADDED.format(**names)]
    assert r"\*First\*" in tab.app.success[0].value
    select_method(select_method(tab, "Link"), "Add to course").click(ADD_SCENE)
    scenes = link.unpack(tab.storage["course"]["packed"])["scene"]
    assert [(scene["title"], scene["question"], scene["setup"]["lr"]) for scene in scenes] == [
        ("*First*", "Why?", 0.3),
        (words.A_TITLE, words.A_QUESTION, 0.3),
    ]
    assert tab.storage["course"]["used"] is True
    lesson = tab.open_tab("lesson").click("Share")
    assert (words.OWN_SCENE in lesson.text, get_links(lesson)) == (True, [])


def test_adding_a_scene_from_the_lesson_does_not_switch_the_course(server):
    tab = select_method(open_dialog(server, "lesson?scene=price"), "Add to course")
    assert words.WILL_ADD_DATA.partition("{")[0] not in tab.text
    tab.click(ADD_SCENE)
    assert (tab.visit.scene, list(tab.storage["course"])) == ("price", ["packed"])
    tab.navigate_to("playground").click("Share")
    select_method(select_method(tab, "Link"), "Add to course").click(ADD_SCENE)
    assert list(tab.storage["course"]) == ["packed"]


def test_nonlinear_model_is_added_with_its_own_data(server):
    workspace = make_workspace(make_dataset())
    workspace.bench.move_to(Experiment(builtin("exam")))
    tab = select_method(open_dialog(server, "beyond_the_line", workspace), "Add to course")
    assert words.WILL_ADD_DATA.partition("{")[0] not in tab.text
    (scene,) = link.unpack(tab.click(ADD_SCENE).storage["course"]["packed"])["scene"]
    assert (scene["setup"]["data"], scene["setup"]["beyond"]["model"]) == ("exam", "logistic")


def test_view_without_points_is_not_added(server):
    workspace = make_workspace(edits=[(row, None) for row in range(40)])
    tab = select_method(open_dialog(server, "playground", workspace), "Add to course").click(
        ADD_SCENE
    )
    assert tab.get_texts("error") == [words.NOT_ADDED.format(problem=course_words.NO_POINTS)]
    assert tab.storage["course"] == {}


def test_scene_form_waits_for_the_stored_course(server):
    tab = server.open("data", is_storage_preloaded=False).click("Share")
    assert [data["store"] for data in tab.get_components("stored_entries")] == ["course"]
    assert ADD_SCENE not in select_method(tab, "Add to course").button_labels
    assert ADD_SCENE in tab.load_store("course").button_labels


def test_dialog_outlasts_a_rerun_and_reopens_on_the_link_after_dismissal(server):
    tab = select_method(open_dialog(server, "data"), "Image")
    (dialog,) = tab.set_value("toggle", "projector", True).app.get("dialog")
    states = tab.app._tree.get_widget_states()
    states.widgets.add(id=dialog.proto.dialog.id, trigger_value=True)
    assert not tab.run(states).app.get("dialog")
    assert len(get_links(tab.click("Share"))) == 1
