/* Run at build time: prints the C file that holds the tables of the built-in easings. It uses only
 * the portable maths, so the output is the same on every machine. */
#include "motion/ease_fit.h"
#include "motion/ease_formulas.h"

#include <stdio.h>
#include <stdlib.h>

/* The promise is 2e-5; the rest is room for rounding, and for what lies between two probes. */
#define TOLERANCE 1.92e-5

/* Fills in the smallest table that is close enough. Its segments are a multiple of four, so that
 * values are exact at each quarter of the way. */
static seq_table fit_smallest(seq_ease_formula ease, float *entries)
{
    static const uint32_t circ_roots[SEQ_FORM_COUNT] = {
        [SEQ_FORM_IN] = 3, [SEQ_FORM_OUT] = 1, [SEQ_FORM_IN_OUT] = 2};

    seq_fit fit = {
        .function = seq_ease_formula_value, .user = &ease, .probes = 7, .entries = entries};
    fit.root = ease.family == SEQ_FAMILY_CIRC ? circ_roots[ease.form] : 0;
    for (fit.segments = 4; fit.segments <= SEQ_TABLE_SEGMENTS; fit.segments += 4)
        if (seq_fit_fill(&fit, TOLERANCE) <= TOLERANCE)
            return seq_fit_table(&fit);
    return 0;
}

/* Not with %a, whose digits differ between C libraries. */
static void print_float(float value)
{
    int exponent = 0;
    unsigned long digits = (unsigned long)(frexpf(fabsf(value), &exponent) * 0x1p24F);
    printf(" %s0x%06lXp%dF,", value < 0 ? "-" : "", digits, exponent - 24);
}

/* Gives the number of entries printed, padding included. */
static uint32_t print_entries(seq_ease ease, seq_table table, const float *entries)
{
    uint32_t segments = table & SEQ_TABLE_SEGMENTS;
    uint32_t count = 0;
    printf("    /* %s: %lu segments */", seq_ease_name(ease), (unsigned long)segments);
    for (; count < segments + 2 || count % SEQ_TABLE_ALIGN; count++) {
        printf("%s", count % 4 ? "" : "\n   ");
        print_float(count < segments + 2 ? entries[count] : 0);
    }
    printf("\n");
    return count;
}

int main(void)
{
    static float entries[SEQ_TABLE_SEGMENTS + 2] = {0, 1, 1};
    seq_table tables[SEQ_EASE_COUNT] = {[SEQ_LINEAR] = 1};

    printf("/* The tables of the built-in easings, made by ease_generate.c. */\n"
           "#include \"motion/ease.h\"\n\n"
           "const float seq_ease_entries[] = {\n");
    uint32_t count = print_entries(SEQ_LINEAR, tables[SEQ_LINEAR], entries);
    for (int i = SEQ_IN_SINE; i < SEQ_EASE_COUNT; i++) {
        seq_table table = fit_smallest(seq_ease_formula_make((seq_ease)i, NULL, 0), entries);
        if (!table) {
            (void)fprintf(stderr, "no table is close enough to %s\n", seq_ease_name((seq_ease)i));
            return EXIT_FAILURE;
        }
        tables[i] = table | count / SEQ_TABLE_ALIGN << SEQ_TABLE_START_SHIFT;
        count += print_entries((seq_ease)i, table, entries);
    }

    printf("};\n\nconst uint32_t seq_ease_entry_count = %lu;\n\n", (unsigned long)count);
    printf("const seq_table seq_ease_tables[SEQ_EASE_COUNT] = {\n");
    for (int i = 0; i < SEQ_EASE_COUNT; i++)
        printf("    0x%08lX, /* %s */\n", (unsigned long)tables[i], seq_ease_name((seq_ease)i));
    printf("};\n");
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
