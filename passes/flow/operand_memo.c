#include "passes/flow/operand_memo.h"

#include "base/number_map.h"

enum { MOST_ENTRIES = 1 << 12, MOST_KEPT = 5 };

/* All of an instruction that its operands depend on. */
struct key {
    uint32_t words[MAX_INSTRUCTION_WORDS], forms, rest;
};

struct entry {
    struct key key;
    uint32_t round; /* in which `shared` was made */
    const struct operand *shared;
    uint8_t count;
    bool writes_exec;
    struct operand kept[MOST_KEPT]; /* a longer list lasts only for its round */
};

struct operand_memo {
    const struct target *target;
    struct entry *entries;
    uint32_t size, round;
};

struct operand_memo *operand_memo_new(const struct program *program, struct arena *arena)
{
    const uint32_t wanted = memo_size(program->item_count),
                   size = wanted < MOST_ENTRIES ? wanted : MOST_ENTRIES;
    const struct operand_memo memo = {&program->target, ARENA_ARRAY(arena, struct entry, size), size, 0};
    return arena_copy(arena, &memo, sizeof memo);
}

void operand_memo_restart(struct operand_memo *memo)
{
    memo->round++;
}

static void decode(const struct operand_memo *memo, const struct instruction *code, struct entry *entry,
                   struct arena *arena)
{
    struct operand operands[MAX_OPERANDS];
    entry->count = (uint8_t)isa_operands(memo->target, code, operands);
    entry->shared = arena_copy(arena, operands, entry->count * sizeof *operands);
    memcpy(entry->kept, operands, sizeof entry->kept);
    entry->writes_exec = false;
    for (const struct operand *operand = operands; operand < operands + entry->count; operand++)
        entry->writes_exec |=
            operand->writes && (covers(operand, REG_EXEC_LO) || covers(operand, REG_EXEC_HI));
}

void recall_operands(struct operand_memo *memo, struct node *node, struct arena *arena)
{
    const struct instruction *code = node->code;
    struct key key = {.forms = (uint32_t)code->partner << 16 | code->form,
                      .rest = (uint32_t)code->pending << 24 | (uint32_t)code->address_dwords << 16 |
                              (uint32_t)code->wave_size << 8 | code->size};
    memcpy(key.words, code->words, sizeof key.words);
    const uint32_t hash =
        hash_number((uint64_t)hash_number(key.words[1] + key.words[2]) << 32 | key.words[0]);
    struct entry *entry = &memo->entries[hash & (memo->size - 1)];
    if (memcmp(&entry->key, &key, sizeof key) != 0 ||
        (entry->round != memo->round && entry->count > MOST_KEPT))
        decode(memo, code, entry, arena);
    else if (entry->round != memo->round)
        entry->shared = arena_copy(arena, entry->kept, entry->count * sizeof *entry->kept);
    entry->key = key;
    entry->round = memo->round;
    node->operands = entry->shared;
    node->operand_count = entry->count;
    node->writes_exec = entry->writes_exec;
}
