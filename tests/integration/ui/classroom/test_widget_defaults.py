"""An input that mounts after a later run shows its default, so that must be its current value."""

import pytest

from tests.helpers.classroom import SCENES
from ui.lesson import words

SECOND_SCENE = words.SCENE.format(position=2, scenes=17, title=SCENES["w-and-b"].title)
DEFAULT_READERS = {
    "toggle": lambda widget: widget.proto.default,
    "text_input": lambda widget: widget.proto.default,
    "radio": lambda widget: widget.options[widget.proto.default],
    "selectbox": lambda widget: widget.options[widget.proto.default],
}


@pytest.mark.parametrize(
    ("url", "tab", "widget_type", "label", "value"),
    [
        ("lesson?scene=w-and-b", None, "radio", "Your prediction", "b"),
        ("lesson", None, "selectbox", "Scene", SECOND_SCENE),
        ("lesson", None, "toggle", "Projector", True),
        ("gradient_check", "typed", "text_input", "dw", "mean(error)"),
    ],
)
def test_default_is_current_value(server, url, tab, widget_type, label, value):
    browser_tab = server.open(url, tab=tab)
    browser_tab.set_value(widget_type, label, value)
    assert DEFAULT_READERS[widget_type](browser_tab.run().get_widget(widget_type, label)) == value


def test_default_is_current_selection(server):
    browser_tab = server.open("gradient_check", tab="absolute")
    pills = browser_tab.run().app.get("button_group")[0]
    assert [pills.proto.options[index].content for index in pills.proto.default] == [
        pills.format_func("absolute")
    ]
