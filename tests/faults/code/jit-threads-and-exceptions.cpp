// In memory as when linked: calls to libraries and their data, a thread's own variable, and a throw.
// RUN: ir; isel --run t.ll
#include <pthread.h>
#include <stdexcept>
#include <stdio.h>
#include <string.h>

thread_local int own = 5;

static void *change(void *) {
  own += 10;
  return (void *)(long)own;
}

int main() {
  pthread_t thread;
  void *theirs;
  pthread_create(&thread, nullptr, change, nullptr);
  pthread_join(thread, &theirs);
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception &error) {
    return strcmp(error.what(), "thrown") || own != 5 || (long)theirs != 15 || fflush(stdout);
  }
}
