#include "tools/input.h"

#include "learner/judge.h"
#include "learner/lookup.h"
#include "learner/message.h"
#include "learner/parallel.h"
#include "learner/source.h"
#include "tools/output.h"

#include <errno.h>
#include <unistd.h>

static gboolean is_stdin(const char *path)
{
    return g_str_equal(path, "-");
}

char **wf_input_paths(char **paths)
{
    static char dash[] = "-";
    static char *only_stdin[] = {dash, NULL};
    return *paths ? paths : only_stdin;
}

static GBytes *load(const char *path, gint64 *modified, GError **error)
{
    if (is_stdin(path) && isatty(STDIN_FILENO))
        wf_warn("reading a message from the terminal; Control-D ends it");
    g_autoptr(GBytes) bytes = wf_message_load(is_stdin(path) ? NULL : path, modified, error);
    if (!bytes || !wf_mbox_holds_several(bytes))
        return g_steal_pointer(&bytes);
    wf_fail_hint(error, WF_ERROR_DATA, "\"whyfolder import\" learns such a file",
                 "this is an mbox of several messages, not one");
    wf_input_blame(path, error);
    return NULL;
}

GBytes *wf_input_bytes(const char *path, GError **error)
{
    gint64 modified;
    return load(path, &modified, error);
}

void wf_input_blame(const char *path, GError **error)
{
    g_prefix_error(error, "%s: ", is_stdin(path) ? "standard input" : path);
}

/* With a mailbox, the message is read as that mailbox would read it at delivery. */
static WfDigest *read_digest(WfMailbox *mailbox, const char *path, GError **error)
{
    gint64 modified = 0;
    g_autoptr(GBytes) bytes = load(path, &modified, error);
    if (!bytes)
        return NULL;
    WfDigest *digest = mailbox ? wf_judge_digest(mailbox, bytes, error)
                               : wf_digest_read(bytes, WF_READ_TEXT, error);
    if (!digest)
        wf_input_blame(path, error);
    else if (digest->arrived == 0)
        digest->arrived = modified;
    return digest;
}

WfDigest *wf_input_digest(const char *path, GError **error)
{
    return read_digest(NULL, path, error);
}

/* A Message-ID may hold slashes, and be longer than any file's name. */
gboolean wf_input_names_no_file(const char *argument)
{
    return !is_stdin(argument) && access(argument, F_OK) != 0 &&
           (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG);
}

WfDigest *wf_input_kept(WfMailbox *mailbox, const char *argument, GError **error)
{
    g_autoptr(GError) failure = NULL;
    WfDigest *digest = wf_lookup(mailbox, argument, &failure);
    if (g_error_matches(failure, WF_ERROR, WF_ERROR_NO_INPUT))
        wf_fail(error, WF_ERROR_NO_INPUT,
                "%s: no such file, and no message with that id or Message-ID has been imported",
                argument);
    else if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return digest;
}

WfDigest *wf_input_message(WfMailbox *mailbox, const char *argument, GError **error)
{
    if (wf_input_names_no_file(argument))
        return wf_input_kept(mailbox, argument, error);
    /* Root often runs us in a directory where the service account cannot even look for a file. */
    gboolean cannot_tell = !is_stdin(argument) && access(argument, F_OK) != 0;
    WfDigest *kept = cannot_tell ? wf_lookup(mailbox, argument, NULL) : NULL;
    return kept ? kept : read_digest(mailbox, argument, error);
}

typedef struct {
    WfMailbox *mailbox;
    char **paths;
    GPtrArray *digests;
    GError **errors;
} Reading;

static void read_one(guint item, G_GNUC_UNUSED guint worker, void *data)
{
    Reading *reading = data;
    reading->digests->pdata[item] =
        wf_input_message(reading->mailbox, reading->paths[item], &reading->errors[item]);
}

GPtrArray *wf_input_messages(WfMailbox *mailbox, char **paths, GError **error)
{
    paths = wf_input_paths(paths);
    guint count = g_strv_length(paths);
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func((GDestroyNotify)wf_digest_free);
    g_autofree GError **errors = g_new0(GError *, count);
    g_ptr_array_set_size(digests, (int)count);
    wf_parallel_for(count, read_one, &(Reading){mailbox, paths, digests, errors});

    gboolean ok = TRUE;
    for (guint i = 0; i < count; i++) {
        if (ok && errors[i])
            g_propagate_error(error, g_error_copy(errors[i]));
        ok = ok && !errors[i];
        g_clear_error(&errors[i]);
    }
    return ok ? g_steal_pointer(&digests) : NULL;
}

void wf_input_complain(WfCall *call, const char *path, const GError *error)
{
    g_autofree char *text = wf_error_text(error);
    if (call->json)
        wf_print_json(
            json_pack("{so so}", "file", wf_json_text(path), "error", wf_json_text(text)));
    wf_call_complain(call, error);
}
