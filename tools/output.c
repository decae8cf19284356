#include "tools/output.h"

#include "learner/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Longer lines are hard to read, however wide the terminal. */
#define LINE_WIDTH_MOST 100

/* Digits in JSON: more than any of our figures mean. */
#define JSON_DIGITS 10

static gboolean progress_shown;

/* Direction overrides can make a line read as something else. */
static gboolean is_control(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *wf_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new("");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(printable, is_control(c) ? '?' : c);
    }
    return g_string_free(printable, FALSE);
}

G_GNUC_PRINTF(1, 0) static char *format_printable(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    return wf_printable(text);
}

void wf_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = format_printable(format, args);
    va_end(args);
    wf_progress_end();
    puts(line);
}

int wf_line_width(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return G_MAXINT;
    return size.ws_col ? MIN(size.ws_col, LINE_WIDTH_MOST) : LINE_WIDTH_MOST;
}

void wf_say_wrapped(const char *indent, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = format_printable(format, args);
    va_end(args);
    int room = wf_line_width() - wf_text_width(indent);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) line = g_string_new("");
    for (char **word = words; *word; word++) {
        if (line->len > 0 && wf_text_width(line->str) + wf_text_width(*word) >= room) {
            wf_say("%s%s", indent, g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s ", *word);
    }
    wf_say("%s%s", indent, g_strchomp(line->str));
}

void wf_say_remarks(const char *indent, const WfRemarks *remarks)
{
    for (guint i = 0; i < remarks->len; i++) {
        const WfRemark *remark = &g_array_index(remarks, WfRemark, i);
        /* The hint goes before the sentence's full stop. */
        if (remark->hint)
            wf_say_wrapped(indent, "%.*s; %s.", (int)strlen(remark->text) - 1, remark->text,
                           remark->hint);
        else
            wf_say_wrapped(indent, "%s", remark->text);
    }
}

void wf_warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = format_printable(format, args);
    va_end(args);
    wf_progress_end();
    fflush(stdout);
    fprintf(stderr, "whyfolder: %s\n", line);
}

void wf_warn_error(const GError *error, int fd)
{
    g_autofree char *text = wf_error_text(error);
    wf_warn("%s", text);
    if (!fd)
        return;
    json_auto_t *failure = json_pack("{so so}", "error", wf_json_text(error->message), "hint",
                                     wf_json_text(wf_error_hint(error)));
    if (json_dumpfd(failure, fd, JSON_COMPACT) != 0 || write(fd, "\n", 1) != 1)
        wf_warn("cannot write to --error-fd: %s", g_strerror(errno));
}

void wf_warn_problems(const GPtrArray *problems, guint most)
{
    for (guint i = 0; i < MIN(problems->len, most); i++)
        wf_warn("skipped: %s", (char *)g_ptr_array_index(problems, i));
    if (problems->len > most)
        wf_warn("skipped %u more", problems->len - most);
}

int wf_text_width(const char *text)
{
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

void wf_print_json(json_t *object)
{
    char *line = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    g_assert(line);
    wf_progress_end();
    puts(line);
    free(line);
    json_decref(object);
}

void wf_progress(const char *stage, guint done, guint total)
{
    if (!isatty(STDERR_FILENO))
        return;
    progress_shown = TRUE;
    fprintf(stderr, "\r%s: %u of %u\033[K", stage, done, total);
}

void wf_progress_end(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = FALSE;
}

struct WfColumns {
    const char *layout;
    GPtrArray *cells;
};

WfColumns *wf_columns_new(const char *layout)
{
    WfColumns *columns = g_new(WfColumns, 1);
    *columns = (WfColumns){layout, g_ptr_array_new_with_free_func(g_free)};
    return columns;
}

void wf_columns_add(WfColumns *columns, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(columns->cells, format_printable(format, args));
    va_end(args);
}

void wf_columns_add_headings(WfColumns *columns, const char *const *headings)
{
    for (; *headings; headings++)
        wf_columns_add(columns, "%s", *headings);
}

void wf_columns_print(WfColumns *columns)
{
    gsize count = strlen(columns->layout);
    char **cells = (char **)columns->cells->pdata;
    g_autofree int *widths = g_new0(int, count);
    for (guint i = 0; i < columns->cells->len; i++)
        widths[i % count] = MAX(widths[i % count], wf_text_width(cells[i]));

    g_autoptr(GString) line = g_string_new("");
    for (guint i = 0; i < columns->cells->len; i++) {
        int padding = widths[i % count] - wf_text_width(cells[i]);
        int before = columns->layout[i % count] == 'r' ? padding : 0;
        g_string_append_printf(line, "%*s%s%*s  ", before, "", cells[i], padding - before, "");
        if ((i + 1) % count == 0) {
            wf_say("%s", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_ptr_array_unref(columns->cells);
    g_free(columns);
}
