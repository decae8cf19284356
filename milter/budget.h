/* Limits the memory that senders can make the milter hold. Every message has a small allowance of
 * its own, and borrows anything more from one shared amount. So ordinary mail keeps flowing even
 * when huge messages have used that amount up. */
#pragma once

#include <glib.h>

#define WF_BUDGET_OWN (256 * 1024)
#define WF_BUDGET_SHARED (96 * 1024 * 1024)

/* The shared amount. Initialise it with zeros. Any thread may use it. */
typedef struct {
    gint lent;
} WfBudget;

/* The memory that one message has reserved. Initialise `taken` with zero. */
typedef struct {
    WfBudget *budget;
    gsize taken;
} WfReservation;

/* Reserves more bytes. If the budget cannot spare them, reserves nothing and returns FALSE. */
gboolean wf_reservation_take(WfReservation *reservation, gsize bytes);

/* Gives back all that was taken. */
void wf_reservation_release(WfReservation *reservation);
