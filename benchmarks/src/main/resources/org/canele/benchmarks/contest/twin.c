/*
 * The C twin of org.canele.benchmarks.Ranks: the same loops over the same buffers, through MPI.
 * TwoSided.java describes the work. It is compiled after orders.h.
 */

enum { SIGNAL_TAG = 0, DATA_TAG = 1 };

struct kernel {
  void (*iterate)(const struct kernel *);
  int bytes, messages, buffers;
  unsigned char **out, **in; /* by message; NULL on a rank that does not send, or not receive */
  int *posting_order;
  MPI_Request *requests;
};

static int peer;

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

static struct kernel *new_kernel(const char *pattern, int bytes, int messages, int buffers) {
  if (ranks != 2) fail("not a job of two ranks; are mpicc and mpiexec from the same MPI?");
  peer = 1 - rank;
  void (*iterate)(const struct kernel *) = !strcmp(pattern, "PING_PONG") ? ping_pong
                                           : !strcmp(pattern, "WINDOW")  ? window
                                           : !strcmp(pattern, "SHUFFLE") ? shuffle
                                                                         : NULL;
  if (!iterate) fail("unknown pattern");
  struct kernel *k = allocate(sizeof *k);
  *k = (struct kernel){iterate, bytes, messages, buffers};
  if (rank == 0 || iterate == ping_pong) k->out = new_buffers(k);
  if (rank == 1 || iterate == ping_pong) k->in = new_buffers(k);
  k->posting_order = scrambled(messages);
  k->requests = allocate(messages * sizeof *k->requests);
  return k;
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
