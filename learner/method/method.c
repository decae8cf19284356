#include "learner/method/method.h"

#include "learner/error.h"

const WfMethod *const *wf_methods(void)
{
    static const WfMethod *const methods[] = {&wf_method_linear, &wf_method_bayes,
                                              &wf_method_ripper, NULL};
    return methods;
}

const WfMethod *wf_method_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new("");
    for (const WfMethod *const *method = wf_methods(); *method; method++) {
        if (g_ascii_strcasecmp(name, (*method)->name) == 0)
            return *method;
        if (names->len > 0)
            g_string_append(names, method[1] ? ", " : " and ");
        g_string_append(names, (*method)->name);
    }
    wf_fail(error, WF_ERROR_USAGE, "there is no method \"%s\", only %s", name, names->str);
    return NULL;
}

WfLesson *wf_lessons_best(WfTxn *txn, guint32 folder,
                          double (*measure)(const WfLesson *lesson, const void *data),
                          const void *data, double *best)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_LESSONS);
    WfLesson *chosen = NULL;
    WfLesson *lesson;
    *best = 0;
    while ((lesson = wf_lesson_next(txn, cursor))) {
        double rating =
            lesson->head.folder == folder && !lesson->head.neglected ? measure(lesson, data) : 0;
        if (rating > *best) {
            *best = rating;
            wf_lesson_free(chosen);
            chosen = lesson;
        } else {
            wf_lesson_free(lesson);
        }
    }
    return chosen;
}
