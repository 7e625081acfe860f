/* The tokens of a text, comments and line ends included. Only spaces lie between two of them. */
#ifndef SEQ_COMPILER_SYNTAX_TOKENS_H
#define SEQ_COMPILER_SYNTAX_TOKENS_H

#include "compiler/syntax/tree.h"

typedef enum seq_token_kind {
    SEQ_TOKEN_NAME,    /* also a reserved word after a dot */
    SEQ_TOKEN_KEYWORD, /* a reserved word, even where it serves as a name */
    SEQ_TOKEN_NUMBER,  /* with its unit */
    SEQ_TOKEN_STRING,
    SEQ_TOKEN_COLOR,
    SEQ_TOKEN_SIGN, /* an operator, a bracket or other punctuation */
    SEQ_TOKEN_COMMENT,
    SEQ_TOKEN_BACKSLASH, /* which continues the statement past the next line end */
    SEQ_TOKEN_LINE_END,
    SEQ_TOKEN_FAULT /* text that is none of these */
} seq_token_kind;

typedef struct seq_source_token {
    seq_extent at;
    seq_token_kind kind;
} seq_source_token;

#endif
