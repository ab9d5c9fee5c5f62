"""Who races, and where. Every way of making a race passes these validators."""

from dataclasses import asdict, dataclass
from typing import Any

from core.optimisers import OPTIMISERS
from core.practice import TERRAINS
from lab.numbers.checked import between, one_of, pair
from lab.runs import words as run_words
from lab.runs.convergence import CLOSE_ENOUGH
from lab.runs.edits import Point
from lab.runs.experiment import LARGEST_LR, RANGES, SMALLEST_LR, Experiment, checked_batch
from lab.runs.race import words

MOST_RACERS = 5
#: The loss of the desk's own points, or an invented one.
GROUNDS = ("data", *TERRAINS)
#: How near counts as arrived, as a share of y's spread. The first is the test of convergence.
FINISHES = (CLOSE_ENOUGH, 0.01, 0.1)
#: On an invented ground, neither parameter starts further than this from zero.
FURTHEST_START = 100
#: Each is in a hollow's reach, or nearly on the saddle's ridge.
STARTS = {"data": (0.0, 0.0), "bumps": (-4.8, 4.0), "saddle": (0.01, 3.5)}


@dataclass(frozen=True)
class Racer:
    optimiser: str
    lr: float
    beta: float = Experiment.beta
    batch: int | None = None
    decay: float = Experiment.decay

    def __post_init__(self) -> None:
        one_of(run_words.THE_OPTIMISER, self.optimiser, OPTIMISERS)
        vars(self).update(
            lr=between(run_words.THE_RATE, self.lr, SMALLEST_LR, LARGEST_LR),
            beta=between(run_words.THE_BETA, self.beta, *RANGES["beta"]),
            batch=checked_batch(self.batch),
            decay=between(run_words.THE_DECAY, self.decay, *RANGES["decay"]),
        )

    def on(self, run: Experiment, steps: int) -> Experiment:
        """That run's points, loss, start and seed, by this method."""
        if run.size:
            _ = run.floor  # Searched for once, the best line is then shared by every lane.
        return run.with_settings(**asdict(self), steps=steps)


def listed(racers: object) -> list[Any]:
    if not isinstance(racers, list | tuple) or not 0 < len(racers) <= MOST_RACERS:
        raise ValueError(words.RACER_COUNT.format(most=MOST_RACERS))
    return list(racers)


@dataclass(frozen=True)
class Race:
    racers: tuple[Racer, ...]
    ground: str = GROUNDS[0]
    #: On an invented ground. On the data, the experiment has the start.
    start: Point = STARTS["data"]
    finish: float = FINISHES[0]

    def __post_init__(self) -> None:
        listed(self.racers)
        one_of(words.THE_GROUND, self.ground, GROUNDS)
        if self.finish not in FINISHES:
            raise ValueError(words.NOT_A_FINISH.format(known=", ".join(map(str, FINISHES))))
        object.__setattr__(self, "start", pair(run_words.THE_START, self.start, FURTHEST_START))
