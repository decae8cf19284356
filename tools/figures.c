#include "tools/figures.h"

#include <math.h>

char *wf_share_text(guint part, guint whole)
{
    if (whole == 0)
        return g_strdup("-");
    long percent = lround(100.0 * part / whole);
    return g_strdup_printf("%ld%%", CLAMP(percent, part > 0, 100 - (part < whole)));
}

void wf_columns_add_share(WfColumns *columns, guint part, guint whole)
{
    g_autofree char *text = wf_share_text(part, whole);
    wf_columns_add(columns, "%s", text);
}

json_t *wf_json_share(guint part, guint whole)
{
    return whole ? json_real((double)part / whole) : json_null();
}

void wf_print_confusions(const char *heading, const GArray *confusions, guint most)
{
    if (confusions->len == 0)
        return;
    wf_say("%s", "");
    wf_say("%s", heading);
    for (guint i = 0; i < MIN(confusions->len, most); i++) {
        const WfConfusion *confusion = &g_array_index(confusions, WfConfusion, i);
        g_autofree char *filed =
            confusion->filed ? g_strdup_printf("and was sure enough to file %u", confusion->filed)
                             : g_strdup("but was not sure enough to file any");
        wf_say_wrapped("  ", "For %u message%s of %s it guessed %s, %s.", confusion->count,
                       wf_plural(confusion->count), confusion->belongs, confusion->taken_for,
                       filed);
    }
}

json_t *wf_json_confusions(const GArray *confusions)
{
    json_t *list = json_array();
    for (guint i = 0; i < confusions->len; i++) {
        const WfConfusion *confusion = &g_array_index(confusions, WfConfusion, i);
        json_array_append_new(
            list, json_pack("{so so si si}", "belongs", wf_json_text(confusion->belongs),
                            "taken_for", wf_json_text(confusion->taken_for), "count",
                            (int)confusion->count, "filed", (int)confusion->filed));
    }
    return list;
}
