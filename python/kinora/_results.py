"""What a render gives: a picture in memory, or files. Both show in a notebook."""

import base64
import html
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _kinora
from ._options import StrPath

_MEDIA_TYPES = {
    ".apng": "image/apng",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}
# A larger file would make the notebook slow to save and to open, so it is linked.
_MOST_EMBEDDED_BYTES = 30_000_000


class Picture:
    """A rendered frame. `numpy.asarray(picture)` gives its pixels, and a notebook shows it.

    Attributes:
        pixels: Height x width x 4 of uint8, from the top row down: red, green and blue in sRGB, and straight alpha.
    """

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels = pixels

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height in pixels."""
        return self.pixels.shape[1], self.pixels.shape[0]

    def save(self, path: StrPath) -> None:
        """Write an image file of the kind that the name ends in, such as .png or .jpg."""
        Path(path).write_bytes(self._encode(Path(path)))

    def _encode(self, name: Path) -> bytes:
        return _kinora.encode(self.pixels.tobytes(), *self.size, name)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.pixels.astype(self.pixels.dtype if dtype is None else dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<kinora.Picture {self.size[0]}x{self.size[1]}>"

    def _repr_png_(self) -> bytes:
        return self._encode(Path("picture.png"))


@dataclass(frozen=True)
class Output:
    """The files that `Scene.render` wrote. It serves as the path of the first, and a notebook shows that.

    Attributes:
        files: The movie, or the image of each frame.
        rendered: How many frames were rendered.
        reused: How many frames were current from an earlier render.
    """

    files: tuple[Path, ...]
    rendered: int
    reused: int

    @property
    def path(self) -> Path:
        """The movie, or the first image."""
        if not self.files:
            raise ValueError("a shard of a movie writes no file: render it again without `shard` to gather the frames")
        return self.files[0]

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        what = str(self.path) if len(self.files) == 1 else f"{len(self.files)} files"
        return f"<kinora.Output {what}: {self.rendered} rendered, {self.reused} reused>"

    def _repr_html_(self) -> str | None:
        media_type = _MEDIA_TYPES.get(self.path.suffix.lower()) if self.files else None
        if media_type is None:
            return None
        if self.path.stat().st_size <= _MOST_EMBEDDED_BYTES:
            source = f"data:{media_type};base64,{base64.b64encode(self.path.read_bytes()).decode()}"
        else:
            source = quote(Path(os.path.relpath(self.path)).as_posix())
        if media_type.startswith("video"):
            return f'<video src="{source}" controls loop style="max-width: 100%"></video>'
        return f'<img src="{source}" alt="{html.escape(self.path.name)}" style="max-width: 100%">'
