//! As much HTTP as it takes to accept one post, within bounds of size and time.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::model::MIB;
use crate::model::text::{clip, size, visible_line};

const LARGEST_HEAD: u64 = 32 * 1024;
const LARGEST_BODY: u64 = 16 * MIB;
/// For the whole request, so that a trickle cannot hold a thread.
const TIME_LIMIT: Duration = Duration::from_secs(5);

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
                reason: format!("it took more than {} s to arrive", TIME_LIMIT.as_secs()),
            },
            ErrorKind::UnexpectedEof => Self::bad_request("it was cut short"),
            _ => Self::bad_request(error),
        }
    }
}

pub struct Connection<S>(BufReader<S>);

impl Connection<TimedStream> {
    pub fn new(stream: TcpStream) -> Self {
        Self(BufReader::new(TimedStream { stream, deadline: Instant::now() + TIME_LIMIT }))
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
}

impl<S: Read + Write> Connection<S> {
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
            self.0.get_mut().write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let mut body = Vec::new();
        match length {
            Some(length) => self.append(&mut body, length)?,
            None => self.append_chunks(&mut body)?,
        }
        Ok(Some(body))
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
        if length > LARGEST_BODY - body.len() as u64 {
            return Err(Refusal::too_large());
        }
        match self.0.by_ref().take(length).read_to_end(body)? as u64 == length {
            true => Ok(()),
            false => Err(io::Error::from(ErrorKind::UnexpectedEof).into()),
        }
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

pub struct TimedStream {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for TimedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Write for TimedStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    fn read(request: Vec<u8>, buffer: usize) -> Result<Option<Vec<u8>>, &'static str> {
        let mut connection = Connection(BufReader::with_capacity(buffer, VecDeque::from(request)));
        connection.read_post().map_err(|refusal| refusal.status)
    }

    /// A sound request, and its body.
    fn post() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
        let chunks = prop::collection::vec(prop::collection::vec(any::<u8>(), 1..20), 0..4);
        (chunks, any::<bool>(), select(vec!["\r\n", "\n"])).prop_map(|(chunks, is_chunked, end)| {
            let body = chunks.concat();
            let head =
                |header: &str| format!("POST / HTTP/1.1{end}{header}{end}{end}").into_bytes();
            let framed = chunks.iter().chain([const { &Vec::new() }]).flat_map(|chunk| {
                [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()
            });
            match is_chunked {
                true => ([head("Transfer-Encoding: chunked"), framed.collect()].concat(), body),
                false => (
                    [head(&format!("content-length: {}", body.len())), body.clone()].concat(),
                    body,
                ),
            }
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_body_is_read_whole_or_not_at_all((request, body) in post(), cut: Index, buffer in 1..40usize) {
            let part = read(request[..cut.index(request.len())].into(), buffer);
            prop_assert!(part.ok().flatten().is_none_or(|part| part == body));
            prop_assert_eq!(read(request, buffer), Ok(Some(body)));
        }

        #[test]
        fn a_damaged_request_never_yields_more_than_was_sent(
            (mut request, _) in post(),
            damage in prop::collection::vec((any::<Index>(), 0..4usize, "[\r\n:; \0é+-]{1,2}|f{1,17}|[0-9]{1,21}|Origin: null\n"), 1..4),
        ) {
            for (place, length, text) in damage {
                let start = place.index(request.len());
                request.splice(start..request.len().min(start + length), text.into_bytes());
            }
            let sent = request.len();
            prop_assert!(read(request, 16).ok().flatten().is_none_or(|body| body.len() < sent));
        }
    }
}
