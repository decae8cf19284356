#include "learner/dump.h"

#include "learner/base/fold.h"
#include "learner/core/change.h"
#include "learner/core/user-rules.h"
#include "learner/error.h"
#include "learner/image/models.h"
#include "learner/ops/dump/section.h"
#include "learner/store/journal.h"

#include <errno.h>

#define DUMP_FORMAT 2

/* A line may name what an earlier section gave. */
static const WfSection *const sections[] = {
    &wf_section_option,  &wf_section_folder,      &wf_section_group,
    &wf_section_keyword, &wf_section_rule,        &wf_section_forgotten,
    &wf_section_message, &wf_section_fingerprint, &wf_section_correspondent,
    &wf_section_lifted,  &wf_section_picture,     &wf_section_removed_picture,
    &wf_section_concept,
};

/* Takes `fields`. */
static void write_line(FILE *out, const char *type, json_t *fields)
{
    g_autoptr(json_t) line = json_pack("{ss}", "type", type);
    json_object_update_new(line, fields);
    json_dumpf(line, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', out);
}

gboolean wf_dump(WfMailbox *mailbox, FILE *out, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return FALSE;
    write_line(out, "whyfolder", json_pack("{si}", "format", DUMP_FORMAT));
    for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, sections[i]->table);
        WfSlice key;
        WfSlice value;
        while (!ferror(out) && wf_cursor_next(cursor, &key, &value)) {
            json_t *fields = sections[i]->dump(snapshot, key, value);
            if (fields)
                write_line(out, sections[i]->type, fields);
        }
    }
    /* Without its last line, a dump is known to be incomplete. */
    if (!wf_txn_check(snapshot->txn, error))
        return FALSE;
    write_line(out, "end", json_object());
    return (fflush(out) == 0 && !ferror(out)) ||
           wf_fail_errno(error, errno, "cannot write the dump");
}

typedef struct {
    WfSnapshot *snapshot;
    gboolean begun, ended;
} Restoring;

static gboolean restore_opening(json_t *line, const char *type, GError **error)
{
    int format = 0;
    if (!g_str_equal(type, "whyfolder") || !wf_dump_unpack(line, NULL, "{si}", "format", &format))
        return wf_fail(error, WF_ERROR_DATA, "this is not how a dump of whyfolder's starts");
    if (format > DUMP_FORMAT)
        return wf_fail(error, WF_ERROR_DATA,
                       "the dump is from a newer whyfolder (format %d; this one reads up to %d)",
                       format, DUMP_FORMAT);
    return TRUE;
}

static gboolean restore_line(Restoring *restoring, const char *text, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) line = json_loads(text, 0, &problem);
    const char *type;
    if (!line)
        return wf_fail(error, WF_ERROR_DATA, "not a line of a dump: %s", problem.text);
    if (!wf_dump_unpack(line, error, "{ss}", "type", &type))
        return FALSE;
    if (restoring->ended)
        return wf_fail(error, WF_ERROR_DATA, "there is more after the dump's end");
    if (!restoring->begun) {
        restoring->begun = TRUE;
        return restore_opening(line, type, error);
    }
    restoring->ended = g_str_equal(type, "end");
    for (guint i = 0; i < G_N_ELEMENTS(sections); i++)
        if (g_str_equal(type, sections[i]->type))
            return sections[i]->restore(restoring->snapshot, line, error);
    return restoring->ended || wf_fail(error, WF_ERROR_DATA, "\"%s\" is no type of line", type);
}

static gboolean restore_lines(WfSnapshot *snapshot, FILE *in, const char *name, GError **error)
{
    Restoring restoring = {.snapshot = snapshot};
    g_autofree char *buffer = NULL;
    size_t size = 0;
    for (guint number = 1; getline(&buffer, &size, in) >= 0; number++) {
        char *text = buffer;
        if (number == 1 && g_str_has_prefix(text, WF_BYTE_ORDER_MARK))
            text += strlen(WF_BYTE_ORDER_MARK);
        g_autoptr(GError) problem = NULL;
        if (*g_strstrip(text) && !restore_line(&restoring, text, &problem))
            return wf_fail(error, WF_ERROR_DATA, "%s, line %u: %s", name, number, problem->message);
    }
    if (ferror(in))
        return wf_fail_errno(error, errno, "cannot read %s", name);
    return restoring.ended ||
           wf_fail(error, WF_ERROR_DATA, "%s %s", name,
                   restoring.begun ? "is cut short: its last line is missing" : "is empty");
}

static gboolean empty_out(WfSnapshot *snapshot, GError **error)
{
    for (int table = 1; table < G_MAXINT8; table++)
        if (wf_table_is_derived(table) || (wf_table_is_given(table) && table != WF_TABLE_FORGOTTEN))
            wf_txn_clear(snapshot->txn, table);
    wf_txn_clear(snapshot->txn, WF_TABLE_COPIES);
    wf_txn_clear(snapshot->txn, WF_TABLE_SENT_COPIES);
    wf_txn_clear(snapshot->txn, WF_TABLE_MESSAGE_IDS);
    wf_txn_clear(snapshot->txn, WF_TABLE_SHEETS);
    wf_journal_clear(snapshot->txn);
    return wf_snapshot_reload(snapshot, error);
}

gboolean wf_restore(WfMailbox *mailbox, FILE *in, const char *name, WfProgressFunc progress,
                    guint *messages, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot || !empty_out(snapshot, error) || !restore_lines(snapshot, in, name, error))
        return FALSE;
    wf_models_catch_up(snapshot->txn, NULL);
    wf_folders_save(snapshot->folders, snapshot->txn);
    if (!wf_snapshot_reload(snapshot, error))
        return FALSE;
    g_autoptr(GError) problem = NULL;
    if (!wf_user_rules_reload(snapshot, &problem))
        return wf_fail(error, WF_ERROR_DATA, "%s: %s", name, problem->message);

    *messages = wf_txn_count(snapshot->txn, WF_TABLE_EXAMPLES);
    snapshot->replay = WF_REPLAY_ALWAYS;
    snapshot->progress = progress;
    return wf_change_commit_unrecorded(snapshot, error);
}
