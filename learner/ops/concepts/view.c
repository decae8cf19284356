#include "learner/concept-view.h"

#include "learner/concept/view.h"
#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/ops/concepts/trained.h"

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

static WfConceptView *view_new(const WfTrained *trained)
{
    WfConceptView *view = g_new(WfConceptView, 1);
    *view = (WfConceptView){g_strdup(trained->teaching->name),
                            wf_tags_count(trained->examples, WF_SIDE_YES),
                            wf_tags_count(trained->examples, WF_SIDE_NO),
                            g_array_new(FALSE, FALSE, sizeof(WfViewPicture))};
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
                        WfShown place)
{
    WfViewPicture shown = {
        .picture = wf_picture_get(txn, id),
        .score = place.score,
        .matches = view->yes && wf_teaching_matches(trained->teaching, place.score),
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
    if (ids->len == 0) {
        wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder concept pool add\" fills it",
                     "the pool is empty");
        return NULL;
    }
    g_auto(WfTrained) trained = wf_trained_new(txn, teaching);
    g_autofree WfDescriptor *pictures = g_new0(WfDescriptor, ids->len);
    g_autofree WfSide *taught = g_new(WfSide, ids->len);
    for (guint i = 0; i < ids->len; i++) {
        wf_picture_descriptor(txn, &g_array_index(ids, WfId, i), &pictures[i]);
        taught[i] = taught_as(&trained, &g_array_index(ids, WfId, i));
    }
    WfViewed viewed = {trained.model, teaching->strictness / 100.0, pictures, taught, ids->len};
    g_autoptr(GArray) places = wf_view(&viewed, method, neighbours);

    g_autoptr(WfConceptView) view = view_new(&trained);
    for (guint i = 0; i < places->len; i++) {
        WfShown shown = g_array_index(places, WfShown, i);
        add_picture(view, txn, &trained, &g_array_index(ids, WfId, shown.picture), shown);
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&view) : NULL;
}

static int better_picture_first(const void *a, const void *b)
{
    return wf_order_falling(((const WfViewPicture *)a)->score, ((const WfViewPicture *)b)->score);
}

WfConceptView *wf_concept_rank(WfMailbox *mailbox, const char *name, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_find(txn, name, error) : NULL;
    if (!teaching)
        return NULL;
    g_auto(WfTrained) trained = wf_trained_new(txn, teaching);
    g_autoptr(WfConceptView) view = view_new(&trained);
    if (!view->yes) {
        wf_fail(error, WF_ERROR_USAGE, "\"%s\" has no --yes example yet to rank by", view->name);
        return NULL;
    }
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    for (guint i = 0; i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        WfDescriptor picture;
        if (wf_picture_descriptor(txn, id, &picture))
            add_picture(view, txn, &trained, id,
                        (WfShown){.score = wf_concept_score(trained.model, &picture)});
    }
    g_array_sort(view->pictures, better_picture_first);
    return wf_txn_check(txn, error) ? g_steal_pointer(&view) : NULL;
}
