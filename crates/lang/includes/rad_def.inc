// Named settings for radiosity. They leave out those that only tune POV-Ray's own cache, such as its pretrace.
#ifndef (Rad_Def_Inc_Temp)
#declare Rad_Def_Inc_Temp = version;
#version 3.5;

#declare Radiosity_Default = 0;
#declare Radiosity_Debug = 1;
#declare Radiosity_Fast = 2;
#declare Radiosity_Normal = 3;
#declare Radiosity_2Bounce = 4;
#declare Radiosity_Final = 5;
#declare Radiosity_OutdoorLQ = 6;
#declare Radiosity_OutdoorHQ = 7;
#declare Radiosity_OutdoorLight = 8;
#declare Radiosity_IndoorLQ = 9;
#declare Radiosity_IndoorHQ = 10;

#macro Rad_Settings(Quality, Uses_Normals, Uses_Media)
  #switch (Quality)
    #case (Radiosity_Debug) count 10 error_bound 0.3 recursion_limit 1 minimum_reuse 0.015 #break
    #case (Radiosity_Fast) count 80 error_bound 0.4 recursion_limit 1 minimum_reuse 0.025 #break
    #case (Radiosity_Normal) count 200 error_bound 0.3 recursion_limit 1 minimum_reuse 0.017 #break
    #case (Radiosity_2Bounce) count 200 error_bound 0.3 recursion_limit 2 minimum_reuse 0.017 #break
    #case (Radiosity_Final) count 800 error_bound 0.2 recursion_limit 1 minimum_reuse 0.01 #break
    #case (Radiosity_OutdoorLQ) count 80 error_bound 0.6 recursion_limit 1 minimum_reuse 0.015 #break
    #case (Radiosity_OutdoorHQ) count 500 error_bound 0.1 recursion_limit 1 minimum_reuse 0.015 #break
    #case (Radiosity_OutdoorLight) count 50 error_bound 0.8 recursion_limit 1 minimum_reuse 0.015 #break
    #case (Radiosity_IndoorLQ) count 80 error_bound 0.7 recursion_limit 2 minimum_reuse 0.015 #break
    #case (Radiosity_IndoorHQ) count 400 error_bound 0.15 recursion_limit 3 minimum_reuse 0.015 #break
  #end
  #if (Quality != Radiosity_Default) adc_bailout 0.005 #end
  normal Uses_Normals
  media Uses_Media
#end

#version Rad_Def_Inc_Temp;
#end
