"""The race table: sorted, filtered, and ticked to log dull calls in bulk."""

from dataclasses import replace

from textual.app import ComposeResult

from nightwatch.election.races import SIDES, Side, Sides
from nightwatch.log.vocabulary import entry_key
from nightwatch.reporting.sheets import race_sheet
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.races import ORDERS, RaceState, races
from nightwatch_tui.views.base import Scene, View
from nightwatch_tui.widgets.sheet_view import SheetView


class Races(View):
    TITLE = "Races"
    keys = "/filter  ^S sort  Space tick  ! upset  Enter detail"

    def __init__(self, sides: Sides) -> None:
        super().__init__()
        self._sides = sides
        self.ticks: dict[str, Side] = {}
        self._matching, self._order = "", next(iter(ORDERS))
        self._table = SheetView(mark=self._mark, mark_width=max(len(sides.d), len(sides.r)))
        self._moment: Moment | None = None

    @property
    def selected(self) -> RaceState | None:
        state: RaceState | None = self._table.selected
        return state

    @property
    def ticked_entry(self) -> str:
        """The ticks as a line to enter, so that they are previewed and stored like anything typed."""
        by_side = {
            self._sides.label(side): [
                entry_key(race, self._sides) for race, ticked in self.ticks.items() if ticked == side
            ]
            for side in SIDES
        }
        return "; ".join(f"{' '.join(keys)} {side}" for side, keys in by_side.items() if keys)

    def compose(self) -> ComposeResult:
        yield self._table

    def show(self, scene: Scene) -> None:
        if scene.moment is not self._moment:
            self._moment = scene.moment
            self._fill(keep_cursor=True)

    def switch(self) -> None:
        orders = list(ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self._fill(keep_cursor=False)

    def filter(self, matching: str) -> None:
        if matching != self._matching:
            self._matching = matching
            self._fill(keep_cursor=False)

    def tick(self, *, upset: bool) -> None:
        """Tick the selected race for its favourite, or for the other side, or untick it; then move down."""
        if state := self.selected:
            side: Side = "D" if (state.now > 0.5) != upset else "R"
            if self.ticks.pop(state.race.key, None) != side and state.standing.winner is None:
                self.ticks[state.race.key] = side
            self._table.move(1)

    def untick(self) -> None:
        self.ticks.clear()
        self._table.refresh()

    def _mark(self, state: RaceState) -> str:
        return self._sides.label(self.ticks[state.race.key]) if state.race.key in self.ticks else ""

    def _fill(self, *, keep_cursor: bool) -> None:
        if self._moment is None:
            return
        states, was = races(self._moment, self._matching, self._order), self.selected
        sheet = race_sheet(self._moment, states)
        title = f"{sheet.title}, by {self._order}" + (
            f", matching '{self._matching}'" if self._matching else ""
        )
        # The cursor follows its race, so that a report from elsewhere cannot move another under a tick.
        same = (
            index
            for index, state in enumerate(states)
            if was and state.race is was.race and state.settled == was.settled
        )
        self._table.cursor = next(same, self._table.cursor) if keep_cursor else 0
        self._table.show(replace(sheet, title=title))
