"""The night as a page, with a slider that replays it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nightwatch.election.words import plural, time_words
from nightwatch.reporting.blocks import Block, Caution, Section
from nightwatch.reporting.bulletin import bulletin
from nightwatch.reporting.pages import shapes
from nightwatch.reporting.pages.document import render, write_page
from nightwatch.reporting.pages.scores import score_sections
from nightwatch.reporting.score_sheets import call_parts
from nightwatch.reporting.sheets import Sheet, mover_sheets, race_sheet
from nightwatch.reporting.summary import control_words, ess_words, seats_words, shared_words
from nightwatch.scoring.calls import score_calls
from nightwatch.scoring.scorecard import Scorecard
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.movers import movers
from nightwatch.update.insights.races import races, state_shares
from nightwatch.update.snapshot import Snapshot

MOST_FRAMES = 120
"""A page with more would be too heavy to mail."""

_MOVERS = 8
_HOW = (
    "The forecast was frozen before any votes were counted. Each call, too-close listing and near-complete "
    "count gives more weight to the simulated elections that agree with it, which is how a call moves "
    "other races. ESS says how many simulations still count; when too few do, the model is sampled afresh, "
    "a refit."
)


@dataclass(frozen=True)
class Frame:
    """One position of the slider: its label, and the HTML of each part of the page that it changes."""

    snapshot: Snapshot
    label: str
    parts: dict[str, str]


class NightPage:
    """Gathers moments, keeping the newest and an even spread of the rest."""

    latest: Moment

    def __init__(self) -> None:
        self._frames: dict[int, Frame] = {}
        self._every_race: Sheet[Any] | None = None

    @property
    def snapshots(self) -> list[Snapshot]:
        return [frame.snapshot for _, frame in sorted(self._frames.items())]

    def __contains__(self, row: int) -> bool:
        return row in self._frames

    def add(self, moment: Moment) -> None:
        """A row that is added again, as after a refit, replaces what it showed."""
        self._frames[moment.snapshot.row] = _frame(moment)
        rows = sorted(self._frames)
        if moment.snapshot.row == rows[-1]:
            self.latest, self._every_race = moment, None
        if len(rows) > MOST_FRAMES:
            crowded = min(range(1, len(rows) - 1), key=lambda at: rows[at + 1] - rows[at - 1])
            del self._frames[rows[crowded]]

    def write(
        self, path: Path | str, card: Scorecard | None = None, *, live: bool = False, force: bool = False
    ) -> Path:
        """A `live` page says when it was written, and reloads itself."""
        election, frames = self.latest.election, [frame for _, frame in sorted(self._frames.items())]
        lead: list[Block] = ["Model estimates, not results. Ranges are 90% intervals."]
        if live:
            lead = [f"{lead[0]} Written {time_words(datetime.now(UTC))} ET; this page reloads itself."]
        sections = score_sections(card) if card else []
        self._every_race = self._every_race or _every_race(self.latest)
        sections += [
            Section("Every race, after the last row", [self._every_race]),
            Section("How this works", [_HOW]),
        ]
        # Many frames share a part, such as the upsets, which is then stored once.
        pieces = {
            html: at
            for at, html in enumerate(
                dict.fromkeys(html for frame in frames for html in frame.parts.values())
            )
        }
        trace = shapes.trace(self.snapshots)
        return write_page(
            path,
            f"{election.name[:1].upper()}{election.name[1:]}, as the calls came in",
            sections,
            lead=lead,
            force=force,
            template="night.html",
            sides=election.sides,
            last=frames[-1],
            trace=trace,
            pieces=pieces,
            width=shapes.WIDTH,
            replay={
                "live": live,
                "frames": [
                    {
                        "label": frame.label,
                        "x": x,
                        "parts": {name: pieces[html] for name, html in frame.parts.items()},
                    }
                    for frame, x in zip(frames, trace.places, strict=True)
                ],
            },
        )


def _every_race(moment: Moment) -> Sheet[Any]:
    """With its cells worked out, since a live page is written again as earlier moments are filled in."""
    sheet = race_sheet(moment, races(moment, sort="race"))
    return Sheet(sheet.title, sheet.columns, [sheet.cells(state) for state in sheet.items], list)


def _frame(moment: Moment) -> Frame:
    snapshot, eve, election = moment.snapshot, moment.board.eve, moment.election
    calls, sides = score_calls(election, eve.races, moment.ledger), election.sides
    bodies = [
        {
            "outlook": outlook,
            "chances": {outcome: control_words(outlook, outcome) for outcome in ("D", "R", "neither")},
            "eve": control_words(eve.bodies[name]),
            "seats": seats_words(outlook.d_seats),
            "histogram": shapes.histogram(outlook, eve.bodies[name]),
        }
        for name, outlook in snapshot.bodies.items()
    ]
    maps = {
        snapshot.bodies[name].body.title: laid
        for name, shares in state_shares(moment).items()
        if (laid := shapes.tiles(shares))
    }
    cautions = [Caution(alert) for alert in snapshot.alerts]
    parts = {
        "control": render(
            "control.html", bodies=bodies, sides=sides, width=shapes.WIDTH, rough=snapshot.rough
        ),
        "shared": render(
            "part.html", items=[*(f"{line}." for line in shared_words(snapshot, sides)), *cautions]
        ),
        "bulletin": render("part.html", items=bulletin(moment).splitlines()),
        "maps": render("maps.html", maps=maps, sides=sides),
        "movers": render("part.html", items=mover_sheets(moment, movers(moment, _MOVERS))[::-1]),
        "upsets": render("part.html", items=call_parts(calls, election)),
    }
    when = (
        f"{time_words(snapshot.as_of, election)} ET, after {plural(snapshot.row, 'row')}"
        if snapshot.as_of
        else "The eve"
    )
    return Frame(snapshot, f"{when}. {ess_words(snapshot)}", parts)
