"""Polling a mock of AP's service on loopback, and what the screen shows of it."""

import logging
from dataclasses import replace
from pathlib import Path

import pytest

from nightwatch import Night, NightwatchError
from nightwatch.election.names import Names
from nightwatch.log.ap.polling import Poller
from nightwatch_tui.live import LiveSession
from tests.ap import contest, response, saved, serving
from tests.desk import LARGE, NO_REFITS, live, opened

KEY = "s3cret-Key-0123"
CALL = response(contest("PA-07", "D"))


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("AP_API_KEY", f" {KEY}\n")


def ask(poller, times=1):
    """The waits that follow each request, and what was delivered."""
    delivered = []
    with poller.client.connect() as connection:
        return [poller.ask(connection, delivered.append) for _ in range(times)], delivered


def test_it_follows_the_next_link_and_at_once_while_truncated(names, caplog):
    caplog.set_level(logging.DEBUG)
    with serving() as ap:
        link = f"{ap.url}/elections/2026-11-03?apiKey={KEY}&minDateTime="
        ap.replies += [
            CALL | {"nextrequest": f"{link}1"},
            CALL | {"nextrequest": f"{link}2", "isTruncated": True},
            {"nextrequest": f"{link}2", "isTruncated": True},
        ]
        waits, delivered = ask(Poller(names, ap.url, 5), 3)
    assert waits == [5, 0, 5]
    assert [len(reports.reports) for reports in delivered] == [1, 1, 0]
    queries = ["resultsType=l&officeID=H%2CS&format=json", "minDateTime=1", "minDateTime=2"]
    assert ap.requests == [(f"/v3/elections/2026-11-03?{query}", KEY) for query in queries]
    assert KEY not in caplog.text


def test_the_key_goes_to_no_other_server(names):
    with serving(CALL) as other, serving(CALL | {"nextrequest": other.url, "isTruncated": True}) as ap:
        poller = Poller(names, ap.url, 5)
        waits, delivered = ask(poller, 2)
        assert (waits, len(delivered), ap.requests[0]) == ([5, 5], 2, ap.requests[1])
        assert "another server" in poller.health.problem
        ap.replies[:] = [(302, b"", {"Location": other.url})]
        ask(poller)
        assert "redirect" in poller.health.problem
    assert other.requests == []


def test_a_link_cannot_move_the_key_off_https(names):
    client = Poller(names, "https://127.0.0.1/v2", 5).client
    assert str(client.following("http://127.0.0.1/v2/x?a=1")) == "https://127.0.0.1/v2/x?a=1"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, {"errorMessage": f"Per-minute Quota Exceeded for {KEY}"}, {}), "quota"),
        ((401, {"errorMessage": f"Invalid key {KEY}"}, {}), "refused the key"),
        ((503, b"", {}), "HTTP 503"),
        ((200, f"<html>{KEY}</html>".encode(), {}), "not an AP response"),
        ((200, b'{"races": [', {"Content-Length": 99}), "cut off"),
        ((200, b"not gzip", {"Content-Encoding": "gzip"}), "garbled"),
        (response(contest("PA-07", "D", test=True)), "test data"),
        (None, "in time"),
    ],
)
def test_failures_back_off_and_recover(names, reply, cause):
    with serving(*[reply] * 5, CALL) as ap:
        poller = Poller(names, ap.url, 5)
        patient = poller.client
        poller.client = patient if reply else replace(patient, timeout=0.05)
        assert ask(poller, 5) == ([10, 20, 40, 60, 60], [])
        assert cause in poller.health.problem
        assert KEY not in poller.health.problem + repr(vars(poller))
        poller.client, ap.replies[:] = patient, [CALL]
        assert (ask(poller)[0], poller.health.problem) == ([5], "")


def test_another_day_is_taken_only_if_the_address_names_it(names):
    with serving(CALL | {"electionDate": "2026-12-01"}) as ap:
        assert ask(Poller(names, ap.url, 5))[1] == []
        assert len(ask(Poller(names, f"{ap.url}/elections/2026-12-01?officeID=S", 5))[1]) == 1
    assert ap.requests[1][0] == "/v3/elections/2026-12-01?officeID=S&resultsType=l&format=json"


def test_retry_after_is_obeyed(names):
    with serving((429, b"", {"Retry-After": 90})) as ap:
        assert ask(Poller(names, ap.url, 5))[0] == [90]


def test_bad_options_are_refused_before_any_request(names, monkeypatch):
    with serving(CALL) as ap:
        with pytest.raises(NightwatchError, match="from 5"):
            Poller(names, ap.url, 4.9)
        with pytest.raises(NightwatchError, match="https"):
            Poller(names, ap.url.replace("http", "ftp"), 5)
        for value, cause in {"": "needs your AP key", "two\nlines": "copy it again"}.items():
            monkeypatch.setenv("AP_API_KEY", value)
            with pytest.raises(NightwatchError, match=cause):
                Poller(names, ap.url, 5)
    assert ap.requests == []


@pytest.mark.usefixtures("cold_worker")
async def test_the_desk_shows_the_feed_and_its_failure(small):
    odd = contest("PA-I", officeName=f"Measure {KEY}")
    with serving((403, b"Over quota", {})) as ap:
        first = response(contest("PA-07", "D"), odd, nextrequest=f"{ap.url}?apiKey={KEY}", isTruncated=True)
        ap.replies.insert(0, first)
        poller = Poller(Names(small.election), ap.url, 5)
        async with opened(LiveSession(Night(small, "night.db", NO_REFITS), None, poller), LARGE) as desk:
            await desk.until("quota is used up")
            await desk.until("row 1")
            await desk.press("f9")
            await desk.until("PA Measure ***")
            assert "AP DOWN" in desk.words
            assert "The AP feed lacks" in desk.words
    assert not any(KEY.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file())


@pytest.mark.usefixtures("cold_worker")
async def test_a_watched_response(small):
    async with live(small, watch=saved(CALL)) as desk:
        await desk.until("row 1")
        Path("ap.json").write_text('{"races": [')
        await desk.until("not an AP response")
        saved(response(contest("PA-07", said="Uncalled", minute=1), contest("PA-08", votes=("many", 1))))
        await desk.until("row 2")
        await desk.until("race 2")
        assert desk.app.session.moment.ledger.standing("PA-07").winner is None
