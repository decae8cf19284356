#pragma once

#include "learner/mailbox.h"
#include "learner/store/store.h"

struct WfMailbox {
    const WfSettings *settings;
    char *name;
    WfStore *store;
};
