#include "learner/core/options.h"

#include "learner/error.h"
#include "learner/similar.h"
#include "learner/text/words.h"

/* A mistake costs less once the message has been read, so filing then takes odds that are lower by
 * this factor: 75% in place of 90%. It does not lower the confidence below the second figure. */
#define ONCE_READ_ODDS_FACTOR 3
#define ONCE_READ_THRESHOLD_LEAST 0.6

static char *check_switch(const char *value, GError **error)
{
    if (g_str_equal(value, "on") || g_str_equal(value, "off"))
        return g_strdup(value);
    wf_fail(error, WF_ERROR_USAGE, "\"%s\" is neither on nor off", value);
    return NULL;
}

static char *check_when(const char *value, GError **error)
{
    if (g_str_equal(value, "arrival") || g_str_equal(value, "read"))
        return g_strdup(value);
    wf_fail(error, WF_ERROR_USAGE, "\"%s\" is neither arrival nor read", value);
    return NULL;
}

static char *check_summary(const char *value, GError **error)
{
    if (g_strv_contains((const char *[]){"daily", "weekly", "off", NULL}, value))
        return g_strdup(value);
    wf_fail(error, WF_ERROR_USAGE, "\"%s\" is not daily, weekly or off", value);
    return NULL;
}

/* The confidence that a boldness stands for, or 0 if there is no such boldness. */
static double threshold_of(const char *boldness)
{
    static const struct {
        const char *name;
        double threshold;
    } levels[] = {{"careful", 0.97}, {"normal", 0.9}, {"bold", 0.75}};
    for (guint i = 0; i < G_N_ELEMENTS(levels); i++)
        if (g_str_equal(boldness, levels[i].name))
            return levels[i].threshold;
    char *end = NULL;
    double number = g_ascii_strtod(boldness, &end);
    return !*end && number >= 0.5 && number < 1 ? number : 0;
}

static char *check_boldness(const char *value, GError **error)
{
    if (threshold_of(value) > 0)
        return g_strdup(value);
    wf_fail(error, WF_ERROR_USAGE,
            "\"%s\" is not careful, normal, bold or a confidence from 0.5 to below 1", value);
    return NULL;
}

static char *check_language(const char *value, GError **error)
{
    g_autoptr(WfLanguage) language = wf_language_new(value, error);
    return language ? g_strdup(wf_language_name(language)) : NULL;
}

static char *check_method(const char *value, GError **error)
{
    const WfMethod *method = wf_method_find(value, error);
    return method ? g_strdup(method->name) : NULL;
}

/* Negative for text that is no number from 0 to below 1. */
static double fraction_of(const char *text)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return *text && !*end && number < 1 ? number : -1;
}

static char *check_fraction(const char *value, GError **error)
{
    if (fraction_of(value) >= 0)
        return g_strdup(value);
    wf_fail(error, WF_ERROR_USAGE, "\"%s\" is not a number from 0 to below 1, such as 0.4", value);
    return NULL;
}

typedef struct {
    const char *name;
    const char *fallback;
    char *(*check)(const char *value, GError **error); /* gives the spelling to store */
} Option;

static const Option all_options[] = {
    {"filing", "off", check_switch},      {"boldness", "normal", check_boldness},
    {"when", "arrival", check_when},      {"summary", "daily", check_summary},
    {"threads", "on", check_switch},      {"language", NULL, check_language},
    {"method", "linear", check_method},   {"bayes-delta", "0.6", check_fraction},
    {"bayes-theta", "0", check_fraction},
};

static const Option *find_option(const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(all_options); i++)
        if (g_str_equal(name, all_options[i].name))
            return &all_options[i];
    return NULL;
}

GStrv wf_option_names(void)
{
    GStrv names = g_new0(char *, G_N_ELEMENTS(all_options) + 1);
    for (guint i = 0; i < G_N_ELEMENTS(all_options); i++)
        names[i] = g_strdup(all_options[i].name);
    return names;
}

char *wf_option_get(WfTxn *txn, const char *name)
{
    WfSlice value;
    if (wf_txn_get(txn, WF_TABLE_OPTIONS, wf_slice_text(name), &value))
        return g_utf8_make_valid(value.data, (gssize)value.size);
    return g_strdup(find_option(name)->fallback);
}

static gboolean fail_unknown(const char *name, GError **error)
{
    g_auto(GStrv) names = wf_option_names();
    const char *meant = wf_similar_name(name, (const char *const *)names);
    g_autofree char *all = g_strjoinv(", ", names);
    if (meant)
        return wf_fail(error, WF_ERROR_USAGE, "there is no option \"%s\"; did you mean %s?", name,
                       meant);
    return wf_fail(error, WF_ERROR_USAGE, "there is no option \"%s\", only %s", name, all);
}

gboolean wf_option_set(WfTxn *txn, const char *name, const char *value, GError **error)
{
    const Option *option = find_option(name);
    if (!option)
        return fail_unknown(name, error);
    g_autofree char *typed = g_strstrip(g_ascii_strdown(value, -1));
    gboolean is_default = g_str_equal(typed, "default");
    g_autofree char *checked = is_default ? NULL : option->check(typed, error);
    if (!is_default && !checked)
        return FALSE;
    if (is_default || g_strcmp0(checked, option->fallback) == 0)
        wf_txn_delete(txn, WF_TABLE_OPTIONS, wf_slice_text(name));
    else
        wf_txn_put(txn, WF_TABLE_OPTIONS, wf_slice_text(name), wf_slice_text(checked));
    return TRUE;
}

static gboolean is_set_to(WfTxn *txn, const char *name, const char *wanted)
{
    g_autofree char *value = wf_option_get(txn, name);
    return g_str_equal(value, wanted);
}

static double threshold_once_read(double threshold)
{
    double lowered = threshold / (threshold + ONCE_READ_ODDS_FACTOR * (1 - threshold));
    return MAX(lowered, MIN(threshold, ONCE_READ_THRESHOLD_LEAST));
}

static WfSummaryPeriod summary_period(WfTxn *txn)
{
    if (is_set_to(txn, "summary", "off"))
        return WF_SUMMARY_OFF;
    return is_set_to(txn, "summary", "weekly") ? WF_SUMMARY_WEEKLY : WF_SUMMARY_DAILY;
}

static void load_method(WfOptions *options, WfTxn *txn)
{
    g_autofree char *method = wf_option_get(txn, "method");
    g_autofree char *delta = wf_option_get(txn, "bayes-delta");
    g_autofree char *theta = wf_option_get(txn, "bayes-theta");
    options->method = wf_method_find(method, NULL);
    options->delta = fraction_of(delta);
    options->theta = fraction_of(theta);
    if (!options->method || options->delta < 0 || options->theta < 0)
        wf_txn_damaged(txn, "the options of the method");
}

void wf_options_load(WfOptions *options, WfTxn *txn)
{
    g_autofree char *boldness = wf_option_get(txn, "boldness");
    options->filing = is_set_to(txn, "filing", "on");
    options->once_read = is_set_to(txn, "when", "read");
    options->summary = summary_period(txn);
    options->threads = is_set_to(txn, "threads", "on");
    options->threshold = threshold_of(boldness);
    if (options->once_read)
        options->threshold = threshold_once_read(options->threshold);
    options->language = wf_option_get(txn, "language");
    load_method(options, txn);
    if (options->threshold == 0)
        wf_txn_damaged(txn, "the option boldness");
}

void wf_options_clear(WfOptions *options)
{
    g_clear_pointer(&options->language, g_free);
}
