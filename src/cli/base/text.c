/* Text for output. Numbers are put together digit by digit, as there can be millions of them. */
#include "cli/base/text.h"

#include "cli/base/array.h"

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* ---- Numbers ------------------------------------------------------------------------------ */

/* Writes digits / 10^decimals. */
static numeral decimal_text(bool negative, uint64_t digits, int decimals)
{
    char backwards[sizeof(numeral)];
    size_t size = 0;
    for (int power = -decimals; digits > 0 || power <= 0; power++, digits /= 10) {
        if (power == 0 && decimals > 0)
            backwards[size++] = '.';
        backwards[size++] = (char)('0' + digits % 10);
    }
    if (negative)
        backwards[size++] = '-';
    numeral result = {{0}};
    for (size_t i = 0; i < size; i++)
        result.text[i] = backwards[size - 1 - i];
    return result;
}

static numeral without_zeros(numeral number)
{
    char *point = strchr(number.text, '.');
    if (!point)
        return number;
    char *last = point + strlen(point) - 1;
    while (*last == '0')
        last--;
    last[last == point ? 0 : 1] = '\0';
    return number;
}

numeral whole_text(uint64_t number)
{
    return decimal_text(false, number, 0);
}

numeral fixed_seconds_text(seq_time time, int decimals)
{
    const uint64_t second = SEQ_SECOND;
    uint64_t flicks = (uint64_t)time;
    uint64_t scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    uint64_t fraction = (flicks % second * scale + second / 2) / second;
    return decimal_text(false, flicks / second * scale + fraction, decimals);
}

numeral rounded_seconds_text(seq_time time, int decimals)
{
    return without_zeros(fixed_seconds_text(time, decimals));
}

numeral seconds_text(seq_time time)
{
    return rounded_seconds_text(time, 9);
}

/* Whether a decimal number whose nearest double is `near` reads back as `value`. The margin rules
 * out the halfway points between floats, where rounding twice could go the other way. */
static bool reads_back(double near, float value)
{
    return (float)(near * (1 + DBL_EPSILON)) == value && (float)(near * (1 - DBL_EPSILON)) == value;
}

numeral float_text(float value)
{
    float size = fabsf(value);
    if (size == 0 || (size >= 1e-5F && size < 1e7F)) {
        double scale = 1;
        for (int decimals = 0; decimals <= 14; decimals++) {
            uint64_t digits = (uint64_t)llrint((double)size * scale);
            if (reads_back((double)digits / scale, size))
                return decimal_text(value < 0, digits, decimals);
            scale *= 10;
        }
    }
    numeral result;
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, (double)value);
        if (strtof(result.text, NULL) == value)
            break;
    }
    return result;
}

numeral double_text(double value)
{
    if (fabs(value) < 1e15 && value == floor(value))
        return decimal_text(value < 0, (uint64_t)fabs(value), 0);
    numeral result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value)
            break;
    }
    return result;
}

numeral count_text(size_t count)
{
    numeral plain = whole_text(count);
    numeral result = {{0}};
    size_t size = 0;
    for (size_t i = 0, length = strlen(plain.text); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            result.text[size++] = ',';
        result.text[size++] = plain.text[i];
    }
    return result;
}

numeral tally_text(size_t count)
{
    numeral tally = {""};
    if (count > 1)
        snprintf(tally.text, sizeof tally.text, " ×%.26s", count_text(count).text);
    return tally;
}

/* ---- Strings ------------------------------------------------------------------------------ */

/* Gives its size in bytes. A byte that is not UTF-8 counts as the character -1. */
static size_t next_character(const char *text, utf8proc_int32_t *character)
{
    *character = (unsigned char)*text;
    if (*character < 0x80)
        return 1;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, character);
    return size > 0 ? (size_t)size : 1;
}

/* Whether a terminal would act on it: a control, a line break or a change of direction. */
static bool is_control(utf8proc_int32_t character)
{
    return character < ' ' || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

char *safe_text(const char *string)
{
    enum { LONGEST_ESCAPE = sizeof "\\u2028" };
    char *safe = allocate(4 * strlen(string) + LONGEST_ESCAPE, 1);
    for (char *out = safe; *string;) {
        utf8proc_int32_t character;
        size_t size = next_character(string, &character);
        if (character == '\n' || character == '\t')
            out = stpcpy(out, character == '\n' ? "\\n" : "\\t");
        else if (character >= 0 && !is_control(character))
            out = stpncpy(out, string, size);
        else if (size == 1)
            out += snprintf(out, LONGEST_ESCAPE, "\\x%02x", (unsigned char)*string);
        else
            out += snprintf(out, LONGEST_ESCAPE, "\\u%04x", (uint16_t)character);
        string += size;
    }
    return safe;
}

char *made_safe(char *string)
{
    char *safe = safe_text(string);
    free(string);
    return safe;
}

/* Walks over at most `most` columns. Gives the bytes, and the columns in `width`. */
static size_t measure(const char *safe, size_t most, size_t *width)
{
    size_t at = 0;
    for (*width = 0; safe[at];) {
        utf8proc_int32_t character;
        size_t size = next_character(safe + at, &character);
        size_t columns = character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
        if (*width + columns > most)
            break;
        *width += columns;
        at += size;
    }
    return at;
}

size_t text_width(const char *safe)
{
    size_t width;
    measure(safe, SIZE_MAX, &width);
    return width;
}

size_t text_fit(const char *safe, size_t width)
{
    size_t taken;
    return measure(safe, width, &taken);
}

char *text_cut(char **rest, char separator)
{
    char *head = *rest;
    *rest = head ? strchr(head, separator) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return head;
}

char *json_text(const char *string)
{
    json_t *value = json_string(string);
    if (!value) {
        char *safe = safe_text(string);
        value = allocated(json_string(safe));
        free(safe);
    }
    char *text = allocated(json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    json_decref(value);
    return text;
}

char *value_text(const seq_vm *vm, seq_value value)
{
    size_t size = seq_value_text(vm, value, NULL, 0) + 1;
    char *text = allocate(size, 1);
    seq_value_text(vm, value, text, size);
    return text;
}

char *channel_text(const seq_vm *vm, seq_channel channel)
{
    return value_text(vm, (seq_value){.type = SEQ_TYPE_CHANNEL, .as.channel = channel});
}

char *ease_text(const seq_vm *vm, seq_ease ease)
{
    return value_text(vm, (seq_value){.type = SEQ_TYPE_EASE, .as.ease = ease});
}
