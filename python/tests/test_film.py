"""`Film`: layers made of arrays, the camera, labels, colours and atoms from ASE."""

import subprocess
import sys
from pathlib import Path

import ase
import ase.build
import ase.neighborlist
import matplotlib
import numpy as np
import pytest
from PIL import Image

import kinora
from kinora._arrays import lend

SIZE = (64, 48)
RED, GREEN, BLUE = range(3)
ROW = np.array([[-2.0, 0, 0], [0, 0, 0], [2, 0, 0]])


def front(duration=None, **options):
    """A film that is seen squarely from the front, with 8 pixels to a unit and the origin in the middle."""
    film = kinora.Film(duration, size=SIZE, shadows="none", **options)
    film.camera.orthographic().view(0, 0).fit(box=((-3, -3, -3), (3, 3, 3)), margin=0)
    return film


def at(picture, x, z=0):
    return picture.pixels[round(24 - 8 * z), round(32 + 8 * x), :3].astype(int)


def hues(picture, xs=(-2, 0, 2)):
    """The strongest channel at each place, or None where there is only the background."""
    return [None if (at(picture, x) == 255).all() else at(picture, x).argmax() for x in xs]


def covered(picture):
    return (picture.pixels[..., :3] != 255).any(axis=2)


def cloud(steps=3, count=40):
    random = np.random.default_rng(0)
    return random.normal(size=(steps, count, 3)), random.uniform(300, 1500, (steps, count))


@pytest.mark.parametrize(("up", "right", "towards"), [("z", "x", "-y"), ("y", "x", "z"), ("x", "y", "-z")])
def test_the_view_is_right_handed(up, right, towards):
    def unit(axis):
        return np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1)

    assert (np.cross(unit(right), unit(up)) == unit(towards)).all()
    film = front(up=up)
    film.spheres([2 * unit(right), 2 * unit(up), unit(towards), -unit(towards)], 0.5, ["red", "lime", "blue", "red"])
    picture = film.frame()
    assert [at(picture, *place).argmax() for place in [(2, 0), (0, 2), (0, 0)]] == [RED, GREEN, BLUE]


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        ("#f00", [RED] * 3),
        ((0, 0, 1), [BLUE] * 3),
        (["red", "lime", "blue"], [RED, GREEN, BLUE]),
        (np.array(["blue", "red", "blue"], object), [BLUE, RED, BLUE]),
        (np.eye(3), [RED, GREEN, BLUE]),
        (np.eye(3, dtype=np.uint8)[::-1] * 255, [BLUE, GREEN, RED]),
        # Viridis goes from purple through green.
        ([0, 7, 0], [BLUE, GREEN, BLUE]),
    ],
)
def test_a_colour_is_a_name_a_triple_or_a_number_to_map(color, expected):
    film = front()
    film.spheres(ROW, 0.8, color, clim=(0, 10))
    assert hues(film.frame()) == expected


def test_a_surface_shows_about_its_own_colour():
    film = front()
    film.spheres((0, 0, 0), 2, "#4080c0", material="matte")
    assert np.abs(at(film.frame(), -0.5, 0.5) - [0x40, 0x80, 0xC0]).max() < 12


@pytest.mark.parametrize(
    "convert", [np.ndarray.tolist, np.asfortranarray, lambda a: a.astype(">f4"), lambda a: a.astype(np.int16)]
)
def test_any_layout_gives_the_same_picture(convert):
    plain, other = front(), front()
    plain.spheres(ROW, 0.8)
    other.spheres(convert(ROW), 0.8)
    assert np.array_equal(plain.frame(), other.frame())


def test_steps_fill_the_film_and_are_blended():
    film = front(8)
    film.spheres(ROW[::2, None], 0.5, "red")
    assert [hues(film.frame(time)).index(RED) for time in (0, 4, 8)] == [0, 1, 2]


def test_by_default_each_step_is_one_frame():
    def of(positions):
        film = front()
        # The lights go by the size of the scene, which these two fix.
        film.spheres([[-9, -9, -9], [9, 9, 9]], 0.1)
        film.spheres(positions, 0.3)
        return film

    positions, _ = cloud(7)
    for picture, step in zip(of(positions).frames(), positions, strict=True):
        assert np.array_equal(picture, of(step).frame())


def test_a_wrapped_atom_goes_the_short_way():
    film = front(2)
    film.spheres([[[2, 0, 0]], [[-2, 0, 0]]], 0.4, "red", period=(6, 0, 0))
    assert hues(film.frame(1), (0, 3)) == [None, RED]


def test_changed_numbers_are_not_taken_for_kept_frames():
    def render(positions):
        film = front()
        film.spheres(positions, 0.5, "red")
        return film.render("a.png").rendered

    assert [render(ROW), render(ROW.copy()), render(ROW / 2)] == [1, 0, 1]


def test_tubes_join_ends_pairs_or_points_in_turn():
    for arguments in [{"points": ROW[:1], "ends": ROW[1:2]}, {"points": ROW, "pairs": [[0, 1]]}, {"points": ROW[:2]}]:
        film = front()
        film.tubes(radius=0.3, color="red", **arguments)
        assert hues(film.frame(), (-1, 1)) == [RED, None]


def test_a_mesh_takes_a_colour_for_each_face():
    film = front()
    film.mesh([[-3, 0, 0], [0, 0, -2], [0, 0, 2], [3, 0, 0]], [[0, 1, 2], [1, 3, 2]], ["red", "blue"])
    assert hues(film.frame(), (-2, 2, 3.5)) == [RED, BLUE, None]


def distances(centre):
    return np.linalg.norm(np.stack(np.meshgrid(*[np.linspace(-3, 3, 25)] * 3, indexing="ij"), -1) - centre, axis=-1)


def test_a_contour_lies_at_its_level():
    film = front()
    film.contour(distances((1, 0, 0)), 1.5, "red", box=((-3, -3, -3), (3, 3, 3)))
    picture = film.frame(antialias=False)
    assert hues(picture) == [None, RED, RED]
    assert covered(picture).sum() == pytest.approx(np.pi * 12**2, rel=0.05)


def test_a_volume_shows_where_it_is_dense():
    film = front()
    layer = film.volume(distances((2, 0, 0)) < 0.9, box=((-3, -3, -3), (3, 3, 3)), cmap="Reds")
    assert hues(film.frame()) == [None, None, RED] and layer.clim == (0, 1)


@pytest.mark.parametrize("size", [(96, 48), (40, 80)])
@pytest.mark.parametrize("lens", ["perspective", "orthographic"])
def test_the_camera_fits_all_steps_of_an_orbit_closely(size, lens):
    ends = np.array([[-4, -1, -1], [4, 1, 1]])
    corners = np.stack(np.meshgrid(*ends.T), -1).reshape(-1, 3) + 50
    film = kinora.Film(2, fps=6, size=size, shadows="none")
    film.spheres([(corners + 50) / 2, corners, corners], 0.3)
    getattr(film.camera, lens)().fit().orbit(200)
    rows, columns = np.nonzero(np.any([covered(picture) for picture in film.frames()], axis=0))
    margins = [
        min(places.min(), side - 1 - places.max()) / side for places, side in zip((columns, rows), size, strict=True)
    ]
    assert 0 < min(margins) < 0.13


def test_a_placed_camera_is_where_it_was_put():
    film = kinora.Film(size=SIZE)
    film.spheres([[3, 2, 1], [-3, -2, -1]], 0.3, ["red", "blue"])
    assert at(film.frame(), 0).tolist() == [255] * 3
    film.camera.place((-6, -4, -2))
    assert at(film.frame(), 0).argmax() == BLUE


@pytest.mark.parametrize(("unit", "shift"), [(1e-10, 0), (1e-3, 0), (1e16, 0), (1, 5e6), (1e-15, 1e-9)])
def test_the_unit_and_the_origin_do_not_matter(unit, shift):
    def picture(unit, shift):
        positions, heat = cloud(1)
        film = kinora.Film(size=SIZE)
        film.spheres(positions[0] * unit + shift, 0.4 * unit, heat[0])
        film.tubes(positions[0, :5] * unit + shift, radius=0.1 * unit)
        film.volume(-distances(0), box=np.array([[0] * 3, [3] * 3]) * unit + shift)
        film.label("A", at=positions[0, 0] * unit + shift)
        return film.frame().pixels.astype(int)

    assert np.abs(picture(unit, shift) - picture(1, 0)).mean() < 0.3


def test_a_colour_bar_has_the_range_of_all_steps_and_room_of_its_own():
    positions, heat = cloud()
    film = kinora.Film(size=(200, 200))
    layer = film.spheres(positions, 0.4, heat)
    picture = film.colorbar(layer, "T (K)").frame()
    assert layer.clim == (heat.min(), heat.max())
    bar = picture.pixels[60:140, 165:195].reshape(80, -1, 4).astype(int)
    assert np.abs(bar[..., :3] - [0x21, 0x91, 0x8C]).max(axis=2).min() < 8
    assert not covered(picture)[:, 158:162].any()


@pytest.mark.parametrize("text", ['"} #error "no', "C:\\new\\table", "$5 to $9", "a\nb", "// Å", r"$\frac{1}{2}$"])
def test_a_label_is_only_drawn(text):
    film = kinora.Film(size=(200, 100)).label(text, size=100, anchor="bottom_left")
    rows, columns = np.nonzero(covered(film.frame()))
    assert rows.min() > 50 and columns.min() < 10


def test_labels_follow_points_and_take_turns():
    film = front(2)
    film.label(["", "x"], at=ROW[::2], offset=(0, 300), size=100, color="red")
    first, last = (covered(film.frame(time)) for time in (0, 2))
    assert np.nonzero(first)[1].max() < 20 and np.nonzero(last)[1].min() > 44 and last.sum() > first.sum()


def test_raw_text_shares_the_datas_coordinates():
    film = front().raw("sphere { Where, 0.5 pigment { rgb x } }", Where=(2, 0, 0))
    assert hues(film.frame()) == [None, None, RED]
    with pytest.raises(kinora.SceneError) as caught:
        film.raw("box { Nope }").frame()
    assert film.text.splitlines()[caught.value.line - 1] == "box { Nope }"


def test_the_background_is_a_colour_or_clear():
    film = kinora.Film(size=SIZE, background="#336699")
    assert film.frame().pixels[0, 0].tolist() == [0x33, 0x66, 0x99, 255]
    assert film.frame(alpha=True).pixels[0, 0, 3] == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("C0", [0x1F, 0x77, 0xB4]),
        ("C9", [0x17, 0xBE, 0xCF]),
        ("tab:orange", [0xFF, 0x7F, 0x0E]),
        ("tab:grey", [0x7F, 0x7F, 0x7F]),
        ("k", [0, 0, 0]),
        ("c", [0, 191, 191]),
    ],
)
def test_matplotlibs_names_are_colours(name, expected):
    assert kinora.Film(size=SIZE, background=name).frame().pixels[0, 0, :3].tolist() == expected


def test_a_clear_background_needs_no_option():
    assert kinora.Film(size=SIZE, background="transparent").frame().pixels[0, 0, 3] == 0
    assert kinora.Film(size=SIZE, background=(1, 0, 0, 0.4)).frame().pixels[0, 0].tolist() == [255, 0, 0, 102]


@pytest.mark.parametrize("color", [[(1, 0, 0, 0.4)] * 3, np.uint8([(255, 0, 0, 102)] * 3), ["#ff000066"] * 3])
def test_the_alpha_of_colours_is_the_opacity(color):
    plain, other = front(), front()
    plain.spheres(ROW, 0.8, "red", opacity=0.2)
    other.spheres(ROW, 0.8, color, opacity=0.5)
    assert np.abs(plain.frame().pixels.astype(int) - other.frame().pixels).max() <= 1
    with pytest.raises(ValueError, match="several alphas"):
        other.spheres(ROW, color=["red", "red", "#ff000066"])


def test_a_changed_colour_map_is_not_taken_for_its_namesake():
    viridis = matplotlib.colormaps["viridis"]
    assert front().spheres(ROW, color=[1, 2, 3], cmap=viridis.reversed()).clim == (1, 3)
    with pytest.raises(ValueError, match="differs from the usual 'viridis'"):
        front().spheres(ROW, color=[1, 2, 3], cmap=viridis.resampled(2))


def test_atoms_are_coloured_by_the_lengths_of_vectors():
    atoms = ase.Atoms("H2", ROW[:2], momenta=[[3, -4, 0], [0, 0, -1]])
    assert kinora.Film.from_ase(atoms, color="momenta").layers[0].clim == (1, 5)


def test_tex_keeps_its_backslashes():
    def shown(film):
        return covered(film.frame(size=(200, 100)))

    def label(text):
        return shown(kinora.Film().label(text, size=200))

    assert np.array_equal(label(r"$5\,m$"), label(r"$5\thinspace m$"))
    assert np.array_equal(label(r'"$\alpha$"'), label('"$\N{GREEK SMALL LETTER ALPHA}$"'))
    cel = "cel { math %s size 300 fill rgb 0 }"
    declared, written = kinora.Film().raw(cel % "Tex", Tex=r"a\;b"), kinora.Film().raw(cel % r'"a\;b"')
    assert np.array_equal(shown(declared), shown(written))


def test_empty_layers_show_nothing():
    film = kinora.Film(size=SIZE)
    film.spheres([], color=[])
    film.tubes(ROW, pairs=[])
    assert not covered(film.frame()).any()


def test_a_saved_film_renders_the_same_from_elsewhere_and_spares_the_data():
    positions, heat = cloud()
    Path("out").mkdir()
    np.savez("out/run.npz", mine=positions)
    film = kinora.Film(2, size=SIZE)
    film.colorbar(film.spheres(positions, 0.4, heat), 'a "b"').camera.orbit(90)
    film.tubes(positions, pairs=[[0, 1]])
    film.raw("spheres { More radius Size }", More=ROW, Size=0.2)
    for _ in range(2):
        film.save(Path("out/run.pov"))
    assert sorted(file.name for file in Path("out").iterdir()) == ["run-2.npz", "run.npz", "run.pov"]
    assert list(np.load("out/run.npz")) == ["mine"]
    assert sum(array.shape == positions.shape for array in np.load("out/run-2.npz").values()) == 1
    command = [sys.executable, "-m", "kinora", "render", "out/run.pov", "--at=0.7", "--size=64x48", "-oa.png"]
    subprocess.run(command, check=True)
    assert np.array_equal(Image.open("a.png").convert("RGBA"), film.frame(0.7))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda film: film.spheres(np.zeros((3, 7))), r"positions has the shape \(3, 7\), but needs \(N, 3\)"),
        (lambda film: film.spheres([[[0, 0, 0]], [[0, 0, 0], [1, 1, 1]]]), "positions is ragged"),
        (lambda film: film.spheres(ROW, [1, 2]), r"radius has the shape \(2,\), but needs \(3,\)"),
        (lambda film: film.spheres(ROW * 1e20), "larger unit"),
        (lambda film: film.spheres(ROW, -1), "radius must be above 0"),
        (lambda film: film.spheres(ROW, 1, np.zeros(5)), r"color has the shape \(5,\)"),
        (lambda film: film.spheres(cloud(3)[0], 1, cloud(2)[1]), "color has 2 steps, but positions has 3"),
        (lambda film: film.spheres(ROW, 1, "rouge"), "'rouge', which is no colour"),
        (lambda film: film.spheres(ROW, 1, [1, 2, 3], cmap='x" #'), "viridis"),
        (lambda film: film.spheres(ROW, material="wood"), "material must be"),
        (lambda film: film.mesh(ROW, [[1, 2, 3]]), "faces has the index 3, but there are 3 points"),
        (lambda film: film.contour(np.zeros((4, 4)), 1), "values has the shape"),
        (lambda film: film.colorbar(film.spheres(ROW)), "no colour map"),
        (lambda film: film.save("a.gif"), "render"),
    ],
)
def test_mistakes_name_the_argument(call, message):
    with pytest.raises(ValueError, match=message):
        call(kinora.Film())


def test_nan_is_found_in_its_step():
    positions, _ = cloud()
    positions[2, 5, 1] = np.nan
    film = kinora.Film()
    film.spheres(positions)
    with pytest.raises(kinora.SceneError, match=r"Positions` has NaN at \[5\]\[1\] in step 2"):
        film.check()


def test_a_scene_reads_declared_arrays_as_they_are_now(capsys):
    heat = np.arange(12.0).reshape(2, 6)
    scene = kinora.Scene(text="#declare Now = data { Heat step 0.5 }; #debug str(Now[1], 0, 0)", declare={"Heat": heat})
    scene.check()
    heat *= 2
    scene.check()
    assert capsys.readouterr().err == "48"


def test_bonds_are_those_that_ase_finds():
    atoms = ase.Atoms("C150H150", np.random.default_rng(0).uniform(-6, 6, (300, 3)))
    radii = ase.neighborlist.natural_cutoffs(atoms)
    found, count = lend(atoms.positions[None], "positions").bonds([radii])
    expected = {
        pair for pair in zip(*ase.neighborlist.neighbor_list("ij", atoms, radii), strict=True) if pair[0] < pair[1]
    }
    assert count == len(expected) > 100
    assert {tuple(pair) for pair in np.frombuffer(found, np.uint32).reshape(-1, 2)} == expected


def test_ase_atoms_have_their_colours_and_bonds_break():
    images = [ase.Atoms("NO", [[-gap, 0, 0], [gap, 0, 0]]) for gap in (0.7, 2)]
    film = kinora.Film.from_ase(images, size=SIZE)
    film.camera = front().camera
    bonded, apart = film.frames()
    assert hues(bonded, (-0.7, -0.2, 0.1, 0.7)) == [BLUE, BLUE, RED, RED]
    assert hues(apart) == [BLUE, None, RED]


def test_bonds_go_by_the_elements_of_each_step():
    images = [ase.Atoms(elements, [[-0.7, 0, 0], [0.7, 0, 0]]) for elements in ("HH", "NO")]
    film = kinora.Film.from_ase(images, size=SIZE)
    film.camera = front().camera
    apart, bonded = film.frames()
    assert hues(apart, (-0.2, 0.1)) == [None, None]
    assert hues(bonded, (-0.2, 0.1)) == [BLUE, RED]


def test_an_ase_crystal_has_its_cell_and_values():
    crystal = ase.build.bulk("Cu") * 2
    crystal.set_initial_charges(np.arange(8))
    film = kinora.Film.from_ase(crystal, color="initial_charges", size=SIZE)
    assert [layer.clim for layer in film.layers] == [(0, 7), None]
    assert covered(film.frame()).mean() > 0.05
