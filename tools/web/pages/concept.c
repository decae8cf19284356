/* Teaching one concept: the two panels of Amershi et al. (2009), and how good it has become. */
#include "tools/web/chart.h"
#include "tools/web/pages.h"
#include "tools/web/pictures.h"
#include "tools/web/problem.h"
#include "tools/web/view.h"

typedef enum {
    OVERVIEW, /* a few pictures of each side */
    RANKING,  /* the whole pool, a page at a time */
    EXAMPLES,
} Layout;

typedef struct {
    const char *name, *label, *meaning;
    Layout layout;
    WfViewMethod method;
    gboolean neighbours;
    gboolean is_minor; /* it is offered only among the other ways to look */
} View;

static const View views[] = {
    {"global", "Overview", "The whole range of each side. “Not matching” starts with near misses.",
     OVERVIEW, WF_VIEW_GLOBAL, FALSE, FALSE},
    {"all", "All pictures", "Every picture, the most like your “yes” examples first.", RANKING, 0,
     FALSE, FALSE},
    {"examples", "Your examples",
     "The pictures that you have marked. Mark one again to change your mind.", EXAMPLES, 0, FALSE,
     FALSE},
    {"global-neighbours", "Overview with look-alikes",
     "Typical pictures, each followed by those most like it.", OVERVIEW, WF_VIEW_GLOBAL, TRUE,
     TRUE},
    {"projected", "By differences",
     "Each run of seven follows one way in which the pictures differ.", OVERVIEW, WF_VIEW_PROJECTED,
     FALSE, TRUE},
    {"projected-neighbours", "Differences with look-alikes",
     "Runs of seven follow ways in which the pictures differ, each with look-alikes after it.",
     OVERVIEW, WF_VIEW_PROJECTED, TRUE, TRUE},
    {"certain", "Surest", "The pictures that whyfolder is surest of.", OVERVIEW, WF_VIEW_CERTAIN,
     FALSE, TRUE},
};

static const View more_like_this = {
    "like", NULL, "The pictures most like the first one.", RANKING, 0, FALSE, FALSE};

static const View *show_views(WfRequest *request)
{
    const View *chosen = wf_form_find(request->query, "like") ? &more_like_this : views;
    for (const View *view = views; view < views + G_N_ELEMENTS(views); view++)
        if (g_str_equal(view->name, wf_form_get(request->query, "view")))
            chosen = view;
    json_t *lists[] = {json_array(), json_array()};
    for (const View *view = views; view < views + G_N_ELEMENTS(views); view++)
        json_array_append_new(lists[view->is_minor],
                              json_pack("{ss ss sb}", "view", view->name, "label", view->label,
                                        "chosen", view == chosen));
    wf_request_set_all(request,
                       json_pack("{so so sb ss sb sb}", "views", lists[FALSE], "minor_views",
                                 lists[TRUE], "in_minor_view", chosen->is_minor, "meaning",
                                 chosen->meaning, "examples", chosen->layout == EXAMPLES, "ranking",
                                 chosen->layout == RANKING));
    return chosen;
}

static json_t *view_picture(const WfRequest *request, const View *view, const WfViewPicture *one)
{
    json_t *picture = wf_pictures_select(request, wf_report_view_picture(one));
    json_object_update_new(picture, json_pack("{si sb}", "column",
                                              view->layout == OVERVIEW ? (int)one->column + 1 : 0,
                                              "neighbour", one->neighbour));
    return picture;
}

static json_t *view_side(const WfRequest *request, const WfConceptView *shown, const View *view,
                         WfSide side)
{
    static const char *const headings[][2] = {
        [OVERVIEW] = {"Matching", "Not matching"}, [EXAMPLES] = {"Marked “yes”", "Marked “no”"}};
    json_t *pictures = json_array();
    for (guint i = 0; i < shown->pictures->len; i++) {
        const WfViewPicture *one = &g_array_index(shown->pictures, WfViewPicture, i);
        if ((view->layout == OVERVIEW ? one->side : one->taught) == side)
            json_array_append_new(pictures, view_picture(request, view, one));
    }
    return json_pack("{ss so}", "heading", headings[view->layout][side], "pictures", pictures);
}

static json_t *view_panels(WfRequest *request, const WfConceptView *shown, const View *view)
{
    if (view->layout != RANKING)
        return json_pack("[oo]", view_side(request, shown, view, WF_SIDE_YES),
                         view_side(request, shown, view, WF_SIDE_NO));
    json_t *pictures = json_array();
    guint first = wf_pictures_page(request, shown->pictures->len);
    for (guint i = first; i < MIN(shown->pictures->len, first + WF_PICTURES_PER_PAGE); i++)
        json_array_append_new(
            pictures,
            view_picture(request, view, &g_array_index(shown->pictures, WfViewPicture, i)));
    return json_pack("[{ss so}]", "heading",
                     view == &more_like_this ? "More like this" : "All pictures", "pictures",
                     pictures);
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
    gboolean with_steps = wf_request_wants(request, "quality");
    g_autoptr(WfConceptStatus) status =
        wf_concept_status(request->mailbox, name, with_steps ? WF_STEPS_JUDGED_MAX : 0, error);
    if (!status)
        return FALSE;
    g_autofree char *strictness = g_strdup_printf("%u", status->strictness);
    wf_request_fill_in(request, "strictness", "strictness", strictness);
    wf_request_fill_in(request, "rename", "new_name", status->name);
    wf_request_set(request, "concept", wf_report_concept(status));
    if (with_steps)
        wf_request_set(
            request, "quality",
            json_pack("{so si}", "chart", view_curve(status->steps), "better",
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

static WfConceptView *find_pictures(const WfRequest *request, const char *name, const View *view,
                                    GError **error)
{
    const char *like = view == &more_like_this ? wf_form_get(request->query, "like") : NULL;
    /* The library would also accept a file's path, with which a visitor could read the server's
     * files. */
    WfId id;
    if (like && !wf_id_from_hex(like, &id)) {
        wf_fail(error, WF_ERROR_NO_INPUT, "that is not one of your pictures");
        return NULL;
    }
    if (view->layout != OVERVIEW)
        return wf_concept_rank(request->mailbox, name, like, error);
    return wf_concept_overview(request->mailbox, name, view->method, view->neighbours, error);
}

static gboolean show_panels(WfRequest *request, const char *name, GError **error)
{
    const View *view = show_views(request);
    g_autoptr(WfConceptView) shown = find_pictures(request, name, view, error);
    if (!shown)
        return FALSE;
    wf_request_set_all(request, json_pack("{ss ss si si so}", "title", shown->name, "name",
                                          shown->name, "yes", (int)shown->yes, "no", (int)shown->no,
                                          "panels", view_panels(request, shown, view)));
    return !shown->exists ||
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
