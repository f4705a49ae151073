//! A new instruction is just a change of data.

use crate::{cc, extended_with, run};
use isel_core::Compiler;

const DESCRIPTION: &str = r#"
def int_x86_cpuid : Intrinsic<[llvm_i32_ty, llvm_i32_ty, llvm_i32_ty, llvm_i32_ty],
                              [llvm_i32_ty, llvm_i32_ty], [IntrHasSideEffects]>;
let Uses = [EAX, ECX], Defs = [EAX, EBX, ECX, EDX] in
def CPUID : I<"Cpuid", (outs), (ins), "cpuid", [(set EAX, EBX, ECX, EDX, (int_x86_cpuid EAX, ECX))]>;

def int_x86_wrmsr : Intrinsic<[], [llvm_i32_ty, llvm_i64_ty], [IntrHasSideEffects]>;
let Uses = [ECX, EAX, EDX] in
def WRMSR : I<"Wrmsr", (outs), (ins), "wrmsr", [(int_x86_wrmsr ECX, (pair EAX, EDX))]>;
"#;

const IR: &str = "
declare { i32, i32, i32, i32 } @llvm.x86.cpuid(i32, i32)
declare void @llvm.x86.wrmsr(i32, i64)

define void @identify(i32 %leaf, ptr %out) {
  %words = call { i32, i32, i32, i32 } @llvm.x86.cpuid(i32 %leaf, i32 0)
  store { i32, i32, i32, i32 } %words, ptr %out
  ret void
}

define void @write_msr(i64 %value, i32 %id) {
  call void @llvm.x86.wrmsr(i32 %id, i64 %value)
  ret void
}
";

/// WRMSR faults in user mode, so the fault handler looks at its inputs.
const DRIVER: &str = r#"
#define _GNU_SOURCE
#include <assert.h>
#include <cpuid.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

void identify(unsigned, unsigned *), write_msr(unsigned long, unsigned);
static volatile unsigned seen[3];

static void emulate(int signal, siginfo_t *info, void *context) {
  greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
  assert(!memcmp((void *)regs[REG_RIP], "\x0f\x30", 2));
  seen[0] = regs[REG_RCX], seen[1] = regs[REG_RDX], seen[2] = regs[REG_RAX];
  regs[REG_RIP] += 2;
}

int main(void) {
  unsigned ours[4], theirs[4];
  identify(0, ours);
  __cpuid_count(0, 0, theirs[0], theirs[1], theirs[2], theirs[3]);
  assert(!memcmp(ours, theirs, sizeof ours));

  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = emulate, .sa_flags = SA_SIGINFO}, 0);
  write_msr(0x1122334455667788, 0xc0000080);
  assert(seen[0] == 0xc0000080 && seen[1] == 0x11223344 && seen[2] == 0x55667788);
}
"#;

#[test]
fn cpuid_and_wrmsr_need_no_rust() {
    let target = extended_with(DESCRIPTION);
    for optimize in [false, true] {
        let compiler = Compiler::new(&target).optimize(optimize).verify(true);
        let wide = compiler.clone().triple("x86_64");
        run(&[("main.c", DRIVER.as_bytes()), ("code.s", &wide.assembly(IR).unwrap())]);
        run(&[("main.c", DRIVER.as_bytes()), ("code.o", &wide.object(IR).unwrap())]);

        let narrow = compiler.triple("i686").assembly(IR).unwrap();
        let text = String::from_utf8_lossy(&narrow);
        assert!(text.contains("\tcpuid\n") && text.contains("\twrmsr\n"), "{text}");
        cc(tempfile::tempdir().unwrap().path(), &[("code.s", &narrow)], &["-c", "-m32"]);
    }
}
