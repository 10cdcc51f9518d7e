"""Renders a scene from Python, for `cargo xtask bench growth`: library.py frames|film SCENE WIDTH HEIGHT FRAMES"""

import sys

import kinora

way, path, width, height, frames = sys.argv[1:]
scene = kinora.Scene(path, size=(int(width), int(height)))
if scene.duration is None:
    scene.options.update(fps=1, duration=int(frames))
if way == "film":
    scene.render("python/f.png", progress=False)
else:
    for _ in scene.frames():
        pass
