"""A film as a scene file and an .npz."""

import os
import tempfile
import zipfile
from itertools import count
from pathlib import Path

import numpy as np

from ._arrays import Array

# The member by which an .npz is known for one that `Film.save` wrote.
_MARK = "kinora_film"


def arrays_path(scene: Path) -> Path:
    """The scene's name with .npz, unless that is taken. `run.npz` may well be the data that `run.pov` was made of."""
    names = (f"{scene.stem}{f'-{attempt}' if attempt > 1 else ''}.npz" for attempt in count(1))
    return next(path for path in map(scene.with_name, names) if not os.path.lexists(path) or _is_of(path, scene))


def _is_of(path: Path, scene: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(f"{_MARK}.npy") as member:
            return bool(np.lib.format.read_array(member) == scene.name)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile):
        return False


def write(scene: Path, text: str, npz: Path, arrays: dict[str, Array]) -> None:
    """Write both files in full before either takes the place of an older one."""
    os.stat(scene.parent)
    with tempfile.TemporaryDirectory(dir=scene.parent) as folder:
        Path(folder, "scene").write_text(text, encoding="utf-8")
        if arrays:
            np.savez(Path(folder, "arrays.npz"), **arrays, **{_MARK: np.array(scene.name)})  # type: ignore[arg-type]
            os.replace(Path(folder, "arrays.npz"), npz)
        os.replace(Path(folder, "scene"), scene)
