/* Wrappers around jansson. */
#include "cli/player/json.h"

#include "cli/base/array.h"
#include "cli/base/text.h"

#include <stdlib.h>

json_t *json_safe(const char *text)
{
    char *safe = safe_text(text);
    json_t *value = allocated(json_string(safe));
    free(safe);
    return value;
}

json_t *json_made(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_t *value = allocated(json_vpack_ex(NULL, 0, format, values));
    va_end(values);
    return value;
}

void json_push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        out_of_memory();
}

void json_put(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new_nocheck(object, name, value) != 0)
        out_of_memory();
}

/* Only a `<` can end a script element, and JSON has one only inside a string. */
static int write_escaped(const char *text, size_t size, void *file)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", file);
        else
            putc_unlocked(text[i], file);
    }
    return 0;
}

void json_write(FILE *file, json_t *value)
{
    if (json_dump_callback(value, write_escaped, file, JSON_COMPACT | JSON_REAL_PRECISION(9)) != 0)
        out_of_memory();
    json_decref(value);
}
