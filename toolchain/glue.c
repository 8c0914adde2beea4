/* All that the compiled core needs of its system: memory, a clock, and the kind of processor. */
#include <stdint.h>
#ifdef __ANDROID__ /* zig has no headers for its C library */
#include <stddef.h>
#define CLOCK_MONOTONIC 1
struct timespec { long tv_sec, tv_nsec; };
int clock_gettime(int, struct timespec *);
void *calloc(size_t, size_t), free(void *);
#else
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif
#ifdef _WIN32
#include <windows.h>
#endif

/* Each allocation has an owner, and is freed with it. Its Block lies just before its data, which starts
 * on a cache line. `child` is the first block that it owns, `next` is its sibling, `link` is the pointer
 * that points to it, and `start` is what calloc returned. */
typedef struct Block { struct Block *child, *next, **link; void *start; int64_t size; } Block;
#define BLOCK(data) ((Block *)(data) - 1)
#define LARGEST_BLOCK (INT64_C(1) << 31)

#ifdef TDG_CHECKED /* for tests: bytes in use, allocations so far, and which one is to fail */
TDG_API int64_t tdg_test_bytes, tdg_test_allocations, tdg_test_failing;
#define ALLOWED() (++tdg_test_allocations != tdg_test_failing)
#define COUNT(bytes) (tdg_test_bytes += (bytes))
#define POISON(block) memset((block) + 1, 0xDD, (block)->size)
#else
#define ALLOWED() 1
#define COUNT(bytes)
#define POISON(block)
#endif

int64_t tdg_glue_adopt(void *owner, void *data) {
    Block *block = BLOCK(data);
    if (block->link && (*block->link = block->next)) block->next->link = block->link;
    block->link = owner ? &BLOCK(owner)->child : NULL;
    if (!owner) return 0;
    if ((block->next = *block->link)) block->next->link = &block->next;
    *block->link = block;
    return 0;
}

void *tdg_glue_allocate(void *owner, int64_t size) {
    char *start = size >= 0 && size <= LARGEST_BLOCK && ALLOWED() ? calloc(1, size + 128) : NULL;
    if (!start) return NULL;
    void *data = start + 128 - (uintptr_t)start % 64;
    BLOCK(data)->start = start, BLOCK(data)->size = size;
    COUNT(size);
    tdg_glue_adopt(owner, data);
    return data;
}

static void free_block(Block *block) {
    tdg_glue_adopt(NULL, block + 1);
    COUNT(-block->size);
    POISON(block);
    free(block->start);
}

int64_t tdg_glue_release_piece(void *owner) {
    Block *leaf = BLOCK(owner);
    if (!leaf->child) return 1;
    while (leaf->child) leaf = leaf->child;
    free_block(leaf);
    return 0;
}

int64_t tdg_glue_release(void *data) {
    while (data && !tdg_glue_release_piece(data)) {}
    if (data) free_block(BLOCK(data));
    return 0;
}

double tdg_glue_read_clock(int64_t host_clock) {
    if (host_clock) return ((double (*)(void))(intptr_t)host_clock)();
#ifdef _WIN32
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now), QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
#endif
}

#if TDG_WIDTHS > 1
#include <cpuid.h>
static int width; /* 0, 1 or 2 for x86-64 levels v2, v3 and v4 */
#define HAS(bits, wanted) (((bits) & (wanted)) == (wanted))
__attribute__((constructor)) static void pick_width(void) {
    unsigned a, b, c, d, saved = 0, more = 0;
    __cpuid(1, a, b, c, d);
    if (!HAS(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE)) return;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0)); /* the vector registers that the OS saves */
    __get_cpuid_count(7, 0, &a, &more, &c, &d);
    if (HAS(saved, 0x06) && HAS(more, bit_AVX2 | bit_BMI | bit_BMI2)) width = 1;
    if (width && HAS(saved, 0xE6) &&
        HAS(more, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL)) width = 2;
    if (width >= TDG_WIDTHS) width = TDG_WIDTHS - 1;
}
#else
static const int width = 0;
#endif
