//! Leaving the terminal as it was found.

/// The mode of the terminal on standard input, which is put back when this is dropped. Shells on
/// Windows put it back themselves.
pub struct TerminalMode(#[cfg(unix)] Option<rustix::termios::Termios>);

impl TerminalMode {
    /// Notes the mode, if there is a terminal.
    pub fn save() -> Self {
        Self(
            #[cfg(unix)]
            rustix::termios::tcgetattr(std::io::stdin()).ok(),
        )
    }
}

#[cfg(unix)]
impl Drop for TerminalMode {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcsetattr};

        if let Some(mode) = &self.0 {
            let _ = tcsetattr(std::io::stdin(), OptionalActions::Now, mode);
        }
    }
}
