"""A front of heat melts a grain of copper. Run this to make melting.gif."""

import numpy as np

import kinora

# A ball of about 2,000 atoms on a face-centred lattice, in ångströms.
grid = np.indices((21, 21, 21)).reshape(3, -1).T - 10
sites = 1.8 * grid[(grid.sum(axis=1) % 2 == 0) & (np.linalg.norm(grid, axis=1) < 9.9)]

# In 30 steps the front crosses it, and atoms wander the further the hotter they are.
front = np.linspace(22, -14, 30)[:, None]
heat = 300 + 1200 / (1 + np.exp((front - sites[:, 0]) / 4))
kicks = np.random.default_rng(0).normal(size=(*heat.shape, 3)) * ((heat[..., None] - 300) / 1200) ** 3
positions = sites + 0.22 * kicks.cumsum(axis=0)

film = kinora.Film(duration=3)
atoms = film.spheres(positions, radius=1.2, color=heat, cmap="plasma", clim=(300, 1500))
film.camera.fit().view(azimuth=-10).orbit(40)
film.colorbar(atoms, "T (K)")
film.render("melting.gif", size=(480, 320))
