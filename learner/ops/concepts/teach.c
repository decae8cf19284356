#include "learner/concept-teach.h"

#include "learner/error.h"
#include "learner/ops/concepts/choose.h"
#include "learner/ops/concepts/edit.h"
#include "learner/ops/concepts/pool-import.h"
#include "learner/phrasing.h"

/* The entries of a change that are files to read, in order. */
static GStrv paths_of(const WfConceptChange *change)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (WfSide side = WF_SIDE_YES; side <= WF_SIDE_UNKNOWN; side++)
        for (char **entry = change->pictures[side]; entry && *entry; entry++)
            if (wf_choice_is_file(*entry))
                g_strv_builder_add(paths, *entry);
    return g_strv_builder_end(paths);
}

/* Returns the ids of the pictures in one path. A message with several pictures is refused, because
 * they are seldom all of one kind: a receipt often comes with the shop's logo, for example. */
static GArray *pictures_in(const WfPoolImport *import, WfTxn *txn, guint argument, const char *path,
                           GError **error)
{
    g_autoptr(GArray) ids = wf_pool_import_ids(import, txn, argument);
    if (ids->len <= 1 || g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&ids);
    wf_fail(error, WF_ERROR_USAGE,
            "%s holds %u pictures; add it to the pool, and choose among them by number or id", path,
            ids->len);
    return NULL;
}

static gboolean add_tags(GArray *tags, const GArray *ids, WfSide side, const char *entry,
                         GError **error)
{
    for (guint i = 0; i < ids->len; i++) {
        WfTag tag = {g_array_index(ids, WfId, i), side, 0};
        guint earlier = wf_tags_find(tags, &tag.picture);
        if (earlier == tags->len)
            g_array_append_val(tags, tag);
        else if (g_array_index(tags, WfTag, earlier).side != side)
            return wf_fail(error, WF_ERROR_USAGE, "the same picture is given on two sides: %s",
                           entry);
        if (tags->len > WF_EXAMPLES_MAX)
            return wf_fail(error, WF_ERROR_USAGE, "a concept takes at most %d examples",
                           WF_EXAMPLES_MAX);
    }
    return TRUE;
}

static GArray *find_tags(WfTxn *txn, const char *name, const WfConceptChange *change,
                         const WfPoolImport *import, char **paths, GError **error)
{
    g_autoptr(GArray) tags = g_array_new(FALSE, FALSE, sizeof(WfTag));
    guint argument = 0;
    for (WfSide side = WF_SIDE_YES; side <= WF_SIDE_UNKNOWN; side++) {
        for (char **entry = change->pictures[side]; entry && *entry; entry++) {
            g_autoptr(GArray) ids = g_strcmp0(*entry, paths[argument]) == 0
                                        ? pictures_in(import, txn, argument++, *entry, error)
                                        : wf_choice_ids(txn, name, *entry, error);
            if (!ids || !add_tags(tags, ids, side, *entry, error))
                return NULL;
        }
    }
    return g_steal_pointer(&tags);
}

/* Appends, as one step, the tags that say something new. Returns how many did. */
static guint take_step(WfTeaching *teaching, const GArray *tags)
{
    guint before = teaching->tags->len;
    guint step = wf_teaching_steps(teaching) + 1;
    g_autoptr(GArray) examples = wf_teaching_examples(teaching, G_MAXUINT);
    for (guint i = 0; i < tags->len; i++) {
        WfTag tag = g_array_index(tags, WfTag, i);
        guint known = wf_tags_find(examples, &tag.picture);
        WfSide was =
            known < examples->len ? g_array_index(examples, WfTag, known).side : WF_SIDE_UNKNOWN;
        tag.step = step;
        if (tag.side != was)
            g_array_append_val(teaching->tags, tag);
    }
    return teaching->tags->len - before;
}

static gboolean apply_settings(WfTeaching *teaching, const WfConceptChange *change, GError **error)
{
    if (change->scorer && !wf_scorer_from_name(change->scorer, &teaching->scorer, error))
        return FALSE;
    if (!change->strictness)
        return TRUE;
    gint64 strictness = 0;
    g_ascii_string_to_signed(change->strictness, 10, 0, G_MAXINT, &strictness, NULL);
    teaching->strictness = strictness;
    return wf_strictness_check(strictness, error);
}

static char *describe(const WfConceptChange *change, const char *name, guint changed)
{
    if (changed > 0)
        return g_strdup_printf("concept teach %s: %u picture%s", name, changed, wf_plural(changed));
    if (change->strictness)
        return g_strdup_printf("concept strictness %s %s", name, change->strictness);
    return g_strdup_printf("concept teach %s", name);
}

typedef struct {
    WfConceptEdit edit;
    const WfConceptChange *change;
    const WfPoolImport *import; /* of `paths` */
    char **paths;
} TeachEdit;

static gboolean teach(WfConceptEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const TeachEdit *self = (TeachEdit *)edit;
    const WfConceptChange *change = self->change;
    WfTxn *txn = snapshot->txn;
    wf_pool_import_store(self->import, txn);
    gboolean has_pictures = change->pictures[WF_SIDE_YES] || change->pictures[WF_SIDE_NO];
    g_autoptr(WfTeaching) teaching = has_pictures ? wf_teaching_ensure(txn, edit->name, error)
                                                  : wf_teaching_find(txn, edit->name, error);
    if (!teaching || !apply_settings(teaching, change, error))
        return FALSE;
    g_autoptr(GArray) tags = find_tags(txn, edit->name, change, self->import, self->paths, error);
    if (!tags)
        return FALSE;
    if (has_pictures && tags->len == 0)
        return wf_fail(error, WF_ERROR_DATA, "there is no picture to learn from");

    edit->report->changed = take_step(teaching, tags);
    edit->edit.description = describe(change, edit->name, edit->report->changed);
    return wf_teaching_put(txn, teaching, error);
}

gboolean wf_concept_teach(WfMailbox *mailbox, const char *name, const WfConceptChange *change,
                          WfConceptReport *report, WfPreview *preview, GError **error)
{
    g_auto(GStrv) paths = paths_of(change);
    g_autoptr(WfPoolImport) import = wf_pool_import_new(mailbox, paths, NULL, &report->pool, error);
    TeachEdit self = {{.change = teach, .report = report}, change, import, paths};
    return import && wf_concept_edit_run(&self.edit, mailbox, name, preview, error);
}

typedef struct {
    WfConceptEdit edit;
    guint step;
} BackEdit;

static gboolean go_back(WfConceptEdit *edit, WfSnapshot *snapshot, GError **error)
{
    guint step = ((BackEdit *)edit)->step;
    g_autoptr(WfTeaching) teaching = wf_teaching_find(snapshot->txn, edit->name, error);
    if (!teaching)
        return FALSE;
    if (step < 1 || step > wf_teaching_steps(teaching))
        return wf_fail(error, WF_ERROR_USAGE, "\"%s\" has no step %u", teaching->name, step);
    while (wf_teaching_steps(teaching) > step)
        g_array_set_size(teaching->tags, teaching->tags->len - 1);
    edit->edit.description = g_strdup_printf("concept back %s %u", teaching->name, step);
    return wf_teaching_put(snapshot->txn, teaching, error);
}

gboolean wf_concept_go_back(WfMailbox *mailbox, const char *name, guint step,
                            WfConceptReport *report, WfPreview *preview, GError **error)
{
    BackEdit self = {{.change = go_back, .report = report}, step};
    return wf_concept_edit_run(&self.edit, mailbox, name, preview, error);
}
