//! The expressions inside `function { }`, whose grammar differs from that of the rest of a scene.

use crate::diagnostic::Result;
use crate::output::recording::{Extension, Outcome};
use crate::source::{Keyword, Span, Symbol, Token};
use crate::values::Value;
use crate::values::maths::{GREY_WEIGHTS, selected_component};
use crate::vm::expressions::calls::{arguments, check_count};
use crate::vm::record;
use crate::vm::{Vm, expressions};
use kinora_field::Function;
use kinora_field::function::{Binary, Graph, Term, Unary};
use smallvec::SmallVec;
use std::f64::consts::PI;

/// The factor of POV-Ray's `.hf`, which is 255/256 to six digits.
const HF_SCALE: f64 = 0.996_093;

/// The name of a parameter or of the counter of a sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    Axis(u8),
    /// `t`, which POV-Ray does not allow, but which is the usual name in an easing.
    Time,
    Named(Symbol),
}

impl Variable {
    pub const POINT: [Self; 3] = [Self::Axis(0), Self::Axis(1), Self::Axis(2)];

    fn of(token: Token) -> Option<Self> {
        match token {
            Token::Keyword(Keyword::X | Keyword::U) => Some(Self::Axis(0)),
            Token::Keyword(Keyword::Y | Keyword::V) => Some(Self::Axis(1)),
            Token::Keyword(Keyword::Z) => Some(Self::Axis(2)),
            Token::Keyword(Keyword::T) => Some(Self::Time),
            Token::Name(symbol) => Some(Self::Named(symbol)),
            _ => None,
        }
    }

    pub fn read(vm: &mut Vm) -> Result<Self> {
        let variable = Self::of(vm.peek()?).ok_or_else(|| vm.expected("a name, x, y, z, u, v or t"))?;
        if record::is_on(vm) && vm.peek_value()?.is_some() {
            record::unsupported(vm, vm.span(), "a declared name as a function's parameter or counter: rename one");
        }
        variable.skip(vm);
        Ok(variable)
    }

    /// Moves past this variable's name.
    fn skip(self, vm: &mut Vm) {
        if self == Self::Time {
            record::extension(vm, vm.span(), Extension::ParameterT);
        }
        vm.skip();
    }
}

/// The graph being built. Each variable is the parameter of its place in the list, and the first of a name counts.
pub struct Scope<'g> {
    graph: &'g Graph,
    variables: &'g [Variable],
}

impl<'g> Scope<'g> {
    pub fn new(graph: &'g Graph, variables: &'g [Variable]) -> Self {
        Self { graph, variables }
    }

    pub fn expression(&self, vm: &mut Vm) -> Result<Term<'g>> {
        self.operators_from(vm, 0)
    }

    /// Reads operands joined by operators that bind at least as tightly as `loosest`.
    fn operators_from(&self, vm: &mut Vm, loosest: u8) -> Result<Term<'g>> {
        let mut left = vm.nested(|vm| self.operand(vm))?;
        loop {
            let token = vm.peek()?;
            let Some((level, join)) = operator(token).filter(|&(level, _)| level >= loosest) else { return Ok(left) };
            let span = vm.span();
            vm.skip();
            // Only a bare zero is refused. One that is worked out gives infinity, as in POV-Ray.
            let is_bare = matches!(vm.peek()?, Token::Number(_));
            let right = self.operators_from(vm, level + 1)?;
            if token == Token::Slash && is_bare && right.constant() == Some(0.0) {
                return Err(vm.error(span, "this function divides by zero"));
            }
            left = join(left, right);
        }
    }

    fn operand(&self, vm: &mut Vm) -> Result<Term<'g>> {
        let (token, span) = (vm.peek()?, vm.span());
        let variable = Variable::of(token);
        if let Some(index) = self.variables.iter().position(|&known| Some(known) == variable) {
            self.variables[index].skip(vm);
            return Ok(self.graph.parameter(index));
        }
        match token {
            Token::Plus | Token::Minus => {
                vm.skip();
                if matches!(vm.peek()?, Token::Plus | Token::Minus) {
                    record::unsupported(vm, span, "two signs in a row in a function: put the second in parentheses");
                }
                let operand = vm.nested(|vm| self.operand(vm))?;
                Ok(if token == Token::Minus { -operand } else { operand })
            }
            Token::OpenParen => {
                vm.skip();
                let inner = self.expression(vm)?;
                vm.expect(Token::CloseParen).map(|()| inner)
            }
            // POV-Ray lets any function name a coordinate that it does not take.
            Token::Keyword(_) if matches!(variable, Some(Variable::Axis(_))) => {
                vm.skip();
                Ok(self.graph.constant(0.0))
            }
            Token::Keyword(keyword @ (Keyword::Sum | Keyword::Prod)) => {
                record::series(vm, span, |vm| self.series(vm, keyword == Keyword::Sum))
            }
            Token::Keyword(keyword) if let Some(built_in) = BuiltIn::of(keyword) => {
                vm.skip();
                let arguments = self.arguments(vm)?;
                built_in.applied(&arguments).ok_or_else(|| {
                    vm.error(span, format_args!("{keyword} takes {}, not {}", built_in.takes(), arguments.len()))
                })
            }
            Token::Not => Err(vm.error(span, "a function cannot use `!`; write (A = 0) for !A")),
            _ => match vm.identifier(callable)? {
                Some((function, is_spline)) => {
                    if is_spline {
                        record::unsupported(
                            vm,
                            span,
                            "a spline in a function: declare it as `function { spline { } }`",
                        );
                    }
                    self.call(vm, &function, span)
                }
                None => Ok(self.graph.constant(constant(vm, span)?)),
            },
        }
    }

    fn arguments(&self, vm: &mut Vm) -> Result<SmallVec<[Term<'g>; 4]>> {
        arguments(vm, |vm| {
            let argument = self.expression(vm)?;
            if record::is_on(vm) && vm.at_number()? {
                record::unsupported(vm, vm.span(), "arguments without a comma between them in a function");
            }
            Ok(argument)
        })
    }

    fn call(&self, vm: &mut Vm, function: &Function, span: Span) -> Result<Term<'g>> {
        let arguments = self.arguments(vm)?;
        check_count(vm, span, function.parameter_count(), arguments.len())?;
        record::function_call(vm, function);
        let results = self.graph.call(function, &arguments);
        if !vm.accept(Token::Dot)? {
            return match results[..] {
                [only] => Ok(only),
                _ => Err(
                    vm.error(span, "this function gives several numbers; choose one with .x, .red, .gray or the like")
                ),
            };
        }
        let component = |index: usize| results.get(index).copied();
        let chosen = match vm.peek()? {
            Token::Keyword(name) if let Some(index) = selected_component(name) => component(index),
            Token::Keyword(Keyword::Gray) => grey(&results),
            // A height stored as a high byte in red and a low byte in green.
            Token::Name(name) if vm.job.name(name) == "hf" => {
                component(1).map(|low| (results[0] + low / 255.0) * HF_SCALE)
            }
            _ => return Err(vm.expected("a component such as x, red or gray")),
        };
        let chosen = chosen.ok_or_else(|| vm.error(vm.span(), "this function gives no such component"))?;
        vm.skip();
        Ok(chosen)
    }

    /// Reads `sum(counter, first, last, term)`, or the same with `prod`.
    fn series(&self, vm: &mut Vm, is_sum: bool) -> Result<Term<'g>> {
        let span = vm.span();
        vm.skip();
        vm.expect(Token::OpenParen)?;
        let counter = Variable::read(vm)?;
        let mut bound = || vm.expect(Token::Comma).and_then(|()| self.expression(vm));
        let (first, last) = (bound()?, bound()?);
        vm.expect(Token::Comma)?;
        // One round is a function of the counter, the total so far, which has no name, and all that is in scope.
        let (inner, variables) = (Graph::default(), [&[counter, counter], self.variables].concat());
        let term = Scope::new(&inner, &variables).expression(vm)?;
        vm.expect(Token::CloseParen)?;
        let total = inner.parameter(1).binary(if is_sum { Binary::Add } else { Binary::Multiply }, term);
        let round =
            inner.finish(variables.len(), &[inner.parameter(0) + 1.0, total]).map_err(|fault| vm.error(span, fault))?;
        let mut start = vec![first, self.graph.constant(if is_sum { 0.0 } else { 1.0 })];
        start.extend(self.graph.parameters(self.variables.len()));
        Ok(self.graph.repeat((last - first).floor() + 1.0, round, &start)[1])
    }
}

/// Reads an operand of the scene's own expressions. POV-Ray takes few of those here, so an export writes the results of
/// the others.
fn constant(vm: &mut Vm, span: Span) -> Result<f64> {
    use Keyword::{Clock, ClockDelta, FinalClock, FinalFrame, FrameNumber, InitialClock, InitialFrame, Pi};
    let is_plain = match vm.peek()? {
        Token::Keyword(
            Pi | Clock | ClockDelta | InitialClock | FinalClock | FrameNumber | InitialFrame | FinalFrame,
        ) => true,
        Token::Name(_) | Token::Element => matches!(vm.peek_value()?, None | Some(Value::Float(_))),
        token => matches!(token, Token::Number(_)),
    };
    let start = record::start_of_operand(vm, span);
    let begun = (!is_plain).then(|| record::begin_construct_at(vm, start));
    let number = expressions::operand(vm)?;
    if number.size != 1 {
        return Err(vm.error(span, "a function works on single numbers, and this is a vector or colour"));
    } else if let Some(begun) = begun {
        record::end_construct(vm, begun, |_| Outcome::Number(vec![number.parts[0]]))?;
    }
    Ok(number.parts[0])
}

/// Returns a value as a function, and whether it is a spline.
fn callable(value: &Value) -> Option<(Function, bool)> {
    match value {
        Value::Function(function) => Some((Function::clone(function), false)),
        Value::Spline(spline) => Some((Function::spline(spline.clone()), true)),
        _ => None,
    }
}

pub fn grey<'g>(colour: &[Term<'g>]) -> Option<Term<'g>> {
    let [r, g, b] = GREY_WEIGHTS;
    colour.first_chunk().map(|&[red, green, blue]| red * r + green * g + blue * b)
}

type Join = for<'g> fn(Term<'g>, Term<'g>) -> Term<'g>;

/// Returns how tightly an operator binds, and what it does.
fn operator(token: Token) -> Option<(u8, Join)> {
    // As in POV-Ray, NaN is greater than any number.
    let operator: (u8, Join) = match token {
        Token::Or => (0, |a, b| 1.0 - a.binary(Binary::Equal, 0.0) * b.binary(Binary::Equal, 0.0)),
        Token::And => (1, |a, b| 1.0 - a.binary(Binary::Equal, 0.0).max(b.binary(Binary::Equal, 0.0))),
        Token::Less => (2, |a, b| a.binary(Binary::Less, b)),
        Token::LessOrEqual => (2, |a, b| a.binary(Binary::LessOrEqual, b)),
        Token::Equal => (2, |a, b| a.binary(Binary::Equal, b)),
        Token::NotEqual => (2, |a, b| 1.0 - a.binary(Binary::Equal, b)),
        Token::GreaterOrEqual => (2, |a, b| 1.0 - a.binary(Binary::Less, b)),
        Token::Greater => (2, |a, b| 1.0 - a.binary(Binary::LessOrEqual, b)),
        Token::Plus => (3, |a, b| a + b),
        Token::Minus => (3, |a, b| a - b),
        Token::Star => (4, |a, b| a * b),
        Token::Slash => (4, |a, b| a / b),
        _ => return None,
    };
    Some(operator)
}

#[derive(Clone, Copy)]
enum BuiltIn {
    Unary(Unary),
    Scaled(f64),
    Binary(Binary),
    Quotient,
    /// The least or the greatest of any number of arguments.
    Extreme(Binary),
    Select,
}

impl BuiltIn {
    fn of(keyword: Keyword) -> Option<Self> {
        Some(match keyword {
            Keyword::Abs => Self::Unary(Unary::Abs),
            Keyword::Sqrt => Self::Unary(Unary::Sqrt),
            Keyword::Floor => Self::Unary(Unary::Floor),
            Keyword::Ceil => Self::Unary(Unary::Ceil),
            Keyword::Int => Self::Unary(Unary::Trunc),
            Keyword::Exp => Self::Unary(Unary::Exp),
            Keyword::Ln => Self::Unary(Unary::Ln),
            Keyword::Log => Self::Unary(Unary::Log10),
            Keyword::Sin => Self::Unary(Unary::Sin),
            Keyword::Cos => Self::Unary(Unary::Cos),
            Keyword::Tan => Self::Unary(Unary::Tan),
            Keyword::Asin => Self::Unary(Unary::Asin),
            Keyword::Acos => Self::Unary(Unary::Acos),
            Keyword::Atan => Self::Unary(Unary::Atan),
            Keyword::Sinh => Self::Unary(Unary::Sinh),
            Keyword::Cosh => Self::Unary(Unary::Cosh),
            Keyword::Tanh => Self::Unary(Unary::Tanh),
            Keyword::Asinh => Self::Unary(Unary::Asinh),
            Keyword::Acosh => Self::Unary(Unary::Acosh),
            Keyword::Atanh => Self::Unary(Unary::Atanh),
            Keyword::Radians => Self::Scaled(PI / 180.0),
            Keyword::Degrees => Self::Scaled(180.0 / PI),
            Keyword::Div => Self::Quotient,
            Keyword::Mod => Self::Binary(Binary::Remainder),
            Keyword::Pow => Self::Binary(Binary::Power),
            Keyword::Atan2 => Self::Binary(Binary::Atan2),
            Keyword::Min => Self::Extreme(Binary::Min),
            Keyword::Max => Self::Extreme(Binary::Max),
            Keyword::Select => Self::Select,
            _ => return None,
        })
    }

    fn takes(self) -> &'static str {
        match self {
            Self::Unary(_) | Self::Scaled(_) => "1 argument",
            Self::Binary(_) | Self::Quotient => "2 arguments",
            Self::Extreme(_) => "2 or more arguments",
            Self::Select => "3 or 4 arguments",
        }
    }

    fn applied<'g>(self, arguments: &[Term<'g>]) -> Option<Term<'g>> {
        Some(match (self, arguments) {
            (Self::Unary(unary), &[a]) => a.unary(unary),
            (Self::Scaled(factor), &[a]) => a * factor,
            (Self::Binary(binary), &[a, b]) => a.binary(binary, b),
            (Self::Quotient, &[a, b]) => (a / b).trunc(),
            (Self::Extreme(binary), &[first, _, ..]) => arguments[1..].iter().fold(first, |a, &b| a.binary(binary, b)),
            (Self::Select, &[test, negative, otherwise]) => test.select(negative, otherwise),
            (Self::Select, &[test, negative, zero, positive]) => test.select(negative, test.where_zero(zero, positive)),
            _ => return None,
        })
    }
}
