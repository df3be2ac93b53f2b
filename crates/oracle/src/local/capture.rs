//! Keeps a bounded part of a test's output: its start, its end, and what bears on the verdict in between.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::thread::JoinHandle;

use rustix::event::{PollFd, PollFlags, poll};

use crate::settings::{Listener, Notice};

/// At least this many bytes are kept of the start, and as many of the end. The middle goes in pieces of this size.
const PIECE_BYTES: usize = 256 << 10;
/// A piece is judged with so much on either side, since a report may lie across its edge.
const OVERLAP_BYTES: usize = 32 << 10;
/// One telling piece settles the verdict. A few more allow for a report that is printed in parts.
const MAX_TELLING_PIECES: usize = 8;
/// Each job holds two such outputs in memory. A longer one is most likely endless.
const MAX_PRINTOUT_BYTES: usize = 64 << 20;
/// More than any pipe holds.
const MAX_READS_AFTER_END: usize = 32;

/// Says whether a piece of output bears on the verdict.
pub(super) type IsTelling = Box<dyn Fn(&[u8]) -> bool + Send>;

struct Kept {
    bytes: Vec<u8>,
    /// All before this stays.
    settled: usize,
    is_telling: IsTelling,
}

impl Kept {
    fn new(is_telling: IsTelling) -> Self {
        Self { bytes: Vec::new(), settled: PIECE_BYTES, is_telling }
    }

    fn add(&mut self, more: &[u8]) {
        self.bytes.extend_from_slice(more);
        while self.bytes.len() > self.settled + 2 * PIECE_BYTES {
            let end = self.settled + PIECE_BYTES;
            let has_room = self.settled <= MAX_TELLING_PIECES * PIECE_BYTES;
            if has_room && (self.is_telling)(&self.bytes[self.settled - OVERLAP_BYTES..end + OVERLAP_BYTES]) {
                self.settled = end;
            } else {
                self.bytes.drain(self.settled..end);
            }
        }
    }
}

/// Reads `output` to its end, or until it is empty and `ended` is closed, since a daemon may hold it open for ever.
fn drain(mut output: PipeReader, ended: PipeReader, mut take: impl FnMut(&[u8])) {
    let mut buffer = vec![0; 64 << 10];
    let mut late_reads = 0;
    while late_reads < MAX_READS_AFTER_END {
        let mut pipes = [PollFd::new(&output, PollFlags::IN), PollFd::new(&ended, PollFlags::IN)];
        if poll(&mut pipes, None) == Err(rustix::io::Errno::INTR) {
            continue;
        }
        let [has_output, has_ended] = pipes.map(|pipe| !pipe.revents().is_empty());
        late_reads += usize::from(has_ended);
        let Some(Ok(count @ 1..)) = has_output.then(|| output.read(&mut buffer)) else { break };
        take(&buffer[..count]);
    }
}

pub(super) fn capture(
    output: PipeReader,
    ended: PipeReader,
    is_telling: IsTelling,
    listener: Option<&Listener>,
) -> Vec<u8> {
    let mut kept = Kept::new(is_telling);
    drain(output, ended, |bytes| {
        if let Some(listener) = listener {
            listener.tell(Notice::Output(bytes));
        }
        kept.add(bytes);
    });
    kept.bytes
}

/// A standard output that is kept whole, to be compared or read again.
pub(super) struct Printout {
    ender: PipeWriter,
    reader: JoinHandle<Vec<u8>>,
}

impl Printout {
    /// With the end of the pipe that a process is given.
    pub(super) fn new() -> io::Result<(Self, PipeWriter)> {
        let ((output, writer), (ended, ender)) = (io::pipe()?, io::pipe()?);
        let reader = std::thread::Builder::new().spawn(move || {
            let mut all = Vec::new();
            drain(output, ended, |bytes| {
                all.extend_from_slice(if all.len() > MAX_PRINTOUT_BYTES { b"" } else { bytes })
            });
            all
        })?;
        Ok((Self { ender, reader }, writer))
    }

    /// All that was printed, unless that is beyond the limit.
    pub(super) fn finish(self) -> Option<Vec<u8>> {
        drop(self.ender);
        self.reader.join().ok().filter(|all| all.len() <= MAX_PRINTOUT_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;

    #[test]
    fn a_message_in_the_middle_is_kept_wherever_it_falls() {
        for before in [PIECE_BYTES - 3, 2 * PIECE_BYTES - 3, 5 * PIECE_BYTES - 3, 5 * PIECE_BYTES + 999] {
            let mut kept = Kept::new(Box::new(|piece| piece.contains_str("MISMATCH")));
            let output = [vec![b'.'; before], b"MISMATCH".to_vec(), vec![b'.'; 20 * PIECE_BYTES]].concat();
            for chunk in output.chunks(50_000) {
                kept.add(chunk);
            }
            assert!(kept.bytes.contains_str("MISMATCH"), "{before}");
            assert!(kept.bytes.len() <= 6 * PIECE_BYTES);
        }
    }
}
