#include "tools/help.h"

#include "tools/output.h"

#define NAME_COLUMNS 20

void wf_help_list(const WfCommand *const *commands, const char *family)
{
    wf_say("Usage: whyfolder [--config FILE] [--store DIR] [--user ADDRESS] %sCOMMAND", family);
    if (!*family)
        printf("\nSorts mail into your own folders, says why, and lets you correct it.\n");
    if (*family || *commands[0]->name)
        printf("\n");
    for (; *commands; commands++) {
        const WfCommand *command = *commands;
        if (!g_str_has_prefix(command->name, family))
            continue;
        if (*command->name)
            printf("  %-*s %s\n", NAME_COLUMNS, command->name, command->summary);
        else
            printf("\n%s:\n", command->summary);
    }
    printf("\n\"whyfolder COMMAND --help\" tells more and gives an example.\n");
}

static void print_option(const char *name, const char *argument, const char *description)
{
    g_autofree char *usage = g_strdup_printf("--%s %s", name, argument ? argument : "");
    printf("  %-*s %s\n", NAME_COLUMNS, usage, description);
}

void wf_help_command(const WfCommand *command)
{
    gboolean has_options = command->json || command->dry_run || command->options;
    printf("Usage: whyfolder %s%s%s%s\n\n%s.\n", command->name, has_options ? " [OPTION...]" : "",
           command->arguments ? " " : "", command->arguments ? command->arguments : "",
           command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    if (has_options)
        printf("\nOptions:\n");
    for (const GOptionEntry *option = command->options; option && option->long_name; option++)
        print_option(option->long_name, option->arg_description, option->description);
    if (command->dry_run)
        print_option("dry-run", NULL, "Only show what it would do to your recent mail");
    if (command->json)
        print_option("json", NULL, "Print one JSON object a line");

    printf("\nExample:\n");
    g_auto(GStrv) lines = g_strsplit(command->example, "\n", -1);
    for (char **line = lines; *line; line++)
        printf("  %s\n", *line);
}
