//! POV-Ray's INI keys and the switches that stand for them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Number,
    Word,
    Path,
    /// A shell command, which is taken as it stands, up to a comment.
    Command,
}

const FLAGS: &str = "All_Console Antialias Append_File Bounding Buffer_Output Clockless_Animation Continue_Trace \
    Create_Histogram Cyclic_Animation Debug_Console Display Dither Draw_Vistas Fatal_Console Field_Render \
    Grayscale_Output High_Reproducibility Jitter Light_Buffer Odd_Field Output_Alpha Output_To_File Pause_When_Done \
    Radiosity Radiosity_From_File Radiosity_To_File Radiosity_Vain_Pretrace Real_Time_Raytracing Remove_Bounds \
    Render_Console Split_Unions Statistic_Console Test_Abort Verbose Vista_Buffer Warning_Console";
const NUMBERS: &str = "Antialias_Depth Antialias_Gamma Antialias_Threshold Bits_Per_Color Bounding_Method \
    Bounding_Threshold BSP_BaseAccessCost BSP_ChildAccessCost BSP_IsectCost BSP_MaxDepth BSP_MissChance Buffer_Size \
    Clock Compression End_Column End_Row Final_Clock Final_Frame Frame_Step Height Initial_Clock Initial_Frame \
    Jitter_Amount Max_Image_Buffer_Memory Preview_End_Size Preview_Start_Size Quality Render_Block_Size \
    Render_Block_Step Render_Pattern Sampling_Method Start_Column Start_Row Subset_End_Frame Subset_Start_Frame \
    Test_Abort_Count Version Warning_Level Width Work_Threads";
const WORDS: &str = "Declare Display_Gamma Dither_Method Fatal_Error_Return File_Gamma Histogram_Grid_Size \
    Histogram_Type Output_File_Type Palette Post_Frame_Return Post_Scene_Return Pre_Frame_Return Pre_Scene_Return \
    User_Abort_Return Video_Mode";
const PATHS: &str = "All_File Create_Ini Debug_File Fatal_File Histogram_Name Include_Header Include_Ini \
    Input_File_Name Library_Path Output_File_Name Radiosity_File_Name Render_File Statistic_File Warning_File";
const COMMANDS: &str = "Fatal_Error_Command Post_Frame_Command Post_Scene_Command Pre_Frame_Command Pre_Scene_Command \
    User_Abort_Command";

pub fn all() -> impl Iterator<Item = (&'static str, Kind)> {
    let lists = [
        (FLAGS, Kind::Flag),
        (NUMBERS, Kind::Number),
        (WORDS, Kind::Word),
        (PATHS, Kind::Path),
        (COMMANDS, Kind::Command),
    ];
    lists.into_iter().flat_map(|(names, kind)| names.split(' ').map(move |name| (name, kind)))
}

/// Finds a key, in capital or small letters.
pub fn key(name: &str) -> Option<(&'static str, Kind)> {
    let name = if name.eq_ignore_ascii_case("Bits_Per_Colour") { "Bits_Per_Color" } else { name };
    all().find(|(key, _)| key.eq_ignore_ascii_case(name))
}

/// The letters of a switch, the key that its sign sets, and the key that its value sets.
pub type Switch = (&'static str, Option<&'static str>, Option<&'static str>);

const fn flag(letters: &'static str, key: &'static str) -> Switch {
    (letters, Some(key), None)
}

const fn value(letters: &'static str, key: &'static str) -> Switch {
    (letters, None, Some(key))
}

const fn both(letters: &'static str, flag: &'static str, value: &'static str) -> Switch {
    (letters, Some(flag), Some(value))
}

const SWITCHES: &[Switch] = &[
    both("A", "Antialias", "Antialias_Threshold"),
    value("AG", "Antialias_Gamma"),
    value("AM", "Sampling_Method"),
    both("B", "Buffer_Output", "Buffer_Size"),
    value("BM", "Bounding_Method"),
    value("BS", "Render_Block_Size"),
    flag("C", "Continue_Trace"),
    both("D", "Display", "Video_Mode"),
    value("EC", "End_Column"),
    value("EF", "Subset_End_Frame"),
    value("EP", "Preview_End_Size"),
    value("ER", "End_Row"),
    both("F", "Output_To_File", "Output_File_Type"),
    both("GA", "All_Console", "All_File"),
    both("GD", "Debug_Console", "Debug_File"),
    both("GF", "Fatal_Console", "Fatal_File"),
    value("GI", "Create_Ini"),
    flag("GP", "Append_File"),
    both("GR", "Render_Console", "Render_File"),
    both("GS", "Statistic_Console", "Statistic_File"),
    both("GW", "Warning_Console", "Warning_File"),
    value("H", "Height"),
    value("HI", "Include_Header"),
    flag("HR", "High_Reproducibility"),
    value("I", "Input_File_Name"),
    both("J", "Jitter", "Jitter_Amount"),
    value("K", "Clock"),
    flag("KC", "Cyclic_Animation"),
    value("KF", "Final_Clock"),
    value("KFF", "Final_Frame"),
    value("KFI", "Initial_Frame"),
    value("KI", "Initial_Clock"),
    flag("KLA", "Clockless_Animation"),
    value("L", "Library_Path"),
    both("MB", "Bounding", "Bounding_Threshold"),
    value("MI", "Max_Image_Buffer_Memory"),
    value("MV", "Version"),
    value("O", "Output_File_Name"),
    flag("P", "Pause_When_Done"),
    value("Q", "Quality"),
    value("R", "Antialias_Depth"),
    value("RF", "Radiosity_File_Name"),
    flag("RFI", "Radiosity_From_File"),
    flag("RFO", "Radiosity_To_File"),
    value("RP", "Render_Pattern"),
    value("RS", "Render_Block_Step"),
    flag("RTR", "Real_Time_Raytracing"),
    flag("RVP", "Radiosity_Vain_Pretrace"),
    value("SC", "Start_Column"),
    value("SF", "Subset_Start_Frame"),
    value("SP", "Preview_Start_Size"),
    value("SR", "Start_Row"),
    value("STP", "Frame_Step"),
    flag("SU", "Split_Unions"),
    both("TH", "Dither", "Dither_Method"),
    flag("UA", "Output_Alpha"),
    flag("UD", "Draw_Vistas"),
    flag("UF", "Field_Render"),
    flag("UL", "Light_Buffer"),
    flag("UO", "Odd_Field"),
    flag("UR", "Remove_Bounds"),
    flag("UV", "Vista_Buffer"),
    flag("V", "Verbose"),
    value("W", "Width"),
    value("WL", "Warning_Level"),
    value("WT", "Work_Threads"),
    both("X", "Test_Abort", "Test_Abort_Count"),
];

/// Finds the switch that `text` starts with, after the sign. Longer names come before their prefixes.
pub fn switch(text: &str) -> Option<Switch> {
    let fits = |(letters, _, value): &&Switch| {
        let Some((start, rest)) = text.split_at_checked(letters.len()) else { return false };
        start.eq_ignore_ascii_case(letters) && (value.is_some() || rest.chars().next().is_none_or(ends_word))
    };
    SWITCHES.iter().filter(fits).max_by_key(|(letters, ..)| letters.len()).copied()
}

pub fn ends_word(character: char) -> bool {
    character.is_whitespace() || character == ';' || character == '#'
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_switch_sets_known_keys() {
        for name in super::SWITCHES.iter().flat_map(|(_, flag, value)| [flag, value]).flatten() {
            assert_eq!(super::key(name).map(|(key, _)| key), Some(*name));
        }
    }
}
