#include "learner/explain/documents.h"

#include "learner/document-report.h"
#include "learner/phrasing.h"

/* The sender chooses a document's name. */
#define NAME_SHOWN_MAX 40

/* What follows "the". A name such as smime.p7m or invite.ics would tell the reader nothing. */
static char *title_of(const WfDocumentPart *part)
{
    if (part->kind == WF_DOCUMENT_CALENDAR)
        return g_strdup("invitation");
    if (part->kind == WF_DOCUMENT_SIGNED)
        return g_strdup(part->outcome == WF_DOCUMENT_READ ? "signed content" : "S/MIME content");
    if (!*part->name)
        return g_strdup(part->kind == WF_DOCUMENT_PDF ? "attached PDF" : "Outlook attachment");
    g_autofree char *start =
        g_utf8_substring(part->name, 0, MIN(g_utf8_strlen(part->name, -1), NAME_SHOWN_MAX));
    return g_strdup_printf("attachment \"%s%s\"", start,
                           g_str_equal(start, part->name) ? "" : "...");
}

char *wf_document_whereabouts(const WfDocumentPart *part)
{
    g_autofree char *title = part ? title_of(part) : NULL;
    return title ? g_strconcat(" in the ", title, NULL) : g_strdup("");
}

static void add_clause(GPtrArray *clauses, const GPtrArray *words, const GPtrArray *documents,
                       const WfDocumentPart *part)
{
    g_autoptr(GPtrArray) there = g_ptr_array_new();
    for (guint i = 0; i < words->len; i++)
        if (documents->pdata[i] == part)
            g_ptr_array_add(there, words->pdata[i]);
    g_autofree char *list = wf_join_with_and(there);
    g_autofree char *where = wf_document_whereabouts(part);
    g_ptr_array_add(clauses, g_strconcat("mentions ", list, where, NULL));
}

void wf_add_mentions(GPtrArray *clauses, const GPtrArray *words, const GPtrArray *documents)
{
    for (guint i = 0; i < words->len; i++) {
        guint first = 0;
        while (documents->pdata[first] != documents->pdata[i])
            first++;
        if (first == i)
            add_clause(clauses, words, documents, documents->pdata[i]);
    }
}

static const char *cause_of(WfDocumentOutcome outcome)
{
    switch (outcome) {
    case WF_DOCUMENT_ENCRYPTED:
        return "it is encrypted";
    case WF_DOCUMENT_DAMAGED:
        return "it is damaged";
    case WF_DOCUMENT_TOO_MANY:
        return "the message has too many documents";
    case WF_DOCUMENT_NO_DECODER:
        return "no working decoder for it is installed";
    default:
        return "the decoder failed or ran out of time";
    }
}

char *wf_document_part_describe(const WfDocumentPart *part)
{
    g_autofree char *title = title_of(part);
    if (part->outcome != WF_DOCUMENT_READ)
        return g_strdup_printf("The %s could not be read, because %s.", title,
                               cause_of(part->outcome));
    return g_strdup_printf("The %s was read%s.", title,
                           part->end > part->start ? "" : ", and adds no text");
}

char *wf_documents_omission(const WfDigest *digest)
{
    g_autofree char *first = NULL;
    guint others = 0;
    for (guint i = 0; i < digest->documents->len; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        if (part->outcome != WF_DOCUMENT_READ && first)
            others++;
        else if (part->outcome != WF_DOCUMENT_READ)
            first = wf_document_part_describe(part);
    }
    if (others == 0)
        return g_steal_pointer(&first);
    return g_strdup_printf("%s Nor could %u other document%s.", first, others, wf_plural(others));
}
