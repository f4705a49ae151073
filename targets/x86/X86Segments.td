// Memory that is reached through FS or GS: address spaces 257 and 256.

// The others are the stack segment, and pointers of a width that is not the mode's.
foreach space = [256, 257, 258, 270, 271, 272] in
  def : SeparateAddressSpace<space>;

multiclass Segment<int space> {
  defvar prefix = !tolower(NAME) # ":";
  let AddressSpaces = [space] in {
    def _load : PatFrag<(ops node:$p), (load node:$p)>;
    def _store : PatFrag<(ops node:$x, node:$p), (store node:$x, node:$p)>;
  }

  foreach w = all_widths in let Predicates = w.Mode in {
    defvar n = w.Size;
    defvar memory = Memory<w.Mem.SizeName, prefix>;
    def MOV#n#"rm_"#NAME
        : Op<w, "Mov_r*_rm*", (outs w.RC:$dst), (ins memory:$src), ["$dst", "$src"],
             [(set w.RC:$dst, (!cast<PatFrag>(NAME # "_load") addr:$src))]> {
      let EncoderForm = NAME # " Mov_r" # n # "_rm" # n;
    }
    def MOV#n#"mr_"#NAME
        : Op<w, "Mov_rm*_r*", (outs), (ins memory:$dst, w.RC:$src), ["$dst", "$src"],
             [(!cast<PatFrag>(NAME # "_store") w.RC:$src, addr:$dst)]> {
      let EncoderForm = NAME # " Mov_rm" # n # "_r" # n;
    }
  }
}

defm GS : Segment<256>;
defm FS : Segment<257>;

// The C library keeps the stack protector's value in the thread's block, and a kernel in the
// processor's.
def : StackGuard<"fs", 40, 257>, Requires<[In64BitMode, Predicate<"!IsKernel">]>;
def : StackGuard<"gs", 40, 256>, Requires<[In64BitMode]>;
def : StackGuard<"fs", 40, 257>, Requires<[In64BitMode]>;
def : StackGuard<"gs", 20, 256>, Requires<[In32BitMode]>;
def : StackGuard<"fs", 20, 257>, Requires<[In32BitMode]>;
