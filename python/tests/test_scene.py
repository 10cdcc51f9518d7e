"""`Scene`: frames, movies, declarations and errors."""

import io
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import kinora
from kinora._options import RenderOptions

LINEAR = "#version 3.7; global_settings { assumed_gamma 1 }\n"
FADE = f"// ANIMATION 2000\n// FRAME_RATE 5\n{LINEAR}background {{ srgb clock }}"
BALL = f"""// ANIMATION 1000
// FRAME_RATE 4
{LINEAR}
light_source {{ <3, 4, -5> rgb 1 }}
sphere {{ <2*clock - 1, 0.5, 4>, 1 pigment {{ rgb <1, 0.5, 0.1> }} }}
"""
SMALL = {"size": (32, 24)}


def read(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def test_a_frame_is_rgba_at_a_time_in_seconds():
    pixels = np.asarray(kinora.Scene(text=FADE).frame(0.4, size=(6, 4)))
    assert pixels.shape == (4, 6, 4) and pixels.dtype == np.uint8
    assert (pixels == [51, 51, 51, 255]).all()


@pytest.mark.parametrize("seconds", [1e-5, 0.1 + 0.2 - 0.3, np.float32(1e-5)])
def test_a_time_may_be_very_near_zero(seconds):
    assert (np.asarray(kinora.Scene(text=FADE).frame(seconds, size=(6, 4))) == [0, 0, 0, 255]).all()


def test_a_scene_knows_its_length():
    film, still = kinora.Scene(text=FADE), kinora.Scene(text=LINEAR)
    assert (film.duration, film.fps, film.frame_count) == (2, 5, 10)
    assert (still.duration, still.frame_count) == (None, 1)
    assert kinora.Scene(text=LINEAR, duration=3, fps=10).frame_count == 30


@pytest.mark.parametrize("options", [{}, {"alpha": True}, {"shutter": 0.8}, {"antialias": False, "dither": True}])
def test_frames_in_memory_are_those_on_disk(options):
    scene = kinora.Scene(text=BALL, **SMALL, **options)
    output = scene.render(Path("frames", "f##.png"))
    assert [file.name for file in output.files] == ["f01.png", "f02.png", "f03.png", "f04.png"]
    for picture, file in zip(scene.frames(), output.files, strict=True):
        assert np.array_equal(picture, read(file))


def test_a_movie_is_the_commands_and_is_reused():
    Path("-ball é.pov").write_text(BALL)
    scene = kinora.Scene(Path("-ball é.pov"))
    first, second = scene.render("a.gif", **SMALL), scene.render("a.gif", **SMALL)
    assert (first.rendered, first.reused, second.rendered, second.reused) == (4, 0, 0, 4)
    subprocess.run([sys.executable, "-m", "kinora", "render", "./-ball é.pov", "--size=32x24", "-ob.gif"], check=True)
    assert Path(first).read_bytes() == Path("b.gif").read_bytes()


def test_the_keywords_are_the_commands_options():
    usage = subprocess.check_output([sys.executable, "-m", "kinora", "render", "--help"], text=True)
    options = {name.replace("-", "_") for name in re.findall(r"^ +(?:-\w, )?--([a-z-]+)", usage, re.MULTILINE)}
    assert options - {"declare", "help", "output", "pixel", "quiet", "stats", "watch"} == {
        *RenderOptions.__annotations__
    }


@pytest.mark.parametrize("frames", [(2, 3), range(2, 4), "2-3", [2, 3]])
def test_frames_can_be_chosen(frames):
    greys = [picture.pixels[0, 0, 0] for picture in kinora.Scene(text=FADE).frames(frames=frames, **SMALL)]
    assert greys == [28, 57]


def test_a_scene_outlives_a_change_of_folder(monkeypatch, tmp_path):
    Path("inner").mkdir()
    Path("inner/shade.inc").write_text("#declare Shade = 1;")
    Path("a.pov").write_text('#include "shade.inc" background { rgb Shade }')
    scene = kinora.Scene("a.pov", library=[tmp_path / "inner"])
    monkeypatch.chdir(tmp_path.parent)
    assert (scene.frame(**SMALL).pixels == 255).all()


@pytest.mark.parametrize("text", ['a "b" \\n c\\', '"; #error "no', "two\nlines\r\t", "Å → 😀 // /*", "\\u0041", ""])
def test_declared_strings_stay_text(text, capsys):
    kinora.Scene(text='#debug concat("[", Said, "]")', declare={"Said": text}).check()
    assert capsys.readouterr().err == f"[{text}]"


def test_declared_numbers_vectors_and_raw_text(capsys):
    declare = {"A": np.float32(-0.5), "B": True, "V": (1, 2.5, 1e-7), "P": kinora.Raw("2 * A")}
    kinora.Scene(text='#debug vstr(5, <A, B, V.y, V.z * 1e7, P>, " ", 0, 1)', declare=declare).check()
    assert capsys.readouterr().err == "-0.5 1.0 2.5 1.0 -1.0"


def test_a_fault_has_its_place():
    Path("bad.pov").write_text("sphere { 0, 1 }\n  sphere { 0, Nope }")
    with pytest.raises(kinora.SceneError, match=re.escape("sphere { 0, Nope }")) as caught:
        kinora.Scene("bad.pov").frame()
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line, error.column) == ("bad.pov", 2, 15)
        assert "Nope" in error.message


def test_check_finds_a_fault_of_a_late_frame():
    with pytest.raises(kinora.SceneError, match="late") as caught:
        kinora.Scene(text='// ANIMATION 1000\n#if (clock > 0.9) #error "late" #end').check()
    assert (caught.value.file, caught.value.line) == ("<scene>", 2)


def test_a_warning_points_to_the_caller():
    with pytest.warns(kinora.SceneWarning, match="mind this") as caught:
        kinora.Scene(text='\n#warning "mind this"').frame(**SMALL)
    assert len(caught) == 1 and caught[0].filename == __file__ and caught[0].message.line == 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda scene: kinora.Scene("missing.pov"), FileNotFoundError, "missing.pov"),
        (lambda scene: kinora.Scene(FADE), ValueError, "text="),
        (lambda scene: kinora.Scene(), TypeError, "path or text"),
        (lambda scene: scene.frame(width=3), TypeError, "'width'"),
        (lambda scene: scene.frame(3), ValueError, "^at 3 is past the end"),
        (lambda scene: scene.frame(size=(0, 4)), ValueError, "no pixels"),
        (lambda scene: scene.frame(samples=99), ValueError, "'samples'"),
        (lambda scene: scene.frame(limit={"pixels": 10}), ValueError, "limit is 10"),
        (lambda scene: scene.render("a.txt"), ValueError, "format of a.txt"),
        (lambda scene: scene.render("/dev/null/a.png"), OSError, "/dev/null"),
        (lambda scene: scene.frame(**SMALL).save("a.gif"), ValueError, "movie"),
        (lambda scene: kinora.Scene(text=LINEAR, declare={"A=1; #declare B": 1}).check(), ValueError, "cannot declare"),
        (
            lambda scene: kinora.Scene(text=LINEAR, declare={"A": float("nan")}).check(),
            ValueError,
            "A must be a finite",
        ),
    ],
)
def test_mistakes_are_pythons_errors(call, error, message):
    with pytest.raises(error, match=message):
        call(kinora.Scene(text=FADE))


@pytest.mark.parametrize("alpha", [False, True])
def test_a_picture_saves_and_shows_as_it_is(alpha):
    picture = kinora.Scene(text=BALL).frame(alpha=alpha, **SMALL)
    picture.save("a.png")
    assert picture.size == (32, 24) and picture.pixels[-1, 0, 3] == (0 if alpha else 255)
    assert np.array_equal(read("a.png"), picture)
    assert np.array_equal(read(io.BytesIO(picture._repr_png_())), picture)
