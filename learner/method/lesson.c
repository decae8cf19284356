#include "learner/method/lesson.h"

#define FEATURE_SIZE (sizeof(guint64) + sizeof(guint16))

WfLesson *wf_lesson_new(guint count)
{
    WfLesson *lesson = g_malloc0(sizeof *lesson + count * FEATURE_SIZE);
    lesson->count = count;
    lesson->keys = (guint64 *)(lesson + 1);
    lesson->values = (guint16 *)(lesson->keys + count);
    return lesson;
}

void wf_lesson_free(WfLesson *lesson)
{
    g_free(lesson);
}

gboolean wf_lesson_has(const WfLesson *lesson, guint64 key)
{
    for (guint i = 0; i < lesson->count; i++)
        if (lesson->keys[i] == key)
            return TRUE;
    return FALSE;
}

static gboolean is_sound(const WfLessonHead *head)
{
    for (guint i = 0; i < G_N_ELEMENTS(head->steps); i++)
        if (head->steps[i].folder >= WF_FOLDERS_MAX || head->steps[i].size > WF_UNIT * WF_UNIT ||
            head->steps[i].size < -WF_UNIT * WF_UNIT)
            return FALSE;
    return head->folder < WF_FOLDERS_MAX && head->basis <= WF_BASIS_CORRECTED;
}

static WfLesson *decode(WfTxn *txn, WfSlice value)
{
    gsize tail = value.size - sizeof(WfLessonHead);
    if (value.size >= sizeof(WfLessonHead) && tail % FEATURE_SIZE == 0) {
        g_autoptr(WfLesson) lesson = wf_lesson_new((guint)(tail / FEATURE_SIZE));
        memcpy(&lesson->head, value.data, sizeof lesson->head);
        memcpy(lesson->keys, (const char *)value.data + sizeof lesson->head, tail);
        if (is_sound(&lesson->head))
            return g_steal_pointer(&lesson);
    }
    wf_txn_damaged(txn, "what a message taught");
    return NULL;
}

WfLesson *wf_lesson_get(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    guint32 key;
    if (!wf_txn_get(txn, WF_TABLE_LESSON_OF, WF_SLICE(*id), &value) ||
        !wf_txn_unpack(txn, value, &key, sizeof key) ||
        !wf_txn_get(txn, WF_TABLE_LESSONS, WF_SLICE(key), &value))
        return NULL;
    return decode(txn, value);
}

WfLesson *wf_lesson_numbered(WfTxn *txn, guint32 number)
{
    guint32 key = wf_key_falling(number);
    WfSlice value;
    return wf_txn_get(txn, WF_TABLE_LESSONS, WF_SLICE(key), &value) ? decode(txn, value) : NULL;
}

WfLesson *wf_lesson_next(WfTxn *txn, WfCursor *cursor)
{
    WfSlice value;
    return wf_cursor_next(cursor, NULL, &value) ? decode(txn, value) : NULL;
}

void wf_lesson_put(WfTxn *txn, const WfLesson *lesson)
{
    gsize tail = lesson->count * FEATURE_SIZE;
    g_autofree char *record = g_malloc(sizeof lesson->head + tail);
    memcpy(record, &lesson->head, sizeof lesson->head);
    memcpy(record + sizeof lesson->head, lesson->keys, tail);

    guint32 key = wf_key_falling(lesson->head.number);
    wf_txn_put(txn, WF_TABLE_LESSONS, WF_SLICE(key), (WfSlice){record, sizeof lesson->head + tail});
    wf_txn_put(txn, WF_TABLE_LESSON_OF, WF_SLICE(lesson->head.id), WF_SLICE(key));
}

void wf_lesson_delete(WfTxn *txn, const WfLesson *lesson)
{
    guint32 key = wf_key_falling(lesson->head.number);
    wf_txn_delete(txn, WF_TABLE_LESSONS, WF_SLICE(key));
    wf_txn_delete(txn, WF_TABLE_LESSON_OF, WF_SLICE(lesson->head.id));
}
