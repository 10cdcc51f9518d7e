// kinora's ClockMod.inc: declares mclock, the clock as the clock_* variables bend it.

#ifdef (clock_start) #local ClockMod_Start = clock_start; #else #local ClockMod_Start = 0; #end
#ifdef (clock_finish) #local ClockMod_Finish = clock_finish; #else #local ClockMod_Finish = 1; #end
#ifdef (clock_type) #local ClockMod_Type = clock_type; #else #local ClockMod_Type = ""; #end
#ifdef (clock_strength) #local ClockMod_Strength = clock_strength; #else #local ClockMod_Strength = 1; #end
#ifdef (clock_repeat) #local ClockMod_Repeat = clock_repeat; #else #local ClockMod_Repeat = 1; #end
#ifdef (clock_combine) #local ClockMod_Combine = clock_combine; #else #local ClockMod_Combine = ""; #end

#declare mclock = (
  From (ClockMod_Start, 0)
  Using (ClockMod_Type, ClockMod_Strength, ClockMod_Repeat, ClockMod_Combine)
  To (ClockMod_Finish, 1)
);
