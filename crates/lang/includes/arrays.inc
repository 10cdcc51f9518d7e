// Macros that pick from, resize, reverse, sort and save arrays.
#ifndef (ARRAYS_INC_TEMP)
#declare ARRAYS_INC_TEMP = version;
#version 3.5;

#macro Rand_Array_Item(Array, Stream)
  Array[min(floor(rand(Stream) * dimension_size(Array, 1)), dimension_size(Array, 1) - 1)]
#end

#macro Resize_Array(Array, Size)
  #local Resized = array[Size]
  #for (Index, 0, min(Size, dimension_size(Array, 1)) - 1)
    #ifdef (Array[Index]) #local Resized[Index] = Array[Index]; #end
  #end
  #declare Array = Resized
#end

#macro Reverse_Array(Array)
  #local Last = dimension_size(Array, 1) - 1;
  #for (Index, 0, (Last - 1) / 2)
    #local Held = Array[Index];
    #declare Array[Index] = Array[Last - Index];
    #declare Array[Last - Index] = Held;
  #end
#end

// A scene may define these two anew, to sort other things than numbers.
#macro Sort_Compare(Array, One, Other) (Array[One] < Array[Other]) #end

#macro Sort_Swap_Data(Array, One, Other)
  #local Held = Array[One];
  #declare Array[One] = Array[Other];
  #declare Array[Other] = Held;
#end

#declare Arrays_Stream = seed(0);

// Puts the items roughly in order, by Hoare's partitions. The steps are those that POV-Ray's macro shows to
// `Sort_Compare`, so that equal items end up in the same order.
#macro Arrays_Partition(Array, First, Last)
  #if (Last - First > 10)
    Sort_Swap_Data(Array, First, First + int(rand(Arrays_Stream) * (Last - First)))
    #local Low = First - 1;
    #local High = Last + 1;
    #while (Low < High)
      #local High = High - 1;
      #while (Sort_Compare(Array, First, High)) #local High = High - 1; #end
      #local Low = Low + 1;
      #while (Sort_Compare(Array, Low, First)) #local Low = Low + 1; #end
      #if (Low < High) Sort_Swap_Data(Array, Low, High) #end
    #end
    Arrays_Partition(Array, First, High)
    Arrays_Partition(Array, High + 1, Last)
  #end
#end

#macro Sort_Partial_Array(Array, First, Last)
  Arrays_Partition(Array, First, Last)
  #for (Next, First + 1, Last)
    #for (Index, Next, First + 1, -1)
      #if (Sort_Compare(Array, Index, Index - 1)) Sort_Swap_Data(Array, Index, Index - 1) #else #break #end
    #end
  #end
#end

#macro Sort_Array(Array) Sort_Partial_Array(Array, 0, dimension_size(Array, 1) - 1) #end

#macro ARRAYS_WriteDF3(Array, File_Name, Bits)
  #if (Bits != 8 & Bits != 16) #error "ARRAYS_WriteDF3 writes 8 or 16 bits" #end
  #local Rank = dimensions(Array);
  #local Sizes = array[3] { 1, 1, 1 }
  #for (Axis, 1, Rank) #local Sizes[Axis - 1] = dimension_size(Array, Axis); #end
  #fopen Arrays_File File_Name write
  #write (Arrays_File, uint16be <Sizes[0], Sizes[1], Sizes[2]>)
  #for (K, 0, Sizes[2] - 1) #for (J, 0, Sizes[1] - 1) #for (I, 0, Sizes[0] - 1)
    #local Density = (#if (Rank = 1) Array[I] #elseif (Rank = 2) Array[I][J] #else Array[I][J][K] #end);
    #if (Bits = 8) #write (Arrays_File, uint8 255 * Density) #else #write (Arrays_File, uint16be 65535 * Density) #end
  #end #end #end
  #fclose Arrays_File
#end

#version ARRAYS_INC_TEMP;
#end
