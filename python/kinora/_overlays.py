"""Labels and colour bars, which lie over the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ._colors import Scale
from ._data import Data, Script
from ._text import number, string, vector

Anchor: TypeAlias = Literal[
    "top_left", "top", "top_right", "left", "centre", "right", "bottom_left", "bottom", "bottom_right"
]

# These are in thousandths of the picture's height.
MARGIN = 40
BAR_WIDTH = 190


def words(text: str) -> str:
    """A string for diagrams.inc, which sets what stands between two `$` as a formula."""
    if not isinstance(text, str):
        raise TypeError(f"a label's text must be a string, not {type(text).__name__}")
    return string(text)


@dataclass(frozen=True)
class Label:
    """Words at an edge of the picture, or at a point of the scene. Several texts take turns over the film."""

    texts: Sequence[str]
    point: Data | None
    offset: str
    anchor: Anchor
    size: str
    color: str | None

    def __post_init__(self) -> None:
        if self.anchor not in get_args(Anchor):
            raise ValueError(f"anchor must be one of {get_args(Anchor)}, not {self.anchor!r}")
        if not self.texts:
            raise ValueError("a label needs at least one text")

    @property
    def steps(self) -> int:
        return max(len(self.texts) if len(self.texts) > 1 else 0, self.point.steps if self.point else 0)

    def text(self, script: Script, name: str) -> str:
        lines = [f"#declare Diagram_Size = {self.size};", f"#declare Diagram_Colour = {self.color or 'Film_Ink'};"]
        said = self.texts[0]
        if (count := len(self.texts)) > 1:
            lines.append(f"#declare {name}_Words = array[{count}] {{ {', '.join(self.texts)} }}")
            said = f"{name}_Words[floor(Figure_Step({count}))]"
        if self.point is None:
            return "\n".join([*lines, f"cel {{ Diagram_Text({said}, <0, 0>, <0, 0>) anchor {self.anchor}, {MARGIN} }}"])
        if self.point.steps:
            lines.append(f"#declare {name}_Point = {script.use(self.point, name)};")
            point = f"{name}_Point"
        else:
            point = vector(self.point.array, "at")
        if script.is_moved:
            point = f"({point} - {vector(script.origin, 'at')}) * {number(script.scale, 'at')}"
        return "\n".join([*lines, f"cel {{ Diagram_Label({said}, project({point}), {self.offset}) }}"])


@dataclass(frozen=True)
class ColorBar:
    """The bar of a scale, with its title as a string literal."""

    scale: Scale
    title: str

    def text(self, place: int) -> str:
        """`place` counts the bars from the right."""
        bar = f"Diagram_Colour_Bar({string(self.scale.cmap)}, {self.scale.limits}, {self.title})"
        return f"cel {{ {bar} anchor right, {MARGIN + place * BAR_WIDTH} }}"
