//! Curves are written once, over [`Number`]: run on `f64` they give values, on [`Term`] they give scene text.

use kinora_base::math;
use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Sub};

/// POV-Ray refuses `pow(0, 0)`, and evaluates both arms of a choice, so bases are kept above 0.
const MIN_BASE: f64 = 1e-300;

pub(crate) trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    fn constant(self, value: f64) -> Self;
    /// Marks a value that is used more than once.
    fn kept(self) -> Self;
    /// `if_negative` where this is below 0, else `otherwise`.
    fn choose(self, if_negative: Self, otherwise: Self) -> Self;
    /// Negative bases count as 0.
    fn power(self, exponent: Self) -> Self;
    /// Applies a function that has this name in a scene.
    fn call(self, name: &str, function: impl Fn(f64) -> f64) -> Self;

    fn magnitude(self) -> Self {
        self.call("abs", f64::abs)
    }

    fn whole(self) -> Self {
        self.call("floor", f64::floor)
    }

    fn sine(self) -> Self {
        self.call("sin", math::sin)
    }

    fn cosine(self) -> Self {
        self.call("cos", math::cos)
    }

    fn exponential(self) -> Self {
        self.call("exp", math::exp)
    }

    /// 1 minus this.
    fn rest(self) -> Self {
        self.constant(1.0) - self
    }

    fn within_unit(self) -> Self {
        let value = self.kept();
        value.choose(self.constant(0.0), (value - 1.0).choose(value, self.constant(1.0)))
    }
}

impl Number for f64 {
    fn constant(self, value: f64) -> Self {
        value
    }

    fn kept(self) -> Self {
        self
    }

    fn choose(self, if_negative: Self, otherwise: Self) -> Self {
        if self < 0.0 { if_negative } else { otherwise }
    }

    fn power(self, exponent: Self) -> Self {
        math::pow(self.max(MIN_BASE), exponent)
    }

    fn call(self, _: &str, function: impl Fn(f64) -> f64) -> Self {
        function(self)
    }
}

/// The body of a macro in the making.
#[derive(Default)]
pub(crate) struct Script {
    expressions: RefCell<Vec<String>>,
    statements: RefCell<Vec<String>>,
}

/// An expression in a [`Script`].
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    script: &'a Script,
    index: usize,
}

impl Script {
    pub fn term(&self, text: impl Into<String>) -> Term<'_> {
        let mut expressions = self.expressions.borrow_mut();
        expressions.push(text.into());
        Term { script: self, index: expressions.len() - 1 }
    }

    /// The statements that work out `result`, then the result itself.
    pub fn body(&self, result: Term) -> String {
        self.statements.borrow().iter().map(|statement| format!("  {statement}\n")).collect::<String>()
            + &format!("  ({result})\n")
    }
}

impl std::fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.script.expressions.borrow()[self.index])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $sign:literal),*) => {$(
        impl $operator for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.script.term(format!("({self} {} {other})", $sign))
            }
        }

        impl $operator<f64> for Term<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.$method(self.constant(other))
            }
        }
    )*};
}

operators!(Add add "+", Sub sub "-", Mul mul "*", Div div "/");

impl Number for Term<'_> {
    fn constant(self, value: f64) -> Self {
        self.script.term(format!("{value:?}"))
    }

    fn kept(self) -> Self {
        let mut statements = self.script.statements.borrow_mut();
        let name = format!("Kinora_{}", statements.len());
        statements.push(format!("#local {name} = {self};"));
        self.script.term(name)
    }

    fn choose(self, if_negative: Self, otherwise: Self) -> Self {
        self.script.term(format!("select({self}, {if_negative}, {otherwise})"))
    }

    fn power(self, exponent: Self) -> Self {
        self.script.term(format!("pow(max({self}, {MIN_BASE:e}), {exponent})"))
    }

    fn call(self, name: &str, _: impl Fn(f64) -> f64) -> Self {
        self.script.term(format!("{name}({self})"))
    }
}
