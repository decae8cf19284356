#include "learner/source/imap/transport.h"

#include "learner/error.h"

#include <gio/gio.h>
#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#define CONNECT_SECONDS 20
#define SILENCE_SECONDS 60 /* after which a connection counts as lost */
#define BUFFER_SIZE (16 * 1024)

/* GnuTLS's defaults, but for the versions that RFC 8996 has retired. */
#define PRIORITIES "-VERS-TLS1.0:-VERS-TLS1.1"

typedef struct {
    GSocketConnection *connection;
    GSocket *socket;
    gnutls_session_t tls; /* NULL while nothing is encrypted */
    gnutls_certificate_credentials_t trusted;
    gnutls_typed_vdata_st expected[2]; /* of the certificate; GnuTLS keeps the pointer */
    gboolean broken;
} Transport;

static ssize_t receive_raw(void *data, void *buffer, size_t size)
{
    Transport *transport = data;
    gssize got = g_socket_receive(transport->socket, buffer, size, NULL, NULL);
    transport->broken |= got <= 0;
    errno = EIO;
    return got;
}

static ssize_t send_raw(void *data, const void *buffer, size_t size)
{
    Transport *transport = data;
    gssize sent = g_socket_send(transport->socket, buffer, size, NULL, NULL);
    transport->broken |= sent <= 0;
    errno = EIO;
    return sent;
}

static int await_raw(void *data, unsigned milliseconds)
{
    return g_socket_condition_timed_wait(((Transport *)data)->socket, G_IO_IN,
                                         milliseconds * G_TIME_SPAN_MILLISECOND, NULL, NULL);
}

static ssize_t read_some(mailstream_low *low, void *buffer, size_t size)
{
    Transport *transport = low->data;
    ssize_t got = GNUTLS_E_AGAIN;
    while (got == GNUTLS_E_AGAIN && !transport->broken)
        got = transport->tls ? gnutls_record_recv(transport->tls, buffer, size)
                             : receive_raw(transport, buffer, size);
    /* libetpan would take the end of the stream for the end of a line or of a message. */
    transport->broken |= got <= 0;
    return got > 0 ? got : -1;
}

static ssize_t write_some(mailstream_low *low, const void *buffer, size_t size)
{
    Transport *transport = low->data;
    ssize_t sent = transport->tls ? gnutls_record_send(transport->tls, buffer, size)
                                  : send_raw(transport, buffer, size);
    transport->broken |= sent <= 0;
    return sent > 0 ? sent : -1;
}

static int close_low(mailstream_low *low)
{
    return g_socket_close(((Transport *)low->data)->socket, NULL) ? 0 : -1;
}

static int descriptor_of(mailstream_low *low)
{
    return g_socket_get_fd(((Transport *)low->data)->socket);
}

static void free_low(mailstream_low *low)
{
    Transport *transport = low->data;
    g_clear_pointer(&transport->tls, gnutls_deinit);
    g_clear_pointer(&transport->trusted, gnutls_certificate_free_credentials);
    g_object_unref(transport->connection);
    g_free(transport);
    free(low);
}

mailstream *wf_imap_transport_connect(const WfImapUrl *url, GError **error)
{
    static mailstream_low_driver driver = {.mailstream_read = read_some,
                                           .mailstream_write = write_some,
                                           .mailstream_close = close_low,
                                           .mailstream_get_fd = descriptor_of,
                                           .mailstream_free = free_low};
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_autoptr(GSocketConnectable) address = g_network_address_new(url->host, url->port);
    g_socket_client_set_enable_proxy(client, FALSE);
    g_socket_client_set_timeout(client, CONNECT_SECONDS);
    g_autoptr(GError) cause = NULL;
    GSocketConnection *connection = g_socket_client_connect(client, address, NULL, &cause);
    if (!connection) {
        const char *last_part = strrchr(cause->message, ':');
        wf_fail(error, WF_ERROR_BUSY, "cannot reach %s on port %u: %s", url->host, url->port,
                last_part ? last_part + 2 : cause->message);
        return NULL;
    }
    Transport *transport = g_new0(Transport, 1);
    transport->connection = connection;
    transport->socket = g_socket_connection_get_socket(connection);
    g_socket_set_timeout(transport->socket, SILENCE_SECONDS);
    g_socket_set_option(transport->socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    return mailstream_new(mailstream_low_new(transport, &driver), BUFFER_SIZE);
}

static gboolean load_trust(Transport *transport, const WfImapAccount *account, GError **error)
{
    if (gnutls_certificate_allocate_credentials(&transport->trusted) < 0)
        return wf_fail(error, WF_ERROR_CONFIG, "cannot set up GnuTLS");
    /* With no authority at all, the server is refused in the usual words. */
    if (!account->ca_file) {
        gnutls_certificate_set_x509_system_trust(transport->trusted);
        return TRUE;
    }
    return gnutls_certificate_set_x509_trust_file(transport->trusted, account->ca_file,
                                                  GNUTLS_X509_FMT_PEM) > 0 ||
           wf_fail(error, WF_ERROR_CONFIG, "%s: cannot read a PEM certificate from the ca_file %s",
                   account->file, account->ca_file);
}

static gboolean refuse_certificate(gnutls_session_t tls, const WfImapAccount *account,
                                   GError **error)
{
    unsigned status = gnutls_session_get_verify_cert_status(tls);
    const char *cause = "it is not valid";
    const char *hint = NULL;
    if (status & (GNUTLS_CERT_SIGNER_NOT_FOUND | GNUTLS_CERT_SIGNER_NOT_CA |
                  GNUTLS_CERT_SIGNATURE_FAILURE)) {
        cause = "no authority that you trust has signed it";
        hint = "for a server of your own, see ca_file in \"man whyfolder-imap\"";
    } else if (status & GNUTLS_CERT_UNEXPECTED_OWNER) {
        cause = "it is for another name";
        hint = "use the server's name that your provider gives for mail programs";
    } else if (status & GNUTLS_CERT_PURPOSE_MISMATCH) {
        cause = "it was not issued for a server";
    } else if (status & (GNUTLS_CERT_EXPIRED | GNUTLS_CERT_NOT_ACTIVATED)) {
        cause = "it has expired or is not valid yet";
        hint = "check this machine's clock";
    }
    return wf_fail_hint(error, WF_ERROR_PERMISSION, hint,
                        "the certificate of %s is refused, so no password was sent: %s",
                        account->url->host, cause);
}

gboolean wf_imap_transport_secure(mailstream *stream, const WfImapAccount *account, GError **error)
{
    Transport *transport = stream->low->data;
    const char *host = account->url->host;
    /* Otherwise lines that came in the clear would be read as if TLS had brought them. */
    if (stream->read_buffer_len > 0)
        return wf_fail(error, WF_ERROR_PERMISSION, "%s sent more in the clear after STARTTLS",
                       host);
    if (!load_trust(transport, account, error))
        return FALSE;
    if (gnutls_init(&transport->tls, GNUTLS_CLIENT) < 0 ||
        gnutls_set_default_priority_append(transport->tls, PRIORITIES, NULL, 0) < 0 ||
        gnutls_credentials_set(transport->tls, GNUTLS_CRD_CERTIFICATE, transport->trusted) < 0)
        return wf_fail(error, WF_ERROR_CONFIG, "cannot set up GnuTLS");
    gnutls_session_t tls = transport->tls;
    if (!g_hostname_is_ip_address(host))
        gnutls_server_name_set(tls, GNUTLS_NAME_DNS, host, strlen(host));
    transport->expected[0] = (gnutls_typed_vdata_st){GNUTLS_DT_DNS_HOSTNAME, (guchar *)host, 0};
    transport->expected[1] =
        (gnutls_typed_vdata_st){GNUTLS_DT_KEY_PURPOSE_OID, (guchar *)GNUTLS_KP_TLS_WWW_SERVER, 0};
    gnutls_session_set_verify_cert2(tls, transport->expected, G_N_ELEMENTS(transport->expected), 0);
    gnutls_transport_set_ptr(tls, transport);
    gnutls_transport_set_pull_function(tls, receive_raw);
    gnutls_transport_set_pull_timeout_function(tls, await_raw);
    gnutls_transport_set_push_function(tls, send_raw);

    int result;
    do
        result = gnutls_handshake(tls);
    while (result < 0 && !gnutls_error_is_fatal(result) && !transport->broken);
    if (result == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR)
        return refuse_certificate(tls, account, error);
    gboolean cut = transport->broken || result == GNUTLS_E_TIMEDOUT;
    return result == 0 ||
           wf_fail_hint(error, cut ? WF_ERROR_BUSY : WF_ERROR_CONFIG,
                        cut || account->url->starttls ? NULL
                                                      : "if that port uses STARTTLS, write imap://",
                        "cannot start TLS with %s: %s", host, gnutls_strerror(result));
}

gboolean wf_imap_transport_has_buffered(mailstream *stream)
{
    const Transport *transport = stream->low->data;
    return stream->read_buffer_len > 0 || gnutls_record_check_pending(transport->tls) > 0;
}

gboolean wf_imap_transport_is_broken(mailstream *stream)
{
    return ((Transport *)stream->low->data)->broken;
}
