#include "learner/document-report.h"
#include "learner/message.h"
#include "tools/commands.h"
#include "tools/input.h"
#include "tools/output.h"

static void print_json(const char *path, const WfDigest *digest, const char *id)
{
    json_t *attachments = json_array();
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        json_array_append_new(attachments,
                              json_pack("{ssss}", "name", part->name, "type", part->type));
    }
    json_t *documents = json_array();
    for (guint i = 0; i < digest->documents->len; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        json_array_append_new(documents, json_pack("{ss ss ss}", "name", part->name, "kind",
                                                   wf_document_kind_names[part->kind], "outcome",
                                                   wf_document_outcome_names[part->outcome]));
    }
    wf_print_json(json_pack("{so ss ss sI ss ss so ss so ss so so so ss so sb so}", "file",
                            wf_json_text(path), "id", id, "message_id", digest->message_id,
                            "arrived", (json_int_t)digest->arrived, "subject", digest->subject,
                            "from", digest->from, "recipients", wf_json_texts(digest->recipients),
                            "list", digest->list, "references", wf_json_texts(digest->references),
                            "text", digest->text, "link_hosts", wf_json_texts(digest->link_hosts),
                            "attachments", attachments, "headers", wf_json_texts(digest->headers),
                            "author", digest->author, "aliases", wf_json_texts(digest->aliases),
                            "automatic", wf_digest_is_automatic(digest), "documents", documents));
}

static void print_field(const char *name, const char *value)
{
    if (*value)
        wf_say("%-12s%s", name, value);
}

static void print_text(const char *path, const WfDigest *digest, const char *id)
{
    g_autofree char *arrived = wf_time_text(digest->arrived);
    g_autofree char *recipients = g_strjoinv(", ", digest->recipients);
    g_autofree char *links = g_strjoinv(", ", digest->link_hosts);
    g_autofree char *aliases = g_strjoinv(", ", digest->aliases);
    print_field("File:", path);
    print_field("Id:", id);
    print_field("Arrived:", arrived);
    print_field("From:", digest->from);
    print_field("Author:", digest->author);
    print_field("To:", recipients);
    print_field("Bcc to:", aliases);
    print_field("List:", digest->list);
    print_field("Subject:", digest->subject);
    print_field("Links to:", links);
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        wf_say("Attachment: %s (%s)", *part->name ? part->name : "no name", part->type);
    }
    for (guint i = 0; i < digest->documents->len; i++) {
        g_autofree char *report =
            wf_document_part_describe(&g_array_index(digest->documents, WfDocumentPart, i));
        print_field("Document:", report);
    }
    for (char **header = digest->headers; *header; header++)
        print_field("Header:", *header);
    wf_say("%s", "");
    g_auto(GStrv) lines = g_strsplit(digest->text, "\n", -1);
    for (char **line = lines; *line; line++)
        wf_say("  %s", *line);
}

static gboolean run(WfCall *call, GError **error)
{
    if (!wf_mail_isolate(error))
        return FALSE;
    for (char **path = wf_input_paths(call->args); *path; path++) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(WfDigest) digest = wf_input_digest(*path, &problem);
        g_autofree char *id = digest ? wf_id_to_hex(&digest->id) : NULL;
        if (digest)
            (call->json ? print_json : print_text)(*path, digest, id);
        else
            wf_input_complain(call, *path, problem);
        if (digest && !call->json && path[1])
            wf_say("%s", "");
    }
    return TRUE;
}

const WfCommand wf_command_inspect = {
    .name = "inspect",
    .arguments = "[FILE...]",
    .summary = "Show what whyfolder reads in messages",
    .details = "With no FILE it reads standard input. It needs no store.",
    .example = "whyfolder inspect message.eml",
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .run = run,
};
