//! Values with parts: lists, dags, wide `bits`, variables and unfinished operators.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::{Mask, Store, Sym, Ty, Val};
use crate::limits;
use crate::source::Span;

/// What a node is, which says what its items and its `extra` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// The high and low halves of an integer too wide to be held inline.
    WideInt,
    /// [`Piece`](super::Piece)s, lowest first.
    Bits,
    /// The elements. `extra` locates their spans.
    List,
    /// A value and a name (or `?`) for the operator, then for each argument. `extra` locates the
    /// spans of the whole and of each pair.
    Dag,
    /// `extra` is the name.
    Var,
    /// The name of a nameless def, which may yet be renumbered. `extra` is its number.
    AnonymousName,
    /// `record.field`. `extra` is the field's name.
    Field,
    /// `Class<...>`: a key and a value for each argument. The key is the parameter's position,
    /// complemented if the argument was named. `extra` locates the span of the class's name.
    Instance,
    /// The operands. For `!isa` and `!exists`, `extra` is the type asked about.
    Op(Op),
}

macro_rules! operators {
    ($($op:ident $name:literal)*) => {
        /// A bang operator, or an operator that other syntax stands for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op {
            /// `list[index]`
            Element,
            /// `list[indices]`
            Slice,
            /// `first...last`
            Through,
            $($op,)*
        }

        impl Op {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn from_name(name: &str) -> Option<Op> {
                match name {
                    $($name => Some(Op::$op),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    Op::Element | Op::Slice => "[]",
                    Op::Through => "...",
                    $(Op::$op => $name,)*
                }
            }
        }
    };
}

operators! {
    Add "!add" And "!and" Cast "!cast" Con "!con" Cond "!cond" Dag "!dag" Div "!div"
    Empty "!empty" Eq "!eq" Exists "!exists" Filter "!filter" Find "!find" Foldl "!foldl"
    Foreach "!foreach" Ge "!ge" GetDagArg "!getdagarg" GetDagName "!getdagname"
    GetDagOperator "!getdagop" GetDagOpName "!getdagopname" Gt "!gt" Head "!head" If "!if"
    Initialized "!initialized" Instances "!instances" Interleave "!interleave" IsA "!isa"
    Le "!le" ListConcat "!listconcat" ListFlatten "!listflatten" ListRemove "!listremove"
    ListSplat "!listsplat" LogTwo "!logtwo" Lt "!lt" Match "!match" Mul "!mul" Ne "!ne"
    Not "!not" Or "!or" Range "!range" Repr "!repr" SetDagArg "!setdagarg"
    SetDagName "!setdagname" SetDagOperator "!setdagop" SetDagOpName "!setdagopname" Shl "!shl"
    Size "!size" Sra "!sra" Srl "!srl" StrConcat "!strconcat" Sub "!sub" Subst "!subst"
    Substr "!substr" Tail "!tail" ToLower "!tolower" ToUpper "!toupper" Xor "!xor"
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub kind: Kind,
    depth: u16,
    pub ty: Ty,
    pub start: u32,
    pub len: u32,
    pub extra: u32,
    pub mask: Mask,
    parts: u32,
    /// Zero until it is first asked for.
    hash: u32,
}

impl Node {
    /// `extra`, if it is part of the node's meaning rather than its place.
    fn identity(&self) -> u32 {
        if matches!(self.kind, Kind::List | Kind::Dag | Kind::Instance) { 0 } else { self.extra }
    }
}

impl Store {
    #[inline]
    pub fn node(&self, val: Val) -> &Node {
        &self.nodes[val.index()]
    }

    #[inline]
    pub fn kind(&self, val: Val) -> Option<Kind> {
        val.is_node().then(|| self.node(val).kind)
    }

    #[inline]
    pub fn items(&self, val: Val) -> &[Val] {
        let node = self.node(val);
        &self.items[node.start as usize..][..node.len as usize]
    }

    /// One item of a node, for loops that add to the store as they go.
    #[inline]
    pub fn item(&self, node: &Node, index: usize) -> Val {
        self.items[node.start as usize + index]
    }

    #[inline]
    pub fn as_list(&self, val: Val) -> Option<&[Val]> {
        (self.kind(val) == Some(Kind::List)).then(|| self.items(val))
    }

    #[inline]
    pub fn as_dag(&self, val: Val) -> Option<&[Val]> {
        (self.kind(val) == Some(Kind::Dag)).then(|| self.items(val))
    }

    pub fn as_var(&self, val: Val) -> Option<Sym> {
        (self.kind(val) == Some(Kind::Var)).then(|| Sym(self.node(val).extra))
    }

    /// The expression that `expression{index}` takes a bit of.
    #[inline]
    pub(super) fn whole_of(&self, bit_of: Val) -> Val {
        Val::node(bit_of.index(), self.node(bit_of).mask)
    }

    #[inline]
    pub fn make(&mut self, kind: Kind, ty: Ty, items: &[Val], extra: u32) -> Val {
        let mask = match kind {
            Kind::WideInt | Kind::Bits | Kind::List | Kind::Dag => 0,
            Kind::Var => self[Sym(extra)].mask,
            Kind::AnonymousName | Kind::Op(Op::Cast | Op::Exists | Op::Instances) => Val::LATE,
            Kind::Op(Op::And) if self.to_int(items[0]) == Some(0) => Val::EAGER,
            Kind::Op(Op::Or) if self.to_int(items[0]) == Some(-1) => Val::EAGER,
            Kind::Field | Kind::Instance | Kind::Op(_) => Val::STUCK,
        };
        let (start, len) = (self.items.len() as u32, items.len() as u32);
        let mut node = Node { kind, depth: 0, ty, start, len, extra, mask, parts: len, hash: 0 };
        for &item in items {
            if item.is_node() || item.is_bit_of() {
                let child = self.node(item);
                node.mask |= child.mask;
                node.depth = node.depth.max(child.depth.saturating_add(1));
                node.parts = node.parts.saturating_add(child.parts);
            }
        }
        self.items.extend_from_slice(items);
        self.nodes.push(node);
        self.check_limits(&node);
        Val::node(self.nodes.len() - 1, node.mask)
    }

    #[inline]
    fn check_limits(&mut self, node: &Node) {
        let bytes = size_of_val(&self.items[..]) + size_of_val(&self.nodes[..]);
        let broken = if usize::from(node.depth) > limits::NESTING {
            "a value is nested deeper than the limit of 4000 levels"
        } else if node.len as usize > limits::LIST_LENGTH {
            "a list or dag is longer than the limit of 4194304 elements"
        } else if node.parts > limits::VALUE_PARTS {
            "a value has more than the limit of 268435456 parts"
        } else if bytes + size_of_val(&self.value_spans[..]) > limits::ARENA_BYTES {
            "values take more than the limit of 384 MiB"
        } else {
            return;
        };
        self.exceeded.get_or_insert(broken);
    }

    /// A list of `elements`, each of type `element`. `spans` is from [`Self::add_spans`], or 0.
    #[inline]
    pub fn list(&mut self, element: Ty, elements: &[Val], spans: u32) -> Val {
        let ty = self.list_of(element);
        self.make(Kind::List, ty, elements, spans)
    }

    /// Stores the spans of a list or dag, and gives the `extra` that finds them.
    pub fn add_spans(&mut self, spans: &[Option<Span>]) -> u32 {
        let first = self.value_spans.len() as u32 + 1;
        self.value_spans.extend_from_slice(spans);
        first
    }

    pub fn value_span(&self, val: Val, index: usize) -> Option<Span> {
        let first = self.node(val).extra.checked_sub(1)?;
        self.value_spans[first as usize + index]
    }

    /// Whether two values are the same in all but their places.
    #[inline]
    pub fn same(&self, a: Val, b: Val) -> bool {
        a == b || a.tag() == b.tag() && self.same_content(a, b)
    }

    fn same_content(&self, a: Val, b: Val) -> bool {
        if a.is_string() {
            return self.bytes(a) == self.bytes(b);
        }
        if !(a.is_node() || a.is_bit_of()) || a.0 >> 32 != b.0 >> 32 {
            return false;
        }
        let key = |node: &Node| (node.kind, node.ty, node.len, node.parts, node.identity());
        key(self.node(a)) == key(self.node(b))
            && self.items(a).iter().zip(self.items(b)).all(|(&a, &b)| self.same(a, b))
    }

    /// A hash that agrees with [`Self::same`].
    pub fn hash(&mut self, val: Val) -> u64 {
        let mut hasher = FxHasher::default();
        if val.is_string() {
            hasher.write(self.bytes(val));
        } else if val.is_node() || val.is_bit_of() {
            let node = *self.node(val);
            if node.hash == 0 {
                let mut hasher = FxHasher::default();
                std::hash::Hash::hash(&(node.kind, node.ty, node.identity()), &mut hasher);
                for index in 0..node.len as usize {
                    hasher.write_u64(self.hash(self.item(&node, index)));
                }
                self.nodes[val.index()].hash = hasher.finish() as u32 | 1;
            }
            hasher.write_u64(val.0 >> 32 << 32 | u64::from(self.node(val).hash));
        } else {
            hasher.write_u64(val.0);
        }
        hasher.finish()
    }
}

impl Kind {
    /// Which items are variables that the last item is evaluated with.
    pub fn binders(self) -> std::ops::Range<usize> {
        match self {
            Kind::Op(Op::Foreach | Op::Filter) => 0..1,
            Kind::Op(Op::Foldl) => 2..4,
            _ => 0..0,
        }
    }
}
