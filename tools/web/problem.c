#include "tools/web/problem.h"

#include "tools/output.h"

char *wf_sentence_new(const char *message)
{
    char *sentence = g_strconcat(message, g_str_has_suffix(message, "?") ? "" : ".", NULL);
    /* Only our own opening words get a capital, since a message may also start with a name that the
     * user typed. */
    if (g_regex_match_simple(
            "^(a|an|in|the|there|that|no|nothing|cannot|choose|type|tick|mail|this|your) ", message,
            0, 0))
        *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

void wf_request_blame(WfRequest *request, const char *form, const char *field, const char *problem)
{
    wf_request_keep_typed(request, form);
    g_autofree char *sentence = wf_sentence_new(problem);
    json_object_set_new(wf_request_fields(request, "wrong", form), field, wf_json_text(sentence));
    request->reply.status = WF_HTTP_WRONG_FORM;
}

gboolean wf_request_refuse(WfRequest *request, WfHttpStatus status, const char *title,
                           const char *text)
{
    request->reply.status = status;
    wf_request_set(request, "title", wf_json_text(title));
    wf_request_set(request, "text", wf_json_text(text));
    return wf_request_render(request, "problem");
}

gboolean wf_request_fail(WfRequest *request, const GError *error)
{
    g_autofree char *sentence = wf_sentence_new(error->message);
    int kind = error->domain == WF_ERROR ? error->code : WF_ERROR_IO;
    if (kind == WF_ERROR_USAGE || kind == WF_ERROR_NO_INPUT)
        return wf_request_refuse(request, WF_HTTP_NOT_FOUND, "That is not here", sentence);
    if (kind == WF_ERROR_NO_USER)
        return wf_request_refuse(request, WF_HTTP_NOT_FOUND, "Nothing has been learned yet",
                                 "whyfolder must first learn from your mail.");

    /* The details name the server's files, which are for its administrator alone. */
    g_autofree char *details = wf_error_text(error);
    wf_warn("%s: %s", request->visitor.mailbox, details);
    wf_request_set(request, "details", wf_json_text(request->site->owner ? details : NULL));
    if (kind == WF_ERROR_BUSY) {
        wf_request_set(request, "again", json_true());
        return wf_request_refuse(
            request, WF_HTTP_BUSY, "whyfolder is busy",
            "It is working on your mail or waiting for your mail server, so nothing was changed. "
            "Try again in a moment.");
    }
    return wf_request_refuse(request, WF_HTTP_BROKEN,
                             kind == WF_ERROR_DAMAGED
                                 ? "What whyfolder has learned is damaged"
                                 : "whyfolder cannot use its store or your mailbox",
                             "Your mail itself is safe, and new mail is still delivered.");
}
