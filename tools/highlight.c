#include "tools/highlight.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    const char *on, *off;
    int width;
} Ink;

static Ink ink_for(WfTone tone)
{
    static const Ink colours[] = {[WF_TONE_CHOSEN] = {"\033[1;32m", "\033[m", 0},
                                  [WF_TONE_OTHER] = {"\033[4;35m", "\033[m", 0}};
    static const Ink signs[] = {[WF_TONE_CHOSEN] = {"*", "*", 2}, [WF_TONE_OTHER] = {"_", "_", 2}};
    const char *no_colour = g_getenv("NO_COLOR");
    if (tone == WF_TONE_PLAIN || !isatty(STDOUT_FILENO))
        return (Ink){"", "", 0};
    gboolean plain = (no_colour && *no_colour) || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    return plain ? signs[tone] : colours[tone];
}

typedef struct {
    int margin, column;
    GString *word; /* not yet printed; it may be in several inks */
    int word_width;
} Paragraph;

static void end_word(Paragraph *paragraph)
{
    if (paragraph->word->len == 0)
        return;
    gboolean first = paragraph->column == paragraph->margin;
    if (!first && paragraph->column + 1 + paragraph->word_width >= wf_line_width()) {
        printf("\n%*s", paragraph->margin, "");
        paragraph->column = paragraph->margin;
        first = TRUE;
    }
    printf("%s%s", first ? "" : " ", paragraph->word->str);
    paragraph->column += !first + paragraph->word_width;
    g_string_truncate(paragraph->word, 0);
    paragraph->word_width = 0;
}

static void add_piece(Paragraph *paragraph, const WfPiece *piece)
{
    Ink ink = ink_for(piece->tone);
    g_autofree char *text = wf_printable(piece->text);
    g_auto(GStrv) parts = g_strsplit(text, " ", -1);
    for (char **part = parts; *part; part++) {
        if (part != parts)
            end_word(paragraph);
        if (**part) {
            g_string_append_printf(paragraph->word, "%s%s%s", ink.on, *part, ink.off);
            paragraph->word_width += ink.width + wf_text_width(*part);
        }
    }
}

static void print_field(const char *indent, const char *label, const GArray *pieces)
{
    if (pieces->len == 0)
        return;
    g_autoptr(GString) word = g_string_new("");
    int margin = printf("%s%s", indent, label);
    Paragraph paragraph = {margin, margin, word, 0};
    for (guint i = 0; i < pieces->len; i++)
        add_piece(&paragraph, &g_array_index(pieces, WfPiece, i));
    end_word(&paragraph);
    putchar('\n');
}

void wf_print_marked(const char *indent, const WfMarked *marked)
{
    g_autofree char *date = wf_time_text(marked->arrived);
    print_field(indent, "From:    ", marked->from);
    if (marked->arrived > 0)
        wf_say("%sDate:    %s", indent, date);
    print_field(indent, "Subject: ", marked->subject);
    print_field(indent, "Text:    ", marked->excerpt);
}
