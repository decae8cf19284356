/* A SIMULATED participant of the paper's study. What a person knows of words, it knows from a
 * body of sorted mail, which never includes a message that is used for scoring. */
#pragma once

#include "tests/bench/model.h"

typedef struct {
    BenchModel *knowledge; /* naive Bayes' counts of the mail that it knows */
    GRand *random;
} Participant;

/* A new array of the keys of the words in the message that it would name for the right folder. */
GArray *participant_propose(const Participant *participant, const BenchMessage *message);

/* Keeps, of the `shown` keys of an explanation, those that it would strike out as vague. */
void participant_strike(const Participant *participant, GArray *shown);
