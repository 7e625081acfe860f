/* Builds JSON with jansson. Each function takes over the values that it is given, and exits if
 * there is no memory. */
#ifndef CLI_PLAYER_JSON_H
#define CLI_PLAYER_JSON_H

#include <jansson.h>
#include <stdio.h>

/* As json_pack. */
json_t *json_made(const char *format, ...);
/* A string, with control characters and bytes that are not UTF-8 spelt out. */
json_t *json_safe(const char *text);
void json_push(json_t *array, json_t *value);
void json_put(json_t *object, const char *name, json_t *value);
/* On one line, and so that it can stand inside a script element. */
void json_write(FILE *file, json_t *value);

#endif
