#include "tests/bench/corpus.h"

#include "learner/message.h"

#include <err.h>
#include <sysexits.h>

static void message_free(gpointer data)
{
    BenchMessage *message = data;

    g_array_unref(message->features);
    wf_digest_free(message->digest);
    g_free(message);
}

static BenchMessage *message_load(const char *path, guint32 folder, WfLanguage *language)
{
    GError *error = NULL;
    gint64 modified = 0;
    g_autoptr(GBytes) bytes = wf_message_load(path, &modified, &error);
    WfDigest *digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, &error) : NULL;

    if (!digest)
        errx(EX_DATAERR, "%s", error->message);

    g_autoptr(WfDocument) document = wf_document_new(digest, language);
    BenchMessage message = {folder, digest, wf_features_extract(document)};

    return g_memdup2(&message, sizeof message);
}

BenchCorpus *bench_corpus_load(const char *directory, const char *const *folders)
{
    g_autofree char *index = g_build_filename(directory, "labels.tsv", NULL);
    g_autofree char *text = NULL;
    GError *error = NULL;

    if (!g_file_get_contents(index, &text, NULL, &error))
        errx(EX_NOINPUT, "%s", error->message);
    wf_mail_init();

    g_autoptr(WfLanguage) language = wf_language_new("english", NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    BenchCorpus *corpus = g_new(BenchCorpus, 1);

    corpus->folders = g_ptr_array_new_with_free_func(g_free);
    corpus->messages = g_ptr_array_new_with_free_func(message_free);
    for (guint i = 0; folders && folders[i]; i++)
        g_ptr_array_add(corpus->folders, g_strdup(folders[i]));
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(g_strchomp(*line), "\t", -1);
        guint folder = corpus->folders->len;

        if (g_strv_length(fields) != 3)
            errx(EX_DATAERR, "%s: expected a file, a time and a folder: %s", index, *line);
        if (!g_ptr_array_find_with_equal_func(corpus->folders, fields[2], g_str_equal, &folder)) {
            if (folders)
                continue;
            g_ptr_array_add(corpus->folders, g_strdup(fields[2]));
        }

        g_autofree char *path = g_build_filename(directory, fields[0], NULL);

        g_ptr_array_add(corpus->messages, message_load(path, folder, language));
    }
    return corpus;
}

void bench_corpus_free(BenchCorpus *corpus)
{
    g_ptr_array_unref(corpus->folders);
    g_ptr_array_unref(corpus->messages);
    g_free(corpus);
}
