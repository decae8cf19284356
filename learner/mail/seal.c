/* A seal is Base64 of a random nonce and the padded stamp, encrypted with XChaCha20-Poly1305. The
 * message's content hash is the associated data. */
#include "learner/seal.h"

#include "learner/error.h"
#include "learner/mail/header.h"
#include "learner/mail/visible.h"
#include "learner/message.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <pwd.h>
#include <sodium.h>
#include <string.h>
#include <sys/acl.h>
#include <unistd.h>

enum {
    KEY_BYTES = crypto_aead_xchacha20poly1305_ietf_KEYBYTES,
    NONCE_BYTES = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
    TAG_BYTES = crypto_aead_xchacha20poly1305_ietf_ABYTES,
    /* Every stamp is padded to this size, so that a seal's length tells nothing. It must not grow:
     * if the message came with a header of the same name, Sendmail cuts ours off after 2,047
     * characters, and this size makes 1,988. */
    PADDED_BYTES = 1400,
    SEAL_BYTES = NONCE_BYTES + PADDED_BYTES + TAG_BYTES,
    /* Characters of Base64 on a line, the first of which also has the header's name. */
    LINE_CHARACTERS = 56,
    /* Far more than any seal has. A longer header is a sender's, and is not decoded. */
    HEADER_MAX = 32 * 1024,
    PASSWD_ENTRY_MAX = 16 * 1024,
};

typedef struct {
    guint8 bytes[KEY_BYTES];
} Key;

/* White space is left out, since mail servers refold headers and add or drop line ends. */
static void add_to_hash(GChecksum *hash, const char *text)
{
    for (; *text; text += strspn(text, " \t\r\n")) {
        gsize length = strcspn(text, " \t\r\n");
        g_checksum_update(hash, (const guchar *)text, (gssize)length);
        text += length;
    }
    g_checksum_update(hash, (const guchar *)"", 1);
}

WfContentHash wf_content_hash(const WfDigest *digest)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    add_to_hash(hash, digest->from);
    add_to_hash(hash, digest->subject);
    add_to_hash(hash, digest->text);
    WfContentHash content;
    g_checksum_get_digest(hash, content.bytes, &(gsize){sizeof content.bytes});
    return content;
}

char *wf_seal_keys_directory(const char *socket)
{
    gboolean has_kind = g_str_has_prefix(socket, "unix:") || g_str_has_prefix(socket, "local:");
    return g_strconcat(has_kind ? strchr(socket, ':') + 1 : socket, ".keys", NULL);
}

gboolean wf_seal_prepare(const char *keys, uid_t account, GError **error)
{
    /* Users must reach their own key. By the umask, since chmod(2) would follow a link. */
    mode_t previous = umask(0);
    int cause = mkdir(keys, 0711) == 0 ? 0 : errno;
    umask(previous);
    if (cause && cause != EEXIST)
        return wf_fail_errno(error, cause, "cannot create %s", keys);
    return lchown(keys, account, -1) == 0 ||
           wf_fail_errno(error, errno, "cannot give %s to the service account", keys);
}

/* A hash makes a safe file name of any mailbox's name, however long. */
static char *key_path(const char *keys, const char *mailbox)
{
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, mailbox, -1);
    return g_build_filename(keys, name, NULL);
}

static gboolean read_key(const char *path, Key *key)
{
    g_autofree char *bytes = NULL;
    gsize length;
    if (sodium_init() < 0 || !g_file_get_contents(path, &bytes, &length, NULL) ||
        length != sizeof key->bytes)
        return FALSE;
    memcpy(key->bytes, bytes, length);
    return TRUE;
}

/* By an access control list, since the milter has no privilege to give a file away. */
static gboolean let_user_read(int file, const char *login)
{
    struct passwd entry;
    struct passwd *user = NULL;
    g_autofree char *room = g_malloc(PASSWD_ENTRY_MAX);
    int cause = getpwnam_r(login, &entry, room, PASSWD_ENTRY_MAX, &user);
    if (!user) {
        errno = cause;
        return cause == 0;
    }
    g_autofree char *text = g_strdup_printf("u::rw,u:%u:r,g::-,m::r,o::-", user->pw_uid);
    acl_t list = acl_from_text(text);
    if (!list)
        return FALSE;
    gboolean done = acl_set_fd(file, list) == 0;
    acl_free(list);
    return done;
}

/* link(2) shows the key only when it is whole, and keeps one that another thread made meanwhile. */
static gboolean make_key(const char *path, const char *mailbox, GError **error)
{
    if (sodium_init() < 0)
        return wf_fail(error, WF_ERROR_IO, "libsodium cannot start");
    Key key;
    crypto_aead_xchacha20poly1305_ietf_keygen(key.bytes);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return wf_fail_errno(error, errno, "cannot create %s", path);
    gboolean made = (write(file, key.bytes, sizeof key.bytes) == sizeof key.bytes &&
                     let_user_read(file, mailbox) && (link(draft, path) == 0 || errno == EEXIST)) ||
                    wf_fail_errno(error, errno, "cannot make the key %s", path);
    close(file);
    unlink(draft);
    return made;
}

static gboolean find_or_make_key(const char *keys, const char *mailbox, Key *key, GError **error)
{
    g_autofree char *path = key_path(keys, mailbox);
    if (read_key(path, key))
        return TRUE;
    return make_key(path, mailbox, error) &&
           (read_key(path, key) || wf_fail_hint(error, WF_ERROR_DAMAGED, "delete it for a new one",
                                                "%s is not a key", path));
}

static char *folded_base64(const guint8 *bytes, gsize length)
{
    g_autofree char *text = g_base64_encode(bytes, length);
    GString *value = g_string_new(NULL);
    for (gsize at = 0, end = strlen(text); at < end; at += LINE_CHARACTERS)
        g_string_append_printf(value, "%s%.*s", at ? "\n\t" : "", LINE_CHARACTERS, text + at);
    return g_string_free(value, FALSE);
}

/* Packs as much of the reason as its header shows, and as many concepts as there is room for. */
static GBytes *pack_to_fit(const WfStamp *stamp)
{
    g_autofree char *reason = wf_visible_line(stamp->reason, WF_STAMP_REASON_MAX);
    char *concepts[WF_STAMP_CONCEPTS_MAX + 1] = {NULL};
    guint count = 0;
    for (; stamp->concepts && stamp->concepts[count] && count < WF_STAMP_CONCEPTS_MAX; count++)
        concepts[count] = stamp->concepts[count];

    WfStamp shorter = *stamp;
    shorter.reason = reason;
    shorter.concepts = concepts;
    GBytes *packed = wf_stamp_pack(&shorter);
    while (count > 0 && g_bytes_get_size(packed) >= PADDED_BYTES) {
        concepts[--count] = NULL;
        g_bytes_unref(packed);
        packed = wf_stamp_pack(&shorter);
    }
    return packed;
}

char *wf_seal(const char *keys, const char *mailbox, const WfStamp *stamp,
              const WfContentHash *content, GError **error)
{
    Key key;
    if (!find_or_make_key(keys, mailbox, &key, error))
        return NULL;
    g_autoptr(GBytes) packed = pack_to_fit(stamp);
    gsize length = g_bytes_get_size(packed);
    if (length >= PADDED_BYTES) {
        wf_fail(error, WF_ERROR_USAGE, "the verdict is too long for an encrypted header");
        return NULL;
    }
    g_autofree guint8 *nonce = g_malloc0(SEAL_BYTES);
    guint8 *text = nonce + NONCE_BYTES;
    randombytes_buf(nonce, NONCE_BYTES);
    memcpy(text, g_bytes_get_data(packed, NULL), length);
    sodium_pad(&length, text, length, PADDED_BYTES, PADDED_BYTES);
    crypto_aead_xchacha20poly1305_ietf_encrypt(text, NULL, text, length, content->bytes,
                                               sizeof content->bytes, NULL, nonce, key.bytes);
    return folded_base64(nonce, SEAL_BYTES);
}

/* The decoded value of the first sealed header, or NULL. */
static guint8 *find_seal(GBytes *message, gsize *length)
{
    WfByteRange rest = wf_header_start(wf_range_of_bytes(message));
    for (WfRawHeader header; wf_header_next(&rest, &header);) {
        if (!wf_name_is(header.name, WF_HEADER_SEALED))
            continue;
        g_autofree char *text =
            g_strndup(header.value.start, MIN(wf_range_length(header.value), HEADER_MAX));
        return g_base64_decode(text, length);
    }
    return NULL;
}

WfStamp *wf_seal_open(const char *keys, const char *mailbox, GBytes *message)
{
    Key key;
    gsize length = 0;
    g_autofree guint8 *nonce = find_seal(message, &length);
    g_autofree char *path = key_path(keys, mailbox);
    if (length != SEAL_BYTES || !read_key(path, &key))
        return NULL;
    g_autoptr(WfDigest) digest = wf_digest_read(message, WF_READ_NO_DOCUMENTS, NULL);
    if (!digest)
        return NULL;
    WfContentHash content = wf_content_hash(digest);
    guint8 *text = nonce + NONCE_BYTES;
    length -= NONCE_BYTES;
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(text, NULL, NULL, text, length, content.bytes,
                                                   sizeof content.bytes, nonce, key.bytes) != 0 ||
        sodium_unpad(&length, text, length - TAG_BYTES, PADDED_BYTES) != 0)
        return NULL;
    g_autoptr(GBytes) packed = g_bytes_new(text, length);
    return wf_stamp_unpack(packed);
}
