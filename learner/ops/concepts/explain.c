#include "learner/concept-explain.h"

#include "learner/concept/train.h"
#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/ops/concepts/choose.h"
#include "learner/ops/concepts/trained.h"

typedef struct {
    const WfId *picture;
    double likeness;
} Ranked;

static int more_alike_first(const void *a, const void *b)
{
    return wf_order_falling(((const Ranked *)a)->likeness, ((const Ranked *)b)->likeness);
}

/* `likeness` is the picture's to each of the model's references, which start with the examples. */
static void add_nearest(GArray *nearest, WfTxn *txn, const GArray *examples, const double *likeness,
                        WfSide side)
{
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (guint i = 0; i < examples->len; i++) {
        const WfTag *tag = &g_array_index(examples, WfTag, i);
        if (tag->side == side)
            g_array_append_vals(ranked, &(Ranked){&tag->picture, likeness[i]}, 1);
    }
    g_array_sort(ranked, more_alike_first);
    for (guint i = 0; i < MIN(ranked->len, WF_EXPLAIN_EXAMPLES); i++) {
        const Ranked *one = &g_array_index(ranked, Ranked, i);
        WfLikeness like = {wf_picture_get(txn, one->picture), side, one->likeness};
        if (like.example)
            g_array_append_val(nearest, like);
    }
}

static WfPictureReason *explain(WfTxn *txn, const WfTrained *trained, const WfDescriptor *picture)
{
    WfPictureReason *reason = g_new(WfPictureReason, 1);
    reason->name = g_strdup(trained->teaching->name);
    g_autofree double *likeness = g_new(double, trained->model->count);
    reason->score = wf_concept_compare(trained->model, picture, likeness);
    reason->matches = wf_trained_matches(trained, reason->score);
    reason->readiness = trained->readiness;
    reason->strictness = trained->teaching->strictness;
    wf_concept_shares(trained->model, reason->rests_on);
    reason->nearest = g_array_new(FALSE, FALSE, sizeof(WfLikeness));
    add_nearest(reason->nearest, txn, trained->examples, likeness, WF_SIDE_YES);
    add_nearest(reason->nearest, txn, trained->examples, likeness, WF_SIDE_NO);
    return reason;
}

static void free_reason(void *data)
{
    WfPictureReason *reason = data;
    for (guint i = 0; i < reason->nearest->len; i++)
        wf_pool_picture_free(g_array_index(reason->nearest, WfLikeness, i).example);
    g_array_unref(reason->nearest);
    g_free(reason->name);
    g_free(reason);
}

static int better_reason_first(const void *a, const void *b)
{
    return wf_order_falling((*(WfPictureReason *const *)a)->score,
                            (*(WfPictureReason *const *)b)->score);
}

static GStrv names_to_explain(WfTxn *txn, const char *typed, GError **error)
{
    if (!typed)
        return wf_concept_names(txn);
    g_autoptr(WfTeaching) teaching = wf_teaching_find(txn, typed, error);
    return teaching ? g_strdupv((char *[]){teaching->name, NULL}) : NULL;
}

GPtrArray *wf_concept_explain(WfMailbox *mailbox, const char *name, const char *picture,
                              GError **error)
{
    WfDescriptor descriptor = {{0}};
    if (!wf_choice_describe_file(picture, &descriptor, error))
        return NULL;
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_auto(GStrv) names = txn ? names_to_explain(txn, name, error) : NULL;
    if (!names || !wf_choice_describe_stored(txn, names[0] && !names[1] ? names[0] : NULL, picture,
                                             &descriptor, error))
        return NULL;
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(free_reason);
    for (char **each = names; *each; each++) {
        g_autoptr(WfTeaching) teaching = wf_teaching_find(txn, *each, error);
        if (!teaching)
            return NULL;
        g_auto(WfTrained) trained = wf_trained_new(txn, teaching);
        if (wf_tags_count(trained.examples, WF_SIDE_YES) > 0)
            g_ptr_array_add(reasons, explain(txn, &trained, &descriptor));
    }
    if (reasons->len == 0) {
        wf_fail(error, WF_ERROR_USAGE, "there is no --yes example yet to compare the picture with");
        return NULL;
    }
    g_ptr_array_sort(reasons, better_reason_first);
    return wf_txn_check(txn, error) ? g_steal_pointer(&reasons) : NULL;
}
