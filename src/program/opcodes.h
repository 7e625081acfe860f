/* The instruction set. The enum, the verifier, the listing and the graph all expand these rows.
 *
 * A row is a name, its traits, and the kinds of its operands a, b, c and d. A result goes to a.
 * An instruction reads all its inputs before it writes, so they may overlap its result. */
#ifndef SEQ_PROGRAM_OPCODES_H
#define SEQ_PROGRAM_OPCODES_H

typedef enum seq_operand_kind {
    SEQ_ARG_NO,  /* unused, and 0 */
    SEQ_ARG_IN1, /* a seq_operand that is read, one slot wide */
    SEQ_ARG_IN2, /* two slots: a vector or a colour */
    SEQ_ARG_IN3,
    SEQ_ARG_INT,  /* as wide as the instruction's type */
    SEQ_ARG_OPT1, /* IN1, or SEQ_NO_OPERAND */
    SEQ_ARG_OUT1, /* a seq_operand that is written, so not a constant */
    SEQ_ARG_OUT2,
    SEQ_ARG_OUT3,
    SEQ_ARG_OUTT,
    SEQ_ARG_MEMBERS, /* read: `c` values of the instruction's type, side by side */
    SEQ_ARG_ARGS,    /* read: the arguments of the symbol in b, side by side; with none, ignored */
    SEQ_ARG_HEARD,   /* written likewise, or SEQ_NO_OPERAND */
    SEQ_ARG_ANSWER,  /* written: the result of the symbol in b; with none, ignored */
    SEQ_ARG_TABLE,   /* read: a priority and a crossfade for each state of the pool in b */
    SEQ_ARG_RESULT,  /* read: as wide as this body's result */
    SEQ_ARG_JUMP,    /* an instruction of the same body */
    SEQ_ARG_BODY,    /* a body that starts at the next instruction; this one goes on at its end */
    SEQ_ARG_ACTION,  /* an index into actions */
    SEQ_ARG_ITEMS,   /* the first of `b` items, each a type and an operand that is read */
    SEQ_ARG_COUNT,
    /* Indexes into symbols, of these kinds. */
    SEQ_ARG_PROPERTY, /* or a `var` that is tweened */
    SEQ_ARG_CHANNELS, /* an array of channels */
    SEQ_ARG_EVENT,
    SEQ_ARG_FORMULA,
    SEQ_ARG_FUNCTION,
    SEQ_ARG_HOSTED,  /* an extern action */
    SEQ_ARG_ROUTINE, /* a sequence, brain or pool */
    SEQ_ARG_POOL,
    SEQ_ARG_STATE, /* of the brain or pool that this body lies in */
} seq_operand_kind;

typedef enum seq_op_traits {
    SEQ_READS = 0,   /* allowed in any body */
    SEQ_ACTS = 1,    /* has an effect: not in a FORMULA */
    SEQ_WAITS = 2,   /* waits, or starts or ends a task: not in a FORMULA, DEFER, COMMAND or INIT */
    SEQ_STOPS = 4,   /* never goes on to the next instruction */
    SEQ_DECLARES = 8 /* an effect that INIT may have; it may have no other */
} seq_op_traits;

/* clang-format off */

/* Functions of their operands alone, which program/pure.h defines for the VM and for folding.
 * A vec2 is a vec3 whose z is 0. Those with INT take a number, a vector or a colour. */
#define SEQ_PURE_OPS(X)                                                                            \
    X(MOVE1,      SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(MOVE2,      SEQ_READS, OUT2, IN2, NO,  NO)                                                   \
    X(ADD,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(SUB,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(MUL,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(DIV,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(MOD,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(NEG,        SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(LESS,       SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(AT_MOST,    SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(EQUAL,      SEQ_READS, OUT1, INT, INT, NO)  /* of any type but a list */                     \
    X(NOT,        SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(ABS,        SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(MIN,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(MAX,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(CLAMP,      SEQ_READS, OUT1, IN1, IN1, IN1)                                                  \
    X(FLOOR,      SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(CEIL,       SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(ROUND,      SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(SQRT,       SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(POW,        SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(SIN,        SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(COS,        SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(ATAN2,      SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(VECTOR,     SEQ_READS, OUT2, IN1, IN1, IN1) /* also rgb */                                   \
    X(PART,       SEQ_READS, OUT1, IN2, NO,  NO)  /* mode: the part, 0 to 2 */                     \
    X(WITH_PART,  SEQ_READS, OUT2, IN2, IN1, NO)  /* mode: likewise */                             \
    X(VADD,       SEQ_READS, OUT2, IN2, IN2, NO)                                                   \
    X(VSUB,       SEQ_READS, OUT2, IN2, IN2, NO)                                                   \
    X(VMUL,       SEQ_READS, OUT2, IN2, IN2, NO)                                                   \
    X(VSCALE,     SEQ_READS, OUT2, IN2, IN1, NO)  /* with type vec2, z stays 0; so too below */    \
    X(VDIV,       SEQ_READS, OUT2, IN2, IN1, NO)                                                   \
    X(NORMALIZE,  SEQ_READS, OUT2, IN2, NO,  NO)                                                   \
    X(LERP,       SEQ_READS, OUTT, INT, INT, IN1)                                                  \
    X(NEAR,       SEQ_READS, OUT1, INT, INT, IN1)                                                  \
    X(STAGGER,    SEQ_READS, OUT1, IN1, IN1, IN1) /* the delay for step b, index c and count d */  \
    X(LENGTH,     SEQ_READS, OUT1, IN2, NO,  NO)                                                   \
    X(DISTANCE,   SEQ_READS, OUT1, IN2, IN2, NO)

/* Jumps that cannot fail. */
#define SEQ_JUMP_OPS(X)                                                                            \
    X(JUMP,       SEQ_STOPS, JUMP, NO,  NO,  NO)                                                   \
    X(JUMP_IF,    SEQ_READS, JUMP, IN1, NO,  NO)                                                   \
    X(JUMP_UNLESS, SEQ_READS, JUMP, IN1, NO, NO)                                                   \
    X(JUMP_GONE,  SEQ_READS, JUMP, IN1, NO,  NO)       /* if object b is; mode 1: it is a drop */  \
    /* Leaves for a, or puts the next number in c. b holds the first, the end and a count of 0. */ \
    X(RANGE,      SEQ_READS, JUMP, OUT3, OUT1, NO)

#define SEQ_VM_OPS(X)                                                                              \
    /* Reading the VM. */                                                                          \
    X(NOW,        SEQ_READS, OUT1, NO,  NO,  NO)                                                   \
    X(CLOCK,      SEQ_READS, OUT1, NO,  NO,  NO)                                                   \
    X(SKIPPING,   SEQ_READS, OUT1, NO,  NO,  NO)                                                   \
    X(RANDOM,     SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(RANDOM_INT, SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(CHANCE,     SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(ALIVE,      SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(COUNT,      SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(MEMBER,     SEQ_READS, OUT1, IN1, IN1, NO)       /* of group b, at index c */                \
    X(CHANNEL_AT, SEQ_READS, OUT1, CHANNELS, IN1, NO)                                              \
    X(GET,        SEQ_READS, OUTT, PROPERTY, IN1, NO)  /* of object c; the type is b's own */      \
    X(PARENT,     SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(CHILDREN,   SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(WORLD,      SEQ_READS, OUT2, IN1, IN2, NO)       /* point c of object b's space */           \
    X(LOCAL,      SEQ_READS, OUT2, IN1, IN2, NO)                                                   \
    X(CURRENT,    SEQ_READS, OUT1, POOL, IN1, NO)      /* on object c */                           \
    X(WEIGHT,     SEQ_READS, OUT1, POOL, IN1, IN1)     /* on object c, of the state named d */     \
    X(INDEX_OF,   SEQ_READS, OUT1, IN1, IN1, NO)       /* of object c in b, which has the type */  \
    X(INTERRUPTED, SEQ_READS, OUT1, NO, NO,  NO)                                                   \
    X(READING,    SEQ_READS, OUT1, NO,  NO,  NO)       /* of the task's clock, in whole flicks */  \
    /* Strings and lists. A list's instruction has the type of its members. */                     \
    /* CONCAT writes b, which has the type, after string c; with mode 1, before it. */             \
    X(CONCAT,     SEQ_READS, OUT1, INT, IN1, NO)                                                   \
    X(STRING_LENGTH, SEQ_READS, OUT1, IN1, NO, NO)                                                 \
    X(LIST,       SEQ_READS, OUT1, MEMBERS, COUNT, NO)                                             \
    X(LIST_COUNT, SEQ_READS, OUT1, IN1, NO,  NO)                                                   \
    X(LIST_MEMBER, SEQ_READS, OUTT, IN1, IN1, NO)      /* of list b, at index c */                 \
    X(LIST_JOIN,  SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    X(LIST_EQUAL, SEQ_READS, OUT1, IN1, IN1, NO)                                                   \
    /* Going elsewhere. */                                                                         \
    /* `loop` is LOOP, the pass, AGAIN; b is theirs. AGAIN goes back to a unless a drop ends it. */\
    /* Its mode is 1 if the loop has no way out. */                                                \
    X(LOOP,       SEQ_ACTS,  NO,   OUT3, NO,  NO)                                                  \
    X(AGAIN,      SEQ_ACTS,  JUMP, OUT3, NO,  NO)                                                  \
    /* WALK holds group a as it is, until WALK_END, which `break` must pass through too. */        \
    X(WALK,       SEQ_ACTS,  IN1,  NO,  NO,  NO)                                                   \
    /* Adds 1 to b, which starts at -1, and puts that member in c or leaves for a. */              \
    /* With mode 1 it is no `for`, so finding no living member ends no background loop. */         \
    X(WALK_NEXT,  SEQ_ACTS,  JUMP, OUT1, OUT1, NO)                                                 \
    X(WALK_END,   SEQ_ACTS,  NO,   NO,  NO,  NO)                                                   \
    X(LIST_NEXT,  SEQ_ACTS,  JUMP, OUT1, OUTT, IN1)    /* as WALK_NEXT, but of list d */           \
    X(APPLY,      SEQ_READS, ANSWER, FORMULA, ARGS, NO)                                            \
    X(RESULT,     SEQ_STOPS, RESULT, NO, NO, NO)       /* ends a FORMULA, and only that */         \
    X(DONE,       SEQ_STOPS, NO,   NO,  NO,  NO)       /* ends a DEFER, COMMAND or INIT */         \
    /* Effects. In SET and NUDGE, c is the object, the type is a's, which the VM spreads as */     \
    /* seq(5) says, and the mode is 0 for the whole property or 1 to 3 for one part. */            \
    X(DEFAULT,    SEQ_ACTS | SEQ_DECLARES, INT, PROPERTY, NO, NO) /* for all objects; INIT only */ \
    X(SET,        SEQ_ACTS | SEQ_DECLARES, INT, PROPERTY, IN1, NO)                                 \
    X(NUDGE,      SEQ_ACTS,  INT,  PROPERTY, IN1, NO)  /* a `by` that takes no time */             \
    X(SEEK,       SEQ_ACTS,  IN1,  PROPERTY, IN1, NO)  /* SET, or in mode 1 NUDGE, a progress */   \
    X(ATTACH,     SEQ_ACTS | SEQ_DECLARES, IN1, NO, IN1, NO) /* makes a the parent of object c */  \
    X(COPY,       SEQ_ACTS,  OUT1, IN1, NO,  NO)                                                   \
    X(GROUP_ADD,  SEQ_ACTS | SEQ_DECLARES, IN1, IN1, NO, NO)                                       \
    X(GROUP_INSERT, SEQ_ACTS, IN1, IN1, IN1, NO)       /* object c, at index b */                  \
    X(GROUP_REMOVE, SEQ_ACTS, IN1, IN1, NO,  NO)                                                   \
    X(GROUP_CLEAR, SEQ_ACTS, IN1,  NO,  NO,  NO)                                                   \
    X(SHUFFLE,    SEQ_ACTS,  IN1,  NO,  NO,  NO)                                                   \
    X(STOP_OBJECT, SEQ_ACTS, IN1,  NO,  NO,  NO)                                                   \
    X(DESTROY,    SEQ_ACTS,  IN1,  NO,  NO,  NO)       /* with a type, each member of a */         \
    X(UNINTERRUPTED, SEQ_ACTS, NO, NO,  NO,  NO)       /* makes INTERRUPTED false again */         \
    X(PRINT,      SEQ_ACTS,  ITEMS, COUNT, NO, NO)                                                 \
    X(EXPECT,     SEQ_ACTS,  ITEMS, COUNT, IN1, NO)    /* the two sides, if any, and the test */   \
    X(FUNCTION,   SEQ_ACTS,  ANSWER, FUNCTION, ARGS, NO)                                           \
    X(EMIT,       SEQ_ACTS,  OPT1, EVENT, ARGS, NO)    /* on object a */                           \
    /* On object a, for the state named c. d holds `for`, `priority` and `source`, the mode is */  \
    /* seq_request_flags, and the type is the source's, or none. */                                \
    X(REQUEST,    SEQ_ACTS,  IN1,  POOL, IN1, IN3)                                                 \
    X(RELEASE,    SEQ_ACTS,  IN1,  POOL, IN1, NO)                                                  \
    X(RELEASE_SOURCE, SEQ_ACTS, IN1, IN1, NO, NO)      /* on object a; the type is b's */          \
    X(JOB,        SEQ_ACTS,  BODY, OPT1, NO, NO)       /* on channel b; mode 0 spawns, 1 queues */ \
    X(TIMESCALE,  SEQ_ACTS,  IN1,  IN1, NO,  NO)                                                   \
    X(PAUSE,      SEQ_ACTS,  IN1,  NO,  NO,  NO)       /* mode 1 pauses, 0 resumes */              \
    X(STOP_CHANNEL, SEQ_ACTS, IN1, NO,  NO,  NO)                                                   \
    X(FINISH,     SEQ_ACTS,  IN1,  NO,  NO,  NO)                                                   \
    /* For a seconds at time scale b; the mode is a seq_delay_mode. */                             \
    X(DELAY,      SEQ_WAITS, IN1,  OPT1, NO, NO)                                                   \
    /* Checks time scale a, for a host function's call that has one and no delay. */               \
    X(CHECK_SCALE, SEQ_READS, IN1, NO,  NO,  NO)                                                   \
    X(ACT,        SEQ_WAITS, ACTION, NO, NO, NO)                                                   \
    X(AT,         SEQ_WAITS, IN1,  IN1, NO,  NO)       /* until a seconds after READING b */       \
    X(BLOCK,      SEQ_WAITS, NO,   NO,  NO,  NO)                                                   \
    X(BLOCK_CHANNEL, SEQ_WAITS, IN1, NO, NO, NO)                                                   \
    X(WAIT,       SEQ_WAITS, OPT1, EVENT, HEARD, NO)                                               \
    X(CALL,       SEQ_WAITS, NO,   ROUTINE, ARGS, OPT1) /* at time scale d */                      \
    /* A host action is STAND_IN, then HOSTED with the same operands. The result comes in a. */    \
    X(STAND_IN,   SEQ_WAITS, OUT3, HOSTED, ARGS, NO)                                               \
    X(HOSTED,     SEQ_WAITS, OUT3, HOSTED, ARGS, OPT1)                                             \
    X(ASYNC,      SEQ_WAITS, BODY, NO,  NO,  NO)                                                   \
    /* `parallel`, `race` (mode 1) and `sequence { }` are a BRANCH for each body, then JOIN. */    \
    X(BRANCH,     SEQ_WAITS, BODY, NO,  NO,  NO)       /* a BRANCH or a PASS */                    \
    X(JOIN,       SEQ_WAITS, NO,   NO,  NO,  NO)                                                   \
    X(DEFER,      SEQ_WAITS, BODY, NO,  NO,  NO)                                                   \
    X(HOLD,       SEQ_WAITS, IN1,  OPT1, NO, NO)       /* a, of that type, at time scale b or 0 */ \
    X(LISTEN,     SEQ_WAITS, BODY, EVENT, OPT1, NO)    /* on object c; in a MACHINE or STATE */    \
    X(POOL,       SEQ_WAITS, NO,   POOL, TABLE, NO)    /* in b's MACHINE; mode 1: ties longest */  \
    X(GOTO,       SEQ_WAITS | SEQ_STOPS, STATE, NO, NO, NO) /* also ends a MACHINE */              \
    X(RETURN,     SEQ_WAITS | SEQ_STOPS, NO, NO, NO, NO)                                           \
    X(REST,       SEQ_WAITS | SEQ_STOPS, NO, NO, NO, NO)    /* ends a STATE, and only that */      \
    X(END,        SEQ_WAITS | SEQ_STOPS, NO, NO, NO, NO)    /* ends any other task's body */

/* clang-format on */

#define SEQ_OPS(X) SEQ_PURE_OPS(X) SEQ_JUMP_OPS(X) SEQ_VM_OPS(X)

typedef enum seq_op {
#define SEQ_OP_ENUM(name, traits, a, b, c, d) SEQ_OP_##name,
    SEQ_OPS(SEQ_OP_ENUM)
#undef SEQ_OP_ENUM
} seq_op;

typedef enum seq_delay_mode {
    SEQ_DELAY_PLAIN, /* `delay D` */
    SEQ_DELAY_BLOCK, /* `block D` */
    SEQ_DELAY_CALL   /* the clause of a call, which has no span */
} seq_delay_mode;

typedef enum seq_request_flags {
    SEQ_REQUEST_FOR = 1,
    SEQ_REQUEST_PRIORITY = 2,
    SEQ_REQUEST_RESTART = 4
} seq_request_flags;

#endif
