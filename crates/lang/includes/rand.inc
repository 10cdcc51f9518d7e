// Random numbers and vectors of many distributions.
#ifndef (RAND_INC_TEMP)
#declare RAND_INC_TEMP = version;
#version 3.5;

#include "consts.inc"

#declare RdmA = seed(574647);
#declare RdmB = seed(324879);
#declare RdmC = seed(296735);
#declare RdmD = seed(978452);

#macro SRand(Stream) (2 * rand(Stream) - 1) #end
#macro RRand(Least, Most, Stream) (Least + rand(Stream) * (Most - Least)) #end
#macro VRand(Stream) <rand(Stream), rand(Stream), rand(Stream)> #end
#macro VRand_In_Box(Corner, Opposite, Stream) (Corner + VRand(Stream) * (Opposite - Corner)) #end

#macro VRand_On_Sphere(Stream)
  #local Angle = 2 * pi * rand(Stream);
  #local Depth = SRand(Stream);
  (<cos(Angle), sin(Angle), 0> * sqrt(1 - Depth * Depth) + Depth * z)
#end

#macro VRand_In_Sphere(Stream)
  #local Radius = pow(rand(Stream), 1 / 3);
  #local Point = VRand_On_Sphere(Stream);
  (Radius * Point)
#end

#macro VRand_In_Obj(Object, Stream)
  #for (Attempt, 1, 1e6)
    #local Point = VRand_In_Box(min_extent(Object), max_extent(Object), Stream);
    #if (inside(Object, Point)) #break #end
  #end
  #if (Attempt > 1e6) #error "VRand_In_Obj found no point inside the object" #end
  Point
#end

#macro Rand_Cauchy(Mu, Sigma, Stream) (Mu + Sigma * tan(pi * (rand(Stream) - 0.5))) #end
#macro Rand_Exp(Lambda, Stream) (-ln(rand(Stream)) / Lambda) #end
#macro Rand_Pareto(Alpha, Stream) pow(rand(Stream), -1 / Alpha) #end
#macro Rand_Weibull(Alpha, Beta, Stream) (Alpha * pow(-ln(rand(Stream)), 1 / Beta)) #end

// Kinderman and Monahan's ratio of uniforms.
#macro Rand_Normal(Mu, Sigma, Stream)
  #while (true)
    #local Divisor = rand(Stream);
    #local Ratio = sqrt(8 / exp(1)) * (rand(Stream) - 0.5) / Divisor;
    #if (Ratio * Ratio / 4 <= -ln(Divisor)) #break #end
  #end
  (Mu + Sigma * Ratio)
#end

// Box and Muller's method makes two numbers at once; the second waits for the next call.
#macro Rand_Gauss(Mu, Sigma, Stream)
  #ifdef (Rand_Gauss_Spare)
    #local Value = Rand_Gauss_Spare;
    #undef Rand_Gauss_Spare
  #else
    #local Angle = 2 * pi * rand(Stream);
    #local Radius = sqrt(-2 * ln(1 - rand(Stream)));
    #local Value = Radius * cos(Angle);
    #declare Rand_Gauss_Spare = Radius * sin(Angle);
  #end
  (Mu + Sigma * Value)
#end

#macro Rand_Lognormal(Mu, Sigma, Stream) exp(Rand_Gauss(Mu, Sigma, Stream)) #end

// The spline's y is the chance of each value from 0 to 1.
#macro Rand_Spline(Spline, Stream)
  #while (true)
    #local Value = rand(Stream);
    #local Chance = Spline(Value);
    #if (rand(Stream) <= Chance.y) #break #end
  #end
  Value
#end

#macro Rand_Gamma(Alpha, Beta, Stream)
  #if (Alpha <= 0 | Beta <= 0) #error "Rand_Gamma needs a positive shape and scale" #end
  #if (Alpha = 1)
    #local Value = -ln(rand(Stream));
  #elseif (Alpha > 1)
    // Cheng's method.
    #local Root = sqrt(2 * Alpha - 1);
    #while (true)
      #local First = rand(Stream);
      #local Logit = ln(First / (1 - First)) / Root;
      #local Value = Alpha * exp(Logit);
      #if (Alpha - ln(4) + (Alpha + Root) * Logit - Value >= ln(First * First * rand(Stream))) #break #end
    #end
  #else
    // Ahrens and Dieter's method.
    #local Total = 1 + Alpha / exp(1);
    #while (true)
      #local First = Total * rand(Stream);
      #if (First <= 1)
        #local Value = pow(First, 1 / Alpha);
        #local Chance = exp(-Value);
      #else
        #local Value = -ln((Total - First) / Alpha);
        #local Chance = pow(Value, Alpha - 1);
      #end
      #if (rand(Stream) <= Chance) #break #end
    #end
  #end
  (Beta * Value)
#end

#macro Rand_Beta(Alpha, Beta, Stream)
  #local First = Rand_Gamma(Alpha, 1, Stream);
  #local Second = Rand_Gamma(Beta, 1, Stream);
  (First / (First + Second))
#end

// This and Rand_F_Dist give POV-Ray's numbers, which are not quite the textbook distributions.
#macro Rand_Chi_Square(Freedom, Stream) Rand_Gamma(2, Freedom / 2, Stream) #end

#macro Rand_Student(Freedom, Stream)
  #local Value = Rand_Gauss(0, 1, Stream);
  (Value / sqrt(Rand_Chi_Square(Freedom, Stream) / Freedom))
#end

#macro Rand_F_Dist(Lower_Freedom, Upper_Freedom, Stream)
  #local Upper = Rand_Chi_Square(Upper_Freedom, Stream);
  #local Lower = Rand_Chi_Square(Lower_Freedom, Stream);
  (Upper * Upper_Freedom / (Lower * Lower_Freedom))
#end

#macro Rand_Triangle(Least, Most, Mode, Stream)
  #local Reach = rand(Stream) * (Most - Least);
  #if (Reach < Mode - Least)
    #local Value = Least + sqrt(Reach * (Mode - Least));
  #else
    #local Value = Most - sqrt((Most - Least - Reach) * (Most - Mode));
  #end
  Value
#end

#macro Rand_Erlang(Mu, Count, Stream)
  #local Total = 0;
  #for (Sample, 1, Count)
    #local Total = Total - ln(rand(Stream));
  #end
  (Mu * Total)
#end

#macro Rand_Bernoulli(Chance, Stream) (rand(Stream) <= Chance) #end
#macro Prob(Chance, Stream) Rand_Bernoulli(Chance, Stream) #end
#macro Rand_Geo(Chance, Stream) floor(ln(rand(Stream)) / ln(1 - Chance)) #end

#macro Rand_Binomial(Trials, Chance, Stream)
  #local Total = 0;
  #for (Trial, 1, Trials)
    #local Total = Total + (rand(Stream) <= Chance);
  #end
  Total
#end

// Counts the draw that ends the run too, as POV-Ray's does, so the mean is Mu + 1.
#macro Rand_Poisson(Mu, Stream)
  #local Count = 0;
  #local Waited = 0;
  #while (Waited < Mu)
    #local Waited = Waited - ln(rand(Stream));
    #local Count = Count + 1;
  #end
  Count
#end

#version RAND_INC_TEMP;
#end
