//! As much HTTP as it takes to accept one post, within bounds of size and time.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::model::MIB;
use crate::model::text::{clip, size, visible_line};

const LARGEST_HEAD: u64 = 32 * 1024;
const LARGEST_BODY: u64 = 16 * MIB;
/// For the whole request, so that a trickle cannot hold a thread.
const PATIENCE: Duration = Duration::from_secs(5);

/// A browser names the sender of every post, and only an extension has one of these schemes.
const EXTENSIONS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn bad_request(reason: impl ToString) -> Self {
        Self { status: "400 Bad Request", reason: reason.to_string() }
    }

    fn too_large() -> Self {
        let reason = format!("it is larger than {}", size(LARGEST_BODY));
        Self { status: "413 Content Too Large", reason }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::TimedOut | ErrorKind::WouldBlock => Self {
                status: "408 Request Timeout",
                reason: format!("it took more than {} s to arrive", PATIENCE.as_secs()),
            },
            ErrorKind::UnexpectedEof => Self::bad_request("it was cut short"),
            _ => Self::bad_request(error),
        }
    }
}

pub struct Connection(BufReader<Timed>);

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self(BufReader::new(Timed { stream, deadline: Instant::now() + PATIENCE }))
    }

    /// The body. `None` is for what is not worth a word: other tools' polls, and the spare
    /// connections that browsers open.
    pub fn read_post(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if !self.0.fill_buf().is_ok_and(|start| !start.is_empty()) {
            return Ok(None);
        }
        let mut head = Vec::new();
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            head.extend(self.line(LARGEST_HEAD - head.len() as u64)?);
        }
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).map_err(Refusal::bad_request)?;
        let header = |name: &str| {
            let found =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| visible_line(header.value.trim_ascii()).to_ascii_lowercase())
        };
        if request.method != Some("POST") || header("cph-submit").is_some() {
            return Ok(None);
        }
        let is_page = |origin: &String| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme));
        if let Some(page) = header("origin").filter(is_page) {
            let reason =
                format!("it came from a web page ({}), not the extension", clip(&page, 80));
            return Err(Refusal { status: "403 Forbidden", reason });
        }

        let length = match (header("transfer-encoding").as_deref(), header("content-length")) {
            (Some("chunked"), _) => None,
            (None, Some(length)) => Some(
                length.parse().map_err(|_| Refusal::bad_request("its length is not a number"))?,
            ),
            _ => return Err(Refusal::bad_request("it has no Content-Length")),
        };
        if length > Some(LARGEST_BODY) {
            return Err(Refusal::too_large());
        }
        if header("expect").is_some_and(|expected| expected == "100-continue") {
            self.0.get_mut().stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let mut body = Vec::new();
        match length {
            Some(length) => self.append(&mut body, length)?,
            None => self.append_chunks(&mut body)?,
        }
        Ok(Some(body))
    }

    /// A sender that has left is no loss.
    pub fn reply(mut self, status: &str, text: &str) {
        let stream = &mut self.0.get_mut().stream;
        let reply = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}\n",
            text.len() + 1
        );
        _ = stream.write_all(reply.as_bytes());
        // Closing on unread bytes would reset the connection, and the reply could be lost.
        _ = stream.shutdown(Shutdown::Write);
        _ = io::copy(&mut self.0, &mut io::sink());
    }

    fn line(&mut self, limit: u64) -> Result<Vec<u8>, Refusal> {
        let mut line = Vec::new();
        self.0.by_ref().take(limit).read_until(b'\n', &mut line)?;
        match line.last() {
            Some(b'\n') => Ok(line),
            _ if line.len() as u64 == limit => {
                Err(Refusal::bad_request("its headers are too long"))
            }
            _ => Err(io::Error::from(ErrorKind::UnexpectedEof).into()),
        }
    }

    fn append(&mut self, body: &mut Vec<u8>, length: u64) -> Result<(), Refusal> {
        let start = body.len();
        if length > LARGEST_BODY - start as u64 {
            return Err(Refusal::too_large());
        }
        body.resize(start + length as usize, 0);
        Ok(self.0.read_exact(&mut body[start..])?)
    }

    fn append_chunks(&mut self, body: &mut Vec<u8>) -> Result<(), Refusal> {
        loop {
            match httparse::parse_chunk_size(&self.line(LARGEST_HEAD)?) {
                Ok(httparse::Status::Complete((_, 0))) => return Ok(()),
                Ok(httparse::Status::Complete((_, length))) => self.append(body, length)?,
                _ => return Err(Refusal::bad_request("the size of a chunk is not a number")),
            }
            self.line(LARGEST_HEAD)?;
        }
    }
}

struct Timed {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Timed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
