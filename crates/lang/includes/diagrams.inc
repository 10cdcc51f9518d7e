// Graphs, arrows, labels and colour bars. A macro that draws gives a drawing, for a `cel` to show, paint and animate.

#ifndef (Diagram_Colour) #declare Diagram_Colour = rgb 1; #end
#ifndef (Diagram_Size) #declare Diagram_Size = 30; #end
#ifndef (Diagram_Width) #declare Diagram_Width = 3; #end

// Lettering.

// The number of dollar signs in a string.
#macro Diagram_Dollars_(Words)
  #local Total = 0;
  #for (Letter, 1, strlen(Words)) #local Total = Total + (asc(substr(Words, Letter, 1)) = 36); #end
  Total
#end

// Whether a string has TeX between dollar signs. Prices have not, since a digit follows the sign that would close.
#macro Diagram_Is_Math_(Words)
  #local Total = 0;
  #local Is_Price = false;
  #for (Letter, 1, strlen(Words))
    #if (asc(substr(Words, Letter, 1)) = 36)
      #local Total = Total + 1;
      #local Next = asc(substr(concat(Words, " "), Letter + 1, 1));
      #local Is_Price = (Is_Price | (mod(Total, 2) = 0 & Next >= 48 & Next <= 57));
    #end
  #end
  (Total > 0 & mod(Total, 2) = 0 & !Is_Price)
#end

// Whether a string is one formula and nothing else.
#macro Diagram_Is_Symbol_(Words)
  #local Is_Symbol = (Diagram_Dollars_(Words) = 2);
  #if (Is_Symbol) #local Is_Symbol = (asc(Words) = 36 & asc(substr(Words, strlen(Words), 1)) = 36); #end
  Is_Symbol
#end

#macro Diagram_Set_(Words, Is_Math, Em)
  drawing {
    #if (Is_Math) math Words size 1.15 * Em #else text Words size Em #ifdef (Diagram_Font) font Diagram_Font #end #end
    at <0, 0> fill Diagram_Colour
  }
#end

// The place of the first line break outside dollar signs, or 0. Between them it is the start of a command such as \nu.
#macro Diagram_Break_(Words)
  #local Is_Inside = false;
  #local Found = 0;
  #for (Letter, 1, strlen(Words))
    #local Code = asc(substr(Words, Letter, 1));
    // In a formula that stands between `$$`, the second sign changes nothing.
    #if (Code = 36 & (Letter != 2 | !Is_Inside)) #local Is_Inside = !Is_Inside; #end
    #if (Code = 10 & !Is_Inside) #local Found = Letter; #break #end
  #end
  Found
#end

// A title. Among formulas, plain words take their font, which an empty formula at the end brings about.
#macro Diagram_Title_(Words, Is_Among_Math)
  #local Is_Plain = false;
  #if (Is_Among_Math) #local Is_Plain = (Diagram_Dollars_(Words) = 0); #end
  #local Is_Math = (Is_Plain | Diagram_Is_Math_(Words));
  #local Cut = 0;
  #if (Is_Math) #local Cut = Diagram_Break_(Words); #end
  #if (Cut)
    // `math` sets one line, so the lines are stacked here, about their middle.
    #local Upper = Diagram_Title_(substr(Words, 1, Cut - 1), true)
    #local Lower = Diagram_Title_(substr(Words, Cut + 1, strlen(Words) - Cut), true)
    #local Drop = max(1.4 * Diagram_Size, max_extent(Lower).y - min_extent(Upper).y + 0.3 * Diagram_Size);
    drawing { Upper drawing { Lower translate <0, -Drop> } translate <0, Drop / 2> }
  #elseif (Is_Plain)
    Diagram_Set_(concat(Words, "${}$"), true, Diagram_Size)
  #else
    Diagram_Set_(Words, Is_Math, Diagram_Size)
  #end
#end

// A drawing that is moved to one side of a point. `Side` is <1, 0> for the right, <-1, -1> for below left, and so on.
// Lettering that is level with the point keeps its baseline, whatever letters it has.
#macro Diagram_Beside(Shown, Point, Side)
  #local Least = min_extent(Shown);
  #local Most = max_extent(Shown);
  #local Edge = (Least + Most) / 2 - <Side.x, Side.y, 0> * (Most - Least) / 2;
  #local Is_Level = (Side.y = 0 & Least.y < 0 & Most.y > 0 & abs(Edge.y) < (Most.y - Least.y) / 2);
  drawing { Shown translate <Point.x - Edge.x, Point.y - (Is_Level ? 0 : Edge.y)> }
#end

// Text or a formula, to one side of a point.
#macro Diagram_Text(Words, Point, Side)
  #local Lettering = Diagram_Title_(Words, false)
  Diagram_Beside(Lettering, Point, Side)
#end

// Arrows and labels. Each is a fill, so that `fill` gives it another colour.

// An arrow whose head shrinks with it when it is short.
#macro Diagram_Arrow(Tail, Tip)
  #local Span = <Tip.x - Tail.x, Tip.y - Tail.y>;
  #local Reach = vlength(Span);
  #local Head = min(9 * Diagram_Width, Reach / 2);
  drawing {
    outline {
      <0, -Head / 9>, <Reach - 0.8 * Head, -Head / 9>, <Reach - Head, -0.42 * Head>, <Reach, 0>,
      <Reach - Head, 0.42 * Head>, <Reach - 0.8 * Head, Head / 9>, <0, Head / 9>
    }
    fill Diagram_Colour
    #if (Reach > 1e-6) rotate degrees(atan2(Span.y, Span.x)) #end
    translate <Tail.x, Tail.y>
  }
#end

// A dot on a point, a leader that runs from it by `Offset`, and words at the leader's end.
#macro Diagram_Label(Words, Point, Offset)
  #local Place = <Point.x, Point.y>;
  #local Reach = vlength(Offset);
  #local Half = Diagram_Width / 3;
  #local Side = (abs(Offset.x) >= abs(Offset.y) / 2 ? <select(Offset.x, -1, 1), 0> : <0, select(Offset.y, -1, 1)>);
  drawing {
    drawing { circle { Place, 2 * Diagram_Width } }
    #if (Reach > 1e-6)
      drawing {
        outline { <0, -Half>, <Reach, -Half>, <Reach, Half>, <0, Half> }
        rotate degrees(atan2(Offset.y, Offset.x)) translate Place
      }
    #end
    Diagram_Text(Words, Place + <Offset.x, Offset.y> + Side * Diagram_Size / 3, Side)
    fill Diagram_Colour
  }
#end

// A key to the colours of plots, from two arrays. It lies at the picture's upper right.
#macro Diagram_Legend(Names, Colours)
  #local Last = dimension_size(Names, 1) - 1;
  #local Is_Math = false;
  #for (Index, 0, Last) #local Is_Math = (Is_Math | Diagram_Is_Math_(Names[Index])); #end
  drawing {
    #for (Index, 0, Last)
      #local Level = -1.5 * Diagram_Size * Index;
      drawing { outline { <0, Level>, <1.3 * Diagram_Size, Level> open } stroke Colours[Index] width 2 * Diagram_Width }
      #local Lettering = Diagram_Title_(Names[Index], Is_Math)
      Diagram_Beside(Lettering, <1.8 * Diagram_Size, Level>, <1, 0>)
    #end
    anchor top_right, 40
  }
#end

// Ticks.

// The step of 1, 2 or 5 times a power of ten that is nearest to cutting a range into `Parts`.
#macro Diagram_Step(Low, High, Parts)
  #local Rough = abs(High - Low) / max(Parts, 1.5);
  #local Decade = pow(10, floor(log(Rough)));
  #local Ratio = Rough / Decade;
  (Decade * (Ratio < sqrt(2) ? 1 : (Ratio < sqrt(10) ? 2 : (Ratio < sqrt(50) ? 5 : 10))))
#end

// The string for a whole power of ten.
#macro Diagram_Power_(Power)
  #local Digits = "10";
  #local Exponent = str(Power, 0, 0);
  #for (Letter, 1, strlen(Exponent))
    #local Digits = concat(Digits, substr("⁻  ⁰¹²³⁴⁵⁶⁷⁸⁹", asc(substr(Exponent, Letter, 1)) - 44, 1));
  #end
  Digits
#end

// The string for a tick, with the decimals that its step needs. Very large and small steps get a power of ten.
#macro Diagram_Number(Value, Stride)
  #local Decade = floor(log(Stride) + 1e-6);
  #local Is_Zero = (abs(Value / Stride) < 0.001);
  #if (Decade > -5 & Decade < 5)
    #local Digits = str(abs(Value), 0, (Is_Zero ? 0 : max(0, -Decade)));
  #elseif (Is_Zero)
    #local Digits = "0";
  #else
    #local Power = floor(log(abs(Value)) + 1e-6);
    #local Digits = concat(str(abs(Value) / pow(10, Power), 0, max(0, Power - Decade)), "×", Diagram_Power_(Power));
  #end
  #if (Value / Stride < -0.001) #local Digits = concat("−", Digits); #end
  Digits
#end

// The first and the last multiple of a step that lie in a range, counted in steps.
#macro Diagram_First_(Low, High, Stride) ceil(min(Low, High) / Stride - 1e-6) #end
#macro Diagram_Last_(Low, High, Stride) floor(max(Low, High) / Stride + 1e-6) #end

// Whether two numbers are too near for ticks between them. The language's `=` would take any two tiny numbers for equal.
#macro Diagram_Is_Empty_(Low, High) (!(abs(High - Low) / (abs(Low) + abs(High) + 1e-300) * 1e6 > 1e-3)) #end

// Colour bars.

// An upright bar at the right of the picture, for a `color_map` that runs from `Low` to `High`.
#macro Diagram_Map_Bar(Shades, Low, High, Title)
  #local Tall = 16 * Diagram_Size;
  #local Wide = Diagram_Size;
  #local Is_Math = Diagram_Is_Math_(Title);
  #local Is_Empty = Diagram_Is_Empty_(Low, High);
  #if (Is_Empty)
    #local Stride = pow(10, floor(log(abs(Low) + select(-abs(Low), 0, 1))) - 2);
    #local First = Low / Stride;
    #local Ticks = 1;
  #else
    #local Stride = Diagram_Step(Low, High, 5.5);
    #local First = Diagram_First_(Low, High, Stride);
    #local Ticks = Diagram_Last_(Low, High, Stride) - First + 1;
  #end
  drawing {
    drawing {
      outline { <0, 0>, <Wide, 0>, <Wide, Tall>, <0, Tall> }
      fill linear { <0, 0>, <0, 1> Shades } stroke Diagram_Colour width Diagram_Width / 2 join mitre
    }
    #for (Tick, First, First + Ticks - 1)
      #if (Is_Empty) #local Level = Tall / 2; #else #local Level = Tall * (Tick * Stride - Low) / (High - Low); #end
      drawing { outline { <Wide, Level>, <1.3 * Wide, Level> open } stroke Diagram_Colour width Diagram_Width / 2 }
      #local Lettering = Diagram_Set_(Diagram_Number(Tick * Stride, Stride), Is_Math, 0.85 * Diagram_Size)
      Diagram_Beside(Lettering, <1.55 * Wide, Level>, <1, 0>)
    #end
    #if (strlen(Title) > 0)
      #local Lettering = Diagram_Title_(Title, false)
      #if (max_extent(Lettering).x < 2.5 * Diagram_Size)
        Diagram_Beside(Lettering, <0, Tall + 0.9 * Diagram_Size>, <1, 1>)
      #else
        drawing { Lettering rotate 90 translate <-1.1 * Diagram_Size, Tall / 2> }
      #end
    #end
    anchor right, 40
  }
#end

// The same for a colour map that `colormap` knows by name.
#macro Diagram_Colour_Bar(Name, Low, High, Title)
  #local Shades = color_map { #for (Stop, 0, 64) [Stop / 64 color colormap(Name, Stop / 64)] #end }
  Diagram_Map_Bar(Shades, Low, High, Title)
#end

// Graphs.
//
// A graph is an array of pairs, one number for x and one for y. Its low and high ends come first, as logarithms along a
// logarithmic axis. Then come its two corners on the plane, whether each axis is logarithmic, and the ends to use if it becomes so.
// The last pair is <0, 1> if the numbers of x stand at the lower edge, and not at their axis.

// A value as it lies along an axis, which is logarithmic if y is 1, and the way back.
#declare Graph_Scaled_ = function(x, y) { select(-y, log(x), x) }
#declare Graph_Unscaled_ = function(x, y) { select(-y, pow(10, x), x) }

// Whether a number is neither infinite nor undefined.
#macro Graph_Is_Finite_(Value) (abs(Value) < 1e99) #end

// A graph that shows the values from `Low` to `High` between two corners on the plane. The other macros take it first.
#macro Graph_Of(Low, High, Lower_Left, Upper_Right)
  #if (Diagram_Is_Empty_(Low.x, High.x) | Diagram_Is_Empty_(Low.y, High.y))
    #error "a graph needs a range of x and of y, as in Graph_Of(<0, -1>, <10, 1>, <100, 200>, <900, 800>)"
  #end
  array[8] {
    <Low.x, Low.y>, <High.x, High.y>,
    <min(Lower_Left.x, Upper_Right.x), min(Lower_Left.y, Upper_Right.y)>,
    <max(Lower_Left.x, Upper_Right.x), max(Lower_Left.y, Upper_Right.y)>,
    <0, 0>, <Low.x, Low.y>, <High.x, High.y>, <0, 0>
  }
#end

// A round range that holds an array's values, and then the powers of ten that hold the positive ones. The range takes in 0 if
// the nearest value is under the share `Near` of the farthest.
#macro Graph_Range_(Values, Near)
  #local Least = 1e99;
  #local Most = -1e99;
  #local Least_Power = 99;
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Value = Values[Index];
    #if (Graph_Is_Finite_(Value))
      #local Least = min(Least, Value);
      #local Most = max(Most, Value);
      #if (select(-Value, 1, 0)) #local Least_Power = min(Least_Power, floor(log(Value) + 1e-6)); #end
    #end
  #end
  #if (Least > 1e98) #local Least = 0; #local Most = 1; #end
  #local Powers = <0, 0>;
  #if (Least_Power < 99) #local Powers = <pow(10, Least_Power), pow(10, max(Least_Power + 1, ceil(log(Most) - 1e-6)))>; #end
  #if (select(min(abs(Least), abs(Most)) - Near * max(abs(Least), abs(Most)), 1, 0))
    #local Least = min(Least, 0);
    #local Most = max(Most, 0);
  #end
  #if (Diagram_Is_Empty_(Least, Most))
    #local Room = select(-abs(Least), abs(Least) / 2, 1);
    #local Least = Least - Room;
    #local Most = Most + Room;
  #end
  #local Stride = Diagram_Step(Least, Most, 6);
  <floor(Least / Stride + 1e-6) * Stride, ceil(Most / Stride - 1e-6) * Stride, Powers.x, Powers.y>
#end

// A graph whose ranges hold the values of two arrays.
#macro Graph_Around(Xs, Ys, Lower_Left, Upper_Right)
  #local Across = Graph_Range_(Xs, 0);
  #local Upward = Graph_Range_(Ys, 0.5);
  #local Chart = Graph_Of(<Across.x, Upward.x>, <Across.y, Upward.y>, Lower_Left, Upper_Right);
  #local Chart[5] = <Across.z, Upward.z>;
  #local Chart[6] = <Across.t, Upward.t>;
  Chart
#end

// One for bars, which starts at 0 and has room for the first bar and the last.
#macro Graph_Around_Bars(Xs, Ys, Lower_Left, Upper_Right)
  #local Last = dimension_size(Xs, 1) - 1;
  #local Ends = <Xs[0], Xs[0]>;
  #for (Index, 1, Last) #local Ends = <min(Ends.x, Xs[Index]), max(Ends.y, Xs[Index])>; #end
  #local Room = (Last > 0 ? 0.7 * (Ends.y - Ends.x) / Last : 1);
  #local Upward = Graph_Range_(Ys, 2);
  #local Chart = Graph_Of(<Ends.x - Room, Upward.x>, <Ends.y + Room, Upward.y>, Lower_Left, Upper_Right);
  // A negative bar would cover a number at the axis.
  #local Chart[7] = <0, 1>;
  Chart
#end

// The same graph with logarithmic axes. `Axes` is x, y or x + y.
#macro Graph_Logarithmic(Chart, Axes)
  #local Made = Chart;
  #local Made[4] = <(Axes.x != 0 | Chart[4].x), (Axes.y != 0 | Chart[4].y)>;
  #for (Index, 0, 1)
    #local Made[Index] = <
      (Made[4].x ? Graph_Scaled_(Chart[5 + Index].x, 1) : Chart[Index].x),
      (Made[4].y ? Graph_Scaled_(Chart[5 + Index].y, 1) : Chart[Index].y)
    >;
    #if (!Graph_Is_Finite_(vlength(Made[Index]))) #error "a logarithmic axis needs a range above 0" #end
  #end
  Made
#end

// Where a pair of values lies on the plane.
#macro Graph_Point(Chart, Values)
  (Chart[2] + (<Graph_Scaled_(Values.x, Chart[4].x), Graph_Scaled_(Values.y, Chart[4].y)> - Chart[0])
    / (Chart[1] - Chart[0]) * (Chart[3] - Chart[2]))
#end

// Where the axes cross on the plane: at 0, or at the low end of a range that leaves 0 out.
#macro Graph_Origin_(Chart)
  #local Share = Chart[0] / (Chart[0] - Chart[1]) * (1 - Chart[4]);
  (Chart[2] + <(Share.x > 1.000001 ? 0 : max(Share.x, 0)), (Share.y > 1.000001 ? 0 : max(Share.y, 0))> * (Chart[3] - Chart[2]))
#end

// The ticks of the axis `Along`, which is <1, 0> or <0, 1>. They leave room for their numbers. Each is its value, the step
// that its number shows, and its x or y on the plane. A step of 0 stands for a bare power of ten. The last entry is no tick.
#macro Graph_Ticks_(Chart, Along)
  #local Is_Log = vdot(Chart[4], Along);
  #local Ends = <vdot(Chart[0], Along), vdot(Chart[1], Along)>;
  #local Low = Graph_Unscaled_(Ends.x, Is_Log);
  #local High = Graph_Unscaled_(Ends.y, Is_Log);
  #local Reach = vdot(Chart[3] - Chart[2], Along);
  #local Parts = min(Reach / Diagram_Size / (3 + Along.x), 7);
  #local Decades = Is_Log * abs(Ends.y - Ends.x);
  #if (Decades > 0.999)
    // Where there is room, 2 and 5 times each power are marked too.
    #local Each = (Parts > 2 * Decades & Decades < 3.5 ? 3 : 1);
    #local Stride = max(1, Diagram_Step(0, Decades, 1.3 * Parts));
    #local First = Each * Diagram_First_(Ends.x, Ends.y, Stride) - Each;
    #local Last = Each * Diagram_Last_(Ends.x, Ends.y, Stride) + Each;
  #else
    #local Stride = Diagram_Step(Low, High, Parts);
    #local Letters = strlen(Diagram_Number(max(abs(Low), abs(High)), Stride));
    #if (Along.x & Letters > 3) #local Stride = Diagram_Step(Low, High, Parts * 4 / (Letters + 1)); #end
    #local First = Diagram_First_(Low, High, Stride);
    #local Last = Diagram_Last_(Low, High, Stride);
  #end
  #local Found = array[Last - First + 2];
  #local Total = 0;
  #for (Tick, First, Last)
    #if (Decades > 0.999)
      #local Power = pow(10, Stride * floor(Tick / Each + 0.1));
      #local Within = Tick - Each * floor(Tick / Each + 0.1);
      #local Mark = <1 + Within * Within, (Each = 3 | max(abs(Ends.x), abs(Ends.y)) < 3.5)> * Power;
    #else
      #local Mark = <Tick, 1> * Stride;
    #end
    #local Share = (Graph_Scaled_(Mark.x, Is_Log) - Ends.x) / (Ends.y - Ends.x);
    #if (abs(Share - 0.5) < 0.50001)
      #local Found[Total] = <Mark.x, Mark.y, vdot(Chart[2], Along) + Share * Reach>;
      #local Total = Total + 1;
    #end
  #end
  #local Marks = array[Total + 1];
  #for (Tick, 0, Total - 1) #local Marks[Tick] = Found[Tick]; #end
  Marks
#end

// Faint lines through the ticks.
#macro Graph_Grid(Chart)
  #local Across = Graph_Ticks_(Chart, <1, 0>);
  #local Upward = Graph_Ticks_(Chart, <0, 1>);
  drawing {
    #for (Tick, 0, dimension_size(Across, 1) - 2) outline { <Across[Tick].z, Chart[2].y>, <Across[Tick].z, Chart[3].y> open } #end
    #for (Tick, 0, dimension_size(Upward, 1) - 2) outline { <Chart[2].x, Upward[Tick].z>, <Chart[3].x, Upward[Tick].z> open } #end
    stroke color Diagram_Colour transmit 0.85 width Diagram_Width / 2
  }
#end

// One axis, with its arrowhead, ticks and numbers.
#macro Graph_Axis_(Chart, Along, Is_Math)
  #local Aside = <Along.y, Along.x>;
  #local Crossing = Graph_Origin_(Chart);
  #local Tip = Crossing * Aside + (Chart[3] + 1.2 * Diagram_Size) * Along;
  #local Marks = Graph_Ticks_(Chart, Along);
  #local Numbers_At = Crossing * (1 - Chart[7]) + Chart[2] * Chart[7];
  // The other axis runs through the number at the crossing, unless it ends there.
  #local Is_Crossed = (abs(vdot(Numbers_At - Chart[2], Aside)) > 1);
  drawing {
    drawing { outline { Crossing * Aside + Chart[2] * Along, Tip - 3 * Diagram_Width * Along open } stroke Diagram_Colour width Diagram_Width }
    drawing {
      outline { Tip, Tip + Diagram_Width * (2.4 * Aside - 6 * Along), Tip - 4.8 * Diagram_Width * Along, Tip - Diagram_Width * (2.4 * Aside + 6 * Along) }
      fill Diagram_Colour
    }
    #for (Tick, 0, dimension_size(Marks, 1) - 2)
      #local Mark = Marks[Tick];
      #local Place = Crossing * Aside + Mark.z * Along;
      #if (!Is_Crossed | vlength(Place - Crossing) > 1)
        drawing { outline { Place + Diagram_Size / 5 * Aside, Place - Diagram_Size / 5 * Aside open } stroke Diagram_Colour width Diagram_Width }
        #if (select(-Mark.y, 1, 0)) #local Digits = Diagram_Number(Mark.x, Mark.y); #else #local Digits = Diagram_Power_(log(Mark.x)); #end
        #local Lettering = Diagram_Set_(Digits, Is_Math, 0.85 * Diagram_Size)
        Diagram_Beside(Lettering, (Numbers_At - Diagram_Size / 2) * Aside + Mark.z * Along, -Aside)
      #end
    #end
  }
#end

// Both axes. A title that is one formula stands at the arrowhead, and one with words runs along the graph's edge.
#macro Graph_Axes(Chart, X_Title, Y_Title)
  #local Is_Math = (Diagram_Is_Math_(X_Title) | Diagram_Is_Math_(Y_Title));
  #local Crossing = Graph_Origin_(Chart);
  #local Middle = (Chart[2] + Chart[3]) / 2;
  #local Lines = drawing { Graph_Axis_(Chart, <1, 0>, Is_Math) Graph_Axis_(Chart, <0, 1>, Is_Math) }
  #local Least = min_extent(Lines) - <1.2, 1, 0> * Diagram_Size;
  drawing {
    Lines
    #if (Diagram_Is_Symbol_(X_Title))
      Diagram_Text(X_Title, <Chart[3].x + 1.6 * Diagram_Size, Crossing.y>, <1, 0>)
    #elseif (strlen(X_Title) > 0)
      drawing { Diagram_Title_(X_Title, Is_Math) translate <Middle.x, Least.y> }
    #end
    #if (Diagram_Is_Symbol_(Y_Title))
      Diagram_Text(Y_Title, <Crossing.x, Chart[3].y + 1.6 * Diagram_Size>, <0, 1>)
    #elseif (strlen(Y_Title) > 0)
      drawing { Diagram_Title_(Y_Title, Is_Math) rotate 90 translate <Least.x, Middle.y> }
    #end
  }
#end

// Plots. Lines are strokes, so that `stroke` gives them another colour, and the others are fills.

// The place within the graph that is nearest to a point on the plane.
#macro Graph_Clamp_(Chart, Place)
  <min(max(Place.x, Chart[2].x), Chart[3].x), min(max(Place.y, Chart[2].y), Chart[3].y)>
#end

// The shares of the way along a straight line at which it enters the graph and leaves it. If it misses, the first is the greater.
#macro Graph_Shares_(Chart, Start, Finish)
  #local Shares = <1, 0>;
  #local Span = Finish - Start;
  #if (Graph_Is_Finite_(vlength(Start) + vlength(Finish)))
    #local Span = <(abs(Span.x) < 1e-9 ? 1e-9 : Span.x), (abs(Span.y) < 1e-9 ? 1e-9 : Span.y)>;
    #local Near = (Chart[2] - 1e-6 - Start) / Span;
    #local Far = (Chart[3] + 1e-6 - Start) / Span;
    #local Shares = <max(0, min(Near.x, Far.x), min(Near.y, Far.y)), min(1, max(Near.x, Far.x), max(Near.y, Far.y))>;
  #end
  Shares
#end

// A line through an array of points on the plane, which breaks off at the graph's edge and at undefined points.
#macro Graph_Through_(Chart, Places)
  #local Last = dimension_size(Places, 1) - 1;
  #local Index = 0;
  #local Middle = (Chart[2] + Chart[3]) / 2;
  #local Half = (Chart[3] - Chart[2]) / 2 + 1e-6;
  drawing {
    #while (Index < Last)
      #local Shares = Graph_Shares_(Chart, Places[Index], Places[Index + 1]);
      #if (Shares.x < Shares.y)
        outline {
          open (Places[Index] + Shares.x * (Places[Index + 1] - Places[Index]))
          #while (Index < Last)
            #local Place = Places[Index + 1] - Middle;
            #if (!(abs(Place.x) < Half.x & abs(Place.y) < Half.y)) #break #end
            #local Index = Index + 1;
            , Places[Index]
          #end
          #if (Index < Last)
            #local Shares = Graph_Shares_(Chart, Places[Index], Places[Index + 1]);
            #if (Shares.x < Shares.y) , (Places[Index] + Shares.y * (Places[Index + 1] - Places[Index])) #end
          #end
        }
      #end
      #local Index = Index + 1;
    #end
    stroke Diagram_Colour width 2 * Diagram_Width
  }
#end

// The point of a function above an x on the plane. Far outside the graph it is held in, and where it is undefined its y is 1e100.
#macro Graph_Sample_(Chart, Formula, Across)
  #local Stretch = (Chart[3] - Chart[2]) / (Chart[1] - Chart[0]);
  #local Value = Formula(Graph_Unscaled_(Chart[0].x + (Across - Chart[2].x) / Stretch.x, Chart[4].x));
  #local Level = Chart[2].y + (Graph_Scaled_(Value, Chart[4].y) - Chart[0].y) * Stretch.y;
  <Across, (abs(Level) < 1e300 ? min(max(Level, -1e6), 1e6) : 1e100)>
#end

// The points of a function on the plane, about two units apart in x. An undefined point stands in each of its jumps.
#macro Graph_Samples_(Chart, Formula, Start, Finish)
  #local Ends = <Graph_Point(Chart, <Start, 1>).x, Graph_Point(Chart, <Finish, 1>).x>;
  #local Ends = <min(max(Ends.x, Chart[2].x), Chart[3].x), min(max(Ends.y, Chart[2].x), Chart[3].x)>;
  #local Pieces = min(max(1, ceil(abs(Ends.y - Ends.x) / 2)), 4000);
  #local Found = array[4 * Pieces + 1];
  #local Found[0] = Graph_Sample_(Chart, Formula, Ends.x);
  #local Total = 1;
  #for (Index, 1, Pieces)
    #local Place = Graph_Sample_(Chart, Formula, Ends.x + (Ends.y - Ends.x) * Index / Pieces);
    #local Rise = abs(Place.y - Found[Total - 1].y);
    // A steep stretch is halved again and again. A slope soon loses most of its rise, and a jump keeps it.
    #if (Rise > 6)
      #local Before = Found[Total - 1];
      #local After = Place;
      #local Halvings = 0;
      #while (Halvings < 20 & abs(After.y - Before.y) > Rise / 3)
        #local Between = Graph_Sample_(Chart, Formula, (Before.x + After.x) / 2);
        #if (abs(Between.y - Before.y) > abs(After.y - Between.y)) #local After = Between; #else #local Before = Between; #end
        #local Halvings = Halvings + 1;
      #end
      #if (Halvings = 20)
        #local Found[Total] = Before;
        #local Found[Total + 1] = <Before.x, 1e100>;
        #local Found[Total + 2] = After;
        #local Total = Total + 3;
      #end
    #end
    #local Found[Total] = Place;
    #local Total = Total + 1;
  #end
  #local Places = array[Total];
  #for (Index, 0, Total - 1) #local Places[Index] = Found[Index]; #end
  Places
#end

// The curve of a function of one number, from one x to another.
#macro Graph_Plot_Between(Chart, Formula, Start, Finish)
  #local Places = Graph_Samples_(Chart, Formula, Start, Finish);
  Graph_Through_(Chart, Places)
#end

// The same over the graph's whole range.
#macro Graph_Plot(Chart, Formula)
  Graph_Plot_Between(Chart, Formula, Graph_Unscaled_(Chart[0].x, Chart[4].x), Graph_Unscaled_(Chart[1].x, Chart[4].x))
#end

// The curve of the points that two functions give, as their one number runs from `Start` to `Finish`.
#macro Graph_Curve(Chart, X_Formula, Y_Formula, Start, Finish)
  #local Places = array[1001];
  #for (Index, 0, 1000)
    #local Value = Start + (Finish - Start) * Index / 1000;
    #local Places[Index] = Graph_Point(Chart, <X_Formula(Value), Y_Formula(Value)>);
  #end
  Graph_Through_(Chart, Places)
#end

// The area between a function's curve and the x axis, from one x to another.
#macro Graph_Area(Chart, Formula, Start, Finish)
  #local Places = Graph_Samples_(Chart, Formula, Start, Finish);
  #local Last = dimension_size(Places, 1) - 1;
  #local Base = Graph_Origin_(Chart).y;
  drawing {
    outline {
      #for (Index, -1, Last + 1)
        #local Place = Places[min(max(Index, 0), Last)];
        #if (Index < 0 | Index > Last | !Graph_Is_Finite_(Place.y)) #local Place = <Place.x, Base>; #end
        Graph_Clamp_(Chart, Place),
      #end
    }
    fill color Diagram_Colour transmit 0.7
  }
#end

// A change of x that is small beside the graph.
#macro Graph_Nudge_(Chart, Value) ((Chart[4].x ? Value : Chart[1].x - Chart[0].x) * 1e-5) #end

// The slope of a function at an x.
#macro Graph_Slope(Chart, Formula, Value)
  #local Nudge = Graph_Nudge_(Chart, Value);
  ((Formula(Value + Nudge) - Formula(Value - Nudge)) / (2 * Nudge))
#end

// The tangent to a function's curve at an x, which is `Reach` long on the plane.
#macro Graph_Tangent(Chart, Formula, Value, Reach)
  #local Nudge = Graph_Nudge_(Chart, Value);
  #local Place = Graph_Point(Chart, <Value, Formula(Value)>);
  #local Heading = Graph_Point(Chart, <Value + Nudge, Formula(Value + Nudge)>) - Graph_Point(Chart, <Value - Nudge, Formula(Value - Nudge)>);
  drawing {
    #if (Graph_Is_Finite_(vlength(Place) + vlength(Heading)))
      outline { Place - Heading * Reach / 2 / vlength(Heading), Place + Heading * Reach / 2 / vlength(Heading) open }
    #end
    stroke Diagram_Colour width 1.5 * Diagram_Width
  }
#end

// A dot at a pair of values.
#macro Graph_Dot(Chart, Values)
  #local Place = Graph_Point(Chart, Values);
  drawing { #if (Graph_Is_Finite_(vlength(Place))) circle { Place, 3.5 * Diagram_Width } #end fill Diagram_Colour }
#end

// The points on the plane of two arrays of values.
#macro Graph_Places_(Chart, Xs, Ys)
  #local Total = dimension_size(Xs, 1);
  #if (dimension_size(Ys, 1) != Total)
    #error concat("a plot needs as many values of y as of x, but has ", str(dimension_size(Ys, 1), 0, 0), " and ", str(Total, 0, 0))
  #end
  #local Stretch = (Chart[3] - Chart[2]) / (Chart[1] - Chart[0]);
  #local Places = array[Total];
  #for (Index, 0, Total - 1)
    #local Places[Index] = Chart[2] + Stretch * (<Graph_Scaled_(Xs[Index], Chart[4].x), Graph_Scaled_(Ys[Index], Chart[4].y)> - Chart[0]);
  #end
  Places
#end

// A line through the values of two arrays.
#macro Graph_Line(Chart, Xs, Ys)
  #local Places = Graph_Places_(Chart, Xs, Ys);
  Graph_Through_(Chart, Places)
#end

// A dot for each pair of values that lies within the graph.
#macro Graph_Dots(Chart, Xs, Ys)
  #local Places = Graph_Places_(Chart, Xs, Ys);
  drawing {
    #for (Index, 0, dimension_size(Places, 1) - 1)
      #local Place = Places[Index];
      #if (vlength(Place - Graph_Clamp_(Chart, Place)) < 1e-6) drawing { circle { Place, 2.2 * Diagram_Width } } #end
    #end
    fill Diagram_Colour
  }
#end

// A bar from the x axis to each pair of values, as wide as the nearest two leave room for.
#macro Graph_Bars(Chart, Xs, Ys)
  #local Places = Graph_Places_(Chart, Xs, Ys);
  #local Last = dimension_size(Places, 1) - 1;
  #local Base = Graph_Origin_(Chart).y;
  #local Half = (Chart[3].x - Chart[2].x) / 8;
  #for (Index, 1, Last) #local Half = min(Half, 0.4 * abs(Places[Index].x - Places[Index - 1].x)); #end
  drawing {
    #for (Index, 0, Last)
      #local Place = Places[Index];
      #local Top = Graph_Clamp_(Chart, Place);
      #if (Graph_Is_Finite_(vlength(Place)) & abs(Top.x - Place.x) < 1e-6)
        #local Sides = <max(Top.x - Half, Chart[2].x), min(Top.x + Half, Chart[3].x)>;
        drawing { outline { <Sides.x, Base>, <Sides.x, Top.y>, <Sides.y, Top.y>, <Sides.y, Base> } }
      #end
    #end
    fill Diagram_Colour
  }
#end
