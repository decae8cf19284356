/* All mail here is made up. */
#include "learner/error.h"
#include "learner/message.h"

#include <string.h>

#define HEAD "From: ana@example.net\nSubject: Plans\n"
#define TYPED(type) HEAD "Content-Type: " type "\n\n"
#define HTML TYPED("text/html")
#define MIXED TYPED("multipart/mixed; boundary=b")
#define ALTERNATIVES(plain, html)              \
    TYPED("multipart/alternative; boundary=a") \
    "--a\n\n" plain "\n--a\nContent-Type: text/html\n\n" html "\n--a--\n"
#define ENCODED(encoding) HEAD "Content-Transfer-Encoding: " encoding "\n\n"

static WfDigest *read_with(const char *message, WfReadFlags flags)
{
    g_autoptr(GBytes) bytes = g_bytes_new(message, strlen(message));
    g_autoptr(GError) error = NULL;
    WfDigest *digest = wf_digest_read(bytes, flags, &error);
    g_assert_no_error(error);
    return digest;
}

static WfDigest *read_string(const char *message)
{
    return read_with(message, WF_READ_TEXT);
}

static void assert_list(GStrv list, const char *expected)
{
    g_autofree char *joined = g_strjoinv(" ", list);
    g_assert_cmpstr(joined, ==, expected);
}

/* Each case is a message and its text, up to a NULL. */
static void test_texts(gconstpointer cases)
{
    for (const char *const *pair = cases; *pair; pair += 2) {
        g_autoptr(WfDigest) digest = read_string(pair[0]);
        g_assert_cmpstr(digest->text, ==, pair[1]);
    }
}

/* clang-format off */
static const char *const plain_texts[] = {
    HEAD "\n \n a \t b\r\n> c\n\n\n\nd\033\n\n", "a b\n> c\n\nd",
    HEAD "\nno\u00a0break zero\u200bwidth so\u00adft \u200c", "no break zerowidth soft",
    HEAD "\nEntwu\u0308rfe \u1112\u1161\u11ab \u212b", "Entwürfe 한 Å",
    HEAD "No empty line came first", "No empty line came first",
    HEAD "broken header\nTo: bo@example.org\n\ntext", "text",
    HEAD, "",
    TYPED("text/plain; format=flowed") ">> one \n>> two\n three\n-- \nAna",
    "> > one two\nthree\n--\nAna",
    TYPED("text/plain; format=flowed; delsp=yes") "tele \nmetry  \ndata", "telemetry data",
    ENCODED("base64") "R3LDvMOfZQ==\n", "Grüße",
    ENCODED("quoted-printable") "Gr=C3=BC=\n=C3=9Fe\n", "Grüße",
    ENCODED("x-uuencode") "begin 644 a\n#0V%T\n`\nend\n", "Cat",
    NULL,
};

static const char *const charset_texts[] = {
    TYPED("text/plain; charset=koi8-r") "\xd0\xd2\xc9\xd7\xc5\xd4", "привет",
    TYPED("text/plain; charset=iso-2022-jp") "\033$BF|K\\\033(B", "日本",
    TYPED("text/plain; charset=gb2312") "\xd6\xd0\x87\xf8", "中國",
    TYPED("text/plain; charset=ks_c_5601-1987") "\xc7\xd1", "한",
    TYPED("text/plain; charset=iso-8859-1") "\x93\x80 5\x94", "“€ 5”",
    TYPED("text/plain; charset=us-ascii") "café", "café",
    TYPED("text/plain; charset=utf-8") "caf\xe9 noir", "café noir",
    TYPED("text/plain; charset=utf-8") "日本 \xe9 日本", "日本 \ufffd 日本",
    TYPED("text/plain; charset=no-such") "café", "café",
    HEAD "\n\x80 caf\xe9", "€ café",
    TYPED("text/html; charset=utf-8") "<meta charset=koi8-r>café", "café",
    NULL,
};

static const char *const html_texts[] = {
    HTML "<title>t</title><style>p{}</style><script>s()</script><!-- c -->seen", "seen",
    HTML "<p>one\ntwo</p><p>th<b>r</b>ee<br>four</p>", "one two\n\nthree\nfour",
    HTML "<table><tr><td>a<td>b<tr><td>c</table>", "a b\nc",
    HTML "<b>a</b> <i>b</i>&nbsp;&amp;&eacute;&#x20ac;", "a b &é€",
    HTML "<div style='DISPLAY: none !important'>a<p>b</p></div><i hidden>c</i>d", "d",
    HTML "<div style='max-height:0;overflow:hidden'>a</div><p style='opacity:0.9'>b", "b",
    HTML "<div>yes</div><blockquote>a<br>b<blockquote>c</blockquote></blockquote>no",
    "yes\n> a\n> b\n> > c\nno",
    HTML "<pre>a\nb</pre>", "a\nb",
    HTML "<html><body>a</body></html><p>footer", "a\n\nfooter",
    HTML, "",
    NULL,
};

static const char *const part_texts[] = {
    ALTERNATIVES("Your mail program cannot show HTML.", "Your order of one garden hose is on its way"),
    "Your order of one garden hose is on its way",
    ALTERNATIVES("The spring sale starts today", "<img src=sale.png>Shop"),
    "The spring sale starts today",
    MIXED "--b\n\none\n--b\nContent-Disposition: attachment\n\nno\n--b\n\ntwo\n--b--\nno",
    "one\n\ntwo",
    MIXED "--b\n\nSee this\n--b\nContent-Type: message/rfc822\n\n" HTML "<p>inner\n--b--\n",
    "See this\n\nPlans\n\ninner",
    TYPED("multipart/digest; boundary=b") "--b\n\nSubject: First\n\none\n--b--\n", "First\n\none",
    MIXED "--b\n\nnever closed", "never closed",
    MIXED "--other\nwrong boundary", "--other\nwrong boundary",
    NULL,
};
/* clang-format on */

static void test_headers_are_decoded(void)
{
    g_autoptr(WfDigest) digest =
        read_string("Received: by mx.example.org; Thu, 1 Jan 1970 02:00:00 +0100\n"
                    "Received: by example.net; Sat, 1 Jan 2000 00:00:00 +0000\n"
                    "Authentication-Results: mx.example.org;\n\tdmarc=pass\n"
                    "Authentication-Results: dmarc\n"
                    "FROM : =?iso-8859-1?q?Ana_L=F3pez?= <Ana@Example.NET>\n"
                    "To: Team: cy@example.org, Bo <BO@example.org>;\n"
                    "Cc: bo@example.org, al@example.com (Al)\n"
                    "Subject: =?utf-8?b?R3LDvMOfZQ==?=\n =?utf-8?q?_aus=0A?= K\xf6ln\n"
                    "List-Id: \"Dev <talk>\" <Dev.example.org>\n"
                    "Message-ID: <3@example.net>\n"
                    "References: <0@example.net>\n <1@example.net>\n"
                    "In-Reply-To: <2@example.net>; from <bo@example.org>\n\n");
    g_assert_cmpint(digest->arrived, ==, 3600);
    g_assert_cmpstr(digest->from, ==, "ana@example.net");
    g_assert_cmpstr(digest->from_name, ==, "Ana López");
    assert_list(digest->recipients, "al@example.com bo@example.org cy@example.org");
    g_assert_cmpstr(digest->subject, ==, "Grüße aus Köln");
    g_assert_cmpstr(digest->list, ==, "dev.example.org");
    g_assert_cmpstr(digest->message_id, ==, "3@example.net");
    assert_list(digest->references, "0@example.net 1@example.net 2@example.net");
    assert_list(digest->authentication_results, "mx.example.org; dmarc=pass dmarc");
}

static void test_sloppy_headers_are_read(void)
{
    g_autoptr(WfDigest) digest = read_string("From: Lopez, Ana <ana@example.net>\n"
                                             "Received: with no date\n"
                                             "Date: 2 Jan 1970 00:00 GMT\n\n");
    g_assert_cmpstr(digest->from, ==, "ana@example.net");
    g_assert_cmpint(digest->arrived, ==, 86400);
}

#define PADDED_WORDS "=?utf-8?B?5pc=?=\n =?utf-8?B?peacrA==?= =?utf-8?B?LnBkZg==?="

static void test_words_after_a_padded_one_are_kept(void)
{
    g_autoptr(WfDigest) digest =
        read_string("From: " PADDED_WORDS " <ana@example.net>\nSubject: " PADDED_WORDS "\n"
                    "Content-Type: application/pdf; name=\"" PADDED_WORDS "\"\n\n");
    g_assert_cmpstr(digest->from_name, ==, "日本.pdf");
    g_assert_cmpstr(digest->subject, ==, "日本.pdf");
    g_assert_cmpstr(g_array_index(digest->attachments, WfAttachment, 0).name, ==, "日本.pdf");
}

/* glibc reports these sequences as invalid only after it has stepped past them, and GMime would
 * then read on beyond its buffer. */
static void test_an_invalid_last_character_does_no_harm(void)
{
    static const char *const subjects[][2] = {
        {"=?iso-2022-cn-ext?q?Hi=0e?=", "= iso-2022-cn-ext q Hi=0e ="},
        {"=?CP949?Q?=C7=D1=A2=E8?=", "한"},
        {"=?u(h)c//x*ko?q?=a2=e8?=", "= u(h)c//x*ko q =a2=e8 ="},
        {"=?utf-8?q?UHC_in_1949?= or UHC's?", "UHC in 1949 or UHC's?"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(subjects); i++) {
        g_autofree char *message =
            g_strconcat("Subject: ", subjects[i][0],
                        "\nContent-Type: text/plain; charset=uhc\n\n\x81\x41\xa2\xe8", NULL);
        g_autoptr(WfDigest) digest = read_string(message);
        g_assert_cmpstr(digest->subject, ==, subjects[i][1]);
        g_assert_cmpstr(digest->text, ==, "갂");
    }

    static const char *const parameters[] = {
        "name=\"=?iso-2022-cn-ext?q?a=0e?=\"",
        "name=\"=\\?c\\p9\n 49\\?\\q\\?=a2=e8\\?=\"",
        "name*1*=%a2%e8;\n name*0*=windows-949''a",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(parameters); i++) {
        g_autofree char *message = g_strconcat(
            "Subject: Hi\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\ntext\n"
            "--b\nContent-Type: a/b; name*=utf-8''UHC-1949.pdf\n\n--b\nContent-Type: a/b; ",
            parameters[i], "\n\n--b--\n", NULL);
        g_autoptr(WfDigest) digest = read_string(message);
        g_assert_cmpstr(digest->text, ==, "text");
        g_assert_cmpuint(digest->attachments->len, ==, 1);
        g_assert_cmpstr(g_array_index(digest->attachments, WfAttachment, 0).name, ==,
                        "UHC-1949.pdf");
    }
}

static void test_link_hosts_are_found(void)
{
    g_autoptr(WfDigest) digest = read_string(
        HTML
        "<a href='HTTPS://WWW.Example.org:8/x'>see</a> <a href='mailto:a@no.example'>"
        "http://bank.example@example.net/, www.example.com. https://example.org ftp://no.example");
    assert_list(digest->link_hosts, "example.org example.net example.com");
}

static void test_attachments_and_pictures_are_listed(void)
{
    const char *message =
        MIXED "--b\n\ntext\n"
              "--b\nContent-Type: Application/PDF\n"
              "Content-Disposition: attachment; filename*=utf-8''Pl%C3%A4ne.pdf\n\npdf\n"
              "--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\ncG5n\n"
              "--b\nContent-Type: application/octet-stream; name=Cat.JPG\n\njpeg\n--b--\n";
    g_autoptr(WfDigest) digest = read_with(message, WF_READ_PICTURES);
    g_assert_cmpuint(digest->attachments->len, ==, 3);
    g_assert_cmpstr(g_array_index(digest->attachments, WfAttachment, 0).name, ==, "Pläne.pdf");
    g_assert_cmpstr(g_array_index(digest->attachments, WfAttachment, 0).type, ==,
                    "application/pdf");

    static const char *const expected[][2] = {
        {"Pläne.pdf", "pdf"}, {"", "png"}, {"Cat.JPG", "jpeg"}};
    g_assert_cmpuint(digest->pictures->len, ==, 3);
    for (guint i = 0; i < 3; i++) {
        const WfPicture *picture = &g_array_index(digest->pictures, WfPicture, i);
        g_autoptr(GBytes) data = g_bytes_new_static(expected[i][1], strlen(expected[i][1]));
        g_assert_cmpstr(picture->name, ==, expected[i][0]);
        g_assert_cmpuint(picture->part, ==, i + 1);
        g_assert_true(g_bytes_equal(picture->data, data));
    }
    g_autoptr(WfDigest) light = read_string(message);
    g_assert_null(g_array_index(light->pictures, WfPicture, 0).data);
}

static gboolean is_same_message(const char *a, const char *b)
{
    g_autoptr(WfDigest) first = read_string(a);
    g_autoptr(WfDigest) second = read_string(b);
    return wf_id_equal(&first->id, &second->id);
}

#define LETTER "\nFrom the café we walk\n"

static void test_identity_outlasts_delivery(void)
{
    static const char *const copies[] = {
        "From: ana@example.net\r\nSubject:\r\n Plans\r\n\r\nFrom the café we walk\r\n\r\n",
        "\ufeff" HEAD LETTER,
        "From ana@example.net Thu Jan  1 00:00:00 2026\n" HEAD "\n>From the café we walk\n",
        "Received: by example.org\nX-Whyfolder-Status: inbox\n" HEAD "Status: RO\n" LETTER,
        HEAD "\nFrom the cafe\u0301 we walk",
        ENCODED("quoted-printable") "=46rom the caf=C3=A9 we w=\nalk\n",
        TYPED("text/plain; charset=latin1; format=flowed") " From the \ncaf\xe9 we walk\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(copies); i++)
        g_assert_true(is_same_message(HEAD LETTER, copies[i]));
}

static void test_identity_tells_messages_apart(void)
{
    static const char *const others[] = {
        HEAD "\nFrom the café we ride\n",
        HEAD "Message-ID: <1@example.net>\n" LETTER,
        HEAD "Date: 1 Jan 2026 10:00 GMT\n" LETTER,
        "From: cy@example.net\nSubject: Plans\n" LETTER,
        "From: ana@example.net\nSubject: Re: Plans\n" LETTER,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(is_same_message(HEAD LETTER, others[i]));
}

static void test_identity_survives_hex(void)
{
    g_autoptr(WfDigest) digest = read_string(HEAD);
    g_autofree char *hex = wf_id_to_hex(&digest->id);
    WfId id;
    g_assert_true(wf_id_from_hex(hex, &id) && wf_id_equal(&id, &digest->id));
    g_assert_false(wf_id_from_hex(hex + 1, &id));
}

static void test_other_files_are_refused_with_the_cause(void)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"Dear Bo,\nP.S.: no headers\n", "headers"},
        {"\x1f\x8b\x08:", "gzip"},
        {"GIF89a:\x01\n\x01", "picture"},
        {"RIFF:*", "picture"},
        {"\xff\xfe", "UTF-16"},
        {"From: ana@example.net\r\rtext\r", "carriage return"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new(cases[i][0], strlen(cases[i][0]));
        g_autoptr(GError) error = NULL;
        g_assert_null(wf_digest_read(bytes, WF_READ_TEXT, &error));
        g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

static void test_a_missing_file_is_named(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(wf_message_load("/no/such.eml", NULL, &error));
    g_assert_error(error, WF_ERROR, WF_ERROR_NO_INPUT);
    g_assert_nonnull(strstr(error->message, "/no/such.eml"));
}

/* Enough mail that GMime's table of character sets is emptied several times on the way. */
static gpointer read_many(gpointer unused)
{
    g_autofree char *padding = g_strnfill(200000, '\n');
    g_autofree char *message = g_strconcat(charset_texts[0], padding, NULL);
    for (int round = 0; round < 20; round++) {
        test_texts(charset_texts);
        test_texts(part_texts);
        test_headers_are_decoded();
        test_texts((const char *[]){message, charset_texts[1], NULL});
    }
    return unused;
}

static void test_threads_read_alike(void)
{
    GThread *threads[4];
    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, read_many, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    wf_mail_init();
    g_test_add_func("/read/threads-read-alike", test_threads_read_alike);
    g_test_add_data_func("/read/plain-text-is-tidied", plain_texts, test_texts);
    g_test_add_data_func("/read/charsets-are-converted", charset_texts, test_texts);
    g_test_add_data_func("/read/html-gives-its-visible-text", html_texts, test_texts);
    g_test_add_data_func("/read/parts-give-what-a-reader-sees", part_texts, test_texts);
    g_test_add_func("/read/headers-are-decoded", test_headers_are_decoded);
    g_test_add_func("/read/sloppy-headers-are-read", test_sloppy_headers_are_read);
    g_test_add_func("/read/words-after-a-padded-one-are-kept",
                    test_words_after_a_padded_one_are_kept);
    g_test_add_func("/read/an-invalid-last-character-does-no-harm",
                    test_an_invalid_last_character_does_no_harm);
    g_test_add_func("/read/link-hosts-are-found", test_link_hosts_are_found);
    g_test_add_func("/read/attachments-and-pictures-are-listed",
                    test_attachments_and_pictures_are_listed);
    g_test_add_func("/read/identity-outlasts-delivery", test_identity_outlasts_delivery);
    g_test_add_func("/read/identity-tells-messages-apart", test_identity_tells_messages_apart);
    g_test_add_func("/read/identity-survives-hex", test_identity_survives_hex);
    g_test_add_func("/read/other-files-are-refused-with-the-cause",
                    test_other_files_are_refused_with_the_cause);
    g_test_add_func("/read/a-missing-file-is-named", test_a_missing_file_is_named);
    return g_test_run();
}
