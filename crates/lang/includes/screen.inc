// A perspective camera, and objects and textures that keep their place in its picture.
#ifndef (Screen_Inc_Temp)
#declare Screen_Inc_Temp = version;
#version 3.5;

#macro Update_Camera()
  #declare CamL = Camera_Location;
  #declare CamD = vnormalize(Camera_Look_At - Camera_Location);
  #declare CamR = vnormalize(vcross(Camera_Sky, CamD));
  #declare CamU = vnormalize(vcross(CamD, CamR));
  #declare Camera_Transform = transform {
    matrix <CamR.x, CamR.y, CamR.z, CamU.x, CamU.y, CamU.z, CamD.x, CamD.y, CamD.z, CamL.x, CamL.y, CamL.z>
  }
  camera { direction Camera_Zoom * CamD right Camera_Aspect_Ratio * CamR up CamU sky Camera_Sky location CamL }
#end

#macro Reset_Camera()
  #declare Camera_Location = <0, 0, 0>;
  #declare Camera_Look_At = z;
  #declare Camera_Sky = y;
  #declare Camera_Zoom = 1;
  #declare Camera_Aspect_Ratio = image_width / image_height;
  Update_Camera()
#end

#macro Set_Camera_Location(Place) #declare Camera_Location = Place + <0, 0, 0>; Update_Camera() #end
#macro Set_Camera_Look_At(Target) #declare Camera_Look_At = Target + <0, 0, 0>; Update_Camera() #end
#macro Set_Camera_Sky(Sky) #declare Camera_Sky = Sky + <0, 0, 0>; Update_Camera() #end
#macro Set_Camera_Zoom(Zoom) #declare Camera_Zoom = Zoom; Update_Camera() #end
#macro Set_Camera_Angle(Angle) Set_Camera_Zoom(Camera_Aspect_Ratio / 2 / tan(radians(Angle) / 2)) #end
#macro Set_Camera_Aspect_Ratio(Ratio) #declare Camera_Aspect_Ratio = Ratio; Update_Camera() #end
#macro Set_Camera_Aspect(Width, Height) Set_Camera_Aspect_Ratio(Width / Height) #end

#macro Set_Camera(Place, Target, Angle)
  #declare Camera_Location = Place + <0, 0, 0>;
  #declare Camera_Look_At = Target + <0, 0, 0>;
  Set_Camera_Angle(Angle)
#end

// Takes what stands in a picture one unit high, with its origin at the lower left, to its place before the camera.
#macro Screen_Place(Scaling)
  translate <-Camera_Aspect_Ratio / 2, -0.5, Camera_Zoom>
  scale Scaling
  transform { Camera_Transform }
  no_shadow no_reflection no_radiosity
#end

#macro Screen_Object(Object, Position, Spacing, Is_Confined, Scaling)
  #local Share = Position + <0, 0>;
  #local Share = <Share.x, Share.y, 0.5>;
  #local Margin = Spacing + <0, 0>;
  object {
    Object
    #if (Is_Confined)
      translate -min_extent(Object) - Share * (max_extent(Object) - min_extent(Object))
      translate <Margin.x, Margin.y, 0> * (1 - 2 * Share)
    #end
    translate Share * <Camera_Aspect_Ratio, 1, 0>
    Screen_Place(Scaling)
  }
#end

#macro Screen_Plane(Texture, Scaling, Lower_Left, Upper_Right)
  box {
    <-1e-6, -1e-6, 0>, <1 + 1e-6, 1 + 1e-6, 0>
    texture { Texture }
    scale (Upper_Right - Lower_Left) * <1, 1, 0> + z
    translate Lower_Left * <1, 1, 0>
    scale <Camera_Aspect_Ratio, 1, 1>
    hollow
    Screen_Place(Scaling)
  }
#end

Reset_Camera()

#version Screen_Inc_Temp;
#end
