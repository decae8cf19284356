/* whyfolder-trainer, whose standard input is a socket to the program that started it. */
#include "learner/concept-helpers.h"

#include <glib.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

int main(int argc, G_GNUC_UNUSED char **argv)
{
    if (argc > 1 || isatty(STDIN_FILENO)) {
        fputs("whyfolder-trainer is started by whyfolder: see whyfolder-concept(1)\n", stderr);
        return EX_USAGE;
    }
    return wf_trainer_serve(STDIN_FILENO);
}
