#include "tools/summary-mail.h"

#include "learner/compose.h"
#include "tools/output.h"
#include "tools/report/summary.h"

/* A sender's name or subject is cut to this many characters, and a reason to twice as many. */
#define CHARACTERS_MOST 200

/* Mail programs drop style sheets, so each element has its own style. No colour is set, so that a
 * dark theme works, and nothing is loaded from anywhere. */
#define HTML_TOP                                                                        \
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"               \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"        \
    "<meta name=\"color-scheme\" content=\"light dark\">\n"                             \
    "<meta name=\"format-detection\" content=\"telephone=no, email=no, address=no\">\n" \
    "<title>whyfolder</title></head>\n<body style=\"margin:0\">\n"                      \
    "<div style=\"max-width:40em;margin:0 auto;padding:4px 16px;"                       \
    "font:16px/1.4 system-ui,sans-serif;word-wrap:break-word\">\n"
#define HTML_BOTTOM "</div></body></html>\n"
#define HEADING_STYLE "margin:24px 0 6px;font-size:19px"
#define MESSAGE_STYLE "padding:10px 0;border-top:1px solid rgba(128,128,128,0.35)"
#define SMALL_STYLE "font-size:14px;opacity:0.75"
#define LINK_STYLE "display:inline-block;padding:8px 0;font-size:14px"

/* A sender's text as one line that cannot change how the text around it is shown. */
static char *one_line(const char *text, glong most)
{
    g_autofree char *line = wf_printable(text);
    if (g_utf8_strlen(line, -1) <= most)
        return g_steal_pointer(&line);
    g_autofree char *start = g_utf8_substring(line, 0, most);
    return g_strconcat(start, "...", NULL);
}

typedef struct {
    char *sender, *subject, *reason;
    char *link; /* may be NULL */
} Entry;

static Entry entry_of(const WfSummaryMessage *message, const WfSettings *settings)
{
    /* The name is cut by itself, so that a long one cannot push the address out of sight. */
    g_autofree char *name = one_line(message->from_name, CHARACTERS_MOST / 4);
    g_autofree char *address = one_line(message->from, CHARACTERS_MOST);
    return (Entry){wf_summary_sender_text(&(WfSummaryMessage){.from = address, .from_name = name}),
                   one_line(wf_subject_text(message->subject), CHARACTERS_MOST),
                   one_line(message->reason, 2L * CHARACTERS_MOST),
                   wf_summary_link(message, settings)};
}

static void clear_entry(Entry *entry)
{
    g_free(entry->sender);
    g_free(entry->subject);
    g_free(entry->reason);
    g_free(entry->link);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entry, clear_entry)

/* Each line starts with a word of ours, so that a subject cannot pass for a link of ours. */
static void list_folder(GString *text, const WfSummaryFolder *folder, const WfSettings *settings,
                        gboolean with_ids)
{
    g_string_append_printf(text, "\n%s (%u)\n", folder->name, folder->count);
    for (guint i = 0; i < folder->messages->len; i++) {
        const WfSummaryMessage *message = &g_array_index(folder->messages, WfSummaryMessage, i);
        g_auto(Entry) entry = entry_of(message, settings);
        g_string_append_printf(text, "\n  From: %s\n  Subject: %s\n", entry.sender, entry.subject);
        if (*entry.reason)
            g_string_append_printf(text, "  Why: %s\n", entry.reason);
        if (entry.link)
            g_string_append_printf(text, "  Page: %s\n", entry.link);
        if (with_ids)
            g_string_append_printf(text, "  Id: %s\n", message->short_id);
    }
    g_autofree char *unlisted = wf_summary_unlisted_text(folder);
    if (unlisted)
        g_string_append_printf(text, "\n  %s\n", unlisted);
}

void wf_summary_list(GString *text, const WfSummary *summary, const WfSettings *settings,
                     gboolean with_ids)
{
    for (guint i = 0; i < summary->folders->len; i++)
        list_folder(text, &g_array_index(summary->folders, WfSummaryFolder, i), settings, with_ids);
}

/* Every argument is escaped. */
G_GNUC_PRINTF(2, 3) static void add_html(GString *html, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *piece = g_markup_vprintf_escaped(format, args);
    va_end(args);
    g_string_append(html, piece);
}

static void add_html_folder(GString *html, const WfSummaryFolder *folder,
                            const WfSettings *settings)
{
    add_html(html, "<h2 style=\"" HEADING_STYLE "\">%s (%u)</h2>\n", folder->name, folder->count);
    for (guint i = 0; i < folder->messages->len; i++) {
        g_auto(Entry) entry =
            entry_of(&g_array_index(folder->messages, WfSummaryMessage, i), settings);
        add_html(html,
                 "<div style=\"" MESSAGE_STYLE "\">\n<div dir=\"auto\"><b>%s</b></div>\n"
                 "<div style=\"font-size:14px\">%s</div>\n<div style=\"" SMALL_STYLE
                 "\">%s</div>\n",
                 entry.subject, entry.sender, entry.reason);
        if (entry.link)
            add_html(html, "<a style=\"" LINK_STYLE "\" href=\"%s\">See why, or correct it</a>\n",
                     entry.link);
        g_string_append(html, "</div>\n");
    }
    g_autofree char *unlisted = wf_summary_unlisted_text(folder);
    if (unlisted)
        add_html(html, "<div style=\"" MESSAGE_STYLE "\">%s</div>\n", unlisted);
}

static char *closing_text(const WfSummary *summary, const WfSettings *settings)
{
    GString *text = g_string_new(NULL);
    if (summary->earlier)
        g_string_append_printf(text, "From earlier summaries, %u %s still unread. ",
                               summary->earlier, summary->earlier == 1 ? "is" : "are");
    g_string_append_printf(
        text,
        "If a message is in the wrong folder, move it, and whyfolder will learn "
        "from that. This summary comes at most once a %s. To change or stop it, ",
        summary->weekly ? "week" : "day");
    if (settings->web_url)
        g_string_append(text, "use whyfolder's page.");
    else
        g_string_append_printf(text,
                               "run \"whyfolder set summary %s\" or \"whyfolder set summary off\".",
                               summary->weekly ? "daily" : "weekly");
    return g_string_free(text, FALSE);
}

GBytes *wf_summary_mail(const WfSummary *summary, const WfMailbox *mailbox,
                        const WfSettings *settings)
{
    g_autofree char *subject = wf_summary_text(summary);
    g_autofree char *counts = wf_summary_counts_text(summary);
    g_autofree char *opening = g_strdup_printf("Filed for you, and not yet read: %s.", counts);
    g_autofree char *closing = closing_text(summary, settings);

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "%s\n", opening);
    wf_summary_list(text, summary, settings, FALSE);
    g_string_append_printf(text, "\n%s\n", closing);

    g_autoptr(GString) html = g_string_new(HTML_TOP);
    add_html(html, "<p>%s</p>\n", opening);
    for (guint i = 0; i < summary->folders->len; i++)
        add_html_folder(html, &g_array_index(summary->folders, WfSummaryFolder, i), settings);
    add_html(html, "<p style=\"margin-top:24px;" SMALL_STYLE "\">%s</p>\n", closing);
    if (settings->web_url) {
        g_string_append_printf(text, "%s\n", settings->web_url);
        add_html(html, "<a style=\"" LINK_STYLE "\" href=\"%s\">Open whyfolder's page</a>\n",
                 settings->web_url);
    }
    g_string_append(html, HTML_BOTTOM);
    return wf_compose(&(WfComposition){wf_mailbox_name(mailbox), subject, text->str, html->str});
}
