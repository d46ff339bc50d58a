"""Commands that give the terminal UI's answers as tables or JSON."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import DEFAULTS, FrozenPath, Json, LogOrCsvPath, SettingsOptions

if TYPE_CHECKING:
    from nightwatch.reporting.sheets import Sheet
    from nightwatch.update.insights.moment import Moment


@Parameter(name="*")
@dataclass
class Question:
    frozen: FrozenPath
    log: LogOrCsvPath
    _: KW_ONLY
    as_json: Json = False
    settings: SettingsOptions = DEFAULTS

    def answer[T](
        self,
        name: str,
        ask: "Callable[[Moment], T]",
        lay_out: "Callable[[Moment, T], Sequence[Sheet[Any] | str]]",
    ) -> None:
        """Print an answer with the ESS and the alerts, which qualify every number."""
        from nightwatch.cli.output import print_json, say, working
        from nightwatch.cli.tables import print_alerts, print_sheet
        from nightwatch.reporting.as_json import as_json
        from nightwatch.reporting.summary import ess_words

        with working("Updating"), nightwatch.moment(self.frozen, self.log, self.settings) as moment:
            answer = ask(moment)
        if self.as_json:
            now = moment.snapshot.as_json()
            print_json(
                {key: now[key] for key in ("row", "as_of", "ess", "rough", "alerts")}
                | {name: as_json(answer)}
            )
            return
        for part in lay_out(moment, answer):
            say(part) if isinstance(part, str) else print_sheet(part)
        if name != "bulletin":
            say(ess_words(moment.snapshot))
            print_alerts(moment.snapshot)


def bulletin(question: Question) -> None:
    """Say what the last batch changed, in words ready to copy."""
    question.answer("bulletin", nightwatch.bulletin, lambda _, text: [text])


def races(
    question: Question,
    *,
    matching: Annotated[str, Parameter(help="Words to match: a state, body, status or name.")] = "",
    sort: Annotated[
        str, Parameter(help="closest, race, eve, now, change, margin, status or surprise.")
    ] = "closest",
    detail: Annotated[str, Parameter(help="One race, with its history and (in JSON) its distribution.")] = "",
) -> None:
    """List the races with their chances, margins and status."""
    from nightwatch.reporting.sheets import log_sheet, race_sheet

    if detail:
        question.answer(
            "detail",
            lambda moment: nightwatch.race_detail(moment, detail),
            lambda moment, found: [
                race_sheet(moment, [found.state]),
                log_sheet(moment, [event for event, _ in found.history]),
            ],
        )
    else:
        question.answer(
            "races",
            lambda moment: nightwatch.races(moment, matching, sort),
            lambda moment, found: [race_sheet(moment, found)],
        )


def missing(question: Question) -> None:
    """List the clear races whose polls closed long ago and that the log lacks."""
    races(question, matching="missing", sort="race")


def states(question: Question) -> None:
    """Show the first side's (D's) expected share of each state's seats, now and on the eve."""
    from nightwatch.reporting.sheets import share_sheet

    question.answer(
        "states",
        nightwatch.state_shares,
        lambda moment, found: [share_sheet(moment, *body) for body in found.items()],
    )


def movers(question: Question) -> None:
    """List the unreported races that moved most, since the eve and since the last batch."""
    from nightwatch.reporting.sheets import mover_sheets

    question.answer("movers", nightwatch.movers, mover_sheets)


def effects(question: Question) -> None:
    """Show control without each race's reports, and had its call gone the other way."""
    from nightwatch.reporting.sheets import effect_sheet

    question.answer("effects", nightwatch.effects, lambda moment, found: [effect_sheet(moment, found)])


def stakes(question: Question) -> None:
    """Show what to watch: control if each open race goes either way, and the tipping points."""
    from nightwatch.reporting.sheets import stake_sheet

    question.answer("stakes", nightwatch.stakes, lambda moment, found: [stake_sheet(moment, found)])


def what_if(
    question: Question,
    *entries: Annotated[str, Parameter(help="Each in quotes, such as 'tx s r'.", required=True)],
) -> None:
    """Stack hypothetical reports on the night. Nothing is written."""
    from nightwatch.reporting.sheets import what_if_sheets

    question.answer("what_if", lambda moment: nightwatch.what_if(moment, entries), what_if_sheets)


def readings(question: Question) -> None:
    """Show the answer under other readings of too close, and of silence."""
    from nightwatch.reporting.sheets import reading_sheet

    question.answer("readings", nightwatch.readings, lambda moment, found: [reading_sheet(moment, found)])


def preview(question: Question, *entry: Annotated[str, Parameter(help="As for add.", required=True)]) -> None:
    """Show how an entry would be understood, and what it would do. Nothing is written."""
    from nightwatch.reporting.summary import preview_lines

    question.answer(
        "preview",
        lambda moment: nightwatch.preview(moment, " ".join(entry)),
        lambda moment, found: preview_lines(moment.snapshot, found, moment.election.sides),
    )
