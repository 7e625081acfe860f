/* Percent-encoding, as in RFC 3986. */
#include "cli/lsp/uri.h"

#include "cli/base/array.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* NULL if it has another scheme or another host. */
static const char *encoded_path(const char *uri)
{
    static const char *const starts[] = {"file:///", "file://localhost/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncasecmp(uri, starts[i], strlen(starts[i])) == 0)
            return uri + strlen(starts[i]) - 1;
    size_t scheme = strlen("file:");
    return strncasecmp(uri, "file:/", scheme + 1) == 0 && uri[scheme + 1] != '/' ? uri + scheme
                                                                                 : NULL;
}

char *path_of_uri(const char *uri)
{
    const char *from = encoded_path(uri);
    if (!from || strstr(from, "%00"))
        return NULL;
    char *path = allocate(strlen(from) + 1, 1);
    for (char *to = path; *from; to++) {
        if (*from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 3;
        } else {
            *to = *from++;
        }
    }
    return path;
}

char *uri_of_path(const char *path)
{
    size_t size = sizeof "file://" + 3 * strlen(path);
    char *uri = allocate(size, 1), *to = stpcpy(uri, "file://");
    for (; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        if (byte < 0x80 && (isalnum(byte) || strchr("/-._~", byte)))
            *to++ = *path;
        else
            to += snprintf(to, sizeof "%FF", "%%%02X", byte);
    }
    return uri;
}
