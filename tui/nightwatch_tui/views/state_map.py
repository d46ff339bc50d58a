"""The tile map, of chances or of changes, one body at a time: by US state, or else by race."""

from collections import Counter

from textual.app import ComposeResult

from nightwatch.reporting.state_grid import GRID
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.races import StateShare, races, state_shares
from nightwatch_tui.views.base import Scene, View
from nightwatch_tui.widgets.tile_map import TileMap


class StateMap(View):
    TITLE = "Map"
    keys = "\u2191\u2193 body  ^S chances or changes"

    def __init__(self) -> None:
        super().__init__()
        self._map, self._body, self._changes = TileMap(), 0, False
        self._moment: Moment | None = None

    def compose(self) -> ComposeResult:
        yield self._map

    def show(self, scene: Scene) -> None:
        self._moment = scene.moment
        self._draw()

    def switch(self) -> None:
        self._changes = not self._changes
        self._draw()

    def move(self, rows: int, *, pages: bool = False) -> bool:
        self._body += rows
        self._draw()
        return True

    def _draw(self) -> None:
        if moment := self._moment:
            bodies, sizes = moment.election.bodies, Counter(race.body for race in moment.election.races)
            # It opens on the last body that makes a map, which at a midterm is the Senate.
            first = max((at for at, body in enumerate(bodies) if sizes[body.name] > 1), default=0)
            body = bodies[(first + self._body) % len(bodies)]
            states = [race.state for race in moment.election.races if race.body == body.name and race.seats]
            on_grid = len(set(states)) > 1 and set(states) <= {state for row in GRID for state in row}
            if on_grid:
                shares = state_shares(moment)[body.name]
            else:
                shares = {
                    one.race.key: StateShare(one.eve, one.now, one.settled)
                    for one in races(moment)
                    if one.race.body == body.name
                }
            d = moment.election.sides.d
            measure = f"chance of {d}" if len(shares) >= len(states) else f"{d}'s expected share of seats"
            title = f"{body.title}: {measure}, " + (
                "change since the eve, in points" if self._changes else "in %"
            )
            self._map.show(
                title + " (ROUGH)" * moment.snapshot.rough, shares, changes=self._changes, on_grid=on_grid
            )
