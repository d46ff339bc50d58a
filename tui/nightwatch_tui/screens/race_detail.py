"""One race: its margin's distribution and its history."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from nightwatch.election.words import (
    chance_words,
    margin_range_words,
    margin_words,
    odds_words,
    race_words,
    time_words,
)
from nightwatch.reporting.summary import ess_words
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.races import race_detail
from nightwatch_tui import charts
from nightwatch_tui.screens.overlay import Overlay
from nightwatch_tui.styling import MUTED, lines, text

_WIDTH, _HEIGHT = 72, 6


class RaceDetail(Overlay):
    def __init__(self, moment: Moment, race: str, type_on: Callable[[str], None]) -> None:
        super().__init__(type_on)
        self._race, self._moment, self._page = race, moment, Static()

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._page)

    def on_mount(self) -> None:
        self.show(self._moment)

    def show(self, moment: Moment) -> None:
        detail = race_detail(moment, self._race)
        state, race = detail.state, detail.state.race
        sides = moment.election.sides
        status = state.status_words(sides)
        rows = [
            text((race_words(race, sides), "bold")),
            text(
                f"{status[:1].upper()}{status[1:]}. "
                f"Chance of {sides.d} {chance_words(state.now, certain=state.settled)}, "
                f"on the eve {chance_words(state.eve, certain=race.unopposed)}. {ess_words(moment.snapshot)}."
            ),
            text((f"Last polls close {time_words(race.closes)} ET." if race.closes else "", MUTED)),
        ]
        if state.margin:
            for_r = sum(edge < 0 for edge in detail.edges[:-1])
            low, high = (margin_words(detail.edges[end], sides=sides) for end in (0, -1))
            rows += [Content(), text(f"Margin {margin_range_words(state.margin, sides=sides)}")]
            rows += charts.split_bars(
                detail.chances[:for_r], detail.chances[for_r:], (low, "tie", high), sides, _WIDTH, _HEIGHT
            )
        rows += [Content(), text(("History" if detail.history else "No reports yet.", "bold"))]
        for event, in_force in reversed(detail.history):
            chance = "" if event.chance is None else f"; chance {odds_words(event.chance)}"
            words = moment.ledger.words(event, moment.election)
            rows.append(
                text(
                    f"{time_words(event.as_of)} {'' if in_force else '(undone) '}{words}",
                    (f" ({event.source}{chance})", MUTED),
                )
            )
        self._page.update(lines(rows))
