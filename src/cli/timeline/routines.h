/* Finds the sequence, brain or pool in which a statement stands. */
#ifndef CLI_TIMELINE_ROUTINES_H
#define CLI_TIMELINE_ROUTINES_H

#include "cli/base/array.h"
#include "seq.h"

typedef ARRAY(seq_declaration) routine_array;

/* By place. Free `at` when done. */
routine_array routines_of(const seq_program *program);
/* Its name, or "the command line". */
const char *routine_around(const routine_array *routines, seq_place place);

#endif
