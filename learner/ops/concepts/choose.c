#include "learner/ops/concepts/choose.h"

#include "learner/error.h"
#include "learner/image/describe.h"
#include "learner/ops/concepts/pool-import.h"

/* The first number, and the bytes of the ids. */
#define SHEET_TYPE "(uay)"

static gboolean is_numbers(const char *typed)
{
    WfId id;
    return g_ascii_isdigit(*typed) && !typed[strspn(typed, "0123456789,- ")] &&
           !wf_id_from_hex(typed, &id);
}

gboolean wf_choice_is_file(const char *typed)
{
    return !is_numbers(typed) && g_file_test(typed, G_FILE_TEST_EXISTS);
}

void wf_choice_number(WfTxn *txn, const char *concept_name, guint first, const GArray *ids)
{
    GVariant *bytes =
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, ids->data, ids->len * sizeof(WfId), 1);
    wf_txn_put_record(txn, WF_TABLE_SHEETS, wf_slice_text(concept_name),
                      g_variant_new("(u@ay)", first, bytes));
}

/* "7" or "7-9". */
static gboolean add_range(WfTxn *txn, GVariant *sheet, const char *range, GArray *ids,
                          GError **error)
{
    guint32 first;
    g_autoptr(GVariant) bytes = NULL;
    g_variant_get(sheet, "(u@ay)", &first, &bytes);
    const WfId *shown = g_variant_get_data(bytes);
    guint64 last = first + g_variant_get_size(bytes) / sizeof *shown - 1;

    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    guint64 from;
    guint64 to;
    if (last < first || !g_ascii_string_to_unsigned(ends[0], 10, first, last, &from, NULL) ||
        !g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, from, last, &to, NULL))
        return wf_fail(error, WF_ERROR_USAGE,
                       "there is no %s on the last contact sheet, which runs from %u to %u", range,
                       first, (guint)last);
    for (guint number = from; number <= to; number++) {
        if (!wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(shown[number - first]), NULL))
            return wf_fail(error, WF_ERROR_NO_INPUT, "picture %u has left the pool", number);
        g_array_append_vals(ids, &shown[number - first], 1);
    }
    return TRUE;
}

static gboolean add_numbers(WfTxn *txn, const char *name, const char *typed, GArray *ids,
                            GError **error)
{
    if (!name)
        return wf_fail(error, WF_ERROR_USAGE, "name the concept on whose sheet %s is", typed);
    g_autoptr(GVariant) sheet =
        wf_txn_get_record(txn, WF_TABLE_SHEETS, wf_slice_text(name), SHEET_TYPE);
    if (!sheet)
        return wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder concept overview\" makes one",
                            "\"%s\" has no contact sheet to take %s from", name, typed);
    g_auto(GStrv) ranges = g_strsplit_set(typed, ", ", -1);
    for (char **range = ranges; *range; range++)
        if (**range && !add_range(txn, sheet, *range, ids, error))
            return FALSE;
    return TRUE;
}

static gboolean add_named(WfTxn *txn, const char *typed, GArray *ids, GError **error)
{
    WfId id;
    if (wf_id_from_hex(typed, &id) && wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(id), NULL)) {
        g_array_append_val(ids, id);
        return TRUE;
    }
    g_autofree char *path = wf_pool_path(typed);
    g_autoptr(GPtrArray) pictures = wf_pictures_all(txn);
    for (guint i = 0; i < pictures->len; i++) {
        const WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        if (g_str_equal(picture->file, path))
            g_array_append_val(ids, picture->id);
    }
    if (ids->len > 1)
        return wf_fail(error, WF_ERROR_USAGE,
                       "%u pictures came from %s; choose among them by number or id", ids->len,
                       typed);
    return ids->len == 1 || wf_fail(error, WF_ERROR_NO_INPUT,
                                    "\"%s\" is neither a file nor a picture of the pool", typed);
}

GArray *wf_choice_ids(WfTxn *txn, const char *concept_name, const char *typed, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    gboolean found = is_numbers(typed) ? add_numbers(txn, concept_name, typed, ids, error)
                                       : add_named(txn, typed, ids, error);
    return found ? g_steal_pointer(&ids) : NULL;
}

static gboolean describe_file(const char *path, WfDescriptor *descriptor, GError **error)
{
    g_autoptr(GBytes) bytes = wf_picture_file_load(path, error);
    if (!bytes)
        return FALSE;
    g_autoptr(WfDecoder) decoder = wf_image_decoder_new();
    WfAllowance allowance = wf_allowance_new(WF_DECODER_SECONDS_MAX * G_TIME_SPAN_SECOND);
    WfDescription description;
    if (!wf_decoder_describe(decoder, bytes, &allowance, &description, NULL, error)) {
        g_prefix_error(error, "%s: ", path);
        return FALSE;
    }
    *descriptor = description.descriptor;
    return TRUE;
}

gboolean wf_choice_describe_file(const char *typed, WfDescriptor *descriptor, GError **error)
{
    return !wf_choice_is_file(typed) || describe_file(typed, descriptor, error);
}

gboolean wf_choice_describe_stored(WfTxn *txn, const char *concept_name, const char *typed,
                                   WfDescriptor *descriptor, GError **error)
{
    if (wf_choice_is_file(typed))
        return TRUE;
    g_autoptr(GArray) ids = wf_choice_ids(txn, concept_name, typed, error);
    if (!ids)
        return FALSE;
    if (ids->len != 1)
        return wf_fail(error, WF_ERROR_USAGE, "%s is not one picture", typed);
    return wf_picture_descriptor(txn, &g_array_index(ids, WfId, 0), descriptor) ||
           wf_txn_check(txn, error);
}
