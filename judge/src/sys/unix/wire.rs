//! The messages between a runner and its helper: a length, JSON, and open files alongside.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{Execution, Stop};
use crate::sys::kernel::RECEIVE_FLAGS;

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Comes with the program's stdin and stdout.
    Start { arguments: Vec<String>, output_limit: u64 },
    /// Means nothing if the run has ended meanwhile.
    Stop(Stop),
}

/// An error says why the program could not be started. A negative exit code is a signal.
pub type Reply = Result<Execution, String>;

const HEADER: usize = size_of::<usize>();
/// No message is shorter, and few are longer, so that one call reads one message.
const SHORTEST: usize = 256;
const FILE_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub fn send(
    socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = Vec::with_capacity(SHORTEST);
    frame.resize(HEADER, 0);
    serde_json::to_writer(&mut frame, message)?;
    let length = frame.len().max(SHORTEST);
    frame.resize(length, b' ');
    frame[..HEADER].copy_from_slice(&length.to_ne_bytes());
    send_bytes(socket, &frame, files)
}

pub fn send_bytes(
    mut socket: &UnixStream,
    frame: &[u8],
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); FILE_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let parts = [IoSlice::new(frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

/// Fails once the other side has hung up.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut frame = vec![0; SHORTEST];
    let mut space = [MaybeUninit::uninit(); FILE_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut frame)], &mut control, RECEIVE_FLAGS)
    })?;
    socket.read_exact(&mut frame[received.bytes..])?;
    frame.resize(usize::from_ne_bytes(std::array::from_fn(|at| frame[at])).max(SHORTEST), 0);
    socket.read_exact(&mut frame[SHORTEST..])?;
    let files = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(files)) => files.collect(),
        _ => Vec::new(),
    };
    Ok((serde_json::from_slice(frame[HEADER..].trim_ascii_end())?, files))
}
