"""What `blend` and `baseline` have to say, in sentences and sheets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from nightwatch.election.words import chance_words, margin_range_words, margin_words, plural
from nightwatch.forecast.baseline.districts import DistrictLean, Leans
from nightwatch.forecast.baseline.pollsters import Rating, Ratings
from nightwatch.forecast.blend.explanation import Outlook, RaceForecast, WeightedPoll
from nightwatch.forecast.polls import SMALL_SAMPLE, PollNote
from nightwatch.reporting.as_json import as_json
from nightwatch.reporting.sheets import Column, Sheet, number_columns


def poll_note_words(notes: Iterable[PollNote]) -> list[str]:
    """A sentence for each kind of problem, naming every line that has it."""
    lines = defaultdict(list)
    for note in notes:
        lines[note.left_out, note.problem].append(str(note.line))
    return [
        f"{plural(len(found), 'poll')} {'left out' if left_out else 'kept'} ({problem}): "
        f"polls table, line{'s' * (len(found) > 1)} {', '.join(found)}."
        for (left_out, problem), found in lines.items()
    ]


def provenance_words(provenance: Mapping[str, Any]) -> list[str]:
    """The faulty polls behind a frozen forecast, the terms that dropped out, and how its trees fitted."""
    lines = poll_note_words(PollNote(**note) for note in provenance.get("poll_notes", []))
    lines += provenance.get("notes", [])
    for stage, fit in provenance.get("r_squared", {}).items():
        whole, close = ("unknown" if fit[name] is None else f"{fit[name]:.2f}" for name in ("all", "close"))
        lines.append(
            f"R\u00b2 {stage}, on earlier districts held out and given the national margin: "
            f"{whole} over all, {close} over those decided by under 10 points."
        )
    return lines


def race_lines(forecast: RaceForecast) -> list[str]:
    outlook, terms = forecast.outlook, forecast.terms.items()
    parts = ", ".join(f"{term.replace('_', ' ')} {margin_words(value)}" for term, value in terms)
    polls = (
        "Polls: none, so the fundamentals stand alone, with the error that they had in earlier cycles."
        if forecast.poll_average is None
        else f"Polls: {margin_words(forecast.poll_average)}, from {plural(len(forecast.polls), 'poll')} "
        f"({forecast.effective_polls:.1f} effective). They make {forecast.poll_weight:.0%} of the estimate."
    )
    return [
        f"Chance of D under blend: {chance_words(outlook.chance)}. "
        f"Margin (90%): {margin_range_words(outlook.margin)}.",
        polls,
        f"Fundamentals: {margin_words(forecast.fundamentals)} ({parts}).",
    ]


def race_notes(forecast: RaceForecast) -> list[str]:
    flags = f"A flagged poll asked under {SMALL_SAMPLE} people, or all adults, and has half the weight."
    flagged = any(poll.flagged for poll in forecast.polls)
    return [*[flags] * flagged, *forecast.notes, *poll_note_words(forecast.poll_notes)]


def race_json(forecast: RaceForecast) -> dict[str, Any]:
    answer = as_json(forecast)
    outlook = answer.pop("outlook")
    return {
        **answer,
        **{name: outlook[name] for name in ("chance", "margin", "sd")},
        "race": forecast.race.key,
        **{name: getattr(forecast.race, name) for name in ("d_name", "r_name")},
        "day": forecast.day.isoformat(),
        "polls": [as_json(asdict(poll)) | {"end": poll.end.isoformat()} for poll in forecast.polls],
    }


def poll_sheet(forecast: RaceForecast, top: int | None = None) -> Sheet[WeightedPoll]:
    adjusted = any(poll.house_effect for poll in forecast.polls)

    def cells(poll: WeightedPoll) -> list[str]:
        sample = ["" if poll.n is None else f"{poll.n:,}", poll.population, "flagged" * poll.flagged]
        return [
            poll.pollster + f" (for {poll.sponsor})" * bool(poll.sponsor),
            f"{poll.weight:.1%}" if poll.weight >= 0.001 else "<0.1%",
            margin_words(poll.margin),
            *[margin_words(poll.house_effect)] * adjusted,
            poll.end.isoformat(),
            " ".join(filter(None, sample)),
        ]

    numbers = ["weight", "margin", *["house effect"] * adjusted]
    columns = [Column("pollster"), *number_columns(*numbers), Column("ended", 10), Column("sample", 18)]
    shown = forecast.polls[:top]
    title = "Polls" if len(shown) == len(forecast.polls) else f"The top {top} of {len(forecast.polls)} polls"
    return Sheet(title, columns, shown, cells, "Nobody polled this race.")


def sensitivity_sheet(forecast: RaceForecast) -> Sheet[Outlook]:
    return Sheet(
        "Sensitivity",
        [Column("assumption"), *number_columns("chance of D"), Column("margin (90%)", 26)],
        [forecast.outlook, *forecast.sensitivity],
        lambda one: [one.assumption, chance_words(one.chance), margin_range_words(one.margin)],
    )


def rating_sheet(ratings: Ratings) -> Sheet[Rating]:
    return Sheet(
        f"Pollsters on the eve of {ratings.cycle}, from {plural(ratings.polls, 'late poll')}",
        [Column("pollster"), *number_columns("polls", "mean miss", "over the usual", "rating")],
        ratings.pollsters,
        lambda one: [
            one.pollster,
            f"{one.polls:,}",
            f"{one.error:.1f}",
            f"{one.excess:+.1f}",
            f"{one.rating:.2f}",
        ],
        "None is rated.",
    )


def lean_sheet(leans: Leans) -> Sheet[DistrictLean]:
    def cells(one: DistrictLean) -> list[str]:
        return [
            one.race,
            f"{one.d_votes:,.0f}",
            f"{one.r_votes:,.0f}",
            *map(margin_words, (one.margin, one.lean)),
        ]

    return Sheet(
        f"Leans against a national margin of {margin_words(leans.national)}",
        [Column("race"), *number_columns("D votes", "R votes", "margin", "lean")],
        leans.districts,
        cells,
    )
