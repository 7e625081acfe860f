/* Routines do not nest, so their places alone tell where each one ends. */
#include "cli/timeline/routines.h"

#include <stdlib.h>
#include <string.h>

static int compare_places(seq_place a, seq_place b)
{
    int files = strcmp(a.file, b.file);
    if (files != 0)
        return files;
    return a.line != b.line ? (a.line < b.line ? -1 : 1)
                            : (a.column > b.column) - (a.column < b.column);
}

static int compare_routines(const void *a, const void *b)
{
    return compare_places(((const seq_declaration *)a)->place, ((const seq_declaration *)b)->place);
}

routine_array routines_of(const seq_program *program)
{
    routine_array routines = {0};
    seq_declaration item;
    for (size_t i = 0; seq_program_declaration(program, i, &item); i++)
        if (item.kind >= SEQ_KIND_SEQUENCE && item.kind <= SEQ_KIND_POOL)
            array_push(routines, item);
    if (routines.count > 0)
        qsort(routines.at, routines.count, sizeof item, compare_routines);
    return routines;
}

/* The one that holds a place is the last before it in its file. */
const char *routine_around(const routine_array *routines, seq_place place)
{
    size_t before = 0;
    for (size_t end = routines->count; before < end;) {
        size_t middle = before + (end - before) / 2;
        if (compare_places(routines->at[middle].place, place) <= 0)
            before = middle + 1;
        else
            end = middle;
    }
    bool is_found = before > 0 && strcmp(routines->at[before - 1].place.file, place.file) == 0;
    return is_found ? routines->at[before - 1].name : "the command line";
}
