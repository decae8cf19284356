/* This uses PCRE2 itself, not GRegex on top of it. The match limit, which is all that GRegex can
 * reach, starts afresh at each place in the text and does not count the characters that a repeat
 * runs over. A callout before each item of the pattern sees both. */
#include "learner/text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "learner/error.h"

enum {
    SOURCE_BYTES_MAX = 1000,
    HEAP_KIB_MAX = 8192,
    STEP_EFFORT = 8, /* trying an item takes about as long as passing over so many bytes */
    ERROR_BYTES_MAX = 256,
};

struct WfPattern {
    pcre2_code *code;
    guint16 *item_effort; /* of trying the item that starts at each offset of the source */
    guint byte_effort;    /* of passing over a byte: long classes are searched one by one */
};

typedef struct {
    const WfPattern *pattern;
    gint64 effort;
    gsize position;
} Meter;

typedef struct {
    WfPattern *pattern;
    const char *source;
} Scan;

/* The n of a closing {n} or {n,m}: so many characters can be read before the item fails. */
static guint least_repeats(const char *item)
{
    guint64 most = 0;

    for (const char *brace = strchr(item, '{'); brace; brace = strchr(brace + 1, '{')) {
        if (brace - item < 2 || brace[-2] != '\\' || brace[-1] != 'x')
            most = MAX(most, g_ascii_strtoull(brace + 1, NULL, 10));
    }
    return MIN(most, G_MAXUINT16);
}

/* Stops at \X, which can read any amount of text before it fails. */
static int price_item(pcre2_callout_enumerate_block *block, void *data)
{
    const Scan *scan = data;
    g_autofree char *item =
        g_strndup(scan->source + block->pattern_position, block->next_item_length);
    guint byte_effort = 1 + block->next_item_length / STEP_EFFORT;
    guint effort = STEP_EFFORT + byte_effort * least_repeats(item);

    scan->pattern->item_effort[block->pattern_position] = MIN(effort, G_MAXUINT16);
    scan->pattern->byte_effort = MAX(scan->pattern->byte_effort, byte_effort);
    return g_str_has_prefix(item, "\\X");
}

static int charge(pcre2_callout_block *block, void *data)
{
    Meter *meter = data;
    gsize now = block->current_position;
    gsize passed = now > meter->position ? now - meter->position : 0;

    /* Going from one starting place to the next passes over the text only once. */
    if (block->callout_flags & PCRE2_CALLOUT_STARTMATCH)
        passed = 0;
    meter->effort -= meter->pattern->item_effort[block->pattern_position];
    meter->effort -= (gint64)(passed * meter->pattern->byte_effort);
    meter->position = now;
    return meter->effort < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static pcre2_match_context *metered_context(Meter *meter)
{
    pcre2_match_context *context = pcre2_match_context_create(NULL);

    if (!context)
        g_error("out of memory in PCRE2");
    pcre2_set_callout(context, charge, meter);
    pcre2_set_heap_limit(context, HEAP_KIB_MAX);
    return context;
}

static gboolean matches_nothing_at_all(const WfPattern *pattern)
{
    Meter meter = {pattern, WF_PATTERN_EFFORT, 0};
    pcre2_match_context *context = metered_context(&meter);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int result = pcre2_match(pattern->code, (PCRE2_SPTR) "", 0, 0, 0, match, context);

    pcre2_match_data_free(match);
    pcre2_match_context_free(context);
    return result >= 0;
}

static gboolean compile(WfPattern *pattern, const char *source, GError **error)
{
    const guint32 options = PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_MULTILINE |
                            PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT;
    PCRE2_UCHAR message[ERROR_BYTES_MAX];
    PCRE2_SIZE offset = 0;
    int code = 0;

    pattern->code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
    if (pattern->code)
        return TRUE;
    pcre2_get_error_message(code, message, sizeof message);

    g_autofree char *before = g_utf8_make_valid(source, (gssize)MIN(offset, strlen(source)));
    return wf_fail(error, WF_ERROR_USAGE, "the regular expression goes wrong after \"/%s\": %s",
                   before, (const char *)message);
}

static gboolean price(WfPattern *pattern, const char *source, GError **error)
{
    Scan scan = {pattern, source};
    guint32 references = 0;

    pattern->item_effort = g_new0(guint16, strlen(source) + 1);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_BACKREFMAX, &references);
    if (references > 0 || pcre2_callout_enumerate(pattern->code, price_item, &scan) != 0)
        return wf_fail(
            error, WF_ERROR_USAGE,
            "a regular expression cannot use back references or \\X, which can take too long");
    return TRUE;
}

WfPattern *wf_pattern_new(const char *source, GError **error)
{
    g_autoptr(WfPattern) pattern = g_new0(WfPattern, 1);

    if (strlen(source) > SOURCE_BYTES_MAX) {
        wf_fail(error, WF_ERROR_USAGE, "the regular expression is longer than %d bytes",
                SOURCE_BYTES_MAX);
        return NULL;
    }
    if (!compile(pattern, source, error) || !price(pattern, source, error))
        return NULL;
    if (matches_nothing_at_all(pattern)) {
        wf_fail(error, WF_ERROR_USAGE,
                "the regular expression matches even where there is no text; make it ask for at "
                "least one character");
        return NULL;
    }
    return g_steal_pointer(&pattern);
}

void wf_pattern_free(WfPattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    g_free(pattern->item_effort);
    g_free(pattern);
}

void wf_pattern_search(const WfPattern *pattern, const char *text, gint64 *effort,
                       WfPatternFound *found, gpointer data)
{
    gsize length = strlen(text);
    Meter meter = {pattern, *effort - (gint64)length / STEP_EFFORT, 0};
    pcre2_match_context *context = metered_context(&meter);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);

    for (gsize from = 0; from < length && meter.effort >= 0;) {
        int result = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, from,
                                 PCRE2_NOTEMPTY | PCRE2_NO_UTF_CHECK, match, context);

        if (result < 0) {
            if (result != PCRE2_ERROR_NOMATCH)
                meter.effort = -1;
            break;
        }

        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
        found(text + ends[0], ends[1] - ends[0], data);
        from = ends[1];
    }
    *effort = meter.effort;
    pcre2_match_data_free(match);
    pcre2_match_context_free(context);
}
