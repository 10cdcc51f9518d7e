// Strings: an L-system that is grown and read, then many formatted names.
#version 3.7;
#declare Plant = "F";
#for (Age, 1, 4)
  #declare Grown = "";
  #for (I, 1, strlen(Plant))
    #declare Part = substr(Plant, I, 1);
    #declare Grown = concat(Grown, #if (strcmp(Part, "F") = 0) "F[+F]F[-F]F" #else Part #end);
  #end
  #declare Plant = Grown;
#end
#declare Sum = 0;
#for (Round, 1, 60) #for (I, 1, strlen(Plant))
  #switch (asc(substr(Plant, I, 1)))
    #case (70) #declare Sum = Sum + 1; #break
    #range (40, 50) #declare Sum = Sum - 0.5; #break
  #end
#end #end
#for (I, 1, 100000)
  #declare Name = concat("item", str(I, -6, 0), "_", str(I/7, 0, 3), vstr(3, <I, 1, 2>/3, ",", 0, 2));
  #declare Sum = Sum + strlen(Name) + val(str(I, 0, 0));
#end
background { rgb mod(Sum, 97)/97 }
