"""A saved night as the UI sees it: a position, a speed, and play or pause."""

import re
import time

from nightwatch.election.times import night_anchor, parse_moment
from nightwatch.errors import NightwatchError
from nightwatch.log.examples import Examples
from nightwatch.update.insights.trace import Point
from nightwatch.update.playback import Playback

SPEEDS = (0.5, 1, 2, 5, 10, 30)
"""Rows a second."""


class ReplaySession:
    def __init__(self, playback: Playback, *, playing: bool = True) -> None:
        self._playback, self.board = playback, playback.board
        self.playing, self._speed = playing, SPEEDS.index(2)
        self.rows = len(playback.events)
        self.problems: list[str] = []
        self.moment = playback.moment(0)
        self._wanted, self._moved_at = 0, time.monotonic()

    @property
    def label(self) -> str:
        if self._wanted > self.moment.snapshot.row:
            return "REPLAY waiting"
        return f"REPLAY \u25b6 {SPEEDS[self._speed]:g}/s" if self.playing else "REPLAY paused"

    @property
    def points(self) -> list[Point]:
        return [Point.of(snapshot) for snapshot in self._playback.snapshots[: self.moment.snapshot.row + 1]]

    def start(self) -> None:
        self.board.go_live()
        self._playback.start()
        self._moved_at = time.monotonic() + 1

    def poll(self) -> None:
        """Move on if it is time, as far as the replay has been worked out."""
        row, now = self.moment.snapshot.row, time.monotonic()
        if self._wanted != row:
            self._moved_at = now
        elif self.playing and (due := int((now - self._moved_at) * SPEEDS[self._speed])) > 0:
            self._wanted, self._moved_at = (
                min(row + due, self.rows),
                self._moved_at + due / SPEEDS[self._speed],
            )
            self.playing = self._wanted < self.rows
        if (reachable := min(self._wanted, len(self._playback.snapshots) - 1)) != row:
            self.moment = self._playback.moment(reachable)

    def toggle(self) -> None:
        self.playing, self._moved_at = not self.playing, time.monotonic()
        self._wanted = (
            0 if self.playing and self.moment.snapshot.row == self.rows else self.moment.snapshot.row
        )

    def faster(self, steps: int) -> None:
        self._speed, self._moved_at = max(0, min(self._speed + steps, len(SPEEDS) - 1)), time.monotonic()

    def step(self, rows: int) -> None:
        self.go_to(self.moment.snapshot.row + rows)

    def go_to(self, row: int) -> None:
        self.playing, self._wanted = False, max(0, min(row, self.rows))

    def row_named(self, text: str) -> int:
        """A row number, or the last row at or before a time."""
        if number := re.fullmatch(r"#?([0-9]{1,9})", text):
            return min(int(number[1]), self.rows)
        events = self._playback.events
        election, first = self.board.frozen.election, events[0].as_of if events else None
        night = night_anchor(election.day_at(first) if first else election.day, first)
        try:
            # A bare time is on the log's first night, unless the log has not begun by then.
            moment = parse_moment(text, near=night)
            if events and moment < events[0].as_of:
                later = parse_moment(text, near=events[-1].as_of)
                moment = later if later <= events[-1].as_of else moment
        except NightwatchError:
            what_if = Examples.of(self.board.frozen.election).what_if
            raise NightwatchError(
                f"a replay takes a time (23:18), a row (28) or a what-if ({what_if}); it logs nothing"
            ) from None
        return self._playback.row_at(moment)

    def close(self) -> None:
        self._playback.close()
