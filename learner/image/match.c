#include "learner/image/match.h"

#include "learner/error.h"
#include "learner/helper.h"
#include "learner/image/models.h"

/* A sentence names this many concepts at most, and this much of a picture's name. */
#define DESCRIBED_MAX 2
#define NAME_SHOWN_MAX 40

typedef struct {
    const WfPicture *picture;
    WfDescription seen;
} Decoded;

typedef struct {
    WfSighting sighting;
    double score;
} Match;

WfDecoder *wf_image_decoder_new(void)
{
    g_autofree char *program = wf_helper_path(WF_DECODER_PROGRAM);
    return wf_decoder_new(program);
}

gboolean wf_look_is_wanted(WfTxn *txn)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_CONCEPT_MODELS);
    return wf_cursor_next(cursor, NULL, NULL);
}

static int larger_first(const void *left, const void *right)
{
    gsize a = g_bytes_get_size((*(const WfPicture *const *)left)->data);
    gsize b = g_bytes_get_size((*(const WfPicture *const *)right)->data);
    return (a < b) - (a > b);
}

static GArray *decode(WfDecoder *decoder, const WfDigest *digest, gboolean *failed)
{
    g_autoptr(GPtrArray) pictures = g_ptr_array_new();
    for (guint i = 0; i < digest->pictures->len; i++)
        if (g_array_index(digest->pictures, WfPicture, i).data)
            g_ptr_array_add(pictures, &g_array_index(digest->pictures, WfPicture, i));
    g_ptr_array_sort(pictures, larger_first);

    GArray *all = g_array_new(FALSE, FALSE, sizeof(Decoded));
    gint64 deadline = g_get_monotonic_time() + WF_MESSAGE_SECONDS_MAX * G_TIME_SPAN_SECOND;
    for (guint i = 0; i < MIN(pictures->len, WF_MESSAGE_PICTURES_MAX); i++) {
        Decoded decoded = {.picture = g_ptr_array_index(pictures, i)};
        g_autoptr(GError) error = NULL;
        wf_decoder_describe(decoder, decoded.picture->data, deadline, &decoded.seen, NULL, &error);
        if (!error && !wf_is_tracking_pixel(&decoded.seen))
            g_array_append_val(all, decoded);
        /* A picture that is refused is the sender's affair; anything else is ours. */
        *failed |= error && !g_error_matches(error, WF_ERROR, WF_ERROR_DATA);
        if (g_error_matches(error, WF_ERROR, WF_ERROR_BUSY) ||
            g_error_matches(error, WF_ERROR, WF_ERROR_CONFIG))
            break;
    }
    return all;
}

static void match(WfTxn *txn, const char *name, const GArray *all, GArray *matches)
{
    g_autofree WfConcept *model = wf_models_get(txn, name);
    g_autoptr(WfTeaching) teaching = model ? wf_teaching_get(txn, name) : NULL;
    for (guint i = 0; teaching && i < all->len; i++) {
        const Decoded *decoded = &g_array_index(all, Decoded, i);
        double score = wf_concept_score(model, &decoded->seen.descriptor);
        if (wf_teaching_matches(teaching, score)) {
            Match found = {{g_strdup(name), decoded->picture->name}, score};
            g_array_append_val(matches, found);
        }
    }
}

static int surer_first(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    return wf_order_falling(a->score, b->score);
}

static void clear_sighting(void *sighting)
{
    g_free((char *)((WfSighting *)sighting)->concept);
}

GArray *wf_look(WfTxn *txn, WfDecoder *decoder, const WfDigest *digest, gboolean *failed)
{
    GArray *sightings = g_array_new(FALSE, FALSE, sizeof(WfSighting));
    g_array_set_clear_func(sightings, clear_sighting);
    g_autoptr(GArray) decoded = decode(decoder, digest, failed);
    if (decoded->len == 0)
        return sightings;

    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_auto(GStrv) names = wf_concept_names(txn);
    for (char **name = names; *name; name++)
        match(txn, *name, decoded, matches);
    g_array_sort(matches, surer_first);
    for (guint i = 0; i < matches->len; i++)
        g_array_append_val(sightings, g_array_index(matches, Match, i).sighting);
    return sightings;
}

static gboolean is_first_of_its_concept(const GArray *sightings, guint index)
{
    const WfSighting *all = &g_array_index(sightings, WfSighting, 0);
    for (guint i = 0; i < index; i++)
        if (g_str_equal(all[i].concept, all[index].concept))
            return FALSE;
    return TRUE;
}

GStrv wf_sightings_concepts(const GArray *sightings)
{
    g_autoptr(GStrvBuilder) concepts = g_strv_builder_new();
    for (guint i = 0; sightings && i < sightings->len; i++)
        if (is_first_of_its_concept(sightings, i))
            g_strv_builder_add(concepts, g_array_index(sightings, WfSighting, i).concept);
    return g_strv_builder_end(concepts);
}

static void describe(GString *text, const WfSighting *sighting)
{
    g_autofree char *concept = wf_concept_with_article(sighting->concept);
    g_autofree char *name = g_utf8_substring(
        sighting->picture, 0, MIN(g_utf8_strlen(sighting->picture, -1), NAME_SHOWN_MAX));
    if (!*name)
        g_string_append(text, text->len ? "a picture" : "A picture");
    g_string_append_printf(text, "%s%s looks like %s", name,
                           g_str_equal(name, sighting->picture) ? "" : "...", concept);
}

char *wf_sightings_describe(const GArray *sightings, gboolean failed)
{
    if (!sightings || sightings->len == 0)
        return failed ? g_strdup("Its pictures could not be looked at.") : NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0, described = 0; i < sightings->len && described < DESCRIBED_MAX; i++) {
        if (!is_first_of_its_concept(sightings, i))
            continue;
        if (described++)
            g_string_append(text, ", and ");
        describe(text, &g_array_index(sightings, WfSighting, i));
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
