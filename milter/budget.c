#include "milter/budget.h"

static gsize borrowed(gsize taken)
{
    return taken > WF_BUDGET_OWN ? taken - WF_BUDGET_OWN : 0;
}

gboolean wf_reservation_take(WfReservation *reservation, gsize bytes)
{
    gsize loan = borrowed(reservation->taken + bytes) - borrowed(reservation->taken);
    while (loan > 0) {
        gint lent = g_atomic_int_get(&reservation->budget->lent);
        if (lent + loan > WF_BUDGET_SHARED)
            return FALSE;
        if (g_atomic_int_compare_and_exchange(&reservation->budget->lent, lent, lent + (gint)loan))
            break;
    }
    reservation->taken += bytes;
    return TRUE;
}

void wf_reservation_release(WfReservation *reservation)
{
    g_atomic_int_add(&reservation->budget->lent, -(gint)borrowed(reservation->taken));
    reservation->taken = 0;
}
