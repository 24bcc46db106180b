/* The frame of a random program. Twin.java.txt does the same in Java. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static MPI_Comm comm;
static MPI_Datatype pair;
static MPI_Op affine;
static MPI_Status status;
static int rank, me;

#define NEW(type, name, length, seed, span)                    \
  type *name = malloc(sizeof(type) * (length));                \
  for (unsigned i = 0, x = (seed) + me; i < (length); i++) {   \
    x = x * 1103515245u + 12345u;                              \
    name[i] = (int)(x >> 16) % (span) - (span) / 2;            \
  }

#define SHOW(label, name, length)                              \
  {                                                            \
    unsigned long long hash = 0;                               \
    for (int i = 0; i < (length); i++)                         \
      hash = hash * 1000003 + (long long)name[i];              \
    printf("%d %s: %lld\n", me, label, (long long)hash);       \
  }

static int defined(int value) { return value < 0 ? -1 : value; }

static void show_status(const char *label, MPI_Datatype type) {
  int count, elements;
  MPI_Get_count(&status, type, &count);
  MPI_Get_elements(&status, type, &elements);
  printf("%d %s: source %d tag %d count %d elements %d\n", me, label, defined(status.MPI_SOURCE),
         defined(status.MPI_TAG), defined(count), elements);
}

static void show_type(const char *label, MPI_Datatype type) {
  int size;
  MPI_Aint lb, extent;
  MPI_Type_size(type, &size);
  MPI_Type_get_extent(type, &lb, &extent);
  printf("%d %s: size %d lb %ld extent %ld\n", me, label, size, (long)lb, (long)extent);
}

static void renumber(int key) {
  MPI_Comm_split(comm, 0, key, &comm);
  MPI_Comm_rank(comm, &rank);
}

static void compose(void *in, void *inout, int *count, MPI_Datatype *type) {
  int *left = in, *right = inout;
  for (int i = 0; i < 2 * *count; i += 2) {
    right[i + 1] = ((left[i] * right[i + 1] + left[i + 1]) % 1009 + 1009) % 1009;
    right[i] = (left[i] * right[i] % 1009 + 1009) % 1009;
  }
}

@STEPS@

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  setvbuf(stdout, malloc(4096), _IOLBF, 4096);
  comm = MPI_COMM_WORLD;
  MPI_Comm_rank(comm, &me);
  rank = me;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Op_create(compose, 0, &affine);
  MPI_Buffer_attach(malloc(1 << 22), 1 << 22);
@CALLS@
  return MPI_Finalize();
}
