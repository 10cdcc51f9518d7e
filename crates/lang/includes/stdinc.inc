// The most used include files.
#ifndef (STDINC_INC_TEMP)
#declare STDINC_INC_TEMP = version;
#version 3.5;

#include "colors.inc"
#include "shapes.inc"
#include "transforms.inc"
#include "consts.inc"
#include "functions.inc"
#include "math.inc"
#include "rand.inc"

#version STDINC_INC_TEMP;
#end
