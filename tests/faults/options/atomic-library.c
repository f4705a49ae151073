// An atomic access that the processor lacks goes through libatomic.
// RUN: LINK=-latomic runs; on riscv64; LINK=-latomic runs -march=rv64imfd; asm -march=rv64imfd; lacks 'amo|lr\.'
_Atomic __int128 wide;
_Atomic int narrow;
int main(void) { wide = 5; wide += 1; narrow = 2; narrow |= 1; return wide != 6 || narrow != 3; }
