//! The units that PGN is read in.

use super::GameResult;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Tag(String, String),
    Number(u32),
    Move(String),
    NullMove,
    /// A lone dash, which parts two moves or stands for one.
    Dash,
    Nag(u8),
    Comment(String),
    /// A comment from `;` to the end of the line.
    Remark(String),
    Open,
    Close,
    Result(GameResult),
    BlankLine,
    /// A line that is not movetext.
    Prose(String),
    BadTag(String),
    UnclosedComment,
    TooLarge,
    TooManyParts,
}
