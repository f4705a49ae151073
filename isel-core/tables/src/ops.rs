//! The operations of the DAG. The core knows the generic ones; a description numbers its own
//! nodes and intrinsics after them.

use crate::{ConditionId, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(pub u16);

/// What a node does besides computing its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpFlags(pub u8);

impl OpFlags {
    pub const PURE: Self = Self(0);
    pub const LEAF: Self = Self(1);
    pub const COMMUTATIVE: Self = Self(2);
    pub const LOADS: Self = Self(4);
    pub const STORES: Self = Self(8);
    pub const EFFECTS: Self = Self(16);
    /// The node's `detail` is a memory type, and it has an alignment and an address space.
    pub const ACCESS: Self = Self(32);
    const READ: Self = Self(4 | 32);
    const WRITE: Self = Self(8 | 32);
    const ATOMIC: Self = Self(4 | 8 | 16 | 32);

    pub const fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpInfo {
    /// The name in `.td` files.
    pub name: &'static str,
    pub flags: OpFlags,
}

macro_rules! generic_ops {
    ($($constant:ident $name:literal $flags:ident,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($constant),* }

        impl Op {
            $(pub const $constant: Self = Self(Number::$constant as u16);)*
        }

        /// Indexed by [`Op`].
        pub const GENERIC_OPS: &[OpInfo] = &[$(OpInfo { name: $name, flags: OpFlags::$flags }),*];
    };
}

generic_ops! {
    // Leaves: made again at each use.
    CONSTANT "imm" LEAF,
    CONSTANT_FP "fpimm" LEAF,
    UNDEF "undef" LEAF,
    SYMBOL "globaladdr" LEAF,
    FRAME_INDEX "frameindex" LEAF,
    BLOCK "bb" LEAF,
    // The core's own, which no pattern names: a block's parameter; result number `detail` of the
    // operand; the pieces of a value that no register holds.
    PARAMETER "phi" PURE,
    RESULT "result" PURE,
    PARTS "parts" PURE,
    // Integers.
    ADD "add" COMMUTATIVE,
    MUL "mul" COMMUTATIVE,
    AND "and" COMMUTATIVE,
    OR "or" COMMUTATIVE,
    XOR "xor" COMMUTATIVE,
    MULHS "mulhs" COMMUTATIVE,
    MULHU "mulhu" COMMUTATIVE,
    SMIN "smin" COMMUTATIVE,
    SMAX "smax" COMMUTATIVE,
    UMIN "umin" COMMUTATIVE,
    UMAX "umax" COMMUTATIVE,
    SADDSAT "saddsat" COMMUTATIVE,
    UADDSAT "uaddsat" COMMUTATIVE,
    SADD_OVERFLOWS "sadd_overflows" COMMUTATIVE,
    UADD_OVERFLOWS "uadd_overflows" COMMUTATIVE,
    SMUL_OVERFLOWS "smul_overflows" COMMUTATIVE,
    UMUL_OVERFLOWS "umul_overflows" COMMUTATIVE,
    SUB "sub" PURE,
    SDIV "sdiv" PURE,
    UDIV "udiv" PURE,
    SREM "srem" PURE,
    UREM "urem" PURE,
    SHL "shl" PURE,
    SRL "srl" PURE,
    SRA "sra" PURE,
    ROTL "rotl" PURE,
    ROTR "rotr" PURE,
    FSHL "fshl" PURE,
    FSHR "fshr" PURE,
    ABS "abs" PURE,
    CTPOP "ctpop" PURE,
    CTLZ "ctlz" PURE,
    CTTZ "cttz" PURE,
    CTLZ_ZERO_UNDEF "ctlz_zero_undef" PURE,
    CTTZ_ZERO_UNDEF "cttz_zero_undef" PURE,
    BSWAP "bswap" PURE,
    BITREVERSE "bitreverse" PURE,
    SSUBSAT "ssubsat" PURE,
    USUBSAT "usubsat" PURE,
    SSHLSAT "sshlsat" PURE,
    USHLSAT "ushlsat" PURE,
    SSUB_OVERFLOWS "ssub_overflows" PURE,
    USUB_OVERFLOWS "usub_overflows" PURE,
    ADD_HIGH "add_high" PURE,
    SUB_HIGH "sub_high" PURE,
    // Floats.
    FADD "fadd" COMMUTATIVE,
    FMUL "fmul" COMMUTATIVE,
    FSUB "fsub" PURE,
    FDIV "fdiv" PURE,
    FREM "frem" PURE,
    FNEG "fneg" PURE,
    FABS "fabs" PURE,
    FSQRT "fsqrt" PURE,
    FMA "fma" PURE,
    FCOPYSIGN "fcopysign" PURE,
    FMINNUM "fminnum" PURE,
    FMAXNUM "fmaxnum" PURE,
    FMINIMUM "fminimum" PURE,
    FMAXIMUM "fmaximum" PURE,
    FFLOOR "ffloor" PURE,
    FCEIL "fceil" PURE,
    FTRUNC "ftrunc" PURE,
    FRINT "frint" PURE,
    FNEARBYINT "fnearbyint" PURE,
    FROUND "fround" PURE,
    FROUNDEVEN "froundeven" PURE,
    // Conversions.
    TRUNC "trunc" PURE,
    ZEXT "zext" PURE,
    SEXT "sext" PURE,
    ANYEXT "anyext" PURE,
    SEXT_INREG "sext_inreg" PURE,
    BITCONVERT "bitconvert" PURE,
    FPEXTEND "fpextend" PURE,
    FPROUND "fpround" PURE,
    SINT_TO_FP "sint_to_fp" PURE,
    UINT_TO_FP "uint_to_fp" PURE,
    FP_TO_SINT "fp_to_sint" PURE,
    FP_TO_UINT "fp_to_uint" PURE,
    FREEZE "freeze" PURE,
    // Conditions.
    SETCC "setcc" PURE,
    SELECT "select" PURE,
    // Vectors.
    BUILD_VECTOR "build_vector" PURE,
    SPLAT_VECTOR "splat_vector" PURE,
    EXTRACTELT "extractelt" PURE,
    INSERTELT "insertelt" PURE,
    VECTOR_SHUFFLE "vector_shuffle" PURE,
    VSELECT "vselect" PURE,
    // Memory. A store narrower than its value truncates.
    LOAD "load" READ,
    EXTLOAD "extload" READ,
    ZEXTLOAD "zextload" READ,
    SEXTLOAD "sextload" READ,
    STORE "store" WRITE,
    ATOMIC_LOAD "atomic_load" ATOMIC,
    ATOMIC_STORE "atomic_store" ATOMIC,
    ATOMIC_SWAP "atomic_swap" ATOMIC,
    ATOMIC_CMP_SWAP "atomic_cmp_swap" ATOMIC,
    ATOMIC_LOAD_ADD "atomic_load_add" ATOMIC,
    ATOMIC_LOAD_SUB "atomic_load_sub" ATOMIC,
    ATOMIC_LOAD_AND "atomic_load_and" ATOMIC,
    ATOMIC_LOAD_OR "atomic_load_or" ATOMIC,
    ATOMIC_LOAD_XOR "atomic_load_xor" ATOMIC,
    ATOMIC_LOAD_NAND "atomic_load_nand" ATOMIC,
    ATOMIC_LOAD_MIN "atomic_load_min" ATOMIC,
    ATOMIC_LOAD_MAX "atomic_load_max" ATOMIC,
    ATOMIC_LOAD_UMIN "atomic_load_umin" ATOMIC,
    ATOMIC_LOAD_UMAX "atomic_load_umax" ATOMIC,
    ATOMIC_FENCE "atomic_fence" EFFECTS,
    PREFETCH "prefetch" EFFECTS,
    BARRIER "barrier" EFFECTS,
    STACK_GUARD "stack_guard" EFFECTS,
    // Control.
    BR "br" EFFECTS,
    BRCOND "brcond" EFFECTS,
    BRIND "brind" EFFECTS,
    CALL "call" EFFECTS,
    TAILCALL "tailcall" EFFECTS,
    RET "ret" EFFECTS,
    TRAP "trap" EFFECTS,
    DEBUGTRAP "debugtrap" EFFECTS,
    // Copies to and from the register in `detail`. The core makes those that no pattern matches.
    INCOMING_ARGUMENT "incoming_argument" EFFECTS,
    OUTGOING_ARGUMENT "outgoing_argument" EFFECTS,
    CALL_RESULT "call_result" EFFECTS,
    RETURN_VALUE "return_value" EFFECTS,
    READ_REGISTER "read_register" EFFECTS,
    WRITE_REGISTER "write_register" EFFECTS,
}

impl Op {
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_generic(self) -> bool {
        self.index() < GENERIC_OPS.len()
    }

    pub fn generic(name: &str) -> Option<Self> {
        GENERIC_OPS.iter().position(|info| info.name == name).map(|index| Self(index as u16))
    }

    pub const fn is_register_copy(self) -> bool {
        self.0 >= Self::INCOMING_ARGUMENT.0 && self.0 <= Self::WRITE_REGISTER.0
    }
}

/// The condition of a `setcc`, as the set of outcomes for which it holds.
///
/// Bits 0 to 2 stand for equal, greater and less. On floats, bit 3 stands for unordered. On
/// integers it makes the comparison unsigned; signed ones and equality have bit 4 instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cond(pub u32);

impl Cond {
    pub const OEQ: Self = Self(1);
    pub const OGT: Self = Self(2);
    pub const OGE: Self = Self(3);
    pub const OLT: Self = Self(4);
    pub const OLE: Self = Self(5);
    pub const ONE: Self = Self(6);
    pub const ORD: Self = Self(7);
    pub const UNO: Self = Self(8);
    pub const UEQ: Self = Self(9);
    pub const UGT: Self = Self(10);
    pub const UGE: Self = Self(11);
    pub const ULT: Self = Self(12);
    pub const ULE: Self = Self(13);
    pub const UNE: Self = Self(14);
    pub const EQ: Self = Self(17);
    pub const GT: Self = Self(18);
    pub const GE: Self = Self(19);
    pub const LT: Self = Self(20);
    pub const LE: Self = Self(21);
    pub const NE: Self = Self(22);

    /// The condition that gives the same answer with the operands exchanged.
    pub const fn swapped(self) -> Self {
        Self(self.0 & !6 | (self.0 & 2) << 1 | (self.0 & 4) >> 1)
    }

    /// The condition that gives the opposite answer on operands of type `ty`.
    pub const fn inverted(self, ty: Ty) -> Self {
        Self(self.0 ^ if ty.element().is_float() { 15 } else { 7 })
    }

    /// How a library function's result compares with zero when its floats meet this condition.
    pub const fn of_library_result(self) -> Self {
        if self.0 == Self::UNO.0 { Self::NE } else { Self(self.0 & 7 | 16) }
    }

    pub const fn is_equality(self) -> bool {
        matches!(self, Self::EQ | Self::NE)
    }

    pub const fn is_signed(self) -> bool {
        self.0 & 16 != 0 && !self.is_equality()
    }

    /// The same order on unsigned integers. Not for equality.
    pub const fn unsigned(self) -> Self {
        Self(self.0 & 7 | 8)
    }

    /// The name in `.td` files.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 24] = [
            "SETFALSE", "SETOEQ", "SETOGT", "SETOGE", "SETOLT", "SETOLE", "SETONE", "SETO",
            "SETUO", "SETUEQ", "SETUGT", "SETUGE", "SETULT", "SETULE", "SETUNE", "SETTRUE",
            "SETFALSE", "SETEQ", "SETGT", "SETGE", "SETLT", "SETLE", "SETNE", "SETTRUE",
        ];
        NAMES[self.0 as usize]
    }
}

/// One way to turn a call of an intrinsic into a node. An intrinsic has one form for each
/// arrangement of `pair`s in its patterns, and the first whose condition holds is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntrinsicForm {
    /// The name in IR. An overloaded intrinsic, which has [`Ty::ANY`] below, adds a suffix.
    pub name: &'static str,
    pub op: Op,
    pub condition: ConditionId,
    pub results: &'static [Ty],
    pub parameters: &'static [Ty],
    /// Bit `n` is set if the node has result `n` as two halves, the low one first.
    pub paired_results: u32,
    pub paired_parameters: u32,
}
