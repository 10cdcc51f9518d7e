//! The few Python literals of which the header of an `.npy` file is made.

const MAX_DEPTH: usize = 16;

pub(super) enum Literal<'a> {
    /// A string, with any escapes left in it.
    Text(&'a str),
    /// A number, `True` or `False`.
    Word(&'a str),
    /// A list, a tuple, or a dictionary's keys and values in turn.
    Sequence(Vec<Self>),
}

impl<'a> Literal<'a> {
    pub fn parse(mut text: &'a str) -> Option<Self> {
        Self::take(&mut text, 0)
    }

    fn take(text: &mut &'a str, depth: usize) -> Option<Self> {
        let (literal, rest) = match text.chars().next()? {
            '(' | '[' | '{' if depth < MAX_DEPTH => {
                let (mut items, mut rest) = (Vec::new(), &text[1..]);
                loop {
                    rest = rest.trim_start_matches([' ', '\n', ',', ':']);
                    match rest.strip_prefix([')', ']', '}']) {
                        Some(rest) => break (Self::Sequence(items), rest),
                        None => items.push(Self::take(&mut rest, depth + 1)?),
                    }
                }
            }
            quote @ ('\'' | '"') => text[1..].split_once(quote).map(|(inner, rest)| (Self::Text(inner), rest))?,
            _ => {
                let end = text.find(|letter: char| !letter.is_ascii_alphanumeric()).filter(|&end| end > 0)?;
                (Self::Word(&text[..end]), &text[end..])
            }
        };
        *text = rest;
        Some(literal)
    }

    /// Looks a key up in a dictionary.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Sequence(items) = self else { return None };
        let is_key = |item: &Self| matches!(item, Self::Text(text) if *text == key);
        items.as_chunks().0.iter().find(|[item, _]| is_key(item)).map(|[_, value]| value)
    }

    /// Reads a tuple of lengths. Python 2 wrote an `L` after each.
    pub fn shape(&self) -> Option<Vec<usize>> {
        let length =
            |item: &Self| if let Self::Word(word) = item { word.trim_end_matches('L').parse().ok() } else { None };
        if let Self::Sequence(items) = self { items.iter().map(length).collect() } else { None }
    }
}
