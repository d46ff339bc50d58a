"""A scorecard laid out in sections, the same for the command line and the page."""

from collections.abc import Sequence
from typing import Any

from nightwatch.election.races import Election, Sides
from nightwatch.election.words import chance_words, margin_range_words, margin_words, side_words, time_words
from nightwatch.reporting.blocks import Block, Caution, Section
from nightwatch.reporting.score_words import (
    call_words,
    if_provisional,
    left_out_words,
    night_words,
    provisional_words,
    total_words,
)
from nightwatch.reporting.sheets import Column, Sheet, number_columns
from nightwatch.scoring.calls import Call, CallScore
from nightwatch.scoring.eve import CLOSE, EveScore
from nightwatch.scoring.night import NightScore, SnapshotScore
from nightwatch.scoring.races import RaceScore, Scores
from nightwatch.scoring.rules import COVERAGE_LEVELS, Band
from nightwatch.scoring.scorecard import Scorecard
from nightwatch.update.history import evenly_spaced

type Parts = list[Block]

_NIGHT_ROWS = 12


def scorecard_lead(card: Scorecard) -> Parts:
    return [Caution(provisional_words(card.results))] if card.results and card.results.provisional else []


def scorecard_sections(card: Scorecard) -> dict[str, Section]:
    eve, sides, sections = card.eve, card.election.sides, {}
    label = if_provisional(eve and eve.overall.provisional)
    if eve:
        sections["eve"] = Section(f"How the eve's forecast did{label}", eve_parts(eve, sides))
        sections["calibration"] = Section(f"Calibration{label}", calibration_parts(eve, sides))
    if card.calls:
        sections["calls"] = Section("Calls against the eve", call_parts(card.calls, card.election))
    if eve and card.night:
        alerts = map(Caution, card.night.snapshots[-1].snapshot.alerts)
        sections["night"] = Section(
            f"How the night's updates did{label}", [*night_parts(card.night, eve, sides), *alerts]
        )
    return sections


def eve_parts(eve: EveScore, sides: Sides) -> Parts:
    return [
        *total_words(eve, sides),
        _scores_sheet(eve),
        "Wrong counts favourites that lost. Lower scores are better. A coin toss has a Brier score of 0.25 "
        "and a log score of 0.69. CRPS and misses are in points of margin. A close race gave each side at "
        f"least {CLOSE:.0%} on the eve. Ranges are 90% intervals.",
        race_score_sheet(
            "Wrong favourites", sorted((one for one in eve.by_race if one.wrong), key=_shock), eve, sides
        ),
        *left_out_words(eve),
    ]


def calibration_parts(eve: EveScore, sides: Sides) -> Parts:
    def cells(band: Band) -> list[str]:
        return [
            f"{band.low:.0%} to {band.high:.0%}",
            str(band.races),
            chance_words(band.chance),
            f"{band.won:.0%}",
        ]

    label = if_provisional(eve.overall.provisional)
    columns = [Column(f"chance of {sides.d}", 11), *number_columns("races", "mean chance", f"{sides.d} won")]
    return [
        Sheet(f"Reliability{label}", columns, eve.reliability, cells, "No race has a winner yet."),
        f"PIT{label}, or margins in each tenth of their forecast from {sides.r} to {sides.d}: "
        f"{', '.join(map(str, eve.pit))}. A calibrated forecast has about equal counts.",
    ]


def call_parts(calls: CallScore, election: Election) -> Parts:
    return [*call_words(calls, election.sides), upset_sheet(calls, election)]


def night_parts(night: NightScore, eve: EveScore, sides: Sides) -> Parts:
    def cells(one: SnapshotScore) -> list[str]:
        snapshot = one.snapshot
        now, eve = ({**vars(scores), **scores.coverage} for scores in (one.now, one.eve))
        styles = {"brier": ".4f", "log_score": ".3f", "wrong": "d", "crps": ".2f", "90": ".0%"}
        pairs = [
            f"{number_or_dash(now[name], style)} ({number_or_dash(eve[name], style)})"
            for name, style in styles.items()
        ]
        when = time_words(snapshot.as_of, snapshot.election) if snapshot.as_of else "the eve"
        return [f"{snapshot.row:,}", when + " ROUGH" * snapshot.rough, str(one.now.races), *pairs]

    shown = evenly_spaced(len(night.snapshots) - 1, _NIGHT_ROWS)
    sheet = Sheet(
        f"Races not yet reported, with the eve's score in brackets{if_provisional(eve.overall.provisional)}",
        [
            *number_columns("row"),
            Column("ET", 9),
            *number_columns("races", "Brier", "log", "wrong", "CRPS", "in 90%"),
        ],
        [night.snapshots[at] for at in shown],
        cells,
    )
    return [*night_words(night, eve, sides), sheet]


def upset_sheet(calls: CallScore, election: Election) -> Sheet[Call]:
    def cells(call: Call) -> list[str]:
        winner = side_words(call.race, call.winner.side or "D", election.sides)
        chance = chance_words(call.chance).replace("50%", "<50%")
        return [call.race.key, winner, chance, time_words(call.as_of, election)]

    columns = [Column("race", 6), Column("called for"), *number_columns("on the eve"), Column("ET", 9)]
    upsets = [call for call in calls.calls if call.upset]
    return Sheet("Upsets", columns, upsets, cells, "No call has gone against the eve's favourite.")


def race_score_sheet(title: str, races: Sequence[RaceScore], eve: EveScore, sides: Sides) -> Sheet[RaceScore]:
    def cells(one: RaceScore) -> list[str]:
        result, winner = one.result, one.result.winner
        won = "" if winner is None else "other" if winner.is_third else sides.label(winner.side or "D")
        return [
            one.race.key,
            chance_words(one.chance),
            "" if result.margin is None else margin_words(result.margin, sides=sides),
            f"{won} leads" if won and result.provisional and not result.declared else won,
            margin_range_words(one.margin.predicted, 0, sides) if one.margin else "",
        ]

    columns = [
        Column("race", 6),
        *number_columns(f"chance of {sides.d}", "result"),
        Column("winner", 7),
        Column("forecast", 19),
    ]
    return Sheet(title + if_provisional(eve.overall.provisional), columns, races, cells, "None.")


def _scores_sheet(eve: EveScore) -> Sheet[Any]:
    groups: dict[str, Scores] = {"All": eve.overall}
    groups |= {eve.bodies[name].body.title: scores for name, scores in eve.by_body.items()}
    groups["Close"] = eve.close
    rows = [
        ("winners known", [scores.races for scores in groups.values()], "d"),
        ("Brier score", [scores.brier for scores in groups.values()], ".4f"),
        ("log score", [scores.log_score for scores in groups.values()], ".3f"),
        ("wrong", [scores.wrong for scores in groups.values()], "d"),
        ("margins known", [scores.margins for scores in groups.values()], "d"),
        ("CRPS", [scores.crps for scores in groups.values()], ".2f"),
        ("median miss", [scores.median_absolute_error for scores in groups.values()], ".1f"),
        *(
            (f"in {level}% range", [scores.coverage[str(level)] for scores in groups.values()], ".0%")
            for level in COVERAGE_LEVELS
        ),
    ]
    return Sheet(
        f"Scores{if_provisional(eve.overall.provisional)}",
        [Column("", 13), *number_columns(*groups)],
        rows,
        lambda row: [row[0], *(number_or_dash(value, row[2]) for value in row[1])],
    )


def _shock(one: RaceScore) -> float:
    return -abs(one.chance - 0.5)


def number_or_dash(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
