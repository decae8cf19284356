#include "learner/base/hash.h"

#include <string.h>

/* This is 2^64 divided by the golden ratio. Adding it keeps a hash from sticking at zero, which
 * mix() maps to itself. */
#define GOLDEN G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

/* Stafford's Mix13: one to one, and each bit of the input flips half of the output. */
static guint64 mix(guint64 x)
{
    x = (x ^ (x >> 30)) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

guint64 wf_hash(guint64 seed, const void *bytes, gsize length)
{
    const guint8 *next = bytes;
    guint64 hash = mix(seed + GOLDEN) + length * GOLDEN;
    guint64 block = 0;

    for (; length > sizeof block; length -= sizeof block, next += sizeof block) {
        memcpy(&block, next, sizeof block);
        hash = mix(hash ^ GUINT64_FROM_LE(block));
    }
    block = 0;
    for (gsize i = 0; i < length; i++)
        block |= (guint64)next[i] << (8 * i);
    return mix(hash ^ block);
}
