#include "learner/method/bayes-constraints.h"

#include "learner/method/bayes-method.h"
#include "learner/method/bayes-solve.h"

#include <math.h>

typedef struct {
    WfModel *model;
    const GArray *wishes;
    GHashTable *keys; /* of the wishes */
    guint count;      /* of the folders that take part, as wf_bayes_count_folders() has it */

    GArray *folders; /* the ids of those that have examples or a wish */
    guint *places;   /* among them, by id */
    double *rivals;  /* by id: the highest P(folder | word) of any word that is no keyword */
} Task;

static const WfWish *wish_at(const Task *task, guint place)
{
    return &g_array_index(task->wishes, WfWish, place);
}

static void choose_folders(Task *task, guint32 limit)
{
    g_autofree gboolean *wished = g_new0(gboolean, limit);
    for (guint i = 0; i < task->wishes->len; i++)
        wished[wish_at(task, i)->folder] = TRUE;
    for (guint32 id = 0; id < limit; id++) {
        task->places[id] = task->folders->len;
        if (wished[id] || wf_model_folder(task->model, id).examples > 0)
            g_array_append_val(task->folders, id);
    }
}

/* Figure A4 requires a keyword to beat the ten most predictive words. We do not let those words'
 * rates vary, so it is enough to beat the best of them. */
static void find_rivals(Task *task, guint32 limit)
{
    WfModel *model = task->model;
    wf_weights_save(model->weights, model->txn);
    g_autoptr(WfCursor) cursor = wf_cursor_new(model->txn, WF_TABLE_FEATURES);
    WfRow row = {0};
    while (wf_row_next(model->txn, cursor, &row)) {
        if (wf_feature_kind(row.key) != WF_FEATURE_WORD ||
            g_hash_table_contains(task->keys, &row.key))
            continue;
        for (guint i = 0; i < row.count && row.cells[i].folder < limit; i++) {
            guint32 id = row.cells[i].folder;
            double predictiveness = wf_bayes_predictiveness(wf_bayes_folder(model, id, task->count),
                                                            wf_bayes_having(&row, id));
            task->rivals[id] = fmax(task->rivals[id], predictiveness);
        }
    }
}

static double firmed(const WfWish *wish, double bound)
{
    return bound + wish->firmness * (1 - bound);
}

static GArray *constraints_on(const Task *task, guint64 key)
{
    GArray *constraints = g_array_new(FALSE, FALSE, sizeof(WfConstraint));
    guint type_2 = 0;
    for (guint i = 0; i < task->wishes->len; i++) {
        const WfWish *wish = wish_at(task, i);
        if (wish->key != key)
            continue;
        guint place = task->places[wish->folder];
        WfConstraint rate = {WF_CONSTRAINT_COMMONER, place, firmed(wish, wish->delta), FALSE};
        WfConstraint rank = {WF_CONSTRAINT_PREDICTIVE, place,
                             firmed(wish, task->rivals[wish->folder] + wish->theta), FALSE};
        g_array_insert_val(constraints, type_2++, rate);
        if (wish->rivalled)
            g_array_append_val(constraints, rank);
    }
    return constraints;
}

static void solve_key(const Task *task, guint64 key)
{
    WfModel *model = task->model;
    const WfRow *row = wf_weights_row(model->weights, model->txn, key);
    guint count = task->folders->len;
    g_autofree WfBayesEvidence *evidence = g_new(WfBayesEvidence, count);
    g_autofree WfCorrection *corrections = g_new(WfCorrection, count);
    for (guint k = 0; k < count; k++) {
        guint32 id = g_array_index(task->folders, guint32, k);
        WfBayesFolder folder = wf_bayes_folder(model, id, task->count);
        WfBayesCount having = wf_bayes_having(row, id);
        evidence[k] = (WfBayesEvidence){wf_bayes_mass(folder), wf_bayes_hits(folder, having)};
        corrections[k] = (WfCorrection){id, WF_UNMET_NONE, -wf_bayes_weight(folder, having)};
    }

    g_autoptr(GArray) constraints = constraints_on(task, key);
    g_autofree double *rates = g_new(double, count);
    wf_bayes_solve(evidence, count, (WfConstraint *)constraints->data, constraints->len, rates);
    for (guint k = 0; k < count; k++)
        corrections[k].change += wf_bayes_solved_weight(evidence, count, rates, k);
    for (guint i = constraints->len; i-- > 0;) {
        const WfConstraint *constraint = &g_array_index(constraints, WfConstraint, i);
        if (!constraint->held)
            corrections[constraint->folder].unmet =
                constraint->kind == WF_CONSTRAINT_PREDICTIVE ? WF_UNMET_TYPE_3 : WF_UNMET_TYPE_2;
    }
    wf_txn_put(model->txn, WF_TABLE_CORRECTIONS, WF_SLICE(key),
               (WfSlice){corrections, count * sizeof *corrections});
}

void wf_bayes_constrain(WfModel *model, const GArray *wishes, guint32 limit)
{
    wf_txn_clear(model->txn, WF_TABLE_CORRECTIONS);
    if (wishes->len == 0)
        return;

    g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) folders = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint *places = g_new(guint, limit);
    g_autofree double *rivals = g_new0(double, limit);
    Task task = {model, wishes, keys, wf_bayes_count_folders(model), folders, places, rivals};
    for (guint i = 0; i < wishes->len; i++)
        g_hash_table_add(keys, &g_array_index(wishes, WfWish, i).key);
    choose_folders(&task, limit);
    /* The solver needs two folders. A single folder is therefore compared with an imaginary one
     * that has no mail. */
    if (folders->len == 1)
        g_array_append_val(folders, (guint32){WF_NO_FOLDER});
    find_rivals(&task, limit);

    GHashTableIter each;
    void *key;
    g_hash_table_iter_init(&each, keys);
    while (g_hash_table_iter_next(&each, &key, NULL))
        solve_key(&task, *(guint64 *)key);
}

GArray *wf_bayes_corrections(WfTxn *txn, guint64 key)
{
    GArray *corrections = g_array_new(FALSE, FALSE, sizeof(WfCorrection));
    WfSlice value;
    if (wf_txn_get(txn, WF_TABLE_CORRECTIONS, WF_SLICE(key), &value))
        g_array_append_vals(corrections, value.data, value.size / sizeof(WfCorrection));
    return corrections;
}
