/* A taught concept, ready to score pictures. This much needs none of the heavy libraries. */
#pragma once

#include "learner/concept/descriptor.h"

/* Training takes time by the cube of the examples. People give a few dozen. */
#define WF_EXAMPLES_MAX 1000

/* This many unlabelled pictures, picked at random, show a concept what is ordinary. */
#define WF_BACKGROUND 250

/* This many, those among them, show where its line must lie. */
#define WF_POOL_SAMPLE 1000

/* How far apart two pictures are: a weighted sum over the components. */
typedef struct {
    double weights[WF_COMPONENTS]; /* at least 0, and 1 in all */
    double units[WF_COMPONENTS];   /* each brings its component's usual squared distance to 1 */
} WfMetric;

/* A picture that a concept compares others with. */
typedef struct {
    WfDescriptor descriptor;
    double say;   /* its coefficient under WF_SCORER_KERNEL */
    guint32 side; /* WfSide */
    guint32 padding;
} WfReference;

/* One block without pointers, so that it is stored and read as it lies in memory. */
typedef struct {
    WfMetric metric;
    double centre, spread; /* the raw value that scores a half, and how fast scores leave it */
    guint32 scorer;        /* WfScorer */
    guint32 count;
    WfReference references[]; /* the examples in the order given, then unlabelled pictures */
} WfConcept;

/* About 1 for two pictures picked at random. */
double wf_metric_distance(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b);

/* The kernel: 1 for equal pictures, falling towards 0. */
double wf_metric_likeness(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b);

/* A zeroed concept with room for `count` references. Concepts are freed with g_free(). */
WfConcept *wf_concept_new(guint count);
gsize wf_concept_size(const WfConcept *concept);

/* A copy of stored bytes, or NULL when they are no concept. */
WfConcept *wf_concept_read(const void *bytes, gsize size);

/* From 0 to 1. Above a half, the picture is more like the concept than not. */
double wf_concept_score(const WfConcept *concept, const WfDescriptor *picture);

/* The same score. Unless it is NULL, `likeness` receives the picture's to each reference. */
double wf_concept_compare(const WfConcept *concept, const WfDescriptor *picture, double *likeness);

/* The scorer's raw value (line.h). Under WF_SCORER_NEAREST, if `picture` points into a reference,
 * that one is left out. */
double wf_concept_value(const WfConcept *concept, const WfDescriptor *picture);
double wf_concept_score_of_value(const WfConcept *concept, double value);

/* How much each quality speaks for the picture. The score rises with their sum. */
void wf_concept_evidence(const WfConcept *concept, const WfDescriptor *picture,
                         double evidence[WF_QUALITIES]);
