"""The optional inputs and switches of `blend` and `baseline`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from nightwatch.errors import NightwatchError


@dataclass(frozen=True, kw_only=True)
class BlendOptions:
    """How `blend` mixes polls and fundamentals. Sds are in points of margin."""

    approval: float | None = None
    """The president's approval, in percent. It replaces the generic ballot in the fundamentals."""
    unemployment: Path | None = None
    """A CSV of place,unemployment in percent, where a place is a race, a state, or US for the nation."""
    house_effects: bool = False
    """Subtract each pollster's usual gap to the others."""
    combine: Literal["fixed", "rising", "conjugate"] = "fixed"
    """The polls' share: the poll weight, more the newer a race's last poll is, or by precision."""
    poll_weight: float = 0.75
    """The polls' share of the estimate, when it is fixed."""
    poll_sd: float = 1.5
    """The error of a race's poll average."""
    fundamentals_sd: float = 2.5
    """The error of a polled race's fundamentals."""
    late_sd: float = 1.0
    """A race's movement after its last poll."""
    systematic_sd: float = 2.0
    """The error that all races share."""

    def __post_init__(self) -> None:
        sds = dict.fromkeys(["poll_sd", "fundamentals_sd", "late_sd", "systematic_sd"], (0.1, 20))
        _check_ranges(self, {"approval": (1, 100), "poll_weight": (0, 1), **sds})
        if self.combine not in ("fixed", "rising", "conjugate"):
            raise NightwatchError(f"combine must be 'fixed', 'rising' or 'conjugate', not '{self.combine}'")
        if self.combine != "fixed" and self.poll_weight != BlendOptions.poll_weight:
            raise NightwatchError(f"'{self.combine}' sets the poll weight itself; give one or the other")


@dataclass(frozen=True, kw_only=True)
class BaselineOptions:
    """What `baseline` is given besides the tables."""

    raw_polls: Path | None = None
    """Rate pollsters on this file, laid out like FiveThirtyEight's raw polls, and not on the tables."""
    leans: Path | None = None
    """A CSV of race,lean, such as `leans` writes, to use in place of the tables' leans."""
    undecided_break: float = 0.6
    """The share of the undecided expected to vote against the president's party."""
    boost: bool = False
    """Pass the scenarios through gradient-boosted trees trained on earlier cycles."""

    def __post_init__(self) -> None:
        _check_ranges(self, {"undecided_break": (0, 1)})


type Options = BlendOptions | BaselineOptions


def _check_ranges(options: Options, ranges: Mapping[str, tuple[float, float]]) -> None:
    for name, (low, high) in ranges.items():
        if (value := getattr(options, name)) is not None and not low <= value <= high:
            raise NightwatchError(f"{name} must be between {low} and {high}, not {value}")
