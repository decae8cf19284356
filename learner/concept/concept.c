#include "learner/concept/concept.h"

#include "learner/error.h"

#include <math.h>
#include <string.h>

/* How fast likeness falls with squared distance. */
#define FALL 0.6

/* If a side has no example, we use the usual distance between two random pictures. */
#define NO_EXAMPLE_DISTANCE 1.0

static const char *const scorer_names[WF_SCORERS] = {"kernel", "nearest"};

const char *wf_scorer_name(WfScorer scorer)
{
    return scorer_names[scorer];
}

gboolean wf_scorer_from_name(const char *name, WfScorer *scorer, GError **error)
{
    for (*scorer = 0; *scorer < WF_SCORERS; (*scorer)++)
        if (g_str_equal(name, scorer_names[*scorer]))
            return TRUE;
    return wf_fail(error, WF_ERROR_USAGE, "there is no scorer \"%s\": choose kernel or nearest",
                   name);
}

char *wf_concept_with_article(const char *name)
{
    return g_strconcat(strchr("aeiou", name[0]) ? "an " : "a ", name, NULL);
}

static void distance_terms(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b,
                           double terms[WF_COMPONENTS])
{
    guint32 squares[WF_COMPONENTS];
    wf_descriptor_compare(a, b, squares);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        terms[c] = metric->weights[c] * metric->units[c] * squares[c];
}

/* One rational quadratic kernel a component. Their sum ranks better than one kernel of the whole
 * distance, since a picture that is odd in one way can still be alike in the others. */
static void likeness_terms(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b,
                           double terms[WF_COMPONENTS])
{
    guint32 squares[WF_COMPONENTS];
    wf_descriptor_compare(a, b, squares);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        double far = 1 + FALL * metric->units[c] * squares[c];
        terms[c] = metric->weights[c] / (far * far);
    }
}

static double sum_of(const double *terms, guint count)
{
    double sum = 0;
    for (guint i = 0; i < count; i++)
        sum += terms[i];
    return sum;
}

double wf_metric_distance(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b)
{
    double terms[WF_COMPONENTS];
    distance_terms(metric, a, b, terms);
    return sqrt(sum_of(terms, WF_COMPONENTS));
}

double wf_metric_likeness(const WfMetric *metric, const WfDescriptor *a, const WfDescriptor *b)
{
    double terms[WF_COMPONENTS];
    likeness_terms(metric, a, b, terms);
    return sum_of(terms, WF_COMPONENTS);
}

WfConcept *wf_concept_new(guint count)
{
    WfConcept *concept = g_malloc0(sizeof(WfConcept) + count * sizeof(WfReference));
    concept->count = count;
    return concept;
}

gsize wf_concept_size(const WfConcept *concept)
{
    return sizeof(WfConcept) + concept->count * sizeof(WfReference);
}

WfConcept *wf_concept_read(const void *bytes, gsize size)
{
    if (size < sizeof(WfConcept))
        return NULL;
    g_autofree WfConcept *concept = g_memdup2(bytes, size);
    if (wf_concept_size(concept) != size || concept->scorer >= WF_SCORERS)
        return NULL;
    return g_steal_pointer(&concept);
}

typedef struct {
    const WfReference *reference; /* NULL when the side has no example */
    double distance;
} Nearest;

/* When `picture` is itself one of the examples, it is passed over, so that it gets the value that
 * it would have if it were new. */
static Nearest find_nearest(const WfConcept *concept, const WfDescriptor *picture, WfSide side)
{
    Nearest nearest = {NULL, NO_EXAMPLE_DISTANCE};
    for (guint i = 0; i < concept->count; i++) {
        const WfReference *reference = &concept->references[i];
        if (reference->side != side || &reference->descriptor == picture)
            continue;
        double distance = wf_metric_distance(&concept->metric, picture, &reference->descriptor);
        if (!nearest.reference || distance < nearest.distance)
            nearest = (Nearest){reference, distance};
    }
    return nearest;
}

/* The paper's ratio of the distances to the nearest example of each side. We square the distances
 * and shift the result to suit line.c, which leaves the pictures in the same order. The value runs
 * from -1 at a no example to 1 at a yes example. */
static double value_by_nearest(const WfConcept *concept, const WfDescriptor *picture)
{
    double yes = pow(find_nearest(concept, picture, WF_SIDE_YES).distance, 2);
    double no = pow(find_nearest(concept, picture, WF_SIDE_NO).distance, 2);
    return yes + no > 0 ? (no - yes) / (yes + no) : 0;
}

static double value_of(const WfConcept *concept, const WfDescriptor *picture, double *likeness)
{
    gboolean by_kernel = concept->scorer == WF_SCORER_KERNEL;
    double sum = 0;
    for (guint i = 0; (by_kernel || likeness) && i < concept->count; i++) {
        const WfReference *reference = &concept->references[i];
        double alike = wf_metric_likeness(&concept->metric, picture, &reference->descriptor);
        sum += reference->coefficient * alike;
        if (likeness)
            likeness[i] = alike;
    }
    return by_kernel ? sum : value_by_nearest(concept, picture);
}

double wf_concept_value(const WfConcept *concept, const WfDescriptor *picture)
{
    return value_of(concept, picture, NULL);
}

double wf_concept_score_of_value(const WfConcept *concept, double value)
{
    /* Release 0.1 stored WF_SCORER_NEAREST without a line: its score is the plain ratio. */
    if (concept->spread == 0)
        return sqrt(1 + value) / (sqrt(1 + value) + sqrt(1 - value));
    return 1 / (1 + exp((concept->centre - value) / concept->spread));
}

double wf_concept_compare(const WfConcept *concept, const WfDescriptor *picture, double *likeness)
{
    return wf_concept_score_of_value(concept, value_of(concept, picture, likeness));
}

double wf_concept_score(const WfConcept *concept, const WfDescriptor *picture)
{
    return wf_concept_compare(concept, picture, NULL);
}

static void add_evidence(const double terms[WF_COMPONENTS], double factor,
                         double evidence[WF_QUALITIES])
{
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        evidence[wf_component_quality(c)] += factor * terms[c];
}

void wf_concept_evidence(const WfConcept *concept, const WfDescriptor *picture,
                         double evidence[WF_QUALITIES])
{
    double terms[WF_COMPONENTS];
    memset(evidence, 0, WF_QUALITIES * sizeof *evidence);
    if (concept->scorer == WF_SCORER_KERNEL) {
        for (guint i = 0; i < concept->count; i++) {
            likeness_terms(&concept->metric, picture, &concept->references[i].descriptor, terms);
            add_evidence(terms, concept->references[i].coefficient, evidence);
        }
        return;
    }
    for (WfSide side = WF_SIDE_YES; side <= WF_SIDE_NO; side++) {
        const WfReference *nearest = find_nearest(concept, picture, side).reference;
        if (nearest) {
            distance_terms(&concept->metric, picture, &nearest->descriptor, terms);
            add_evidence(terms, side == WF_SIDE_YES ? -1 : 1, evidence);
        }
    }
}
