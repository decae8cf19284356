#pragma once

#include "learner/doveadm.h"
#include "learner/mailbox.h"
#include "learner/store/store.h"

struct WfMailbox {
    const WfSettings *settings;
    char *name;
    WfStore *store;
    WfDoveadm *doveadm; /* lent by the program, or NULL */
};
