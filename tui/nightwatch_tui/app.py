"""The night desk: one screen for live nights and replays."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Input, Static

from nightwatch.log.examples import Examples
from nightwatch.log.scanning import complete
from nightwatch.reporting.bulletin import bulletin
from nightwatch_tui.desk import Desk
from nightwatch_tui.live import LiveSession
from nightwatch_tui.replay import ReplaySession
from nightwatch_tui.screens.help import Help
from nightwatch_tui.screens.race_detail import RaceDetail
from nightwatch_tui.styling import GOOD, SIDE_COLOURS, text
from nightwatch_tui.views.answers import Effects, Movers, Watch, WhatIf
from nightwatch_tui.views.base import Scene, View
from nightwatch_tui.views.log import Log
from nightwatch_tui.views.overview import Overview
from nightwatch_tui.views.races import Races
from nightwatch_tui.views.state_map import StateMap
from nightwatch_tui.widgets.alert_strip import AlertStrip
from nightwatch_tui.widgets.entry_line import EntryLine
from nightwatch_tui.widgets.feedback import Feedback
from nightwatch_tui.widgets.status_bar import StatusBar
from nightwatch_tui.widgets.tab_bar import TabBar

_POLL_SECONDS = 0.1
_RESTART_NOTICE_SECONDS = 60
_MOVES = {"up": (-1, False), "down": (1, False), "pageup": (-1, True), "pagedown": (1, True)}


class NightDesk(App[None]):
    TITLE = "nightwatch"
    CSS_PATH = "app.tcss"
    VERTICAL_BREAKPOINTS = [(0, "short"), (36, "tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "Help"),
        Binding("ctrl+t", "toggle_dark", "Light or dark"),
        Binding("ctrl+y", "copy_bulletin", "Copy the bulletin"),
    ]

    def __init__(self, session: LiveSession | ReplaySession) -> None:
        super().__init__()
        self.session = session
        election = session.board.frozen.election
        like = Examples.of(election)
        self.races, self._what_if = Races(election.sides), WhatIf(like)
        overview = Overview([body.name for body in election.bodies])
        self.views: list[View] = [
            overview,
            self.races,
            StateMap(),
            Movers(),
            Effects(),
            Watch(),
            self._what_if,
            Log(),
        ]
        self.view: View = overview
        self._status, self._tabs = StatusBar(), TabBar([view.TITLE for view in self.views])
        self._alerts, self.feedback, self._keys = AlertStrip(), Feedback(), Static(id="keys")
        entries = (
            f"{like.race} {like.d}",
            like.surname,
            f"{like.close} close",
            like.count,
            "undo",
            like.what_if,
        )
        hint = ", ".join(filter(None, entries))
        if isinstance(session, ReplaySession):
            hint = f"Space play/pause, \u2190\u2192 step, +- speed, 23:18 jump, {like.what_if} what if"
        self.entry = EntryLine(hint, lambda line: complete(line, session.board.names), self._take_key)
        self.desk = Desk(session, self.entry, self.feedback, self._poll, self.bell)
        self._scene: Scene | None = None
        self._looked_at = ""

    def compose(self) -> ComposeResult:
        yield from (self._status, self._tabs, *self.views, self._alerts, self.feedback)
        yield Horizontal(Static(">", id="prompt"), self.entry, id="entry")
        yield self._keys

    def on_mount(self) -> None:
        self.open_view(self.view)
        self.entry.focus()
        self.call_after_refresh(self.session.start)
        self.set_interval(_POLL_SECONDS, self._poll)

    def on_unmount(self) -> None:
        self.session.close()

    def get_css_variables(self) -> dict[str, str]:
        return super().get_css_variables() | SIDE_COLOURS[self.current_theme.dark]

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for view in self.views:
            yield SystemCommand(view.TITLE, "Open this tab", partial(self.open_view, view))
        yield SystemCommand(
            "Probably missing", "List the clear races that the log lacks", partial(self.entry.put, "/missing")
        )
        if isinstance(self.session, LiveSession):
            for line in ("undo", "redo"):
                yield SystemCommand(
                    line.title(), "Preview it, then press Enter", partial(self.entry.put, line)
                )
        yield SystemCommand("Copy the bulletin", "To the terminal's clipboard", self.action_copy_bulletin)
        yield SystemCommand("Light or dark", "Switch the theme", self.action_toggle_dark)
        yield SystemCommand("Help", "Entries and keys", self.action_help)
        yield SystemCommand("Quit", "Every logged entry is already on disk", self.exit)

    def open_view(self, view: View) -> None:
        if view is not self.view:
            self.view.leave()
        self.view, self._scene = view, None
        for other in self.views:
            other.display = other is view
        self._tabs.show(self.views.index(view))
        self._keys.update(text(f"F1 help  ^Q quit  {view.keys}"), layout=False)
        self._show()

    def action_help(self) -> None:
        self.push_screen(Help(self.session.board.frozen.election, self.entry.insert_text_at_cursor))

    def action_copy_bulletin(self) -> None:
        self.copy_to_clipboard(text(bulletin(self.session.moment)).plain)
        self.feedback.say(text(("The bulletin was sent to the terminal's clipboard.", GOOD)))

    def on_tab_bar_picked(self, picked: TabBar.Picked) -> None:
        self.open_view(self.views[picked.index])

    def on_input_changed(self, _: Input.Changed) -> None:
        line = self.entry.value
        if line != self.races.ticked_entry:
            self.races.untick()
        # The message may be older than an Enter that has already answered for this line.
        if line == self._looked_at:
            return
        self._looked_at = line
        if line.lstrip().startswith("/"):
            self.races.filter(line.strip()[1:].strip())
            self.open_view(self.races)
        self.desk.look()

    def _poll(self) -> None:
        before = self.session.moment
        self.session.poll()
        self._show()
        if self.session.moment is not before:
            self.desk.keep_current()

    def _show(self) -> None:
        session = self.session
        self._status.show(session)
        alerts = [*session.problems, *self._worker_notices(), *session.moment.snapshot.alerts]
        scene = Scene(session.moment, session.points, session.rows, alerts, self.desk.what_ifs)
        if scene != self._scene:
            self._scene = scene
            self._alerts.show([] if isinstance(self.view, Log) else alerts)
            self.view.show(scene)
            if isinstance(self.screen, RaceDetail):
                self.screen.show(scene.moment)

    def _worker_notices(self) -> list[str]:
        restarted_at = self.session.board.refitter.restarted_at
        if restarted_at is None or time.monotonic() - restarted_at > _RESTART_NOTICE_SECONDS:
            return []
        return ["The refit process stopped and was restarted. No entry is affected."]

    def _take_key(self, key: str) -> bool:
        action = self._action_for(key)
        if action:
            action()
            if isinstance(self.session, ReplaySession):
                self._poll()
        return action is not None

    def _action_for(self, key: str) -> Callable[[], object] | None:
        """What a key does here and now, if it is more than typing."""
        if key in ("up", "down") and self.feedback.choices:
            return partial(self.feedback.move, _MOVES[key][0])
        if key in _MOVES:
            return partial(self._move, *_MOVES[key])
        if isinstance(self.session, ReplaySession):
            if not self.entry.value and (control := _replay_controls(self.session).get(key)):
                return control
        elif (
            self.view is self.races
            and self.entry.value == self.races.ticked_entry
            and key in ("space", "exclamation_mark")
        ):
            return partial(self._tick, upset=key != "space")
        tabs = {f"f{index + 2}": partial(self.open_view, view) for index, view in enumerate(self.views)}
        actions: dict[str, Callable[[], object]] = {
            "enter": self._enter,
            "escape": self._clear,
            "tab": self._tab,
            "shift+tab": partial(self._next_view, -1),
            "shift+up": partial(self.entry.recall, 1),
            "shift+down": partial(self.entry.recall, -1),
            "ctrl+s": self.view.switch,
        }
        return (actions | tabs).get(key)

    def _enter(self) -> None:
        line = self.entry.value.strip()
        if self.feedback.choices and self.entry.value == self._looked_at:
            self.feedback.chosen.act() if self.feedback.chosen else self.bell()
        elif line:
            if line.startswith("/"):
                self.on_input_changed(Input.Changed(self.entry, line))
            self.desk.submit()
        elif self.view is self.races and self.races.selected:
            self.push_screen(
                RaceDetail(
                    self.session.moment, self.races.selected.race.key, self.entry.insert_text_at_cursor
                )
            )
        if line.startswith("?") and not self.entry.value:
            self.open_view(self._what_if)
        self._looked_at = self.entry.value

    def _move(self, rows: int, pages: bool) -> None:
        if not self.view.move(rows, pages=pages):
            self.entry.recall(-rows)

    def _tab(self) -> None:
        if not self.entry.finish_word():
            self._next_view(1)

    def _clear(self) -> None:
        self.entry.put("")
        self.desk.look()

    def _tick(self, *, upset: bool) -> None:
        self.races.tick(upset=upset)
        self.entry.put(self.races.ticked_entry)

    def _next_view(self, step: int) -> None:
        self.open_view(self.views[(self.views.index(self.view) + step) % len(self.views)])


def _replay_controls(session: ReplaySession) -> dict[str, Callable[[], None]]:
    return {
        "space": session.toggle,
        "left": partial(session.step, -1),
        "right": partial(session.step, 1),
        "home": partial(session.go_to, 0),
        "end": partial(session.go_to, session.rows),
        "plus": partial(session.faster, 1),
        "equals_sign": partial(session.faster, 1),
        "minus": partial(session.faster, -1),
    }
