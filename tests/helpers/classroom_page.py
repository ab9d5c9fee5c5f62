"""Browser actions for a teacher who runs a class."""

from playwright.sync_api import expect

from tests.helpers.classroom import parse_results
from tests.helpers.page_object import CONNECTION_STATE

PHONE = {"size": (390, 780), "has_touch": True}


def start_class(teacher):
    """Start a class on the current scene, and return its code."""
    teacher.click("Start a class")
    expect(teacher.page.locator(".qr")).to_be_visible()
    teacher.click("Show the scene")
    return teacher.page.locator("[data-room]").get_attribute("data-room")


def expect_counts(teacher, **counts):
    """Wait until the class badge has `counts`, such as answered=2 or joined=3."""
    for name, count in counts.items():
        expect(teacher.page.locator("[data-room]")).to_have_attribute(f"data-{name}", str(count))
    teacher.wait_until_idle()


def expect_bar_counts(teacher, expected):
    bars = teacher.page.locator(".bar")
    expect(bars).to_have_count(len(expected))
    assert [int(bar.get_attribute("data-count")) for bar in bars.all()] == expected


def expect_connection(visitor, *, is_connected):
    connected = visitor.page.locator(f"[{CONNECTION_STATE}=CONNECTED]")
    expect(connected).to_have_count(int(is_connected))


def end_class(teacher):
    for label in ("Class", "End the class", "Yes, end it"):
        teacher.click(label)


def download_results(teacher, label="Results (CSV)"):
    return parse_results(teacher.download_file(label).read_bytes())
