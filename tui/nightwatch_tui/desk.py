"""What a line means and what Enter does with it."""

import re
from collections.abc import Callable
from functools import partial

from nightwatch.election.words import plural
from nightwatch.errors import AmbiguousError, NightwatchError
from nightwatch.log.events import Event
from nightwatch.log.examples import Examples
from nightwatch.log.vocabulary import entry_key
from nightwatch.reporting.summary import control_change_words, list_words, preview_lines
from nightwatch.update.insights.preview import flips, preview
from nightwatch.update.insights.supposing import suppose, what_if
from nightwatch.update.night import Receipt
from nightwatch.update.snapshot import Snapshot
from nightwatch_tui.live import LiveSession
from nightwatch_tui.replay import ReplaySession
from nightwatch_tui.styling import ERROR, GOOD, MUTED, WARNING, text
from nightwatch_tui.widgets.entry_line import EntryLine
from nightwatch_tui.widgets.feedback import Choice, Feedback

# More reports than this on a line are listed briefly, so that all of them fit.
_SPELT_OUT = 2


class Desk:
    """`changed` brings the rest of the screen up to date; `ring` asks for attention."""

    def __init__(
        self,
        session: LiveSession | ReplaySession,
        entry: EntryLine,
        feedback: Feedback,
        changed: Callable[[], None],
        ring: Callable[[], None],
    ) -> None:
        self._session, self._entry, self._feedback = session, entry, feedback
        self._changed, self._ring, self._sides = changed, ring, session.board.frozen.election.sides
        self.what_ifs: tuple[str, ...] = ()
        self._previewing = False
        self._receipt: tuple[Snapshot, Receipt, int] | None = None

    def keep_current(self) -> None:
        """The night has moved, say by a refit: put new numbers in the preview or receipt on show."""
        if self._previewing:
            self._preview()
        elif not self._feedback.choices:
            self._say_receipt()

    def look(self) -> None:
        """The line has changed: say what it would do."""
        self._previewing, self._receipt = True, None
        self._preview()

    def _preview(self) -> None:
        line, moment = self._entry.value.strip(), self._session.moment
        try:
            if not line:
                self._feedback.say()
            elif line.startswith("/"):
                place = Examples.of(moment.election).place
                self._feedback.say(
                    text((f"Filter by state, body, name or status, such as /{place} or /missing.", MUTED))
                )
            elif line.startswith("?"):
                stack = self._stacked(line)
                if stack:
                    answer = what_if(moment, stack, refit=False)
                    self._feedback.say(
                        text(("WHAT IF ", WARNING), "; ".join(reversed(answer.reports))),
                        text(control_change_words(moment.snapshot, answer.scenario, self._sides)),
                    )
                else:
                    self._feedback.say(
                        text(("Add a report to suppose it. Enter clears the what-ifs.", MUTED))
                    )
            elif isinstance(self._session, ReplaySession):
                self._feedback.say(text(f"Jump to row {self._session.row_named(line)}."))
            else:
                understood = preview(moment, line)
                *said, control = preview_lines(moment.snapshot, understood, self._sides)
                if len(said) > _SPELT_OUT:
                    said = [f"{len(said)} reports: {list_words(understood.events, moment)}."]
                self._feedback.say(*map(text, said), text(control))
        except NightwatchError as error:
            self._feedback.say(text((str(error), MUTED)))

    def submit(self, *, sure: bool = False) -> None:
        """Act on the line. If anything goes wrong it stays where it is, to be mended or tried again."""
        line = self._entry.value.strip()
        self._previewing, self._receipt = False, None
        try:
            if line.startswith("/"):
                self._entry.accept()
                self._feedback.say()
            elif line.startswith("?"):
                self._suppose(line)
            elif isinstance(self._session, ReplaySession):
                self._session.go_to(self._session.row_named(line))
                self._entry.accept()
                self._feedback.say()
            else:
                self._log(self._session, line, sure)
        except AmbiguousError as error:
            choices = [
                Choice(label, partial(self._rewrite, error.text, meant))
                for meant, label in error.choices.items()
            ]
            self._ask(f"NOT LOGGED. Which '{error.text}'?", choices)
        except (NightwatchError, OSError) as error:
            self._feedback.say(text(("NOT LOGGED ", ERROR), str(error)))
            self._ring()
        self._changed()

    def _log(self, session: LiveSession, line: str, sure: bool) -> None:
        session.poll()
        if not sure and (overturned := flips(session.moment, line)):
            keep, flip = (
                Choice("Keep the call", self._drop),
                Choice("Change the call", partial(self.submit, sure=True)),
            )
            self._ask(f"NOT LOGGED. {'; '.join(overturned)}.", [keep, flip])
            return
        before, receipt = session.moment.snapshot, session.enter(line)
        self._entry.accept()
        session.poll()
        self._receipt = before, receipt, session.moment.snapshot.row
        self._say_receipt()
        if held := [event for event in receipt.events if event.held]:
            self._ask_about(held[0])

    def _say_receipt(self) -> None:
        now = self._session.moment.snapshot
        if self._receipt is None or self._receipt[2] != now.row:
            return
        before, receipt, _ = self._receipt
        said = list(receipt.echo)
        if len(said) > _SPELT_OUT:
            said = [f"{len(said)} reports: {list_words(receipt.events, self._session.moment)}."]
        self._feedback.say(
            text(("\u2713 ", GOOD), said[0]),
            *map(text, said[1:]),
            text(control_change_words(before, now, self._sides)),
        )

    def _ask_about(self, held: Event) -> None:
        race = entry_key(held.race, self._sides)
        answers = {
            "Reject it: it was a slip": f"reject {race}",
            "Confirm it, for its own race only": f"confirm {race}",
            "Confirm it as news that moves every race": f"confirm {race} as news",
        }
        question = f"HELD OUT, as too unlikely: {self._session.moment.ledger.brief(held, self._sides)}."
        self._ask(question, [Choice(label, partial(self._enter, line)) for label, line in answers.items()])

    def _suppose(self, line: str) -> None:
        stack = self._stacked(line)
        # Only to refuse a line that cannot be supposed; F8 works out the answer.
        suppose(self._session.moment, stack)
        self.what_ifs = stack
        self._entry.accept()
        self._feedback.say(
            text(
                (
                    f"{plural(len(stack), 'what-if')}, shown on F8 only and never logged.",
                    WARNING if stack else MUTED,
                )
            )
        )

    def _stacked(self, line: str) -> tuple[str, ...]:
        supposed = line.removeprefix("?").strip()
        return (
            ()
            if not supposed
            else self.what_ifs[:-1]
            if supposed.lower() == "undo"
            else (*self.what_ifs, supposed)
        )

    def _ask(self, question: str, choices: list[Choice]) -> None:
        self._feedback.ask(question, choices)
        self._ring()

    def _rewrite(self, unclear: str, meant: str) -> None:
        whole_words = re.compile(rf"(?<!\w){re.escape(unclear)}\w*(?![\w-])", re.IGNORECASE)
        self._enter(whole_words.sub(lambda _: meant, self._entry.value, count=1))

    def _enter(self, line: str) -> None:
        self._entry.put(line)
        self.submit()

    def _drop(self) -> None:
        self._entry.accept()
        self._feedback.say(text(("The call stands. Nothing was logged.", MUTED)))
