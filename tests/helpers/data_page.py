"""Operate and read the Data page in a simulated tab."""

import html
import re

from tests.helpers.app_test_page import RenderedApp
from ui.panels.data import words


def upload_file(tab, content, name="table.csv"):
    content = content.encode() if isinstance(content, str) else content
    tab.app.file_uploader[0].set_value((name, content, "application/octet-stream"))
    return tab.run()


def paste_text(tab, text):
    tab.app.text_area[0].set_value(text)
    return tab.run()


def accept_points(tab, point_count):
    """Accept the preview, and return the dataset that is then in use."""
    return tab.click(words.USE_POINTS.format(point_count)).visit.desk.experiment.data


def get_plotted_points(tab, chart_index=0, trace_index=0):
    trace = RenderedApp(tab.app).figures[chart_index]["data"][trace_index]
    return list(zip(trace["x"], trace["y"], strict=True))


def get_errors(tab):
    return tab.get_texts("error")


def format_errors(message):
    """Return what `get_errors` gives after an import fails with `message`."""
    return [words.REFUSED.format(problem=message)]


def get_line_rows(tab):
    """Return each row of the table of lines as its CSS class followed by its cells' text."""
    return [
        [css_class, *map(html.unescape, re.findall("<td.*?>(.*?)</td>", cells))]
        for css_class, cells in re.findall('<tr class="(.*?)">(.*?)</tr>', tab.html)
    ]
