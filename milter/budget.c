#include "milter/budget.h"

static gsize borrowed(gsize taken)
{
    return taken > WF_BUDGET_OWN ? taken - WF_BUDGET_OWN : 0;
}

gboolean wf_share_take(WfShare *share, gsize bytes)
{
    gsize loan = borrowed(share->taken + bytes) - borrowed(share->taken);
    while (loan > 0) {
        gint lent = g_atomic_int_get(&share->budget->lent);
        if (lent + loan > WF_BUDGET_SHARED)
            return FALSE;
        if (g_atomic_int_compare_and_exchange(&share->budget->lent, lent, lent + (gint)loan))
            break;
    }
    share->taken += bytes;
    return TRUE;
}

void wf_share_release(WfShare *share)
{
    g_atomic_int_add(&share->budget->lent, -(gint)borrowed(share->taken));
    share->taken = 0;
}
