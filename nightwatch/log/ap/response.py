"""An AP Elections API response, v2 or v3, cut down to the fields that we use."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from nightwatch.errors import NightwatchError

MAX_RACES = 50_000


def _in_utc(moment: datetime) -> datetime:
    if not 1971 <= moment.year <= 2200:
        raise ValueError("not a likely time")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


type Time = Annotated[datetime, AfterValidator(_in_utc)]
type Percent = Annotated[
    float, Field(ge=0, allow_inf_nan=False), AfterValidator(lambda value: min(value, 100.0))
]


class _Part(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value is not None and value != ""}


class Candidate(_Part):
    """winner: X for the winner, R for one who goes on to a runoff, N for one who no longer does either."""

    first: str = ""
    last: str = ""
    party: str = ""
    vote_count: int = Field(0, ge=0, lt=10**9)
    winner: Literal["X", "R", "N", ""] = ""


class Unit(_Part):
    """A race's count in one area. eevp: the percentage of the expected vote that is in."""

    level: str = "state"
    state_postal: str
    name: str = Field("", alias="reportingunitName")
    last_updated: Time | None = None
    eevp: Percent | None = None
    candidates: list[Candidate] = Field([], max_length=500)


class Contest(_Part):
    """What AP calls a race. In v2, one can hold several of ours: the presidential race has every state."""

    test: bool = False
    results_type: str = ""
    id: str = Field("", alias="raceID")
    race_type: str = ""
    race_type_id: str = Field("", alias="raceTypeID")
    office_id: str = Field(alias="officeID")
    office_name: str = ""
    party: str = ""
    seat_name: str = ""
    seat_num: str = ""
    description: str = ""
    num_winners: int = 1
    eevp: Percent | None = None
    race_call_status: str = ""
    party_race_call: str | bool = ""
    reporting_units: list[Unit] = []

    @field_validator("reporting_units", mode="before")
    @classmethod
    def _no_counties(cls, units: Any) -> Any:
        if not isinstance(units, list):
            return units
        return [
            unit
            for unit in units
            if not isinstance(unit, dict) or unit.get("level", "state") in ("state", "district")
        ]

    @property
    def is_test(self) -> bool:
        return self.test or self.results_type.lower() in ("t", "test")


class _Envelope(_Part):
    election_date: date | None = None
    timestamp: Time | None = None
    is_truncated: bool = False
    nextrequest: str = ""
    races: list[Any] = Field([], max_length=MAX_RACES)


@dataclass(frozen=True, repr=False)
class Response:
    """origin: the file or service, for messages. bad: why each race that was left out could not be read.

    It has no repr, since a v2 `next_request` holds the user's key.
    """

    origin: str
    day: date | None
    made_at: datetime | None
    contests: list[Contest]
    bad: list[NightwatchError]
    next_request: str
    truncated: bool


def parse_response(content: bytes, origin: str) -> Response:
    """One race that cannot be read does not keep the others back. No error quotes the response."""
    try:
        envelope = _Envelope.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise NightwatchError(f"{origin} is not an AP response in UTF-8 JSON: {_cause(error)}") from None
    # When nothing has changed, AP sends the next link alone.
    if not envelope.model_fields_set & {"races", "nextrequest"}:
        raise NightwatchError(f"{origin} is not an AP response: it has no 'races'")
    contests, bad = [], []
    for number, race in enumerate(envelope.races, start=1):
        try:
            contests.append(Contest.model_validate(race))
        except ValidationError as error:
            bad.append(NightwatchError(f"{origin}, race {number}: {_cause(error)}"))
    return Response(
        origin,
        envelope.election_date,
        envelope.timestamp,
        contests,
        bad,
        envelope.nextrequest,
        envelope.is_truncated,
    )


def _cause(error: ValidationError) -> str:
    first = error.errors(include_input=False)[0]
    said = "it should be a JSON object" if first["type"] == "model_type" else first["msg"]
    return ": ".join(filter(None, (".".join(map(str, first["loc"])), said)))
