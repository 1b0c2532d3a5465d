//! Reads a long text on another thread, because reading it takes as long as comparing it.

use std::io::{self, BufRead, Read};
use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{Builder, Scope};

const CHUNK: usize = 512 * 1024;
const CHUNKS_AHEAD: usize = 3;

pub struct ReadAhead {
    filled: Receiver<io::Result<Vec<u8>>>,
    spent: Sender<Vec<u8>>,
    chunk: Vec<u8>,
    position: usize,
}

impl ReadAhead {
    /// The thread ends with the text, or when this is dropped.
    pub fn start<'scope, R: Read>(
        scope: &'scope Scope<'scope, '_>,
        open: impl FnOnce() -> io::Result<R> + Send + 'scope,
    ) -> io::Result<Self> {
        let ((done, filled), (spent, to_fill)) = (mpsc::channel(), mpsc::channel());
        (0..CHUNKS_AHEAD).for_each(|_| _ = spent.send(Vec::new()));
        let read_all = move |done: &Sender<_>| {
            let mut text = open()?;
            for mut chunk in to_fill {
                chunk.resize(CHUNK, 0);
                let length = fill(&mut text, &mut chunk)?;
                chunk.truncate(length);
                if length == 0 || done.send(Ok(chunk)).is_err() {
                    break;
                }
            }
            Ok(())
        };
        let work = move || read_all(&done).unwrap_or_else(|error| _ = done.send(Err(error)));
        Builder::new().spawn_scoped(scope, work)?;
        Ok(Self { filled, spent, chunk: Vec::new(), position: 0 })
    }
}

fn fill(text: &mut impl Read, chunk: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while let length @ 1.. = text.read(&mut chunk[filled..])? {
        filled += length;
    }
    Ok(filled)
}

impl BufRead for ReadAhead {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position == self.chunk.len()
            && let Ok(next) = self.filled.recv()
        {
            _ = self.spent.send(mem::replace(&mut self.chunk, next?));
            self.position = 0;
        }
        Ok(&self.chunk[self.position..])
    }

    fn consume(&mut self, length: usize) {
        self.position += length;
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
