/* The words of the language, other than its clauses, functions and easings. The scanner and the
 * suggestions expand these rows, and grammar/editors/update-words writes the highlighters' lists
 * from them. */
#ifndef SEQ_COMPILER_SYNTAX_VOCABULARY_H
#define SEQ_COMPILER_SYNTAX_VOCABULARY_H

#include "compiler/unit.h"

/* What a word does, which also decides its colour. */
typedef enum seq_word_role {
    SEQ_ROLE_DECLARATION,
    SEQ_ROLE_CONTROL,
    SEQ_ROLE_ACTION,
    SEQ_ROLE_CLAUSE,
    SEQ_ROLE_OPERATOR,
    SEQ_ROLE_CONSTANT
} seq_word_role;

typedef enum seq_word_traits {
    SEQ_WITHIN = 0, /* it stands only inside a statement */
    SEQ_STARTS = 1, /* it can start a statement or a declaration */
    SEQ_NAMES = 2,  /* the word after it is a name, even if that is reserved */
    /* It is a name, except where a statement starts and what follows could not go on a name. */
    SEQ_UNRESERVED = 4
} seq_word_traits;

/* clang-format off */

/* A row is the parser's token, the word, its role and its traits. */
#define SEQ_VOCABULARY(X)                                          \
    X(AND,       "and",       OPERATOR,    SEQ_WITHIN)             \
    X(ASYNC,     "async",     CONTROL,     SEQ_STARTS)             \
    X(AT,        "at",        CONTROL,     SEQ_STARTS | SEQ_UNRESERVED) \
    X(BLOCK,     "block",     CONTROL,     SEQ_STARTS)             \
    X(BRAIN,     "brain",     DECLARATION, SEQ_STARTS | SEQ_NAMES) \
    X(BREAK,     "break",     CONTROL,     SEQ_STARTS)             \
    X(CALL,      "call",      CONTROL,     SEQ_STARTS | SEQ_NAMES) \
    X(CHANNEL,   "channel",   DECLARATION, SEQ_STARTS)             \
    X(CLIP,      "clip",      DECLARATION, SEQ_STARTS | SEQ_NAMES | SEQ_UNRESERVED) \
    X(CONTINUE,  "continue",  CONTROL,     SEQ_STARTS)             \
    X(DEFER,     "defer",     CONTROL,     SEQ_STARTS)             \
    X(DELAY,     "delay",     CONTROL,     SEQ_STARTS)             \
    X(DESTROY,   "destroy",   ACTION,      SEQ_STARTS)             \
    X(ELSE,      "else",      CONTROL,     SEQ_STARTS)             \
    X(EMIT,      "emit",      ACTION,      SEQ_STARTS | SEQ_NAMES) \
    X(EVENT,     "event",     DECLARATION, SEQ_STARTS | SEQ_NAMES) \
    X(EXPECT,    "expect",    ACTION,      SEQ_STARTS)             \
    X(EXTERN,    "extern",    DECLARATION, SEQ_STARTS | SEQ_NAMES) \
    X(FADE,      "fade",      ACTION,      SEQ_STARTS)             \
    X(FALSE,     "false",     CONSTANT,    SEQ_WITHIN)             \
    X(FINISH,    "finish",    ACTION,      SEQ_STARTS)             \
    X(FOR,       "for",       CONTROL,     SEQ_STARTS)             \
    X(GOTO,      "goto",      CONTROL,     SEQ_STARTS | SEQ_NAMES) \
    X(GROUP,     "group",     DECLARATION, SEQ_STARTS)             \
    X(HOLD,      "hold",      CONTROL,     SEQ_STARTS | SEQ_UNRESERVED) \
    X(IF,        "if",        CONTROL,     SEQ_STARTS)             \
    X(IMPORT,    "import",    CONTROL,     SEQ_STARTS)             \
    X(IN,        "in",        CONTROL,     SEQ_WITHIN)             \
    X(LET,       "let",       DECLARATION, SEQ_STARTS)             \
    X(LOOP,      "loop",      CONTROL,     SEQ_STARTS)             \
    X(NOT,       "not",       OPERATOR,    SEQ_WITHIN)             \
    X(OBJECT,    "object",    DECLARATION, SEQ_STARTS)             \
    X(ON,        "on",        CONTROL,     SEQ_STARTS)             \
    X(OR,        "or",        OPERATOR,    SEQ_WITHIN)             \
    X(PARALLEL,  "parallel",  CONTROL,     SEQ_STARTS)             \
    X(PAUSE,     "pause",     ACTION,      SEQ_STARTS)             \
    X(POOL,      "pool",      DECLARATION, SEQ_STARTS)             \
    X(PRINT,     "print",     ACTION,      SEQ_STARTS)             \
    X(PROPERTY,  "property",  DECLARATION, SEQ_STARTS | SEQ_NAMES) \
    X(QUEUE,     "queue",     CONTROL,     SEQ_STARTS)             \
    X(RACE,      "race",      CONTROL,     SEQ_STARTS)             \
    X(RELEASE,   "release",   ACTION,      SEQ_STARTS)             \
    X(REPEAT,    "repeat",    CONTROL,     SEQ_STARTS)             \
    X(REQUEST,   "request",   ACTION,      SEQ_STARTS)             \
    X(RESTART,   "restart",   CLAUSE,      SEQ_WITHIN)             \
    X(RESUME,    "resume",    ACTION,      SEQ_STARTS)             \
    X(RETURN,    "return",    CONTROL,     SEQ_STARTS)             \
    X(ROTATE,    "rotate",    ACTION,      SEQ_STARTS)             \
    X(SCALE,     "scale",     ACTION,      SEQ_STARTS)             \
    X(SEQUENCE,  "sequence",  DECLARATION, SEQ_STARTS | SEQ_NAMES) \
    X(SPAWN,     "spawn",     CONTROL,     SEQ_STARTS)             \
    X(STATE,     "state",     DECLARATION, SEQ_STARTS | SEQ_NAMES) \
    X(STOP,      "stop",      ACTION,      SEQ_STARTS)             \
    X(TIMESCALE, "timescale", ACTION,      SEQ_STARTS)             \
    X(TINT,      "tint",      ACTION,      SEQ_STARTS)             \
    X(TRANSLATE, "translate", ACTION,      SEQ_STARTS)             \
    X(TRUE,      "true",      CONSTANT,    SEQ_WITHIN)             \
    X(TWEEN,     "tween",     ACTION,      SEQ_STARTS)             \
    X(VAR,       "var",       DECLARATION, SEQ_STARTS)             \
    X(WAIT,      "wait",      CONTROL,     SEQ_STARTS | SEQ_NAMES) \
    X(WHILE,     "while",     CONTROL,     SEQ_STARTS)             \
    X(YOYO,      "yoyo",      CLAUSE,      SEQ_WITHIN)

/* clang-format on */

typedef struct seq_keyword {
    const char *text;
    int token; /* the parser's */
    seq_word_role role;
    uint32_t traits; /* seq_word_traits */
} seq_keyword;

extern const seq_keyword seq_keywords[];
extern const uint32_t seq_keyword_count;

/* Makes the unit's words know which of them are keywords and clauses. */
void seq_define_vocabulary(seq_unit *unit);
/* Complains if `word` looks like a misspelt or foreign statement or declaration. */
bool seq_complain_if_misspelt(seq_unit *unit, seq_extent at, const char *word);

#endif
