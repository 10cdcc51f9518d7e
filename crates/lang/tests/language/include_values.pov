// Prints what the standard include files give, one line for each name.
#version 3.7;
global_settings { assumed_gamma 1 }
#include "colors.inc"
#include "rand.inc"
#include "strings.inc"
#include "transforms.inc"

#macro Show(Name, Value) #debug concat(Name, " ", vstr(5, Value, " ", 0, 5), "\n") #end
#macro Show_Moved(Name, Move) Show(Name, vtransform(<1, 10, 100>, Move)) #end

#declare Colours = array[8] {
  rgb 0, rgb 1, rgb 0.4, rgbft <0.9, 0.2, 0.4, 0.1, 0.3>, rgb <0.1, 0.7, 0.3>, rgb <0.2, 0.3, 0.8>, rgb x + y, rgb x + z
}
#for (I, 0, 7)
  Show("CRGB2HSL", CRGB2HSL(Colours[I]))
  Show("CRGB2HSV", CRGB2HSV(Colours[I]))
  Show("CHSL2RGB", CHSL2RGB(<I * 70 - 50, 0.6, I / 7>))
  Show("CHSV2RGB", CHSV2RGB(<I * 70 - 50, 0.6, I / 7, 0.1, 0.2>))
  Show("CH2RGB", CH2RGB(I * 50))
#end

#declare A = <1, 2, 3>;
#declare B = <-2, 0.5, 1>;
#declare C = Colours[3];
#declare Fa = function { x * x * y + sin(z) }
#declare Fb = function { y * z }
#declare Fc = function { x * y * z }
Show("parity", <even(2), even(-3), odd(-3), odd(2.5), even(2.5)>)
Show("degrees", <sind(20), cosd(20), tand(20), asind(0.3), acosd(0.3)>)
Show("more", <atand(2), atan2d(1, -2), max3(1, 5, 2), min3(4, 3, 8), f_sqr(3)>)
Show("ranges", <clip(5, 1, 3), clamp(-0.3, 1, 3), clamp(7.5, 1, 3), adj_range(0.3, 2, 4), adj_range2(3, 2, 6, 10, 20)>)
Show("sgn", <sgn(-2), sgn(0), sgn(0.1)>)
#for (Method, -1, 2) Show("Interpolate", Interpolate(0.3, 0, 2, 2, 10, Method)) #end
#declare N = 5;
#declare Values = array[N] { 1, 2, 4, 5, 9 }
Histogram(Values, 3)
Show("Histogram", <HistogramArray[0][0], HistogramArray[0][1], HistogramArray[2][1], Mean(Values), Std_Dev(Values, 3)>)
Show("VSqr", VSqr(A))
Show("VPow", VPow(A, 3) + VPow5D(C, 2))
Show("VEq", <VEq(A, A), VEq(A, B), VZero(A - A), VEq5D(C, C), VZero5D(C)>)
Show("5D", VNormalize5D(C) + VLength5D(C) + VDot5D(C, C))
Show("angles", <VCos_Angle(A, B), VAngle(A, B), VAngleD(A, B), VRotation(A, B, y), VRotationD(A, B, -y)>)
Show("lengths", <VDist(A, B), VMin(B), VMax(B)> + VWith_Len(A, 2))
Show("VPerp", VPerp_To_Plane(A, B) + 2 * VPerp_Adjust(A, B))
Show("VProject", VProject_Plane(A, B) + 2 * VProject_Axis(A, B))
Show("vGradient", vGradient(Fa, A))
Show("vCurl", vCurl(Fa, Fb, Fc, A))
Show("Divergence", <Divergence(Fa, Fb, Fc, A), Gradient_Length(Fa, A), Gradient_Directional(Fa, A, B)>)
#declare Slope = fn_Gradient(Fa);
#declare Slope_Along = fn_Gradient_Directional(Fa, B);
#declare Outflow = fn_Divergence(Fa, Fb, Fc);
Show("fn_Gradient", <Slope(1, 2, 3), Slope_Along(1, 2, 3), Outflow(1, 2, 3)>)
Show("waves", <f_sine_wave(0.3, 2, 1.7), f_scallop_wave(1.3, 2, 1.1), f_snoise3d(0.3, 0.2, 0.7)>)
Show("eval_pigment", eval_pigment(pigment { gradient x color_map { [0 C] [1 Blue] } }, A / 3))

#declare Crate = box { 1, <2, 4, 6> }
#declare Path = spline { natural_spline 0, <0, 0, 0> 0.5, <1, 0.3, 2> 1, <4, 1, 2> }
#declare Axes = array[8] { x, y, z, -y, A, B, <3, 1, 2>, <1, 1, 1> }
#for (I, 0, 7)
  Show("VPerp_To_Vector", VPerp_To_Vector(Axes[I]))
  Show_Moved("Point_At_Trans", Point_At_Trans(Axes[I]))
  Show_Moved("Reorient_Trans", Reorient_Trans(Axes[I], A))
  Show_Moved("Reorient_Trans back", Reorient_Trans(Axes[I], -Axes[I]))
#end
Show_Moved("Shear_Trans", Shear_Trans(A, B, z))
Show_Moved("Matrix_Trans", Matrix_Trans(A, B, z, A))
Show_Moved("Axial_Scale_Trans", Axial_Scale_Trans(A, 3))
Show_Moved("Axis_Rotate_Trans", Axis_Rotate_Trans(A, 40))
Show_Moved("Rotate_Around_Trans", Rotate_Around_Trans(A * 10, B))
Show_Moved("Center_Trans", Center_Trans(Crate, x + z))
Show_Moved("Align_Trans", Align_Trans(Crate, x - y, A))
Show_Moved("Spline_Trans", Spline_Trans(Path, 0.4, y, 0.1, 0.5))
Show_Moved("Spline_Trans tilted", Spline_Trans(Path, 0.6, <0.2, -1, 0>, 0.2, 2))
Show("vinv_transform", vinv_transform(A, transform { rotate 30 translate B }))

#declare R = seed(5);
#declare Bump = spline { linear_spline 0, <0, 0> 0.5, <0, 1> 1, <0, 0> }
#declare Ball = sphere { A, 2 }
Show("streams", <rand(RdmA), rand(RdmB), rand(RdmC), rand(RdmD)>)
#for (I, 1, 6)
  Show("flat", <SRand(R), RRand(2, 5, R)>)
  Show("VRand", VRand(R) + VRand_In_Box(A, B, R))
  Show("VRand_In_Sphere", VRand_In_Sphere(R))
  Show("VRand_On_Sphere", VRand_On_Sphere(R))
  Show("VRand_In_Obj", VRand_In_Obj(Ball, R))
  Show("symmetric", <(Rand_Cauchy(1, 2, R)), (Rand_Normal(1, 2, R)), (Rand_Gauss(1, 2, R))>)
  Show("Rand_Student", (Rand_Student(3, R)))
  Show("Rand_Spline", (Rand_Spline(Bump, R)))
  Show("Rand_Gamma", <(Rand_Gamma(0.5, 2, R)), (Rand_Gamma(1, 2, R)), (Rand_Gamma(2.5, 2, R))>)
  Show("Rand_Beta", (Rand_Beta(2, 3, R)))
  Show("Rand_Chi_Square", (Rand_Chi_Square(3, R)))
  Show("Rand_F_Dist", (Rand_F_Dist(3, 4, R)))
  Show("skewed", <(Rand_Triangle(1, 4, 2, R)), (Rand_Erlang(2, 3, R)), (Rand_Exp(2, R)), (Rand_Lognormal(0, 1, R))>)
  Show("tails", <(Rand_Pareto(2, R)), (Rand_Weibull(2, 3, R))>)
  Show("discrete", <(Prob(0.5, R)), (Rand_Binomial(5, 0.3, R)), (Rand_Geo(0.3, R)), (Rand_Poisson(3, R))>)
#end

#debug concat(Str(1.5), " ", VStr(A), " ", VStr2D(<1, 2>), "\n", Vstr(A, 5, 1), " ", Vstr2D(<1, 2>, 0, 1), "\n")
#debug concat(CRGBStr(A, 0, 2), " ", CRGBFTStr(C, 0, 1), "\n")
#debug concat(substr(Triangle_Str(A, B, x), 1, 70), "\n", substr(Smooth_Triangle_Str(A, x, B, y, x, z), 120, 60), "\n")
Show("Parse_String", (Parse_String("A + B")))
