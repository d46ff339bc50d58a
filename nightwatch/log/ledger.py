"""The log in memory: which events are in force, and what stands in each race."""

from bisect import insort
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import datetime

from nightwatch.election.races import D_AND_R, Election, Sides
from nightwatch.log.events import SIMULATED, Event, Status, brief_words, report_words
from nightwatch.log.standing import Standing, fold


class Ledger:
    """Events in order of arrival. Only the races that an event touches are folded again."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = []
        self.by_id: dict[str, Event] = {}
        self.as_of: datetime | None = None
        self._sources: set[str] = set()
        # Tuples and fresh lists as values, so that a shallow copy is an independent ledger.
        self._undos: dict[str, tuple[Event, ...]] = {}
        self._by_race: dict[str, list[Event]] = {}
        self._standings: dict[str, Standing] = {}
        self._stale: set[str] = set()
        for event in events:
            self.append(event)

    def append(self, event: Event) -> None:
        self.events.append(event)
        self.by_id[event.id] = event
        self._sources.add(event.source)
        self.as_of = max(self.as_of or event.as_of, event.as_of)
        if event.status is Status.UNDO:
            self._undos[event.refers_to] = (*self._undos.get(event.refers_to, ()), event)
        history = self._by_race[event.race] = list(self.history(event.race))
        insort(history, event, key=lambda event: event.as_of)
        self._stale.add(event.race)

    @property
    def simulated(self) -> bool:
        """Whether any report was made up for a rehearsal."""
        return SIMULATED in self._sources

    def copy(self) -> "Ledger":
        # Folding first leaves a copy that threads can read without changing it.
        self._fold_stale()
        twin = Ledger()
        vars(twin).update({name: value.copy() for name, value in vars(self).items() if name != "as_of"})
        twin.as_of = self.as_of
        return twin

    def without(self, ids: Collection[str]) -> "Ledger":
        """A copy as it would be had these events never come."""
        twin = self.copy()
        twin.events = [event for event in self.events if event.id not in ids]
        twin.as_of = max((event.as_of for event in twin.events), default=None)
        for event in map(twin.by_id.pop, ids):
            twin._by_race[event.race] = [kept for kept in twin.history(event.race) if kept.id not in ids]
            twin._undos[event.refers_to] = tuple(
                undo for undo in twin._undos.get(event.refers_to, ()) if undo.id not in ids
            )
            twin._stale.add(event.race)
        return twin

    def history(self, race: str) -> list[Event]:
        """A race's events in time order, ties in order of arrival."""
        return self._by_race.get(race, [])

    def undos_of(self, event: Event) -> list[Event]:
        """The undos in force against an event. An undo can itself be undone."""
        return [undo for undo in self._undos.get(event.id, ()) if self.in_force(undo)]

    def in_force(self, event: Event) -> bool:
        return event.id not in self._undos or not self.undos_of(event)

    def newest(self, wanted: Callable[[Event], bool]) -> Iterator[Event]:
        """The wanted events in force, the last to arrive first."""
        return (event for event in reversed(self.events) if wanted(event) and self.in_force(event))

    @property
    def standings(self) -> Mapping[str, Standing]:
        self._fold_stale()
        return self._standings

    def _fold_stale(self) -> None:
        while self._stale:
            race = self._stale.pop()
            self._standings[race] = fold([event for event in self.history(race) if self.in_force(event)])

    def standing(self, race: str) -> Standing:
        return self.standings.get(race) or Standing()

    @property
    def held(self) -> list[Event]:
        waiting = (event for standing in self.standings.values() for event in standing.held)
        return sorted(waiting, key=lambda event: (event.as_of, event.race))

    def words(self, event: Event, election: Election) -> str:
        """An event in full, with the candidates' names."""
        return self._spelt_out(
            event, lambda report: report_words(report, election.race(report.race), election.sides)
        )

    def brief(self, event: Event, sides: Sides = D_AND_R) -> str:
        return self._spelt_out(event, lambda report: brief_words(report, sides))

    def _spelt_out(self, event: Event, report: Callable[[Event], str]) -> str:
        target = self.by_id.get(event.refers_to)
        if not event.status.refers:
            return report(event)
        if target is None:
            return brief_words(event)
        if target.status is Status.UNDO and target.refers_to in self.by_id:
            return f"Restored: {self._spelt_out(self.by_id[target.refers_to], report)}"
        verbs = {Status.UNDO: "Undone", Status.REJECT: "Rejected"}
        confirmed = "Confirmed as news" if event.as_news else "Confirmed for its own race"
        return f"{verbs.get(event.status, confirmed)}: {self._spelt_out(target, report)}"


def in_time_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.as_of)
