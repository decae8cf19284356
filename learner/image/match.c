#include "learner/image/match.h"

#include "learner/image/models.h"

typedef struct {
    WfTeaching *teaching;
    WfConcept *model;
} Loaded;

struct WfImageMatcher {
    GArray *concepts; /* Loaded */
    GStrv unready;    /* the names of the others */
};

static void clear_loaded(void *data)
{
    Loaded *loaded = data;
    g_clear_pointer(&loaded->teaching, wf_teaching_free);
    g_free(loaded->model);
}

WfImageMatcher *wf_image_matcher_new(WfTxn *txn)
{
    WfImageMatcher *matcher = g_new(WfImageMatcher, 1);
    matcher->concepts = g_array_new(FALSE, FALSE, sizeof(Loaded));
    g_array_set_clear_func(matcher->concepts, clear_loaded);
    g_auto(GStrv) names = wf_concept_names(txn);
    g_autoptr(GStrvBuilder) unready = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        Loaded loaded = {wf_teaching_get(txn, *name), wf_models_get(txn, *name)};
        if (loaded.teaching && loaded.model) {
            g_array_append_val(matcher->concepts, loaded);
        } else {
            clear_loaded(&loaded);
            g_strv_builder_add(unready, *name);
        }
    }
    matcher->unready = g_strv_builder_end(unready);
    return matcher;
}

void wf_image_matcher_free(WfImageMatcher *matcher)
{
    g_array_unref(matcher->concepts);
    g_strfreev(matcher->unready);
    g_free(matcher);
}

static void match_picture(const WfImageMatcher *matcher, const WfPicture *picture, GArray *matches)
{
    if (g_bytes_get_size(picture->descriptor) != sizeof(WfDescriptor))
        return;
    for (guint i = 0; i < matcher->concepts->len; i++) {
        const Loaded *loaded = &g_array_index(matcher->concepts, Loaded, i);
        double score = wf_concept_score(loaded->model, g_bytes_get_data(picture->descriptor, NULL));
        if (wf_teaching_matches(loaded->teaching, score)) {
            WfImageMatch match = {g_strdup(loaded->teaching->name), picture->name, score};
            g_array_append_val(matches, match);
        }
    }
}

static int surer_first(const void *a, const void *b)
{
    return wf_order_falling(((const WfImageMatch *)a)->score, ((const WfImageMatch *)b)->score);
}

static void clear_match(void *match)
{
    g_free(((WfImageMatch *)match)->concept);
}

void wf_image_matcher_apply(const WfImageMatcher *matcher, WfDocument *document)
{
    const GArray *pictures = document->digest->pictures;
    if (pictures->len > 0 && *matcher->unready)
        document->unready_concepts = g_strdupv(matcher->unready);
    if (pictures->len == 0 || matcher->concepts->len == 0)
        return;
    GArray *matches = document->image_matches = g_array_new(FALSE, FALSE, sizeof(WfImageMatch));
    g_array_set_clear_func(matches, clear_match);
    for (guint i = 0; i < pictures->len; i++) {
        const WfPicture *picture = &g_array_index(pictures, WfPicture, i);
        if (picture->outcome == WF_PICTURE_DESCRIBED)
            match_picture(matcher, picture, matches);
        else if (picture->outcome != WF_PICTURE_USELESS)
            document->pictures_missed = TRUE;
    }
    g_array_sort(matches, surer_first);
}

GStrv wf_image_matches_concepts(const WfDocument *document)
{
    const GArray *matches = document->image_matches;
    GPtrArray *concepts = g_ptr_array_new();
    for (guint i = 0; matches && i < matches->len; i++) {
        const char *name = g_array_index(matches, WfImageMatch, i).concept;
        if (!g_ptr_array_find_with_equal_func(concepts, name, g_str_equal, NULL))
            g_ptr_array_add(concepts, g_strdup(name));
    }
    g_ptr_array_add(concepts, NULL);
    return (GStrv)g_ptr_array_free(concepts, FALSE);
}
