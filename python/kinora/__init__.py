"""Ray-traced pictures and films from NumPy arrays and POV-Ray scenes.

>>> film = kinora.Film(duration=8)
>>> atoms = film.spheres(positions, radius=1.2, color=heat)
>>> film.camera.fit().orbit(90)
>>> film.colorbar(atoms, "T (K)")
>>> film.render("film.mp4", size=(1280, 720))

`Film` builds a scene from arrays, and `Scene` renders any scene.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import SceneError, SceneWarning
from ._kinora import VERSION

if TYPE_CHECKING:
    from ._camera import Camera
    from ._film import Film
    from ._layers import Layer
    from ._results import Output, Picture
    from ._scene import Scene
    from ._text import Raw

__version__ = VERSION
__all__ = ["Camera", "Film", "Layer", "Output", "Picture", "Raw", "Scene", "SceneError", "SceneWarning"]

# These are imported on first use, so that the `kinora` command starts without waiting for NumPy.
_MODULES = {
    "Camera": "_camera",
    "Film": "_film",
    "Layer": "_layers",
    "Output": "_results",
    "Picture": "_results",
    "Raw": "_text",
    "Scene": "_scene",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'kinora' has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
