#include "learner/message.h"

#include "learner/error.h"
#include "learner/mail/body.h"
#include "learner/mail/file.h"
#include "learner/mail/head.h"
#include "learner/mail/html.h"
#include "learner/mail/isolate.h"
#include "learner/mail/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only this much of the text goes into a message's id. It is well short of WF_DIGEST_TEXT_MAX, so
 * that the same characters are hashed even if a server has wrapped the lines anew. */
enum {
    IDENTITY_TEXT_MAX = 4096
};

void wf_mail_init(void)
{
    wf_parse_init();
    wf_html_init();
}

/* White space and ">" are left out: folding, wrapping and mbox files change them on the way. */
static void hash_text(GChecksum *checksum, const char *text)
{
    guchar kept[IDENTITY_TEXT_MAX + 1];
    gssize length = 0;
    for (; *text && length < IDENTITY_TEXT_MAX; text++) {
        kept[length] = *text;
        length += (*text != ' ') & (*text != '\n') & (*text != '>');
    }
    kept[length] = '\0';
    g_checksum_update(checksum, kept, length + 1);
}

/* MD5 is GLib's fastest hash, and it is strong enough here. To pass for an earlier message, a
 * sender would need a second preimage and not merely a collision. */
static WfId identify(const WfDigest *digest, const WfFields *fields)
{
    g_autofree char *date = wf_fields_text(fields, WF_HEADER_DATE);
    g_autofree char *own_text =
        digest->documents->len > 0
            ? g_strndup(digest->text, g_array_index(digest->documents, WfDocumentPart, 0).start)
            : NULL;
    const char *texts[] = {digest->message_id, digest->from, date, digest->subject,
                           own_text ? own_text : digest->text};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        hash_text(checksum, texts[i]);
    WfId id;
    gsize length = sizeof id.bytes;
    g_checksum_get_digest(checksum, id.bytes, &length);
    return id;
}

/* The text comes first, since it declares the character set of headers that are not encoded. */
static WfDigest *read_fields(const WfFields *fields, WfReadFlags flags, WfReader *reader)
{
    WfDigest *digest = wf_digest_new();
    wf_body_read(fields, flags, reader, digest);
    wf_head_read(fields, reader, digest);
    g_clear_pointer(&reader->declared, g_free);
    return digest;
}

WfDigest *wf_digest_parse(GBytes *message, WfReadFlags flags, GError **error)
{
    WfByteRange bytes = wf_range_head(wf_range_of_bytes(message), WF_MESSAGE_MAX);
    g_auto(WfFields) fields = wf_fields_find(bytes);
    const char *problem = wf_file_problem(bytes);
    if (problem || !fields.is_mail) {
        wf_fail(error, WF_ERROR_DATA, "not a mail message: %s",
                problem ? problem : "it does not start with headers such as From and Subject");
        return NULL;
    }
    WfReader reader = {0};
    WfDigest *digest = read_fields(&fields, flags, &reader);
    g_autoptr(WfDigest) literal =
        reader.departed ? read_fields(&fields, WF_READ_NO_DOCUMENTS, &(WfReader){.literal = TRUE})
                        : NULL;
    digest->id = identify(literal ? literal : digest, &fields);
    return digest;
}

GBytes *wf_message_load(const char *path, gint64 *modified, GError **error)
{
    const char *name = path ? path : "standard input";
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY) : STDIN_FILENO;
    struct stat status;
    GByteArray *bytes = NULL;
    if (fd < 0 || fstat(fd, &status) < 0) {
        wf_fail_errno(error, errno, "cannot read %s", name);
    } else {
        bytes = wf_file_read(fd, name, status.st_size, WF_MESSAGE_MAX, error);
        if (modified)
            *modified = status.st_mtime;
    }
    if (path && fd >= 0)
        close(fd);
    return bytes ? g_byte_array_free_to_bytes(bytes) : NULL;
}
