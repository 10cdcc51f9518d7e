// Elements of arrays, as macro arguments and in a grid: an insertion sort, then the game of life.
#version 3.7;
#macro Less(A, B) (A < B) #end
#declare Chance = seed(1);
#declare N = 900;
#declare Data = array[N];
#for (I, 0, N - 1) #declare Data[I] = rand(Chance); #end
#for (I, 1, N - 1)
  #declare J = I;
  #while (J > 0)
    #if (Less(Data[J], Data[J - 1]))
      #declare Held = Data[J];
      #declare Data[J] = Data[J - 1];
      #declare Data[J - 1] = Held;
      #declare J = J - 1;
    #else
      #declare J = 0;
    #end
  #end
#end
#declare Now = array[60][60];
#for (I, 0, 59) #for (J, 0, 59) #declare Now[I][J] = (rand(Chance) < 0.4); #end #end
#for (Step, 1, 40)
  #declare Next = Now;
  #for (I, 1, 58) #for (J, 1, 58)
    #switch (Now[I-1][J-1] + Now[I-1][J] + Now[I-1][J+1] + Now[I][J-1] + Now[I][J+1] + Now[I+1][J-1] + Now[I+1][J] + Now[I+1][J+1])
      #case (3) #declare Next[I][J] = 1; #break
      #case (2) #break
      #else #declare Next[I][J] = 0;
    #end
  #end #end
  #declare Now = Next;
#end
background { rgb <Data[450], Now[9][9], Now[30][31]> }
