/* Plays one entry: its opening text, its program, and its closing text. */
#pragma once

#include "entries.h"

enum verdict {
    AS_INTENDED,
    NOT_AS_INTENDED,
    LEFT_OUT
};

/* When ATTENDED, it waits for the prediction, and pages the output. */
enum verdict play(const struct entry *entry, bool attended);
