"""One visitor's progress on one question, and the record of it that their browser keeps."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lab.course import words
from lab.course.choices import CASES, ON_REVEAL, allowed
from lab.course.questions import OWN, Answer, Option, Question
from lab.runs.beyond.bench import Bench
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import document, link

#: There are dozens of questions, so each has a far shorter history than the visitor's own desk.
UNDO_BYTES = 250_000


def parse_answer(record: object) -> Answer | None:
    """Return the answer in a stored `record`, or None if it holds none."""
    if not (isinstance(record, dict) and isinstance(text := record.get("answer"), str)):
        return None
    option_id = record.get("option")
    return Answer(text, option_id if isinstance(option_id, str) else None)


def serialize_answer(answer: Answer | None) -> dict[str, Any]:
    """Return the fields of a stored record that hold `answer`."""
    return {"answer": answer.text, "option": answer.option_id} if answer else {"answer": None}


@dataclass
class Attempt:
    question: Question
    desk: Desk
    #: The chosen option's text and id. They are retained even if no option matches them.
    answer: str | None = None
    option_id: str | None = None
    #: Set by `retry`: the first answer that received feedback, which is the one handed in.
    first_answer: Answer | None = None
    #: The text of an option that was selected after the feedback, only to read its explanation.
    inspected_text: str | None = None
    #: An address has said what is on the desk, which outranks a record.
    staged: bool = False
    #: Names the visitor's latest reveal, so that the board plays its run once for each.
    cue: str | None = None

    @classmethod
    def begin(cls, question: Question, name: str) -> Attempt:
        desk = question.new_desk(name)
        desk.history.most_bytes = UNDO_BYTES
        if desk.kept_bench:
            desk.bench.history.most_bytes = UNDO_BYTES
        return cls(question, desk)

    def twin(self, name: str) -> Attempt:
        """Another as this one stands, which shares its runs and so need not work them out."""
        ours, bench = self.desk, self.desk.kept_bench
        desk = Desk(
            ours.experiment, ours.view, ours.choices, name, bench and Bench(bench.run, bench.look)
        )
        desk.home, desk.home_view, desk.history.most_bytes = ours.home, ours.home_view, UNDO_BYTES
        if bench:
            desk.bench.home, desk.bench.history.most_bytes = bench.home, UNDO_BYTES
        return Attempt(self.question, desk)

    @property
    def home(self) -> Experiment | Training:
        """The run as the question set it up, which is what its text speaks of."""
        if self.question.is_beyond and self.desk.bench.home:
            return self.desk.bench.home[0]
        return self.desk.home or self.desk.experiment

    @property
    def chosen(self) -> Option | None:
        return self.question.find_option(self._stored_answer)

    @property
    def _stored_answer(self) -> Answer | None:
        return None if self.answer is None else Answer(self.answer, self.option_id)

    @property
    def selected_option(self) -> Option | None:
        """The option that the page marks and explains, which may differ from `chosen`."""
        inspected = (o for o in self.question.options if o.text == self.inspected_text)
        return next(inspected, self.chosen)

    def select_option(self, option: Option, *, has_feedback: bool) -> None:
        """Answer with `option`, unless the current answer has already received its feedback."""
        if has_feedback and self.chosen:
            self.inspected_text = option.text
        else:
            self.answer, self.option_id, self.inspected_text = option.text, option.id, None

    @property
    def revealed(self) -> bool:
        return self.desk.view.revealed is True

    def reveal(self, shown: bool = True) -> None:
        """This overrules a panel's own way of revealing, such as the chain's rates one by one."""
        self.desk.view = replace(self.desk.view, revealed=shown)
        self.desk.choose("links", None if shown else self.question.choices.get("links"))
        for name, choice in ON_REVEAL.items():
            self.desk.choose(name, choice if shown else self.question.choices.get(name))

    def unveil(self, shown: bool = True) -> None:
        """Reveal because the visitor has just asked, and not because a link or a record says so."""
        self.reveal(shown)
        self.cue = secrets.token_hex(4) if shown and self.question.after else None

    def _as_set_up(self) -> Desk:
        fresh = Attempt.begin(self.question, self.desk.name)
        if self.desk.view.revealed != fresh.desk.view.revealed:
            fresh.reveal(self.revealed)
        return fresh.desk

    @property
    def changes(self) -> str | None:
        """The desk, packed as in a link; None if it is as set up, revealed or not."""
        work = document.work_to_json(self.desk)
        return None if work == document.work_to_json(self._as_set_up()) else self.token

    @property
    def token(self) -> str:
        """A course's own data is only named, since this goes into the address."""
        data = self.desk.experiment.data
        named = document.data_to_json(data) if data.key else {OWN: data.fingerprint}
        return link.pack(document.work_to_json(self.desk) | {"data": named})

    def unpacked(self, token: str) -> Desk:
        saved, data = link.unpack(token), self.question.data
        named = saved.get("data") if isinstance(saved, dict) else None
        if not (isinstance(named, dict) and OWN in named):
            return document.from_json(saved)
        if named[OWN] != data.fingerprint:
            raise ValueError(words.OTHER_DATA)
        return document.from_json(saved, data)

    def stage(self, other: Desk | None) -> None:
        """Take over a desk that was saved for this question or, with None, the set-up.

        It may be on another built-in set, since a scene can be rewritten after it was shared.
        """
        if other and not (other.experiment.data.key or other.experiment.data == self.question.data):
            raise ValueError(words.OTHER_DATA)
        if other and self.question.is_beyond and not other.kept_bench:
            other = None  # It was saved when this scene was about the line.
        self.desk.adopt(other or self._as_set_up())
        self.staged = True

    @property
    def untouched(self) -> bool:
        """Whether its board is just as set up, with nothing to undo or redo."""
        desk, bench = self.desk, self.desk.kept_bench
        if bench and (
            (bench.run, bench.look) != bench.home or bench.history.past or bench.history.future
        ):
            return False
        view = desk.home_view and replace(desk.home_view, revealed=desk.view.revealed)
        return (desk.experiment, desk.view) == (desk.home, view) and not (
            desk.can_undo or desk.can_redo
        )

    @property
    def astray(self) -> bool:
        """Whether the points, line, settings, race or a panel's case differ from the text's."""
        now, then = self.desk.view, self.desk.home_view or View()
        run = self.question.run_on(self.desk)
        if (run, now.hand, now.race) != (self.home, then.hand, then.race):
            return True
        set_up, known = self.question.choices, allowed(self.desk)
        return any(
            self.desk.choices.get(name, known[name][0]) != set_up.get(name, known[name][0])
            for name in CASES
        )

    def start_again(self) -> None:
        self.answer = self.option_id = self.inspected_text = None
        self.desk.adopt(self.question.new_desk(self.desk.name))

    def retry(self) -> None:
        """Start a graded question again for practice, retaining its first answer."""
        if self.chosen and not self.first_answer:
            self.first_answer = self._stored_answer
        self.start_again()

    def record(self) -> dict[str, Any]:
        record = serialize_answer(self._stored_answer) | {
            "revealed": self.revealed,
            "desk": self.changes,
        }
        return record | (
            {"first": serialize_answer(self.first_answer)} if self.first_answer else {}
        )

    def restore(self, record: object) -> None:
        """Take whatever is sound in a record, unless the visitor has got there first."""
        if not isinstance(record, dict):
            return
        if isinstance(packed := record.get("desk"), str) and not (self.staged or self.changes):
            with suppress(ValueError):
                self.stage(self.unpacked(packed))
                self.desk.clear_history()
        if record.get("revealed") is True and self.desk.view.revealed is None:
            self.reveal()
        if self.answer is None and (answer := parse_answer(record)):
            self.answer, self.option_id = self.question.migrate_answer(answer)
        self.first_answer = parse_answer(record.get("first")) or self.first_answer
