// Numbers, vectors, colours and triangles as text.
#ifndef (STRINGS_INC_TEMP)
#declare STRINGS_INC_TEMP = version;
#version 3.5;

#macro Str(Number) str(Number, 0, -1) #end
#macro Vstr(Vector, Length, Digits) concat("<", vstr(3, Vector, ",", Length, Digits), ">") #end
#macro Vstr2D(Vector, Length, Digits) concat("<", vstr(2, Vector, ",", Length, Digits), ">") #end
#macro VStr(Vector) Vstr(Vector, 0, -1) #end
#macro VStr2D(Vector) Vstr2D(Vector, 0, -1) #end

#macro CRGBStr(Colour, Length, Digits)
  concat("color rgb <   ", vstr(3, Colour, ", ", Length, Digits), ">")
#end

#macro CRGBFTStr(Colour, Length, Digits)
  concat("color rgbft < ", vstr(5, Colour, ", ", Length, Digits), ">")
#end

#macro Triangle_Str(A, B, C)
  concat("triangle {", VStr(A), ",", VStr(B), ",", VStr(C), "}")
#end

#macro Smooth_Triangle_Str(A, Normal_A, B, Normal_B, C, Normal_C)
  concat(
    "smooth_triangle {",
    VStr(A), ",", VStr(Normal_A), ",", VStr(B), ",", VStr(Normal_B), ",", VStr(C), ",", VStr(Normal_C), "}"
  )
#end

// Reads a string as scene text.
#macro Parse_String(Text)
  #fopen Parse_String_File "parse_string.tmp" write
  #write (Parse_String_File, Text)
  #fclose Parse_String_File
  #include "parse_string.tmp"
#end

#version STRINGS_INC_TEMP;
#end
