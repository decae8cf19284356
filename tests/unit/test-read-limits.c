/* Made-up mail that is past the limits. */
#include "learner/mail/gmime.h"
#include "learner/mail/limits.h"
#include "learner/message.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

#define HEAD "From: ana@example.net\nSubject: Plans\n"
#define MIXED HEAD "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nfirst\n"
#define HTML HEAD "Content-Type: text/html\n\nfirst"

enum {
    SMALL_STACK = 1024 * 1024,
    /* Of processor time: far above what the sanitizers need, far below a quadratic reading. */
    SECONDS_MAX = 5,
};

/* `piece` is repeated, with each "#" replaced by a count. */
typedef struct {
    const char *start, *piece;
    guint times;
    const char *end;
} Recipe;

static GBytes *make_message(Recipe recipe)
{
    GString *message = g_string_new(recipe.start);
    g_auto(GStrv) around = g_strsplit(recipe.piece, "#", -1);
    for (guint i = 0; i < recipe.times; i++) {
        g_string_append(message, around[0]);
        for (GStrv part = around + 1; *part; part++)
            g_string_append_printf(message, "%u%s", i, *part);
    }
    return g_string_free_to_bytes(g_string_append(message, recipe.end));
}

static void *read_message(void *message)
{
    return wf_digest_read(message, WF_READ_PICTURES, NULL);
}

static WfDigest *read_quickly(Recipe recipe)
{
    g_autoptr(GBytes) message = make_message(recipe);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_t thread = 0;
    void *digest = NULL;
    clock_t start = clock();
    g_assert_cmpint(pthread_create(&thread, &attributes, read_message, message), ==, 0);
    pthread_join(thread, &digest);
    pthread_attr_destroy(&attributes);
    g_assert_cmpint((clock() - start) / CLOCKS_PER_SEC, <, SECONDS_MAX);
    g_assert_nonnull(digest);
    return digest;
}

static void test_what_precedes_a_flood_is_read(void)
{
    static const Recipe floods[] = {
        {MIXED "--b\n", "Content-Type: multipart/mixed; boundary=n#\n\n--n#\n", 10000, ""},
        {MIXED "--b\n", "Content-Type: message/rfc822\n\n", 10000, ""},
        {MIXED, "--b\n\n", 200000, ""},
        {MIXED "--b\n", "Content-Type: text/plain\n", 100000, "\n"},
        {MIXED "--b\nContent-Type: text/plain", ";a#=b", 100000, "\n\n"},
        {MIXED "--b\nContent-Type: message/rfc822\n\nTo: ", "a:", 100000, "\n\n"},
        {MIXED "--b\nContent-Transfer-Encoding: uuencode\n\n", "begin ", 2000000, ""},
        {HEAD "To: ", "a:", 100000, "\n\nfirst"},
        {HEAD "To: ", "(", 100000, "\n\nfirst"},
        {HEAD "X-Long: ", "0123456789", 1000000, "\n\nfirst"},
        {HEAD "\nfirst a", "\u0301\u0323", 100000, ""},
        {HTML, "<b><i><div></b>", 100000, ""},
        {HTML "<a", " a#", 100000, ">"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(floods); i++) {
        g_autoptr(WfDigest) digest = read_quickly(floods[i]);
        g_assert_cmpstr(digest->subject, ==, "Plans");
        g_assert_true(g_str_has_prefix(digest->text, "first"));
    }
}

static void test_endless_headers_leave_no_text(void)
{
    g_autoptr(WfDigest) digest =
        read_quickly((Recipe){HEAD, "Authentication-Results: dmarc #\n", 100000, "\ntext"});
    g_assert_cmpstr(digest->from, ==, "ana@example.net");
    g_assert_cmpuint(g_strv_length(digest->authentication_results), ==,
                     WF_AUTHENTICATION_RESULTS_MAX);
    g_assert_cmpstr(digest->text, ==, "");
}

static void test_lists_are_bounded(void)
{
    g_autoptr(WfDigest) crowd = read_quickly((Recipe){"To: ", "a#@example.org,", 100000, "\n"});
    g_assert_cmpuint(g_strv_length(crowd->recipients), ==, WF_RECIPIENTS_MAX);

    g_autoptr(WfDigest) links = read_quickly((Recipe){HEAD "\n", "http://#.example ", 1000, ""});
    g_assert_cmpuint(g_strv_length(links->link_hosts), ==, WF_LINK_HOSTS_MAX);

    g_autoptr(WfDigest) album =
        read_quickly((Recipe){MIXED, "--b\nContent-Type: image/png\n\n#\n", 1000, ""});
    g_assert_cmpuint(album->attachments->len, ==, WF_ATTACHMENTS_MAX);
    g_assert_cmpuint(album->pictures->len, ==, WF_ATTACHMENTS_MAX);
}

static void test_a_long_thread_keeps_its_root_and_parent(void)
{
    g_autoptr(WfDigest) digest = read_quickly((Recipe){"References:", " <#@example>", 100, "\n"});
    g_assert_cmpuint(g_strv_length(digest->references), ==, WF_REFERENCES_MAX);
    g_assert_cmpstr(digest->references[0], ==, "0@example");
    g_assert_cmpstr(digest->references[WF_REFERENCES_MAX - 1], ==, "99@example");
}

static void test_long_text_is_cut_between_characters(void)
{
    g_autoptr(WfDigest) body = read_quickly((Recipe){HEAD "\n", "日本語の本文", 600000, ""});
    g_assert_cmpuint(strlen(body->text), ==, WF_DIGEST_TEXT_MAX - WF_DIGEST_TEXT_MAX % 3);
    g_autoptr(WfDigest) subject = read_quickly((Recipe){"Subject: ", "日", 1000, "\n"});
    g_assert_cmpuint(strlen(subject->subject), ==, WF_LINE_MAX - WF_LINE_MAX % 3);
}

static void test_a_part_after_fifty_megabytes_is_found(void)
{
    g_autofree char *line = g_strnfill(1000, 'A');
    line[999] = '\n';
    g_autoptr(WfDigest) digest = read_quickly(
        (Recipe){MIXED "--b\nContent-Type: video/mp4\n\n", line, 53000, "--b\n\nlast\n--b--\n"});
    g_assert_cmpstr(digest->text, ==, "first\n\nlast");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    wf_mail_init();
    g_test_add_func("/read-limits/what-precedes-a-flood-is-read",
                    test_what_precedes_a_flood_is_read);
    g_test_add_func("/read-limits/endless-headers-leave-no-text",
                    test_endless_headers_leave_no_text);
    g_test_add_func("/read-limits/lists-are-bounded", test_lists_are_bounded);
    g_test_add_func("/read-limits/a-long-thread-keeps-its-root-and-parent",
                    test_a_long_thread_keeps_its_root_and_parent);
    g_test_add_func("/read-limits/long-text-is-cut-between-characters",
                    test_long_text_is_cut_between_characters);
    g_test_add_func("/read-limits/a-part-after-fifty-megabytes-is-found",
                    test_a_part_after_fifty_megabytes_is_found);
    return g_test_run();
}
