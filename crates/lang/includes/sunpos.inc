// The sun's place in the sky, with north along z and east along x.
#ifndef (SunPos_Inc_Temp)
#declare SunPos_Inc_Temp = version;
#version 3.5;

// Also declares SolarPosition, and the azimuth Az and altitude Al in degrees. The orbit's elements are Paul Schlyter's.
#macro SunPos(Year, Month, Day, Hour, Minute, Meridian, Latitude, Longitude)
  #local Universal = Hour + Minute / 60 - Meridian / 15;
  #local Days = 367 * Year - div(7 * (Year + div(Month + 9, 12)), 4) + div(275 * Month, 9) + Day - 730530;
  #local Days = Days + Universal / 24;
  #local Perihelion = 282.9404 + 4.70935e-5 * Days;
  #local Eccentricity = 0.016709 - 1.151e-9 * Days;
  #local Mean_Anomaly = radians(356.047 + 0.9856002585 * Days);
  #local Obliquity = 23.4393 - 3.563e-7 * Days;
  #local Anomaly = Mean_Anomaly + Eccentricity * sin(Mean_Anomaly) * (1 + Eccentricity * cos(Mean_Anomaly));
  #local Sun = <cos(Anomaly) - Eccentricity, sqrt(1 - Eccentricity * Eccentricity) * sin(Anomaly), 0>;
  #local Sidereal = degrees(Mean_Anomaly) + Perihelion + 180 + 15 * Universal + Longitude;
  // From the orbit to the equator, and then to the horizon, where x is south, y is east and z is up.
  #local Sun = vrotate(vrotate(vnormalize(Sun), Perihelion * z), Obliquity * x);
  #local Sun = vrotate(vrotate(Sun, -Sidereal * z), (Latitude - 90) * y);
  #declare Az = 180 - degrees(atan2(Sun.y, Sun.x));
  #declare Al = degrees(asin(Sun.z));
  #declare SolarPosition = 1e9 * <Sun.y, Sun.z, -Sun.x>;
  (SolarPosition)
#end

#version SunPos_Inc_Temp;
#end
