"""Typed entries, edits to a call log and AP responses in any order, against a plain model of each."""

import contextlib
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from nightwatch import NightwatchError, Settings, export
from nightwatch.log.events import FEED, TYPED
from nightwatch.log.ledger import Ledger
from nightwatch.log.sources import read_source
from nightwatch.log.standing import fold
from nightwatch.update.board import Board
from nightwatch.update.logbook import Logbook
from tests.ap import at, contest, response, saved

RACES = st.sampled_from(["PA-07", "PA-08", "OH-S"])
SIDES = st.sampled_from("DR")
SAID = {"": None, "Uncalled": None, "Too Close to Call": "too close", "Runoff": "runoff"}


class LogMachine(RuleBasedStateMachine):
    """Two writers share the log. Either may be reopened."""

    def __init__(self, board):
        super().__init__()
        self.board, self.folder = board, Path(tempfile.mkdtemp(dir="."))
        self.writers = [self.opened(), self.opened()]
        self.acknowledged, self.typed, self.rows, self.newest, self.responses = [], [], {}, {}, []

    def opened(self):
        return Logbook(self.board, self.folder / "night.db")

    def read(self, path):
        return read_source(path, self.board.names)

    @rule(writer=st.booleans())
    def reopen(self, writer):
        self.writers[writer] = self.opened()

    @rule(writer=st.booleans(), race=RACES, side=SIDES)
    def type_a_call(self, writer, race, side):
        self.acknowledged += self.writers[writer].add(f"{race} {side}")
        self.typed.append((race, side))

    @rule(writer=st.booleans())
    def undo(self, writer):
        with contextlib.nullcontext() if self.typed else contextlib.suppress(NightwatchError):
            self.acknowledged += self.writers[writer].add("undo")
            self.typed.pop()

    @rule(writer=st.booleans(), minute=st.integers(0, 3), row=st.none() | st.tuples(RACES, SIDES))
    def edit_the_file(self, writer, minute, row):
        self.rows = {when: said for when, said in (self.rows | {minute: row}).items() if said}
        lines = [f"{race},called,{side},{at(when)}\n" for when, (race, side) in self.rows.items()]
        path = self.folder / "calls.csv"
        # A row that never changes, by which the file is known as the same one.
        path.write_text(f"race,status,winner,time\nTX-S,too early,,{at(0)}\n" + "".join(lines))
        self.acknowledged += self.writers[writer].ingest(self.read(path))
        assert self.writers[not writer].ingest(self.read(path)) == []

    @rule(
        writer=st.booleans(),
        race=RACES,
        minute=st.integers(0, 50),
        said=st.sampled_from([*"DR", *SAID]),
        votes=st.integers(48, 50),
    )
    def hear_from_ap(self, writer, race, minute, said, votes):
        # AP never says two things of one moment.
        minute += len(self.responses) / 60
        winner = said if said in ("D", "R") else ""
        one = contest(race, winner, (votes, 50), minute=minute, eevp=60, said=None if winner else said)
        self.responses.append(saved(response(one), self.folder / f"{len(self.responses)}.json"))
        self.acknowledged += self.writers[writer].ingest(self.read(self.responses[-1]))
        self.newest[race] = max(self.newest.get(race, ()), (minute, winner, SAID.get(said), votes))

    @precondition(lambda self: self.responses)
    @rule(writer=st.booleans(), data=st.data())
    def read_a_response_again(self, writer, data):
        assert (
            self.writers[writer].ingest(
                self.read(self.responses[data.draw(st.integers(0, len(self.responses) - 1))])
            )
            == []
        )

    @invariant()
    def the_log_is_what_each_source_last_said(self):
        ledger = self.opened().ledger
        assert ledger.events == self.acknowledged
        standing = [event for event in ledger.events if ledger.in_force(event) and not event.status.refers]
        assert [(event.race, event.winner) for event in standing if event.source == TYPED] == self.typed
        from_file = [event for event in standing if event.source.startswith("file") and event.winner]
        assert sorted((event.race, event.winner) for event in from_file) == sorted(self.rows.values())
        for race, (_, winner, listing, votes) in self.newest.items():
            feed = fold([event for event in ledger.history(race) if event.source == FEED])
            assert (feed.winner or "", feed.count.count.d_votes) == (winner, votes)
            assert winner or feed.status in (listing, listing or "too close")
        for race, side in dict(self.typed).items():
            assert ledger.standing(race).winner == side

    def teardown(self):
        if self.acknowledged:
            (path := self.folder / "export.csv").write_text(export(self.folder / "night.db"))
            assert Logbook(self.board, path).ledger.standings == Ledger(self.acknowledged).standings


def test_interleaved_sources(small):
    with Board(small, Settings(min_ess=0)) as board:
        run_state_machine_as_test(
            lambda: LogMachine(board), settings=settings(max_examples=25, stateful_step_count=25)
        )
