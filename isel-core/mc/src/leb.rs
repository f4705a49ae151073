//! Numbers of any length, as DWARF writes them.

/// Appends a number in LEB128, in at least `least` bytes.
pub(crate) fn leb(mut value: i64, is_signed: bool, least: usize, out: &mut Vec<u8>) {
    for count in 1.. {
        let byte = value as u8 & 0x7f;
        value = if is_signed { value >> 7 } else { (value as u64 >> 7) as i64 };
        let is_last = count >= least && value == if is_signed && byte & 0x40 != 0 { -1 } else { 0 };
        out.push(byte | if is_last { 0 } else { 0x80 });
        if is_last {
            break;
        }
    }
}
