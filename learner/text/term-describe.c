/* Saying in English what a term asks for. */
#include "learner/text/term-private.h"

typedef struct {
    const char *holds;
    const char *fails;
} Verb;

static Verb verb_of(const WfPart *part)
{
    static const Verb verbs[] = {
        [WF_IN_TEXT] = {"it mentions", "it does not mention"},
        [WF_IN_SUBJECT] = {"the subject has", "the subject does not have"},
        [WF_IN_BODY] = {"the body has", "the body does not have"},
        [WF_IN_FROM] = {"it is from", "it is not from"},
        [WF_IN_TO] = {"it is to", "it is not to"},
        [WF_IN_LIST] = {"it came through", "it did not come through"},
        [WF_IN_URL] = {"it links to", "it does not link to"},
        [WF_IN_ATTACHMENT] = {"it has", "it does not have"},
        [WF_IN_PEOPLE] = {"it is between", "it is not between"},
        [WF_IN_HEADER] = {"it has", "it does not have"},
        [WF_IN_KIND] = {"it is", "it is not"},
        [WF_IN_IMAGE] = {"it has", "it does not have"},
    };

    if (part->scope == WF_IN_TEXT && part->target != WF_FOR_WORDS)
        return (Verb){"it has", "it does not have"};
    return verbs[part->scope];
}

/* The kind of thing that a field holds; NULL for text. */
static const char *noun_of(WfScope scope)
{
    static const char *const nouns[WF_IN_IMAGE + 1] = {
        [WF_IN_FROM] = "someone",
        [WF_IN_TO] = "someone",
        [WF_IN_LIST] = "a list",
        [WF_IN_URL] = "a site",
        [WF_IN_ATTACHMENT] = "an attachment",
        [WF_IN_PEOPLE] = "people",
        [WF_IN_IMAGE] = "a picture",
    };

    return nouns[scope];
}

static void say_words(GString *text, const WfPart *part)
{
    if (part->scope == WF_IN_ATTACHMENT)
        g_string_append(text, "an attachment whose name or type has ");
    else if (noun_of(part->scope))
        g_string_append_printf(text, "%s named ", noun_of(part->scope));
    g_string_append_printf(text, "%s\"%s\"", part->exact ? "exactly " : "", part->value);
}

static void say_place(GString *text, const WfPart *part)
{
    if (part->target == WF_FOR_DOMAIN && (part->scope == WF_IN_FROM || part->scope == WF_IN_TO))
        g_string_append(text, "someone at ");
    else if (part->scope == WF_IN_LIST)
        g_string_append(text, "the list ");
    g_string_append(text, part->value);
    if (part->scope == WF_IN_TEXT)
        g_string_append(text, part->target == WF_FOR_DOMAIN ? " in its addresses, links or text"
                                                            : " in its addresses or text");
}

static void say_people(GString *text, char *const *people)
{
    g_string_append(text, "just ");
    for (guint i = 0; people[i]; i++) {
        if (i > 0)
            g_string_append(text, people[i + 1] ? ", " : " and ");
        g_string_append(text, people[i]);
    }
}

static void say_object(GString *text, const WfPart *part)
{
    const char *noun = noun_of(part->scope);

    switch (part->target) {
    case WF_FOR_WORDS:
        say_words(text, part);
        break;
    case WF_FOR_PATTERN:
        if (part->header)
            g_string_append_printf(text, "the header %s with ", part->header);
        g_string_append_printf(text, "%s matching /%s/", noun ? noun : "text", part->value);
        break;
    case WF_FOR_VALUE:
        g_string_append_printf(text, "the header %s", part->header);
        if (*part->value)
            g_string_append_printf(text, " with \"%s\"", part->value);
        break;
    case WF_FOR_URGENT:
        g_string_append(text, "urgent");
        break;
    case WF_FOR_AUTOMATIC:
        g_string_append(text, "automatic mail");
        break;
    case WF_FOR_GROUP:
        g_string_append_printf(text, "%s in the group \"%s\"", noun ? noun : "something",
                               part->value);
        break;
    case WF_FOR_ADDRESS:
    case WF_FOR_DOMAIN:
        say_place(text, part);
        break;
    case WF_FOR_LOCAL_PART:
        g_string_append_printf(text, "%s at any domain", part->value);
        break;
    case WF_FOR_EXTENSION:
        g_string_append_printf(text, "a %s attachment", part->value);
        break;
    case WF_FOR_TYPE:
        g_string_append_printf(text, "an attachment of type %s%s", part->value,
                               g_str_has_suffix(part->value, "/") ? "*" : "");
        break;
    case WF_FOR_PEOPLE:
        say_people(text, part->people);
        break;
    case WF_FOR_CONCEPT:
        g_string_append_printf(text, "a picture that looks like \"%s\"", part->value);
        break;
    }
}

char *wf_term_describe(const WfTerm *term)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < term->parts->len; i++) {
        const WfPart *part = &g_array_index(term->parts, WfPart, i);
        Verb verb = verb_of(part);

        if (i > 0)
            g_string_append(text, i + 1 < term->parts->len ? ", " : " and ");
        g_string_append_printf(text, "%s ",
                               part->negated && part->times == 1 ? verb.fails : verb.holds);
        say_object(text, part);
        if (part->times > 1)
            g_string_append_printf(text, " %s %u times", part->negated ? "fewer than" : "at least",
                                   part->times);
    }
    return g_string_free(text, FALSE);
}
