#include "learner/mail/formats/formats.h"

#include <libical/ical.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void add_entry(GByteArray *texts, icalcomponent *entry)
{
    static const icalproperty_kind shown[] = {ICAL_SUMMARY_PROPERTY, ICAL_LOCATION_PROPERTY,
                                              ICAL_DESCRIPTION_PROPERTY};
    for (gsize i = 0; i < G_N_ELEMENTS(shown); i++) {
        icalproperty *property = icalcomponent_get_first_property(entry, shown[i]);
        icalvalue *value = property ? icalproperty_get_value(property) : NULL;
        const char *text =
            value && icalvalue_isa(value) == ICAL_TEXT_VALUE ? icalvalue_get_text(value) : NULL;
        if (text && *text)
            g_byte_array_append(texts, (const guint8 *)text, strlen(text) + 1);
    }
}

/* An entry's alarms are passed over: their description is a fixed word such as "REMINDER". */
static void add_entries(GByteArray *texts, icalcomponent *component)
{
    icalcomponent_kind kind = icalcomponent_isa(component);
    if (kind == ICAL_VEVENT_COMPONENT || kind == ICAL_VTODO_COMPONENT ||
        kind == ICAL_VJOURNAL_COMPONENT) {
        add_entry(texts, component);
        return;
    }
    for (icalcomponent *inner = icalcomponent_get_first_component(component, ICAL_ANY_COMPONENT);
         inner; inner = icalcomponent_get_next_component(component, ICAL_ANY_COMPONENT))
        add_entries(texts, inner);
}

WfReply wf_calendar_read(GBytes *document, GBytes **content)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(document, &size);
    g_autofree char *text = g_strndup(size ? bytes : "", size);
    gsize skipped = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    icalcomponent *calendar = icalparser_parse_string(text + skipped);
    if (!calendar)
        return WF_REPLY_CORRUPT;
    GByteArray *texts = g_byte_array_new();
    add_entries(texts, calendar);
    icalcomponent_free(calendar);
    *content = g_byte_array_free_to_bytes(texts);
    return WF_REPLY_DONE;
}
