"""The arrays of a film: their steps, their extent, and their names in its text."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, as_numbers, lend
from ._text import number, vector

Vector: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Data:
    """An argument's array. Unless `steps` is 0, its first axis is time, and so many steps fill the film."""

    array: Array
    name: str
    steps: int = 0
    period: Vector | None = None
    blend: bool = True

    @classmethod
    def of(cls, values: ArrayLike, name: str, *shapes: tuple[int | str, ...]) -> Self:
        """An array of one of these shapes, or of steps of one. A letter stands for any length."""
        array = as_numbers(values, name)
        for has_steps in (False, True):
            lengths = array.shape[has_steps:]
            for shape in shapes:
                fits = (isinstance(want, str) or want == got for want, got in zip(shape, lengths, strict=True))
                if len(shape) == len(lengths) and all(fits) and (not has_steps or len(array)):
                    return cls(array, name, len(array) if has_steps else 0)
        wanted = ", ".join(map(str, shapes[0]))
        alone = wanted + "," * (len(shapes[0]) == 1)
        raise ValueError(f"{name} has the shape {array.shape}, but needs ({alone}), or (T, {wanted}) for T steps")

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape at one step."""
        return self.array.shape[bool(self.steps) :]

    def range(self) -> tuple[float, float]:
        """The least and the greatest finite number of all steps."""
        return lend(self.array, self.name).range() if self.array.size else (0.0, 1.0)


def as_vector(values: ArrayLike, name: str) -> Vector:
    """Three finite numbers."""
    array = as_numbers(values, name).astype(float)
    if array.shape != (3,) or not np.isfinite(array).all():
        raise ValueError(f"{name} must be three finite numbers, not {values!r}")
    return array


@dataclass(frozen=True)
class Bounds:
    """A box, and the radius of a ball about its centre. What is bounded lies in both."""

    low: Vector
    high: Vector
    radius: float

    @classmethod
    def of_box(cls, corners: ArrayLike) -> Self:
        array = as_numbers(corners, "box").astype(float)
        if array.shape != (2, 3) or not np.isfinite(array).all():
            raise ValueError(f"box must be two corners, as in ((0, 0, 0), (4, 4, 4)), not {corners!r}")
        return cls(array.min(axis=0), array.max(axis=0), math.dist(*array) / 2)

    @classmethod
    def of_points(cls, points: Data) -> Self | None:
        found = lend(points.array.reshape(-1, points.shape[-1]), points.name).bounds()
        return None if found is None else cls(np.array(found[0]), np.array(found[1]), found[2])

    @classmethod
    def around(cls, parts: Iterable["Bounds | None"], margin: float = 0) -> Self | None:
        if not (present := [part for part in parts if part is not None]):
            return None
        low, high = np.min([part.low for part in present], axis=0), np.max([part.high for part in present], axis=0)
        radius = max(math.dist(part.centre, (low + high) / 2) + part.radius for part in present)
        return cls(low - margin, high + margin, radius + margin)

    @property
    def centre(self) -> Vector:
        return (self.low + self.high) / 2

    @property
    def sides(self) -> Vector:
        return self.high - self.low


class Script:
    """What the parts of a film share while its text is written.

    Tracing has tolerances that suit scenes of about 1 to 10,000 units near the origin. Data beyond that, such as atoms
    in metres, is moved there: a point of the scene is `(point - origin) * scale`.
    """

    def __init__(self, bounds: Bounds) -> None:
        self.arrays: dict[str, Array] = {}
        size = 2 * bounds.radius or 1.0
        self.scale = 1.0 if 0.1 <= size <= 1e4 else 10.0 ** (1 - math.floor(math.log10(size)))
        self.origin = bounds.centre if math.hypot(*bounds.centre) > 100 * size else np.zeros(3)
        self.size = size * self.scale

    @property
    def is_moved(self) -> bool:
        return self.scale != 1 or bool(self.origin.any())

    def placement(self) -> str:
        """The transforms that take data to the scene."""
        return f"translate {vector(-self.origin, 'the origin')} scale {number(self.scale, 'the scale')}"

    def point(self, point: Vector) -> str:
        """A point of the data, in the scene."""
        return rounded((point - self.origin) * self.scale)

    def use(self, data: Data, owner: str) -> str:
        """The text for an array at the present step. An array that is used twice is declared once."""
        known = (name for name, array in self.arrays.items() if array is data.array)
        name = next(known, f"{owner}_{data.name.title()}")
        self.arrays[name] = data.array
        if not data.steps:
            return name
        step = f"Figure_Step({data.steps})" if data.blend else f"floor(Figure_Step({data.steps}))"
        period = "" if data.period is None else f" period {vector(data.period, 'period')}"
        return f"data {{ {name} step {step}{period} }}"


def short(value: float) -> str:
    """A measured number, in as many digits as a picture can show."""
    return f"{value + 0.0:.7g}"


def rounded(values: Iterable[float]) -> str:
    """A measured vector, in as many digits as a picture can show."""
    return f"<{', '.join(map(short, values))}>"
