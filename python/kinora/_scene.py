"""Any scene, from a file or from text."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from . import _kinora
from ._arrays import Array, as_array, lend
from ._listener import Listener, Progress
from ._options import FilmOptions, FrameOptions, RenderOptions, StrPath, check_names, in_keywords, to_arguments
from ._results import Output, Picture
from ._text import literal

# What messages call a scene that has no file.
TEXT_NAME = "<scene>"


@dataclass
class Source:
    """What is evaluated: a file's name, any text in its place, and the arrays that are declared before it."""

    name: str
    text: str | None
    arrays: dict[str, Array]


class Scene:
    """A scene in POV-Ray's language, with all that kinora adds to it.

    >>> scene = kinora.Scene("film.pov", declare={"Pos": positions, "Title": "Run 7"})
    >>> pixels = np.asarray(scene.frame(1.5, size=(640, 360)))
    >>> scene.render("film.mp4", size=(1280, 720))

    Each method reads the scene's files and arrays afresh, releases the GIL while it works, and stops at Ctrl-C. A fault
    raises `SceneError`, and a warning is a `SceneWarning`.

    Args:
        path: A scene file, or an INI file of POV-Ray's.
        text: The scene itself, in place of a file.
        declare: Values that are declared before the scene starts. A number is a float, a tuple of 2 to 5 numbers a
            vector, a string or path a string, and `Raw` any scene text. Anything else is an array, as from `data { }`.
        **options: The defaults of this scene's renders. See `render`.

    Attributes:
        declare: The declared values, which may be changed between renders.
        options: The default options, likewise.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        text: str | None = None,
        declare: Mapping[str, object] | None = None,
        **options: Unpack[FrameOptions],
    ) -> None:
        if (path is None) == (text is None):
            raise TypeError("Scene() takes either a path or text=")
        check_names(options, FrameOptions, type(self).__name__)
        if path is not None:
            if "\n" in os.fsdecode(path):
                raise ValueError("the path looks like a scene: write Scene(text=...)")
            os.stat(path)
        self._path = None if path is None else (os.fsdecode(path), os.path.abspath(path))
        self._text = text
        self.declare = dict(declare or {})
        self.options = options

    @property
    def duration(self) -> float | None:
        """The film's length in seconds, or None for a still."""
        with self._session({}) as session:
            return session.duration

    @property
    def fps(self) -> float:
        """The frames in a second."""
        with self._session({}) as session:
            return session.frame_rate

    @property
    def frame_count(self) -> int:
        """The number of frames, which is 1 for a still."""
        with self._session({}) as session:
            return session.frame_count

    def frame(self, seconds: float = 0, *, progress: Progress = None, **options: Unpack[FrameOptions]) -> Picture:
        """Render the picture at a time into memory. See `render` for the options."""
        check_names(options, FrameOptions, "frame")
        with self._session({**options, "at": seconds}, progress) as session:
            return _picture(session, 0)

    def frames(self, *, progress: Progress = None, **options: Unpack[FilmOptions]) -> Iterator[Picture]:
        """Render the frames into memory one by one, which is faster than calling `frame` for each."""
        check_names(options, FilmOptions, "frames")
        with self._session(options, progress) as session:
            for index in range(session.frame_count):
                yield _picture(session, index)

    def render(self, output: StrPath, *, progress: Progress = None, **options: Unpack[RenderOptions]) -> Output:
        """Render a movie or images, as `kinora render` does. Frames that are current from an earlier render are reused.

        Args:
            output: A .gif, .apng, .mp4, .webm, .mov or .mpg, or images such as "frames/f####.png". The formats from
                .mp4 on need ffmpeg.
            progress: True shows a bar and False none. By default a terminal or a notebook gets one. A function is
                called with the share that is done, and an exception from it stops the render.
            size: The width and the height in pixels. The default is (800, 600).
            fps, duration: The frames in a second, and the length in seconds, in place of the scene's.
            loop: Stop one frame short of the end, so that a cycle repeats without a stutter.
            at, frames, shot: Only the picture at a time, only frames (first, last) counted from 1, or only one shot.
            antialias, samples: The threshold or False, and the N of N x N samples. The defaults are 0.3 and 3.
            alpha: Leave the background see-through.
            shutter: Motion blur, as the part of a frame for which the shutter is open.
            threads: How many trace. The default is one for each core.
            **options: Every other option of `kinora render`, with "_" for "-".
        """
        check_names(options, RenderOptions, "render")
        with self._session({**options, "output": os.fsdecode(output)}, progress) as session:
            files, rendered, reused = session.render()
        return Output(tuple(Path(file).absolute() for file in files), rendered, reused)

    def check(self, *, progress: Progress = None, **options: Unpack[FilmOptions]) -> None:
        """Evaluate every frame, to raise the first fault and give the warnings. Nothing is traced or written."""
        check_names(options, FilmOptions, "check")
        with self._session(options, progress, dry_run=True) as session:
            session.check()

    def __repr__(self) -> str:
        return f"<kinora.Scene {self._path[0] if self._path else 'from text'}>"

    def _repr_png_(self) -> bytes:
        return self.frame()._repr_png_()

    def _source(self, options: Mapping[str, Any]) -> Source:
        if self._path is None:
            return Source(TEXT_NAME, self._text, {})
        # Messages name the file as it was given, unless the working folder has changed since.
        given, absolute = self._path
        return Source(given if os.path.abspath(given) == absolute else absolute, None, {})

    def _declarations(self) -> tuple[dict[str, str], dict[str, Array]]:
        """The declared values that are text, and those that are arrays."""
        texts, arrays = {}, {}
        for name, value in self.declare.items():
            if not (name.isidentifier() and name.isascii()):
                raise ValueError(f"cannot declare {name!r}: a name has only letters, digits and _")
            if (text := literal(value, name)) is not None:
                texts[name] = text
            else:
                arrays[name] = as_array(value, name)  # type: ignore[arg-type]
        return texts, arrays

    @contextmanager
    def _session(
        self, options: Mapping[str, Any], progress: Progress = False, dry_run: bool = False
    ) -> Iterator[_kinora.Session]:
        options = {**self.options, **options}
        source, (texts, arrays) = self._source(options), self._declarations()
        declared = [f"--declare={name}={text}" for name, text in texts.items()]
        arguments = [*to_arguments(options), *declared, "--", source.name]
        lent = {name: lend(array, name) for name, array in (arrays | source.arrays).items()}
        listener = Listener(progress)
        try:
            session = _kinora.Session(arguments, source.text, lent, dry_run, listener)
        except ValueError as error:
            raise ValueError(in_keywords(str(error))) from None
        try:
            listener.begin(session.frame_count)
            yield session
        finally:
            listener.close()
            session.close()


def _picture(session: _kinora.Session, index: int) -> Picture:
    width, height = session.size
    return Picture(np.frombuffer(session.picture(index), np.uint8).reshape(height, width, 4))
