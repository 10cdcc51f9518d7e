// Arithmetic, arrays and conditions: a sieve, then a small n-body system.
#version 3.7;
#declare N = 300000;
#declare Crossed = array[N];
#declare Primes = 0;
#for (I, 2, N - 1)
  #ifndef (Crossed[I])
    #declare Primes = Primes + 1;
    #for (J, 2*I, N - 1, I) #declare Crossed[J] = 1; #end
  #end
#end
#declare Chance = seed(5);
#declare At = array[60];
#for (I, 0, 59) #declare At[I] = <rand(Chance), rand(Chance), rand(Chance)>; #end
#for (Step, 1, 100) #for (I, 0, 59)
  #declare Pull = <0, 0, 0>;
  #declare J = 0;
  #while (J < 60)
    #if (I != J) #declare Pull = Pull + vnormalize(At[J] - At[I])/(1 + pow(vlength(At[J] - At[I]), 2)); #end
    #declare J = J + 1;
  #end
  #declare At[I] = At[I] + 0.0001*Pull;
#end #end
background { rgb At[0]*Primes/30000 }
