"""Twelve simulated hours at a live desk, compressed: a feed, a watched file and typing, all at once.

The clocks go back partway through. Reports are repeated, late and retracted; workers are killed, and
the desk is restarted.
"""

import gc
import os
import time
from collections import deque
from dataclasses import dataclass, replace
from datetime import date, timedelta
from unittest import mock

import psutil

from nightwatch import Night, Settings
from nightwatch.api import read_log
from nightwatch.election.times import EASTERN
from nightwatch.forecast.saving import save_frozen
from nightwatch.log.ap import polling
from nightwatch.reporting.pages.keeper import PageKeeper
from nightwatch.update.board import Board
from nightwatch.update.history import history
from nightwatch_tui.live import LiveSession
from tests import ap
from tests.nights import simulate_margins

DAY, MINUTES = date(2026, 10, 31), 720
_DAYS_EARLY = 3 * 24 * 60


@dataclass
class Outcome:
    """called: who should stand as each race's winner. megabytes: the desk's memory after each round."""

    frozen: object
    called: dict
    typed: list
    megabytes: list
    kills: int = 0
    restarts: int = 0
    moment: object = None


class Sources:
    """What the feed and the file say as the night goes on, and what is typed."""

    def __init__(self, frozen, rounds, rng):
        self._margins, self._rounds, self._rng = simulate_margins(frozen, 5, rng), rounds, rng
        self.winners = {race: "D" if margin > 0 else "R" for race, margin in self._margins.items()}
        self.due = {
            race: rng.integers(2, rounds) for race, margin in self._margins.items() if abs(margin) > 3
        }
        self._by = {race: rng.choice(["feed", "feed", "file", "typed", "all"]) for race in self._margins}
        # These are called the wrong way first, and put right a round later.
        self._slips = {race for race in self.due if abs(self._margins[race]) < 9}
        self._rows = []

    def response(self, now):
        minute, races = self._minute(now), []
        for race, margin in self._margins.items():
            if self._by[race] in ("feed", "all"):
                eevp = round(97 * min(now / (self._rounds - 1), 1) ** 2, 1)
                votes = [round(eevp * 20 * (100 + sign * margin)) for sign in (1, -1)]
                winner = (
                    self.winners[race] if now >= self.due.get(race, now + 1) else self._slip(race, now + 1)
                )
                said = "Uncalled" if self._slip(race, now) else None
                races.append(
                    ap.contest(race, "" if said else winner, votes, minute=minute, eevp=eevp, said=said)
                )
        return ap.response(*races, minute=minute, electionDate=str(DAY))

    def file(self, now):
        """Rows are appended with their own, earlier times, and a slip is mended where it stands."""
        for race in self._due_from("file", now):
            self._rows += [(race, self._minute(now) - self._rng.integers(90))] * self._rng.choice([1, 2])
        lines = ["race,status,winner,as_of_et"]
        for race, minute in self._rows:
            moment = (ap.POLLS_CLOSE + timedelta(minutes=int(minute))).astimezone(EASTERN)
            lines.append(
                f"{race},called,{self._slip(race, now) or self.winners[race]},{moment:%Y-%m-%d %H:%M %Z}"
            )
        return "\n".join([*lines, ""])

    def entries(self, now):
        for race in self._due_from("typed", now):
            if self._by[race] == "typed" and (wrong := self._slip(race, now)):
                yield from (f"{race} {wrong}", "undo")
            yield f"{race} {self.winners[race]}"

    def _due_from(self, source, now):
        return [
            race for race, due in self.due.items() if due - 1 == now and self._by[race] in (source, "all")
        ]

    def _slip(self, race, now):
        return (
            {"D": "R", "R": "D"}[self.winners[race]]
            if race in self._slips and self.due[race] == now + 1
            else ""
        )

    def _minute(self, now):
        return MINUTES * now // self._rounds - _DAYS_EARLY


def live_through(frozen, directory, rounds, rng, restarts=2):
    """Ends with the desk's last moment, once every source has been read and any refit is in."""
    frozen = save_frozen(
        directory / "f.nc", replace(frozen.election, day=DAY), frozen.draws, model="simulated"
    )
    sources, calls = Sources(frozen, rounds, rng), directory / "calls.csv"
    outcome = Outcome(frozen, {race: sources.winners[race] for race in sources.due}, [], [])
    calls.write_text(sources.file(0))
    with (
        ap.serving(sources.response(0)) as server,
        mock.patch.dict(os.environ, AP_API_KEY="key"),
        mock.patch.object(polling, "LEAST_SECONDS", 0),
    ):

        def opened():
            night = Night(frozen, directory / "night.db")
            poller = polling.Poller(night.board.names, server.url, 0.3)
            session = LiveSession(night, calls, poller, PageKeeper(directory / "night.html"))
            session.start()
            return session

        def work_until(done):
            deadline = time.monotonic() + 180
            while not done():
                assert time.monotonic() < deadline, session.problems
                session.poll()
                time.sleep(0.02)

        session = opened()
        try:
            for now in range(1, rounds + 1):
                late = [sources.response(now - 2)] * (now % 4 == 0)
                server.replies[:], asked = [*late, sources.response(now)], len(server.requests)
                calls.write_text(sources.file(now))
                for entry in sources.entries(now):
                    outcome.typed += session.enter(entry).events
                    session.poll()
                work_until(lambda asked=asked, late=late: len(server.requests) > asked + len(late) + 1)
                if now % (rounds // 4) == 1 and (worker := session.board.refitter.worker):
                    worker.kill()
                    outcome.kills += 1
                if now < rounds and now % -(-rounds // (restarts + 1)) == 0:
                    session.close()
                    session, outcome.restarts = opened(), outcome.restarts + 1
                gc.collect()
                outcome.megabytes.append(psutil.Process().memory_info().rss / 1e6)
            work_until(lambda: standing_calls(session.moment.ledger) == outcome.called)
            work_until(lambda: not session.moment.snapshot.rough)
            outcome.moment = session.moment
        finally:
            session.close()
    return outcome


def standing_calls(ledger):
    return {race: standing.winner for race, standing in ledger.standings.items() if standing.winner}


def replayed_afresh(frozen, log):
    """The last moment of a new board that goes through the log in time order."""
    with Board(frozen, Settings()) as board:
        return deque(history(board, read_log(board, log), 20), maxlen=1)[0]
