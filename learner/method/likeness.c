#include "learner/method/likeness.h"

#include <math.h>

static gboolean is_content(guint64 key)
{
    WfFeatureKind kind = wf_feature_kind(key);
    return kind == WF_FEATURE_WORD || kind == WF_FEATURE_SUBJECT_WORD || kind == WF_FEATURE_LINK ||
           kind == WF_FEATURE_ATTACHMENT;
}

static double content_length(const WfLesson *lesson)
{
    double squares = 0;
    for (guint i = 0; i < lesson->count; i++)
        if (is_content(lesson->keys[i]))
            squares += (double)lesson->values[i] * lesson->values[i];
    return sqrt(squares);
}

void wf_comparand_init(WfComparand *comparand, const WfLesson *lesson)
{
    comparand->lesson = lesson;
    comparand->length = content_length(lesson);
    wf_key_index_init(&comparand->numbers, lesson->count);
    for (guint i = 0; i < lesson->count; i++)
        if (lesson->values[i] > 0 && !wf_key_index_get(&comparand->numbers, lesson->keys[i]))
            wf_key_index_add(&comparand->numbers, lesson->keys[i], i + 1);
}

void wf_comparand_clear(WfComparand *comparand)
{
    wf_key_index_clear(&comparand->numbers);
}

double wf_likeness_to(const WfComparand *comparand, const WfLesson *other)
{
    double other_length = content_length(other);
    /* Two messages without any words are alike in that. */
    if (comparand->length == 0 || other_length == 0)
        return comparand->length == other_length;
    double product = 0;
    for (guint i = 0; i < other->count; i++) {
        guint32 number = wf_key_index_get(&comparand->numbers, other->keys[i]);
        if (number && is_content(other->keys[i]))
            product += (double)comparand->lesson->values[number - 1] * other->values[i];
    }
    return product / (comparand->length * other_length);
}
