// Functions and macros for numbers, statistics, vectors and vector analysis.
#ifndef (MATH_INC_TEMP)
#declare MATH_INC_TEMP = version;
#version 3.5;

#include "functions.inc"

// Parameters are x, y and z where they can be, because any other name might be one of the scene's.
#declare odd = function(x) { mod(x, 2) != 0 }
#declare even = function(x) { mod(x, 2) = 0 }
#declare sind = function(x) { sin(radians(x)) }
#declare cosd = function(x) { cos(radians(x)) }
#declare tand = function(x) { tan(radians(x)) }
#declare asind = function(x) { degrees(asin(x)) }
#declare acosd = function(x) { degrees(acos(x)) }
#declare atand = function(x) { degrees(atan(x)) }
#declare atan2d = function(x, y) { degrees(atan2(x, y)) }
#declare max3 = function(x, y, z) { max(x, y, z) }
#declare min3 = function(x, y, z) { min(x, y, z) }
#declare f_sqr = function(x) { x * x }
#declare sgn = function(x) { select(x, -1, 0, 1) }

// A value and the ends of a range: `clip` limits it to the range, and `clamp` wraps it around.
#declare clip = function(x, y, z) { min(z, max(x, y)) }
#declare clamp = function(x, y, z) { mod(x - y, z - y) + select(mod(x - y, z - y), z, y) }
#declare adj_range = function(x, y, z) { y + x * (z - y) }
#declare adj_range2 = function(x, y, z, _Out_Min, _Out_Max) { adj_range((x - y) / (z - y), _Out_Min, _Out_Max) }

// Method 0 is a cosine curve; any other is an exponent.
#macro Interpolate(Current, Start, End, Target_Start, Target_End, Method)
  #local Share = (Current - Start) / (End - Start);
  #if (Method = 0)
    #local Share = (1 - cos(Share * pi)) / 2;
  #else
    #local Share = pow(Share, Method);
  #end
  (Target_Start + (Target_End - Target_Start) * Share)
#end

#macro Mean(Values)
  #local Total = 0;
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Total = Total + Values[Index];
  #end
  (Total / dimension_size(Values, 1))
#end

#macro Std_Dev(Values, Centre)
  #local Total = 0;
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Total = Total + f_sqr(Values[Index] - Centre);
  #end
  sqrt(Total / dimension_size(Values, 1))
#end

// Declares StatisticsArray: the count, mean, minimum, maximum and standard deviation.
#macro GetStats(Values)
  #local Count = dimension_size(Values, 1);
  #local Centre = Mean(Values);
  #local Spread = Std_Dev(Values, Centre);
  #local Least = Values[0];
  #local Most = Values[0];
  #for (Index, 1, Count - 1)
    #local Least = min(Least, Values[Index]);
    #local Most = max(Most, Values[Index]);
  #end
  #declare StatisticsArray = array[5] { Count, Centre, Least, Most, Spread }
  #debug concat("\nN      = ", str(Count, 0, 0), "\nMean   = ", str(Centre, 0, -1), "\nMin    = ", str(Least, 0, -1))
  #debug concat("\nMax    = ", str(Most, 0, -1), "\nStdDev = ", str(Spread, 0, -1), "\n")
#end

// Declares HistogramArray: each interval's centre, and how many values fall in it.
#macro Histogram(Values, Intervals)
  GetStats(Values)
  #local Least = StatisticsArray[2];
  #local Width = (StatisticsArray[3] - Least) / Intervals;
  #declare HistogramArray = array[Intervals][2]
  #for (Bin, 0, Intervals - 1)
    #declare HistogramArray[Bin][0] = Least + (Bin + 0.5) * Width;
    #declare HistogramArray[Bin][1] = 0;
  #end
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Bin = min(floor((Values[Index] - Least) / Width), Intervals - 1);
    #declare HistogramArray[Bin][1] = HistogramArray[Bin][1] + 1;
  #end
#end

#macro VSqr(V) (V * V) #end
#macro VPow(V, Power) <pow(V.x, Power), pow(V.y, Power), pow(V.z, Power)> #end
#macro VPow5D(V, Power)
  <pow(V.x, Power), pow(V.y, Power), pow(V.z, Power), pow(V.filter, Power), pow(V.transmit, Power)>
#end

#macro VEq(A, B) (A.x = B.x & A.y = B.y & A.z = B.z) #end
#macro VEq5D(A, B) (VEq(A, B) & A.filter = B.filter & A.transmit = B.transmit) #end
#macro VZero(V) (V.x = 0 & V.y = 0 & V.z = 0) #end
#macro VZero5D(V) (VZero(V) & V.filter = 0 & V.transmit = 0) #end
#macro VDot5D(A, B) (A.x * B.x + A.y * B.y + A.z * B.z + A.filter * B.filter + A.transmit * B.transmit) #end
#macro VLength5D(V) sqrt(VDot5D(V, V)) #end
#macro VNormalize5D(V) (V / VLength5D(V)) #end
#macro VMin(V) min(V.x, V.y, V.z) #end
#macro VMax(V) max(V.x, V.y, V.z) #end
#macro VDist(A, B) vlength(A - B) #end
#macro VWith_Len(V, Length) (Length * vnormalize(V)) #end

#macro VCos_Angle(A, B) vdot(vnormalize(A), vnormalize(B)) #end
#macro VAngle(A, B) acos(min(1, max(-1, VCos_Angle(A, B)))) #end
#macro VAngleD(A, B) degrees(VAngle(A, B)) #end
#macro VRotation(A, B, Axis) (VAngle(A, B) * (vdot(Axis, vcross(A, B)) < 0 ? -1 : 1)) #end
#macro VRotationD(A, B, Axis) degrees(VRotation(A, B, Axis)) #end

// Of unit length, and also perpendicular to the axis that the vector has least of.
#macro VPerp_To_Vector(V)
  #local Sizes = <abs(vdot(V, x)), abs(vdot(V, y)), abs(vdot(V, z))>;
  vnormalize(vcross(V, (Sizes.z <= min(Sizes.x, Sizes.y) ? z : (Sizes.y <= Sizes.x ? y : x))))
#end

#macro VPerp_To_Plane(A, B) vnormalize(vcross(A, B)) #end
#macro VPerp_Adjust(V, Axis) vnormalize(vcross(vcross(Axis, V), Axis)) #end
#macro VProject_Axis(V, Axis) (Axis * vdot(V, Axis) / vdot(Axis, Axis)) #end
#macro VProject_Plane(V, Axis) (V - VProject_Axis(V, Axis)) #end

// Derivatives are central differences, with this step to each side.
#ifndef (__Gradient_Fn_Accuracy_)
  #declare __Gradient_Fn_Accuracy_ = 0.001;
#end

#macro SetGradientAccuracy(Step)
  #declare __Gradient_Fn_Accuracy_ = abs(Step);
#end

#macro fn_Gradient_Directional(Field, Direction)
  #local Step = vnormalize(Direction) * __Gradient_Fn_Accuracy_;
  #local Step_X = Step.x;
  #local Step_Y = Step.y;
  #local Step_Z = Step.z;
  function {
    (Field(x + Step_X, y + Step_Y, z + Step_Z) - Field(x - Step_X, y - Step_Y, z - Step_Z))
    / (2 * __Gradient_Fn_Accuracy_)
  }
#end

#macro fn_Gradient(Field)
  #local Step = __Gradient_Fn_Accuracy_;
  function {
    sqrt(
      f_sqr(Field(x + Step, y, z) - Field(x - Step, y, z)) + f_sqr(Field(x, y + Step, z) - Field(x, y - Step, z))
      + f_sqr(Field(x, y, z + Step) - Field(x, y, z - Step))
    ) / (2 * Step)
  }
#end

#macro fn_Divergence(Field_X, Field_Y, Field_Z)
  #local Step = __Gradient_Fn_Accuracy_;
  function {
    (
      Field_X(x + Step, y, z) - Field_X(x - Step, y, z) + Field_Y(x, y + Step, z) - Field_Y(x, y - Step, z)
      + Field_Z(x, y, z + Step) - Field_Z(x, y, z - Step)
    ) / (2 * Step)
  }
#end

#macro Gradient_Directional(Field, Point, Direction)
  #local Ahead = Point + vnormalize(Direction) * __Gradient_Fn_Accuracy_;
  #local Behind = Point - vnormalize(Direction) * __Gradient_Fn_Accuracy_;
  ((Field(Ahead.x, Ahead.y, Ahead.z) - Field(Behind.x, Behind.y, Behind.z)) / (2 * __Gradient_Fn_Accuracy_))
#end

#macro vGradient(Field, Point)
  <Gradient_Directional(Field, Point, x), Gradient_Directional(Field, Point, y), Gradient_Directional(Field, Point, z)>
#end

#macro Gradient_Length(Field, Point) vlength(vGradient(Field, Point)) #end

#macro Divergence(Field_X, Field_Y, Field_Z, Point)
  (
    Gradient_Directional(Field_X, Point, x) + Gradient_Directional(Field_Y, Point, y)
    + Gradient_Directional(Field_Z, Point, z)
  )
#end

#macro vCurl(Field_X, Field_Y, Field_Z, Point)
  (vcross(vGradient(Field_X, Point), x) + vcross(vGradient(Field_Y, Point), y) + vcross(vGradient(Field_Z, Point), z))
#end

#version MATH_INC_TEMP;
#end
