//! Keeps a bounded part of a test's output.

use std::io::{PipeReader, Read};

use rustix::event::{PollFd, PollFlags, poll};

use crate::settings::{Listener, Notice};

/// This many bytes are kept of the start, and as many of the end.
const KEPT_BYTES: usize = 256 << 10;
/// More than any pipe holds.
const MAX_READS_AFTER_END: usize = 32;

/// Reads `output` to its end, or until it is empty and `ended` is closed, since a daemon may hold it open for ever.
pub(super) fn capture(mut output: PipeReader, ended: PipeReader, listener: Option<&Listener>) -> Vec<u8> {
    let (mut kept, mut buffer, mut late_reads) = (Vec::new(), vec![0; 64 << 10], 0);
    let trim = |kept: &mut Vec<u8>| _ = kept.drain(KEPT_BYTES..kept.len() - KEPT_BYTES);
    while late_reads < MAX_READS_AFTER_END {
        let mut pipes = [PollFd::new(&output, PollFlags::IN), PollFd::new(&ended, PollFlags::IN)];
        if poll(&mut pipes, None) == Err(rustix::io::Errno::INTR) {
            continue;
        }
        let [has_output, has_ended] = pipes.map(|pipe| !pipe.revents().is_empty());
        late_reads += usize::from(has_ended);
        let Some(Ok(count @ 1..)) = has_output.then(|| output.read(&mut buffer)) else { break };
        listener.iter().for_each(|listener| listener.tell(Notice::Output(&buffer[..count])));
        kept.extend_from_slice(&buffer[..count]);
        if kept.len() > 4 * KEPT_BYTES {
            trim(&mut kept);
        }
    }
    if kept.len() > 2 * KEPT_BYTES {
        trim(&mut kept);
    }
    kept
}
