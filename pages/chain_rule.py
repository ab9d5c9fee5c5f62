"""Where the gradient comes from."""

import require_python  # noqa: F401
from ui.lesson import slope_page
from ui.panels.chain_rule import chain, cost, measure, pulls, words
from ui.shell import frame
from ui.widgets.controls import Tab

desk = frame.begin()
slope_page.show(
    desk,
    words.TITLE,
    "chain-tab",
    {
        "measure": Tab("Measure a slope", frame.alone(measure.measure)),
        "chain": Tab("The chain", frame.alone(chain.diagram)),
        "pulls": Tab("Who pulls hardest", frame.alone(pulls.who_pulls)),
        "cost": Tab("What probing costs", frame.alone(cost.cost)),
    },
)
