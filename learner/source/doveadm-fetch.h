/* Fetching messages through doveadm, many at a time, since each run of it costs as much as a
 * hundred messages. */
#pragma once

#include "learner/doveadm.h"
#include "learner/source.h"

/* The address of a message in Dovecot. */
typedef struct {
    guint32 uid;
    gint64 size;
} WfDovecotAddress;

static inline const WfDovecotAddress *wf_dovecot_address(const WfSourceMessage *message)
{
    return message->address;
}

typedef struct WfTexts WfTexts;

/* For one folder. It borrows its arguments. */
WfTexts *wf_texts_new(WfDoveadm *doveadm, const char *folder, const char *guid);
void wf_texts_free(WfTexts *texts);

/* Messages that are expected are fetched together, in that order. */
void wf_texts_expect(WfTexts *texts, const WfSourceMessage *message);
GBytes *wf_texts_read(WfTexts *texts, const WfSourceMessage *message, GError **error);
