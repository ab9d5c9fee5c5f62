"""What is said of a race."""

# A change that is refused
THE_GROUND = "What the race is on"
THE_RACER = "A method's place in the race"
RACER_COUNT = "A race must have from 1 to {most} methods."
NOT_A_FINISH = "The race's finish must be one of: {known}."
NOT_A_CHANGE = "A change to the race must be a table."

PRACTICE_LOSS = "Loss"
ABOVE_THE_BEST = "{loss} − best"
FINISH = "To arrive, a line must stay within {near} of the best for ten steps."
PRACTICE_FINISH = "To arrive, a run must stay within {near} of a lowest point for ten steps."
LOOSER = "Batches seldom get that near."
MORE_STEPS = "Some need more steps."
SHORTENED = "The race is cut to {steps:,} of its {asked:,} steps."

#: By the diagnosis's kind, and then by what only a race can show.
ENDINGS = {
    "converged": "Arrived",
    "passing": "There, but too late to tell if it stays",
    "for now": "Arrived, for now",
    "left": "Arrived, and left again",
    "diverging": "Diverging",
    "bouncing": "Bouncing for ever",
    "climbed": "Worse than its start",
    "hovering": "Hovering in batch noise",
    "hopping": "Hopping to and fro",
    "swinging": "Swinging past the bottom",
    "overshooting": "Overshooting, but settling",
    "crawling": "Crawling along a valley",
    "slow": "Too slow for these units",
    "stuck": "Stuck: its steps have shrunk",
    "on its way": "Still on its way",
    "short": "Not on the best line",
    "about": "Arrived, and strayed out again",
    "flown": "Flown off the map",
    "moving": "Still moving",
    "hollow": "Stuck in a local minimum",
    "saddle": "Stalled on a saddle",
    "peak": "Stalled on a peak",
    "circling": "To and fro around the lowest point",
    "circling elsewhere": "To and fro, away from the lowest point",
}
