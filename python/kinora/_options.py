"""The options of `kinora render` as keywords. The command's own parser checks them, and gives their defaults."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

import numpy as np

StrPath: TypeAlias = str | os.PathLike[str]


class PictureOptions(TypedDict, total=False):
    """The options that bear on one picture, but for the film's length and rate."""

    size: tuple[int, int] | str
    loop: bool
    shot: str
    antialias: float | bool | str
    samples: int
    quality: int
    draft: bool
    alpha: bool
    dither: bool
    shutter: float
    shutter_samples: int
    library: StrPath | Sequence[StrPath]
    limit: Mapping[str, int]
    threads: int


class FrameOptions(PictureOptions, total=False):
    """The options of a picture, and the film's length and rate."""

    fps: float | str
    duration: float | str


class FilmOptions(FrameOptions, total=False):
    """The options of a frame, and the choice of frames."""

    frames: int | tuple[int | None, int | None] | range | str
    shard: tuple[int, int] | str
    deadline: float | str


class RenderOptions(FilmOptions, total=False):
    """The options of a film, and those of its files."""

    at: float | str
    audio: StrPath
    bits: int
    jpeg_quality: int
    depth: StrPath
    depth_scale: float
    contact_sheet: StrPath
    cache_size: str
    fresh: bool


_SWITCHES = {"loop", "draft", "alpha", "dither", "fresh"}
_SEPARATORS = {"size": "x", "frames": "-", "shard": "/"}


def check_names(options: Mapping[str, object], known: type[FrameOptions], method: str) -> None:
    """Refuse a keyword that a method does not take, as Python would."""
    for name in options:
        if name not in known.__annotations__:
            names = ", ".join(sorted(known.__annotations__))
            raise TypeError(f"{method}() got an unexpected keyword argument {name!r}; its options are {names}")


def to_arguments(options: Mapping[str, Any]) -> Iterator[str]:
    """The command's arguments for some keywords. None leaves an option out."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in _SWITCHES:
            if value:
                yield flag
        elif value is not None:
            yield from (f"{flag}={text}" for text in _values(name, value))


def _values(name: str, value: object) -> list[str]:
    match name, value:
        case _, str() | os.PathLike():
            return [os.fsdecode(value)]
        case "antialias", bool():
            return [] if value else ["off"]
        case "limit", Mapping():
            return [f"{limit}={int(amount)}" for limit, amount in value.items()]
        case "library", list() | tuple():
            return [os.fsdecode(folder) for folder in value]
        case "frames", range():
            if value.step != 1 or not value:
                raise ValueError(f"frames must be a range of neighbouring frames, not {value}")
            return [f"{value[0]}-{value[-1]}"]
        case _, list() | tuple() | np.ndarray() if name in _SEPARATORS:
            return [_SEPARATORS[name].join("" if part is None else str(part) for part in value)]
    return [str(value)]


def in_keywords(message: str) -> str:
    """A message of the command's, with each option called by its keyword."""

    def keyword(found: re.Match[str]) -> str:
        name = found[1].replace("-", "_")
        return name if name in RenderOptions.__annotations__ else found[0]

    return re.sub(r"(?<![\w/-])--([a-z-]+)(?: <[^>]*>)?", keyword, message)
