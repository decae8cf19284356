#include "learner/method/bayes.h"

#include "learner/text/key-index.h"

#include <math.h>

/* The paper does not say how it smooths. Each folder gets this many imaginary examples, in which a
 * feature is as common as in the whole mailbox (the m-estimate). Laplace's half would make every
 * rare word speak for the smallest folder. */
static const double IMAGINARY_EXAMPLES = 0.25;

static double imaginary_hits(WfBayesFolder folder, WfBayesCount having)
{
    return IMAGINARY_EXAMPLES * (having.overall + 1.0) / (folder.examples.overall + 2.0);
}

double wf_bayes_mass(WfBayesFolder folder)
{
    return folder.examples.inside + IMAGINARY_EXAMPLES;
}

double wf_bayes_hits(WfBayesFolder folder, WfBayesCount having)
{
    return having.inside + imaginary_hits(folder, having);
}

/* The folder's part of `count` against the other folders', each with `imaginary` added. */
static double odds(WfBayesFolder folder, WfBayesCount count, double imaginary)
{
    double elsewhere = count.overall - count.inside + (folder.folders - 1) * imaginary;

    return (count.inside + imaginary) / elsewhere;
}

double wf_bayes_prior(WfBayesFolder folder)
{
    return log(odds(folder, folder.examples, IMAGINARY_EXAMPLES));
}

double wf_bayes_predictiveness(WfBayesFolder folder, WfBayesCount having)
{
    double given_feature = odds(folder, having, imaginary_hits(folder, having));

    return given_feature / (1 + given_feature);
}

double wf_bayes_weight(WfBayesFolder folder, WfBayesCount having)
{
    if (having.overall == 0)
        return 0;
    return log(odds(folder, having, imaginary_hits(folder, having)) /
               odds(folder, folder.examples, IMAGINARY_EXAMPLES));
}

/* Taking an example away changes a feature's weight in one of four ways, depending on whether the
 * example is in the folder and whether it has the feature. So an example's influence is that of one
 * that shares no feature with the message, plus an amount for each feature that it does share. Both
 * are indexed by whether it is inside the folder. */
typedef struct {
    double fall[2];
} Shared;

struct WfBayesInfluence {
    double fall[2];
    WfKeyIndex numbers; /* of the features, from 1 */
    guint count;
    Shared shared[];
};

static gboolean can_lose(WfBayesCount count, gboolean inside)
{
    return inside ? count.inside > 0 : count.overall > count.inside;
}

static WfBayesCount less_one(WfBayesCount count, gboolean inside)
{
    return (WfBayesCount){count.inside - (inside ? 1 : 0), count.overall - 1};
}

static void measure_side(WfBayesInfluence *influence, WfBayesFolder folder,
                         const WfBayesFeature *features, gboolean inside)
{
    WfBayesFolder smaller = {less_one(folder.examples, inside), folder.folders};

    influence->fall[inside] = wf_bayes_prior(folder) - wf_bayes_prior(smaller);
    for (guint i = 0; i < influence->count; i++) {
        WfBayesCount having = features[i].having;
        double if_lacking = wf_bayes_weight(smaller, having);

        influence->fall[inside] += wf_bayes_weight(folder, having) - if_lacking;
        if (can_lose(having, inside))
            influence->shared[i].fall[inside] =
                if_lacking - wf_bayes_weight(smaller, less_one(having, inside));
    }
}

WfBayesInfluence *wf_bayes_influence_new(WfBayesFolder folder, const WfBayesFeature *features,
                                         guint count)
{
    WfBayesInfluence *influence = g_malloc0(sizeof *influence + count * sizeof(Shared));

    influence->count = count;
    wf_key_index_init(&influence->numbers, count);
    for (guint i = 0; i < count; i++)
        wf_key_index_add(&influence->numbers, features[i].key, i + 1);
    for (gboolean inside = FALSE; inside <= TRUE; inside++)
        if (can_lose(folder.examples, inside))
            measure_side(influence, folder, features, inside);
    return influence;
}

void wf_bayes_influence_free(WfBayesInfluence *influence)
{
    wf_key_index_clear(&influence->numbers);
    g_free(influence);
}

double wf_bayes_influence_of(const WfBayesInfluence *influence, const guint64 *keys, guint count,
                             gboolean inside)
{
    double fall = influence->fall[inside];

    for (guint i = 0; i < count; i++) {
        guint32 number = wf_key_index_get(&influence->numbers, keys[i]);

        if (number)
            fall += influence->shared[number - 1].fall[inside];
    }
    return fall;
}
