/* This uses PCRE2 directly, and not through GRegex. GRegex can set only the match limit, which
 * starts afresh at each place in the text and does not count the characters that a repeat runs
 * over. A callout before each item of the pattern lets us count both. */
#include "learner/text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "learner/error.h"

enum {
    SOURCE_BYTES_MAX = 1000,
    HEAP_KIB_MAX = 8192,
    STEP_EFFORT = 8,        /* trying an item takes about as long as passing over so many bytes */
    STATE_EFFORT = 32,      /* following one way to match over one character, in a single pass */
    QUICK_EFFORT = 1000000, /* after which backtracking gives way to a single pass */
    WORKSPACE_INTS = 1200,  /* a single pass takes six for each way to match that is still open */
    ERROR_BYTES_MAX = 256,
};

/* Where a match has to be sought. One that starts further on implies one that starts there. */
typedef enum {
    START_ANYWHERE,
    START_OF_LINE,
    START_OF_TEXT,
} Start;

struct WfPattern {
    pcre2_code *code;
    pcre2_code *one_pass; /* for pcre2_dfa_match(); NULL where that would differ, or be no faster */
    Start start;
    guint16 *item_effort; /* of trying the item that starts at each offset of the source */
    guint byte_effort;    /* of passing over a byte: long classes are searched one by one */
};

typedef struct {
    const WfPattern *pattern;
    gint64 effort;
    gsize position;
    gsize from; /* where the search started */
} Meter;

typedef struct {
    WfPattern *pattern;
    const char *source;
} Scan;

/* The n of an {n} or {n,m} at the end of the item. That many characters can be read before the item
 * fails. */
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
    if (meter->pattern->start == START_OF_TEXT && block->start_match > meter->from)
        return PCRE2_ERROR_NOMATCH;
    if (meter->pattern->start == START_OF_LINE && block->start_match > meter->from &&
        block->subject[block->start_match - 1] != '\n')
        return 1; /* No match starts here. */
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
    Meter meter = {.pattern = pattern, .effort = QUICK_EFFORT};
    pcre2_match_context *context = metered_context(&meter);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int result = pcre2_match(pattern->code, (PCRE2_SPTR) "", 0, 0, 0, match, context);

    pcre2_match_data_free(match);
    pcre2_match_context_free(context);
    return result >= 0;
}

#define OPTIONS                                                                           \
    (PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C | \
     PCRE2_AUTO_CALLOUT)

/* Atomic groups, possessive groups, recursion and verbs mean something else in a single pass
 * (pcre2matching(3)), and it tries a lookahead afresh at each place, so a repeat in one gains
 * nothing. This errs on the side of finding them. */
static gboolean suits_one_pass(const char *source)
{
    static const char *const unsuited[] = {"(?>", "(*",  "(?R", "(?0", "\\g", "\\K",
                                           "\\G", ")*+", ")++", ")?+", "}+"};

    for (gsize i = 0; i < G_N_ELEMENTS(unsuited); i++) {
        if (strstr(source, unsuited[i]))
            return FALSE;
    }
    return !strstr(source, "(?=.") && !strstr(source, "(?!.");
}

/* Whether it is the usual way of asking for several things at once: (?=.*one)(?=.*other).
 * `flags` is an expression for the options in front of it, and `any` is one for the dot. */
static gboolean is_only_lookaheads(const char *source, const char *flags, const char *any)
{
    g_autofree char *shape =
        g_strdup_printf("^%s(?:\\(\\?=%s[*+](?!\\+)"
                        "(?:[^()|[\\\\]|\\\\[^Q]|\\[[^]\\\\]+\\]|\\((?:\\?:)?[\\w |]+\\))*+"
                        "\\))++(?:%s[*+])?$",
                        flags, any, any);

    return g_regex_match_simple(shape, source, 0, 0);
}

static Start find_start(const char *source)
{
    if (!strstr(source, "(?="))
        return START_ANYWHERE;
    if (is_only_lookaheads(source, "\\(\\?i?si?(?:-i)?\\)", "\\.") ||
        is_only_lookaheads(source, "(?:\\(\\?-?i\\))?", "\\[(?:\\\\s\\\\S|\\\\S\\\\s)\\]"))
        return START_OF_TEXT;
    return is_only_lookaheads(source, "(?:\\(\\?-?i\\))?", "\\.") ? START_OF_LINE : START_ANYWHERE;
}

typedef struct {
    const char *source;
    gsize copied;
    GString *respelled;
} Respelling;

/* A single pass keeps count in "x+", and so follows each place where it started apart from the
 * others, which soon fills the workspace. It keeps no count in "xx*". */
static int respell_plus(pcre2_callout_enumerate_block *block, void *data)
{
    Respelling *respelling = data;
    const char *item = respelling->source + block->pattern_position;
    gsize length = block->next_item_length;

    length -= length > 0 && item[length - 1] == '?';
    if (block->pattern_position < respelling->copied || length < 2 || item[length - 1] != '+' ||
        strchr("()", *item) || strchr("\\*?+", item[length - 2]))
        return 0;
    g_string_append_len(respelling->respelled, respelling->source + respelling->copied,
                        (gssize)(block->pattern_position + length - 1 - respelling->copied));
    g_string_append_printf(respelling->respelled, "%.*s*", (int)length - 1, item);
    respelling->copied = block->pattern_position + length;
    return 0;
}

static char *spell_for_one_pass(const WfPattern *pattern, const char *source)
{
    Respelling respelling = {source, 0, g_string_new("(?s:.*?)(?:")};

    pcre2_callout_enumerate(pattern->code, respell_plus, &respelling);
    g_string_append_printf(respelling.respelled, "%s)", source + respelling.copied);
    return g_string_free(respelling.respelled, FALSE);
}

static void prepare_shortcuts(WfPattern *pattern, const char *source)
{
    g_autofree char *anywhere = spell_for_one_pass(pattern, source);
    PCRE2_SIZE offset = 0;
    int code = 0;

    pattern->start = find_start(source);
    if (pattern->start == START_ANYWHERE && suits_one_pass(source))
        pattern->one_pass = pcre2_compile((PCRE2_SPTR)anywhere, PCRE2_ZERO_TERMINATED, OPTIONS,
                                          &code, &offset, NULL);
}

static gboolean compile(WfPattern *pattern, const char *source, GError **error)
{
    PCRE2_UCHAR message[ERROR_BYTES_MAX];
    PCRE2_SIZE offset = 0;
    int code = 0;

    pattern->code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, OPTIONS, &code, &offset, NULL);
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
    prepare_shortcuts(pattern, source);
    return g_steal_pointer(&pattern);
}

void wf_pattern_free(WfPattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    pcre2_code_free(pattern->one_pass);
    g_free(pattern->item_effort);
    g_free(pattern);
}

typedef struct {
    const WfPattern *pattern;
    const char *text;
    gsize length;
    Meter meter;
    pcre2_match_context *context;
    pcre2_match_data *match;
    gsize start, end; /* of the latest match */
} Search;

static gsize start_of_line(const Search *search, gsize from, gsize position)
{
    const char *newline = memrchr(search->text + from, '\n', position - from);

    return newline ? (gsize)(newline + 1 - search->text) : from;
}

/* PCRE2's ordinary search, which spends at most `allowance`. */
static int backtrack(Search *search, gsize from, gint64 allowance)
{
    gint64 kept_back = MAX(search->meter.effort - allowance, 0);

    search->meter.effort -= kept_back;
    search->meter.from = from;

    int result = pcre2_match(search->pattern->code, (PCRE2_SPTR)search->text, search->length, from,
                             PCRE2_NO_UTF_CHECK, search->match, search->context);
    search->meter.effort += kept_back;
    if (result >= 0) {
        search->start = pcre2_get_ovector_pointer(search->match)[0];
        search->end = pcre2_get_ovector_pointer(search->match)[1];
    }
    return result;
}

static int charge_state(G_GNUC_UNUSED pcre2_callout_block *block, void *data)
{
    Meter *meter = data;

    meter->effort -= STATE_EFFORT;
    return meter->effort < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

/* Goes through the text once, following every way to match at the same time, and so finds where the
 * first match ends. An ordinary search of that line then gives the match as PCRE2 would. */
static int scan_once(Search *search, gsize from)
{
    int workspace[WORKSPACE_INTS];

    pcre2_set_callout(search->context, charge_state, &search->meter);

    int result =
        pcre2_dfa_match(search->pattern->one_pass, (PCRE2_SPTR)search->text, search->length, from,
                        PCRE2_ANCHORED | PCRE2_DFA_SHORTEST | PCRE2_NO_UTF_CHECK, search->match,
                        search->context, workspace, WORKSPACE_INTS);
    pcre2_set_callout(search->context, charge, &search->meter);
    if (result < 0)
        return result;

    gsize end = pcre2_get_ovector_pointer(search->match)[1];
    gsize line = start_of_line(search, from, end > from ? end - 1 : from);
    if (backtrack(search, line, QUICK_EFFORT) < 0 || search->start > end) {
        search->start = line;
        search->end = end;
    }
    return 1;
}

/* Backtracking is far quicker on most expressions, but can take cubic time or worse on one such as
 * /\w+.*refund/ where the text does not match. */
static int find_next(Search *search, gsize from, gboolean *backtracking_is_slow)
{
    int result = PCRE2_ERROR_CALLOUT;

    if (search->pattern->one_pass && !*backtracking_is_slow)
        result = backtrack(search, from, QUICK_EFFORT);
    if (search->pattern->one_pass && result < PCRE2_ERROR_NOMATCH) {
        *backtracking_is_slow = TRUE;
        result = scan_once(search, from);
    }
    return result < PCRE2_ERROR_NOMATCH ? backtrack(search, from, WF_PATTERN_EFFORT) : result;
}

void wf_pattern_search(const WfPattern *pattern, const char *text, gint64 *effort,
                       WfPatternFound *found, gpointer data)
{
    Search search = {.pattern = pattern, .text = text, .length = strlen(text)};
    gboolean backtracking_is_slow = FALSE;

    search.meter =
        (Meter){.pattern = pattern, .effort = *effort - (gint64)search.length / STEP_EFFORT};
    search.context = metered_context(&search.meter);
    search.match = pcre2_match_data_create(1, NULL);
    for (gsize from = 0; from < search.length && search.meter.effort >= 0;) {
        int result = find_next(&search, from, &backtracking_is_slow);

        if (result < 0) {
            if (result != PCRE2_ERROR_NOMATCH)
                search.meter.effort = -1;
            break;
        }

        gboolean is_empty = search.start >= search.end;
        if (is_empty) {
            search.start = start_of_line(&search, from, search.end);
            search.end += strcspn(text + search.end, "\n");
        }
        found(text + search.start, search.end - search.start, data);
        from = pattern->start == START_OF_TEXT ? search.length : search.end + is_empty;
    }
    *effort = search.meter.effort;
    pcre2_match_data_free(search.match);
    pcre2_match_context_free(search.context);
}
