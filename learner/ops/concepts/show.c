#include "learner/ops/concepts/show.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/ops/concepts/trained.h"

static WfSide taught_as(const WfTrained *trained, const WfId *picture)
{
    guint i = wf_tags_find(trained->examples, picture);
    return i < trained->examples->len ? g_array_index(trained->examples, WfTag, i).side
                                      : WF_SIDE_UNKNOWN;
}

static void clear_exhibit(void *exhibit)
{
    wf_pool_picture_free(((WfExhibit *)exhibit)->picture);
}

static WfShow *show_new(const WfTrained *trained)
{
    WfShow *show = g_new(WfShow, 1);
    *show = (WfShow){
        g_strdup(trained->teaching->name), wf_tags_count(trained->examples, WF_SIDE_YES),
        wf_tags_count(trained->examples, WF_SIDE_NO), g_array_new(FALSE, FALSE, sizeof(WfExhibit))};
    g_array_set_clear_func(show->exhibits, clear_exhibit);
    return show;
}

void wf_show_free(WfShow *show)
{
    g_free(show->name);
    g_array_unref(show->exhibits);
    g_free(show);
}

static void add_exhibit(WfShow *show, WfTxn *txn, const WfTrained *trained, const WfId *id,
                        WfShown shown)
{
    WfExhibit exhibit = {
        .picture = wf_picture_get(txn, id),
        .score = shown.score,
        .matches = show->yes && wf_teaching_matches(trained->teaching, shown.score),
        .taught = taught_as(trained, id),
        .side = shown.side,
        .row = shown.row,
        .column = shown.column,
        .neighbour = shown.neighbour,
    };
    if (exhibit.picture)
        g_array_append_val(show->exhibits, exhibit);
}

WfShow *wf_concept_overview(WfMailbox *mailbox, const char *name, WfViewMethod method,
                            gboolean neighbours, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_ensure(txn, name, error) : NULL;
    if (!teaching)
        return NULL;
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    if (ids->len == 0) {
        wf_fail(error, WF_ERROR_USAGE,
                "the pool is empty; \"whyfolder concept pool add\" fills it");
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
    g_autoptr(GArray) view = wf_view(&viewed, method, neighbours);

    g_autoptr(WfShow) show = show_new(&trained);
    for (guint i = 0; i < view->len; i++) {
        WfShown shown = g_array_index(view, WfShown, i);
        add_exhibit(show, txn, &trained, &g_array_index(ids, WfId, shown.picture), shown);
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&show) : NULL;
}

static int better_exhibit_first(const void *a, const void *b)
{
    return wf_order_falling(((const WfExhibit *)a)->score, ((const WfExhibit *)b)->score);
}

WfShow *wf_concept_rank(WfMailbox *mailbox, const char *name, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_find(txn, name, error) : NULL;
    if (!teaching)
        return NULL;
    g_auto(WfTrained) trained = wf_trained_new(txn, teaching);
    g_autoptr(WfShow) show = show_new(&trained);
    if (!show->yes) {
        wf_fail(error, WF_ERROR_USAGE, "\"%s\" has no --yes example yet to rank by", show->name);
        return NULL;
    }
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    for (guint i = 0; i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        WfDescriptor picture;
        if (wf_picture_descriptor(txn, id, &picture))
            add_exhibit(show, txn, &trained, id,
                        (WfShown){.score = wf_concept_score(trained.model, &picture)});
    }
    g_array_sort(show->exhibits, better_exhibit_first);
    return wf_txn_check(txn, error) ? g_steal_pointer(&show) : NULL;
}
