#version 3.7;
#include "colors.inc"
global_settings { assumed_gamma 1 }
camera { orthographic location <6, 4.5, -5> right 12 * x up 9 * y }
#default { finish { emission 1 ambient 0 } }
#macro Swatch(Column, Row, Colour) box { 0, 0.95 translate <Column, Row, 0> pigment { color Colour } } #end
#declare Named = array[48] {
  Red, Green, Blue, Yellow, Cyan, Magenta, White, Gray15, Gray60, Aquamarine, BakersChoc, BlueViolet,
  Brass, BrightGold, Bronze2, CadetBlue, CoolCopper, Coral, CornflowerBlue, DarkOliveGreen, DarkOrchid, DimGray,
  DustyRose, Feldspar, Firebrick, Flesh, ForestGreen, Gold, HuntersGreen, IndianRed, Khaki, LightSteelBlue,
  LimeGreen, MandarinOrange, Maroon, Med_Purple, MediumWood, NeonPink, OldGold, Orange, Plum, Quartz, RichBlue,
  Scarlet, SkyBlue, SummerSky, Thistle, Wheat
}
#for (I, 0, 47) Swatch(mod(I, 12), div(I, 12), Named[I]) #end
#for (I, 0, 11)
  Swatch(I, 4, CHSV2RGB(<I * 30, 0.8, 0.9>))
  Swatch(I, 5, CHSL2RGB(<I * 30 + 10, 0.7, (I + 1) / 13>))
  Swatch(I, 6, CHSV2RGB(CRGB2HSV(Named[I + 12]) + <40, 0, 0>))
  Swatch(I, 7, CHSL2RGB(CRGB2HSL(Named[I + 36]) * <1, 0.5, 1, 1, 1>))
  Swatch(I, 8, rgb CH2RGB(I * 33))
#end
