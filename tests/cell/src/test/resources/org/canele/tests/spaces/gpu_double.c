/*
 * A test double of the CUDA runtime, or with -DHIP of HIP's, with two GPUs. It is as strict as the
 * vendors' documentation allows: the CPU cannot touch device memory, and a copy happens only when
 * its stream is synchronised. It also refuses pageable host memory, which would not be
 * copied in the background.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef HIP
#define API(name) hip##name
#define PIN hipHostMalloc
#define UNPIN hipHostFree
#else
#define API(name) cuda##name
#define PIN cudaHostAlloc
#define UNPIN cudaFreeHost
#endif

enum { SUCCESS, INVALID_VALUE, OUT_OF_MEMORY, INVALID_DEVICE = 101, INVALID_HANDLE = 400 };
enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST };
enum { GPUS = 2, HOST = -1, MOST_BLOCKS = 256, MOST_BYTES = 1 << 30, NON_BLOCKING = 1 };

/* An allocation. On a GPU its address leads nowhere, and its bytes are elsewhere. */
struct block {
  char *address, *bytes;
  size_t size;
  int owner;
};

struct stream {
  int gpu;
  char *to;
  const char *from;
  size_t size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block blocks[MOST_BLOCKS];
static _Atomic int live;
static _Thread_local int current;

/* Not in the runtimes: the allocations and streams that have not been freed. */
int double_live(void) { return live; }

static int allocate(void **result, size_t size, int owner) {
  int code = OUT_OF_MEMORY;
  pthread_mutex_lock(&lock);
  for (struct block *block = blocks; code && size <= MOST_BYTES && block < blocks + MOST_BLOCKS; block++) {
    if (!block->address) {
      char *bytes = malloc(size);
      *result = owner == HOST ? bytes : mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      *block = (struct block){*result, bytes, size, owner};
      live++;
      code = SUCCESS;
    }
  }
  pthread_mutex_unlock(&lock);
  return code;
}

static int release(void *address, int owner) {
  int code = INVALID_VALUE;
  pthread_mutex_lock(&lock);
  for (struct block *block = blocks; address && block < blocks + MOST_BLOCKS; block++) {
    if (block->address == address && block->owner == owner) {
      if (owner != HOST) munmap(address, block->size);
      free(block->bytes);
      block->address = NULL;
      live--;
      code = SUCCESS;
    }
  }
  pthread_mutex_unlock(&lock);
  return code;
}

static char *bytes_of(const char *address, size_t size, int owner) {
  char *bytes = NULL;
  pthread_mutex_lock(&lock);
  for (struct block *block = blocks; block < blocks + MOST_BLOCKS; block++) {
    if (block->address && block->owner == owner && block->address <= address &&
        address + size <= block->address + block->size) {
      bytes = block->bytes + (address - block->address);
    }
  }
  pthread_mutex_unlock(&lock);
  return bytes;
}

const char *API(GetErrorString)(int code) {
  return code == OUT_OF_MEMORY ? "out of memory" : "invalid argument";
}

int API(GetDeviceCount)(int *count) {
  *count = GPUS;
  return SUCCESS;
}

int API(SetDevice)(int gpu) {
  if (gpu < 0 || gpu >= GPUS) return INVALID_DEVICE;
  current = gpu;
  return SUCCESS;
}

int API(Malloc)(void **result, size_t size) { return allocate(result, size, current); }

int API(Free)(void *address) { return release(address, current); }

int PIN(void **result, size_t size, unsigned flags) {
  return flags > 1 ? INVALID_VALUE : allocate(result, size, HOST);
}

int UNPIN(void *address) { return release(address, HOST); }

int API(StreamCreateWithFlags)(struct stream **result, unsigned flags) {
  if (flags != NON_BLOCKING) return INVALID_VALUE;
  *result = calloc(1, sizeof **result);
  (*result)->gpu = current;
  live++;
  return SUCCESS;
}

int API(StreamSynchronize)(struct stream *stream) {
  if (stream->size) memcpy(stream->to, stream->from, stream->size);
  stream->size = 0;
  return SUCCESS;
}

int API(StreamDestroy)(struct stream *stream) {
  API(StreamSynchronize)(stream);
  free(stream);
  live--;
  return SUCCESS;
}

int API(MemcpyAsync)(void *to, const void *from, size_t size, int kind, struct stream *stream) {
  if (stream->gpu != current) return INVALID_HANDLE;
  API(StreamSynchronize)(stream);
  stream->to = bytes_of(to, size, kind == HOST_TO_DEVICE ? current : HOST);
  stream->from = bytes_of(from, size, kind == DEVICE_TO_HOST ? current : HOST);
  if (!stream->to || !stream->from) return INVALID_VALUE;
  stream->size = size;
  return SUCCESS;
}
