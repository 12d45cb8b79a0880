"""Progress on a terminal's stderr, for work that turns out to take a while."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")
PATIENCE = 0.5  # seconds
_display: ContextVar["Progress | None"] = ContextVar("display", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show a spinner, and the bars of any `track` calls, until the block ends."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    display.add_task("Working", total=None)
    timer = threading.Timer(PATIENCE, display.start)
    token = _display.set(display)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        _display.reset(token)
        if display.live.is_started:
            display.stop()


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    display = _display.get()
    if display is None:
        yield from items
        return
    task = display.add_task(description, total=len(items))
    for item in items:
        yield item
        display.advance(task)
    display.remove_task(task)
