"""How to know that a gradient is right."""

import require_python  # noqa: F401
from ui.lesson import slope_page
from ui.panels.gradient_check import absolute, broken, checks, nudge_size, words
from ui.shell import frame
from ui.widgets.controls import Tab

desk = frame.begin()
slope_page.show(
    desk,
    words.TITLE,
    "check-tab",
    {
        "checks": Tab("Check it", frame.alone(checks.checks)),
        "break": Tab("Break it", frame.alone(broken.break_it)),
        "typed": Tab("Type your own", broken.type_your_own),
        "mystery": Tab("Mystery bug", broken.mystery),
        "nudge-size": Tab("Error against h", frame.alone(nudge_size.error_against_h)),
        "absolute": Tab("Absolute error", frame.alone(absolute.absolute)),
    },
)
