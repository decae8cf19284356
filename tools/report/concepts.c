#include "tools/report/concepts.h"

#include <math.h>

/* A forecast is put into words only if it rests on so many pictures of the kind. */
#define FORECAST_PICTURES_MIN 3

static const struct {
    const char *name, *sentence, *hint;
} readinesses[WF_READINESSES] = {
    [WF_READY] = {"ready", NULL, NULL},
    [WF_UNREADY_WITHOUT_YES] = {"needs_yes", "It matches no mail until it has a “yes” example.",
                                "give one with --yes"},
    [WF_UNREADY_WITHOUT_NO] = {"needs_no", "It matches no mail until it has a “no” example.",
                               "give one with --no"},
    [WF_UNREADY_SMALL_POOL] = {"needs_pool",
                               "It matches no mail yet, because it knows too few other pictures to "
                               "tell what is ordinary. It needs a pool of about " G_STRINGIFY(
                                   WF_OTHERS_NEEDED) ".",
                               "an import or \"whyfolder concept pool add\" adds more"},
    [WF_UNREADY_OFTEN_WRONG] =
        {"often_wrong",
         "It matches no mail yet, because it expects more wrong matches than "
         "hits. Check your examples for mistakes, and mark more pictures “yes”.",
         NULL},
    [WF_UNREADY_UNTRAINED] = {"untrained", "It matches no mail until it has been trained again.",
                              "\"whyfolder rebuild\" does that"},
};

static const struct {
    const char *name, *sentence;
} advices[] = {
    [WF_ADVICE_NONE] = {NULL, NULL},
    [WF_ADVICE_MORE_YES] = {"more_yes", "To miss fewer, it needs more “yes” examples, above all of "
                                        "those that do not match yet."},
    [WF_ADVICE_MORE_NO] = {"more_no", "To make fewer wrong matches, it needs more “no” examples: "
                                      "pictures that match wrongly, or that nearly match."},
    [WF_ADVICE_ENOUGH] = {"enough",
                          "You can stop, unless you still see pictures on the wrong side."},
    [WF_ADVICE_MORE_POOL] = {"more_pool",
                             "For now it matches only near copies of its examples. To match more, "
                             "and to tell how often it will be wrong, it needs a pool of "
                             "about " G_STRINGIFY(WF_OTHERS_NEEDED) " other pictures."},
};

static gboolean has_forecast(const WfConceptStatus *status)
{
    return status->advice != WF_ADVICE_NONE && status->advice != WF_ADVICE_MORE_POOL;
}

const char *wf_side_name(WfSide side)
{
    return side == WF_SIDE_UNKNOWN ? NULL : side == WF_SIDE_YES ? "yes" : "no";
}

char *wf_concept_text(const WfConceptStatus *status)
{
    return g_strdup_printf("\"%s\" has %u yes and %u no, at strictness %u.", status->name,
                           status->yes, status->no, status->strictness);
}

/* Doubt is rounded up, and hits down, so that only a near certainty reads as one. */
static guint in_ten(double part, double whole)
{
    return whole > 0 ? (guint)fmin(floor(10 * part / whole + 0.25), 10) : 0;
}

static void remark_forecast(WfRemarks *remarks, const WfForecast *forecast)
{
    if (forecast->hits + forecast->misses < FORECAST_PICTURES_MIN) {
        wf_remark(remarks, NULL,
                  "It has too few examples to tell how many hits and misses to expect.");
        return;
    }
    guint hits = in_ten(forecast->hits, forecast->hits + forecast->misses);
    guint wrong = 10 - in_ten(forecast->hits, forecast->hits + forecast->wrong);
    wf_remark(remarks, NULL,
              "Of 10 new pictures of this kind, expect about %u hit%s and %u miss%s.", hits,
              wf_plural(hits), 10 - hits, hits == 9 ? "" : "es");
    if (hits > 0 && wrong > 0)
        wf_remark(remarks, NULL, "Of 10 pictures that match, expect about %u to be wrong.", wrong);
    else if (hits > 0)
        wf_remark(remarks, NULL, "Expect hardly any other picture to match.");
}

static void remark_readiness(WfRemarks *remarks, WfReadiness readiness)
{
    if (readiness != WF_READY)
        wf_remark(remarks, readinesses[readiness].hint, "%s", readinesses[readiness].sentence);
}

void wf_concept_remarks(WfRemarks *remarks, const WfConceptStatus *status)
{
    remark_readiness(remarks, status->readiness);
    if (has_forecast(status))
        remark_forecast(remarks, &status->forecast);
    if (status->advice != WF_ADVICE_NONE)
        wf_remark(remarks, NULL, "%s", advices[status->advice].sentence);
    if (status->best_step && status->best_step != status->last_step)
        wf_remark(remarks, "\"whyfolder concept back\" returns to that",
                  "It was better after step %u.", status->best_step);
}

static json_t *report_steps(const GArray *steps)
{
    json_t *list = json_array();
    for (guint i = 0; i < steps->len; i++) {
        const WfTeachingStep *step = &g_array_index(steps, WfTeachingStep, i);
        json_array_append_new(list, json_pack("{si si si si sf}", "step", (int)step->number, "yes",
                                              (int)step->yes, "no", (int)step->no, "right",
                                              (int)step->right, "quality", step->quality));
    }
    return list;
}

static json_t *report_forecast(const WfConceptStatus *status)
{
    if (!has_forecast(status))
        return json_null();
    return json_pack("{sf sf sf}", "hits", status->forecast.hits, "misses", status->forecast.misses,
                     "wrong", status->forecast.wrong);
}

json_t *wf_report_concept(const WfConceptStatus *status)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_concept_remarks(remarks, status);
    json_t *object = json_pack(
        "{so si si si ss si sb ss so so}", "name", wf_json_text(status->name), "yes",
        (int)status->yes, "no", (int)status->no, "step", (int)status->last_step, "scorer",
        wf_scorer_name(status->scorer), "strictness", (int)status->strictness, "in_force",
        status->readiness == WF_READY, "readiness", readinesses[status->readiness].name, "text",
        wf_json_take(wf_concept_text(status)), "remarks", wf_json_remarks(remarks));
    if (status->steps)
        json_object_update_new(
            object,
            json_pack("{so so so ss? sb}", "steps", report_steps(status->steps), "best_step",
                      status->best_step ? json_integer(status->best_step) : json_null(), "expected",
                      report_forecast(status), "advice", advices[status->advice].name, "stalled",
                      status->advice == WF_ADVICE_ENOUGH));
    return object;
}

json_t *wf_report_view_picture(const WfViewPicture *shown)
{
    json_t *object = wf_report_picture(shown->picture);
    json_object_update_new(object,
                           json_pack("{sf sb ss?}", "score", shown->score, "matches",
                                     shown->matches, "taught", wf_side_name(shown->taught)));
    return object;
}

json_t *wf_report_picture_reason(const WfPictureReason *reason)
{
    json_t *rests_on = json_object();
    for (WfQuality q = 0; q < WF_QUALITIES; q++)
        json_object_set_new(rests_on, wf_quality_name(q), json_real(reason->rests_on[q]));
    json_t *nearest = json_array();
    for (guint i = 0; i < reason->nearest->len; i++) {
        const WfLikeness *like = &g_array_index(reason->nearest, WfLikeness, i);
        json_t *example = wf_report_picture(like->example);
        json_object_update_new(example, json_pack("{ss sf}", "side", wf_side_name(like->side),
                                                  "likeness", like->likeness));
        json_array_append_new(nearest, example);
    }
    return json_pack("{so sf sb si ss so so}", "concept", wf_json_text(reason->name), "score",
                     reason->score, "matches", reason->matches, "strictness",
                     (int)reason->strictness, "readiness", readinesses[reason->readiness].name,
                     "rests_on", rests_on, "nearest", nearest);
}

void wf_picture_reason_remarks(WfRemarks *remarks, const char *picture,
                               const WfPictureReason *reason)
{
    g_autofree char *kind = wf_concept_with_article(reason->name);
    if (reason->readiness == WF_READY)
        wf_remark(remarks, NULL,
                  "%s %s like %s: it scores %.0f out of 100, and a match takes over %u.", picture,
                  reason->matches ? "looks" : "does not look", kind, 100 * reason->score,
                  reason->strictness);
    else
        wf_remark(remarks, NULL, "%s scores %.0f out of 100 for the concept \"%s\".", picture,
                  100 * reason->score, reason->name);
    remark_readiness(remarks, reason->readiness);
    wf_remark(remarks, NULL,
              "The concept rests on colour (%.0f%%), texture (%.0f%%) and layout (%.0f%%).",
              100 * reason->rests_on[WF_QUALITY_COLOUR], 100 * reason->rests_on[WF_QUALITY_TEXTURE],
              100 * reason->rests_on[WF_QUALITY_LAYOUT]);
}

static void count_in(GPtrArray *parts, guint count, const char *noun)
{
    if (count > 0)
        g_ptr_array_add(parts, g_strdup_printf("%u %s%s", count, noun, wf_plural(count)));
}

char *wf_concept_back_text(const char *name, guint step)
{
    return g_strdup_printf("\"%s\" is as it was after step %u.", name, step);
}

void wf_concept_renamed_remarks(WfRemarks *remarks, const char *name, const char *new_name,
                                const WfConceptReport *report)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    count_in(parts, report->rules, "rule");
    count_in(parts, report->keywords, "keyword");
    if (new_name)
        count_in(parts, report->groups, "group");
    g_autofree char *terms = parts->len ? wf_join_with_and(parts) : NULL;
    if (new_name) {
        wf_remark(remarks, NULL, "“%s” is renamed to “%s”.", name, new_name);
        if (terms)
            wf_remark(remarks, NULL, "The new name replaces the old in %s.", terms);
        return;
    }
    wf_remark(remarks, NULL, "“%s” is deleted. Its pictures stay in the pool.", name);
    gboolean one = report->rules + report->keywords == 1;
    if (terms)
        wf_remark(remarks, NULL, "%s that name%s it %s deleted too.", terms, one ? "s" : "",
                  one ? "is" : "are");
    if (report->groups)
        wf_remark(remarks, NULL, "It is taken out of %u group%s.", report->groups,
                  wf_plural(report->groups));
}

static json_t *report_some(const GPtrArray *pictures, guint most)
{
    json_t *named = json_array();
    for (guint i = 0; i < MIN(pictures->len, most); i++)
        json_array_append_new(named, wf_report_picture(g_ptr_array_index(pictures, i)));
    return json_pack("{si si so}", "count", (int)pictures->len, "more",
                     (int)(pictures->len - json_array_size(named)), "pictures", named);
}

json_t *wf_report_concept_preview(const WfConceptPreview *preview, guint most)
{
    return json_pack("{si si so so so}", "pool", (int)preview->pool, "matching",
                     (int)preview->matching, "gained", report_some(preview->gained, most), "lost",
                     report_some(preview->lost, most), "text",
                     wf_json_take(wf_concept_preview_text(preview)));
}

char *wf_concept_preview_text(const WfConceptPreview *preview)
{
    if (preview->gained->len + preview->lost->len == 0)
        return g_strdup("No picture in the pool would start or stop matching.");
    return g_strdup_printf(
        "Of the pool's %u picture%s, %u would start to match and %u would stop, so that %u match.",
        preview->pool, wf_plural(preview->pool), preview->gained->len, preview->lost->len,
        preview->matching);
}
