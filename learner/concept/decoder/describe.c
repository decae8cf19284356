#include "learner/concept/decoder/describe.h"

#include <math.h>

#define SIDE WF_DESCRIBED_SIDE
#define AREA (SIDE * SIDE)
#define BINS_MAX 80

#define GREY_CHROMA 16 /* below this spread of red, green and blue, hue is noise */
#define PATTERN_STEP 4 /* a neighbour must be this much lighter to count in a pattern */
#define PATCH 4        /* lines are looked for in patches of this side */
#define OCTAVES 8      /* strengths are counted in this many doubling steps */

/* One plane of the picture at one size, with its gradient. */
typedef struct {
    int side;
    float value[AREA], dx[AREA], dy[AREA], slope[AREA];
} Plane;

typedef struct {
    const guint8 *pixels;
    Plane fine, medium, coarse; /* of luminosity, each half the side of the last */
    Plane red, blue;            /* red against green, and blue against luminosity */
    float counts[WF_COMPONENTS][BINS_MAX];
} Scene;

static float at(const Plane *plane, int x, int y)
{
    int last = plane->side - 1;
    return plane->value[CLAMP(y, 0, last) * plane->side + CLAMP(x, 0, last)];
}

static void find_gradient(Plane *plane, int side)
{
    plane->side = side;
    for (int y = 0, i = 0; y < side; y++) {
        for (int x = 0; x < side; x++, i++) {
            float dx = at(plane, x + 1, y) - at(plane, x - 1, y);
            float dy = at(plane, x, y + 1) - at(plane, x, y - 1);
            plane->dx[i] = dx;
            plane->dy[i] = dy;
            plane->slope[i] = sqrtf(dx * dx + dy * dy);
        }
    }
}

/* The mean of the four values that become (x, y) when a plane is halved. */
static float halved(const float *values, int side, int x, int y)
{
    const float *corner = &values[2 * y * side + 2 * x];
    return (corner[0] + corner[1] + corner[side] + corner[side + 1]) / 4;
}

static void halve(const Plane *plane, Plane *half)
{
    int side = plane->side / 2;
    for (int i = 0; i < side * side; i++)
        half->value[i] = halved(plane->value, plane->side, i % side, i / side);
    find_gradient(half, side);
}

static void find_planes(Scene *scene)
{
    for (int i = 0; i < AREA; i++) {
        const guint8 *rgb = &scene->pixels[3 * i];
        float luminosity = (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2]) / 1000.0F;
        scene->fine.value[i] = luminosity;
        scene->red.value[i] = rgb[0] - rgb[1];
        scene->blue.value[i] = rgb[2] - luminosity;
    }
    find_gradient(&scene->fine, SIDE);
    find_gradient(&scene->red, SIDE);
    find_gradient(&scene->blue, SIDE);
    halve(&scene->fine, &scene->medium);
    halve(&scene->medium, &scene->coarse);
}

/* 0 below 1, 1 below 2, 2 below 4, and so on. */
static int octave(float strength)
{
    int whole = MIN((int)strength, 1 << (OCTAVES - 2));
    return whole ? (int)g_bit_storage(whole) : 0;
}

/* Which of `count` sectors of the circle a vector points into. Sector 0 is centred on the x axis,
 * so that the level and upright edges of documents do not fall between two. */
static int sector(float x, float y, int count)
{
    return (int)(atan2f(y, x) / (2 * G_PI) * count + count + 0.5) % count;
}

/* The direction of an edge, whichever side of it is the lighter. */
static int direction(const Plane *plane, int i, int count)
{
    return sector(plane->dx[i], plane->dy[i], 2 * count) % count;
}

/* From 0 up to 1, starting at red. */
static float hue_of(const guint8 *rgb, int most, int chroma)
{
    int top = most == rgb[0] ? 0 : most == rgb[1] ? 1 : 2;
    float sixths = 2 * top + (float)(rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma;
    return (sixths < 0 ? sixths + 6 : sixths) / 6;
}

static void count_colour(Scene *scene, int x, int y)
{
    int i = y * SIDE + x;
    const guint8 *rgb = &scene->pixels[3 * i];
    int most = MAX(rgb[0], MAX(rgb[1], rgb[2]));
    int chroma = most - MIN(rgb[0], MIN(rgb[1], rgb[2]));
    int saturation = 255 * chroma / MAX(most, 1), light = scene->fine.value[i];
    gboolean grey = chroma < GREY_CHROMA;
    float hue = grey ? 0 : hue_of(rgb, most, chroma);

    scene->counts[WF_HUE][grey ? 31 : (int)(hue * 31)]++;
    scene->counts[WF_SATURATION][saturation / 16]++;
    scene->counts[WF_LUMINOSITY][light / 16]++;

    /* 8 greys, then 12 hues at 3 lightnesses, pale and vivid. */
    int colour = grey ? light / 32
                      : 8 + (int)(hue * 12 + 0.5) % 12 * 6 + light / 86 * 2 + (saturation > 115);
    int margin = MIN(MIN(x, SIDE - 1 - x), MIN(y, SIDE - 1 - y));
    scene->counts[WF_COLOURS][colour]++;
    scene->counts[WF_CENTRE_COLOURS][colour] += margin >= SIDE / 4;
    scene->counts[WF_BORDER_COLOURS][colour] += margin < SIDE / 10;
    scene->counts[WF_EDGE_COLOURS][colour] += scene->fine.slope[i];

    float red = scene->red.slope[i], blue = scene->blue.slope[i];
    int change = octave(sqrtf(red * red + blue * blue));
    scene->counts[WF_COLOUR_CHANGES][change * OCTAVES + octave(chroma / 2.0F)]++;
    scene->counts[WF_EDGE_TINTS][change * OCTAVES + octave(scene->fine.slope[i] / 2)]++;
}

/* Ojala's local binary patterns: which of a pixel's eight neighbours are lighter. The 58 patterns
 * that are one arc have a bin each, and the rest share the last. */
static void count_patterns(const Plane *plane, float *counts)
{
    static const int ring[8][2] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0},
                                   {1, 1},   {0, 1},  {-1, 1}, {-1, 0}};
    guint seen[256] = {0};
    for (int y = 0; y < plane->side; y++) {
        for (int x = 0; x < plane->side; x++) {
            float threshold = at(plane, x, y) + PATTERN_STEP;
            guint pattern = 0;
            for (int n = 0; n < 8; n++)
                pattern |= (guint)(at(plane, x + ring[n][0], y + ring[n][1]) > threshold) << n;
            seen[pattern]++;
        }
    }
    for (guint pattern = 0, arcs = 0; pattern < 256; pattern++) {
        guint turned = (pattern >> 1 | pattern << 7) & 0xff;
        counts[__builtin_popcount(pattern ^ turned) <= 2 ? arcs++ : 58] += seen[pattern];
    }
}

/* Where the edges lie around their own centre: 4 rings of 8 sectors. */
static void count_shape(const Plane *plane, float *counts)
{
    int side = plane->side;
    double total = 0, cx = 0, cy = 0, radius = 0;
    for (int y = 0, i = 0; y < side; y++) {
        for (int x = 0; x < side; x++, i++) {
            total += plane->slope[i];
            cx += plane->slope[i] * x;
            cy += plane->slope[i] * y;
        }
    }
    if (total == 0)
        return;
    cx /= total;
    cy /= total;
    for (int y = 0, i = 0; y < side; y++)
        for (int x = 0; x < side; x++, i++)
            radius += plane->slope[i] * hypotf(x - cx, y - cy) / total;
    for (int y = 0, i = 0; y < side; y++) {
        for (int x = 0; x < side; x++, i++) {
            int ring = 2 * hypotf(x - cx, y - cy) / MAX(radius, 1);
            counts[MIN(ring, 3) * 8 + sector(x - cx, y - cy, 8)] += plane->slope[i];
        }
    }
}

typedef struct {
    int straightness; /* 0 to 5: how far the patch's edges agree in direction */
    int direction;    /* 0 to 7 */
    int strength;     /* an octave */
} Line;

/* Reads a patch's structure tensor. */
static Line find_line(const Plane *plane, int patch)
{
    int across = plane->side / PATCH, left = patch % across * PATCH, top = patch / across * PATCH;
    float level = 0, slanted = 0, energy = 0;
    for (int n = 0; n < PATCH * PATCH; n++) {
        int i = (top + n / PATCH) * plane->side + left + n % PATCH;
        float dx = plane->dx[i] / PATCH, dy = plane->dy[i] / PATCH;
        level += dx * dx - dy * dy;
        slanted += 2 * dx * dy;
        energy += dx * dx + dy * dy;
    }
    float agreement = hypotf(level, slanted) / (energy + PATTERN_STEP * PATTERN_STEP);
    return (Line){MIN((int)(6 * agreement), 5), sector(level, slanted, 8),
                  octave(sqrtf(energy) / 2)};
}

static void count_lines(Scene *scene)
{
    for (int patch = 0; patch < AREA / (PATCH * PATCH); patch++) {
        Line line = find_line(&scene->fine, patch);
        scene->counts[WF_LINE_STRENGTHS][line.straightness * OCTAVES + line.strength]++;
    }
    for (int patch = 0; patch < AREA / 4 / (PATCH * PATCH); patch++) {
        Line line = find_line(&scene->medium, patch);
        scene->counts[WF_LINE_DIRECTIONS][line.straightness * 8 + line.direction]++;
    }
}

static void count_edges(Scene *scene)
{
    const Plane *fine = &scene->fine, *medium = &scene->medium;
    for (int i = 0; i < AREA; i++)
        scene->counts[WF_EDGES][direction(fine, i, 16)] += fine->slope[i];
    for (int i = 0; i < AREA / 4; i++) {
        int near = octave(halved(fine->slope, SIDE, i % medium->side, i / medium->side) / 2);
        scene->counts[WF_SHARPNESS][near * OCTAVES + octave(medium->slope[i] / 2)]++;
    }
}

static void count_layout(Scene *scene)
{
    const Plane *plane = &scene->coarse;
    int side = plane->side;
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side, ninth = y * 3 / side * 3 + x * 3 / side;
        scene->counts[WF_DETAIL_BY_HEIGHT][y * 4 / side * OCTAVES + octave(plane->slope[i] / 2)]++;
        scene->counts[WF_EDGE_LAYOUT][ninth * 8 + direction(plane, i, 8)] += plane->slope[i];
        scene->counts[WF_LIGHT_LAYOUT][y * 8 / side * 8 + x * 8 / side] += plane->value[i];
    }
}

/* The cube root of each bin's share, so that a rare colour or pattern is not drowned by the
 * background. It ranks a little better than the square root of Hellinger's distance. */
static void store_shares(const float *counts, guint n, guint8 *bins)
{
    float total = 0;
    for (guint i = 0; i < n; i++)
        total += counts[i];
    for (guint i = 0; i < n; i++)
        bins[i] = total > 0 ? lrintf(255 * cbrtf(counts[i] / total)) : 0;
}

/* Half the mean luminosity of each cell, which spreads about as far as the shares do. */
static void store_light(const float *sums, guint n, guint8 *bins)
{
    for (guint i = 0; i < n; i++)
        bins[i] = lrintf(sums[i] * n / (AREA / 16.0F) / 2);
}

void wf_describe(const guint8 *pixels, WfDescriptor *descriptor)
{
    g_autofree Scene *scene = g_new0(Scene, 1);
    scene->pixels = pixels;
    find_planes(scene);
    for (int i = 0; i < AREA; i++)
        count_colour(scene, i % SIDE, i / SIDE);
    count_patterns(&scene->fine, scene->counts[WF_TEXTURE]);
    count_patterns(&scene->coarse, scene->counts[WF_COARSE_TEXTURE]);
    count_shape(&scene->medium, scene->counts[WF_SHAPE]);
    count_edges(scene);
    count_lines(scene);
    count_layout(scene);

    guint8 *bins = descriptor->bins;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        if (c == WF_LIGHT_LAYOUT)
            store_light(scene->counts[c], wf_component_bins(c), bins);
        else
            store_shares(scene->counts[c], wf_component_bins(c), bins);
        bins += wf_component_bins(c);
    }
    g_assert(bins == descriptor->bins + WF_DESCRIPTOR_BINS);
}
