//! The chart of size against test runs, as coordinates in a box of 640 by 200.

use serde::Serialize;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 200.0;

#[derive(Serialize)]
pub(super) struct Chart {
    /// An SVG path.
    line: String,
    /// The position and the value of each tick. Sizes are on a logarithmic scale.
    sizes: Vec<(i32, usize)>,
    runs: Vec<(i32, usize)>,
}

/// `curve` has the runs and the size at each accepted result, the original first.
pub(super) fn chart(curve: &[(usize, usize)], runs: usize) -> Chart {
    let decade = |size: usize| size.max(1).ilog10();
    let sizes = || curve.iter().map(|&(_, size)| size);
    let (low, high) = (decade(sizes().min().unwrap_or(1)), decade(sizes().max().unwrap_or(1)) + 1);
    let x = |run: usize| (WIDTH * run as f64 / runs.max(1) as f64) as i32;
    let y = |size: usize| (HEIGHT * (f64::from(high) - (size.max(1) as f64).log10()) / f64::from(high - low)) as i32;
    let mut steps: Vec<String> = curve.iter().map(|&(run, size)| format!("H{}V{}", x(run), y(size))).collect();
    steps.dedup();
    let unit = 10usize.pow(decade(runs / 8));
    let step = [unit, 2 * unit, 5 * unit].into_iter().find(|step| step * 8 >= runs).unwrap_or(10 * unit);
    Chart {
        line: format!("M0 {}{}H{WIDTH}", y(sizes().next().unwrap_or(1)), steps.concat()),
        sizes: (low..=high).map(|power| 10usize.pow(power)).map(|size| (y(size), size)).collect(),
        runs: (0..=runs).step_by(step).map(|run| (x(run), run)).collect(),
    }
}
