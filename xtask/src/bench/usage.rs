//! What a process uses itself, read from /proc. `getrusage` would add in the tests that it starts.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::process::Group;

pub(super) struct Usage {
    pub(super) elapsed: Duration,
    pub(super) cpu: Duration,
    pub(super) peak_kib: u64,
}

/// Runs `command`, which must succeed.
pub(super) fn measure(command: &mut Command) -> Result<Usage> {
    let started = Instant::now();
    let group = Group::spawn(command)?;
    let mut peak_kib = 0;
    // The peak is gone once the process has ended, while its times stay until it is reaped.
    group.wait_unless(|| {
        peak_kib = peak_of(group.id()).unwrap_or(peak_kib);
        false
    })?;
    let elapsed = started.elapsed();
    let cpu = cpu_of(group.id()).context("cannot read CPU times from /proc, which this benchmark needs")?;
    group.finish()?;
    Ok(Usage { elapsed, cpu, peak_kib })
}

fn peak_of(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

fn cpu_of(process: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    // The name, in parentheses, may hold spaces. Eleven fields after it come the user and the system time.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let ticks: u64 = times.map(|field| field.parse::<u64>().ok()).sum::<Option<_>>()?;
    Duration::try_from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64).ok()
}
