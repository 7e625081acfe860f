/* Between paths and `file:` URIs. The caller frees each result. */
#ifndef CLI_LSP_URI_H
#define CLI_LSP_URI_H

/* NULL if the URI names no file of this computer. */
char *path_of_uri(const char *uri);
char *uri_of_path(const char *path);

#endif
