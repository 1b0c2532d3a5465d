//! Takes the posts of the extension on localhost.
//!
//! The extension waits half a second and never tries again, so the threads that read its posts
//! only queue them. The files are written elsewhere, one problem at a time.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::{Context, Result};

use super::http::{Connection, Refusal};
use super::post::Post;
use crate::model::{OrUsage, usage};

/// The extension posts to all of these. The one that editors' plug-ins want most comes last.
const PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];

/// Requests that can be read at once on each address.
const READERS: usize = 8;
/// More than the problems of any contest, so that no reply waits for the disk.
const QUEUE: usize = 500;

pub struct Server {
    pub port: u16,
    listeners: Vec<TcpListener>,
}

impl Server {
    /// On the first free port of the extension's, unless one is given.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        match port {
            Some(port) => Self::on(port)
                .with_context(|| format!("cannot listen on port {port}; choose another with --port"))
                .or_usage(),
            None => PORTS.into_iter().find_map(|port| Self::on(port).ok()).ok_or_else(|| {
                usage!("all the extension's ports are taken; add one in its options, and pass it as --port")
            }),
        }
    }

    /// `localhost` may mean either loopback address, so both must be ours, if there are two.
    fn on(port: u16) -> io::Result<Self> {
        let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let port = listeners[0].local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
            bound => listeners.extend(bound),
        }
        Ok(Self { port, listeners })
    }

    /// Each post in the order of its arrival, or why it was refused.
    pub fn posts(self) -> Result<Receiver<Result<Post, String>>> {
        let (queue, posts) = mpsc::sync_channel(QUEUE);
        for listener in &self.listeners {
            for _ in 0..READERS {
                let (listener, queue) = (listener.try_clone()?, queue.clone());
                thread::Builder::new().spawn(move || {
                    listener.incoming().flatten().for_each(|stream| serve(stream, &queue))
                })?;
            }
        }
        Ok(posts)
    }
}

/// Queues before it replies, or the next problem of a contest could overtake this one.
fn serve(stream: TcpStream, queue: &SyncSender<Result<Post, String>>) {
    let mut connection = Connection::new(stream);
    let parse = |body: Vec<u8>| Post::parse(body).map_err(Refusal::bad_request);
    match connection.read_post().and_then(|body| body.map(parse).transpose()) {
        Ok(Some(post)) => {
            _ = queue.send(Ok(post));
            connection.reply("200 OK", "received");
        }
        Ok(None) => connection.reply("404 Not Found", "judge takes posts of Competitive Companion"),
        Err(Refusal { status, reason }) => {
            _ = queue.try_send(Err(reason.clone()));
            connection.reply(status, &format!("refused: {reason}"));
        }
    }
}
