// An SVG file of Size paths.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
cel { "paths.svg" fx spin { 30*clock } }
