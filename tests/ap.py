"""Simulated AP responses, and a mock of the service on loopback."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

POLLS_CLOSE = datetime(2026, 11, 4, tzinfo=UTC)


def at(minute):
    return f"{POLLS_CLOSE + timedelta(minutes=minute):%Y-%m-%dT%H:%M:%S}.000Z"


def candidate(party, votes=0, winner=None, name=None):
    first, _, last = (name or f"Candidate {party}").rpartition(" ")
    return {"first": first, "last": last, "party": party, "voteCount": votes, "winner": winner}


def contest(key, winner="", votes=(0, 0), *, minute=0, eevp=None, said=None, candidates=None, **fields):
    """A v3 race. The key's tail is a district, or else AP's letter for the office."""
    state, _, seat = key.partition("-")
    candidates = candidates or [
        candidate(party, count, "X" if side == winner else None)
        for party, side, count in zip(("Dem", "GOP"), "DR", votes, strict=True)
    ]
    unit = {"statePostal": state, "level": "state", "lastUpdated": at(minute), "eevp": eevp}
    return {
        "test": False,
        "resultsType": "live",
        "raceID": key,
        "raceType": "General",
        "raceTypeID": "G",
        "officeID": "H" if seat.isdigit() else seat,
        "seatNum": str(max(int(seat), 1)) if seat.isdigit() else None,
        "raceCallStatus": said or ("Called" if winner else "Too Early to Call"),
        "reportingUnits": [unit | {"precinctsReportingPct": 100.0, "candidates": candidates}],
    } | fields


def response(*races, minute=0, **fields):
    return {"electionDate": "2026-11-03", "timestamp": at(minute), "races": list(races)} | fields


def saved(content, name="ap.json"):
    Path(name).write_text(json.dumps(content))
    return Path(name)


class Service(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn, and the last one from then on: (status, body, headers)."""

    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers.get("x-api-key")))
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        if reply is None:
            server.closing.wait()
            return
        status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(*replies):
    """A reply of None never answers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.replies, server.requests, server.closing = list(replies), [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v3"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
