#include "tools/web/options.h"

#include "learner/feedback.h"
#include "tools/report/status.h"
#include "tools/web/change.h"
#include "tools/web/view.h"

typedef struct {
    const char *value, *label, *meaning;
} Choice;

typedef struct {
    const char *name; /* of the option, of its form's field and of its action */
    const char *title;
    Choice choices[4]; /* they end with one that has no value */
} Option;

enum {
    BOLDNESS,
    WHEN,
    SUMMARY,
    OPTIONS
};

static const Option options[OPTIONS] = {
    [BOLDNESS] = {"boldness",
                  "How bold",
                  {{"careful", "Careful", "Files less, and is very seldom wrong."},
                   {"normal", "Normal", "Files mail when it is quite sure."},
                   {"bold", "Bold", "Files more, and is wrong more often."}}},
    [WHEN] = {"when",
              "When to file",
              {{"arrival", "At once", "Mail is filed as it arrives."},
               {"read", "Once read",
                "Mail comes to the inbox, and is filed a day after you have read it."}}},
    [SUMMARY] = {"summary",
                 "Summary of filed mail",
                 {{"daily", "Daily", "One message a day lists what was filed and is still unread."},
                  {"weekly", "Weekly",
                   "One message a week lists what was filed and is still unread."},
                  {"off", "Off", "You get no summary."}}},
};

static json_t *view_option(const Option *option, const char *current)
{
    json_t *choices = json_array();
    gboolean offered = FALSE;
    for (const Choice *choice = option->choices; choice->value; choice++) {
        gboolean chosen = g_strcmp0(current, choice->value) == 0;
        offered |= chosen;
        json_array_append_new(choices, json_pack("{ss ss ss sb}", "value", choice->value, "label",
                                                 choice->label, "meaning", choice->meaning,
                                                 "chosen", chosen));
    }
    return json_pack("{ss ss so ss?}", "name", option->name, "heading", option->title, "choices",
                     choices, "own", offered ? NULL : current);
}

json_t *wf_view_options(const WfMailboxStatus *status)
{
    json_t *list = json_array();
    for (guint i = 0; i < OPTIONS; i++) {
        for (guint k = 0; k < status->options->len; k++) {
            const WfOptionStatus *option = &g_array_index(status->options, WfOptionStatus, k);
            if (g_str_equal(option->name, options[i].name))
                json_array_append_new(list, view_option(&options[i], option->value));
        }
    }
    return list;
}

static gboolean switch_filing(WfChange *change, GError **error)
{
    gboolean on = change->variant;
    char *folder = (char *)wf_form_find(change->form, "folder");
    if (folder) {
        wf_change_say(change, wf_json_take(wf_folder_filing_text(folder, on)));
        return wf_set_folder_filing(change->mailbox, (char *[]){folder, NULL}, on, change->preview,
                                    error);
    }
    g_autoptr(WfMailboxStatus) status = on ? wf_status(change->mailbox, error) : NULL;
    if (on && !status)
        return FALSE;
    wf_change_say(change, wf_json_take(wf_filing_text(status, on)));
    return wf_set_option(change->mailbox, "filing", on ? "on" : "off", change->preview, error);
}

static gboolean set_option(WfChange *change, GError **error)
{
    const Option *option = &options[change->variant];
    const char *value = wf_form_get(change->form, option->name);
    for (const Choice *choice = option->choices; choice->value; choice++) {
        if (!g_str_equal(choice->value, value))
            continue;
        wf_change_say(change, wf_view_text("%s: %s.", option->title, choice->label));
        wf_change_say(change, wf_json_text(choice->meaning));
        return wf_set_option(change->mailbox, option->name, value, change->preview, error);
    }
    return wf_fail(error, WF_ERROR_USAGE, "there is no such choice");
}

const WfFormAction wf_option_actions[] = {
    {"filing-on", switch_filing, NULL, TRUE, FALSE},
    {"filing-off", switch_filing, NULL, FALSE, FALSE},
    {"folder-on", switch_filing, NULL, TRUE, TRUE},
    {"folder-off", switch_filing, NULL, FALSE, TRUE},
    {"boldness", set_option, NULL, BOLDNESS, FALSE},
    {"when", set_option, NULL, WHEN, TRUE},
    {"summary", set_option, NULL, SUMMARY, TRUE},
    {0},
};
