"""The same film as morph.pov, for Manim."""

from manim import ManimColor, Polygon, Scene, Transform, config, linear

STAR = [(500, 900), (594, 629), (880, 623), (652, 450), (735, 176), (500, 340), (264, 176), (347, 450), (119, 623), (405, 629)]
DISC = [(500, 800), (723, 742), (861, 592), (861, 407), (723, 257), (500, 200), (276, 257), (138, 407), (138, 592), (276, 742)]


def shape(points: list[tuple[int, int]]) -> Polygon:
    unit = config.frame_height / 1000
    corners = [((x - 500) * unit, (y - 500) * unit, 0) for x, y in points]
    return Polygon(*corners, fill_color=ManimColor((1.0, 0.8, 0.2)), fill_opacity=1, stroke_width=0)


class Morph(Scene):
    def construct(self) -> None:
        self.camera.background_color = ManimColor((0.1, 0.2, 0.3))
        self.play(Transform(shape(STAR), shape(DISC)), run_time=4, rate_func=linear)
