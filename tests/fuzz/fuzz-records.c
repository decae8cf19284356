/* The input spoils records of the fixture's store, which are then sealed as if they were sound.
 * Its first byte picks the method and what is done then, and the rest is a series of Edit. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mailbox.h"

#include <glib/gstdio.h>

#define FIXTURE "tests/fixtures/0.1/data.mdb.gz"
#define EDITS_MAX 8

static const char *const methods[] = {"linear", "bayes", "ripper"};

enum {
    LOOK,
    CHANGE,
    REBUILD,
    DUMP,
    USES
};

typedef enum {
    OVERWRITE,
    OVERWRITE_END,
    CUT,
    DELETE,
    CHANGE_KEY,
    EDIT_KINDS
} EditKind;

typedef struct {
    guint8 table, record, kind, length;
    guint16 offset;
    guint8 bytes[8];
} Edit;

typedef struct {
    char *data;
    gsize size;
} Image;

static char *data_file(const WfMailbox *mailbox)
{
    return g_build_filename(wf_store_directory(mailbox->store), WF_DATA_FILE, NULL);
}

static WfMailbox *mailbox_of(Image image)
{
    g_autoptr(WfMailbox) empty = new_mailbox();
    g_autofree char *file = data_file(empty);
    g_assert_no_errno(g_mkdir(wf_store_directory(empty->store), 0700));
    g_assert_true(g_file_set_contents(file, image.data, (gssize)image.size, NULL));
    return wf_mailbox_open(settings, empty->name, WF_OPEN_CHANGE, NULL);
}

static Image image_under(const char *method)
{
    g_autoptr(GByteArray) fixture = g_byte_array_new();
    guint8 piece[BUFSIZ];
    FILE *in = popen("gzip -dc " FIXTURE, "r"); /* NOLINT(cert-env33-c): it is a constant */
    for (size_t count = 0; (count = fread(piece, 1, sizeof piece, in)) > 0;)
        g_byte_array_append(fixture, piece, (guint)count);
    g_assert_cmpint(pclose(in), ==, 0);

    g_autoptr(WfMailbox) mailbox = mailbox_of((Image){(char *)fixture->data, fixture->len});
    g_autofree char *file = data_file(mailbox);
    Image image = {0};
    g_assert_true(wf_set_option(mailbox, "method", method, NULL, NULL));
    teach(mailbox, "Bills");
    teach(mailbox, "Apollo");
    g_assert_true(wf_set_option(mailbox, "boldness", "bold", NULL, NULL));
    g_assert_true(wf_store_compact(mailbox->store, NULL));
    g_assert_true(g_file_get_contents(file, &image.data, &image.size, NULL));
    return image;
}

static GByteArray *copy_of(WfSlice slice)
{
    return g_byte_array_append(g_byte_array_new(), slice.data, (guint)slice.size);
}

static void overwrite(GByteArray *bytes, const Edit *edit, gboolean from_end)
{
    if (bytes->len == 0)
        return;
    guint at = edit->offset % bytes->len;
    at = from_end ? bytes->len - 1 - at : at;
    memcpy(bytes->data + at, edit->bytes,
           MIN(1 + edit->length % sizeof edit->bytes, bytes->len - at));
}

static void apply(WfTxn *txn, const Edit *edit)
{
    static const char tables[] = "CDEFGKNOPRSXbfiklat01234589";
    WfTable table = (WfTable)tables[edit->table % strlen(tables)];
    g_autoptr(WfCursor) counter = wf_cursor_new(txn, table);
    guint count = 0;
    while (wf_cursor_next(counter, NULL, NULL))
        count++;
    if (count == 0)
        return;

    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    WfSlice old_key = {0};
    WfSlice old_value = {0};
    for (guint i = 0; i <= edit->record % count; i++)
        wf_cursor_next(cursor, &old_key, &old_value);
    g_autoptr(GByteArray) key = copy_of(old_key);
    g_autoptr(GByteArray) value = copy_of(old_value);
    EditKind kind = edit->kind % EDIT_KINDS;
    if (kind == CUT)
        g_byte_array_set_size(value, edit->offset % (value->len + 1));
    else
        overwrite(kind == CHANGE_KEY ? key : value, edit, kind == OVERWRITE_END);
    wf_txn_delete(txn, table, old_key);
    if (kind != DELETE)
        wf_txn_put(txn, table, (WfSlice){key->data, key->len}, (WfSlice){value->data, value->len});
}

static gboolean spoil(WfMailbox *mailbox, const uint8_t *data, size_t size)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_WRITE, NULL);
    for (gsize i = 0; i < MIN(size / sizeof(Edit), EDITS_MAX); i++) {
        Edit edit;
        memcpy(&edit, data + i * sizeof edit, sizeof edit);
        apply(txn, &edit);
    }
    return wf_txn_commit(txn, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Image images[G_N_ELEMENTS(methods)];
    /* What is longer would only repeat the start, as the sample mail among the seeds does. */
    if (size <= sizeof(Edit) || size > 1 + EDITS_MAX * sizeof(Edit))
        return 0;
    gsize method = data[0] % G_N_ELEMENTS(methods);
    if (!images[method].data)
        images[method] = image_under(methods[method]);

    g_autoptr(WfMailbox) mailbox = mailbox_of(images[method]);
    g_assert_true(spoil(mailbox, data + 1, size - 1));
    guint examples = 0;
    guint use = data[0] / G_N_ELEMENTS(methods) % USES;
    if (use == LOOK)
        look_at(mailbox);
    else if (use == CHANGE)
        change(mailbox);
    else if (use == REBUILD)
        wf_rebuild(mailbox, NULL, &examples, NULL);
    else
        g_free(dump_of(mailbox));
    return 0;
}
