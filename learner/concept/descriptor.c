#include "learner/concept/descriptor.h"

/* Components are whole blocks, so that the compiler turns a block into vector instructions. */
#define BLOCK 16

static const struct {
    guint blocks;
    WfQuality quality;
} components[WF_COMPONENTS] = {
    [WF_HUE] = {2, WF_QUALITY_COLOUR},
    [WF_SATURATION] = {1, WF_QUALITY_COLOUR},
    [WF_LUMINOSITY] = {1, WF_QUALITY_COLOUR},
    [WF_EDGES] = {1, WF_QUALITY_TEXTURE},
    [WF_SHAPE] = {2, WF_QUALITY_LAYOUT},
    [WF_TEXTURE] = {4, WF_QUALITY_TEXTURE},
    [WF_COLOURS] = {5, WF_QUALITY_COLOUR},
    [WF_CENTRE_COLOURS] = {5, WF_QUALITY_COLOUR},
    [WF_BORDER_COLOURS] = {5, WF_QUALITY_COLOUR},
    [WF_EDGE_COLOURS] = {5, WF_QUALITY_COLOUR},
    [WF_COLOUR_CHANGES] = {4, WF_QUALITY_COLOUR},
    [WF_EDGE_TINTS] = {4, WF_QUALITY_TEXTURE},
    [WF_LINE_STRENGTHS] = {3, WF_QUALITY_TEXTURE},
    [WF_LINE_DIRECTIONS] = {3, WF_QUALITY_TEXTURE},
    [WF_COARSE_TEXTURE] = {4, WF_QUALITY_TEXTURE},
    [WF_SHARPNESS] = {4, WF_QUALITY_TEXTURE},
    [WF_DETAIL_BY_HEIGHT] = {2, WF_QUALITY_LAYOUT},
    [WF_EDGE_LAYOUT] = {5, WF_QUALITY_LAYOUT},
    [WF_LIGHT_LAYOUT] = {4, WF_QUALITY_LAYOUT},
};

guint wf_component_bins(WfComponent component)
{
    return components[component].blocks * BLOCK;
}

WfQuality wf_component_quality(WfComponent component)
{
    return components[component].quality;
}

const char *wf_quality_name(WfQuality quality)
{
    static const char *const names[WF_QUALITIES] = {"colour", "texture", "layout"};
    return names[quality];
}

static guint32 compare_block(const guint8 *a, const guint8 *b)
{
    gint32 sum = 0;
    for (int i = 0; i < BLOCK; i++) {
        gint16 difference = a[i] - b[i];
        sum += difference * difference;
    }
    return sum;
}

void wf_descriptor_compare(const WfDescriptor *a, const WfDescriptor *b,
                           guint32 squares[WF_COMPONENTS])
{
    guint bin = 0;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        guint32 sum = 0;
        for (guint block = 0; block < components[c].blocks; block++, bin += BLOCK)
            sum += compare_block(&a->bins[bin], &b->bins[bin]);
        squares[c] = sum;
    }
}
