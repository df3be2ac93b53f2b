// Unstable syntax, as rustc 1.97.0-nightly takes it in the edition 2024.
#![allow(incomplete_features, unused)]
#![feature(auto_traits, box_patterns, closure_lifetime_binder, const_trait_impl, coroutines, decl_macro)]
#![feature(default_field_values, explicit_tail_calls, extern_types, fn_delegation, gen_blocks, generic_const_items)]
#![feature(negative_impls, never_patterns, never_type, postfix_match, return_type_notation, specialization)]
#![feature(stmt_expr_attributes, super_let, trait_alias, try_blocks, type_alias_impl_trait, unsafe_binders, yeet_expr)]

auto trait Plain {}
impl !Plain for Settings {}

trait Text = AsRef<str> + Send;

const trait Zero {
    fn zero() -> Self;
}

const fn zero<T: [const] Zero>() -> T {
    T::zero()
}

const NONE<T>: Option<T> = None;

struct Settings {
    depth: u8 = 3,
    name: Option<unsafe<'a> &'a str> = None,
}

trait Describe {
    fn describe(&self) -> u8;
}

impl<T> Describe for T {
    default fn describe(&self) -> u8 {
        0
    }
}

trait Service {
    async fn call(&self);
}

fn spawn<S: Service<call(..): Send>>(service: S) {}

unsafe extern "C" {
    type Opaque;
}

pub macro twice($value:expr) {
    $value + $value
}

mod inner {
    pub fn countdown(n: u32) -> u32 {
        if n == 0 { 0 } else { become countdown(n - 1) }
    }
}

reuse inner::countdown;

type Numbers = impl Iterator<Item = u8>;

#[define_opaque(Numbers)]
fn numbers() -> Numbers {
    gen {
        yield twice!(1);
    }
}

fn first(boxed: Box<Option<u8>>, sure: Result<u8, !>) -> Option<u8> {
    let box inner = boxed;
    let sum: Option<u8> = try { inner? + 1 };
    let same = for<'a> |value: &'a u8| -> &'a u8 { value };
    let steps = #[coroutine] static || {
        yield 1;
    };
    let settings = {
        super let made = Settings { .. };
        &made
    };
    sure.match {
        Ok(0) => do yeet,
        Ok(_) => sum,
        Err(!),
    }
}

fn main() {
    let total: u32 = numbers().map(u32::from).sum();
    assert_eq!(countdown(total), 0, "{:?}", first(Box::new(NONE::<u8>), Ok(1)));
}
