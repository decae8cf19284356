/* Teaching one concept: the two panels of Amershi et al. (2009), and how good it has become. */
#include "learner/concept-status.h"
#include "learner/concept-view.h"
#include "tools/web/chart.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

typedef struct {
    const char *name, *label, *meaning;
    WfViewMethod method;
    gboolean neighbours;
} View;

static const View views[] = {
    {"global", "Overview", "The whole range of each side, odd ones included.", WF_VIEW_GLOBAL,
     FALSE},
    {"global-neighbours", "Overview with look-alikes",
     "Each row starts with a typical picture; those most like it follow.", WF_VIEW_GLOBAL, TRUE},
    {"projected", "By differences", "Each row runs along one way in which the pictures differ.",
     WF_VIEW_PROJECTED, FALSE},
    {"projected-neighbours", "Differences with look-alikes",
     "Rows run along ways in which the pictures differ, with look-alikes below.", WF_VIEW_PROJECTED,
     TRUE},
    {"certain", "Surest", "The pictures that whyfolder is surest of.", WF_VIEW_CERTAIN, FALSE},
};

/* Returns the chosen one, or NULL for the user's own examples, which no view shows. */
static const View *show_views(WfRequest *request)
{
    const char *name = wf_form_get(request->query, "view");
    const View *chosen = g_str_equal(name, "examples") ? NULL : views + G_N_ELEMENTS(views) - 1;
    while (chosen && chosen > views && !g_str_equal(chosen->name, name))
        chosen--;
    json_t *list = json_array();
    for (const View *view = views; view < views + G_N_ELEMENTS(views); view++)
        json_array_append_new(list, json_pack("{ss ss sb}", "view", view->name, "label",
                                              view->label, "chosen", view == chosen));
    wf_request_set_all(request, json_pack("{so ss? sb}", "views", list, "meaning",
                                          chosen ? chosen->meaning : NULL, "examples", !chosen));
    return chosen;
}

static json_t *view_panel(const WfConceptView *shown, const View *view, WfSide side)
{
    json_t *pictures = json_array();
    for (guint i = 0; i < shown->pictures->len; i++) {
        const WfViewPicture *one = &g_array_index(shown->pictures, WfViewPicture, i);
        if ((view ? one->side : one->taught) != side)
            continue;
        json_t *picture = wf_picture_view(one->picture);
        json_object_update_new(picture,
                               json_pack("{si sb}", "column", view ? (int)one->column + 1 : 0,
                                         "neighbour", one->neighbour));
        json_array_append_new(pictures, picture);
    }
    return json_pack("{sb so}", "matching", side == WF_SIDE_YES, "pictures", pictures);
}

static json_t *view_curve(const GArray *steps)
{
    if (steps->len == 0)
        return json_null();
    guint floor = 60;
    for (guint i = 0; i < steps->len; i++)
        floor = g_array_index(steps, WfTeachingStep, i).quality < 0.6 ? 0 : floor;
    json_t *chart = wf_chart_new("The quality after each step.", steps->len, floor);
    wf_chart_add_line(chart, "chosen", "How often a “yes” outscores a “no”; 50% is guessing");
    for (guint i = 0; i < steps->len; i++) {
        const WfTeachingStep *step = &g_array_index(steps, WfTeachingStep, i);
        wf_chart_add_point(chart, i, step->quality,
                           wf_view_text("Step %u: %d%%, with %u yes and %u no", step->number,
                                        wf_percent(step->quality), step->yes, step->no));
        wf_chart_label(chart, i, wf_view_text("Step %u", step->number));
    }
    return chart;
}

static gboolean show_status(WfRequest *request, const char *name, GError **error)
{
    gboolean with_curve = wf_request_wants(request, "quality");
    g_autoptr(WfConceptStatus) status =
        wf_concept_status(request->mailbox, name, with_curve ? WF_STEPS_JUDGED_MAX : 0, error);
    if (!status)
        return FALSE;
    g_autofree char *strictness = g_strdup_printf("%u", status->strictness);
    wf_request_fill_in(request, "strictness", "strictness", strictness);
    wf_request_set_all(request, json_pack("{sb sb}", "taught", TRUE, "in_force", status->in_force));
    if (with_curve)
        wf_request_set(
            request, "quality",
            json_pack("{so si si}", "chart", view_curve(status->steps), "stalled",
                      status->stalled ? WF_STEPS_WITHOUT_GAIN : 0, "better",
                      status->best_step == status->last_step ? 0 : (int)status->best_step));
    return TRUE;
}

static gboolean show_rules(WfRequest *request, const char *name, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    g_autoptr(GArray) rules = status ? wf_rules_of_concept(request->mailbox, name, error) : NULL;
    if (rules)
        wf_request_set_all(request,
                           json_pack("{so so}", "folder_names", wf_view_folder_names(status),
                                     "rules", wf_view_rules(rules, NULL)));
    return rules != NULL;
}

static gboolean show_panels(WfRequest *request, const char *name, GError **error)
{
    const View *view = show_views(request);
    g_autoptr(WfConceptView) shown =
        view ? wf_concept_overview(request->mailbox, name, view->method, view->neighbours, error)
             : wf_concept_rank(request->mailbox, name, error);
    if (!shown)
        return FALSE;
    wf_request_set_all(request, json_pack("{ss ss si si s[oo]}", "title", shown->name, "name",
                                          shown->name, "yes", (int)shown->yes, "no", (int)shown->no,
                                          "panels", view_panel(shown, view, WF_SIDE_YES),
                                          view_panel(shown, view, WF_SIDE_NO)));
    return shown->yes + shown->no == 0 ||
           (show_status(request, shown->name, error) && show_rules(request, shown->name, error));
}

gboolean wf_page_concept(WfRequest *request, GError **error)
{
    const char *name = wf_form_get(request->query, "name");
    g_autoptr(GError) problem = NULL;
    if (g_str_equal(wf_form_get(request->query, "part"), "quality")
            ? show_status(request, name, &problem)
            : show_panels(request, name, &problem))
        return wf_request_render(request, "concept");
    if (!g_error_matches(problem, WF_ERROR, WF_ERROR_USAGE)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    /* The name was typed in the list's form. */
    wf_request_fill_in(request, "concept", "name", name);
    wf_request_blame(request, "concept", "name", problem->message);
    return wf_page_concepts(request, error);
}
