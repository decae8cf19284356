#include "learner/text/skeleton.h"

#include <libpsl.h>
#include <string.h>

#include "learner/base/fold.h"

/* Every word has a space on each side. */
static const char anyones_words[] =
    " account accounts admin administrator ag alert alerts and app assistance atendimento automated"
    " billing bv care center centre client cliente clientes clients co com contact corp customer"
    " daemon de delivery department desk do email equipe equipo example gmbh group hello help"
    " helpdesk inc info information invoice invoices klantenservice kundendienst kundenservice llc"
    " ltd mail mailer member members message net news newsletter no noreply not notice notification"
    " notifications office online order orders org payment payments plc postmaster receipt receipts"
    " reply root sa sales secure security service services servicio servizio soporte staff suporte"
    " support system team the update updates user web webmaster www ";

static gunichar plain_letter(gunichar c)
{
    /* Digits, and the Cyrillic and Greek letters that pass for Latin ones. */
    static const gunichar others[] = U"01i35аеорсухіјѕԁһкмтвнαονιρκτυıɡ";
    static const char plain[] = "ollesaeopcyxljsdhkmtbhaovlpktulg";
    G_STATIC_ASSERT(G_N_ELEMENTS(others) == sizeof plain);

    for (gsize i = 0; others[i]; i++) {
        if (others[i] == c)
            return (gunichar)plain[i];
    }
    return c;
}

static void add_word(GStrvBuilder *words, const char *start, const char *end)
{
    g_autofree char *spaced = g_strdup_printf(" %.*s ", (int)(end - start), start);

    if (start == end || strstr(anyones_words, spaced))
        return;

    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *p = start; p < end; p = g_utf8_next_char(p))
        g_string_append_unichar(word, plain_letter(g_utf8_get_char(p)));
    g_string_replace(word, "rn", "m", 0);
    g_string_replace(word, "vv", "w", 0);
    g_strv_builder_add(words, word->str);
}

GStrv wf_skeleton_words(const char *text)
{
    g_autofree char *folded = g_str_is_ascii(text) ? NULL : wf_fold_case(text, -1);
    g_autofree char *plain = folded ? wf_fold_accents(folded) : g_ascii_strdown(text, -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *start = plain, *p = plain;

    for (; *p; p = g_utf8_next_char(p)) {
        if (!g_unichar_isalnum(g_utf8_get_char(p))) {
            add_word(words, start, p);
            start = g_utf8_next_char(p);
        }
    }
    add_word(words, start, p);
    return g_strv_builder_end(words);
}

const char *wf_registered_domain(const char *address)
{
    const char *at = strrchr(address, '@');

    return at && at[1] ? psl_registrable_domain(psl_builtin(), at + 1) : NULL;
}
