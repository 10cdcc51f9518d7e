// Messages that depend on a condition.
#ifndef (Debug_Inc_Temp)
#declare Debug_Inc_Temp = version;

#ifndef (DEBUG) #declare DEBUG = true; #end

#macro Debug_Inc_Stack() #declare View_POV_Include_Stack = true; #end
#macro Set_Debug(Is_On) #declare DEBUG = Is_On; #end
#macro Debug_Message(Message) #if (DEBUG) #debug Message #end #end
#macro Debug(Condition, Message) #if (Condition) #debug Message #end #end
#macro Warning(Condition, Message) #if (Condition) #warning Message #end #end
#macro Error(Condition, Message) #if (Condition) #error Message #end #end

#end
