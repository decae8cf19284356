#include "learner/concept/decoder/sheet.h"

#include "learner/concept/decoder/image.h"

#include <string.h>

#define GAP 8
#define LABEL_HEIGHT 22
#define HEADING_HEIGHT 36
#define PICTURE_SIDE 128
#define CELL_WIDTH (PICTURE_SIDE + GAP)
#define CELL_HEIGHT (PICTURE_SIDE + LABEL_HEIGHT + GAP)

/* Grey, so that the edges of a white page show. */
#define PAPER 0xdd

struct WfCanvas {
    GVariant *cells;
    int width, height;
    guint8 *pixels; /* three bytes each */
};

/* Copies a picture, or with one band inks a mask in black. What falls outside is cut off. */
static void paste(WfCanvas *canvas, VipsImage *image, int left, int top)
{
    size_t size;
    g_autofree guint8 *pixels = vips_image_write_to_memory(image, &size);
    int width = MIN(image->Xsize, canvas->width - left);
    for (int y = 0; pixels && width > 0 && y < MIN(image->Ysize, canvas->height - top); y++) {
        const guint8 *from = &pixels[y * image->Xsize * image->Bands];
        guint8 *to = &canvas->pixels[3 * ((top + y) * canvas->width + left)];
        if (image->Bands == 3) {
            memcpy(to, from, 3 * width);
            continue;
        }
        for (int i = 0; i < 3 * width; i++)
            to[i] = to[i] * (255 - from[i / 3]) / 255;
    }
}

static void letter(WfCanvas *canvas, const char *text, const char *font, int left, int top)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    g_autoptr(WfImage) mask = NULL;
    if (vips_text(&mask, markup, "font", font, NULL) == 0)
        paste(canvas, mask, left, top);
}

static int left_of(int column)
{
    return GAP + column * CELL_WIDTH;
}

static int top_of(int row)
{
    return HEADING_HEIGHT + row * CELL_HEIGHT;
}

WfCanvas *wf_canvas_new(GBytes *sheet)
{
    g_autoptr(GVariant) parts =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(WF_SHEET_TYPE), sheet, FALSE));
    guint8 rows, columns, row, column;
    g_autoptr(GVariant) headings = NULL;
    g_autoptr(WfCanvas) canvas = g_new0(WfCanvas, 1);
    g_variant_get(parts, "(yy@a(ys)@a(yysay))", &rows, &columns, &headings, &canvas->cells);
    if (MAX(rows, columns) > WF_SHEET_CELLS_MAX)
        return NULL;
    canvas->width = left_of(columns);
    canvas->height = top_of(rows);
    gsize size = 3 * canvas->width * canvas->height;
    canvas->pixels = memset(g_malloc(size), PAPER, size);

    GVariantIter iter;
    const char *text;
    g_variant_iter_init(&iter, headings);
    while (g_variant_iter_next(&iter, "(y&s)", &column, &text))
        letter(canvas, text, "sans bold 20", left_of(column), GAP);
    g_variant_iter_init(&iter, canvas->cells);
    while (g_variant_iter_next(&iter, "(yy&say)", &row, &column, &text, NULL))
        letter(canvas, text, "sans 15", left_of(column), top_of(row) + GAP / 2);
    return g_steal_pointer(&canvas);
}

void wf_canvas_free(WfCanvas *canvas)
{
    g_variant_unref(canvas->cells);
    g_free(canvas->pixels);
    g_free(canvas);
}

static WfImage *load_thumbnail(GVariant *jpeg, int shrink)
{
    WfImage *image = NULL;
    vips_jpegload_buffer((void *)g_variant_get_data(jpeg), g_variant_get_size(jpeg), &image,
                         "access", VIPS_ACCESS_SEQUENTIAL, "shrink", shrink, NULL);
    return image;
}

static gboolean fits(const WfImage *image)
{
    return MAX(image->Xsize, image->Ysize) <= PICTURE_SIDE;
}

/* The thumbnails that release 0.1 stored fit as they are, and later ones at half their size. */
static void paste_thumbnail(WfCanvas *canvas, GVariant *jpeg, int row, int column)
{
    g_autoptr(WfImage) whole = load_thumbnail(jpeg, 1);
    g_autoptr(WfImage) halved = whole && !fits(whole) ? load_thumbnail(jpeg, 2) : NULL;
    WfImage *image = halved ? halved : whole;
    if (image && image->Bands == 3 && fits(image))
        paste(canvas, image, left_of(column), top_of(row) + LABEL_HEIGHT);
}

GBytes *wf_canvas_finish(WfCanvas *canvas)
{
    GVariantIter iter;
    guint8 row, column;
    GVariant *jpeg;
    g_variant_iter_init(&iter, canvas->cells);
    while (g_variant_iter_loop(&iter, "(yy&s@ay)", &row, &column, NULL, &jpeg))
        paste_thumbnail(canvas, jpeg, row, column);

    g_autoptr(WfImage) image =
        vips_image_new_from_memory(canvas->pixels, 3 * canvas->width * canvas->height,
                                   canvas->width, canvas->height, 3, VIPS_FORMAT_UCHAR);
    void *png;
    size_t size;
    /* A sheet is looked at once, and deflating it would take longer than choosing its pictures. */
    if (!image || vips_pngsave_buffer(image, &png, &size, "compression", 0, NULL))
        return NULL;
    return g_bytes_new_take(png, size);
}
