/* The input is a dump. It is refused whole, or gives a store that works and can be dumped again. */
#include "learner/error.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mailbox.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static const char *const odd_texts[] = {
    "\"\"",         "null",        "\" \"",          "\"INBOX\"",         "\"inbox\"",
    "\"Garden\"",   "\"a\\nb\"",   "\"group:crew\"", "\"image:receipt\"", "\"not:a\"",
    "\"unsorted\"", "\"guessed\"", "\"corrected\"",  "\"ignored\"",       "\"file\"",
    "\"dropped\"",
};
static const char *const odd_numbers[] = {
    "0", "-1", "1", "4294967295", "9223372036854775807", "-9223372036854775808", "1e308", "-0.5",
};

/* Changing bytes mostly breaks the JSON, so three times in four one value is exchanged instead. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    const char *colon = strstr(text->str + g_rand_int(chance) % (size + 1), "\":");
    if (!colon || seed % 4 == 0)
        return LLVMFuzzerMutate(data, size, room);

    const char *value = colon + 2 + strspn(colon + 2, "[");
    gsize length = *value == '"' ? strcspn(value + 1, "\"") + 2 : strcspn(value, ",]}");
    gssize at = value - text->str;
    const char *other = g_ascii_isdigit(*value)
                            ? odd_numbers[g_rand_int(chance) % G_N_ELEMENTS(odd_numbers)]
                            : odd_texts[g_rand_int(chance) % G_N_ELEMENTS(odd_texts)];
    g_string_erase(text, at, (gssize)MIN(length, strlen(value)));
    g_string_insert(text, at, other);
    memcpy(data, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}

static gboolean restore(WfMailbox *mailbox, const void *data, size_t size, GError **error)
{
    guint messages = 0;
    FILE *in = fmemopen((void *)data, size, "r");
    gboolean restored = wf_restore(mailbox, in, "the input", NULL, &messages, error);
    fclose(in);
    return restored;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(WfMailbox) mailbox = new_mailbox();
    g_autoptr(GError) error = NULL;
    if (!restore(mailbox, data, size, &error)) {
        g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
        g_assert_false(wf_mailbox_is_enrolled(mailbox));
        return 0;
    }

    g_autofree char *dump = dump_of(mailbox);
    g_assert_nonnull(dump);
    look_at(mailbox);
    change(mailbox);
    restore(mailbox, dump, strlen(dump), &error);
    g_assert_no_error(error);
    g_autofree char *again = dump_of(mailbox);
    g_assert_cmpstr(again, ==, dump);
    return 0;
}
