#include "learner/explain/marked.h"

#include "learner/store/names.h"
#include "learner/text/features.h"

/* In bytes: what is shown on either side of a mark, and of a text without any. */
#define CONTEXT 40
#define OPENING 200

/* How far an excerpt's edge may move to fall between two words. */
#define EDGE_SLACK 20

#define WINDOWS_MOST 6
#define GAP "..."

typedef struct {
    gsize start, end;
    WfTone tone;
} Range;

void wf_mark_spans(GArray *marks, const GArray *spans, WfTone tone)
{
    for (guint i = 0; i < spans->len; i++) {
        WfHighlight mark = {g_array_index(spans, WfSpan, i), tone};
        g_array_append_val(marks, mark);
    }
}

static void mark_words(GArray *marks, const GArray *words, WfSpan field, guint64 key, WfTone tone)
{
    for (guint i = 0; i < words->len; i++) {
        const WfWord *word = &g_array_index(words, WfWord, i);
        WfHighlight mark = {{field.field, word->length, field.text + word->offset}, tone};
        if (!word->stop && wf_feature_key(wf_feature_kind(key), word->stem) == key)
            g_array_append_val(marks, mark);
    }
}

void wf_mark_word(GArray *marks, const WfDocument *document, guint64 key, WfTone tone)
{
    const WfDigest *digest = document->digest;
    mark_words(marks, document->subject, (WfSpan){WF_FIELD_SUBJECT, 0, digest->subject}, key, tone);
    mark_words(marks, document->body, (WfSpan){WF_FIELD_BODY, 0, digest->text}, key, tone);
}

static int compare_ranges(const void *a, const void *b)
{
    gsize first = ((const Range *)a)->start;
    gsize second = ((const Range *)b)->start;
    return (first > second) - (first < second);
}

/* Those of the marks that lie in `text`, in order. They may overlap. */
static GArray *ranges_in(const char *text, const GArray *marks)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    gsize length = strlen(text);
    for (guint i = 0; i < marks->len; i++) {
        const WfHighlight *mark = &g_array_index(marks, WfHighlight, i);
        gsize start = (guintptr)mark->span.text - (guintptr)text;
        Range range = {start, start + mark->span.length, mark->tone};
        if (start < length && range.end <= length)
            g_array_append_val(ranges, range);
    }
    g_array_sort(ranges, compare_ranges);
    return ranges;
}

static void clear_piece(void *piece)
{
    g_free(((WfPiece *)piece)->text);
}

static GArray *pieces_new(void)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(WfPiece));
    g_array_set_clear_func(pieces, clear_piece);
    return pieces;
}

static void add_piece(GArray *pieces, const char *text, Range range)
{
    if (range.start >= range.end)
        return;
    WfPiece piece = {g_strndup(text + range.start, range.end - range.start), range.tone};
    g_array_append_val(pieces, piece);
}

static void cut(GArray *pieces, const char *text, const GArray *ranges, Range window)
{
    gsize at = window.start;
    for (guint i = 0; i < ranges->len; i++) {
        Range range = g_array_index(ranges, Range, i);
        range.start = CLAMP(range.start, at, window.end);
        range.end = CLAMP(range.end, range.start, window.end);
        if (range.start == range.end)
            continue;
        add_piece(pieces, text, (Range){at, range.start, WF_TONE_PLAIN});
        add_piece(pieces, text, range);
        at = range.end;
    }
    add_piece(pieces, text, (Range){at, window.end, WF_TONE_PLAIN});
}

static GArray *cut_whole(const char *text, const GArray *marks)
{
    g_autoptr(GArray) ranges = ranges_in(text, marks);
    GArray *pieces = pieces_new();
    cut(pieces, text, ranges, (Range){0, strlen(text), WF_TONE_PLAIN});
    return pieces;
}

static gboolean is_inside_character(char byte)
{
    return ((guchar)byte & 0xc0) == 0x80;
}

/* Widens a window to whole words, or failing that to whole characters. */
static Range widen(const char *text, gsize start, gsize end)
{
    gsize least = start - MIN(start, EDGE_SLACK);
    while (start > 0 && (is_inside_character(text[start]) ||
                         (start > least && !g_ascii_isspace(text[start - 1]))))
        start--;
    end = MIN(end, strlen(text));
    gsize most = end + EDGE_SLACK;
    while (text[end] &&
           (is_inside_character(text[end]) || (end < most && !g_ascii_isspace(text[end]))))
        end++;
    return (Range){start, end, WF_TONE_PLAIN};
}

/* The parts of the text to show: one around the first occurrence of each marked thing. Parts that
 * touch are joined. */
static GArray *find_windows(const char *text, const GArray *ranges)
{
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Range));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0, opened = 0; i < ranges->len && opened < WINDOWS_MOST; i++) {
        const Range *range = &g_array_index(ranges, Range, i);
        gsize length = range->end - range->start;
        Range *last = windows->len ? &g_array_index(windows, Range, windows->len - 1) : NULL;
        if (!g_hash_table_add(seen, g_utf8_casefold(text + range->start, (gssize)length)) ||
            (last && range->end <= last->end))
            continue;
        opened++;
        Range window = widen(text, range->start - MIN(range->start, CONTEXT),
                             range->start + MIN(length, OPENING) + CONTEXT);
        if (last && window.start <= last->end + EDGE_SLACK)
            last->end = MAX(last->end, window.end);
        else
            g_array_append_val(windows, window);
    }
    Range opening = widen(text, 0, OPENING);
    return windows->len ? windows : g_array_append_val(windows, opening);
}

/* Leaves one space for each run of them, and none at the start. */
static void put_on_one_line(GArray *pieces)
{
    gboolean after_space = TRUE;
    for (guint i = 0; i < pieces->len; i++) {
        char *to = g_array_index(pieces, WfPiece, i).text;
        for (const char *from = to; *from; from++) {
            gboolean space = g_ascii_isspace(*from);
            if (!space || !after_space)
                *to++ = (char)(space ? ' ' : *from);
            after_space = space;
        }
        *to = '\0';
    }
}

static void add_gap(GArray *pieces, const char *gap)
{
    add_piece(pieces, gap, (Range){0, strlen(gap), WF_TONE_PLAIN});
}

static GArray *cut_excerpt(const char *text, const GArray *marks)
{
    g_autoptr(GArray) ranges = ranges_in(text, marks);
    g_autoptr(GArray) windows = find_windows(text, ranges);
    GArray *pieces = pieces_new();
    for (guint i = 0; i < windows->len; i++) {
        Range window = g_array_index(windows, Range, i);
        if (window.start > 0)
            add_gap(pieces, " " GAP " ");
        cut(pieces, text, ranges, window);
        if (i + 1 == windows->len && text[window.end])
            add_gap(pieces, " " GAP);
    }
    put_on_one_line(pieces);
    return pieces;
}

WfMarked *wf_marked_new(WfTxn *txn, const WfDigest *digest, const GArray *marks)
{
    gboolean kept = wf_txn_get(txn, WF_TABLE_EXAMPLES, WF_SLICE(digest->id), NULL);
    WfMarked *marked = g_new(WfMarked, 1);
    *marked = (WfMarked){
        .id = kept ? wf_names_short_id(txn, &digest->id) : NULL,
        .arrived = digest->arrived,
        .from = cut_whole(digest->from, marks),
        .subject = cut_whole(digest->subject, marks),
        .text = cut_whole(digest->text, marks),
        .excerpt = cut_excerpt(digest->text, marks),
    };
    return marked;
}

void wf_marked_free(WfMarked *marked)
{
    if (!marked)
        return;
    g_free(marked->id);
    g_array_unref(marked->from);
    g_array_unref(marked->subject);
    g_array_unref(marked->text);
    g_array_unref(marked->excerpt);
    g_free(marked);
}
