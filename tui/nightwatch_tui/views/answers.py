"""The tabs that lay out one library answer each."""

from collections.abc import Iterator, Sequence
from typing import Any

from textual.app import ComposeResult

from nightwatch.errors import NightwatchError
from nightwatch.log.examples import Examples
from nightwatch.reporting import sheets
from nightwatch.reporting.sheets import Sheet
from nightwatch.update.insights.effects import effects
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.movers import movers
from nightwatch.update.insights.stakes import stakes
from nightwatch.update.insights.supposing import readings, what_if
from nightwatch_tui.views.base import Scene, Sheets, View, WorkingView
from nightwatch_tui.widgets.sheet_view import SheetView


class Movers(View):
    TITLE = "Movers"

    def compose(self) -> ComposeResult:
        yield from (SheetView(), SheetView())

    def show(self, scene: Scene) -> None:
        both = sheets.mover_sheets(scene.moment, movers(scene.moment, limit=50))
        for table, sheet in zip(self.query(SheetView), both, strict=True):
            table.show(sheet)


class Effects(WorkingView):
    TITLE = "Effects"

    def work_out(self, moment: Moment, what_ifs: Sequence[str]) -> Iterator[Sheets]:
        yield [sheets.effect_sheet(moment, effects(moment))]


class Watch(WorkingView):
    TITLE = "Watch"

    def work_out(self, moment: Moment, what_ifs: Sequence[str]) -> Iterator[Sheets]:
        yield [sheets.stake_sheet(moment, stakes(moment))]


class WhatIf(WorkingView):
    TITLE = "What if"

    def __init__(self, like: Examples) -> None:
        super().__init__()
        self.keys = f"{like.what_if} suppose  ?undo drop one  ? clear"

    def compose(self) -> ComposeResult:
        yield from (
            SheetView(classes="fitted supposed"),
            SheetView(classes="fitted"),
            SheetView(classes="supposed"),
        )

    def work_out(self, moment: Moment, what_ifs: Sequence[str]) -> Iterator[Sheets]:
        # Whatever reweighting can answer shows at once; the rest says rough until its refit is in.
        for refit in (False, True):
            answer: Sheet[Any] = Sheet(
                "What if", [], [], list, "Start an entry with ? to suppose it. It is never logged."
            )
            moves, others = None, readings(moment, refit=refit)
            scenarios = [reading.scenario for reading in others]
            try:
                if what_ifs:
                    supposed = what_if(moment, what_ifs, refit=refit)
                    answer, moves = sheets.what_if_sheets(moment, supposed)
                    scenarios.append(supposed.scenario)
            except NightwatchError as error:
                answer = Sheet("These what-ifs no longer apply; ? clears them", [], [], list, str(error))
            yield [answer, sheets.reading_sheet(moment, others), moves]
            if not any(scenario.rough for scenario in scenarios):
                return
