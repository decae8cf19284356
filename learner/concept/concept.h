/* A trained concept, and the scoring of pictures with it. Scoring needs neither LAPACKE nor NLopt,
 * so every program can link it. */
#pragma once

#include "learner/concept/descriptor.h"

/* The time for training grows with the cube of the number of examples. People give a few dozen. */
#define WF_EXAMPLES_MAX 1000

/* Up to this many unmarked pictures, picked at random, take part in training, so that the concept
 * learns what an ordinary picture is like. */
#define WF_BACKGROUND 250

/* Up to this many unmarked pictures, including the ones above, are scored to decide where a match
 * begins (line.h). */
#define WF_POOL_SAMPLE 1000

/* How far apart two pictures are: a weighted sum over the components. */
typedef struct {
    double weights[WF_COMPONENTS]; /* at least 0, and 1 in all */
    double units[WF_COMPONENTS];   /* each brings its component's usual squared distance to 1 */
} WfMetric;

/* A picture that a concept compares others with. */
typedef struct {
    WfDescriptor descriptor;
    double coefficient; /* its weight in the sum that WF_SCORER_KERNEL takes */
    guint32 side;       /* WfSide */
    guint32 padding;
} WfReference;

/* One block without pointers, so that it is stored and read as it lies in memory. */
typedef struct {
    WfMetric metric;
    double centre, spread; /* the raw value that scores a half, and how fast scores leave it */
    guint32 scorer;        /* WfScorer */
    guint32 count;
    WfReference references[]; /* the examples in the order given, then unmarked pictures */
} WfConcept;

/* The distance between two pictures. It is about 1 for two that are picked at random. */
double wf_metric_distance(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b);

/* The kernel: 1 for equal pictures, falling towards 0. */
double wf_metric_likeness(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b);

/* A zeroed concept with room for `count` references. Concepts are freed with g_free(). */
WfConcept *wf_concept_new(guint count);
gsize wf_concept_size(const WfConcept *concept);

/* A copy of stored bytes, or NULL when they are no concept. */
WfConcept *wf_concept_read(const void *bytes, gsize size);

/* A score from 0 to 1. At the default strictness, a picture matches if it scores above 0.5. */
double wf_concept_score(const WfConcept *concept, const WfDescriptor *picture);

/* Returns the same score. Unless it is NULL, `likeness` receives how alike the picture is to each
 * of the references. */
double wf_concept_compare(const WfConcept *concept, const WfDescriptor *picture, double *likeness);

/* The scorer's raw value (line.h). Under WF_SCORER_NEAREST, if `picture` points into a reference,
 * that one is left out. */
double wf_concept_value(const WfConcept *concept, const WfDescriptor *picture);
double wf_concept_score_of_value(const WfConcept *concept, double value);

/* Splits the evidence for the picture among colour, texture and layout. The greater the sum of the
 * three, the higher the score. */
void wf_concept_evidence(const WfConcept *concept, const WfDescriptor *picture,
                         double evidence[WF_QUALITIES]);
