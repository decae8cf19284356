#include "learner/image/wording.h"

#include "learner/concept-types.h"
#include "learner/image/describe.h"
#include "learner/image/match.h"

/* A sentence names this many concepts at most, and this many characters of a picture's name. */
#define CONCEPTS_NAMED_MAX 2
#define NAME_SHOWN_MAX 40

/* The outcomes in which a picture was not taken into account although it might have matched, each
 * with the sentence that tells the user so. */
static const struct {
    WfPictureOutcome outcome;
    const char *sentence;
} omissions[] = {
    {WF_PICTURE_FAILED, "Its pictures could not be looked at."},
    {WF_PICTURE_BAD_PDF, "The first page of a PDF could not be looked at."},
    {WF_PICTURE_REFUSED,
     "A picture was passed over, because it is damaged, too large or in another format."},
    {WF_PICTURE_TOO_MANY,
     "Only its " G_STRINGIFY(WF_MESSAGE_PICTURES_MAX) " largest pictures were looked at."},
};

static void append_match(GString *text, const WfImageMatch *match)
{
    g_autofree char *concept = wf_concept_with_article(match->concept);
    g_autofree char *name =
        g_utf8_substring(match->picture, 0, MIN(g_utf8_strlen(match->picture, -1), NAME_SHOWN_MAX));
    if (!*name)
        g_string_append(text, text->len ? "a picture" : "A picture");
    g_string_append_printf(text, "%s%s looks like %s", name,
                           g_str_equal(name, match->picture) ? "" : "...", concept);
}

static void append_matches(GString *text, const WfDocument *document)
{
    g_auto(GStrv) concepts = wf_image_matches_concepts(document);
    for (guint i = 0; i < CONCEPTS_NAMED_MAX && concepts[i]; i++) {
        const WfImageMatch *surest = &g_array_index(document->image_matches, WfImageMatch, 0);
        while (!g_str_equal(surest->concept, concepts[i]))
            surest++;
        if (i > 0)
            g_string_append(text, ", and ");
        append_match(text, surest);
    }
    if (concepts[0])
        g_string_append_c(text, '.');
}

static gboolean has_outcome(const GArray *pictures, WfPictureOutcome outcome)
{
    for (guint i = 0; i < pictures->len; i++)
        if (g_array_index(pictures, WfPicture, i).outcome == outcome)
            return TRUE;
    return FALSE;
}

char *wf_pictures_sentences(const WfDocument *document)
{
    if (!document->image_matches)
        return NULL;
    GString *text = g_string_new(NULL);
    append_matches(text, document);
    for (gsize i = 0; i < G_N_ELEMENTS(omissions); i++)
        if (has_outcome(document->digest->pictures, omissions[i].outcome))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", omissions[i].sentence);
    return g_string_free(text, text->len == 0);
}
