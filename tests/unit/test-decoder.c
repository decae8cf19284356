#include "learner/concept/decoder.h"
#include "learner/concept/decoder/image.h"
#include "learner/concept/decoder/sandbox.h"
#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define WIDTH 320
#define HEIGHT 240
#define MINUTE (60 * G_TIME_SPAN_SECOND)

/* For LeakSanitizer: the encoder that makes our HEIC sample leaks a little. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libx265";
}

static char *program;
static WfDecoder *decoder;

/* Coloured blocks in one corner of a white page, so that every turn and mirror of it differs. With
 * four bands, the page is transparent black instead. */
static VipsImage *draw(int bands)
{
    static const guint8 colours[][4] = {{200, 60, 60, 255}, {70, 140, 90, 255}, {70, 80, 150, 255}};
    g_autofree guint8 *pixels = g_malloc(WIDTH * HEIGHT * bands);
    memset(pixels, bands == 4 ? 0 : 255, WIDTH * HEIGHT * bands);
    for (int y = 0; y < HEIGHT / 2; y++)
        for (int x = 0; x < WIDTH * 3 / 4; x++)
            memcpy(&pixels[(y * WIDTH + x) * bands], colours[x / 80], bands);
    g_autoptr(WfImage) raw = vips_image_new_from_memory_copy(pixels, WIDTH * HEIGHT * bands, WIDTH,
                                                             HEIGHT, bands, VIPS_FORMAT_UCHAR);
    VipsImage *image;
    g_assert_cmpint(vips_copy(raw, &image, "interpretation", VIPS_INTERPRETATION_sRGB, NULL), ==,
                    0);
    return image;
}

static GBytes *save(VipsImage *image, const char *suffix)
{
    void *bytes;
    size_t size;
    g_assert_cmpint(vips_image_write_to_buffer(image, suffix, &bytes, &size, NULL), ==, 0);
    return g_bytes_new_take(bytes, size);
}

static GBytes *save_drawing(const char *suffix)
{
    g_autoptr(WfImage) image = draw(3);
    return save(image, suffix);
}

static gboolean see(WfDecoder *with, GBytes *file, WfDescription *seen, GError **error)
{
    WfAllowance allowance = wf_allowance_new(MINUTE);
    return wf_decoder_describe(with, file, &allowance, seen, NULL, error);
}

/* The mean difference, out of 255, between the thumbnails of a file and of the plain drawing. */
static double difference_from_drawing(GBytes *file)
{
    g_autoptr(GBytes) plain = save_drawing(".png");
    g_autoptr(WfImage) scope = vips_image_new();
    VipsImage **images = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 4);
    g_autoptr(GPtrArray) thumbnails = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (int i = 0; i < 2; i++) {
        WfDescription seen;
        GBytes *jpeg = NULL;
        g_autoptr(GError) error = NULL;
        wf_decoder_describe(decoder, i ? file : plain, &(WfAllowance){MINUTE, G_MAXINT64}, &seen,
                            &jpeg, &error);
        g_assert_no_error(error);
        g_ptr_array_add(thumbnails, jpeg);
        images[i] = vips_image_new_from_buffer(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg),
                                               "", NULL);
    }
    double mean = 255;
    g_assert_false(vips_subtract(images[0], images[1], &images[2], NULL) ||
                   vips_abs(images[2], &images[3], NULL) || vips_avg(images[3], &mean, NULL));
    return mean;
}

static void test_format_looks_the_same(gconstpointer suffix)
{
    g_autoptr(GBytes) file = save_drawing(suffix);
    g_assert_cmpfloat(difference_from_drawing(file), <, 4);
}

static void test_cmyk_and_16_bits_look_the_same(void)
{
    g_autoptr(WfImage) image = draw(3);
    g_autoptr(WfImage) cmyk = NULL;
    g_autoptr(WfImage) deep = NULL;
    g_assert_false(vips_colourspace(image, &cmyk, VIPS_INTERPRETATION_CMYK, NULL));
    g_assert_false(vips_colourspace(image, &deep, VIPS_INTERPRETATION_RGB16, NULL));
    g_autoptr(GBytes) printed = save(cmyk, ".jpg[Q=95]");
    g_autoptr(GBytes) fine = save(deep, ".png[bitdepth=16]");
    g_assert_cmpfloat(difference_from_drawing(printed), <, 6);
    g_assert_cmpfloat(difference_from_drawing(fine), <, 1);
}

static void test_transparency_is_white(void)
{
    g_autoptr(WfImage) image = draw(4);
    g_autoptr(GBytes) file = save(image, ".png");
    g_assert_cmpfloat(difference_from_drawing(file), <, 2);
}

/* What a camera would store: the drawing with the turn that `tag` asks for undone. */
static VipsImage *stored_as(int tag)
{
    g_autoptr(WfImage) image = draw(3);
    g_autoptr(WfImage) turned = NULL;
    vips_image_set_int(image, VIPS_META_ORIENTATION, tag == 6 ? 8 : tag == 8 ? 6 : tag);
    g_assert_false(vips_autorot(image, &turned, NULL));
    return vips_image_copy_memory(turned);
}

static double descriptor_distance(GBytes *a, GBytes *b)
{
    WfDescription seen[2];
    g_assert_true(see(decoder, a, &seen[0], NULL) && see(decoder, b, &seen[1], NULL));
    guint32 squares[WF_COMPONENTS], sum = 0;
    wf_descriptor_compare(&seen[0].descriptor, &seen[1].descriptor, squares);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        sum += squares[c];
    return sqrt(sum);
}

static void test_exif_rotations_are_undone(void)
{
    g_autoptr(GBytes) upright = save_drawing(".jpg[Q=100]");
    for (int tag = 2; tag <= 8; tag++) {
        g_autoptr(WfImage) stored = stored_as(tag);
        g_autoptr(GBytes) untagged = save(stored, ".jpg[Q=100]");
        vips_image_set_int(stored, VIPS_META_ORIENTATION, tag);
        g_autoptr(GBytes) tagged = save(stored, ".jpg[Q=100]");
        g_assert_cmpfloat(difference_from_drawing(tagged), <, 2);
        g_assert_cmpfloat(descriptor_distance(upright, tagged), <,
                          descriptor_distance(upright, untagged) / 4);
    }
}

static void test_any_shape_is_described(void)
{
    const int shapes[][2] = {{1, 1}, {1, 5000}, {5000, 1}, {3, 7}, {255, 257}};
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(WfImage) image = NULL;
        g_assert_false(vips_black(&image, shapes[i][0], shapes[i][1], NULL));
        g_autoptr(GBytes) file = save(image, ".png");
        g_autoptr(GBytes) thumbnail = NULL;
        WfDescription seen;
        WfAllowance allowance = wf_allowance_new(MINUTE);
        g_assert_true(wf_decoder_describe(decoder, file, &allowance, &seen, &thumbnail, NULL));
        g_assert_cmpint(seen.width, ==, shapes[i][0]);
        g_assert_cmpint(seen.height, ==, shapes[i][1]);
    }
}

static void assert_refused(GBytes *file, const char *words)
{
    WfDescription seen;
    g_autoptr(GError) error = NULL;
    g_assert_false(see(decoder, file, &seen, &error));
    g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
    g_assert_nonnull(strstr(error->message, words));
}

static void test_other_formats_are_refused(void)
{
    const char *const files[] = {
        "", "hello", "%!PS-1.0\n", "P1\n2 2\n0 1 1 0\n",
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><rect width='5'/></svg>"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GBytes) file = g_bytes_new_static(files[i], strlen(files[i]));
        assert_refused(file, "not a JPEG");
    }
}

static void test_cut_picture_is_refused(void)
{
    const char *const suffixes[] = {".jpg[strip]", ".png", ".webp"};
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autoptr(GBytes) whole = save_drawing(suffixes[i]);
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(whole, 0, g_bytes_get_size(whole) / 2);
        assert_refused(cut, "damaged");
    }
}

static void test_too_many_pixels_are_refused(void)
{
    gsize size;
    guint8 *jpeg = g_bytes_unref_to_data(save_drawing(".jpg[strip]"), &size);
    guint8 *frame = memmem(jpeg, size, "\xff\xc0", 2);
    g_assert_nonnull(frame);
    memset(frame + 5, 0x30, 4); /* its height and its width */
    g_autoptr(GBytes) file = g_bytes_new_take(jpeg, size);
    assert_refused(file, "megapixels");

    g_autoptr(WfImage) image = NULL;
    g_assert_false(vips_black(&image, WF_PICTURE_SIDE_MAX + 1, 1, NULL));
    g_autoptr(GBytes) thread = save(image, ".png");
    assert_refused(thread, "on a side");
}

/* A decoder that runs `misdeed` the first time, and is the real one after that. */
static void assert_recovers_from(const char *misdeed, WfAllowance allowance, WfError kind)
{
    g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(directory, "decoder", NULL);
    g_autofree char *script = g_strdup_printf("#!/bin/sh\n%s\n", misdeed);
    g_assert_true(g_file_set_contents_full(path, script, -1, 0, 0700, NULL));
    g_autoptr(WfDecoder) flaky = wf_decoder_new(path);
    g_autoptr(GBytes) file = save_drawing(".png");
    g_autoptr(GError) error = NULL;
    WfDescription seen;
    g_assert_false(wf_decoder_describe(flaky, file, &allowance, &seen, NULL, &error));
    g_assert_error(error, WF_ERROR, (int)kind);

    g_assert_cmpint(g_unlink(path), ==, 0);
    g_clear_error(&error);
    g_assert_false(see(flaky, file, &seen, &error));
    g_assert_error(error, WF_ERROR, WF_ERROR_CONFIG);

    g_assert_cmpint(symlink(program, path), ==, 0);
    g_assert_true(see(flaky, file, &seen, NULL));
    g_unlink(path);
    g_rmdir(directory);
}

static void test_decoder_is_started_again(void)
{
    gint64 moment = G_TIME_SPAN_SECOND / 10;
    assert_recovers_from("kill -KILL $$", wf_allowance_new(MINUTE), WF_ERROR_IO);
    assert_recovers_from("exec sleep 100", (WfAllowance){MINUTE, g_get_monotonic_time() + moment},
                         WF_ERROR_BUSY);
    assert_recovers_from("while :; do :; done", (WfAllowance){moment, G_MAXINT64}, WF_ERROR_BUSY);
    assert_recovers_from("echo nonsense >&0; exec sleep 100", wf_allowance_new(MINUTE),
                         WF_ERROR_IO);
}

/* Waiting stands for a busy machine. The answer comes after more time than the allowance has. */
static void test_waiting_is_not_charged(void)
{
    assert_recovers_from("sleep 0.6; echo nonsense >&0; exec sleep 100",
                         wf_allowance_new(G_TIME_SPAN_SECOND / 2), WF_ERROR_IO);
}

static gboolean is_forbidden(long result)
{
    return result < 0 && errno == EPERM;
}

/* The exit status is the number of the first thing that the sandbox allowed. */
static int try_the_sandbox(int open_file)
{
    if (!wf_sandbox_enter())
        return 1;
    if (!is_forbidden(open("/dev/null", O_RDONLY)) || !is_forbidden(write(open_file, "x", 1)))
        return 2;
    if (!is_forbidden(socket(AF_INET, SOCK_STREAM, 0)))
        return 3;
    if (!is_forbidden(fork()) || !is_forbidden(execl("/bin/false", "false", NULL)))
        return 4;
    if (!is_forbidden(kill(getpid(), 0)))
        return 5;
    void *memory = mmap(NULL, WF_SANDBOX_MEMORY_MAX + (1 << 24), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? 0 : 6;
}

static void test_sandbox_forbids_files_sockets_and_programs(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(try_the_sandbox(open("/dev/null", O_WRONLY)));
    int status;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_true(WIFEXITED(status));
    g_assert_cmpint(WEXITSTATUS(status), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_cmpint(VIPS_INIT(argv[0]), ==, 0);
    vips_cache_set_max(0);
    program = g_test_build_filename(G_TEST_BUILT, "tools", "whyfolder-decoder", NULL);
    decoder = wf_decoder_new(program);
    /* First, while there are no threads for fork(2) to lose. */
    g_test_add_func("/sandbox/forbids-files-sockets-and-programs",
                    test_sandbox_forbids_files_sockets_and_programs);
    g_test_add_data_func("/format/jpeg", ".jpg[interlace]", test_format_looks_the_same);
    g_test_add_data_func("/format/palette", ".png[palette]", test_format_looks_the_same);
    g_test_add_data_func("/format/gif", ".gif", test_format_looks_the_same);
    g_test_add_data_func("/format/webp", ".webp", test_format_looks_the_same);
    g_test_add_data_func("/format/tiff", ".tif[compression=lzw]", test_format_looks_the_same);
    g_test_add_data_func("/format/heic", ".heic", test_format_looks_the_same);
    g_test_add_func("/format/cmyk-and-16-bits", test_cmyk_and_16_bits_look_the_same);
    g_test_add_func("/format/transparency-is-white", test_transparency_is_white);
    g_test_add_func("/format/exif-rotations-are-undone", test_exif_rotations_are_undone);
    g_test_add_func("/format/any-shape-is-described", test_any_shape_is_described);
    g_test_add_func("/refused/other-formats", test_other_formats_are_refused);
    g_test_add_func("/refused/cut-picture", test_cut_picture_is_refused);
    g_test_add_func("/refused/too-many-pixels", test_too_many_pixels_are_refused);
    g_test_add_func("/client/decoder-is-started-again", test_decoder_is_started_again);
    g_test_add_func("/client/waiting-is-not-charged", test_waiting_is_not_charged);
    int status = g_test_run();
    wf_decoder_free(decoder);
    g_free(program);
    vips_shutdown();
    return status;
}
