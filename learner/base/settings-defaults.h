/* The default settings that are too long for their table. */
#pragma once

#include "learner/base/special-names.h"

/* Trash, junk, sent mail and virtual folders are left out whatever this setting says. */
#define WF_DEFAULT_UNLEARNED_FOLDERS WF_DRAFTS_NAMES "," WF_ARCHIVE_NAMES "," WF_SHARED_NAMES

#define WF_DEFAULT_WORKFLOW_FOLDERS                                                             \
    "To do, Todo, Done, Action, Action Required, Follow up, Followup, Waiting, Waiting for, "   \
    "Pending, On hold, Later, Read later, To read, To reply, Snoozed, Scheduled, Processed, "   \
    "Completed, Urgent, Erledigt, Zu erledigen, Wiedervorlage, Später, À faire, À traiter, " \
    "Traité, En attente, Fait, Pendiente, Pendientes, Por hacer, Hecho, Da fare, Fatto, "      \
    "In attesa, A fazer, Feito, Te doen, Afgehandeld, Att göra, Do zrobienia"
