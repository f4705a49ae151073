// With stack probes, a large frame never jumps the guard page.
// RUN: for machine in x86_64 i686 armv7 riscv64; do on $machine; ir; sed -i 's/^\(attributes #[0-9]* = {\)/\1 "probe-stack"="inline-asm"/' t.ll; mv t.ll probed.ll; SOURCE=probed.ll LINK=-pthread runs; done
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
enum { PAGE = 4096, STACK = 64 * PAGE };
static char *guard;
static int turn;
__attribute__((noinline)) static void touch(volatile char *p) { *p = 1; }
__attribute__((noinline)) static void fixed(void) { char a[STACK + 8 * PAGE]; touch(a); }
__attribute__((noinline)) static void varying(volatile int n) { char a[n]; touch(a); }
static void caught(int signal, siginfo_t *info, void *context) { _exit((char *)info->si_addr - guard >= PAGE); }
static void *work(void *p) {
  static char other[65536];
  sigaltstack(&(stack_t){.ss_sp = other, .ss_size = sizeof other}, 0);
  turn ? varying(STACK + 8 * PAGE) : fixed();
  _exit(2);
}
int main(void) {
  int status = 0;
  if (fork()) { wait(&status); if (status) return 3; turn = 1; }
  guard = (char *)mmap(0, 2 * STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + STACK - PAGE;
  mprotect(guard, PAGE, PROT_NONE);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = caught, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, guard + PAGE, STACK);
  pthread_create(&thread, &attributes, work, 0);
  pthread_join(thread, 0);
}
