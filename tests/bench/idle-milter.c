/* A milter that asks for what whyfolder-milter asks for, and does nothing with it. */
#include <glib.h>
#include <libmilter/mfapi.h>
#include <stdio.h>
#include <sysexits.h>

static sfsistat on_negotiate(G_GNUC_UNUSED SMFICTX *context, G_GNUC_UNUSED unsigned long actions,
                             unsigned long steps, G_GNUC_UNUSED unsigned long reserved1,
                             G_GNUC_UNUSED unsigned long reserved2, unsigned long *our_actions,
                             unsigned long *our_steps, unsigned long *our_reserved1,
                             unsigned long *our_reserved2)
{
    *our_steps =
        steps & (SMFIP_NOCONNECT | SMFIP_NOHELO | SMFIP_NOUNKNOWN | SMFIP_NODATA | SMFIP_NOEOH |
                 SMFIP_NR_MAIL | SMFIP_NR_RCPT | SMFIP_NR_HDR | SMFIP_NR_BODY);
    *our_actions = *our_reserved1 = *our_reserved2 = 0;
    return SMFIS_CONTINUE;
}

static sfsistat on_address(G_GNUC_UNUSED SMFICTX *context, G_GNUC_UNUSED char **arguments)
{
    return SMFIS_NOREPLY;
}

static sfsistat on_header(G_GNUC_UNUSED SMFICTX *context, G_GNUC_UNUSED char *name,
                          G_GNUC_UNUSED char *value)
{
    return SMFIS_NOREPLY;
}

static sfsistat on_body(G_GNUC_UNUSED SMFICTX *context, G_GNUC_UNUSED unsigned char *bytes,
                        G_GNUC_UNUSED size_t length)
{
    return SMFIS_NOREPLY;
}

int main(int argc, char **argv)
{
    struct smfiDesc description = {
        .xxfi_name = "idle",
        .xxfi_version = SMFI_VERSION,
        .xxfi_negotiate = on_negotiate,
        .xxfi_envfrom = on_address,
        .xxfi_envrcpt = on_address,
        .xxfi_header = on_header,
        .xxfi_body = on_body,
    };
    if (argc != 2) {
        fputs("usage: idle-milter unix:PATH\n", stderr);
        return EX_USAGE;
    }
    gboolean served = smfi_setconn(argv[1]) == MI_SUCCESS &&
                      smfi_register(description) == MI_SUCCESS && smfi_main() == MI_SUCCESS;
    return served ? EX_OK : EX_UNAVAILABLE;
}
