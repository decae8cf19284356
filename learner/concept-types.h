/* The choices and labels that image concepts are described by. */
#pragma once

#include <glib.h>

typedef enum {
    WF_SIDE_YES,
    WF_SIDE_NO,
    WF_SIDE_UNKNOWN, /* a picture of the pool that nobody has marked */
} WfSide;

typedef enum {
    WF_SCORER_KERNEL,  /* every example has a say, by kernel ridge regression */
    WF_SCORER_NEAREST, /* CueFlik's ratio of the distances to the nearest example of each side */
    WF_SCORERS
} WfScorer;

const char *wf_scorer_name(WfScorer scorer);
gboolean wf_scorer_from_name(const char *name, WfScorer *scorer, GError **error);

/* What a person would call a group of a descriptor's components. */
typedef enum {
    WF_QUALITY_COLOUR,
    WF_QUALITY_TEXTURE,
    WF_QUALITY_LAYOUT,
    WF_QUALITIES
} WfQuality;

const char *wf_quality_name(WfQuality quality);

/* How an overview chooses the pictures that it shows of each side. */
typedef enum {
    WF_VIEW_GLOBAL,    /* pictures that between them stand for the whole side */
    WF_VIEW_PROJECTED, /* a row for each of the main ways in which the side varies */
    WF_VIEW_CERTAIN,   /* those that the concept is surest of */
    WF_VIEW_METHODS
} WfViewMethod;

gboolean wf_view_method_from_name(const char *name, WfViewMethod *method, GError **error);

/* Whether a concept can be trusted with mail. One that cannot matches no picture. The numbers are
 * stored, so add only at the end. */
typedef enum {
    WF_READY,
    WF_UNREADY_WITHOUT_YES,
    WF_UNREADY_WITHOUT_NO,
    WF_UNREADY_SMALL_POOL,  /* it knows too few other pictures to tell what is ordinary */
    WF_UNREADY_OFTEN_WRONG, /* it expects more wrong matches than hits */
    WF_UNREADY_UNTRAINED,   /* the trainer could not be run */
    WF_READINESSES
} WfReadiness;

/* A pool is small if it has fewer pictures than this, besides the concept's yes examples. */
#define WF_OTHERS_NEEDED 50

/* What a concept is expected to do with some pictures, as numbers of them. */
typedef struct {
    double hits;   /* they are of the kind, and match */
    double misses; /* they are of the kind, and do not match */
    double wrong;  /* they are not of the kind, and match */
    double unseen; /* the part of `wrong` that is assumed for look-alikes that the pool lacks */
} WfForecast;

/* A new copy of a concept's name with its article: "an invoice". */
char *wf_concept_with_article(const char *name);
