//! `spline` blocks.

use crate::diagnostic::Result;
use crate::source::Token;
use crate::values::Value;
use crate::vm::Vm;
use crate::vm::expressions::calls::spline_kind;
use kinora_base::Shared;
use kinora_field::Spline;

/// Reads what follows the keyword `spline`.
pub fn spline(vm: &mut Vm) -> Result<Shared<Spline>> {
    let span = vm.span();
    vm.braced(|vm| {
        let base =
            vm.identifier(|value| if let Value::Spline(spline) = value { Some(spline.clone()) } else { None })?;
        // A shorter entry keeps the other components of the one before it.
        let (mut spline, mut point) = (base.unwrap_or_default(), [0.0; 5]);
        loop {
            if let Some(kind) = spline_kind(vm)? {
                spline.make_mut().kind = kind;
            } else if let Some(parameter) = vm.optional_float()? {
                vm.comma()?;
                let entry = if vm.at_colour()? { vm.colour()?.into() } else { vm.numeric()? };
                match entry.size {
                    1 => point[..2].fill(entry.parts[0]),
                    size => point[..size].copy_from_slice(&entry.parts[..size]),
                }
                spline.make_mut().insert(parameter, point, entry.size);
            } else if spline.is_empty() && vm.peek()? == Token::CloseBrace {
                return Err(vm.error(span, "this spline has no points"));
            } else {
                return Ok(spline);
            }
            vm.comma()?;
        }
    })
}
