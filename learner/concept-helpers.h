/* The two helper programs of image concepts. Each answers requests on a socket, and its function
 * returns the status that the program is to exit with. */
#pragma once

/* whyfolder-decoder. It puts the whole process into a sandbox, which forbids the calls that the
 * libraries' exit handlers make, so the program must end with _exit(). */
int wf_decoder_serve(int socket);

/* whyfolder-trainer, which trains one concept for a program that does not link LAPACKE. */
int wf_trainer_serve(int socket);
