// throwing.N.bc is this, from clang-N -O1 -g -fPIC -fdebug-compilation-dir=. -emit-llvm -c.
extern "C" int printf(const char *, ...);

struct Guard {
  const char *name;
  ~Guard() { printf("left %s\n", name); }
};

struct Fault {
  int code;
};

thread_local int depth = 40;

[[gnu::noinline]] double dig(int levels) {
  Guard guard{levels ? "outer" : "inner"};
  depth++;
  if (levels == 0) throw Fault{depth};
  return dig(levels - 1) * 1.5;
}

int main() {
  try {
    dig(1);
  } catch (int) {
    return 1;
  } catch (const Fault &fault) {
    printf("caught %d\n", fault.code);
  }
}
