// Meshes of parametric surfaces and of splines. Like POV-Ray's file, it leaves the version at 3.5.
#version 3.5;
#ifndef (Meshmaker_Inc_Temp)
#declare Meshmaker_Inc_Temp = version;

// The manual does not fix what these make.
#declare BuildSpline = "needs POV-Ray's own meshmaker.inc";
#declare CheckFileName = "needs POV-Ray's own meshmaker.inc";
#declare Coons = "needs POV-Ray's own meshmaker.inc";
#declare MSM = "needs POV-Ray's own meshmaker.inc";
#declare Paramcalc = "needs POV-Ray's own meshmaker.inc";
#declare Prism = "needs POV-Ray's own meshmaker.inc";
#declare Prism1 = "needs POV-Ray's own meshmaker.inc";
#declare SweepSpline1 = "needs POV-Ray's own meshmaker.inc";
#declare SweepSpline2 = "needs POV-Ray's own meshmaker.inc";
#declare TwoVarSurf = "needs POV-Ray's own meshmaker.inc";
#declare Mesh_As_OBJ_PCM_Or_ARR = "needs POV-Ray's own meshmaker.inc";

#macro LInterpolate(Share, Low, High) (Low + (High - Low) * Share) #end
#declare RangeMM = function(x, y, z, _Out_Min, _Out_Max) { _Out_Min + (_Out_Max - _Out_Min) * (x - y) / (z - y) }

#macro Meshmaker_List(Items)
  dimension_size(Items, 1) #for (Index, 0, dimension_size(Items, 1) - 1) , Items[Index] #end
#end

#macro Meshmaker_Write(Word, Items)
  #write (Meshmaker_File, Word, " { ", dimension_size(Items, 1))
  #for (Index, 0, dimension_size(Items, 1) - 1) #write (Meshmaker_File, ",\n", Items[Index]) #end
  #write (Meshmaker_File, "}\n")
#end

// Whether the mesh has to be worked out. If its file exists, that is read in its place.
#macro Meshmaker_Is_New(File_Name)
  #local Length = strlen(File_Name);
  #local Ending = strlwr(substr(concat("    ", File_Name), Length + 1, 4))
  #if (Ending = ".obj" | Ending = ".pcm" | Ending = ".arr") #local Stop = Mesh_As_OBJ_PCM_Or_ARR; #end
  #local Is_There = false;
  #if (Length) #local Is_There = file_exists(File_Name); #end
  (!Is_There)
#end

// The arrays hold the vertices of a grid of so many cells, row by row.
#macro BuildWriteMesh2(Vertices, Normals, UVs, Columns, Rows, File_Name)
  #local Faces = array[2 * Columns * Rows]
  #for (J, 0, Rows - 1) #for (I, 0, Columns - 1)
    #local K = J * (Columns + 1) + I;
    #local Faces[2 * (J * Columns + I)] = <K, K + 1, K + Columns + 2>;
    #local Faces[2 * (J * Columns + I) + 1] = <K, K + Columns + 1, K + Columns + 2>;
  #end #end
  #local Is_New = Meshmaker_Is_New(File_Name);
  #if (strlen(File_Name))
    #fopen Meshmaker_File File_Name write
    #write (Meshmaker_File, "#declare Surface = mesh2 {\n")
    Meshmaker_Write("vertex_vectors", Vertices)
    Meshmaker_Write("normal_vectors", Normals)
    Meshmaker_Write("uv_vectors", UVs)
    Meshmaker_Write("face_indices", Faces)
    #write (Meshmaker_File, "}\n")
    #fclose Meshmaker_File
  #end
  mesh2 {
    vertex_vectors { Meshmaker_List(Vertices) }
    normal_vectors { Meshmaker_List(Normals) }
    uv_vectors { Meshmaker_List(UVs) }
    face_indices { Meshmaker_List(Faces) }
  }
#end

#macro Meshmaker_Normal(One_Way, Other_Way)
  #local Across = vcross(One_Way, Other_Way);
  (vlength(Across) > 0 ? Across / max(vlength(Across), 1e-30) : y)
#end

#macro Parametric(Field_X, Field_Y, Field_Z, Least, Most, Steps_U, Steps_V, File_Name)
  #if (Meshmaker_Is_New(File_Name))
    // The grid has one more row and column on each side than the mesh, for the normals.
    #local Grid = array[Steps_U + 3][Steps_V + 3]
    #for (I, 0, Steps_U + 2) #for (J, 0, Steps_V + 2)
      #local At = Least + (Most - Least) * <(I - 1) / Steps_U, (J - 1) / Steps_V>;
      #local Grid[I][J] = <Field_X(At.u, At.v), Field_Y(At.u, At.v), Field_Z(At.u, At.v)>;
    #end #end
    #local Places = array[(Steps_U + 1) * (Steps_V + 1)]
    #local Outwards = Places
    #local Maps = Places
    #for (J, 1, Steps_V + 1) #for (I, 1, Steps_U + 1)
      #local K = (J - 1) * (Steps_U + 1) + I - 1;
      #local Places[K] = Grid[I][J];
      #local Outwards[K] = Meshmaker_Normal(Grid[I + 1][J] - Grid[I - 1][J], Grid[I][J + 1] - Grid[I][J - 1]);
      #local Maps[K] = <(I - 1) / Steps_U, (J - 1) / Steps_V>;
    #end #end
    BuildWriteMesh2(Places, Outwards, Maps, Steps_U, Steps_V, File_Name)
  #else
    #include File_Name
    object { Surface }
  #end
#end

#macro Lathe(Profile, Steps_Along, Angle, Steps_Round, File_Name)
  #if (Meshmaker_Is_New(File_Name))
    #local Places = array[(Steps_Along + 1) * (Steps_Round + 1)]
    #local Outwards = Places
    #local Maps = Places
    #for (I, 0, Steps_Along)
      #local Place = Profile(I / Steps_Along) + <0, 0, 0>;
      #local Tangent = Profile((I + 0.5) / Steps_Along) - Profile((I - 0.5) / Steps_Along) + <0, 0, 0>;
      #local Outward = Meshmaker_Normal(vcross(y, Place), Tangent);
      #for (J, 0, Steps_Round)
        #local K = J * (Steps_Along + 1) + I;
        #local Places[K] = vrotate(Place, Angle * J / Steps_Round * y);
        #local Outwards[K] = vrotate(Outward, Angle * J / Steps_Round * y);
        #local Maps[K] = <J / Steps_Round, I / Steps_Along>;
      #end
    #end
    BuildWriteMesh2(Places, Outwards, Maps, Steps_Along, Steps_Round, File_Name)
  #else
    #include File_Name
    object { Surface }
  #end
#end

#end
