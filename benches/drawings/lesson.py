"""The same film as examples/lesson.pov, for Manim. It needs LaTeX."""

from manim import (
    LEFT,
    Axes,
    Create,
    Dot,
    FadeIn,
    Line,
    ManimColor,
    MathTex,
    NumberPlane,
    Scene,
    TransformMatchingShapes,
    ValueTracker,
    VGroup,
    Write,
    always_redraw,
    config,
    normalize,
    rate_functions,
)

SKY, GOLD = ManimColor((0.35, 0.77, 0.96)), ManimColor((1.0, 0.8, 0.3))
UNIT = config.frame_height / 1000


def f(x: float) -> float:
    return x**3 / 3 - x


def slope(x: float) -> float:
    return x * x - 1


def place(x: float, y: float) -> tuple[float, float, float]:
    """Converts a place on kinora's plane."""
    return ((x - 500) * UNIT, (y - 500) * UNIT, 0)


class Lesson(Scene):
    def construct(self) -> None:
        self.camera.background_color = ManimColor((0.055, 0.07, 0.11))
        ranges = {"x_range": (-2.5, 2.5, 1), "y_range": (-2, 3, 1), "x_length": 680 * UNIT, "y_length": 760 * UNIT}
        axes = Axes(**ranges, axis_config={"include_numbers": True}).move_to(place(210, 470))
        grid = NumberPlane(**ranges, background_line_style={"stroke_color": "#ffffff", "stroke_opacity": 0.15})
        grid.shift(axes.c2p(0, 0) - grid.c2p(0, 0))
        before = MathTex(r"f(x) = \frac{x^3}{3} - x", color=SKY, font_size=60).move_to(place(680, 640), LEFT)
        after = MathTex(r"f'(x) = x^2 - 1", color=GOLD, font_size=60).move_to(place(680, 360), LEFT)
        x = ValueTracker(-2)

        def tangent() -> VGroup:
            at = x.get_value()
            point = axes.c2p(at, f(at))
            half = normalize(axes.c2p(at + 1, f(at) + slope(at)) - point) * 160 * UNIT
            return VGroup(Line(point - half, point + half), Dot(point))

        self.play(FadeIn(grid), Write(VGroup(axes, axes.get_axis_labels("x", "y"))), run_time=2)
        self.play(Create(axes.plot(f, color=SKY)), Write(before), run_time=3)
        self.play(FadeIn(always_redraw(tangent)), run_time=1)
        self.add(always_redraw(lambda: axes.plot(slope, x_range=(-2, x.get_value() + 1e-6), color=GOLD)))
        self.play(x.animate.set_value(2), run_time=5, rate_func=rate_functions.ease_in_out_sine)
        # With nothing left to update, Manim draws the graph once for the rest of the film.
        for shown in self.mobjects:
            shown.clear_updaters()
        self.play(TransformMatchingShapes(before.copy(), after), run_time=2.4)
        self.wait(1.6)
