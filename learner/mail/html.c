#include "learner/mail/html.h"

#include "learner/mail/limits.h"
#include "learner/mail/links.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    INLINE,
    UNSEEN,
    CELL,
    BREAK,
    BLOCK,
    PARAGRAPH,
    QUOTE,
    PREFORMATTED
} Layout;

typedef struct {
    const char *name;
    Layout layout;
} Element;

typedef struct {
    htmlParserCtxtPtr parser;
    WfVisible *visible;
    GPtrArray *hosts;
    guint depth;
    guint hidden_at; /* the depth of the element that hides its content, or 0 */
    guint preformatted;
} Reader;

static int compare_element(const void *name, const void *element)
{
    return strcmp(name, ((const Element *)element)->name);
}

static Layout layout_of(const xmlChar *name)
{
    /* In the order of the alphabet. */
    static const Element elements[] = {
        {"address", BLOCK}, {"article", BLOCK},    {"aside", BLOCK},   {"blockquote", QUOTE},
        {"br", BREAK},      {"button", CELL},      {"caption", BLOCK}, {"center", BLOCK},
        {"dd", BLOCK},      {"div", BLOCK},        {"dt", BLOCK},      {"figcaption", BLOCK},
        {"footer", BLOCK},  {"form", BLOCK},       {"h1", PARAGRAPH},  {"h2", PARAGRAPH},
        {"h3", PARAGRAPH},  {"h4", PARAGRAPH},     {"h5", PARAGRAPH},  {"h6", PARAGRAPH},
        {"header", BLOCK},  {"hr", PARAGRAPH},     {"img", CELL},      {"li", BLOCK},
        {"main", BLOCK},    {"nav", BLOCK},        {"ol", BLOCK},      {"option", CELL},
        {"p", PARAGRAPH},   {"pre", PREFORMATTED}, {"script", UNSEEN}, {"section", BLOCK},
        {"style", UNSEEN},  {"table", BLOCK},      {"td", CELL},       {"template", UNSEEN},
        {"th", CELL},       {"title", UNSEEN},     {"tr", BLOCK},      {"ul", BLOCK},
        {"xml", UNSEEN},
    };
    const Element *found =
        bsearch(name, elements, G_N_ELEMENTS(elements), sizeof *elements, compare_element);
    return found ? found->layout : INLINE;
}

/* A font size of zero does not count as hiding, because many layouts set it on an element whose
 * children are visible. */
static gboolean style_hides(const char *style)
{
    g_autoptr(GString) rules = g_string_new(";");
    for (; *style; style++)
        if (!g_ascii_isspace(*style))
            g_string_append_c(rules, *style == '!' ? ';' : g_ascii_tolower(*style));
    g_string_append_c(rules, ';');
    const char *all = rules->str;
    return strstr(all, ";display:none;") || strstr(all, ";visibility:hidden;") ||
           strstr(all, ";opacity:0;") ||
           (strstr(all, ";overflow:hidden;") &&
            (strstr(all, ";max-height:0;") || strstr(all, ";max-height:0px;")));
}

/* NULL if the element lacks it. */
static const char *attribute(const xmlChar **attributes, const char *name)
{
    for (; attributes && attributes[0]; attributes += 2)
        if (strcmp((const char *)attributes[0], name) == 0)
            return attributes[1] ? (const char *)attributes[1] : "";
    return NULL;
}

static gboolean is_hidden(const xmlChar **attributes)
{
    const char *style = attribute(attributes, "style");
    return attribute(attributes, "hidden") || (style && style_hides(style));
}

static void separate(WfVisible *visible, Layout layout)
{
    if (layout == CELL)
        wf_visible_add(visible, wf_range_of_string(" "));
    else if (layout == PARAGRAPH)
        wf_visible_start_paragraph(visible);
    else if (layout == BLOCK || layout == QUOTE || layout == PREFORMATTED)
        wf_visible_start_line(visible);
}

static void on_start(void *data, const xmlChar *name, const xmlChar **attributes)
{
    Reader *reader = data;
    if (++reader->depth > WF_HTML_DEPTH_MAX || wf_visible_is_full(reader->visible)) {
        xmlStopParser(reader->parser);
        return;
    }
    if (reader->hidden_at)
        return;
    Layout layout = layout_of(name);
    if (layout == UNSEEN || is_hidden(attributes)) {
        reader->hidden_at = reader->depth;
        return;
    }
    separate(reader->visible, layout);
    if (layout == BREAK)
        wf_visible_break(reader->visible);
    reader->visible->quotes += layout == QUOTE;
    reader->preformatted += layout == PREFORMATTED;

    const char *target = xmlStrEqual(name, BAD_CAST "a") ? attribute(attributes, "href") : NULL;
    if (target && g_utf8_validate(target, -1, NULL))
        wf_links_find(reader->hosts, target);
}

static void on_end(void *data, const xmlChar *name)
{
    Reader *reader = data;
    if (reader->depth == 0)
        return;
    if (!reader->hidden_at) {
        Layout layout = layout_of(name);
        separate(reader->visible, layout);
        reader->visible->quotes -= layout == QUOTE && reader->visible->quotes;
        reader->preformatted -= layout == PREFORMATTED && reader->preformatted;
    }
    if (reader->hidden_at == reader->depth--)
        reader->hidden_at = 0;
}

static void on_text(void *data, const xmlChar *characters, int length)
{
    const Reader *reader = data;
    WfByteRange text = {(const char *)characters, (const char *)characters + length};
    while (!reader->hidden_at && text.start < text.end) {
        WfByteRange line = wf_range_take_line(&text);
        wf_visible_add(reader->visible, line);
        if (reader->preformatted && line.end[-1] == '\n')
            wf_visible_break(reader->visible);
    }
}

void wf_html_init(void)
{
    xmlInitParser();
}

void wf_html_read(WfByteRange html, WfVisible *visible, GPtrArray *hosts)
{
    Reader reader = {.visible = visible, .hosts = hosts};
    reader.parser = htmlCreateMemoryParserCtxt(html.start, (int)wf_range_length(html));
    if (!reader.parser)
        return;
    *reader.parser->sax = (htmlSAXHandler){
        .startElement = on_start,
        .endElement = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
    };
    reader.parser->userData = &reader;
    htmlCtxtUseOptions(reader.parser, HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                                          HTML_PARSE_IGNORE_ENC);
    /* libxml2 compares each attribute with all the different ones before it in the tag, which takes
     * quadratic time. Limiting its dictionary of names bounds that. */
    xmlDictSetLimit(reader.parser->dict, WF_HTML_NAMES_MAX);
    xmlSwitchEncoding(reader.parser, XML_CHAR_ENCODING_UTF8);
    htmlParseDocument(reader.parser);
    htmlFreeParserCtxt(reader.parser);
    visible->quotes = 0;
}
