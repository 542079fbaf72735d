/* Preloaded into a client, this loses the UDP datagrams that announce its reply reader, as a full socket buffer does. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

static const double OUTAGE = 0.3; /* Seconds. Longer than the 0.1 that a server waits by default. */

static int is_lost(const void *bytes, size_t size) {
  static double first;
  const char *topic = getenv("LOST_TOPIC");
  if (!memmem(bytes, size, topic, strlen(topic))) return 0;
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = clock.tv_sec + clock.tv_nsec * 1e-9;
  if (!first) {
    first = now;
    fputs("lost an announcement\n", stderr);
  }
  return now - first < OUTAGE;
}

ssize_t sendto(int socket, const void *bytes, size_t size, int flags, const struct sockaddr *to, socklen_t length) {
  __typeof__(sendto) *real = dlsym(RTLD_NEXT, "sendto");
  return is_lost(bytes, size) ? (ssize_t)size : real(socket, bytes, size, flags, to, length);
}
