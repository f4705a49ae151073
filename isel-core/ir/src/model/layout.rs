//! The `target datalayout` string, and the sizes and alignments of scalars and vectors under it.

use crate::limits::MAX_ALIGN;
use crate::{Type, TypeKind};

/// A power-of-two alignment. The default is one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    pub log2: u8,
}

impl Align {
    /// `None` unless `bytes` is a power of two, at most [`MAX_ALIGN`].
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= MAX_ALIGN)
            .then(|| Self { log2: bytes.trailing_zeros() as u8 })
    }

    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.log2
    }

    #[inline]
    pub fn round_up(self, size: u64) -> u64 {
        (size + self.bytes() - 1) & !(self.bytes() - 1)
    }

    /// The smallest alignment that is at least `bytes`.
    pub(crate) fn natural(bytes: u64) -> Self {
        Self { log2: bytes.next_power_of_two().trailing_zeros() as u8 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rule {
    bits: u32,
    abi: Align,
    preferred: Align,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PointerRule {
    address_space: u32,
    index_bits: u32,
    rule: Rule,
}

/// A parsed data layout. The default is LLVM's for an empty string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    pub stack_align: Option<Align>,
    pub program_address_space: u32,
    pub alloca_address_space: u32,
    /// Each list is sorted; `pointers` always starts with address space 0.
    pointers: Vec<PointerRule>,
    ints: Vec<Rule>,
    floats: Vec<Rule>,
    vectors: Vec<Rule>,
    pub(crate) struct_align: Align,
    pub(crate) preferred_struct_align: Align,
}

impl Default for DataLayout {
    fn default() -> Self {
        let rule = |bits, abi, preferred| Rule {
            bits,
            abi: Align::natural(abi),
            preferred: Align::natural(preferred),
        };
        Self {
            big_endian: false,
            stack_align: None,
            program_address_space: 0,
            alloca_address_space: 0,
            pointers: vec![PointerRule { address_space: 0, index_bits: 64, rule: rule(64, 8, 8) }],
            ints: vec![rule(8, 1, 1), rule(16, 2, 2), rule(32, 4, 4), rule(64, 4, 8)],
            floats: Vec::new(),
            vectors: Vec::new(),
            struct_align: Align::natural(1),
            preferred_struct_align: Align::natural(8),
        }
    }
}

impl DataLayout {
    /// The error is a message that quotes the faulty part.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut layout = Self::default();
        for part in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(part).ok_or_else(|| format!("invalid data layout entry `{part}`"))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        if matches!(letter, "m" | "n" | "F" | "G" | "s") {
            return Some(());
        }
        let numbers: Vec<u32> = rest
            .split(':')
            .map(|number| if number.is_empty() { Some(0) } else { number.parse().ok() })
            .collect::<Option<_>>()?;
        let align = |bits: u32| match bits {
            0 => Some(Align::default()),
            _ => Align::from_bytes(u64::from(bits / 8)).filter(|_| bits.is_multiple_of(8)),
        };
        let rule = |numbers: &[u32]| {
            let abi = align(*numbers.get(1)?)?;
            let preferred = numbers.get(2).map_or(Some(abi), |&bits| align(bits))?;
            (preferred >= abi).then_some(Rule { bits: numbers[0], abi, preferred })
        };
        let set = |rules: &mut Vec<Rule>, rule: Rule| {
            rules.retain(|old| old.bits != rule.bits);
            rules.insert(rules.partition_point(|old| old.bits < rule.bits), rule);
        };
        let address_space = Some(numbers[0]).filter(|&n| n <= crate::limits::MAX_ADDRESS_SPACE);
        match letter {
            "e" | "E" if rest.is_empty() => self.big_endian = letter == "E",
            "S" => self.stack_align = Some(align(numbers[0])?).filter(|_| numbers[0] != 0),
            "P" => self.program_address_space = address_space?,
            "A" => self.alloca_address_space = address_space?,
            "i" => set(&mut self.ints, rule(&numbers)?),
            "f" => set(&mut self.floats, rule(&numbers)?),
            "v" => set(&mut self.vectors, rule(&numbers)?),
            "a" => {
                let rule = rule(&numbers)?;
                (self.struct_align, self.preferred_struct_align) = (rule.abi, rule.preferred);
            }
            "p" => {
                let (address_space, rule) = (address_space?, rule(&numbers[1..])?);
                let index_bits = numbers.get(4).copied().unwrap_or(rule.bits);
                if index_bits == 0 || index_bits > rule.bits || rule.bits > 64 {
                    return None;
                }
                self.pointers.retain(|old| old.address_space != address_space);
                self.pointers.push(PointerRule { address_space, index_bits, rule });
                self.pointers.sort_by_key(|pointer| pointer.address_space);
            }
            _ => return None,
        }
        Some(())
    }

    #[inline]
    fn pointer(&self, address_space: u32) -> &PointerRule {
        let found = self.pointers.iter().find(|rule| rule.address_space == address_space);
        found.unwrap_or(&self.pointers[0])
    }

    /// At most 64.
    #[inline]
    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).rule.bits
    }

    /// The width in which `getelementptr` computes offsets.
    #[inline]
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    /// The width of a scalar or a whole vector; 0 for any other type.
    #[inline]
    pub fn bits(&self, ty: Type) -> u32 {
        let scalar = match ty.scalar().kind() {
            TypeKind::Ptr(address_space) => self.pointer_bits(address_space),
            _ => ty.scalar_bits(),
        };
        scalar * ty.lanes().unwrap_or(1)
    }

    pub fn int_align(&self, bits: u32) -> Align {
        self.aligns(Type::int(bits)).0
    }

    /// The ABI and the preferred alignment of a scalar or a vector.
    #[inline]
    pub(crate) fn aligns(&self, ty: Type) -> (Align, Align) {
        let bits = self.bits(ty);
        let rule = match ty.kind() {
            TypeKind::Int(_) => {
                self.ints.iter().find(|rule| rule.bits >= bits).or(self.ints.last())
            }
            TypeKind::Ptr(address_space) => Some(&self.pointer(address_space).rule),
            TypeKind::Vector { .. } => self.vectors.iter().find(|rule| rule.bits == bits),
            _ => self.floats.iter().find(|rule| rule.bits == bits),
        };
        let natural = Align::natural(u64::from(bits.div_ceil(8)));
        rule.map_or((natural, natural), |rule| (rule.abi, rule.preferred))
    }
}
