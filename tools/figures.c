#include "tools/figures.h"

void wf_columns_add_share(WfColumns *columns, guint part, guint whole)
{
    g_autofree char *text = wf_share_text(part, whole);
    wf_columns_add(columns, "%s", text);
}

void wf_print_confusions(const char *heading, const GArray *confusions, guint most)
{
    if (confusions->len == 0)
        return;
    wf_say("%s", "");
    wf_say("%s", heading);
    for (guint i = 0; i < MIN(confusions->len, most); i++) {
        g_autofree char *text = wf_confusion_text(&g_array_index(confusions, WfConfusion, i));
        wf_say_wrapped("  ", "%s", text);
    }
}
