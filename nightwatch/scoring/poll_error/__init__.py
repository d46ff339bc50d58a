"""How far results fell from the polls, and what goes with that. After Reda (2026)."""

from nightwatch.scoring.poll_error.analysis import PollError, poll_error

__all__ = ["PollError", "poll_error"]
