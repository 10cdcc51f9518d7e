"""Passes on what a running job tells: its progress, its warnings and its `#debug` text."""

import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import NoReturn, TypeAlias

from tqdm import tqdm

from ._errors import SceneWarning

Progress: TypeAlias = bool | Callable[[float], object] | None

_BAR = "{percentage:3.0f}%|{bar}| {n:.0f}/{total} frames [{elapsed}<{remaining}]"
# A job that is done sooner than this many seconds shows no bar.
_BAR_DELAY = 0.5


class Listener:
    """The extension module calls these methods, always on the thread that started the job."""

    def __init__(self, progress: Progress) -> None:
        self._progress = _is_watched() if progress is None else progress
        self._frames = 0
        self._bar: tqdm[NoReturn] | None = None

    def begin(self, frames: int) -> None:
        self._frames = frames
        if self._progress is True:
            self._bar = tqdm(total=frames, bar_format=_BAR, delay=_BAR_DELAY, leave=False, miniters=0)

    def advance(self, frames_done: float) -> None:
        frames_done = min(frames_done, self._frames)
        if self._bar is not None:
            self._bar.update(frames_done - self._bar.n)
        elif callable(self._progress) and self._frames:
            self._progress(frames_done / self._frames)

    def debug(self, text: str) -> None:
        self._clear()
        print(text, end="", file=sys.stderr)

    def warn(self, warning: SceneWarning) -> None:
        self._clear()
        warnings.warn(warning, stacklevel=_caller_level())

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _clear(self) -> None:
        if self._bar is not None and self._bar.format_dict["elapsed"] >= _BAR_DELAY:
            self._bar.clear()


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _caller_level() -> int:
    """The `stacklevel` of the user's call, as seen from the function that asks."""
    frame: FrameType | None = sys._getframe(1)
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level
