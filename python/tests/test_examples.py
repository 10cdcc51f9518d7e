"""The notebook, the example and the manual's code all run."""

import re
import runpy
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from PIL import Image

import kinora

ROOT = Path(__file__).parents[2]


def test_the_notebook_shows_pictures_and_a_film(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    assert sum("image/png" in data for data in shown) == 5
    assert sum("data:image/gif;base64,R0lGOD" in data.get("text/html", "") for data in shown) == 1
    assert not any("Warning" in output.get("text", "") for output in outputs)


@pytest.fixture
def small_renders(monkeypatch):
    session = kinora.Scene._session

    def small(self, options, *rest, **more):
        return session(self, {**options, "size": (48, 32), "fps": 5, "antialias": False}, *rest, **more)

    monkeypatch.setattr(kinora.Scene, "_session", small)


def test_the_example_makes_a_film(small_renders):
    runpy.run_path(str(ROOT / "examples/melting.py"))
    assert Image.open("melting.gif").n_frames == 15


def test_the_manuals_code_runs(small_renders):
    import ase.build
    import ase.io

    random = np.random.default_rng(0)
    np.savez("run.npz", pos=random.normal(size=(3, 20, 3)), heat=random.uniform(300, 1500, (3, 20)))
    np.save("rho.npy", random.uniform(size=(4, 4, 4)))
    ase.io.write("md.traj", [ase.build.molecule("H2O")] * 2)
    Path("film.pov").write_text("// ANIMATION 2000\nspheres { Pos }")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(blocks), {})
    assert Path("run.mp4").exists() and Path("run.pov").exists()
