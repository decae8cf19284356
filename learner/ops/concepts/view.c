#include "learner/concept-view.h"

#include "learner/concept/view.h"
#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/ops/concepts/choose.h"
#include "learner/ops/concepts/trained.h"

#include <math.h>

static WfSide taught_as(const WfTrained *trained, const WfId *picture)
{
    guint i = wf_tags_find(trained->examples, picture);
    return i < trained->examples->len ? g_array_index(trained->examples, WfTag, i).side
                                      : WF_SIDE_UNKNOWN;
}

static void clear_picture(void *shown)
{
    wf_pool_picture_free(((WfViewPicture *)shown)->picture);
}

static WfConceptView *view_new(WfTxn *txn, const WfTrained *trained)
{
    const char *name = trained->teaching->name;
    WfConceptView *view = g_new(WfConceptView, 1);
    *view = (WfConceptView){
        .name = g_strdup(name),
        .exists = wf_txn_get(txn, WF_TABLE_CONCEPTS, wf_slice_text(name), NULL),
        .yes = wf_tags_count(trained->examples, WF_SIDE_YES),
        .no = wf_tags_count(trained->examples, WF_SIDE_NO),
        .pictures = g_array_new(FALSE, FALSE, sizeof(WfViewPicture)),
    };
    g_array_set_clear_func(view->pictures, clear_picture);
    return view;
}

void wf_concept_view_free(WfConceptView *view)
{
    g_free(view->name);
    g_array_unref(view->pictures);
    g_free(view);
}

static void add_picture(WfConceptView *view, WfTxn *txn, const WfTrained *trained, const WfId *id,
                        WfShown place, double likeness)
{
    WfViewPicture shown = {
        .picture = wf_picture_get(txn, id),
        .score = place.score,
        .likeness = likeness,
        .matches = wf_trained_matches(trained, place.score),
        .taught = taught_as(trained, id),
        .side = place.side,
        .row = place.row,
        .column = place.column,
        .neighbour = place.neighbour,
    };
    if (shown.picture)
        g_array_append_val(view->pictures, shown);
}

WfConceptView *wf_concept_overview(WfMailbox *mailbox, const char *name, WfViewMethod method,
                                   gboolean neighbours, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_ensure(txn, name, error) : NULL;
    if (!teaching)
        return NULL;
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    if (ids->len == 0 && !wf_txn_get(txn, WF_TABLE_CONCEPTS, wf_slice_text(teaching->name), NULL)) {
        wf_fail_hint(error, WF_ERROR_USAGE, WF_POOL_FILLING_HINT, "the pool is empty");
        return NULL;
    }
    g_auto(WfTrained) trained = wf_trained_new(txn, teaching);
    g_autofree WfDescriptor *pictures = g_new0(WfDescriptor, ids->len);
    g_autofree WfSide *taught = g_new(WfSide, ids->len);
    for (guint i = 0; i < ids->len; i++) {
        wf_picture_descriptor(txn, &g_array_index(ids, WfId, i), &pictures[i]);
        taught[i] = taught_as(&trained, &g_array_index(ids, WfId, i));
    }
    double threshold = trained.readiness == WF_READY ? teaching->strictness / 100.0 : INFINITY;
    WfViewed viewed = {trained.model, threshold, pictures, taught, ids->len};
    g_autoptr(GArray) places = wf_view(&viewed, method, neighbours);

    g_autoptr(WfConceptView) view = view_new(txn, &trained);
    for (guint i = 0; i < places->len; i++) {
        WfShown shown = g_array_index(places, WfShown, i);
        add_picture(view, txn, &trained, &g_array_index(ids, WfId, shown.picture), shown, 0);
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&view) : NULL;
}

static int more_alike_first(const void *a, const void *b)
{
    return wf_order_falling(((const WfViewPicture *)a)->likeness,
                            ((const WfViewPicture *)b)->likeness);
}

static int better_score_first(const void *a, const void *b)
{
    return wf_order_falling(((const WfViewPicture *)a)->score, ((const WfViewPicture *)b)->score);
}

WfConceptView *wf_concept_rank(WfMailbox *mailbox, const char *name, const char *like,
                               GError **error)
{
    WfDescriptor sought = {{0}};
    if (like && !wf_choice_describe_file(like, &sought, error))
        return NULL;
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_ensure(txn, name, error) : NULL;
    if (!teaching ||
        (like && !wf_choice_describe_stored(txn, teaching->name, like, &sought, error)))
        return NULL;
    g_auto(WfTrained) trained = wf_trained_new(txn, teaching);
    g_autoptr(WfConceptView) view = view_new(txn, &trained);
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    for (guint i = 0; i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        WfDescriptor picture;
        if (wf_picture_descriptor(txn, id, &picture))
            add_picture(view, txn, &trained, id,
                        (WfShown){.score = wf_concept_score(trained.model, &picture)},
                        like ? wf_metric_likeness(&trained.model->metric, &sought, &picture) : 0);
    }
    g_array_sort(view->pictures, like ? more_alike_first : better_score_first);
    return wf_txn_check(txn, error) ? g_steal_pointer(&view) : NULL;
}
