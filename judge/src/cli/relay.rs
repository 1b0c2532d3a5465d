//! Turns a contest's testing tool, which wants to start the solution itself, into an interactor.
//!
//! The judge starts this program twice more. The host stands where an interactor would, and starts
//! the tool. The tool starts the stand-in, which it takes for the solution. Those two pass every
//! byte on over loopback, so the real solution keeps its own limits, measurements and isolation.
//!
//! ```text
//! solution ⇄ judge ⇄ host ⇄ stand-in ⇄ tool
//! ```

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, Write, stdin, stdout};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc;
use std::{env, thread};

use anyhow::{Context, Result, bail};

use crate::model::text::excerpt;
use crate::pipeline::HOST_FAILURE;

/// Set for the stand-in. It can take no argument, which the tool would read as its own.
pub const PORT_VARIABLE: &str = "JUDGE_RELAY_PORT";

/// Exits as a testlib interactor would, and takes its arguments after the tool's command.
pub fn host(words: &[OsString]) -> i32 {
    let (code, message) = match run_tool(words) {
        Ok(None) => return 0,
        Ok(Some(complaint)) => (1, complaint),
        Err(error) => (HOST_FAILURE, format!("{error:#}")),
    };
    eprintln!("{message}");
    code
}

/// Says what AtCoder's tester has said, and exits as it did.
pub fn host_tester(words: &[OsString]) -> i32 {
    let run = || {
        let [command @ .., input, output] = words else { bail!("no tester is named") };
        run_with_stand_in(command, input, &[&[], &[input]], Some(output))
    };
    let (code, message) = match run() {
        Ok((succeeded, said)) => (i32::from(!succeeded), said),
        Err(error) => (HOST_FAILURE, format!("{error:#}")),
    };
    eprintln!("{message}");
    code
}

pub fn stand_in() -> Result<()> {
    let port = env::var(PORT_VARIABLE)?;
    Ok(relay(TcpStream::connect((Ipv4Addr::LOCALHOST, port.parse()?))?)?)
}

/// The tool's complaint, if it has one.
fn run_tool(words: &[OsString]) -> Result<Option<String>> {
    let [command @ .., input, _output, _answer] = words else { bail!("no tool is named") };
    let forms: [&[&OsStr]; 3] = [&["-f".as_ref(), input], &[input], &[]];
    let (succeeded, said) = run_with_stand_in(command, input, &forms, None)?;
    Ok(complaint(succeeded, &said))
}

/// Whether the tool succeeded, and its last words. Its stdout is among them, unless it has an `output`.
///
/// Tools take the input in several ways, and `forms` has the arguments of each. The right one is that
/// which starts the stand-in.
fn run_with_stand_in(
    command: &[OsString],
    input: &OsStr,
    forms: &[&[&OsStr]],
    output: Option<&OsStr>,
) -> Result<(bool, String)> {
    let [program, arguments @ ..] = command else { bail!("no tool is named") };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let (port, (connected, has_connected)) = (listener.local_addr()?.port(), mpsc::channel());
    let relay = thread::spawn(move || {
        let (socket, _) = listener.accept()?;
        _ = connected.send(());
        relay(socket)
    });
    // Some tools hand the command to a shell unquoted, so the stand-in goes by its bare name.
    let own = env::current_exe()?;
    let name = own.file_name().context("the judge has no name")?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(
        own.parent().map(Into::into).into_iter().chain(env::split_paths(&inherited)),
    )?;

    let mut first_words = None;
    for form in forms {
        let (mut log, mut tool) = (tempfile::tempfile()?, Command::new(program));
        tool.args(arguments).args(*form).arg(name).stdin(File::open(input)?);
        tool.env("PATH", &path).env(PORT_VARIABLE, port.to_string()).env("PYTHONUNBUFFERED", "1");
        let stdout = output.map_or_else(|| log.try_clone(), File::create)?;
        let status = tool.stdout(stdout).stderr(log.try_clone()?).status()?;
        let said = last_words(&mut log)?;
        if has_connected.try_recv().is_ok() {
            // The tool's last reply may still be on its way.
            _ = relay.join();
            return Ok((status.success(), said));
        }
        first_words.get_or_insert(said);
    }
    bail!(
        "the tool never started the solution\n{}",
        excerpt(&first_words.unwrap_or_default(), 0, 6, 200)
    )
}

fn last_words(log: &mut File) -> io::Result<String> {
    let (length, mut bytes) = (log.metadata()?.len(), Vec::new());
    log.seek(io::SeekFrom::Start(length.saturating_sub(8192)))?;
    log.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Many tools print their complaint, and exit with 0 all the same.
fn complaint(succeeded: bool, said: &str) -> Option<String> {
    let own = said.lines().filter(|line| !line.trim().is_empty() && !line.starts_with(['<', '>']));
    let own: Vec<&str> = own.collect();
    let is_complaint = |line: &&str| {
        let line = line.to_lowercase();
        line.split(':').next().is_some_and(|start| start.ends_with("error"))
            || ["wrong answer", "incorrect"].iter().any(|words| line.starts_with(words))
    };
    match own.iter().rposition(is_complaint) {
        // A bare `assert` is explained by its own line of the traceback.
        Some(at) if own[at] == "AssertionError" => {
            let statement = own[..at].iter().rfind(|line| line.contains("assert"));
            Some(format!("`{}` failed", statement.unwrap_or(&"assert").trim()))
        }
        Some(at) => Some(own[at].into()),
        None => (!succeeded).then(|| own.last().copied().unwrap_or_default().into()),
    }
}

/// Connects stdin and stdout to the socket, until the other side has no more to say.
fn relay(mut socket: TcpStream) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let mut outward = socket.try_clone()?;
    thread::spawn(move || {
        _ = pass_on(&mut stdin(), &mut outward);
        outward.shutdown(Shutdown::Write)
    });
    pass_on(&mut socket, &mut stdout())
}

/// Not `io::copy`, which would leave a prompt without a line feed in stdout's buffer.
fn pass_on(from: &mut impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = from.read(&mut buffer)? {
        to.write_all(&buffer[..length]).and_then(|()| to.flush())?;
    }
    Ok(())
}
