#macro Kinora_Curve(Kinora_Type, Kinora_T, Kinora_S)
  #local Kinora_Name = strlwr(Kinora_Type);
  #local Kinora_U = max(0, min(1, Kinora_T));
  #if (strlen(Kinora_Name) = 0) #local Kinora_M = Kinora_T;
@CHOICES
  #else #error concat("AutoClck.mcr has no easing named ", Kinora_Name)
  #end
  (Kinora_M)
#end

#macro Kinora_Progress(Kinora_From, Kinora_To, Kinora_R)
@PROGRESS
#end

#macro ease(Kinora_Easing, Kinora_At)
  (Kinora_Curve(Kinora_Easing, max(0, min(1, Kinora_At)), 1))
#end

#macro Using(Kinora_Type, Kinora_S, Kinora_R, Kinora_Then)
  #declare Kinora_Key_Type = Kinora_Type;
  #declare Kinora_Key_Strength = Kinora_S;
  #declare Kinora_Key_Repeat = Kinora_R;
  #declare Kinora_Key_Combine = Kinora_Then;
#end

#macro Kinora_Key(Kinora_Time, Kinora_Value)
  #declare Kinora_Key_Time = Kinora_Time;
  #declare Kinora_Key_Value = Kinora_Value;
  Using("", 1, 1, "")
#end

#macro From(Kinora_Time, Kinora_Value)
  Kinora_Key(Kinora_Time, Kinora_Value)
  (Kinora_Value)
#end

#macro To(Kinora_Time, Kinora_Value)
  #local Kinora_Share = Kinora_Progress(Kinora_Key_Time, Kinora_Time, Kinora_Key_Repeat);
  #local Kinora_Share = Kinora_Curve(Kinora_Key_Type, Kinora_Share, Kinora_Key_Strength);
  #local Kinora_Share = Kinora_Curve(Kinora_Key_Combine, Kinora_Share, Kinora_Key_Strength);
  #local Kinora_Change = (Kinora_Value - Kinora_Key_Value)*Kinora_Share;
  Kinora_Key(Kinora_Time, Kinora_Value)
  + (Kinora_Change)
#end

#macro To_Using(Kinora_Time, Kinora_Value, Kinora_Type)
  #declare Kinora_Key_Type = Kinora_Type;
  To(Kinora_Time, Kinora_Value)
#end

// A track within another is given the outer track's last key, and puts it back.
#macro Kinora_State()
  (Kinora_Key_Time), (Kinora_Key_Value), concat(Kinora_Key_Type, ""), (Kinora_Key_Strength), (Kinora_Key_Repeat), concat(Kinora_Key_Combine, "")
#end

#macro Kinora_Track(Kinora_Time, Kinora_Value, Kinora_Type, Kinora_S, Kinora_R, Kinora_Then, Kinora_Result)
  Kinora_Key(Kinora_Time, Kinora_Value)
  Using(Kinora_Type, Kinora_S, Kinora_R, Kinora_Then)
  (Kinora_Result)
#end

Kinora_Key(0, 0)

// POV-Ray takes a scale of 0 as 1.
#macro Keyed_Scale(Kinora_Factor)
  #local Kinora_V = Kinora_Factor + <0, 0, 0>;
  (Kinora_V + (Kinora_V.x = 0 & Kinora_V.y = 0 & Kinora_V.z = 0 ? @VANISHING : @FLATTENING)*<(Kinora_V.x = 0), (Kinora_V.y = 0), (Kinora_V.z = 0)>)
#end
