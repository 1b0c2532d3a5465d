//! Puts text on the clipboard of the computer that the user sits at.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use base64::Engine;

#[derive(Clone, Copy, PartialEq)]
pub enum Copied {
    ByProgram,
    /// A terminal does not answer, and some ignore the request.
    ByTerminal,
}

/// `None` if there is no way.
pub fn copy(text: &str) -> Option<Copied> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let pipe = |command: &[&str], bytes: &[u8]| pipe_to(command, bytes).unwrap_or(false);
    // `clip.exe`, which WSL has too, would read UTF-8 in the console's code page.
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let text = text.as_bytes();

    // Over ssh this machine's clipboard is not the user's, but a forwarded display is.
    let is_local = !is_set("SSH_CONNECTION") && !is_set("SSH_TTY");
    let by_program = is_local && (pipe(&["pbcopy"], text) || pipe(&["clip.exe"], &utf16))
        || is_set("WAYLAND_DISPLAY") && pipe(&["wl-copy", "--type", "text/plain"], text)
        || is_set("DISPLAY") && pipe(&["xclip", "-selection", "clipboard"], text)
        || is_set("DISPLAY") && pipe(&["xsel", "--clipboard", "--input"], text);
    if by_program {
        return Some(Copied::ByProgram);
    }
    // By default tmux drops a program's request to the terminal, but makes its own.
    let by_tmux = is_set("TMUX") && pipe(&["tmux", "load-buffer", "-w", "-"], text);
    (by_tmux || ask_terminal(text).is_ok()).then_some(Copied::ByTerminal)
}

fn pipe_to(command: &[&str], bytes: &[u8]) -> io::Result<bool> {
    let mut program = Command::new(command[0]);
    // Some stay behind to serve the text, and would hold our own streams open.
    program.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    if cfg!(target_os = "macos") {
        // `pbcopy` takes the encoding from the locale.
        program.env("LC_ALL", "en_US.UTF-8");
    }
    let mut child = program.spawn()?;
    let written = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(bytes).is_ok());
    Ok(child.wait()?.success() && written)
}

/// Sends OSC 52, the escape sequence that sets the clipboard.
fn ask_terminal(text: &[u8]) -> io::Result<()> {
    let terminal = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
    let request = format!("\x1b]52;c;{}\x07", base64::prelude::BASE64_STANDARD.encode(text));
    OpenOptions::new().write(true).open(terminal)?.write_all(request.as_bytes())
}
