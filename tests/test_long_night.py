"""A small seeded run of benchmarks/long_night.py."""

import numpy as np

from nightwatch.election.times import EASTERN
from nightwatch.log.events import Status
from tests.long_night import live_through, replayed_afresh, standing_calls
from tests.nights import Gap


def test_nothing_is_lost_and_the_end_is_that_of_a_fresh_replay(small, tmp_path, monkeypatch):
    night = live_through(small, tmp_path, 12, np.random.default_rng(0), restarts=1)
    monkeypatch.setenv("NIGHTWATCH_CACHE", str(tmp_path / "empty"))
    fresh = replayed_afresh(night.frozen, tmp_path / "night.db")
    events = fresh.ledger.events

    assert {event.id for event in night.typed} <= fresh.ledger.by_id.keys()
    assert standing_calls(fresh.ledger) == night.called and len(events) == night.moment.snapshot.row
    gap = Gap.between(night.moment.posterior, fresh.posterior)
    assert gap.worst_race < 0.04 and gap.control < 0.03 and gap.seats <= 1
    assert f"after {len(events):,} rows" in (tmp_path / "night.html").read_text(encoding="utf-8")

    # The night was as rough as it was meant to be.
    assert night.kills and night.restarts
    assert {event.source.partition(":")[0] for event in events} == {"ap", "file", "edit", "typed"}
    assert {Status.RETRACTED, Status.UNDO} <= {event.status for event in events}
    fed = {event.as_of.astimezone(EASTERN).tzname() for event in events if event.source == "ap"}
    assert fed == {"EDT", "EST"}
