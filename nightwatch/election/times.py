"""Dates and times as people write them. A time with no zone is US Eastern."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from statistics import median
from zoneinfo import ZoneInfo

from dateutil import parser

from nightwatch.errors import NightwatchError

EASTERN = ZoneInfo("America/New_York")

_US_ZONES = {
    "E": ("America/New_York", -5),
    "C": ("America/Chicago", -6),
    "M": ("America/Denver", -7),
    "P": ("America/Los_Angeles", -8),
    "AK": ("America/Anchorage", -9),
    "H": ("Pacific/Honolulu", -10),
}
_ZONES: dict[str, tzinfo] = {
    name: zone
    for letter, (city, hours) in _US_ZONES.items()
    for name, zone in {
        f"{letter}T": ZoneInfo(city),
        f"{letter}ST": timezone(timedelta(hours=hours)),
        f"{letter}DT": timezone(timedelta(hours=hours + 1)),
    }.items()
}
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d{1,2})([/.-])(\d{1,2})(?:\2(\d{4}|\d{2}))?(?![\d:/.])")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:[\d.]+)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_CLOCK = re.compile(r"\d:\d\d|\d\s*[AP]M\b")
_WEEKDAY = re.compile(r"\b(MON|TUE|WED|THU|FRI|SAT|SUN)")
_DAY_NUMBER = re.compile(r"[3-5]\d{4}([.,]\d+)?")
# Spellings that dateutil refuses or, as with the minutes of 9.40pm, misreads.
_RESPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"([AP])\.M\b\.?", r"\1M"),
    (r"(?<![\d:.])(\d{1,2})[.H](\d\d)(?=\s*[AP]M\b)", r"\1:\2"),
    (r"(?<![\d:.])(\d{1,2})H(\d\d)\b", r"\1:\2"),
    (r"(?<=[+-]\d{4}) \(.*\)$", ""),
    (r"[()]", " "),
    (
        r"\b(EASTERN|CENTRAL|MOUNTAIN|PACIFIC)(?: (S)TANDARD| (D)AYLIGHT)?(?: TIME)?\b",
        lambda zone: f"{zone[1][0]}{zone[2] or zone[3] or ''}T",
    ),
    # It reads 'UTC-5' the POSIX way, as five hours ahead.
    (r"(?:UTC|GMT)\s*(?=[+-]\d)", ""),
]
_TOO_ALIKE = timedelta(hours=1)
# Two defaults that differ in every field, to tell what the text gave from what the parser filled in.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


def election_night(day: date, clock: time) -> datetime:
    """When the clock shows this on an election's night: a morning hour falls on the next day."""
    return datetime.combine(day + timedelta(days=clock.hour < 12), clock, EASTERN).astimezone(UTC)


def night_anchor(day: date, so_far: datetime | None = None) -> datetime:
    """What a time with no date is read as close to: election night, or `so_far` once that is later.

    A row's id holds its time, so another hour here would make rows of old logs look new.
    """
    return max(filter(None, (election_night(day, time(23)), so_far)))


def days_come_first(texts: Iterable[str], near: date | None = None) -> bool:
    """Whether a column writes 3 November as 03/11. Its other dates decide, or else the date it is `near`."""
    written = [match for text in texts if (match := _YEAR_LAST.search(text))]
    pairs = [(int(match[1]), int(match[3])) for match in written]
    if any(first > 12 for first, _ in pairs):
        return True
    if any(second > 12 for _, second in pairs) or all(first == second for first, second in pairs):
        return False
    if near is not None:
        month_first = median(abs(month - near.month) for month, _ in pairs)
        day_first = median(abs(month - near.month) for _, month in pairs)
        if abs(month_first - day_first) >= 2 and min(month_first, day_first) <= 1:
            return day_first < month_first
    unclear = next(match[0] for match in written if int(match[1]) != int(match[3]))
    raise NightwatchError(f"'{unclear}' could be month/day or day/month; write dates like 2026-11-03")


def parse_date(text: str, *, day_first: bool = False) -> date:
    first, second = _parse(text, day_first)
    if first.date() != second.date():
        raise NightwatchError(f"'{text}' is not a whole date; write it like 2026-11-03")
    return first.date()


def parse_clock(text: str) -> time:
    _need_clock(text)
    return _parse(text, day_first=False)[0].time()


def _is_twelve_hour(text: str) -> bool:
    """Whether this could be an evening time with its date and its 'pm' left off, as in '9:40'."""
    return bool(re.fullmatch(r"([1-9]|1[0-2]):\d\d(:\d\d)?(\s*[ECMP][SD]?T)?", _respelt(text).strip()))


def parse_moment(
    text: str,
    *,
    near: datetime | None = None,
    past: bool = False,
    day_first: bool = False,
) -> datetime:
    """A moment in UTC.

    What the text leaves out (the year, the date, am or pm) is whatever brings it
    closest to `near`, and with `past` no later than that.
    """
    _need_clock(text)
    first, second = _parse(text, day_first)
    zone = first.tzinfo or EASTERN
    moment = first.replace(tzinfo=zone)
    if first.date() != second.date():
        if near is None or (first.month == second.month) != (first.day == second.day):
            raise NightwatchError(f"'{text}' needs a whole date; write it like 2026-11-03 20:20")
        local = near.astimezone(zone)
        if first.month == second.month:
            days = [date(local.year + step, first.month, 1) + timedelta(first.day - 1) for step in (-1, 0, 1)]
        elif _WEEKDAY.search(text.upper()):
            ahead = (first.weekday() - local.weekday()) % 7
            days = [local.date() + timedelta(ahead + step) for step in (-7, 0, 7)]
        else:
            days = [local.date() + timedelta(step) for step in (-1, 0, 1)]
        hours = {first.hour, (first.hour + 12) % 24} if _is_twelve_hour(text) else {first.hour}
        readings = [
            datetime.combine(day, first.time().replace(hour=hour), zone) for day in days for hour in hours
        ]
        moment, other, *_ = sorted(
            readings, key=lambda reading: (past and reading > near, abs(reading - near))
        )
        if len(hours) > 1 and not past and abs(other - near) - abs(moment - near) < _TOO_ALIKE:
            raise NightwatchError(f"'{text}' could be am or pm; say which")
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise NightwatchError(f"'{text}' falls in the hour when the clocks change; add EST or EDT")
    return moment.astimezone(UTC)


def _need_clock(text: str) -> None:
    if not _CLOCK.search(_respelt(text)):
        raise NightwatchError(f"'{text}' has no time of day, such as 20:20")


@lru_cache(maxsize=16)
def _respelt(text: str) -> str:
    cleaned = text.upper()
    if _DAY_NUMBER.fullmatch(cleaned):
        raise NightwatchError(f"'{text}' looks like a spreadsheet's day number; format the column as dates")
    for pattern, replacement in () if _ISO.fullmatch(cleaned) else _RESPELLINGS:
        cleaned = re.sub(pattern, replacement, cleaned)
    return cleaned


def _parse(text: str, day_first: bool) -> tuple[datetime, datetime]:
    """The text read twice, with different defaults for whatever it leaves out."""
    cleaned = _respelt(text)
    # dateutil would swap the month and day of an ISO date.
    day_first = day_first and bool(_YEAR_LAST.search(cleaned))
    try:
        # Exports and feeds write ISO times, which the standard library reads a hundred times faster.
        if _ISO.fullmatch(cleaned):
            first = second = datetime.fromisoformat(cleaned)
        else:
            first, second = (
                parser.parse(cleaned, default=default, dayfirst=day_first, tzinfos=_zone)
                for default in _DEFAULTS
            )
        if not 1900 <= first.year <= 2200:
            raise ValueError(first.year)
        first.utcoffset()
    except (ValueError, ArithmeticError):
        raise NightwatchError(f"'{text}' is not a date or time; write it like 2026-11-03 20:20") from None
    return first, second


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise NightwatchError(f"'{name}' is not a known time zone; use ET, CT, MT, PT, UTC or -05:00")
    return _ZONES.get(name or "")
