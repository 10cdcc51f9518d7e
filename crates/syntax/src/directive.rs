//! The words that follow `#`.

use crate::keyword::Keyword;
use crate::scanner::Scanner;

macro_rules! directives {
    ($($variant:ident $meaning:literal)*) => {
        /// The kind of a directive.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Directive {
            $(#[doc = $meaning] $variant,)*
            /// The `#else` of a `#switch`, which only the evaluator tells from that of an `#if`.
            AnyCase,
            /// The `#` of a `#shot`. That word is not reserved, so it is the next token.
            Shot,
            /// A `#` before any other word, which is the next token.
            Other,
        }

        impl Directive {
            /// Each directive's keyword and meaning.
            pub const ALL: &[(Keyword, &str)] = &[$((Keyword::$variant, $meaning)),*];

            /// Returns the directive that a keyword names.
            #[inline]
            pub fn of(keyword: Keyword) -> Option<Self> {
                match keyword {
                    $(Keyword::$variant => Some(Self::$variant),)*
                    Keyword::Render | Keyword::Statistics => Some(Self::Debug),
                    _ => None,
                }
            }
        }
    };
}

directives! {
    Declare "Gives a name a value for the rest of the scene."
    Local "Gives a name a value until the macro or include file ends."
    Undef "Takes a name's value away."
    Macro "Defines a macro, whose text is read wherever it is called."
    If "Reads what follows only if a condition holds."
    Ifdef "Reads what follows only if a name has a value."
    Ifndef "Reads what follows only if a name has no value."
    Elseif "Tries another condition if none before it has held."
    Else "Starts the branch that is read if no other is."
    Switch "Chooses among cases by a number."
    Case "Starts the branch of a switch for one number."
    Range "Starts the branch of a switch for the numbers between two bounds."
    Break "Leaves the innermost switch, loop or macro."
    While "Repeats what follows while a condition holds."
    For "Repeats what follows, counting a name from a first value to a last."
    End "Ends a conditional, switch, loop or macro."
    Include "Reads another file at this place."
    Version "Says which version of the language the text is written in."
    Default "Sets the texture or camera that later ones start from."
    Debug "Prints a string."
    Warning "Prints a string as a warning."
    Error "Stops the scene with a message."
    Fopen "Opens a file for reading, writing or appending."
    Fclose "Closes a file."
    Read "Reads values from an open file into names."
    Write "Writes values to an open file."
}

impl Directive {
    /// The word that makes a `#` a [`Self::Shot`], in a file that has an `#end` to spare. In any other file, `#shot (..)`
    /// calls a macro of that name, as it does in POV-Ray.
    pub const SHOT: &str = "shot";

    /// Whether this is `#if`, `#ifdef` or `#ifndef`.
    #[inline]
    pub fn is_conditional(self) -> bool {
        matches!(self, Self::If | Self::Ifdef | Self::Ifndef)
    }

    /// Whether this directive needs an `#end`.
    #[inline]
    pub fn opens_construct(self) -> bool {
        self.is_conditional() || matches!(self, Self::Switch | Self::While | Self::For | Self::Macro | Self::Shot)
    }

    /// Whether this directive starts another branch of a conditional or a switch.
    pub fn starts_branch(self) -> bool {
        matches!(self, Self::Else | Self::Elseif | Self::Case | Self::Range | Self::AnyCase)
    }

    /// Whether the word that was just scanned is this directive though it has no `#`, as in old scenes.
    /// Any other `local` is a name, that of the dictionary of local variables.
    #[inline]
    pub fn works_without_hash(self, scanner: &Scanner) -> bool {
        match self {
            Self::Declare | Self::Include | Self::Default | Self::Undef => true,
            Self::Local => scanner.is_before_letter(),
            _ => false,
        }
    }
}
