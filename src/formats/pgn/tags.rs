//! The spelling of a tag pair.

use super::token::Token;

pub const QUOTES: [char; 7] = ['"', '“', '”', '„', '\'', '‘', '’'];

pub fn split_tag_name(text: &str) -> (&str, &str) {
    let inner = text.strip_prefix('[').unwrap_or_default().trim_start();
    if !inner.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return ("", inner);
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_+#=:-".contains(c);
    inner.split_at(inner.find(|c| !is_name(c)).unwrap_or(inner.len()))
}

/// Reads `[Name "value"]`. Quotes and backslashes in the value need not have been escaped.
pub fn quoted_tag(text: &str) -> Option<(Token, usize)> {
    let (name, rest) = split_tag_name(text);
    let rest = rest.trim_start().strip_prefix(QUOTES).filter(|_| !name.is_empty())?;
    let closes =
        |at: usize, quote: char| rest[at + quote.len_utf8()..].trim_start().strip_prefix(']');
    let tag =
        |value: String, after: &str| (Token::Tag(name.to_owned(), value), text.len() - after.len());
    // A value opened by a straight quote is closed by one: others may stand before a bracket in it.
    let straight = text[..text.len() - rest.len()].ends_with('"');
    let mut value = String::new();
    let mut chars = rest.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        if (c == '"' || !straight && QUOTES.contains(&c))
            && let Some(after) = closes(at, c)
        {
            return Some(tag(value, after));
        }
        let escaped = chars.next_if(|&(_, next)| c == '\\' && matches!(next, '"' | '\\'));
        value.push(escaped.map_or(c, |(_, next)| next));
    }
    // A Windows path that ends in a backslash seems to escape the closing quote.
    rest.trim_end().strip_suffix("\"]").map(|value| tag(value.to_owned(), ""))
}
