// Named numbers: e, vectors, map and fog types, indices of refraction, dispersions and scattering types.
#ifndef (Consts_Inc_Temp)
#declare Consts_Inc_Temp = version;
#version 3.5;

#declare e = exp(1);
#declare o = <0, 0, 0>;
#declare xy = <1, 1, 0>;
#declare yz = <0, 1, 1>;
#declare xz = <1, 0, 1>;

#declare Plane_Map = 0;
#declare Sphere_Map = 1;
#declare Cylinder_Map = 2;
#declare Torus_Map = 5;

#declare Bi = 2;
#declare Norm = 4;

#declare Uniform_Fog = 1;
#declare Ground_Fog = 2;

#declare Hex_Blur1 = 7;
#declare Hex_Blur2 = 19;
#declare Hex_Blur3 = 37;

#declare Air_Ior = 1.000292;
#declare Amethyst_Ior = 1.550;
#declare Apatite_Ior = 1.635;
#declare Aquamarine_Ior = 1.575;
#declare Beryl_Ior = 1.575;
#declare Citrine_Ior = 1.550;
#declare Crown_Glass_Ior = 1.51;
#declare Corundum_Ior = 1.765;
#declare Diamond_Ior = 2.47;
#declare Emerald_Ior = 1.575;
#declare Flint_Glass_Ior = 1.71;
#declare Flint_Glass_Heavy_Ior = 1.8;
#declare Flint_Glass_Medium_Ior = 1.63;
#declare Flint_Glass_Light_Ior = 1.6;
#declare Fluorite_Ior = 1.434;
#declare Gypsum_Ior = 1.525;
#declare Ice_Ior = 1.31;
#declare Plexiglas_Ior = 1.5;
#declare Quartz_Ior = 1.550;
#declare Quartz_Glass_Ior = 1.458;
#declare Ruby_Ior = 1.765;
#declare Salt_Ior = 1.544;
#declare Sapphire_Ior = 1.765;
#declare Topaz_Ior = 1.620;
#declare Tourmaline_Ior = 1.650;
#declare Water_Ior = 1.33;

#declare Quartz_Glass_Dispersion = 1.012;
#declare Water_Dispersion = 1.007;
#declare Diamond_Dispersion = 1.035;
#declare Sapphire_Dispersion = 1.015;

#declare ISOTROPIC_SCATTERING = 1;
#declare MIE_HAZY_SCATTERING = 2;
#declare MIE_MURKY_SCATTERING = 3;
#declare RAYLEIGH_SCATTERING = 4;
#declare HENYEY_GREENSTEIN_SCATTERING = 5;

#version Consts_Inc_Temp;
#end
