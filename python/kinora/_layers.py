"""The things that a film shows, and the text of each."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import as_numbers
from ._colors import Paint, Scale
from ._data import Bounds, Data, Script, short
from ._text import Raw, number, string, vector

Material: TypeAlias = Literal["matte", "plastic", "glossy", "metal"] | Raw

_MATERIALS = ("matte", "plastic", "glossy", "metal")
# Shapes square their lengths in single precision.
_MOST_WIDTH = 1e17


class Layer:
    """Something that was added to a `Film`. `Film.colorbar` and `Camera.fit` take it."""

    def __init__(self, kind: str, arrays: Sequence[Data | None], bounds: Bounds | None, scale: Scale | None) -> None:
        timed = [data for data in arrays if data is not None and data.steps]
        for data in timed:
            if data.steps != timed[0].steps:
                raise ValueError(f"{data.name} has {data.steps} steps, but {timed[0].name} has {timed[0].steps}")
        if bounds is not None and (width := bounds.sides.max()) > _MOST_WIDTH:
            raise ValueError(f"the data is {width:.3g} wide, and the limit is {_MOST_WIDTH:g}: use a larger unit")
        self._kind = kind
        self._count = arrays[0].shape[0] if arrays[0] else 0
        self._steps = timed[0].steps if timed else 0
        self._bounds = bounds
        self._scale = scale

    @property
    def clim(self) -> tuple[float, float] | None:
        """The values at the ends of its colour map, or None if it has none."""
        return None if self._scale is None else (self._scale.low, self._scale.high)

    def __repr__(self) -> str:
        return f"<kinora.Layer {self._kind}{f', {self._steps} steps' if self._steps else ''}>"

    def _items(self, script: Script, name: str) -> list[str]:
        """The lines within the layer's block."""
        raise NotImplementedError

    def _text(self, script: Script, name: str) -> str:
        items = [*self._items(script, name), *(["transform Film_Placement"] if script.is_moved else [])]
        keyword = {"mesh": "triangles", "volume": "box"}.get(self._kind, self._kind)
        return "\n  ".join([f"{keyword} {{", *items]) + "\n}"


class Surface(Layer):
    """Spheres, tubes, a mesh or a contour. `geometry` is its lines of text, with `{}` for each array in turn."""

    def __init__(
        self, kind: str, geometry: str, arrays: list[Data], bounds: Bounds | None, paint: Paint, material: Material
    ) -> None:
        super().__init__(kind, [*arrays, paint.data], bounds, paint.scale)
        if not isinstance(material, Raw) and material not in _MATERIALS:
            raise ValueError(f"material must be one of {_MATERIALS} or Raw scene text, not {material!r}")
        self._geometry, self._arrays, self._paint = geometry, arrays, paint
        self._finish = material.text if isinstance(material, Raw) else f"finish {{ Figure_{material.title()} }}"

    def _items(self, script: Script, name: str) -> list[str]:
        geometry = self._geometry.format(*(script.use(data, name) for data in self._arrays))
        return [*geometry.splitlines(), self._paint.text(script, name), self._finish, "hollow"]


class Volume(Layer):
    """A grid of values, as a medium that glows and absorbs."""

    # By default, low values are clear and high ones dense.
    DEFAULT_OPACITY = (0, 0.04, 0.2, 0.5, 1)
    # With a density of 1, a ray through the whole of a fully opaque volume has this optical depth.
    _DEPTH = 20

    def __init__(self, values: Data, box: Bounds, scale: Scale, opacity: ArrayLike, density: float) -> None:
        if scale.low == scale.high:
            # A volume of one value is then all dense, or all clear if that is 0.
            scale = Scale(scale.cmap, 0, scale.high or 1)
        super().__init__("volume", [values], box, scale)
        self._opacity = np.atleast_1d(as_numbers(opacity, "opacity"))
        if self._opacity.ndim > 1 or not self._opacity.size or not (self._opacity >= 0).all():
            raise ValueError(f"opacity must be numbers from 0 to 1, not {opacity!r}")
        self._values, self._box, self._colors, self._density = values, box, scale, positive(density, "density")

    def _items(self, script: Script, name: str) -> list[str]:
        corners = corners_of(self._box)
        pattern = f"volume {{ {script.use(self._values, name)} box {{ {corners} }} range {self._colors.limits} }}"
        stops = [number(stop, "opacity") for stop in np.resize(self._opacity, max(len(self._opacity), 2))]
        opacity = f"array[{len(stops)}] {{ {', '.join(stops)} }}"
        strength = short(self._DEPTH * self._density / (self._box.sides.max() * script.scale))
        samples = min(max(*self._values.shape, 32), 256)

        def medium(kind: str, cmap: str) -> list[str]:
            density = f"density {{ {pattern} Figure_Media_Map({string(cmap)}, {opacity}) }}"
            return [f"  media {{ {kind} {strength} samples {samples} aa_level 1", f"    {density}", "  }"]

        media = [*medium("emission", self._colors.cmap), *medium("absorption", "")]
        return [corners, "hollow no_shadow pigment { rgbt 1 }", "interior {", *media, "}"]


def positive(value: float, name: str) -> float:
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be above 0, not {value}")
    return float(value)


def corners_of(box: Bounds) -> str:
    return f"{vector(box.low, 'box')}, {vector(box.high, 'box')}"


def grid_of(values: ArrayLike, box: ArrayLike | None) -> tuple[Data, Bounds]:
    """A volume, and the box on whose faces its first and last samples lie."""
    data = Data.of(values, "values", ("X", "Y", "Z"))
    if min(data.shape) < 2:
        raise ValueError(f"values has the shape {data.array.shape}, but a volume needs 2 samples along each axis")
    bounds = Bounds.of_box(((0, 0, 0), [length - 1 for length in data.shape]) if box is None else box)
    if box is not None and not (np.diff(np.asarray(box, dtype=float), axis=0) > 0).all():
        raise ValueError(f"box must go from its low corner to its high one, but is {box}")
    return data, bounds


def radius_of(radius: ArrayLike, count: int) -> tuple[str, list[Data], float]:
    """The line of text for a radius, the array that it takes if any, and the largest radius."""
    if not np.ndim(array := as_numbers(radius, "radius")):
        return f"radius {number(positive(float(array), 'radius'), 'radius')}", [], float(array)
    data = Data.of(array, "radius", (count,))
    return "radius {}", [data], data.range()[1]


def indices_of(values: ArrayLike, name: str, points: Data, *shapes: tuple[int | str, ...]) -> Data:
    """Indices of points, which hold from one step to the next."""
    array = as_numbers(values, name)
    data = Data.of(array.reshape(0, int(shapes[0][-1])) if array.shape == (0,) else array, name, *shapes)
    least, most = data.range()
    if array.size and (least < 0 or most >= points.shape[0]):
        index = least if least < 0 else most
        raise ValueError(f"{name} has the index {index:.0f}, but there are {points.shape[0]} points, counted from 0")
    return Data(data.array, name, data.steps, blend=False)
