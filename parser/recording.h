/* Macros and repetitions bring the same lines again and again, with other values in their symbols. What the
 * grammar does with a line depends only on its text. So its actions are recorded, with the tokens that they
 * take, and are played back in place of scanning and parsing. That halves the time of macro-heavy sources. */
#ifndef PARSER_RECORDING_H
#define PARSER_RECORDING_H

#include "lexer/lexer.h"

struct reader;

enum { MOST_ACTION_TOKENS = 4, MOST_RECORDED_TOKENS = 128 };

typedef void action_of_0(struct reader *reader);
typedef void action_of_1(struct reader *reader, struct token *);
typedef void action_of_2(struct reader *reader, struct token *, struct token *);
typedef void action_of_3(struct reader *reader, struct token *, struct token *, struct token *);
typedef void action_of_4(struct reader *reader, struct token *, struct token *, struct token *,
                         struct token *);

struct step {
    void (*action)(void); /* cast from the type for `count` */
    uint32_t count;
    struct token
        *tokens[MOST_ACTION_TOKENS]; /* once recorded, in the recorder's `playing`; any may be NULL */
};

/* One statement, as places in the recorder's lists. */
struct recording {
    uint32_t first_token, token_count, first_step, step_count;
};

struct recorder {
    VEC(struct token) tokens; /* as they were scanned, with `where` counted from the statement's start */
    VEC(struct step) steps;
    bool is_on;
    struct recording current;
    const struct token *originals[MOST_RECORDED_TOKENS]; /* of its tokens */
    struct token playing[MOST_RECORDED_TOKENS];
};

/* Calls `action(reader, ...)`, after recording that if the recorder is on. */
#define RECORDED_CALL(reader, is_last, action, ...)                                                          \
    ((reader)->recorder.is_on                                                                                \
         ? record_step(reader, is_last,                                                                      \
                       (struct step){(void (*)(void))(action), TOKENS_TAKEN(action), {__VA_ARGS__}})         \
         : (void)0,                                                                                          \
     (action)(reader, ##__VA_ARGS__))
#define TOKENS_TAKEN(action)                                                                                 \
    _Generic(action, action_of_0 * : 0, action_of_1 * : 1, action_of_2 * : 2, action_of_3 * : 3,             \
             action_of_4 * : 4)

void start_recording(struct recorder *recorder);
/* With a statement's last step, the recording goes to the line cache. */
void record_step(struct reader *reader, bool is_last, struct step step);
/* For the statement that has just been begun. */
void play_recording(struct reader *reader, struct recording recording);

#endif
