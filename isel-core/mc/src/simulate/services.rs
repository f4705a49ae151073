//! What the simulator does for the functions that a program calls and does not define.

use super::memory::Memory;
use isel_tables::eval::{compare, signed};
use isel_tables::meaning::{Stop, Value, evaluate_node};
use isel_tables::{Cond, LibCall, Op, Ty};
use std::io::Write;

#[derive(Clone, Debug)]
pub enum Service {
    /// The entry function has returned.
    Finish,
    Exit,
    Abort,
    Move,
    Fill,
    Compare,
    Length,
    PutChar,
    PutLine,
    Allocate,
    AllocateArray,
    Free,
    /// `ldexp`, through which very wide integers become floats.
    Scale,
    /// One for each result that the description names.
    Nodes(Vec<&'static LibCall>),
    Missing,
}

/// The C functions. Each has its result's type and its parameters': `i`nt, `p`ointer, `v`oid,
/// `f`loat, `d`ouble or `l`ong double.
pub const C_LIBRARY: [(&str, &str, Service); 18] = [
    ("abort", "v", Service::Abort),
    ("__stack_chk_fail", "v", Service::Abort),
    ("exit", "vi", Service::Exit),
    ("_exit", "vi", Service::Exit),
    ("memcpy", "pppp", Service::Move),
    ("memmove", "pppp", Service::Move),
    ("memset", "ppip", Service::Fill),
    ("memcmp", "ippp", Service::Compare),
    ("bcmp", "ippp", Service::Compare),
    ("strlen", "pp", Service::Length),
    ("putchar", "ii", Service::PutChar),
    ("puts", "ip", Service::PutLine),
    ("malloc", "pp", Service::Allocate),
    ("calloc", "ppp", Service::AllocateArray),
    ("ldexpf", "ffi", Service::Scale),
    ("ldexp", "ddi", Service::Scale),
    ("ldexpl", "lli", Service::Scale),
    ("free", "vp", Service::Free),
];

pub(super) enum Answer {
    Results(Vec<u128>),
    End(i64),
}

impl Service {
    pub(super) fn perform(
        &self,
        arguments: &[(Ty, u128)],
        memory: &mut Memory,
        output: &mut dyn Write,
    ) -> Result<Answer, String> {
        let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).map_or(0, |each| each.1 as u64));
        let unreadable = |address: u64| format!("cannot read all that starts at {address:#x}");
        let unwritable = |address: u64| format!("cannot write all that starts at {address:#x}");
        let string = |memory: &Memory| {
            let rest = memory.rest(a).unwrap_or_default();
            memchr::memchr(0, rest).map(|end| rest[..end].to_vec()).ok_or_else(|| unreadable(a))
        };
        // As in C, a program goes on if its output is lost.
        let mut print = |bytes: &[u8]| output.write_all(bytes).is_ok();
        let result = match self {
            Self::Finish | Self::Exit => {
                let status = arguments.first().map(|&(ty, bits)| signed(bits, ty.bits()) as i64);
                return Ok(Answer::End(status.unwrap_or(0)));
            }
            Self::Abort => return Err("the program aborted".into()),
            Self::Missing => return Err("the simulator has no such function".into()),
            Self::Nodes(calls) => return results(calls, arguments).map(Answer::Results),
            Self::Scale => return Ok(Answer::Results(vec![scaled(arguments[0], arguments[1])])),
            Self::Move => {
                let bytes = memory.slice(b, c).ok_or_else(|| unreadable(b))?.to_vec();
                memory.slice_mut(a, c).ok_or_else(|| unwritable(a))?.copy_from_slice(&bytes);
                a
            }
            Self::Fill => {
                memory.slice_mut(a, c).ok_or_else(|| unwritable(a))?.fill(b as u8);
                a
            }
            Self::Compare => {
                let side = |address| memory.slice(address, c).ok_or_else(|| unreadable(address));
                side(a)?.cmp(side(b)?) as u64
            }
            Self::Length => string(memory)?.len() as u64,
            Self::PutChar if print(&[a as u8]) => a & 0xff,
            Self::PutLine if print(&string(memory)?) && print(b"\n") => 0,
            Self::PutChar | Self::PutLine => u64::MAX,
            Self::Allocate => memory.allocate(a),
            Self::AllocateArray => memory.allocate(a.saturating_mul(b)),
            Self::Free => 0,
        };
        Ok(Answer::Results(vec![result.into()]))
    }
}

/// The type of the node that a library function computes.
pub fn node_type(call: &LibCall) -> Ty {
    if call.selector.op == Op::SETCC { Ty::I1 } else { call.selector.ty }
}

fn results(calls: &[&LibCall], arguments: &[(Ty, u128)]) -> Result<Vec<u128>, String> {
    let operands: Vec<_> = arguments.iter().map(|&(_, bits)| Value::new(bits)).collect();
    let mut results = Vec::new();
    for call in calls {
        let (selector, index) = (call.selector, usize::from(call.result));
        let detail = selector.detail.unwrap_or(0);
        let value =
            evaluate_node(selector.op, node_type(call), selector.source, detail, &operands, 0);
        let bits = match value {
            Ok(value) if selector.op == Op::SETCC => verdict(Cond(detail), value.bits & 1 != 0),
            Ok(value) => value.bits,
            Err(Stop::Division) => return Err("a division by zero, or one that overflows".into()),
            Err(_) => return Err("the simulator has no such function".into()),
        };
        results.resize(results.len().max(index + 1), 0);
        results[index] = bits;
    }
    Ok(results)
}

fn scaled((ty, value): (Ty, u128), (int, power): (Ty, u128)) -> u128 {
    const BIAS: i128 = 16383;
    let node = |op, to, from, operands: &[Value]| {
        evaluate_node(op, to, from, 0, operands, 0).unwrap_or_default()
    };
    let mut product = node(Op::FPEXTEND, Ty::F128, ty, &[Value::new(value)]);
    // Three factors span the range of the widest format.
    let power = signed(power, int.bits());
    for part in [power / 3, power / 3, power - power / 3 * 2] {
        let factor = Value::new(((part.clamp(1 - BIAS, BIAS) + BIAS) as u128) << 112);
        product = node(Op::FMUL, Ty::F128, Ty::F128, &[product, factor]);
    }
    node(Op::FPROUND, ty, Ty::F128, &[product]).bits
}

/// A number that compares with zero as the operands do with each other.
pub fn verdict(cond: Cond, holds: bool) -> u128 {
    let tested = cond.of_library_result();
    let says = |&number: &u128| compare(tested, number, 0, 32) == holds;
    [0, 1].into_iter().find(says).unwrap_or(u32::MAX.into())
}
