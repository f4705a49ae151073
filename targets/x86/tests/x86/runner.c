/* Reads records of code and state, runs each code on its state, and writes the records back. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* Each cell has 16 bytes: the general registers, the XMM registers, the flags, code, then memory. */
#define RECORD 0x10000000
#define CELLS 40
#define TEXT(x) #x
#define AT(base, cell) TEXT(base) " + 16 * " #cell
#define EACH_GENERAL(do) do(ax, 0) do(cx, 1) do(dx, 2) do(bx, 3) do(bp, 5) do(si, 6) do(di, 7) \
  do(8, 8) do(9, 9) do(10, 10) do(11, 11) do(12, 12) do(13, 13) do(14, 14) do(15, 15)
#define LOAD(name, cell) "mov " AT(RECORD, cell) ", %r" #name "\n"
#define STORE(name, cell) "mov %r" #name ", " AT(RECORD, cell) "\n"
#define EACH_XMM(line) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" line "\n.endr\n"

void run(void *code);
__asm__(".text\nrun:\n"
        ".irp r,rbx,rbp,r12,r13,r14,r15,rdi\npush %\\r\n.endr\n"
        EACH_XMM("movups " AT(RECORD, (16 + \\n)) ", %xmm\\n")
        "pushq " AT(RECORD, 32) "\npopfq\n"
        EACH_GENERAL(LOAD)
        "call *(%rsp)\n"
        EACH_GENERAL(STORE)
        "pushfq\npopq " AT(RECORD, 32) "\n"
        EACH_XMM("movups %xmm\\n, " AT(RECORD, (16 + \\n)))
        ".irp r,rdi,r15,r14,r13,r12,rbp,rbx\npop %\\r\n.endr\nret\n");

int main(void) {
  char *record = mmap((void *)RECORD, 8192, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  while (fread(record, 16, CELLS, stdin) == CELLS) {
    run(memcpy(record + 4096, record + 16 * 33, 32));
    fwrite(record, 16, CELLS, stdout);
    fflush(stdout);
  }
}
