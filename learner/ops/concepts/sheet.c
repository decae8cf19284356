#include "learner/contact-sheet.h"

#include "learner/concept/decoder.h"
#include "learner/concept/protocol.h"
#include "learner/concept/view.h"
#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/helper.h"
#include "learner/ops/concepts/choose.h"
#include "learner/store/journal.h"

#define RANKED_COLUMNS 12

/* In an overview the no side starts here, after an empty column. */
#define NO_COLUMN (WF_VIEW_COLUMNS + 1)

G_STATIC_ASSERT(WF_SHEET_RANKED >= 2 * WF_VIEW_ROWS * WF_VIEW_COLUMNS);

typedef struct {
    WfTxn *txn;
    guint rows, columns;
    GVariantBuilder *headings, *cells;
} Sheet;

static Sheet sheet_new(WfMailbox *mailbox, guint columns, GError **error)
{
    return (Sheet){wf_txn_begin(mailbox->store, WF_TXN_READ, error), 1, columns,
                   g_variant_builder_new(G_VARIANT_TYPE("a(ys)")),
                   g_variant_builder_new(G_VARIANT_TYPE("a(yysay)"))};
}

static void sheet_clear(Sheet *sheet)
{
    g_clear_pointer(&sheet->txn, wf_txn_free);
    g_variant_builder_unref(sheet->headings);
    g_variant_builder_unref(sheet->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static void add_heading(Sheet *sheet, guint column, const char *words, const char *name)
{
    g_autofree char *text = g_strdup_printf("%s \"%s\"", words, name);
    g_variant_builder_add(sheet->headings, "(ys)", column, text);
}

static const char *note_on(const WfViewPicture *shown)
{
    if (shown->taught != WF_SIDE_UNKNOWN)
        return shown->taught == WF_SIDE_YES ? "(taught yes)" : "(taught no)";
    return shown->matches ? "(match)" : "";
}

static void add_cell(Sheet *sheet, guint row, guint column, guint number,
                     const WfViewPicture *shown)
{
    g_autofree char *label =
        g_strdup_printf("%u%s %s", number, shown->neighbour ? "+" : "", note_on(shown));
    WfSlice jpeg = {0};
    wf_txn_get(sheet->txn, WF_TABLE_THUMBNAILS, WF_SLICE(shown->picture->id), &jpeg);
    g_variant_builder_add(sheet->cells, "(yys@ay)", row, column, label,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, jpeg.data, jpeg.size, 1));
    sheet->rows = MAX(sheet->rows, row + 1);
}

struct WfSheetDrawer {
    WfProcess process;
};

WfSheetDrawer *wf_sheet_drawer_new(void)
{
    WfSheetDrawer *drawer = g_new0(WfSheetDrawer, 1);
    g_autofree char *program = wf_helper_path(WF_DECODER_PROGRAM);
    wf_process_start(&drawer->process, program, NULL); /* Drawing tries again, and reports. */
    return drawer;
}

void wf_sheet_drawer_free(WfSheetDrawer *drawer)
{
    wf_process_stop(&drawer->process);
    g_free(drawer);
}

static GBytes *draw(Sheet *sheet, WfSheetDrawer *drawer, GError **error)
{
    g_autoptr(GVariant) whole = g_variant_ref_sink(
        g_variant_new(WF_SHEET_TYPE, sheet->rows, sheet->columns, sheet->headings, sheet->cells));
    g_autoptr(GBytes) request = g_variant_get_data_as_bytes(whole);
    g_autofree char *program = wf_helper_path(WF_DECODER_PROGRAM);
    return wf_process_ask(&drawer->process, program, WF_REQUEST_SHEET, request, error);
}

GBytes *wf_sheet_of_overview(WfSheetDrawer *drawer, WfMailbox *mailbox, const WfConceptView *view,
                             GError **error)
{
    guint no_column = view->yes ? NO_COLUMN : 0;
    g_auto(Sheet) sheet = sheet_new(mailbox, no_column + WF_VIEW_COLUMNS, error);
    if (!sheet.txn)
        return NULL;
    if (view->yes)
        add_heading(&sheet, 0, "Matching", view->name);
    add_heading(&sheet, no_column, view->yes ? "Not matching" : "The pool, to find examples of",
                view->name);
    for (guint i = 0; i < view->pictures->len; i++) {
        const WfViewPicture *shown = &g_array_index(view->pictures, WfViewPicture, i);
        guint column = shown->column + (shown->side == WF_SIDE_NO ? no_column : 0);
        add_cell(&sheet, shown->row, column, i + 1, shown);
    }
    return draw(&sheet, drawer, error);
}

static guint count_from(const WfConceptView *view, guint first)
{
    return MIN(view->pictures->len - (first - 1), WF_SHEET_RANKED);
}

GBytes *wf_sheet_of_ranking(WfSheetDrawer *drawer, WfMailbox *mailbox, const WfConceptView *view,
                            guint first, GError **error)
{
    if (first < 1 || first > view->pictures->len) {
        wf_fail(error, WF_ERROR_USAGE, "the ranking runs from 1 to %u", view->pictures->len);
        return NULL;
    }
    g_auto(Sheet) sheet = sheet_new(mailbox, RANKED_COLUMNS, error);
    if (!sheet.txn)
        return NULL;
    add_heading(&sheet, 0, "The pool, in order, for", view->name);
    for (guint i = 0; i < count_from(view, first); i++) {
        const WfViewPicture *shown = &g_array_index(view->pictures, WfViewPicture, first - 1 + i);
        add_cell(&sheet, i / RANKED_COLUMNS, i % RANKED_COLUMNS, first + i, shown);
    }
    return draw(&sheet, drawer, error);
}

gboolean wf_sheet_adopt(WfMailbox *mailbox, const WfConceptView *view, guint first, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_WRITE, error);
    if (!txn)
        return FALSE;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < count_from(view, first); i++)
        g_array_append_val(ids,
                           g_array_index(view->pictures, WfViewPicture, first - 1 + i).picture->id);
    wf_choice_number(txn, view->name, first, ids);
    return wf_journal_commit_unrecorded(txn, error);
}
