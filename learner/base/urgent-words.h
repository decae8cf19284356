/* The phrases by which urgent mail is known, and finding them in a message. The file
 * urgent-words.txt, beside this one, has the phrases and describes their notation. */
#pragma once

#include <glib.h>

/* It never changes, so threads may share it. */
typedef struct WfUrgentWords WfUrgentWords;

/* The phrases that are built in. They last as long as the process. */
WfUrgentWords *wf_urgent_words_builtin(void);

/* Those and the ones in a site's own file. A fault in it is WF_ERROR_CONFIG. */
WfUrgentWords *wf_urgent_words_load(const char *path, GError **error);

WfUrgentWords *wf_urgent_words_ref(WfUrgentWords *words);
void wf_urgent_words_unref(WfUrgentWords *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfUrgentWords, wf_urgent_words_unref)

typedef struct {
    const char *kind; /* the phrase's heading, such as "a one-time code"; NULL if none was found */
    gboolean in_subject;
    const char *start; /* the phrase as the message spells it; not terminated */
    gsize length;
} WfUrgentFinding;

/* The first phrase in the subject, or else in the opening of the text; failing that, the strongest
 * clue, if the clues add up to enough. Both strings are valid UTF-8. */
WfUrgentFinding wf_urgent_words_find(const WfUrgentWords *words, const char *subject,
                                     const char *text);
