#include "learner/compose.h"

#include "learner/mail/gmime.h"

#include <string.h>

/* RFC 2606 reserves this top-level domain, so a reply can reach nobody. */
#define DOMAIN "whyfolder.invalid"

static void add_text(GMimeMultipart *alternatives, const char *subtype, const char *text)
{
    GMimeTextPart *part = g_mime_text_part_new_with_subtype(subtype);
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_buffer(text, strlen(text));
    GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(GMIME_PART(part), content);
    g_mime_text_part_set_charset(part, "utf-8");
    g_mime_part_set_content_encoding(GMIME_PART(part), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    g_mime_multipart_add(alternatives, GMIME_OBJECT(part));
    g_object_unref(content);
    g_object_unref(part);
}

GBytes *wf_compose(const WfComposition *composition)
{
    GMimeMessage *message = g_mime_message_new(TRUE);
    g_autoptr(GMimeObject) object = GMIME_OBJECT(message);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *id = g_strconcat(unique, "@" DOMAIN, NULL);
    g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_FROM, "whyfolder", "no-reply@" DOMAIN);
    if (strchr(composition->to, '@'))
        g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_TO, NULL, composition->to);
    g_mime_message_set_subject(message, composition->subject, "utf-8");
    g_mime_message_set_date(message, now);
    g_mime_message_set_message_id(message, id);
    g_mime_object_set_header(object, "Auto-Submitted", "auto-generated", NULL);

    g_autoptr(GMimeObject) body = GMIME_OBJECT(g_mime_multipart_new_with_subtype("alternative"));
    add_text(GMIME_MULTIPART(body), "plain", composition->text);
    add_text(GMIME_MULTIPART(body), "html", composition->html);
    g_mime_message_set_mime_part(message, body);
    char *bytes = g_mime_object_to_string(object, NULL);
    return g_bytes_new_take(bytes, strlen(bytes));
}
