#include "learner/mail/head.h"

#include "learner/base/compare.h"
#include "learner/mail/gmime.h"
#include "learner/mail/marks.h"
#include "learner/mail/visible.h"
#include "learner/stamp.h"

#include <string.h>

static char *lower_name(const char *text)
{
    g_autofree char *name = wf_visible_line(text, WF_NAME_MAX);
    if (g_str_is_ascii(name))
        return g_ascii_strdown(name, -1);
    g_autofree char *lower = g_utf8_strdown(name, -1);
    return wf_visible_line(lower, WF_NAME_MAX);
}

static void set_string(char **field, char *string)
{
    g_free(*field);
    *field = string;
}

static void set_strings(GStrv *field, GPtrArray *strings)
{
    g_strfreev(*field);
    g_ptr_array_add(strings, NULL);
    *field = (GStrv)g_ptr_array_free(strings, FALSE);
}

/* Adds a reference to each mailbox of the list and of its groups. */
static void collect_mailboxes(InternetAddressList *list, GPtrArray *mailboxes)
{
    for (int i = 0; i < internet_address_list_length(list); i++) {
        InternetAddress *address = internet_address_list_get_address(list, i);
        if (INTERNET_ADDRESS_IS_GROUP(address))
            collect_mailboxes(INTERNET_ADDRESS_GROUP(address)->members, mailboxes);
        else if (mailboxes->len < WF_RECIPIENTS_MAX)
            g_ptr_array_add(mailboxes, g_object_ref(address));
    }
}

/* These characters end the part of an address before its "@", unless that part is in quotes. */
#define LOCAL_PART_ENDS " \t\"(),:;<>@[\\]"

/* Real addresses have dots where RFC 5322 allows them only in quotes ("j..doe@", "doe.@"), and
 * GMime drops such an address. */
static char *quote_stray_dots(const char *line)
{
    GString *mended = g_string_new(NULL);
    gboolean quoted = FALSE;
    for (const char *at = line; *at;) {
        gssize length = (gssize)strcspn(at, LOCAL_PART_ENDS);
        gboolean stray = !quoted && length > 0 && at[length] == '@' &&
                         (*at == '.' || at[length - 1] == '.' || g_strstr_len(at, length, ".."));
        if (length == 0) {
            quoted ^= *at == '"';
            length = *at == '\\' && at[1] ? 2 : 1;
        }
        if (stray)
            g_string_append_printf(mended, "\"%.*s\"", (int)length, at);
        else
            g_string_append_len(mended, at, length);
        at += length;
    }
    return g_string_free(mended, FALSE);
}

/* The address in lower case and without needless quotes, so that each address has one spelling. */
static char *address_of(InternetAddressMailbox *mailbox)
{
    char *address = lower_name(internet_address_mailbox_get_addr(mailbox));
    gsize length = *address == '"' ? strcspn(address + 1, LOCAL_PART_ENDS) : 0;
    if (length == 0 || !g_str_has_prefix(address + 1 + length, "\"@"))
        return address;
    g_autofree char *quoted = address;
    return g_strdup_printf("%.*s%s", (int)length, quoted + 1, quoted + length + 2);
}

/* Square brackets may be in a name only within quotes, which "helper[bot] <...>" lacks, and GMime
 * then drops the address too. Takes `line`. */
static char *quote_brackets(WfReader *reader, char *line)
{
    if (reader->literal || !strchr(line, '[') || !strchr(line, '<'))
        return line;
    g_autofree char *original = line;
    g_autoptr(GRegex) bracketed = g_regex_new("(?:\"(?:[^\"\\\\]|\\\\.)*+\"?|<[^<>]*+>?|=\\?\\S*+|@"
                                              "\\[)(*SKIP)(*FAIL)|\\[[^][\"<>\\\\]*+\\]",
                                              G_REGEX_RAW, 0, NULL);
    line = g_regex_replace(bracketed, original, -1, 0, "\"\\0\"", 0, NULL);
    reader->departed = TRUE;
    return line ? line : g_steal_pointer(&original);
}

static void parse_mailboxes(WfReader *reader, WfByteRange value, GPtrArray *mailboxes)
{
    g_autofree char *meant = wf_charsets_read_header(reader, value);
    g_autofree char *unfolded = quote_brackets(reader, wf_value_unfold(wf_range_of_string(meant)));
    g_autofree char *line = quote_stray_dots(unfolded);
    /* GMime recurses at each colon that opens an address group, so the line is cut off after too
     * many of them. */
    guint groups = 0;
    for (char *colon = line; (colon = strchr(colon, ':')); colon++)
        if (++groups > WF_GROUPS_MAX) {
            *colon = '\0';
            break;
        }
    g_autoptr(InternetAddressList) list = internet_address_list_parse(NULL, line);
    if (list)
        collect_mailboxes(list, mailboxes);
}

/* Leaves `address` and `name` as they are if the header names nobody. */
static void read_person(WfReader *reader, WfByteRange value, char **address, char **name)
{
    g_autoptr(GPtrArray) mailboxes = g_ptr_array_new_with_free_func(g_object_unref);
    parse_mailboxes(reader, value, mailboxes);
    if (mailboxes->len == 0)
        return;
    /* An unquoted "Lopez, Ana <ana@example.net>" reads as two, the first without a domain. */
    gpointer person = mailboxes->pdata[0];
    for (guint i = mailboxes->len; i-- > 0;)
        if (strchr(internet_address_mailbox_get_addr(mailboxes->pdata[i]), '@'))
            person = mailboxes->pdata[i];
    set_string(address, address_of(person));
    set_string(name, wf_visible_line(internet_address_get_name(person), WF_NAME_MAX));
}

/* Google Groups, Mailman and Sympa write "Ana via Office", the last two in the list's language. */
static gboolean says_via(const char *name)
{
    static const char *const words[] = {" via ", " (via ", " vía ", " über ", " tramite "};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(name, words[i]))
            return TRUE;
    return FALSE;
}

/* A list puts its own address in From where the author's would fail DMARC after it. Anyone can
 * write these headers, so core/caution.h decides when to believe them. */
static void read_author(const WfFields *fields, WfReader *reader, WfDigest *digest)
{
    static const WfHeaderKind kinds[] = {WF_HEADER_ORIGINAL_FROM, WF_HEADER_ORIGINAL_SENDER,
                                         WF_HEADER_MAIL_FROM, WF_HEADER_REPLY_TO};
    if (!*digest->list || !says_via(digest->from_name))
        return;
    /* Google Groups passes on what its own check made of the author. */
    g_autofree char *checked = wf_fields_text(fields, WF_HEADER_ORIGINAL_RESULTS);
    if (strcasestr(checked, "dmarc=fail"))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        read_person(reader, fields->first[kinds[i]], &digest->author, &digest->author_name);
        gboolean is_the_list =
            g_str_equal(digest->author, digest->from) ||
            (kinds[i] == WF_HEADER_REPLY_TO &&
             g_strv_contains((const char *const *)digest->recipients, digest->author));
        if (strchr(digest->author, '@') && !is_the_list)
            return;
        *digest->author = *digest->author_name = '\0';
    }
}

static void add_once(GPtrArray *strings, char *string)
{
    if (*string && !g_ptr_array_find_with_equal_func(strings, string, g_str_equal, NULL))
        g_ptr_array_add(strings, string);
    else
        g_free(string);
}

static GPtrArray *recipients(const WfFields *fields, WfReader *reader)
{
    g_autoptr(GPtrArray) mailboxes = g_ptr_array_new_with_free_func(g_object_unref);
    gsize room = WF_HEADER_LENGTH_MAX;
    for (guint i = 0; i < fields->all->len && mailboxes->len < WF_RECIPIENTS_MAX; i++) {
        const WfHeaderValue *value = &g_array_index(fields->all, WfHeaderValue, i);
        if (value->kind == WF_HEADER_TO || value->kind == WF_HEADER_CC) {
            WfByteRange head = wf_range_head(value->value, room);
            parse_mailboxes(reader, head, mailboxes);
            room -= wf_range_length(head);
        }
    }
    GPtrArray *addresses = g_ptr_array_new();
    for (guint i = 0; i < mailboxes->len; i++)
        add_once(addresses, address_of(mailboxes->pdata[i]));
    g_ptr_array_sort(addresses, wf_compare_strings);
    return addresses;
}

/* The part of a header that names one address which the message was delivered to, if any does. */
static WfByteRange delivery_address(const WfHeaderValue *header)
{
    WfByteRange value = header->value, none = wf_range_head(value, 0);
    if (header->kind == WF_HEADER_RECEIVED) {
        const char *clause = memmem(value.start, wf_range_length(value), "for <", strlen("for <"));
        const char *end = clause ? memchr(clause, '>', value.end - clause) : NULL;
        return end ? (WfByteRange){clause + strlen("for <"), end} : none;
    }
    gboolean names_one =
        header->kind == WF_HEADER_ORIGINAL_TO || header->kind == WF_HEADER_DELIVERED_TO ||
        header->kind == WF_HEADER_ENVELOPE_TO || header->kind == WF_HEADER_X_ENVELOPE_TO;
    return names_one ? value : none;
}

/* Only a Bcc has any. A post to a list, and mail whose To or Cc shows how it came, have none, so
 * that a rule on the user's own address goes on meaning mail that was written to them. */
static GPtrArray *aliases(const WfFields *fields, const WfDigest *digest)
{
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; !*digest->list && i < fields->all->len && addresses->len < WF_ALIASES_MAX;
         i++) {
        WfByteRange value = delivery_address(&g_array_index(fields->all, WfHeaderValue, i));
        if (!memchr(value.start, '@', wf_range_length(value)))
            continue;
        g_autofree char *line = wf_value_unfold(wf_range_head(value, WF_NAME_MAX));
        char *address = lower_name(g_strdelimit(line, "<>", ' '));
        add_once(addresses, g_strdup(address));
        gboolean is_shown = g_strv_contains((const char *const *)digest->recipients, address);
        g_free(address);
        if (is_shown)
            return g_ptr_array_new();
    }
    g_ptr_array_sort(addresses, wf_compare_strings);
    return g_steal_pointer(&addresses);
}

static char *spell_header(const WfRawHeader *header)
{
    /* An encoded word takes up to four bytes for each that it stands for. */
    g_autofree char *decoded =
        wf_value_decode(wf_range_head(header->value, (gsize)4 * WF_KEPT_HEADER_LENGTH_MAX));
    g_autofree char *value = wf_visible_line(decoded, WF_KEPT_HEADER_LENGTH_MAX);
    g_autofree char *name =
        g_ascii_strdown(header->name.start, (gssize)wf_range_length(header->name));
    return g_strconcat(name, ": ", value, NULL);
}

/* Marks have room of their own, so that a sender cannot crowd a spam filter's finding out. */
static GPtrArray *kept_headers(const WfFields *fields)
{
    GPtrArray *headers = g_ptr_array_new();
    WfByteRange rest = fields->head;
    for (WfRawHeader header; wf_header_next(&rest, &header);) {
        gsize length = wf_range_length(header.name);
        if (length == 0 || length > WF_KEPT_HEADER_LENGTH_MAX || !wf_header_is_kept(header.name))
            continue;
        if (headers->len < WF_KEPT_HEADERS_MAX ||
            (headers->len < 2 * WF_KEPT_HEADERS_MAX && wf_header_is_mark(header.name)))
            g_ptr_array_add(headers, spell_header(&header));
    }
    return headers;
}

static char *message_id(const WfFields *fields)
{
    g_autofree char *line = wf_value_unfold(fields->first[WF_HEADER_MESSAGE_ID]);
    g_autofree char *id = g_mime_utils_decode_message_id(line);
    return wf_visible_line(id, WF_NAME_MAX);
}

/* Adds at most `most` ids, and keeps the thread's root and the newest ones. */
static void add_references(GPtrArray *ids, WfByteRange value, int most)
{
    g_autofree char *line = wf_value_unfold(value);
    GMimeReferences *parsed = g_mime_references_parse(NULL, line);
    if (!parsed)
        return;
    for (int i = 0; i < MIN(most, g_mime_references_length(parsed)); i++) {
        add_once(ids, wf_visible_line(g_mime_references_get_message_id(parsed, i), WF_NAME_MAX));
        if (ids->len > WF_REFERENCES_MAX)
            g_free(g_ptr_array_steal_index(ids, 1));
    }
    g_mime_references_free(parsed);
}

static GPtrArray *references(const WfFields *fields)
{
    GPtrArray *ids = g_ptr_array_new();
    add_references(ids, fields->first[WF_HEADER_REFERENCES], G_MAXINT);
    /* Only the first id of In-Reply-To counts, because old mail programs follow it with the
     * author's address, also in angle brackets. */
    add_references(ids, fields->first[WF_HEADER_IN_REPLY_TO], 1);
    return ids;
}

static char *list_id(const WfFields *fields)
{
    g_autofree char *text = wf_value_decode(fields->first[WF_HEADER_LIST_ID]);
    char *bracket = strrchr(text, '<');
    char *id = bracket ? bracket + 1 : text;
    id[strcspn(id, ">")] = '\0';
    return lower_name(id);
}

static gint64 parse_date(const char *text)
{
    g_autoptr(GDateTime) date = g_mime_utils_header_decode_date(text);
    return date ? MAX(g_date_time_to_unix(date), 0) : 0;
}

/* Only the topmost Received is from our own server; a sender can write any of the others. */
static gint64 arrival(const WfFields *fields)
{
    g_autofree char *received = wf_value_unfold(fields->first[WF_HEADER_RECEIVED]);
    const char *semicolon = strrchr(received, ';');
    gint64 time = semicolon ? parse_date(semicolon + 1) : 0;
    if (time)
        return time;
    g_autofree char *date = wf_value_unfold(fields->first[WF_HEADER_DATE]);
    return parse_date(date);
}

static GPtrArray *authentication_results(const WfFields *fields)
{
    GPtrArray *results = g_ptr_array_new();
    for (guint i = 0; i < fields->all->len && results->len < WF_AUTHENTICATION_RESULTS_MAX; i++) {
        const WfHeaderValue *value = &g_array_index(fields->all, WfHeaderValue, i);
        if (value->kind == WF_HEADER_AUTHENTICATION_RESULTS) {
            WfVisible line = wf_visible_new(WF_LINE_MAX);
            wf_visible_add(&line, value->value);
            g_autofree char *result = wf_visible_finish(&line);
            if (strcasestr(result, "dmarc"))
                g_ptr_array_add(results, g_steal_pointer(&result));
        }
    }
    return results;
}

static void read_our_headers(const WfFields *fields, WfDigest *digest)
{
    if (!fields->first[WF_HEADER_OUR_STATUS].start)
        return;
    g_autofree char *status = wf_value_unfold(fields->first[WF_HEADER_OUR_STATUS]);
    digest->delivered_status = wf_stamp_parse_status(status, &digest->delivered_confidence);
    set_string(&digest->delivered_reason, wf_fields_text(fields, WF_HEADER_OUR_REASON));

    /* A folder's name is kept with its white space as it is. */
    g_autofree char *folder = wf_value_decode(fields->first[WF_HEADER_OUR_FOLDER]);
    if (wf_stamp_can_name(folder))
        set_string(&digest->delivered_folder, g_utf8_normalize(folder, -1, G_NORMALIZE_NFC));
}

void wf_head_read(const WfFields *fields, WfReader *reader, WfDigest *digest)
{
    digest->arrived = arrival(fields);
    set_string(&digest->message_id, message_id(fields));
    read_person(reader, fields->first[WF_HEADER_FROM], &digest->from, &digest->from_name);
    set_strings(&digest->recipients, recipients(fields, reader));
    set_string(&digest->list, list_id(fields));
    read_author(fields, reader, digest);
    set_strings(&digest->aliases, aliases(fields, digest));
    set_strings(&digest->headers, kept_headers(fields));
    set_strings(&digest->references, references(fields));
    set_string(&digest->subject, wf_fields_subject(fields, reader));
    set_strings(&digest->authentication_results, authentication_results(fields));
    read_our_headers(fields, digest);
}
