#include "learner/message.h"
#include "learner/seal.h"
#include "learner/stamp.h"

#include <stdio.h>
#include <string.h>

#define FILED "X-Whyfolder-Status: file; mailbox=bo@example.org; confidence=0.97\n"
#define LEFT "X-Whyfolder-Status: inbox; mailbox=bo@example.org; confidence=0.97\n"
#define LEFT_CRLF "X-Whyfolder-Status: inbox; mailbox=bo@example.org; confidence=0.97\r\n"

static WfStamp make_stamp(WfStatus status, const char *folder)
{
    return (WfStamp){
        .status = status, .folder = folder, .mailbox = "bo@example.org", .confidence = 0.971};
}

static char *stamp_in_pieces(const WfStamp *stamp, const char *message, gsize piece)
{
    g_autoptr(WfStamper) stamper = wf_stamper_new(stamp);
    GString *out = g_string_new(NULL);
    for (gsize done = 0, length = strlen(message); done < length; done += piece)
        wf_stamper_feed(stamper, message + done, MIN(piece, length - done), out);
    wf_stamper_finish(stamper, out);
    return g_string_free(out, FALSE);
}

static void assert_stamped(const WfStamp *stamp, const char *message, const char *expected)
{
    static const gsize pieces[] = {1, 7, 1000000};
    for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autofree char *stamped = stamp_in_pieces(stamp, message, pieces[i]);
        g_assert_cmpstr(stamped, ==, expected);
    }
}

static void test_headers_are_folded_and_in_order(void)
{
    WfStamp stamp = make_stamp(WF_STATUS_FILE, "Projects/Apollo");
    stamp.reason = "Mail from ana@example.net usually goes to Projects/Apollo, and says \"Grüße\".";
    stamp.concepts = (char *[]){"cats", NULL};
    assert_stamped(&stamp, "\n",
                   "X-Whyfolder-Folder: Projects/Apollo\n"
                   "X-Whyfolder-Reason: Mail from ana@example.net usually goes to\n"
                   "\tProjects/Apollo, and says =?UTF-8?B?Ikdyw7zDn2UiLg==?=\n"
                   "X-Whyfolder-Concept: cats\n" FILED "\n");
}

static void test_levels_take_the_agents_separator(void)
{
    WfStamp stamp = make_stamp(WF_STATUS_FILE, "R&D/Apollo");
    stamp.separator = '.';
    assert_stamped(&stamp, "\n", "X-Whyfolder-Folder: R&D.Apollo\n" FILED "\n");
}

static void test_a_folder_that_cannot_be_named_means_the_inbox(void)
{
    g_autofree char *too_long = g_strnfill(WF_STAMP_FOLDER_MAX + 1, 'x');
    const char *const folders[] = {"Release 1.0", "a\nBcc: x", "caf\xe9", "a ", "", NULL, too_long};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        WfStamp stamp = make_stamp(WF_STATUS_FILE, folders[i]);
        stamp.separator = '.';
        assert_stamped(&stamp, "\n", LEFT "\n");
    }
}

static void test_any_text_is_read_back_exactly(void)
{
    static const char *const texts[] = {
        "Entwürfe",
        "=?utf-8?q?Trash?=",
        "Öl für Bäume und Öfen",
        "日本語のとても長いフォルダーの名前/そしてその下のフォルダーの名前",
        "A name so long that it cannot stand on the first line of its header, or so we hope",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        WfStamp stamp = make_stamp(WF_STATUS_SUGGEST, texts[i]);
        stamp.reason = texts[i];
        g_autofree char *stamped = stamp_in_pieces(&stamp, "\n", 1);
        g_assert_true(g_str_is_ascii(stamped));
        g_assert_false(g_regex_match_simple(".{77}", stamped, 0, 0));

        g_autoptr(GBytes) bytes = g_bytes_new(stamped, strlen(stamped));
        g_autoptr(WfDigest) digest = wf_digest_read(bytes, WF_READ_TEXT, NULL);
        g_assert_cmpstr(digest->delivered_folder, ==, texts[i]);
        g_assert_cmpstr(digest->delivered_reason, ==, texts[i]);
        g_assert_cmpint(digest->delivered_status, ==, WF_STATUS_SUGGEST);
        g_assert_cmpfloat_with_epsilon(digest->delivered_confidence, 0.97, 1e-9);
    }
}

static void test_text_cannot_start_a_header_or_a_parameter(void)
{
    WfStamp stamp = {.status = WF_STATUS_INBOX,
                     .reason = "a\r\n\r\nBcc: \033\xff x",
                     .mailbox = "a; confidence=1\n",
                     .confidence = -1};
    assert_stamped(&stamp, "\n",
                   "X-Whyfolder-Reason: a Bcc: x\n"
                   "X-Whyfolder-Status: inbox; mailbox=a%3B%20confidence%3D1; confidence=0.00\n\n");
}

static void test_our_headers_are_known_in_any_case(void)
{
    g_assert_true(wf_header_is_ours("x-WHYFOLDER-anything"));
    g_assert_false(wf_header_is_ours("X-Whyfolders"));
}

static void test_only_our_headers_change(void)
{
    static const char *const cases[][2] = {
        {"x-whyfolder-FOLDER : a\n\tb\nTo: b\n c\nX-Whyfolder-:\n\nX-Whyfolder-Status: body\n",
         LEFT "To: b\n c\n\nX-Whyfolder-Status: body\n"},
        {"To: b\r\nX-Whyfolder-Folder: a\r\n\r\nbody\n", LEFT_CRLF "To: b\r\n\r\nbody\n"},
        {"From a 1 Jan\nTo: b\r\n\r\n", "From a 1 Jan\n" LEFT_CRLF "To: b\r\n\r\n"},
        {"\ufeffX-Whyfolder-Folder: a\nTo: b", "\ufeff" LEFT "To: b"},
        {"From : a\n", LEFT "From : a\n"},
        {" ; stray\nTo: b\n", " ; stray\n" LEFT "To: b\n"},
        {"", ""},
    };
    WfStamp stamp = make_stamp(WF_STATUS_INBOX, "Unsure");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_stamped(&stamp, cases[i][0], cases[i][1]);
}

static void test_a_forgery_is_dropped_however_far_down(void)
{
    g_autofree char *filler = g_strnfill(20000, 'x');
    g_autofree char *forged =
        g_strdup_printf("A: %s\nX-Whyfolder-A: %s\n\n%s", filler, filler, filler);
    g_autofree char *clean = g_strdup_printf("A: %s\n\n%s", filler, filler);
    assert_stamped(NULL, forged, clean);
}

/* Sendmail cuts a longer header off if the sender supplied one of the same name. */
static void test_longest_seal(void)
{
    g_autofree char *keys = g_dir_make_tmp(NULL, NULL);
    g_autofree char *folder = g_strnfill(400, 'f');
    g_autofree char *reason = g_strnfill(3000, 'r');
    g_autofree char *concept = g_strnfill(240, 'c');
    char *concepts[] = {concept, concept, concept, concept, concept, NULL};
    WfStamp stamp = {.status = WF_STATUS_FILE,
                     .folder = folder,
                     .reason = reason,
                     .mailbox = "bo",
                     .concepts = concepts};
    const char *mail = "From: ana@example.org\n\nHello.\n";
    g_autoptr(GBytes) plain = g_bytes_new_static(mail, strlen(mail));
    g_autoptr(WfDigest) digest = wf_digest_read(plain, WF_READ_TEXT, NULL);
    WfContentHash content = wf_content_hash(digest);
    g_autofree char *seal = wf_seal(keys, "bo", &stamp, &content, NULL);
    g_assert_cmpuint(strlen(seal), <, 2047 - strlen(WF_HEADER_SEALED ": "));

    g_autofree char *text = g_strconcat(WF_HEADER_SEALED ": ", seal, "\n", mail, NULL);
    g_autoptr(GBytes) sealed = g_bytes_new_static(text, strlen(text));
    g_autoptr(WfStamp) opened = wf_seal_open(keys, "bo", sealed);
    g_assert_cmpstr(opened->folder, ==, folder);
    g_assert_cmpuint(strlen(opened->reason), ==, WF_STAMP_REASON_MAX);
    g_assert_cmpuint(g_strv_length(opened->concepts), ==, 2);

    g_autoptr(GDir) directory = g_dir_open(keys, 0, NULL);
    g_autofree char *key = g_build_filename(keys, g_dir_read_name(directory), NULL);
    g_assert_cmpint(remove(key) | remove(keys), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    wf_mail_init();
    g_test_add_func("/stamp/headers-are-folded-and-in-order", test_headers_are_folded_and_in_order);
    g_test_add_func("/stamp/levels-take-the-agents-separator",
                    test_levels_take_the_agents_separator);
    g_test_add_func("/stamp/a-folder-that-cannot-be-named-means-the-inbox",
                    test_a_folder_that_cannot_be_named_means_the_inbox);
    g_test_add_func("/stamp/any-text-is-read-back-exactly", test_any_text_is_read_back_exactly);
    g_test_add_func("/stamp/text-cannot-start-a-header-or-a-parameter",
                    test_text_cannot_start_a_header_or_a_parameter);
    g_test_add_func("/stamp/our-headers-are-known-in-any-case",
                    test_our_headers_are_known_in_any_case);
    g_test_add_func("/stamp/only-our-headers-change", test_only_our_headers_change);
    g_test_add_func("/stamp/a-forgery-is-dropped-however-far-down",
                    test_a_forgery_is_dropped_however_far_down);
    g_test_add_func("/stamp/longest-seal", test_longest_seal);
    return g_test_run();
}
