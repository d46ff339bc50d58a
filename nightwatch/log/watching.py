"""Following a file while an editor or a spreadsheet saves it."""

import threading
from collections.abc import Callable
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from nightwatch.election import workbook
from nightwatch.election.reader import read_bytes
from nightwatch.errors import NightwatchError

_QUIET_SECONDS = 0.2
# A file that is shorter than it was, or ends mid-line, may be half written. It has this long to grow.
_DOUBTFUL_SECONDS = 2.0
# Network drives and synced folders can change a file without telling anyone.
_UNPROMPTED_SECONDS = 2.0


class FileWatcher(FileSystemEventHandler):
    """Calls `on_saved` from its own thread, at the start and whenever the file has settled after a change."""

    def __init__(self, path: Path, on_saved: Callable[[], None]) -> None:
        if not path.absolute().parent.is_dir():
            raise NightwatchError(f"cannot watch {path}: there is no directory {path.parent}")
        self._path, self._on_saved = path.resolve(), on_saved
        self._touched, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._observer = Observer()
        # The directory, since saving by rename replaces the file itself.
        self._observer.schedule(self, str(self._path.parent))

    def start(self) -> None:
        self._observer.start()
        self._touched.set()
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._touched.set()
        if self._thread.is_alive():
            self._observer.stop()
            self._observer.join()
            self._thread.join()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type not in ("opened", "closed_no_write") and str(self._path) in (
            event.src_path,
            event.dest_path,
        ):
            self._touched.set()

    def _follow(self) -> None:
        seen: bytes | None = None
        while not self._stopped.is_set():
            self._touched.wait(_UNPROMPTED_SECONDS)
            self._touched.clear()
            content = self._read()
            if content == seen:
                continue
            if self._stopped.wait(
                _QUIET_SECONDS if self._seems_whole(content, seen or b"") else _DOUBTFUL_SECONDS
            ):
                return
            if self._read() == content:
                seen = content
                self._on_saved()
            else:
                self._touched.set()

    def _seems_whole(self, content: bytes, before: bytes) -> bool:
        # Half of a workbook or of JSON cannot be mistaken for a shorter whole.
        if self._path.suffix.lower() in (*workbook.SUFFIXES, ".json"):
            return bool(content)
        return content.endswith((b"\n", b"\r")) and len(content.splitlines()) >= len(before.splitlines())

    def _read(self) -> bytes:
        try:
            return read_bytes(self._path)
        except NightwatchError:
            return b""
