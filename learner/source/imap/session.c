#include "learner/source/imap/session.h"

#include "learner/error.h"

/* How servers say "not now": the codes of RFC 5530, and the words of Gmail and Exchange. */
#define THROTTLED "(?i)^\\[(UNAVAILABLE|INUSE|LIMIT)\\]|throttl|too many|bandwidth|try again"

/* A refusal becomes part of our own sentence, so its full stop goes. So does the time that Dovecot
 * adds, which would make the same refusal look like a new one each time. */
#define ENDING "( \\([0-9. +]+ secs\\))?\\.?$"

void wf_imap_session_drop(WfImapSession *session)
{
    g_clear_pointer(&session->folder, g_free);
    if (!session->imap)
        return;
    /* Otherwise libetpan would say LOGOUT, and wait for the answer. */
    g_clear_pointer(&session->imap->imap_stream, mailstream_close);
    g_clear_pointer(&session->imap, mailimap_free);
}

gboolean wf_imap_can(const WfImapSession *session, const char *capability)
{
    return g_str_has_prefix(capability, "AUTH=")
               ? mailimap_has_authentication(session->imap, capability + strlen("AUTH="))
               : mailimap_has_extension(session->imap, capability);
}

struct mailimap_response_info *wf_imap_results(const WfImapSession *session)
{
    return session->imap->imap_response_info;
}

void *wf_imap_extension_data(const WfImapSession *session, int extension, int type)
{
    for (clistiter *cell = wf_clist_first(wf_imap_results(session)->rsp_extension_list); cell;
         cell = cell->next) {
        const struct mailimap_extension_data *data = cell->data;
        if (data->ext_extension->ext_id == extension && data->ext_type == type)
            return data->ext_data;
    }
    return NULL;
}

char *wf_imap_quote(const char *text)
{
    GString *quoted = g_string_new("\"");
    for (const char *at = text; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(quoted, '\\');
        /* No quoted string can hold a line's end, and it must not start a second command. */
        g_string_append_c(quoted, *at == '\r' || *at == '\n' ? '?' : *at);
    }
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

char *wf_imap_uid_set(const GArray *uids)
{
    GString *set = g_string_new(NULL);
    for (guint i = 0; i < uids->len; i++)
        g_string_append_printf(set, "%s%u", i ? "," : "", g_array_index(uids, guint32, i));
    return g_string_free(set, FALSE);
}

void wf_imap_send(WfImapSession *session, const void *bytes, gsize size)
{
    mailstream *stream = session->imap->imap_stream;
    if (mailstream_write(stream, bytes, size) >= 0 && mailstream_write(stream, "\r\n", 2) >= 0)
        mailstream_flush(stream);
}

void wf_imap_begin(WfImapSession *session, const char *line)
{
    mailimap_send_current_tag(session->imap);
    wf_imap_send(session, line, strlen(line));
}

gboolean wf_imap_await_turn(WfImapSession *session, gboolean *news)
{
    const char *line;
    while ((line = mailimap_read_line(session->imap)) && *line == '*')
        if (news)
            *news = TRUE;
    return line && *line == '+';
}

static gboolean refuse(WfImapSession *session, const char *code, GError **error)
{
    g_autofree char *whole = g_utf8_make_valid(session->imap->imap_response, -1);
    g_autoptr(GRegex) ending = g_regex_new(ENDING, 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(ending, whole, -1, 0, "", 0, NULL);
    g_autofree char *said = code ? g_strdup_printf("[%s] %s", code, text) : g_strdup(text);
    /* A wrong password may be answered with "try again", but doing so would lock the account. */
    gboolean throttled = g_strcmp0(code, "AUTHENTICATIONFAILED") != 0 &&
                         g_regex_match_simple(THROTTLED, said, G_REGEX_RAW, 0);
    return wf_fail(error, throttled ? WF_ERROR_BUSY : WF_ERROR_IO, "%s says: %s",
                   session->account->url->host, said);
}

gboolean wf_imap_finish(WfImapSession *session, gboolean line_is_read, GError **error)
{
    mailimap *imap = session->imap;
    struct mailimap_response *response = NULL;
    int result = MAILIMAP_ERROR_STREAM;
    if (!wf_imap_transport_is_broken(imap->imap_stream) &&
        (line_is_read || mailimap_read_line(imap)))
        result = mailimap_parse_response(imap, &response);

    if (result == MAILIMAP_NO_ERROR) {
        int state = response->rsp_resp_done->rsp_data.rsp_tagged->rsp_cond_state->rsp_type;
        mailimap_response_free(response);
        const char *code = wf_imap_results(session)->rsp_atom;
        /* The second only says that another client has removed some of the messages meanwhile. */
        return state == MAILIMAP_RESP_COND_STATE_OK || g_strcmp0(code, "EXPUNGEISSUED") == 0 ||
               refuse(session, code, error);
    }
    const char *host = session->account->url->host;
    if (wf_imap_transport_is_broken(imap->imap_stream))
        wf_fail(error, WF_ERROR_BUSY, "the connection to %s was lost", host);
    else if (result == MAILIMAP_ERROR_PROTOCOL && imap->imap_response)
        refuse(session, NULL, error);
    else
        wf_fail(error, WF_ERROR_IO, "cannot make sense of what %s answered", host);
    wf_imap_session_drop(session);
    return FALSE;
}

gboolean wf_imap_command(WfImapSession *session, GError **error, const char *format, ...)
{
    if (!session->imap)
        return wf_fail(error, WF_ERROR_BUSY, "the connection to %s was lost",
                       session->account->url->host);
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    wf_imap_begin(session, line);
    return wf_imap_finish(session, FALSE, error);
}

gboolean wf_imap_folder_command(WfImapSession *session, const char *verb, const char *folder,
                                const char *rest, GError **error)
{
    g_autofree char *quoted = wf_imap_quote(folder);
    return wf_imap_command(session, error, "%s %s%s%s", verb, quoted, *rest ? " " : "", rest);
}

static guint64 highest_modseq(const WfImapSession *session)
{
    const struct mailimap_condstore_resptextcode *code = wf_imap_extension_data(
        session, MAILIMAP_EXTENSION_CONDSTORE, MAILIMAP_CONDSTORE_TYPE_RESP_TEXT_CODE);
    return code && code->cs_type == MAILIMAP_CONDSTORE_RESPTEXTCODE_HIGHESTMODSEQ
               ? code->cs_data.cs_modseq_value
               : 0;
}

/* Selecting another folder leaves the last without expunging anything, which CLOSE would not. */
gboolean wf_imap_select(WfImapSession *session, const char *folder, gboolean writable,
                        GError **error)
{
    g_autofree char *name = g_strdup(folder);
    g_clear_pointer(&session->folder, g_free);
    if (!wf_imap_session_open(session, error))
        return FALSE;
    g_clear_pointer(&session->imap->imap_selection_info, mailimap_selection_info_free);
    const struct mailimap_selection_info *info = session->imap->imap_selection_info =
        mailimap_selection_info_new();
    gboolean condstore = wf_imap_can(session, "CONDSTORE");
    if (!wf_imap_folder_command(session, writable ? "SELECT" : "EXAMINE", name,
                                condstore ? "(CONDSTORE)" : "", error))
        return FALSE;
    if (writable && info->sel_perm == MAILIMAP_MAILBOX_READONLY)
        return wf_fail(error, WF_ERROR_IO, "%s lets you only read that folder",
                       session->account->url->host);
    session->folder = g_steal_pointer(&name);
    session->state.uidvalidity = info->sel_uidvalidity;
    session->state.uidnext = info->sel_uidnext;
    session->state.exists = info->sel_exists;
    session->state.modseq = condstore ? highest_modseq(session) : 0;
    return TRUE;
}
