#include "parser/reader.h"

void start_recording(struct recorder *recorder)
{
    recorder->current =
        (struct recording){.first_token = recorder->tokens.count, .first_step = recorder->steps.count};
    recorder->is_on = true;
}

/* Only actions change a token, so the first to take it sees it as it was scanned. */
static struct token *record_token(struct reader *reader, const struct token *token)
{
    struct recorder *recorder = &reader->recorder;
    uint32_t index = 0;
    while (index < recorder->current.token_count && recorder->originals[index] != token)
        index++;
    if (index == MOST_RECORDED_TOKENS) {
        recorder->is_on = false;
        return NULL;
    }
    if (index == recorder->current.token_count) {
        recorder->originals[recorder->current.token_count++] = token;
        *VEC_PUSH(reader->arena, &recorder->tokens) = *token;
        VEC_LAST(&recorder->tokens)->where -= reader->lexer.where;
    }
    return &recorder->playing[index];
}

void record_step(struct reader *reader, bool is_last, struct step step)
{
    struct recorder *recorder = &reader->recorder;
    for (uint32_t index = 0; index < step.count; index++)
        step.tokens[index] = step.tokens[index] ? record_token(reader, step.tokens[index]) : NULL;
    *VEC_PUSH(reader->arena, &recorder->steps) = step;
    recorder->current.step_count++;
    if (is_last && recorder->is_on)
        remember_recording(reader, recorder->current);
}

static inline void play_step(struct reader *reader, const struct step *step)
{
    void (*const action)(void) = step->action;
    struct token *const *tokens = step->tokens;
    if (step->count == 3)
        ((action_of_3 *)action)(reader, tokens[0], tokens[1], tokens[2]);
    else if (step->count == 1)
        ((action_of_1 *)action)(reader, tokens[0]);
    else if (step->count == 2)
        ((action_of_2 *)action)(reader, tokens[0], tokens[1]);
    else if (step->count == 4)
        ((action_of_4 *)action)(reader, tokens[0], tokens[1], tokens[2], tokens[3]);
    else
        ((action_of_0 *)action)(reader);
}

void play_recording(struct reader *reader, struct recording recording)
{
    struct recorder *recorder = &reader->recorder;
    const location start = reader->lexer.where;
    const struct token *tokens = recorder->tokens.at + recording.first_token;
    for (uint32_t index = 0; index < recording.token_count; index++) {
        recorder->playing[index] = tokens[index];
        recorder->playing[index].where = tokens[index].where + start;
    }
    const struct step *step = &recorder->steps.at[recording.first_step], *end = step + recording.step_count;
    while (step < end)
        play_step(reader, step++);
}
