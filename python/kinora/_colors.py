"""The ways to say what colour something has."""

import sys
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _kinora
from ._arrays import as_array, as_numbers
from ._data import Data, Script, rounded, short
from ._text import number, string

Color: TypeAlias = str | tuple[float, ...]
Limits: TypeAlias = tuple[float | None, float | None]

# Matplotlib's names beyond those of CSS. "C0" to "C9" are its default cycle, which is the Tableau palette.
_TABLEAU: dict[str, str] = {
    "tab:blue": "#1f77b4",
    "tab:orange": "#ff7f0e",
    "tab:green": "#2ca02c",
    "tab:red": "#d62728",
    "tab:purple": "#9467bd",
    "tab:brown": "#8c564b",
    "tab:pink": "#e377c2",
    "tab:gray": "#7f7f7f",
    "tab:olive": "#bcbd22",
    "tab:cyan": "#17becf",
}
_MATPLOTLIB: dict[str, str] = {
    **_TABLEAU,
    **{f"C{place}": color for place, color in enumerate(_TABLEAU.values())},
    "tab:grey": _TABLEAU["tab:gray"],
    "b": "blue",
    "g": "rgb(0% 50% 0%)",
    "r": "red",
    "c": "rgb(0% 75% 75%)",
    "m": "rgb(75% 0% 75%)",
    "y": "rgb(75% 75% 0%)",
    "k": "black",
    "w": "white",
}


def as_rgba(color: ArrayLike, name: str) -> list[float]:
    """One colour as sRGB and alpha from 0 to 1."""
    if isinstance(color, str):
        if (parsed := _kinora.parse_color(_MATPLOTLIB.get(color, color))) is None:
            raise ValueError(f'{name} has {color!r}, which is no colour: write one as in "teal" or "#1f77b4"')
        return [round(part, 4) for part in parsed]
    parts = as_numbers(color, name)
    if parts.shape not in ((3,), (4,)) or not ((parts >= 0) & (parts <= 1)).all():
        raise ValueError(f"{name} must be a colour's name, or 3 or 4 numbers from 0 to 1, not {color}")
    return [*map(float, parts), 1.0][:4]


def srgbt(rgba: list[float], opacity: float = 1) -> str:
    """The text of a colour."""
    alpha = rgba[3] * opacity
    return f"srgb {rounded(rgba[:3])}" if alpha == 1 else f"srgbt {rounded([*rgba[:3], 1 - alpha])}"


def _name_of(cmap: object) -> str:
    """The name of a colour map, which may be given as Matplotlib's object."""
    name = str(getattr(cmap, "name", cmap))
    _kinora.check_colormap(name)
    if callable(cmap) and (matplotlib := sys.modules.get("matplotlib")):
        # A map keeps its name when it is resampled, and a new one may take any.
        named, places = matplotlib.colormaps.get(name), np.linspace(0, 1, 256)
        if named is None or not np.allclose(cmap(places), named(places), atol=0.02):
            raise ValueError(f"cmap differs from the usual {name!r}: give its colours, as in color=cmap(norm(values))")
    return name


def _without_alpha(colors: Data) -> tuple[Data, float]:
    """Rows of red, green and blue, and the alpha that they share."""
    if colors.shape[-1] == 3 or not colors.array.size:
        return colors, 1
    full = 255 if colors.array.dtype == np.uint8 or colors.range()[1] >= 2 else 1
    least, most = Data(colors.array[..., 3], colors.name).range()
    if most - least > full / 255:
        raise ValueError("color has several alphas, but a layer has one opacity: add a layer for each alpha")
    return (colors, 1) if least >= full else (replace(colors, array=colors.array[..., :3]), most / full)


@dataclass(frozen=True)
class Scale:
    """A colour map, and the values at its ends."""

    cmap: str
    low: float
    high: float

    @classmethod
    def of(cls, values: Data, cmap: object, clim: Limits | None) -> "Scale":
        name = _name_of(cmap)
        low, high = (None, None) if clim is None else clim
        if low is None or high is None:
            least, most = values.range()
            low, high = least if low is None else low, most if high is None else high
        return cls(name, float(low), float(high))

    @property
    def limits(self) -> str:
        return f"{number(self.low, 'clim')}, {number(self.high, 'clim')}"


@dataclass(frozen=True)
class Paint:
    """One colour, or an array of values on a scale, of colours, or of places in a palette."""

    opacity: float
    rgba: list[float] | None = None
    data: Data | None = None
    scale: Scale | None = None
    palette: Data | None = None

    @classmethod
    def of(
        cls, color: ArrayLike, shapes: list[tuple[int, ...]], steps: int, cmap: str, clim: Limits | None, opacity: float
    ) -> "Paint":
        """`shapes` are those that one value for each element may have, and `steps` those of the elements."""
        if not 0 <= opacity <= 1:
            raise ValueError(f"opacity must be from 0 to 1, not {opacity}")
        array = as_array(color, "color")
        # Three or four numbers could also be the values of as many elements. A tuple never is.
        is_rgb = array.shape in ((3,), (4,)) and (isinstance(color, tuple) or array.shape not in shapes)
        if isinstance(color, str) or (is_rgb and array.dtype.kind not in "US"):
            return cls(opacity, rgba=as_rgba(color, "color"))
        if array.dtype.kind in "US":
            names, places = np.unique(array.astype(str), return_inverse=True)
            rows = np.array([as_rgba(str(name), "color") for name in names]).reshape(-1, 4)
            palette, alpha = _without_alpha(Data(rows, "palette"))
            kinds = Data.of(places.reshape(array.shape).astype(np.uint32), "color", *shapes)
            return cls(opacity * alpha, data=Data(kinds.array, "color", kinds.steps, blend=False), palette=palette)
        rgbs = [(*shape, channels) for shape in shapes if len(shape) == 1 for channels in (3, 4)]
        is_steps_of_values = steps > 0 and array.shape in [(steps, *shape) for shape in shapes]
        data = Data.of(array, "color", *shapes, *([] if is_steps_of_values else rgbs))
        if data.shape in shapes:
            return cls(opacity, data=data, scale=Scale.of(data, cmap, clim))
        data, alpha = _without_alpha(data)
        return cls(opacity * alpha, data=data)

    def text(self, script: Script, owner: str) -> str:
        if self.data is None:
            return f"pigment {{ {srgbt(self.rgba or [1.0] * 4, self.opacity)} }}"
        data = script.use(self.data, owner)
        transmit = "" if self.opacity == 1 else f" transmit {short(1 - self.opacity)}"
        if self.scale is not None:
            return f"colormap {string(self.scale.cmap)}, {data}, {self.scale.limits}{transmit}"
        palette = "" if self.palette is None else f"{script.use(self.palette, owner)}, "
        return f"colors {palette}{data}{transmit}"
