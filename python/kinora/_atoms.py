"""ASE's atoms as the layers of a film."""

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import lend
from ._colors import Limits

if TYPE_CHECKING:
    from ase import Atoms

    from ._film import Film

# Atoms are bonded if they are nearer than this many times the sum of their covalent radii.
_BOND_TOLERANCE = 1.2
_BOND_RADIUS = 0.13

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_EDGES = np.array([(one, one | axis) for one in range(8) for axis in (1, 2, 4) if not one & axis])


def add_atoms(
    film: "Film",
    images: "Atoms | Iterable[Atoms]",
    radius: ArrayLike | None,
    color: ArrayLike | None,
    cmap: str,
    clim: Limits | None,
    bonds: bool | None,
    cell: bool,
) -> None:
    """See `Film.from_ase`."""
    from ase import Atoms
    from ase.data import covalent_radii
    from ase.data.colors import jmol_colors

    steps = [images] if isinstance(images, Atoms) else list(images)
    if not steps or not all(isinstance(atoms, Atoms) for atoms in steps):
        raise TypeError('from_ase() takes Atoms or a sequence of them, such as ase.io.read("run.traj", ":") gives')
    first = steps[0]
    for index, atoms in enumerate(steps):
        if len(atoms) != len(first):
            raise ValueError(f"image {index} has {len(atoms)} atoms, but the first has {len(first)}")

    def over_time(arrays: list[ArrayLike]) -> np.ndarray:
        return np.array(arrays if len(steps) > 1 else arrays[0])

    positions = over_time([atoms.positions for atoms in steps])
    is_mixing = any((atoms.numbers != first.numbers).any() for atoms in steps)
    numbers = over_time([atoms.numbers for atoms in steps]) if is_mixing else first.numbers
    if color is None:
        # ASE's table of colours ends before its list of elements does.
        color = jmol_colors[np.minimum(numbers, len(jmol_colors) - 1)]
    elif isinstance(color, str) and color in first.arrays:
        values = over_time([atoms.arrays[color] for atoms in steps])
        is_vectors = first.arrays[color].ndim == 2 and not color.lower().startswith(("colo", "rgb"))
        color = np.linalg.norm(values, axis=-1) if is_vectors else values
    bonds = not first.pbc.any() if bonds is None else bonds
    if radius is None:
        radius = 0.17 + 0.3 * covalent_radii[numbers] if bonds else covalent_radii[numbers]

    # An atom that leaves a slanted cell comes back at a place that no period along the axes gives.
    lengths = np.abs(np.diag(first.cell.array))
    is_upright = bool(np.allclose(np.abs(first.cell.array), np.diag(lengths)))
    period = lengths * first.pbc if first.pbc.any() and is_upright and len(steps) > 1 else None
    blend = is_upright or not first.pbc.any()
    film.spheres(positions, radius, color, cmap=cmap, clim=clim, period=period, blend=blend)
    if bonds:
        reach = np.atleast_2d(_BOND_TOLERANCE * covalent_radii[numbers]).tolist()
        found, count = lend(positions.reshape(len(steps), len(first), 3), "positions").bonds(reach)
        pairs = np.frombuffer(found, np.uint32).reshape(*positions.shape[:-2], count, 2)
        if count:
            thickness = min(_BOND_RADIUS, 0.6 * float(np.min(radius)))
            film.tubes(
                positions, pairs=pairs, radius=thickness, color=color, cmap=cmap, clim=clim, period=period, blend=blend
            )
    if cell and first.cell.any():
        corners = over_time([_CORNERS @ atoms.cell.array + atoms.get_celldisp().ravel() for atoms in steps])
        thickness = 0.0025 * first.cell.lengths().max()
        film.tubes(corners, pairs=_EDGES, radius=thickness, color="gray", material="matte")
