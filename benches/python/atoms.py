"""Times kinora, OVITO's two ray tracers and Vapory on the same trajectories, from arrays in memory to PNG files.

    pip install . ovito vapory matplotlib pillow      # Vapory needs povray, too
    python benches/python/atoms.py FOLDER

All get the same camera, colours and size, one light that casts shadows, and anti-aliasing. Each runs in a process of its
own, and is timed after its imports and one tiny picture. FOLDER gets the frames, and a sheet of each run's last ones.
"""

import argparse
import math
import multiprocessing
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

RADIUS = 1.25
LATTICE = 3.61
HEAT = (300, 1500)
# The degrees from the bottom of the picture to its top.
ANGLE = 25
# Where the camera and Vapory's lights stand, seen from the origin with z up.
BACK = np.array([0.47, -0.814, 0.342])
KEY, FILL = np.array([-0.15, -0.63, 0.76]), np.array([0.85, -0.47, 0.2])
# kinora takes 9 samples where it sees an edge. OVITO takes its samples everywhere, by default 12 and 32.
OVITO_SAMPLES = 4


@dataclass
class Job:
    positions: np.ndarray
    heat: np.ndarray
    distance: float
    size: tuple[int, int]
    folder: Path


def trajectory(count: int, steps: int, size: tuple[int, int], folder: Path) -> Job:
    """A ball of copper that is hot at one side, where its atoms shake the most."""
    side = math.ceil((count / 2) ** (1 / 3)) + 2
    cells = np.indices((side,) * 3).reshape(3, -1).T - side // 2
    sites = LATTICE * (cells[:, None] + np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2).reshape(-1, 3)
    distances = np.linalg.norm(sites, axis=1)
    sites = sites[np.sort(np.argsort(distances, kind="stable")[:count])]
    reach = np.linalg.norm(sites, axis=1).max()
    random = np.random.default_rng(1)
    share = np.clip(0.45 + 0.5 * sites[:, 0] / reach + 0.1 * np.linspace(0, 1, steps)[:, None], 0, 1)
    positions = sites + 0.35 * share[..., None] * random.standard_normal((steps, count, 3))
    heat = HEAT[0] + (HEAT[1] - HEAT[0]) * share
    distance = 1.05 * (reach + 2 * RADIUS) / math.sin(math.radians(ANGLE / 2))
    return Job(positions, heat, distance, size, folder)


def with_kinora(job: Job, shadows: str) -> None:
    import kinora

    film = kinora.Film(shadows=shadows)
    film.spheres(job.positions, radius=RADIUS, color=job.heat, cmap="viridis", clim=HEAT)
    film.camera.perspective(ANGLE).place(job.distance * BACK)
    film.render(job.folder / "####.png", size=job.size, progress=False)


def with_ovito(job: Job, tracer: str) -> None:
    from ovito import vis
    from ovito.data import DataCollection
    from ovito.modifiers import ColorCodingModifier
    from ovito.pipeline import Pipeline, PythonSource

    def fill(frame: int, data: DataCollection) -> None:
        particles = data.create_particles(count=job.positions.shape[1], vis_params={"radius": RADIUS})
        particles.create_property("Position", data=job.positions[frame])
        particles.create_property("Heat", data=job.heat[frame])

    pipeline = Pipeline(source=PythonSource(function=fill))
    gradient = ColorCodingModifier.Viridis()
    pipeline.modifiers.append(
        ColorCodingModifier(property="Heat", start_value=HEAT[0], end_value=HEAT[1], gradient=gradient)
    )
    pipeline.add_to_scene()
    view = vis.Viewport(
        type=vis.Viewport.Type.Perspective, camera_pos=job.distance * BACK, camera_dir=-BACK, fov=math.radians(ANGLE)
    )
    if tracer == "Tachyon":
        renderer = vis.TachyonRenderer(ambient_occlusion=False, shadows=True, antialiasing_samples=OVITO_SAMPLES)
    else:
        renderer = vis.OSPRayRenderer(
            refinement_iterations=1, samples_per_pixel=OVITO_SAMPLES, denoising_enabled=False, max_scattering_events=1
        )
    for frame in range(len(job.positions)):
        view.render_image(
            filename=str(job.folder / f"{frame + 1:04}.png"), size=job.size, frame=frame, renderer=renderer
        )
    pipeline.remove_from_scene()


def with_vapory(job: Job) -> None:
    import matplotlib
    import vapory as v

    width, height = job.size
    window = 2 * math.tan(math.radians(ANGLE / 2))
    lens = ["up", [0, window, 0], "right", [-window * width / height, 0, 0]]
    camera = v.Camera("location", (job.distance * BACK).tolist(), *lens, "sky", [0, 0, 1], "look_at", [0, 0, 0])
    stage = [
        v.Background("color", [1, 1, 1]),
        v.LightSource((10 * job.distance * KEY).tolist(), "color", [0.7] * 3),
        v.LightSource((10 * job.distance * FILL).tolist(), "color", [0.3] * 3, "shadowless"),
    ]
    finish = v.Finish("ambient", 0.12, "diffuse", 0.92, "specular", 0.35, "roughness", 0.015)
    for frame, (positions, heat) in enumerate(zip(job.positions, job.heat, strict=True)):
        colors = matplotlib.colormaps["viridis"]((heat - HEAT[0]) / (HEAT[1] - HEAT[0]))[:, :3]
        atoms = [
            v.Sphere(position, RADIUS, v.Pigment("color", color), finish)
            for position, color in zip(positions.tolist(), colors.tolist(), strict=True)
        ]
        # Vapory adds a `right` of its own unless it is told not to.
        v.Scene(camera, [*stage, *atoms]).render(
            str(job.folder / f"{frame + 1:04}.png"),
            width=width,
            height=height,
            antialiasing=0.3,
            auto_camera_angle=False,
            tempfile=str(job.folder / "frame.pov"),
        )


TOOLS: dict[str, Callable[[Job], None]] = {
    "kinora": partial(with_kinora, shadows="auto"),
    "kinora, soft shadows": partial(with_kinora, shadows="soft"),
    "OVITO Tachyon": partial(with_ovito, tracer="Tachyon"),
    "OVITO OSPRay": partial(with_ovito, tracer="OSPRay"),
    "Vapory": with_vapory,
}
# Vapory would take minutes for a frame of the large trajectory.
MOST_FOR_VAPORY = 20_000


def measure(tool: str, count: int, steps: int, size: tuple[int, int], folder: Path) -> float:
    """Returns the seconds for a frame."""
    for job in trajectory(10, 2, (32, 18), folder), trajectory(count, steps, size, folder):
        # An empty folder leaves kinora no frames to reuse.
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        started = time.perf_counter()
        TOOLS[tool](job)
    return (time.perf_counter() - started) / steps


def write_sheet(pictures: dict[str, Path], path: Path) -> None:
    """Lays the middle square of each picture side by side, under its tool's name."""
    images = {tool: Image.open(file).convert("RGB") for tool, file in pictures.items()}
    width, side = next(iter(images.values())).size
    sheet = Image.new("RGB", (side * len(images), side))
    for place, (tool, image) in enumerate(images.items()):
        sheet.paste(image.crop(((width - side) // 2, 0, (width + side) // 2, side)), (place * side, 0))
        ImageDraw.Draw(sheet).text((place * side + 4, 4), tool, "black", font_size=max(10, side // 30))
    sheet.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", nargs="+", default=["2000x10", "1000000x3"], metavar="ATOMSxSTEPS")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--tools", nargs="+", default=list(TOOLS), choices=TOOLS)
    arguments = parser.parse_args()
    size = tuple(map(int, arguments.size.split("x")))
    print("| Atoms | Steps | Tool | Seconds a frame | Times the first's |\n|---|---|---|---|---|")
    for count, steps in (map(int, run.split("x")) for run in arguments.runs):
        seconds, pictures = [], {}
        for tool in arguments.tools:
            if tool == "Vapory" and count > MOST_FOR_VAPORY:
                continue
            folder = arguments.folder.absolute() / f"atoms-{count}" / tool.replace(",", "").replace(" ", "-")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                seconds.append(process.submit(measure, tool, count, steps, size, folder).result())
            pictures[tool] = folder / f"{steps:04}.png"
            print(f"| {count:,} | {steps} | {tool} | {seconds[-1]:.3f} | {seconds[-1] / seconds[0]:.1f} |", flush=True)
        write_sheet(pictures, sheet := arguments.folder / f"atoms-{count}.png")
        print(f"The pictures are side by side in {sheet}", file=sys.stderr)


if __name__ == "__main__":
    main()
