/* A folder of messages with a labels.tsv (file, Unix time, folder), as whyfolder sees them. */
#pragma once

#include "learner/text/features.h"

typedef struct {
    guint32 folder; /* its place among the corpus's folders */
    WfDigest *digest;
    GArray *features; /* WfFeature */
} BenchMessage;

typedef struct {
    GPtrArray *folders;  /* their names */
    GPtrArray *messages; /* BenchMessage, in the order of labels.tsv */
} BenchCorpus;

/* Reads the messages of the named `folders`, numbered in that order, or with NULL of all. Exits
 * with a message if it cannot. */
BenchCorpus *bench_corpus_load(const char *directory, const char *const *folders);
void bench_corpus_free(BenchCorpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BenchCorpus, bench_corpus_free)
