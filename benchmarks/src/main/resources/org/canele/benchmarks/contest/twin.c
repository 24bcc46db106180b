/*
 * The C twin of org.canele.benchmarks.Ranks: the same loops over the same buffers, through MPI.
 * Both ranks take orders from the Unix socket named by the argument. Order.java has the protocol,
 * and Workload.java describes the work.
 */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>

enum { SIGNAL_TAG = 0, DATA_TAG = 1 };

struct kernel {
  void (*iterate)(const struct kernel *);
  int bytes, messages, buffers;
  unsigned char **out, **in; /* by message; NULL on a rank that does not send, or not receive */
  int *posting_order;
  MPI_Request *requests;
  struct kernel *next;
};

static int rank, peer;

static void fail(const char *why) {
  fprintf(stderr, "rank %d: %s\n", rank, why);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

static void *allocate(size_t bytes) {
  void *memory = calloc(bytes ? bytes : 1, 1);
  if (!memory) fail("out of memory");
  return memory;
}

static void signal_peer(void) { MPI_Send(NULL, 0, MPI_BYTE, peer, SIGNAL_TAG, MPI_COMM_WORLD); }

static void await_signal(void) {
  MPI_Recv(NULL, 0, MPI_BYTE, peer, SIGNAL_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void ping_pong(const struct kernel *k) {
  if (rank == 0) MPI_Send(k->out[0], k->bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD);
  MPI_Recv(k->in[0], k->bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(k->out[0], k->bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD);
}

static void window(const struct kernel *k) {
  if (rank == 0) {
    for (int i = 0; i < k->messages; i++)
      MPI_Isend(k->out[i], k->bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, &k->requests[i]);
    MPI_Waitall(k->messages, k->requests, MPI_STATUSES_IGNORE);
    await_signal();
  } else {
    for (int i = 0; i < k->messages; i++)
      MPI_Irecv(k->in[i], k->bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, &k->requests[i]);
    MPI_Waitall(k->messages, k->requests, MPI_STATUSES_IGNORE);
    signal_peer();
  }
}

static void shuffle(const struct kernel *k) {
  if (rank == 0) {
    await_signal();
    for (int i = 0; i < k->messages; i++)
      MPI_Isend(k->out[i], k->bytes, MPI_BYTE, peer, DATA_TAG + i, MPI_COMM_WORLD, &k->requests[i]);
    MPI_Waitall(k->messages, k->requests, MPI_STATUSES_IGNORE);
    await_signal();
  } else {
    for (int i = 0; i < k->messages; i++) {
      int m = k->posting_order[i];
      MPI_Irecv(k->in[m], k->bytes, MPI_BYTE, peer, DATA_TAG + m, MPI_COMM_WORLD, &k->requests[i]);
    }
    signal_peer();
    MPI_Waitall(k->messages, k->requests, MPI_STATUSES_IGNORE);
    signal_peer();
  }
}

static int *scrambled(int count) {
  int *order = allocate(count * sizeof *order);
  uint32_t random = 1;
  for (int i = 0; i < count; i++) {
    random = random * 1664525u + 1013904223u;
    int j = (random >> 8) % (i + 1);
    order[i] = order[j];
    order[j] = i;
  }
  return order;
}

static unsigned char expected(int buffer, int offset) { return (buffer + offset) % 251 + 1; }

static unsigned char **new_buffers(const struct kernel *k) {
  unsigned char **of = allocate(k->messages * sizeof *of);
  for (int i = 0; i < k->buffers; i++) {
    of[i] = allocate(k->bytes);
    for (int at = 0; at < k->bytes; at++) of[i][at] = expected(i, at);
  }
  for (int i = k->buffers; i < k->messages; i++) of[i] = of[i % k->buffers];
  return of;
}

/* Kernels are kept, so that a workload meets the same memory at every turn. */
static struct kernel *kernel_for(const char *pattern, int bytes, int messages, int buffers) {
  static struct kernel *kernels;
  void (*iterate)(const struct kernel *) = !strcmp(pattern, "PING_PONG") ? ping_pong
                                           : !strcmp(pattern, "WINDOW")  ? window
                                           : !strcmp(pattern, "SHUFFLE") ? shuffle
                                                                         : NULL;
  if (!iterate) fail("unknown pattern");
  struct kernel *k;
  for (k = kernels; k; k = k->next)
    if (k->iterate == iterate && k->bytes == bytes && k->messages == messages &&
        k->buffers == buffers)
      return k;
  k = allocate(sizeof *k);
  *k = (struct kernel){iterate, bytes, messages, buffers, .next = kernels};
  if (rank == 0 || iterate == ping_pong) k->out = new_buffers(k);
  if (rank == 1 || iterate == ping_pong) k->in = new_buffers(k);
  k->posting_order = scrambled(messages);
  k->requests = allocate(messages * sizeof *k->requests);
  return kernels = k;
}

static long long count_right_bytes(const struct kernel *k) {
  int buffers = k->in ? k->buffers : 0;
  for (int i = 0; i < buffers; i++) memset(k->in[i], 0, k->bytes);
  k->iterate(k);
  long long right = 0;
  for (int i = 0; i < buffers; i++)
    for (int at = 0; at < k->bytes; at++) right += k->in[i][at] == expected(i, at);
  return right;
}

static long long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long time_round(const struct kernel *k, int iterations) {
  /* Rank 0 speaks last, so rank 1 can do nothing before the clock that counts has started. */
  if (rank == 1) {
    signal_peer();
    await_signal();
  } else {
    await_signal();
  }
  long long start = now_ns();
  if (rank == 0) signal_peer();
  for (int i = 0; i < iterations; i++) k->iterate(k);
  return now_ns() - start;
}

static int connect_to(const char *path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(path) >= sizeof address.sun_path) fail("the socket's path is too long");
  strcpy(address.sun_path, path);
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address))
    fail("cannot connect to the socket");
  return fd;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size != 2) fail("not a job of two ranks; are mpicc and mpiexec from the same MPI?");
  if (argc != 2) fail("usage: twin SOCKET");
  peer = 1 - rank;

  int fd = connect_to(argv[1]);
  FILE *orders = fdopen(fd, "r"), *answers = fdopen(fd, "w");
  if (!orders || !answers) fail("out of memory");
  fprintf(answers, "%d\n", rank);
  fflush(answers);

  char pattern[16];
  int bytes, messages, buffers, iterations, rounds;
  while (fscanf(orders, "%15s %d %d %d %d %d", pattern, &bytes, &messages, &buffers, &iterations,
                &rounds) == 6) {
    const struct kernel *k = kernel_for(pattern, bytes, messages, buffers);
    if (rounds == 0) fprintf(answers, "%lld", count_right_bytes(k));
    for (int i = 0; i < rounds; i++) fprintf(answers, "%lld ", time_round(k, iterations));
    fprintf(answers, "\n");
    fflush(answers);
  }
  MPI_Finalize();
  return 0;
}
