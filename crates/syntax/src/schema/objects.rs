//! Objects, lights, and the modifiers that they share.

use super::data::{CONTOUR, SPHERES, TRIANGLES, TUBES};
use super::drawings::{EXTRUDE, INBETWEEN};
use super::models::MODEL;
use super::patterns::IMAGE_SOURCE;
use super::rigs::{FOLLOW, SKIN};
use super::surfaces::BSPLINE;
use super::textures::{INTERIOR, MATERIAL, TEXTURE, TEXTURE_PARTS};
use super::{BlockSpec, COUNT, OPTIONAL_FLOAT, Place, Value::*, WHOLE, Word};

blocks! {
    /// The words that start an object.
    pub OBJECTS "" [] {
        Bare "object" [Declared("object")] "A copy of a declared object.";
        "object" [Block(&OBJECT)] "A copy of an object, with further modifiers.";
        "union" [Block(&UNION)] "Several objects as one.";
        "merge" [Block(&MERGE)] "Several objects as one, without the surfaces inside it.";
        "intersection" [Block(&INTERSECTION)] "What lies inside all of several objects.";
        "difference" [Block(&DIFFERENCE)] "The first object with the others cut out of it.";
        "composite" [Block(&COMPOSITE)] "The old word for union.";
        "light_group" [Block(&LIGHT_GROUP)] "Objects with lights that shine only on them.";
        "light_source" [Block(&LIGHT_SOURCE)] "A light.";
        "sphere" [Block(&SPHERE)] "A ball.";
        "box" [Block(&BOX)] "A box along the axes.";
        "cylinder" [Block(&CYLINDER)] "A round bar between two points.";
        "cone" [Block(&CONE)] "A round bar with a radius at each end.";
        "torus" [Block(&TORUS)] "A ring around the y axis.";
        "plane" [Block(&PLANE)] "Half of space, with a flat face.";
        "disc" [Block(&DISC)] "A flat circle, with or without a hole.";
        "triangle" [Block(&TRIANGLE)] "A flat triangle.";
        "smooth_triangle" [Block(&SMOOTH_TRIANGLE)] "A triangle that is shaded as if it were curved.";
        "polygon" [Block(&POLYGON)] "A flat shape with straight edges.";
        "mesh" [Block(&MESH)] "Many triangles, each written out.";
        "mesh2" [Block(&MESH2)] "Many triangles, as indices into lists of vertices.";
        "bicubic_patch" [Block(&BICUBIC_PATCH)] "A Bézier surface with 16 control points.";
        "height_field" [Block(&HEIGHT_FIELD)] "Terrain in the unit cube, with heights from an image.";
        "text" [Block(&TEXT)] "Solid letters from a font.";
        "blob" [Block(&BLOB)] "Spheres and cylinders that flow together.";
        "lathe" [Block(&LATHE)] "A curve that is spun around the y axis.";
        "sor" [Block(&SOR)] "A surface of revolution, with a radius for each height.";
        "prism" [Block(&PRISM)] "A closed curve that is swept along y.";
        "sphere_sweep" [Block(&SPHERE_SWEEP)] "The trail of a ball that moves and changes size.";
        "superellipsoid" [Block(&SUPERELLIPSOID)] "A box or cylinder with rounded edges.";
        "ovus" [Block(&OVUS)] "An egg.";
        "lemon" [Block(&LEMON)] "A barrel whose sides are arcs.";
        "quadric" [Block(&QUADRIC)] "A surface of the second degree.";
        "cubic" [Block(&CUBIC)] "A surface of the third degree.";
        "quartic" [Block(&QUARTIC)] "A surface of the fourth degree.";
        "poly" [Block(&POLY)] "A surface of any degree, from all its coefficients.";
        "polynomial" [Block(&POLYNOMIAL)] "A surface of any degree, from its terms.";
        "isosurface" [Block(&ISOSURFACE)] "The surface where a function has a given value.";
        "parametric" [Block(&PARAMETRIC)] "A surface whose x, y and z are functions of u and v.";
        "julia_fractal" [Block(&JULIA_FRACTAL)] "A slice of a four-dimensional Julia set.";
        "bspline" [Block(&BSPLINE)] "A smooth surface that follows a net of control points.";
        "model" [Block(&MODEL)] "A model from an OBJ, STL, PLY, glTF or GLB file.";
        "spheres" [Block(&SPHERES)] "A ball at each point of an array.";
        "tubes" [Block(&TUBES)] "Round bars between the points of arrays.";
        "triangles" [Block(&TRIANGLES)] "A mesh from arrays of vertices and faces.";
        "contour" [Block(&CONTOUR)] "The surface where a volume of data has a given value.";
        "skin" [Block(&SKIN)] "A mesh or surface that bends with a rig.";
        "extrude" [Block(&EXTRUDE)] "A drawing that is given depth.";
        "inbetween" [Block(&INBETWEEN)] "A blend of two surfaces, drawings or poses.";
    }

    /// The words that move, turn and scale.
    pub TRANSFORMS "" [] {
        "translate" [Vector] "Moves by a vector.";
        "rotate" [Vector] "Turns about x, then y, then z, in degrees.";
        "scale" [Vector] "Stretches along each axis, from the origin.";
        "matrix" [Coefficients] "Transforms by twelve numbers: three rows for the axes and one for the offset.";
        "transform" [Either(&[&[Declared("transform")], &[Block(&TRANSFORM)]])] "Applies several transforms as one.";
    }

    pub(super) TRANSFORM "transform" [TRANSFORMS, FOLLOW] {
        Bare "transform" [Declared("transform")] "Applies a declared transform.";
        "inverse" [] "Makes the whole block undo what it says.";
    }

    /// The words that every object takes after its own.
    pub OBJECT_MODIFIERS "" [TEXTURE_PARTS, TRANSFORMS, FOLLOW] {
        "texture" [Block(&TEXTURE)] "A layer of the surface, over those before it.";
        "interior_texture" [Block(&TEXTURE)] "A layer of the surface's inner side.";
        "material" [Block(&MATERIAL)] "A texture and an interior together.";
        "interior" [Block(&INTERIOR)] "What light meets inside the object.";
        "no_shadow" [Switch] "Casts no shadow.";
        "no_image" [Switch] "Is not seen directly by the camera.";
        "no_reflection" [Switch] "Is not seen in mirrors.";
        "no_radiosity" [Switch] "Neither gives nor blocks bounced light.";
        "inverse" [Switch] "Swaps the inside and the outside.";
        "hollow" [Switch] "Lets fog and media fill the inside.";
        "double_illuminate" [Switch] "Lights each side of the surface from both sides.";
        "uv_mapping" [Switch] "Lays the texture on by the surface's own coordinates.";
        "cutaway_textures" [Switch] "Gives a cut face the texture of what was cut.";
        "split_union" [Switch] "Whether photons are aimed at each part of a union separately.";
        "sturm" [Switch] "Chooses POV-Ray's slower solver, and has no effect here.";
        "hierarchy" [Switch] "Chooses POV-Ray's inner bounding, and has no effect here.";
        "clipped_by" [Block(&CLIPPED_BY)] "Keeps only the surface that lies inside other objects.";
        "bounded_by" [Block(&BOUNDED_BY)] "Promises that the object lies inside simpler ones.";
        "photons" [Block(&OBJECT_PHOTONS)] "What the object or light does with photons.";
        "radiosity" [Block(&OBJECT_RADIOSITY)] "POV-Ray's sampling of the object, which has no effect here.";
    }

    CLIPPED_BY "clipped_by" [OBJECTS, TRANSFORMS] {
        "bounded_by" [] "Clips with the bounding objects.";
    }

    BOUNDED_BY "bounded_by" [OBJECTS, TRANSFORMS] {
        "clipped_by" [] "Bounds with the clipping objects.";
    }

    OBJECT_PHOTONS "photons" [] {
        "target" [OPTIONAL_FLOAT] "Has photons shot at the object, with a factor for their spacing.";
        "refraction" [Switch] "Whether photons are refracted.";
        "reflection" [Switch] "Whether photons are reflected.";
        "collect" [Switch] "Whether photons light the object.";
        "pass_through" [Switch] "Lets photons through on their way to a target.";
        "area_light" [Switch] "Shoots a light's photons from all of its area.";
    }

    pub(super) OBJECT_RADIOSITY "radiosity" [] {
        "importance" [Float] "The share of POV-Ray's rays that the object needs, which has no effect here.";
    }

    OBJECT "object" [OBJECTS, OBJECT_MODIFIERS] {}
    UNION "union" [OBJECTS, OBJECT_MODIFIERS] {}
    MERGE "merge" [OBJECTS, OBJECT_MODIFIERS] {}
    INTERSECTION "intersection" [OBJECTS, OBJECT_MODIFIERS] {}
    DIFFERENCE "difference" [OBJECTS, OBJECT_MODIFIERS] {}
    COMPOSITE "composite" [OBJECTS, OBJECT_MODIFIERS] {}
    LOOKS_LIKE "looks_like" [OBJECTS, OBJECT_MODIFIERS] {}
    PROJECTED_THROUGH "projected_through" [OBJECTS, OBJECT_MODIFIERS] {}

    LIGHT_GROUP "light_group" [OBJECTS, OBJECT_MODIFIERS] {
        "global_lights" [Switch] "Lets the scene's other lights shine on the group too.";
    }

    LIGHT_SOURCE "light_source" [OBJECT_MODIFIERS] {
        Argument "location" [Vector] "Where the light is.";
        Argument "colour" [Colour] "The light's colour and brightness.";
        "spotlight" [] "Shines in a cone.";
        "cylinder" [] "Shines in a beam of even width.";
        "shadowless" [] "Casts no shadows and makes no highlights.";
        "parallel" [Switch] "Shines with parallel rays, as the sun does.";
        "point_at" [Vector] "The point that the beam is aimed at.";
        "radius" [Float] "The half-angle of the fully lit core in degrees, or a cylinder's radius.";
        "falloff" [Float] "The half-angle at which the beam ends in degrees, or a cylinder's outer radius.";
        "tightness" [Float] "How quickly the beam dims away from its middle.";
        "area_light" [Vector, Vector, COUNT, COUNT] "Softens shadows with a grid of lights: its two sides, and their counts.";
        "adaptive" [WHOLE] "How finely the grid is always sampled before it is refined.";
        "jitter" [Switch] "Moves the grid's lights at random, which hides bands.";
        "circular" [Switch] "Makes the grid a disc.";
        "orient" [Switch] "Turns the grid towards each point, as if it were a ball.";
        "area_illumination" [Switch] "Uses the grid for shading as well as for shadows.";
        "fade_distance" [Float] "The distance at which the light has its stated brightness.";
        "fade_power" [Float] "The power by which the light fades: 2 is physically right.";
        "media_attenuation" [Switch] "Whether fog and media dim the light.";
        "media_interaction" [Switch] "Whether the light shines on media.";
        "looks_like" [Block(&LOOKS_LIKE)] "An object that is seen at the light, and casts no shadow.";
        "projected_through" [Block(&PROJECTED_THROUGH)] "Lets the light shine only through an object.";
    }

    SPHERE "sphere" [OBJECT_MODIFIERS] {
        Argument "centre" [Vector] "The middle of the ball.";
        Argument "radius" [Float] "The ball's radius.";
    }

    BOX "box" [OBJECT_MODIFIERS] {
        Argument "corner" [Vector] "One corner.";
        Argument "opposite corner" [Vector] "The corner across from the first.";
    }

    OPEN "" [] {
        "open" [Switch] "Leaves the ends uncovered.";
    }

    CYLINDER "cylinder" [OPEN, OBJECT_MODIFIERS] {
        Argument "base" [Vector] "The middle of one end.";
        Argument "cap" [Vector] "The middle of the other end.";
        Argument "radius" [Float] "The bar's radius.";
    }

    CONE_ENDS "" [] {
        Argument "base" [Vector] "The middle of one end.";
        Argument "base radius" [Float] "The radius at that end.";
        Argument "cap" [Vector] "The middle of the other end.";
        Argument "cap radius" [Float] "The radius at that end.";
    }

    CONE "cone" [CONE_ENDS, OPEN, OBJECT_MODIFIERS] {}

    LEMON_ARC "" [] {
        Argument "arc radius" [Float] "The radius of the arc that forms the side.";
    }

    LEMON "lemon" [CONE_ENDS, LEMON_ARC, OPEN, OBJECT_MODIFIERS] {}

    TORUS "torus" [OBJECT_MODIFIERS] {
        Argument "major radius" [Float] "The radius of the ring.";
        Argument "minor radius" [Float] "The radius of the tube.";
        "difference" [Switch] "Where the tube overlaps itself, makes the overlap a hollow.";
        "intersection" [Switch] "Where the tube overlaps itself, keeps only the overlap.";
        "merge" [Switch] "Where the tube overlaps itself, drops the inner surface.";
        "union" [Switch] "Where the tube overlaps itself, keeps the inner surface in a solid whole.";
    }

    OVUS "ovus" [OBJECT_MODIFIERS] {
        Argument "bottom radius" [Float] "The radius of the lower ball.";
        Argument "top radius" [Float] "The radius of the upper ball.";
        "distance" [Float] "The distance between the balls' centres.";
        "radius" [Float] "The radius of the arc that joins the balls.";
        "precision" [Float] "Steers POV-Ray's solver, and has no effect here.";
    }

    SUPERELLIPSOID "superellipsoid" [OBJECT_MODIFIERS] {
        Argument "roundness" [Uv] "The roundness around z and along it: near 0 is square, and 1 is round.";
    }

    PLANE "plane" [OBJECT_MODIFIERS] {
        Argument "normal" [Vector] "The direction that the face looks in.";
        Argument "distance" [Float] "How far the face lies from the origin, along the normal.";
    }

    DISC "disc" [OBJECT_MODIFIERS] {
        Argument "centre" [Vector] "The middle of the disc.";
        Argument "normal" [Vector] "The direction that the disc faces.";
        Argument "radius" [Float] "The outer radius.";
        Argument "hole radius" [OPTIONAL_FLOAT] "The radius of the hole.";
    }

    CORNERS "" [] {
        Argument "corners" [Vector, Vector, Vector] "The three corners.";
    }

    CORNERS_AND_NORMALS "" [] {
        Argument "corners" [Vector, Vector, Vector, Vector, Vector, Vector] "Each corner, followed by the normal there.";
    }

    TRIANGLE "triangle" [CORNERS, OBJECT_MODIFIERS] {}
    SMOOTH_TRIANGLE "smooth_triangle" [CORNERS_AND_NORMALS, OBJECT_MODIFIERS] {}

    POLYGON "polygon" [OBJECT_MODIFIERS] {
        Argument "points" [COUNT, Repeated(&[Vector])] "The number of points, and the points. A repeated one closes a loop.";
    }

    MESH_OPTIONS "" [] {
        "inside_vector" [Vector] "Makes a closed mesh solid, by counting crossings in this direction.";
    }

    MESH "mesh" [MESH_OPTIONS, OBJECT_MODIFIERS] {
        "triangle" [Block(&MESH_TRIANGLE)] "A flat face.";
        "smooth_triangle" [Block(&MESH_SMOOTH_TRIANGLE)] "A face with a normal at each corner.";
    }

    FACE_ITEMS "" [] {
        "uv_vectors" [Uv, Uv, Uv] "The texture coordinates of the corners.";
        "texture" [Block(&TEXTURE)] "The face's own texture.";
        "texture_list" [List(&[Declared("texture"), Declared("texture"), Declared("texture")])]
            "A texture for each corner, to be blended across the face.";
    }

    MESH_TRIANGLE "triangle" [CORNERS, FACE_ITEMS] {}
    MESH_SMOOTH_TRIANGLE "smooth_triangle" [CORNERS_AND_NORMALS, FACE_ITEMS] {}

    MESH2 "mesh2" [MESH_OPTIONS, OBJECT_MODIFIERS] {
        "vertex_vectors" [List(&[COUNT, Repeated(&[Vector])])] "The number of vertices, and their positions.";
        "normal_vectors" [List(&[COUNT, Repeated(&[Vector])])] "The number of normals, and the normals.";
        "uv_vectors" [List(&[COUNT, Repeated(&[Uv])])] "The number of texture coordinates, and those.";
        "texture_list" [List(&[COUNT, Repeated(&[Choice(&["texture"]), Block(&TEXTURE)])])]
            "The number of textures, and the textures.";
        "face_indices" [List(&[COUNT, Repeated(&[Vector, Optional(&[WHOLE]), Optional(&[WHOLE, WHOLE])])])]
            "The number of faces, and each one's vertices and textures by index.";
        "normal_indices" [List(&[COUNT, Repeated(&[Vector])])] "The number of faces, and each one's normals by index.";
        "uv_indices" [List(&[COUNT, Repeated(&[Vector])])] "The number of faces, and each one's coordinates by index.";
    }

    pub(super) MESH_CAMERA "mesh_camera" [] {
        Argument "rays" [COUNT] "How many rays make a pixel.";
        Argument "distribution" [Integer(0, 3)] "How the faces are assigned to pixels.";
        Argument "reach" [OPTIONAL_FLOAT] "The farthest that a ray goes, or 0 for no limit.";
        Argument "meshes" [Repeated(&[Object])] "The meshes that the rays leave.";
        "smooth" [] "Aims the rays along the blended normals.";
    }

    BICUBIC_PATCH "bicubic_patch" [OBJECT_MODIFIERS] {
        Leading "type" [Integer(0, 1)] "How POV-Ray stores the triangles, which has no effect here.";
        Leading "flatness" [Float] "Pieces that are flatter than this are not divided further.";
        Leading "u_steps" [WHOLE] "How many times the patch is halved in u.";
        Leading "v_steps" [WHOLE] "How many times the patch is halved in v.";
        Leading "uv_vectors" [Uv, Uv, Uv, Uv] "The texture coordinates of the corners.";
        Leading "accuracy" [Float] "Steers POV-Ray's solver, and has no effect here.";
        Argument "points" [Repeated(&[Vector])] "The 16 control points, row by row.";
    }

    HEIGHT_FIELD "height_field" [IMAGE_SOURCE, OBJECT_MODIFIERS] {
        "smooth" [Switch] "Shades the terrain as if it were curved.";
        "water_level" [Float] "Leaves out what is lower than this.";
    }

    TEXT "text" [OBJECT_MODIFIERS] {
        Argument "font" [Either(&[&[Choice(&["internal"]), WHOLE], &[Optional(&[Choice(&["ttf"])]), File(&["ttf"])]])]
            "The font's file, or the number of a built-in one.";
        Argument "character map" [Optional(&[Choice(&["cmap"]), Block(&CMAP)])] "Which of the font's maps to use.";
        Argument "string" [Text] "The letters.";
        Argument "thickness" [Float] "The letters' depth along z.";
        Argument "offset" [Vector] "Extra space after each letter.";
    }

    CMAP "cmap" [] {
        Argument "platform" [WHOLE] "The map's platform number.";
        Argument "encoding" [WHOLE] "The map's encoding number.";
        "charset" [Either(&[&[Choice(&["utf8", "ascii"])], &[WHOLE]])] "The character set or code page that the map uses.";
    }

    BLOB "blob" [OBJECT_MODIFIERS] {
        "threshold" [Float] "The strength of the field at the surface.";
        "sphere" [Block(&BLOB_SPHERE)] "A field around a point.";
        "cylinder" [Block(&BLOB_CYLINDER)] "A field around a line.";
        "component" [Float, Float, Vector] "The old form of a sphere: its strength, radius and centre.";
    }

    BLOB_COMPONENT "" [TEXTURE_PARTS, TRANSFORMS] {
        Argument "radius" [Float] "The distance at which the field ends.";
        Argument "strength" [Optional(&[Choice(&["strength"])]), Float] "The field at the middle. A negative one makes a dent.";
        "texture" [Block(&TEXTURE)] "The component's own texture.";
    }

    BLOB_SPHERE "sphere" [BLOB_COMPONENT] {
        Argument "centre" [Vector] "The middle of the field.";
    }

    BLOB_CYLINDER "cylinder" [BLOB_COMPONENT] {
        Argument "base" [Vector] "One end of the line.";
        Argument "cap" [Vector] "The other end of the line.";
    }

    /// The evaluator reads all of these before any of the three shapes, and the shape refuses those that it cannot use.
    CURVE_KINDS "" [] {
        Leading "linear_spline" [] "Joins the points with straight lines.";
        Leading "quadratic_spline" [] "Joins the points with parabolas, using the first only for direction.";
        Leading "cubic_spline" [] "Joins the points smoothly, using the first and last only for direction.";
        Leading "bezier_spline" [] "Takes the points in fours, as Bézier curves.";
        Leading "b_spline" [] "Passes smoothly near the points of a sphere_sweep.";
        Leading "linear_sweep" [] "Keeps a prism's section the same all along.";
        Leading "conic_sweep" [] "Scales a prism's section by its height.";
    }

    LATHE "lathe" [CURVE_KINDS, OBJECT_MODIFIERS] {
        Argument "points" [COUNT, Repeated(&[Uv])] "The number of points, and each one's radius and height.";
    }

    SOR "sor" [OPEN, OBJECT_MODIFIERS] {
        Argument "points" [COUNT, Repeated(&[Uv])] "The number of points, and each one's radius and rising height.";
    }

    PRISM "prism" [CURVE_KINDS, OPEN, OBJECT_MODIFIERS] {
        Argument "bottom" [Float] "The height at which the sweep starts.";
        Argument "top" [Float] "The height at which the sweep ends.";
        Argument "points" [COUNT, Repeated(&[Uv])] "The number of points, and each one's x and z.";
    }

    SPHERE_SWEEP "sphere_sweep" [CURVE_KINDS, OBJECT_MODIFIERS] {
        Argument "spheres" [COUNT, Repeated(&[Vector, Float])] "The number of spheres, and each one's centre and radius.";
        "tolerance" [Float] "Hits that are nearer than this to a ray's start are ignored.";
    }

    QUADRIC "quadric" [OBJECT_MODIFIERS] {
        Argument "squares" [Vector] "The coefficients of x², y² and z².";
        Argument "products" [Vector] "The coefficients of xy, xz and yz.";
        Argument "linear terms" [Vector] "The coefficients of x, y and z.";
        Argument "constant" [Float] "The constant term.";
    }

    CUBIC "cubic" [OBJECT_MODIFIERS] {
        Argument "coefficients" [Coefficients] "The 20 coefficients, from x³ down to the constant.";
    }

    QUARTIC "quartic" [OBJECT_MODIFIERS] {
        Argument "coefficients" [Coefficients] "The 35 coefficients, from x⁴ down to the constant.";
    }

    POLY "poly" [OBJECT_MODIFIERS] {
        Argument "degree" [Integer(2, 35)] "The highest power.";
        Argument "coefficients" [Coefficients] "All the coefficients, from the highest power of x down to the constant.";
    }

    POLYNOMIAL "polynomial" [OBJECT_MODIFIERS] {
        Argument "degree" [Integer(2, 35)] "The highest power.";
        "xyz" [Parenthesised(&[WHOLE, WHOLE, WHOLE]), Colon, Float] "A term: its powers of x, y and z, and its coefficient.";
    }

    ISOSURFACE "isosurface" [OBJECT_MODIFIERS] {
        Argument "function" [Function] "The function, which is below the threshold inside the object.";
        "contained_by" [Block(&CONTAINED_BY)] "The box or sphere in which the surface is sought.";
        "threshold" [Float] "The function's value at the surface.";
        "accuracy" [Float] "How closely a hit is found along its ray.";
        "max_gradient" [Float] "The function's steepest slope.";
        "evaluate" [Float, Float, Float] "The least slope to assume, and two numbers that steer POV-Ray's guesses.";
        "open" [] "Leaves out the faces where the container cuts the object.";
        "max_trace" [Integer(1, 10)] "How many hits along a ray are found, for use in CSG.";
        "all_intersections" [] "Finds as many hits along a ray as max_trace allows.";
        "polarity" [OPTIONAL_FLOAT] "If above 0, puts the inside where the function is above the threshold.";
    }

    PARAMETRIC "parametric" [OBJECT_MODIFIERS] {
        Argument "functions" [Function, Function, Function] "The functions for x, y and z.";
        Argument "range" [Uv, Uv] "The first and the last values of u and v.";
        "contained_by" [Block(&CONTAINED_BY)] "The box or sphere in which the surface is sought.";
        "accuracy" [Float] "How closely a hit is found.";
        "max_gradient" [Float] "Steers POV-Ray's search, and has no effect here.";
        "precompute" [WHOLE, Repeated(&[Choice(&["x", "y", "z"])])] "Steers POV-Ray's search, and has no effect here.";
    }

    CONTAINED_BY "contained_by" [] {
        "box" [List(&[Vector, Vector])] "A box, by two opposite corners.";
        "sphere" [List(&[Vector, Float])] "A sphere, by its centre and radius.";
    }

    JULIA_FRACTAL "julia_fractal" [OBJECT_MODIFIERS] {
        Argument "parameter" [Vector4] "The constant that is added in each iteration.";
        "quaternion" [] "Iterates with quaternions, which allow only sqr and cube.";
        "hypercomplex" [] "Iterates with hypercomplex numbers.";
        "max_iteration" [Integer(1, 100_000)] "How many iterations decide whether a point is inside.";
        "precision" [Float] "How finely the surface is sought.";
        "slice" [Vector4, Float] "The normal and distance of the three-dimensional slice.";
        "sqr" [] "Iterates the square.";
        "cube" [] "Iterates the cube.";
        "reciprocal" after ["hypercomplex"] [] "Iterates the reciprocal.";
        "pwr" after ["hypercomplex"] [Parenthesised(&[Float, Float])] "Iterates a complex power.";
        "exp" after ["hypercomplex"] [] "Iterates the exponential.";
        "ln" after ["hypercomplex"] [] "Iterates the natural logarithm.";
        "sin" after ["hypercomplex"] [] "Iterates the sine.";
        "cos" after ["hypercomplex"] [] "Iterates the cosine.";
        "tan" after ["hypercomplex"] [] "Iterates the tangent.";
        "asin" after ["hypercomplex"] [] "Iterates the inverse sine.";
        "acos" after ["hypercomplex"] [] "Iterates the inverse cosine.";
        "atan" after ["hypercomplex"] [] "Iterates the inverse tangent.";
        "sinh" after ["hypercomplex"] [] "Iterates the hyperbolic sine.";
        "cosh" after ["hypercomplex"] [] "Iterates the hyperbolic cosine.";
        "tanh" after ["hypercomplex"] [] "Iterates the hyperbolic tangent.";
        "asinh" after ["hypercomplex"] [] "Iterates the inverse hyperbolic sine.";
        "acosh" after ["hypercomplex"] [] "Iterates the inverse hyperbolic cosine.";
        "atanh" after ["hypercomplex"] [] "Iterates the inverse hyperbolic tangent.";
    }
}
