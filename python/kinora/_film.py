"""A scene that is built from arrays."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _save
from ._arrays import Array, as_numbers
from ._atoms import add_atoms
from ._camera import Camera
from ._colors import Color, Limits, Paint, Scale, as_rgba, srgbt
from ._data import Bounds, Data, Script, short
from ._layers import Layer, Material, Surface, Volume, corners_of, grid_of, indices_of, positive, radius_of
from ._options import PictureOptions, StrPath
from ._overlays import BAR_WIDTH, Anchor, ColorBar, Label, words
from ._scene import TEXT_NAME, Scene, Source
from ._text import Raw, number, string, vector

if TYPE_CHECKING:
    from ase import Atoms

# The degrees by which each kind of shadow spreads.
_SHADOWS = {"soft": 20, "hard": 0, "none": -1}
# Among more spheres than this, soft shadows take several times as long and hardly show.
_MOST_FOR_SOFT_SHADOWS = 500
# Layers that are given no colour take these in turn.
_COLORS = ("#4f8fd0", "#f0913a", "#55ad68", "#d9534f", "#9878c8", "#40b5b5")
_DEFAULT_FPS = 25
# The length of a film in which only the camera moves.
_DEFAULT_SECONDS = 4


class Film(Scene):
    """A `Scene` that is built from arrays.

    >>> film = kinora.Film(duration=8)
    >>> atoms = film.spheres(positions, radius=1.2, color=heat, cmap="viridis")
    >>> film.camera.fit().orbit(90)
    >>> film.colorbar(atoms, "T (K)")
    >>> film.render("film.mp4", size=(1280, 720))

    Coordinates are right-handed, in any unit. An array with one more axis in front holds steps, which are spread over
    the film and blended. Arrays are not copied, so leave them unchanged until the film is rendered or saved.

    Args:
        duration: The length in seconds. By default each step gets one frame, and a moving camera alone 4 seconds.
        up: The axis that points up.
        fps: The frames in a second.
        background: A colour, or "transparent". Lettering is black or white to suit it.
        shadows: How the key light casts them. "auto" is soft, but hard for more than 500 spheres. With None there are
            no lights, for `raw` to add its own.
        declare, **options: As for `Scene`.

    Attributes:
        camera: The camera, which fits all layers until it is told otherwise.
        layers: The spheres, tubes, meshes, contours and volumes so far.
    """

    def __init__(
        self,
        duration: float | None = None,
        *,
        up: Literal["x", "y", "z"] = "z",
        fps: float = _DEFAULT_FPS,
        background: Color = "white",
        shadows: Literal["auto", "soft", "hard", "none"] | None = "auto",
        declare: Mapping[str, object] | None = None,
        **options: Unpack[PictureOptions],
    ) -> None:
        super().__init__(text="", declare=declare, **options)
        if up not in ("x", "y", "z"):
            raise ValueError(f'up must be "x", "y" or "z", not {up!r}')
        if shadows not in (choices := ("auto", *_SHADOWS, None)):
            raise ValueError(f"shadows must be one of {choices}, not {shadows!r}")
        self._seconds = None if duration is None else positive(duration, "duration")
        self._fps, self._up, self._shadows = positive(fps, "fps"), up, shadows
        *rgb, alpha = as_rgba(background, "background")
        # CSS makes "transparent" a black, but such a picture usually ends up on paper.
        self._background = rgb if alpha else [1.0] * 3
        self._background_alpha = alpha if alpha < 1 else 0
        if alpha < 1:
            self.options.setdefault("alpha", True)
        self._labels: list[Label] = []
        self._bars: list[ColorBar] = []
        self._raw: list[str] = []
        self.camera = Camera(up)
        self.layers: list[Layer] = []

    @classmethod
    def from_ase(
        cls,
        images: "Atoms | Iterable[Atoms]",
        duration: float | None = None,
        *,
        radius: ArrayLike | None = None,
        color: ArrayLike | None = None,
        cmap: str = "viridis",
        clim: Limits | None = None,
        bonds: bool | None = None,
        cell: bool = True,
        **film: Any,  # noqa: ANN401
    ) -> Self:
        """Make a film of ASE's atoms, or of a trajectory. `layers[0]` holds the atoms.

        Args:
            images: `Atoms`, or one for each step.
            duration, **film: As for `Film`.
            radius: As for `spheres`. The default goes by the covalent radii.
            color: As for `spheres`, or the name of one of the atoms' `arrays`, of whose vectors the lengths count. The
                default is Jmol's colours.
            cmap, clim: As for `spheres`.
            bonds: Whether to draw balls and sticks. By default only atoms without periodic boundaries get them. Bonds
                are found anew in each step, and none crosses a boundary.
            cell: Whether to draw the edges of the cell.
        """
        made = cls(duration, **film)
        add_atoms(made, images, radius, color, cmap, clim, bonds, cell)
        return made

    def spheres(
        self,
        positions: ArrayLike,
        radius: ArrayLike | None = None,
        color: ArrayLike | None = None,
        *,
        cmap: str = "viridis",
        clim: Limits | None = None,
        opacity: float = 1,
        material: Material = "plastic",
        period: ArrayLike | None = None,
        blend: bool = True,
    ) -> Layer:
        """Add a sphere at each position.

        Args:
            positions: (N, 3) or (N, 2), or (T, N, 3) for T steps. Each other array may have those steps too.
            radius: One number, or one for each sphere. The default suits their spacing.
            color: One colour, as a name, "#rrggbb" or a tuple of sRGB from 0 to 1. Or one thing for each sphere: a value
                for `cmap`, a row of sRGB, or a colour's name.
            cmap: The name of a colour map, as in Matplotlib.
            clim: The values at its ends. None stands for the least or the greatest of all steps.
            opacity: From 0 to 1.
            material: "matte", "plastic", "glossy", "metal", or `Raw` text such as a `finish`.
            period: The sides of a periodic box, with 0 for an axis that is not periodic. What has been wrapped then
                moves the short way between steps.
            blend: Whether positions move smoothly between steps, or jump.
        """
        points = _points(positions, "positions", period, blend)
        count, bounds = points.shape[0], Bounds.of_points(points)
        line, radii, largest = radius_of(_spacing(bounds, count) / 3 if radius is None else radius, count)
        paint = Paint.of(self._or_next(color), [(count,)], points.steps, cmap, clim, opacity)
        bounds = Bounds.around([bounds], largest)
        return self._add(Surface("spheres", f"{{}}\n{line}", [points, *radii], bounds, paint, material))

    def tubes(
        self,
        points: ArrayLike,
        ends: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        color: ArrayLike | None = None,
        *,
        pairs: ArrayLike | None = None,
        cmap: str = "viridis",
        clim: Limits | None = None,
        opacity: float = 1,
        material: Material = "plastic",
        period: ArrayLike | None = None,
        blend: bool = True,
    ) -> Layer:
        """Add tubes with round ends: from each point to its end, between pairs of points, or else through them all.

        Args:
            points: (N, 3), or (T, N, 3) for T steps.
            ends: The other end of each tube.
            radius: One number, or one for each tube. The default is thin.
            color: As for `spheres`, for each tube. Without `ends`, it may be for each point.
            pairs: (M, 2) indices of points, counted from 0, such as bonds.
            cmap, clim, opacity, material, period, blend: As for `spheres`.
        """
        starts = _points(points, "points", period, blend)
        count, parts = starts.shape[0], [Bounds.of_points(starts)]
        if ends is not None and pairs is not None:
            raise TypeError("tubes() takes ends or pairs, but not both")
        if ends is not None:
            finishes = replace(Data.of(ends, "ends", starts.shape), period=starts.period, blend=blend)
            geometry, arrays, tubes = "{}, {}", [starts, finishes], count
            parts.append(Bounds.of_points(finishes))
        elif pairs is not None:
            indices = indices_of(pairs, "pairs", starts, ("M", 2))
            geometry, arrays, tubes = "{}\npairs {}", [starts, indices], indices.shape[0]
        else:
            geometry, arrays, tubes = "{}", [starts], max(count - 1, 0)
        bounds = Bounds.around(parts)
        line, radii, largest = radius_of(_spacing(bounds, 1) / 200 if radius is None else radius, tubes)
        paint = Paint.of(self._or_next(color), [(count,), (tubes,)], starts.steps, cmap, clim, opacity)
        bounds = Bounds.around([bounds], largest) if tubes else None
        return self._add(Surface("tubes", f"{geometry}\n{line}", [*arrays, *radii], bounds, paint, material))

    def mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        color: ArrayLike | None = None,
        *,
        smooth: bool = True,
        cmap: str = "viridis",
        clim: Limits | None = None,
        opacity: float = 1,
        material: Material = "plastic",
    ) -> Layer:
        """Add a surface of triangles.

        Args:
            vertices: (N, 3), or (T, N, 3) for T steps.
            faces: (M, 3) indices of vertices, counted from 0.
            color: As for `spheres`, for each vertex or each face.
            smooth: Whether shading rounds the edges between faces.
            cmap, clim, opacity, material: As for `spheres`.
        """
        points = Data.of(vertices, "vertices", ("N", 3))
        indices = indices_of(faces, "faces", points, ("M", 3))
        paint = Paint.of(self._or_next(color), [points.shape[:1], indices.shape[:1]], points.steps, cmap, clim, opacity)
        geometry = "{}, {}" + "\nsmooth" * bool(smooth)
        bounds = Bounds.of_points(points) if indices.shape[0] else None
        return self._add(Surface("mesh", geometry, [points, indices], bounds, paint, material))

    def contour(
        self,
        values: ArrayLike,
        level: float,
        color: ArrayLike | None = None,
        *,
        box: ArrayLike | None = None,
        cmap: str = "viridis",
        clim: Limits | None = None,
        opacity: float = 1,
        material: Material = "plastic",
    ) -> Layer:
        """Add the surface on which a volume has one value.

        Args:
            values: (X, Y, Z), or (T, X, Y, Z) for T steps.
            level: The value.
            color: One colour, or a second volume of values for `cmap`.
            box: The low and the high corner, on which the first and the last sample lie. By default they are 1 apart.
            cmap, clim, opacity, material: As for `spheres`.
        """
        grid, bounds = grid_of(values, box)
        paint = Paint.of(self._or_next(color), [grid.shape], grid.steps, cmap, clim, opacity)
        geometry = f"{{}}\nlevel {number(level, 'level')}\nbox {{{{ {corners_of(bounds)} }}}}"
        return self._add(Surface("contour", geometry, [grid], bounds, paint, material))

    def volume(
        self,
        values: ArrayLike,
        *,
        box: ArrayLike | None = None,
        cmap: str = "viridis",
        clim: Limits | None = None,
        opacity: ArrayLike = Volume.DEFAULT_OPACITY,
        density: float = 1,
    ) -> Layer:
        """Add a volume as a cloud, whose values give it colour and opacity.

        Args:
            values, box: As for `contour`.
            cmap, clim: As for `spheres`.
            opacity: Numbers from 0 to 1, spread evenly over `clim`. (1, 0, 1) shows both signs of a wave.
            density: A factor on them all.
        """
        grid, bounds = grid_of(values, box)
        return self._add(Volume(grid, bounds, Scale.of(grid, cmap, clim), opacity, density))

    def label(
        self,
        text: str | Iterable[str],
        at: ArrayLike | None = None,
        *,
        offset: tuple[float, float] = (90, 90),
        anchor: Anchor = "top_left",
        size: float = 36,
        color: Color | None = None,
    ) -> Self:
        """Write over the picture. Lengths are in thousandths of its height.

        Args:
            text: Words, with any TeX between two `$`. Several take turns over the film, as a readout does.
            at: A point of the scene to which a line leads, or (T, 3) for one that moves.
            offset: How far right of that point and above it the words are.
            anchor: Where in the picture the words are, if there is no point.
            size: The size of the letters.
            color: The default suits the background.
        """
        texts = [words(one) for one in (text if isinstance(text, Iterable) and not isinstance(text, str) else [text])]
        point = None if at is None else Data.of(at, "at", (3,))
        paint = None if color is None else srgbt(as_rgba(color, "color"))
        self._labels.append(Label(texts, point, vector(offset, "offset"), anchor, short(positive(size, "size")), paint))
        return self

    def colorbar(self, layer: Layer, title: str = "") -> Self:
        """Show a layer's colour map at the right, where the camera leaves room for it. The title is as for `label`."""
        if not isinstance(layer, Layer):
            raise TypeError(f"colorbar() takes what spheres() and its kin return, not {type(layer).__name__}")
        if layer._scale is None:
            raise ValueError("the layer has no colour map: give it values as its color")
        self._bars.append(ColorBar(layer._scale, words(title)))
        return self

    def raw(self, text: str | Raw, **declare: object) -> Self:
        """Add scene text after all the rest. `clock` runs from 0 to 1 in it.

        Args:
            text: Objects, lights, drawings or a camera. The film's camera fits them only if it is given their `box`.
            **declare: Values for the text to use, as for `Scene`.
        """
        self._raw.append(text.text if isinstance(text, Raw) else text)
        self.declare.update(declare)
        return self

    @property
    def text(self) -> str:
        """The scene as it is rendered, to which the lines in a `SceneError` refer."""
        return "\n\n".join(self._paragraphs(self.options)[0]) + "\n"

    def save(self, path: StrPath) -> Path:
        """Write the film as a scene file, for the editor, the command line or a farm, and return its path.

        The arrays go into an .npz of the same name. If another file has that name, they get one like `run-2.npz`.
        """
        path = Path(path)
        if path.suffix.lower() != ".pov":
            raise ValueError(f"save() writes a scene, so end {path} in .pov; render() writes pictures and movies")
        (header, *body), layers_arrays = self._paragraphs(self.options)
        texts, arrays = self._declarations()
        arrays |= layers_arrays
        npz = _save.arrays_path(path)
        texts = {name: f"data {{ {string(npz.name)} {string(name)} }}" for name in arrays} | texts
        declared = "\n".join(f"#declare {name} = {text};" for name, text in texts.items())
        _save.write(path, "\n\n".join(filter(None, [header, declared, *body])) + "\n", npz, arrays)
        return path

    def __repr__(self) -> str:
        return f"<kinora.Film of {', '.join(layer._kind for layer in self.layers) or 'no layers'}>"

    def _or_next(self, color: ArrayLike | None) -> ArrayLike:
        return _COLORS[len(self.layers) % len(_COLORS)] if color is None else color

    def _add(self, layer: Layer) -> Layer:
        self.layers.append(layer)
        return layer

    def _source(self, options: Mapping[str, Any]) -> Source:
        paragraphs, arrays = self._paragraphs(options)
        return Source(TEXT_NAME, "\n\n".join(paragraphs) + "\n", arrays)

    def _header(self) -> str:
        steps = max([0, *(layer._steps for layer in self.layers), *(label.steps for label in self._labels)])
        seconds = self._seconds or (steps / self._fps if steps > 1 else _DEFAULT_SECONDS * self.camera._is_moving)
        timing = f"// ANIMATION {1000 * seconds:.10g}\n// FRAME_RATE {self._fps:.10g}\n" if seconds else ""
        includes = '#include "figure.inc"' + '\n#include "diagrams.inc"' * bool(self._labels or self._bars)
        return f"{timing}#version 3.7;\nglobal_settings {{ assumed_gamma 1 max_trace_level 16 }}\n{includes}"

    def _paragraphs(self, options: Mapping[str, Any]) -> tuple[list[str], dict[str, Array]]:
        """The scene's text in parts, the header first, and the arrays that it names."""
        bounds = Bounds.around(layer._bounds for layer in self.layers) or self.camera._subject
        if bounds is None or not bounds.radius:
            bounds = Bounds.around([bounds], 1) or Bounds.of_box(((-1, -1, -1), (1, 1, 1)))
        script = Script(bounds)
        stage = [
            f"background {{ {srgbt([*self._background, self._background_alpha if options.get('alpha') else 1])} }}",
            f"#declare Figure_Up = {self._up};",
            f"#declare Figure_Size = {short(script.size)};",
            f"#declare Figure_Room = {short(len(self._bars) * BAR_WIDTH / 1000)};",
            self.camera._text(script, bounds),
        ]
        if self._shadows is not None:
            spheres = sum(layer._count for layer in self.layers if layer._kind == "spheres")
            spread = _SHADOWS.get(self._shadows, _SHADOWS["hard" if spheres > _MOST_FOR_SOFT_SHADOWS else "soft"])
            stage.append(f"Figure_Lights(View_Target, View_Azimuth, View_Elevation, {spread})")
        stage.append(f"#declare Film_Placement = transform {{ {script.placement()} }}")
        parts = [self._header(), "\n".join(stage)]
        for place, layer in enumerate(self.layers, 1):
            if layer._bounds is not None:
                parts.append(layer._text(script, f"{layer._kind.title()}{place}"))
        if self._labels or self._bars:
            is_dark = np.dot(self._background, (0.3, 0.59, 0.11)) < 0.5
            ink = f"#declare Film_Ink = srgb {0.95 if is_dark else 0.1};\n#declare Diagram_Colour = Film_Ink;"
            parts.append("\n".join([ink, *(bar.text(place) for place, bar in enumerate(self._bars))]))
            parts += [label.text(script, f"Label{place}") for place, label in enumerate(self._labels, 1)]
        return [*parts, *self._raw], script.arrays


def _points(values: ArrayLike, name: str, period: ArrayLike | None, blend: bool) -> Data:
    array = as_numbers(values, name)
    # One point, or an empty list, has no axis for the points.
    data = Data.of(array.reshape(-1, 3) if array.shape in ((0,), (3,)) else array, name, ("N", 3), ("N", 2))
    if period is None:
        return replace(data, blend=blend)
    sides = as_numbers(period, "period").astype(float)
    if sides.shape not in ((), data.shape[1:]):
        raise ValueError(f"period must be one number or one for each axis, not {period}")
    return replace(data, period=np.resize(sides, data.shape[1]), blend=blend)


def _spacing(bounds: Bounds | None, count: int) -> float:
    """About how far apart so many points are if they fill a box evenly, which may be flat or a line."""
    if bounds is None or not bounds.radius:
        return 3.0
    sides = sorted(bounds.sides, reverse=True)
    return float(short(max((math.prod(sides[:axes]) / count) ** (1 / axes) for axes in (1, 2, 3))))
