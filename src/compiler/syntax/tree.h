/* The syntax tree. Nodes lie in one array, each after all that it is made of, so that the nodes of
 * a block can be visited without walking the tree. */
#ifndef SEQ_COMPILER_SYNTAX_TREE_H
#define SEQ_COMPILER_SYNTAX_TREE_H

#include "compiler/words.h"
#include "program/program.h"

/* Of blocks, brackets and operators, which bounds the compiler's use of the C stack. */
enum { SEQ_MAX_NESTING = SEQ_SMALL_STACK ? 32 : 256 };

/* An index into the nodes; 0 is none. A field with a plural name holds a chain: its first node,
 * which leads to the others through `next`. */
typedef uint32_t seq_node_id;

/* The bytes of the program's text from `start` up to `end`. */
typedef struct seq_extent {
    seq_offset start, end;
} seq_extent;

/* Beside each kind stand the fields of seq_node that it uses. */
typedef enum seq_node_kind {
    SEQ_NODE_NONE,
    /* Expressions. One in parentheses has the extent of what is inside them. */
    SEQ_NODE_NUMBER, /* number, has_unit */
    SEQ_NODE_BOOL,   /* truth */
    SEQ_NODE_STRING, /* word */
    SEQ_NODE_COLOR,  /* rgb */
    SEQ_NODE_NAME,   /* word */
    SEQ_NODE_VECTOR, /* items */
    SEQ_NODE_LIST,   /* items; also a type such as `[number]` */
    SEQ_NODE_NEGATE, /* operand */
    SEQ_NODE_NOT,    /* operand */
    SEQ_NODE_BINARY, /* binary; the form is a seq_operator */
    SEQ_NODE_CHOICE, /* choice */
    SEQ_NODE_MEMBER, /* owner.word */
    SEQ_NODE_INDEX,  /* index */
    SEQ_NODE_APPLY,  /* call, without clauses */
    /* Parts of statements and declarations. All but an arm have the extent of their word. */
    SEQ_NODE_CLAUSE,    /* word, value; also `word = value` in an object's block */
    SEQ_NODE_PARAMETER, /* word, parameter */
    SEQ_NODE_SIGNATURE, /* word, signature, is_reserved */
    SEQ_NODE_ARM,       /* guarded; an `else` has no condition */
    /* Statements. */
    SEQ_NODE_BLOCK,   /* block */
    SEQ_NODE_BROKEN,  /* what a syntax error left out */
    SEQ_NODE_BARE,    /* operand, an expression that stands alone */
    SEQ_NODE_LET,     /* binding */
    SEQ_NODE_VAR,     /* binding */
    SEQ_NODE_ASSIGN,  /* assign; the form is a seq_operator */
    SEQ_NODE_ACTION,  /* action; the form is a seq_what */
    SEQ_NODE_CALL,    /* call */
    SEQ_NODE_COMMAND, /* command; the form is a seq_command_word */
    SEQ_NODE_PRINT,   /* items */
    SEQ_NODE_IF,      /* arms */
    SEQ_NODE_LOOP,    /* guarded; a `while` has a condition, and a `loop` none */
    SEQ_NODE_REPEAT,  /* repeat */
    SEQ_NODE_FOR,     /* each, is_parallel */
    SEQ_NODE_BREAK,
    SEQ_NODE_CONTINUE,
    SEQ_NODE_RETURN,
    SEQ_NODE_ASYNC,    /* task */
    SEQ_NODE_PARALLEL, /* task, is_race */
    SEQ_NODE_INNER,    /* task: a `sequence` without a name */
    SEQ_NODE_DEFER,    /* task */
    SEQ_NODE_JOB,      /* task, is_queued */
    SEQ_NODE_EMIT,     /* signal */
    SEQ_NODE_WAIT,     /* signal */
    SEQ_NODE_GOTO,     /* next_state */
    SEQ_NODE_REQUEST,  /* request */
    SEQ_NODE_RELEASE,  /* request, without clauses */
    /* In brains and pools. */
    SEQ_NODE_HANDLER, /* signal */
    SEQ_NODE_STATE,   /* state */
    /* Declarations. */
    SEQ_NODE_IMPORT,   /* word; it has the extent of the path */
    SEQ_NODE_PROPERTY, /* binding */
    SEQ_NODE_OBJECT,   /* object */
    SEQ_NODE_GROUP,    /* binding, whose value is the chain of its members */
    SEQ_NODE_CHANNEL,  /* object, without settings */
    SEQ_NODE_ROUTINE,  /* routine; the form is a seq_kind */
} seq_node_kind;

typedef enum seq_operator {
    SEQ_OPERATOR_NONE, /* a plain assignment */
    SEQ_OPERATOR_ADD,
    SEQ_OPERATOR_SUBTRACT,
    SEQ_OPERATOR_MULTIPLY,
    SEQ_OPERATOR_DIVIDE,
    SEQ_OPERATOR_MODULO,
    SEQ_OPERATOR_LESS,
    SEQ_OPERATOR_AT_MOST,
    SEQ_OPERATOR_GREATER,
    SEQ_OPERATOR_AT_LEAST,
    SEQ_OPERATOR_EQUAL,
    SEQ_OPERATOR_UNEQUAL,
    SEQ_OPERATOR_AND,
    SEQ_OPERATOR_OR
} seq_operator;

typedef enum seq_command_word {
    SEQ_COMMAND_DELAY,
    SEQ_COMMAND_BLOCK,
    SEQ_COMMAND_STOP,
    SEQ_COMMAND_DESTROY,
    SEQ_COMMAND_EXPECT,
    SEQ_COMMAND_PAUSE,
    SEQ_COMMAND_RESUME,
    SEQ_COMMAND_FINISH,
    SEQ_COMMAND_TIMESCALE,
    SEQ_COMMAND_AT,
    SEQ_COMMAND_HOLD
} seq_command_word;

/* clang-format off */
typedef struct seq_node {
    uint8_t kind; /* seq_node_kind */
    union {
        uint8_t form; /* the enum that its kind names */
        bool has_unit, is_reserved, is_parallel, is_race, is_queued;
    };
    seq_node_id next;
    seq_extent at;
    union {
        struct {
            seq_word *word;
            union {
                seq_node_id owner, value;
                struct { seq_node_id type, fallback; } parameter;
                struct { seq_node_id parameters, result; } signature;
            };
        };
        double number;
        bool truth;
        uint32_t rgb;
        seq_node_id items, operand, arms, next_state;
        /* `outer` is the binary node whose left side this is, so that a long sum needs no
         * recursion. */
        struct { seq_node_id left, right, outer; } binary;
        struct { seq_node_id condition, yes, no; } choice;
        struct { seq_node_id whole, position; } index;
        struct { seq_node_id callee, arguments, clauses; } call;
        /* The nodes from `first_node` up to the block are its own. One that stands for a lone
         * statement, as after `async`, has no braces, and no `first_node`. Its shared clauses stand
         * before its extent. */
        struct { seq_node_id clauses, statements, first_node; } block;
        struct { seq_node_id name, type, value; } binding;
        struct { seq_node_id target, value; } assign;
        struct { seq_node_id target, clauses; } action;
        struct { seq_node_id subject, amount; } command;
        struct { seq_node_id condition, block; } guarded;
        struct { seq_node_id count, block; } repeat;
        /* `for names in source..limit`, or without a limit over the members of the source. */
        struct { seq_node_id names, source, limit, block; } each;
        /* An `async` that has a time is written `at time { ... }`. */
        struct { seq_node_id channel, time, block; } task;
        struct { seq_node_id event, block; } signal;
        struct { seq_node_id subject, object, clauses; } request;
        struct { seq_node_id name, clauses, block; } state;
        struct { seq_node_id name, size, settings; } object;
        /* The modifier is the `action` of `extern action`. The body is a block, or the value of a
         * `let` function or a stand-in. */
        struct { seq_node_id modifier, signature, clauses, body; } routine;
    };
} seq_node;
/* clang-format on */

typedef struct seq_node_list {
    seq_node_id first, last;
} seq_node_list;

/* Visits the nodes of a chain. `nodes` is the array that they lie in. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SEQ_EACH_NODE(nodes, each, first)                                                          \
    for (const seq_node *each = &(nodes)[first]; (each)->kind; (each) = &(nodes)[(each)->next])
/* NOLINTEND(bugprone-macro-parentheses) */

/* What a node is made of, in the order written. Each is a chain, and any may be 0. */
typedef struct seq_children {
    seq_node_id chains[4];
} seq_children;

seq_children seq_node_children(const seq_node *node);
/* The node whose word a declaration or a state declares, or 0. */
seq_node_id seq_declared_name(const seq_node *node);
/* Where the node's word is written. */
seq_extent seq_word_extent(const seq_node *node);

/* What stands before the dot or the bracket in `pool.state` or `pool[name]`; otherwise 0. */
static inline seq_node_id seq_pool_name(const seq_node *node)
{
    return node->kind == SEQ_NODE_MEMBER  ? node->owner
           : node->kind == SEQ_NODE_INDEX ? node->index.whole
                                          : 0;
}

/* The pieces of `name(values)` or `object.name(values)`. */
typedef struct seq_event_use {
    const seq_node *name; /* a NAME or a MEMBER, unless the script is wrong */
    seq_node_id object, values;
} seq_event_use;

/* Of an `emit`, a `wait` or a handler. */
seq_event_use seq_read_event(const seq_node *nodes, const seq_node *statement);

#endif
