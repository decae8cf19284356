/* Bounds the memory that senders can make the milter hold. Every message has a small allowance of
 * its own, so ordinary mail flows on while huge messages compete for one shared sum. */
#pragma once

#include <glib.h>

#define WF_BUDGET_OWN (256 * 1024)
#define WF_BUDGET_SHARED (96 * 1024 * 1024)

/* Starts as zeros. Safe in any thread. */
typedef struct {
    gint lent;
} WfBudget;

/* What one holder has taken. Starts with `taken` zero. */
typedef struct {
    WfBudget *budget;
    gsize taken;
} WfReservation;

/* FALSE, with nothing taken, if the budget cannot spare that many more bytes. */
gboolean wf_reservation_take(WfReservation *reservation, gsize bytes);

/* Gives back all that was taken. */
void wf_reservation_release(WfReservation *reservation);
