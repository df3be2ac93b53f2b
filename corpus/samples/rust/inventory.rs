//! A small inventory, in the edition 2024.
#![allow(dead_code)]

use std::collections::{BTreeMap, btree_map::Entry as Slot};
use std::fmt::{self, Display};
use std::ops::*;

pub const SHELVES: usize = 1 << 3;
static GREETING: &str = r#"say "hello""#;
type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    Missing(String),
    Short { wanted: u32, held: u32 },
    Closed,
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(name) if name.is_empty() => out.write_str("no name"),
            Fault::Missing(name) => write!(out, "no {name}"),
            Fault::Short { wanted, held: have @ (0 | 1..=9) } => {
                write!(out, "{} of {}", have, wanted)
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Weight(pub(crate) f64);

impl Add for Weight {
    type Output = Self;
    fn add(self, Weight(other): Self) -> Self::Output {
        Weight(self.0 + other * 1. - 2.5e-3_f64)
    }
}

pub mod store {
    use super::{BTreeMap, Fault, Outcome, Slot};

    pub trait Source: Send + 'static {
        const LIMIT: u32 = 0xff;
        type Names<'a>: Iterator<Item = &'a String>
        where
            Self: 'a;
        fn names(&self) -> Self::Names<'_>;
    }

    pub struct Store<const N: usize> {
        pub counts: BTreeMap<String, u32>,
        pub(super) shelves: [Option<Box<dyn Fn(u32) -> bool + Send>>; N],
    }

    impl<const N: usize> Store<N> {
        pub fn new() -> Self {
            let counts = BTreeMap::<_, _>::new();
            Self { counts, shelves: [const { None }; N] }
        }

        pub(crate) fn take(&mut self, name: impl Into<String>, wanted: u32) -> Outcome<u32> {
            let Slot::Occupied(mut slot) = self.counts.entry(name.into()) else {
                return Err(Fault::Closed);
            };
            let held = *slot.get();
            *slot.get_mut() = held.checked_sub(wanted).ok_or(Fault::Short { wanted, held })?;
            Ok(held >> 1)
        }
    }
}

/* Counts its arguments /* at compile time */. */
macro_rules! count {
    () => { 0usize };
    ($head:expr $(, $tail:expr)* $(,)?) => { 1 + count!($($tail),*) };
}

macro_rules! units {
    ($($name:ident => $factor:literal);*) => {$(
        fn $name(amount: u64) -> u64 { amount * $factor }
    )*};
}
units! { dozens => 12; scores => 20 }

#[repr(C)]
union Bits {
    whole: u32,
    bytes: [u8; 4],
}

unsafe extern "C" {
    pub safe fn abs(value: i32) -> i32;
    fn printf(format: *const std::ffi::c_char, ...) -> i32;
}

fn evens<'a, T>(items: &'a [T]) -> impl Iterator<Item = &'a T> + use<'a, T>
where
    for<'b> &'b T: PartialEq,
{
    items.iter().step_by(2)
}

async fn restock(amount: u8) -> u8 {
    let double = async move |value: u8| value * 2;
    double(amount).await + async { b'\n' }.await
}

fn main() {
    let mut store = store::Store::<{ SHELVES / 2 }>::new();
    let (mut total, pair) = (<u64 as Default>::default(), ((1, 'x'), c"name"));
    'rows: for row in 0..count!(1, 2, 3) {
        while total < 100 {
            total += dozens(row as u64) + pair.0.0;
            if let [first, .., last] = &vec![1; row][..]
                && first >= last
            {
                continue 'rows;
            } else if matches!(store.take("nails", 3), Ok(n) if n > 2) {
                break 'rows;
            }
        }
    }
    total >>= loop {
        break 1;
    };
    let bits = Bits { whole: !0 };
    let r#where = &raw const bits;
    assert_eq!(unsafe { (*r#where).bytes[0] }, 255, "{GREETING} {total}");
}
