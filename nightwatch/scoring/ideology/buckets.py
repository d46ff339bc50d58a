"""Nominees sorted by the lists that named them, and the plain comparison of the buckets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nightwatch.election.nominees import Nominees
from nightwatch.election.races import Side
from nightwatch.election.words import plural
from nightwatch.forecast.draws import Floats
from nightwatch.scoring.poll_error.covariates import CENTRE, WING, Term, own_sign
from nightwatch.scoring.poll_error.posterior import Triple, triple

BOTH, NONE = "both", "none"
FEWEST = 3
"""A smaller bucket is counted and not averaged."""
_RESAMPLES = 20_000


@dataclass(frozen=True, eq=False)
class Buckets:
    """One side's nominees. `races` has that side's camps set, and a result in every row."""

    races: pd.DataFrame
    side: Side

    @property
    def names(self) -> tuple[str, ...]:
        return WING[self.side], CENTRE, BOTH, NONE

    @property
    def bucket(self) -> NDArray[np.str_]:
        wing, centre = (self.races[camp] == 1 for camp in self.names[:2])
        return np.select([wing & ~centre, centre & ~wing, wing & centre], self.names[:3], NONE)

    @property
    def beat(self) -> Floats:
        """(race,): by how much the nominee beat the polls."""
        return (own_sign(self.side) * self.races["error"]).to_numpy(float)

    @property
    def counts(self) -> dict[str, int]:
        return {name: int(np.sum(self.bucket == name)) for name in self.names}

    @property
    def too_few(self) -> str:
        """Why there can be no contrast, or a blank."""
        short = {name: count for name, count in list(self.counts.items())[:2] if count < FEWEST}
        counts = " and ".join(plural(count, f"{name} nominee") for name, count in short.items())
        if short:
            return f"{counts}, and a bucket needs {FEWEST}"
        same = [camp for camp in self.names[:2] if self.races[camp].nunique() < 2]
        return f"every nominee of a cycle with a {same[0]} list is on one" if same else ""

    def means(self, values: "pd.Series[float]") -> dict[str, float | None]:
        inside = {name: values[self.bucket == name].dropna() for name in self.names}
        return {name: float(own.mean()) if len(own) >= FEWEST else None for name, own in inside.items()}


@dataclass(frozen=True)
class Nominee:
    cycle: int
    race: str
    name: str
    bucket: str
    lists: str
    beat_polls_by: float
    provisional: bool


@dataclass(frozen=True)
class PlainComparison:
    """How far each bucket's nominees beat their polls on average, and centre less wing with its 90% interval.

    no_contrast: why the buckets cannot be compared, or a blank.
    """

    side: Side
    races: int
    buckets: dict[str, int]
    means: dict[str, float | None]
    difference_in_means: Triple | None
    no_contrast: str


@dataclass(frozen=True)
class Balance:
    """A covariate's mean in each bucket. gap: centre less wing, in sds of the covariate."""

    covariate: str
    means: dict[str, float | None]
    gap: float | None


def compare(buckets: Buckets, rng: np.random.Generator) -> PlainComparison:
    difference = None
    if not buckets.too_few:
        wing, centre = (buckets.beat[buckets.bucket == name] for name in buckets.names[:2])
        resampled = [rng.choice(own, (_RESAMPLES, len(own))).mean(axis=1) for own in (wing, centre)]
        low, _, high = triple(resampled[1] - resampled[0])
        difference = low, float(centre.mean() - wing.mean()), high
    means = buckets.means(pd.Series(buckets.beat))
    return PlainComparison(
        buckets.side, len(buckets.races), buckets.counts, means, difference, buckets.too_few
    )


def balance(buckets: Buckets, terms: Sequence[Term]) -> list[Balance]:
    found = []
    for term in terms:
        if (values := buckets.races[term.name]).nunique() > 1:
            means = buckets.means(values)
            wing, centre = (means[name] for name in buckets.names[:2])
            gap = None if wing is None or centre is None else float((centre - wing) / values.std())
            found.append(Balance(term.name, means, gap))
    return found


def nominees_in(buckets: Buckets, nominees: Nominees) -> list[Nominee]:
    labels = nominees.labels[(nominees.labels["side"] == buckets.side) & (nominees.labels["camp"] != "")]
    lists = labels.groupby(["cycle", "race"])["name"].agg(lambda names: "; ".join(sorted(names))).to_dict()
    return [
        Nominee(
            row["cycle"],
            row["race"],
            row[f"{buckets.side.lower()}_name"],
            str(bucket),
            lists.get((row["cycle"], row["race"]), ""),
            float(beat),
            row["provisional"],
        )
        for row, bucket, beat in zip(
            buckets.races.to_dict("records"), buckets.bucket, buckets.beat, strict=True
        )
    ]
