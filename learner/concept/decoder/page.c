#include "learner/concept/decoder/page.h"

#include "learner/mail/formats/pdf.h"

#include <math.h>

/* The page's longer side in pixels, whatever its size on paper. Small print must be a few pixels
 * high, so that it shrinks to the same grey as in a scan of the page. */
#define DRAWN_SIDE 1024

/* The most characters of a page that are drawn in the stand-in font. */
#define CHARACTERS_MAX 20000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)

typedef struct {
    int width, height;
    double scale; /* pixels to a point */
    guint32 *pixels;
} Sheet;

/* Whether the middle of a character's box is all one colour. Its top and bottom may hold parts of
 * the neighbouring lines, and its sides parts of the neighbouring letters. */
static gboolean is_blank(const Sheet *sheet, const PopplerRectangle *box)
{
    double across = (box->x2 - box->x1) / 8, down = (box->y2 - box->y1) / 4;
    double left = (box->x1 + across) * sheet->scale, right = (box->x2 - across) * sheet->scale;
    double top = (box->y1 + down) * sheet->scale, bottom = (box->y2 - down) * sheet->scale;
    if (!(0 <= left && left < right && right < sheet->width && 0 <= top && top < bottom &&
          bottom < sheet->height))
        return FALSE;
    guint32 colour = sheet->pixels[(int)top * sheet->width + (int)left];
    for (int y = (int)top; y <= (int)bottom; y++)
        for (int x = (int)left; x <= (int)right; x++)
            if (sheet->pixels[y * sheet->width + x] != colour)
                return FALSE;
    return TRUE;
}

static void draw_character(cairo_t *cairo, const char *character, const PopplerRectangle *box,
                           const PopplerTextAttributes *style)
{
    gboolean is_bold = style->font_name && strstr(style->font_name, "Bold");
    cairo_select_font_face(cairo, "@cairo:", CAIRO_FONT_SLANT_NORMAL,
                           is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_source_rgb(cairo, style->color.red / 65535.0, style->color.green / 65535.0,
                         style->color.blue / 65535.0);
    double height = box->y2 - box->y1;
    cairo_set_font_size(cairo, ceil(height));
    cairo_move_to(cairo, box->x1, box->y2 - height / 5);
    /* The font has only ASCII, and any letter leaves about as much ink as another. */
    cairo_show_text(cairo, (char[]){*character & 0x80 ? 'e' : *character, '\0'});
}

/* Many receipts name a standard font and do not embed it. No font file can be opened in the
 * sandbox, so poppler leaves such text out. It is drawn here in the font that is built into cairo,
 * which also makes a page look the same whatever fonts a machine has. */
static void draw_missing_text(cairo_t *cairo, const Sheet *sheet, PopplerPage *page,
                              const char *text)
{
    g_autofree PopplerRectangle *boxes = NULL;
    guint count = 0;
    if (!text || !poppler_page_get_text_layout(page, &boxes, &count))
        return;
    count = MIN(count, CHARACTERS_MAX);
    /* All are judged before any is drawn, since a drawn letter may reach into the next box. */
    g_autofree gboolean *missing = g_new(gboolean, count);
    for (guint i = 0; i < count; i++)
        missing[i] = is_blank(sheet, &boxes[i]);

    GList *styles = poppler_page_get_text_attributes(page);
    const GList *style = styles;
    for (guint i = 0; i < count && *text && style; i++, text = g_utf8_next_char(text)) {
        while (style->next && ((const PopplerTextAttributes *)style->data)->end_index < (int)i)
            style = style->next;
        if (missing[i] && g_unichar_isalnum(g_utf8_get_char(text)))
            draw_character(cairo, text, &boxes[i], style->data);
    }
    poppler_page_free_text_attributes(styles);
}

static gboolean draw(const Sheet *sheet, PopplerPage *page)
{
    g_autoptr(cairo_surface_t) surface =
        cairo_image_surface_create_for_data((unsigned char *)sheet->pixels, CAIRO_FORMAT_RGB24,
                                            sheet->width, sheet->height, 4 * sheet->width);
    g_autoptr(cairo_t) cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_scale(cairo, sheet->scale, sheet->scale);
    g_autofree char *text = poppler_page_get_text(page);
    poppler_page_render(page, cairo);
    cairo_surface_flush(surface);
    draw_missing_text(cairo, sheet, page, text);
    cairo_surface_flush(surface);
    return cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
}

static VipsImage *image_of(const Sheet *sheet)
{
    gsize count = (gsize)sheet->width * sheet->height;
    g_autofree guint8 *rgb = g_malloc(3 * count);
    for (gsize i = 0; i < count; i++)
        for (int band = 0; band < 3; band++)
            rgb[3 * i + band] = sheet->pixels[i] >> (16 - 8 * band);
    g_autoptr(WfImage) bands = vips_image_new_from_memory_copy(rgb, 3 * count, sheet->width,
                                                               sheet->height, 3, VIPS_FORMAT_UCHAR);
    VipsImage *image = NULL;
    if (bands)
        vips_copy(bands, &image, "interpretation", VIPS_INTERPRETATION_sRGB, NULL);
    return image;
}

WfReply wf_page_draw(GBytes *document, VipsImage **image)
{
    g_autoptr(WfPdf) pdf = NULL;
    WfReply outcome = wf_pdf_open(document, &pdf);
    if (outcome != WF_REPLY_DONE)
        return outcome;
    g_autoptr(WfPdfPage) page =
        poppler_document_get_n_pages(pdf) > 0 ? poppler_document_get_page(pdf, 0) : NULL;
    double width = 0, height = 0;
    if (page)
        poppler_page_get_size(page, &width, &height);
    if (!(width >= 1 && height >= 1 && isfinite(width + height)))
        return WF_REPLY_CORRUPT;

    double scale = DRAWN_SIDE / MAX(width, height);
    Sheet sheet = {MAX(1, lround(width * scale)), MAX(1, lround(height * scale)), scale, NULL};
    g_autofree guint32 *pixels = g_new(guint32, (gsize)sheet.width * sheet.height);
    sheet.pixels = pixels;
    *image = draw(&sheet, page) ? image_of(&sheet) : NULL;
    return *image ? WF_REPLY_DONE : WF_REPLY_CORRUPT;
}
