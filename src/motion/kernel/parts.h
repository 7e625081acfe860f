/* All that is written once over the wide types. kernel.c includes this for each width. */

/* clang-format off */
#include "motion/kernel/wide.h"
#include "motion/kernel/doubles.h"
#include "motion/kernel/formulas.h"
#include "motion/kernel/slerps.h"
#include "motion/kernel/outputs.h"
#include "motion/kernel/sweep.h"
/* clang-format on */
