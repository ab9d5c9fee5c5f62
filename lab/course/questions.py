"""Exercises, quiz questions and lesson scenes: one format, which a teacher can write."""

import difflib
import hashlib
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from lab.course import facts, parts, words
from lab.course.choices import ON_REVEAL, check_choices
from lab.datasets.catalog import DEFAULT_SET, builtin
from lab.datasets.dataset import Dataset
from lab.numbers.checked import flag, one_of
from lab.runs.beyond.bench import LOOK_OPTIONS, Bench, Look
from lab.runs.beyond.changes import begun
from lab.runs.beyond.training import SETTINGS as CURVE_SETTINGS
from lab.runs.beyond.training import Training
from lab.runs.desk import SETTINGS, VIEW_OPTIONS, Choice, Desk, View
from lab.runs.experiment import Experiment
from lab.runs.race import changes
from lab.runs.race.lineup import Race, Racer, listed
from lab.saving.document import checked_choices

Table = dict[str, Any]
#: What a room is asked for: one of the options, a line fitted by hand, a learning rate, or nothing.
Ask = Literal["vote", "line", "rate", "none"]

FIELDS = ("id", "title", "question", "text", "answer", "options", "setup", "before", "after", "ask")
SETUP_FIELDS = ("data", "edits", *SETTINGS, *VIEW_OPTIONS, "pinned", "race", "choices", "beyond")
RACE_FIELDS, RACER_FIELDS = ([field.name for field in fields(record)] for record in (Race, Racer))
#: The board's part that shows a race.
RACE_PART = "methods"
#: As a set-up's `data`: the course's own table.
OWN = "course"


class Option(NamedTuple):
    text: str
    why: str
    right: bool
    #: Identifies the option in a stored answer after its text has been edited.
    id: str


class Answer(NamedTuple):
    """A learner's choice, as browser storage and hand-ins hold it."""

    #: The option's text at the time of the choice.
    text: str
    #: None in version 1 documents, which hold only the text.
    option_id: str | None = None


@dataclass(frozen=True, eq=False)
class Question:
    id: str
    #: Shown before the reveal, and after it.
    question: str
    text: str
    answer: str
    options: tuple[Option, ...]
    setup: Table
    data: Dataset
    #: The panel, or the board's parts, shown before the reveal; and what the reveal adds.
    before: tuple[str, ...]
    after: tuple[str, ...]
    #: As it would be written in a file, with its data named.
    entry: Table
    lesson: str = ""
    #: The course's id. Built-in questions have none, and only their text is trusted.
    course: str = ""

    @cached_property
    def title(self) -> str:
        written = str(self.entry["title"]).strip()
        if not facts.PLACEHOLDER.search(written):
            return written
        return facts.fill(written, self.run_on(self.new_desk("title")))

    @property
    def is_beyond(self) -> bool:
        """Whether it is about a model beyond the line."""
        return "beyond" in self.setup

    @property
    def has_reveal(self) -> bool:
        """Whether revealing it adds a chart, or shows the values that a panel holds back."""
        return bool(self.after or {*self.before} & {*parts.REVEALING})

    def run_on(self, desk: Desk) -> Experiment | Training:
        """Of a desk's two runs, the one that it is about."""
        return desk.bench.run if self.is_beyond else desk.experiment

    def find_option(self, answer: Answer | None) -> Option | None:
        """Return the option that `answer` refers to, or None if there is no such option.

        The text takes precedence over the id, because the text is what the learner read.
        """
        if answer is None:
            return None
        matches = [option for option in self.options if option.text == answer.text]
        matches += [option for option in self.options if option.id == answer.option_id]
        return matches[0] if matches else None

    def migrate_answer(self, answer: Answer) -> Answer:
        """Return `answer` with its option's current text and id, or unchanged if it has none."""
        option = self.find_option(answer)
        return Answer(option.text, option.id) if option else answer

    def shown(self, revealed: bool) -> tuple[str, ...]:
        return self.before + self.after if revealed else self.before

    @property
    def choices(self) -> dict[str, Choice]:
        """As the file has them."""
        return checked_choices(self.setup.get("choices", {}))

    @property
    def possible_asks(self) -> list[Ask]:
        """The first is the usual one."""
        shown = {*self.before}
        line = not self.is_beyond and {*self.shown(True)}.isdisjoint((*parts.PANELS, RACE_PART))
        moves = "sliders" in shown or shown.isdisjoint(parts.HAND_MARKS)
        possible: dict[Ask, object] = {
            "vote": self.options,
            "line": line and moves and "hand" in self.setup and "scatter" in shown,
            "rate": line and "rate" in shown and "descent" not in shown,
            "none": True,
        }
        return [ask for ask, can in possible.items() if can]

    @property
    def ask(self) -> Ask:
        asked: Ask = self.entry.get("ask", self.possible_asks[0])
        return asked

    def new_desk(self, name: str) -> Desk:
        """A desk in the state that this question sets up."""
        setup = self.setup
        settings = {key: setup[key] for key in SETTINGS if key in setup}
        run = Experiment(self.data, tuple(map(_edit, _list(setup, "edits"))), **settings)
        if not run.size:
            raise ValueError(words.NO_POINTS)
        options = {key: setup[key] for key in VIEW_OPTIONS if key in setup}
        if "pinned" in setup:
            options["pinned"] = run.with_settings(**table("pinned", setup["pinned"], SETTINGS))
        if "race" in setup or RACE_PART in self.shown(True):
            race = table("race", setup.get("race", {}), RACE_FIELDS)
            for racer in listed(race["racers"]) if "racers" in race else ():
                table("racers", racer, RACER_FIELDS)
            options["race"] = changes.set_up(race, run)
        bench = _bench(run, setup["beyond"]) if self.is_beyond else None
        choices = dict(self.choices)
        if (revealed := choices.pop("revealed", None)) is not None:
            options["revealed"] = revealed is True
        desk = Desk(run, View(**options), ON_REVEAL | choices if revealed else choices, name, bench)
        desk.home, desk.home_view = run, desk.view
        return desk


def _edit(written: object) -> Any:
    """TOML has no null, so a row that is removed stands alone."""
    if not isinstance(written, list) or len(written) not in (1, 3):
        raise ValueError(words.NOT_AN_EDIT)
    return written[0], written[1:] or None


def _bench(points: Experiment, setup: object) -> Bench:
    given = table("beyond", setup, (*CURVE_SETTINGS, *LOOK_OPTIONS))
    run = begun(points, **{key: given[key] for key in CURVE_SETTINGS if key in given})
    if run.obstacle:
        raise ValueError(run.obstacle)
    bench = Bench(run, Look(**{key: given[key] for key in LOOK_OPTIONS if key in given}))
    bench.home = bench.run, bench.look
    return bench


def table(what: str, value: object, allowed: Collection[str]) -> Table:
    if not isinstance(value, dict):
        raise ValueError(words.NOT_A_TABLE.format(what=what))
    if unknown := [key for key in value if key not in allowed]:
        # TOML adds the keys of an entry without a header to the table above it.
        if {*unknown} & {"question", "quiz"}:
            raise ValueError(words.MISSING_HEADER.format(what=what, name=unknown[0]))
        raise ValueError(
            words.NO_FIELD.format(what=what, name=unknown[0], known=", ".join(allowed))
        )
    return value


def text(given: Table, field: str, *, required: bool = True) -> str:
    written = given.get(field, "")
    if not isinstance(written, str):
        raise ValueError(words.NOT_TEXT.format(name=field))
    if required and not written.strip():
        raise ValueError(words.EMPTY_TEXT.format(name=field))
    return written.strip()


def parse_id(given: Table) -> str:
    """Return the `id` field of `given`, which must be safe in a URL and in a storage key."""
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", identifier := text(given, "id")):
        raise ValueError(words.BAD_ID)
    return identifier


def derive_id(source: str) -> str:
    """Return the default id of a course or an option that is identified by the text `source`."""
    return hashlib.sha256(source.encode()).hexdigest()[:8]


def _list(given: Table, field: str) -> list[Any]:
    items = given.get(field, [])
    if not isinstance(items, list):
        raise ValueError(words.NOT_A_LIST.format(name=field))
    return items


def _option(position: int, given: Table) -> Option:
    try:
        right = flag("'right'", given.get("right", False))
        identifier = parse_id(given) if "id" in given else ""
        return Option(text(given, "text"), text(given, "why"), right, identifier)
    except ValueError as problem:
        raise ValueError(words.IN_OPTION.format(position=position, problem=problem)) from None


def _options(given: Table, *, required: bool) -> tuple[Option, ...]:
    tables = [table(words.AN_OPTION, item, Option._fields) for item in _list(given, "options")]
    options = tuple(_option(at, option) for at, option in enumerate(tables, start=1))
    if (options or required) and (len(options) < 2 or sum(o.right for o in options) != 1):
        raise ValueError(words.NOT_ONE_RIGHT)
    if len({option.text for option in options}) < len(options):
        raise ValueError(words.SAME_OPTIONS)
    return _assign_option_ids(options)


def _assign_option_ids(options: tuple[Option, ...]) -> tuple[Option, ...]:
    """Give each option without an id one that survives reordering and an edit of its text.

    The default id comes from `why`, or from `text` and `why` where options share a `why`.
    """
    why_counts = Counter(option.why for option in options)
    sources = (o.why if why_counts[o.why] == 1 else f"{o.text}\n{o.why}" for o in options)
    identified = tuple(
        option._replace(id=option.id or derive_id(source))
        for option, source in zip(options, sources, strict=True)
    )
    if len({option.id for option in identified}) < len(identified):
        raise ValueError(words.SAME_OPTION_IDS)
    return identified


def _data(name: object, own: Dataset | None) -> Dataset:
    if name != OWN:
        return builtin(name)
    if own is None:
        raise ValueError(words.NO_OWN_DATA)
    return own


def question(value: object, own: Dataset | None = None, *, needs_options: bool = False) -> Question:
    """One entry of a file, or a ValueError. It is on the course's data unless it names other."""
    given = table(words.AN_ENTRY, value, FIELDS)
    identifier = parse_id(given)
    before, after = (tuple(map(str, _list(given, field))) for field in ("before", "after"))
    setup = {"data": OWN if own else DEFAULT_SET}
    setup |= table("'setup'", given.get("setup", {}), SETUP_FIELDS)
    known = parts.showable(beyond="beyond" in setup)
    if unknown := [name for name in before + after if name not in known]:
        if near := difflib.get_close_matches(unknown[0][:100], known, 1, 0.75):
            raise ValueError(words.NO_PANEL_BUT.format(name=unknown[0], near=near[0]))
        raise ValueError(words.NO_PANEL.format(name=unknown[0], known=", ".join(known)))
    title = text(given, "title")
    made = Question(
        identifier,
        text(given, "question"),
        text(given, "text", required=False),
        text(given, "answer", required=False),
        _options(given, required=needs_options),
        setup,
        _data(setup["data"], own),
        before,
        after,
        given | {"setup": setup},
    )
    if (ask := one_of("'ask'", made.ask, get_args(Ask))) not in made.possible_asks:
        raise ValueError(words.CANNOT_ASK[ask])
    desk = made.new_desk("trial")
    check_choices(desk, made.choices)
    subject = made.run_on(desk)
    said = (written for option in made.options for written in (option.text, option.why))
    for written in (title, made.question, made.text, made.answer, *said):
        facts.check(written, subject)
    return made
