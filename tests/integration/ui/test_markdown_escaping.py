"""A user's names and cells are escaped wherever Streamlit would render them as Markdown."""

import pytest
import tomli_w

from lab.datasets.dataset import Column, Dataset
from lab.saving import document, link
from tests.helpers.data_page import upload_file
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import text

MARKUP = "a**b**c"
SCENE = {"id": "one", "title": MARKUP, "question": "Why?"}


def make_named_workspace(**settings):
    data = make_dataset([2, 5, 5, 9, 11, 12])
    return make_workspace(
        Dataset(MARKUP, Column(MARKUP), Column(MARKUP), data.xs, data.ys), **settings
    )


def collect_markdown_sources(tab):
    """Yield the Markdown source of each body, label, tooltip and option, still escaped."""
    for element in tab.app:
        if element.type not in ("html", "code"):
            proto = getattr(element, "proto", None)
            yield from (getattr(proto, field, "") for field in ("body", "label", "help"))
        if element.type in ("radio", "button_group"):
            yield from element.options


def assert_markup_is_escaped(tab):
    sources = list(collect_markdown_sources(tab))
    assert [source for source in sources if MARKUP in source] == []
    assert text.markdown(MARKUP) in "".join(sources)


def upload_course(tab, **fields):
    course = {"title": MARKUP, "data": f"{MARKUP}.csv", "scene": [SCENE]} | fields
    table = f"{MARKUP},fee\n1,2\n2,4\n3,7"
    return tab.upload_files({"course.toml": tomli_w.dumps(course), course["data"]: table})


@pytest.mark.parametrize(
    ("content", "element_type"),
    [
        pytest.param(f"x,{MARKUP}\n1,no\n2,yes\n3,yes", "caption", id="note"),
        pytest.param(f"{MARKUP},y\n01/02/2024,1\n01/03/2024,3", "warning", id="question"),
        pytest.param(f"{MARKUP}\n1\n5\n7", "error", id="error"),
        pytest.param(document.save(make_named_workspace()), "info", id="experiment"),
    ],
)
def test_import_preview(server, content, element_type):
    tab = upload_file(server.open("data"), content, f"{MARKUP}.csv")
    assert MARKUP in "".join(tab.get_texts(element_type))
    assert_markup_is_escaped(tab)


def test_symbol_tooltip(server):
    assert_markup_is_escaped(server.open("chain_rule", workspace=make_named_workspace()))


def test_constant_input_warning(server):
    workspace = make_named_workspace(edits=[(row, (1.0, row)) for row in range(6)])
    tab = server.open("chain_rule", workspace=workspace)
    assert MARKUP in tab.get_texts("warning")[0]
    assert_markup_is_escaped(tab)


def test_course_from_own_data(server):
    tab = server.open("teach", workspace=make_named_workspace())
    assert_markup_is_escaped(tab)
    assert_markup_is_escaped(tab.click("Teach with this data"))
    tab.click("Use these scenes").set_value("button_group", "Edit", "Settings")
    assert_markup_is_escaped(tab)
    tab.set_value("button_group", "Edit", "Scenes")
    assert_markup_is_escaped(tab.click("See it").click("Start a class"))


def test_course_replacement(server):
    tab = upload_course(server.open("teach")).set_value("button_group", "Edit", "Add scenes")
    assert_markup_is_escaped(upload_course(tab))


def test_invalid_course_edit(server):
    tab = upload_course(server.open("teach")).set_value("text_input", "Question", "{{slop}}")
    assert MARKUP in tab.get_texts("error")[0]
    assert_markup_is_escaped(tab)


def test_invalid_course_file(server):
    assert_markup_is_escaped(upload_course(server.open("teach"), **{MARKUP: 1}))


def test_invalid_stored_course(server):
    stored_course = {"packed": link.pack({MARKUP: 1}), "used": True}
    assert_markup_is_escaped(server.open("lesson", {"course": stored_course}))


def test_removed_quiz_option(server):
    def upload_quiz(tab, *option_texts):
        options = [{"text": label, "why": label, "right": label == "b"} for label in option_texts]
        upload_course(tab, question=[SCENE | {"title": "One", "options": options}])

    tab = server.open("teach")
    upload_quiz(tab, MARKUP, "b")
    tab.open_tab("challenges?course=own", tab="quiz").select_option(0).close()
    upload_quiz(tab.set_value("button_group", "Edit", "Add scenes"), "a", "b")
    tab.click("Replace my course")
    assert_markup_is_escaped(tab.open_tab("challenges?course=own", tab="quiz"))


def test_view_as_scene(server):
    tab = server.open("playground", workspace=make_named_workspace()).click("Share")
    assert_markup_is_escaped(tab.set_value("button_group", "Share as", "Add to course"))


def test_exercise_on_own_data(server):
    options = [{"text": "a", "why": "a", "right": True}, {"text": "b", "why": "b"}]
    tab = server.open("teach")
    upload_course(tab, exercise=[SCENE | {"options": options, "title": "One"}])
    assert_markup_is_escaped(tab.open_tab("gradient_check?course=own", tab="exercises"))
