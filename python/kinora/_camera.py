"""A film's camera, and the lights that go round with it."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._data import Bounds, Script, Vector, as_vector, rounded, short
from ._layers import Layer, positive
from ._text import number


class Camera:
    """The camera of a `Film`. Each method returns it, so that calls can be chained.

    >>> film.camera.fit().view(azimuth=0, elevation=35).orbit(90)

    Until it is told otherwise, it fits all layers.
    """

    def __init__(self, up: str) -> None:
        self._up = up
        self._azimuth, self._elevation, self._orbit, self._angle = 30.0, 20.0, 0.0, 25.0
        self._zoom = (1.0, 1.0)
        self._margin = 0.04
        self._subject: Bounds | None = None
        self._placed: tuple[Vector, float] | None = None

    def fit(self, *layers: Layer, box: ArrayLike | None = None, margin: float = 0.04) -> Self:
        """Keep things in the picture at every step, all through the orbit, and at any size of picture.

        Args:
            *layers: What to fit. The default is every layer, also those that are added later.
            box: Two corners of a box to fit, such as that of raw scene text.
            margin: The room at each edge, as a share of the picture.
        """
        if not 0 <= margin < 0.5:
            raise ValueError(f"margin must be from 0 to under 0.5, not {margin}")
        parts = [*(layer._bounds for layer in layers), None if box is None else Bounds.of_box(box)]
        self._subject, self._margin, self._placed = Bounds.around(parts), margin, None
        return self

    def view(self, azimuth: float | None = None, elevation: float | None = None) -> Self:
        """Look from a direction, in degrees. The default is 30 and 20.

        Args:
            azimuth: Anticlockwise about the up axis. At 0, x points right, or y does if x is up.
            elevation: Above the horizon. 90 looks straight down.
        """
        self._azimuth = self._azimuth if azimuth is None else float(number(azimuth, "azimuth"))
        self._elevation = self._elevation if elevation is None else float(number(elevation, "elevation"))
        return self

    def place(self, location: ArrayLike, look_at: ArrayLike = (0, 0, 0)) -> Self:
        """Stand at a point and look at another, in place of fitting. An orbit goes round `look_at`."""
        target = as_vector(look_at, "look_at")
        back = as_vector(location, "location") - target
        if not back.any():
            raise ValueError("location and look_at must differ")
        up, right = np.eye(3)["xyz".index(self._up)], np.eye(3)[int(self._up == "x")]
        across, front = back @ right, back @ np.cross(right, up)
        self._azimuth = math.degrees(math.atan2(across, front + 0.0))
        self._elevation = math.degrees(math.atan2(back @ up, math.hypot(across, front)))
        self._placed = (target, math.hypot(*back))
        return self

    def orbit(self, degrees: float = 360) -> Self:
        """Go round the up axis by so many degrees over the film, anticlockwise from above."""
        self._orbit = float(number(degrees, "degrees"))
        return self

    def zoom(self, factor: float, to: float | None = None) -> Self:
        """Magnify the picture. With `to`, the factor changes to that over the film."""
        self._zoom = (positive(factor, "factor"), positive(factor if to is None else to, "to"))
        return self

    def perspective(self, angle: float = 25) -> Self:
        """Take in so many degrees from the bottom of the picture to its top."""
        if not 0 < angle < 180:
            raise ValueError(f"angle must be between 0 and 180, not {angle}")
        self._angle = float(angle)
        return self

    def orthographic(self) -> Self:
        """Use no perspective, so that parallel lines stay parallel."""
        self._angle = 0.0
        return self

    def __repr__(self) -> str:
        return f"<kinora.Camera azimuth {self._azimuth:g}, elevation {self._elevation:g}, orbit {self._orbit:g}>"

    @property
    def _is_moving(self) -> bool:
        return self._orbit != 0 or self._zoom[0] != self._zoom[1]

    def _text(self, script: Script, everything: Bounds) -> str:
        """Declares the target, the azimuth and the elevation, which the lights take too."""
        first, last = short(self._azimuth), short(self._azimuth + self._orbit)
        if self._placed is None:
            subject = self._subject or everything
            target = subject.centre
            size = f"{rounded(subject.sides * script.scale)}, {short(subject.radius * script.scale)}"
            height = f"Figure_Fit({size}, {first}, {last}, View_Elevation) / {short(1 - 2 * self._margin)}"
        else:
            target, distance = self._placed
            height = short(2 * distance * script.scale * math.tan(math.radians((self._angle or 25) / 2)))
        start, end = self._zoom
        zoom = short(start) if start == end else f"{short(start)} * pow({short(end / start)}, clock)"
        azimuth = f"From (0, {first}) To (1, {last})" if self._orbit else first
        return "\n".join(
            [
                f"#declare Figure_Angle = {short(self._angle)};",
                f"#declare View_Target = {script.point(target)};",
                f"#declare View_Azimuth = {azimuth};",
                f"#declare View_Elevation = {short(self._elevation)};",
                f"#declare View_Height = {height};",
                f"Figure_Camera(View_Target, View_Azimuth, View_Elevation, View_Height, {zoom})",
            ]
        )
