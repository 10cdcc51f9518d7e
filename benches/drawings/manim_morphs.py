"""Manim's inbetweens, for `cargo xtask bench morphs`. Each line read has two frames, and each line written those between."""

import json
import sys

import numpy as np
from manim import Transform, VMobject, linear

Frame = list[list[list[list[float]]]]


def glyph(frame: Frame) -> VMobject:
    """One object with a subpath for each outline, as Manim's own text has for a letter."""
    shape = VMobject()
    for ring in (ring for fill in frame for ring in fill if len(ring) > 2):
        points = np.pad(np.array([*ring, ring[0]]), ((0, 0), (0, 1)))
        shape.append_points(VMobject().set_points_as_corners(points).points)
    return shape


def main() -> None:
    steps = int(sys.argv[1])
    for line in sys.stdin:
        start, end = map(glyph, json.loads(line))
        morph = Transform(start, end, rate_func=linear)
        morph.begin()
        frames = []
        for step in range(1, steps):
            morph.interpolate(step / steps)
            frames.append([[path[::4, :2].round(2).tolist() for path in start.get_subpaths()]])
        print(json.dumps(frames), flush=True)


if __name__ == "__main__":
    main()
