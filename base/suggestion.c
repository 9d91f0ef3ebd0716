#include "base/suggestion.h"

#include <ctype.h>

enum { LONGEST_WORD = 64, LETTERS_PER_EDIT = 3, MOST_EDITS = 3 };

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

static bool same_letter(char one, char other)
{
    return tolower((unsigned char)one) == tolower((unsigned char)other);
}

/* An edit inserts, deletes or replaces a letter, or swaps two neighbours. */
static size_t count_edits(const char *from, size_t from_length, const char *to, size_t to_length)
{
    unsigned char edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t row = 0; row <= from_length; row++) {
        for (size_t column = 0; column <= to_length; column++) {
            size_t best = row + column;
            if (row && column)
                best = least(least(edits[row - 1][column], edits[row][column - 1]) + 1,
                             edits[row - 1][column - 1] + !same_letter(from[row - 1], to[column - 1]));
            if (row > 1 && column > 1 && same_letter(from[row - 1], to[column - 2]) &&
                same_letter(from[row - 2], to[column - 1]))
                best = least(best, edits[row - 2][column - 2] + 1);
            edits[row][column] = (unsigned char)best;
        }
    }
    return edits[from_length][to_length];
}

struct suggestion suggestion_start(const char *typed, size_t length)
{
    return (struct suggestion){typed, length, least(length / LETTERS_PER_EDIT, MOST_EDITS) + 1};
}

bool suggestion_consider(struct suggestion *suggestion, const char *candidate, size_t length)
{
    size_t shorter = least(length, suggestion->length), longer = length + suggestion->length - shorter;
    if (longer > LONGEST_WORD || longer - shorter >= suggestion->edits_to_beat)
        return false;
    size_t edits = count_edits(suggestion->typed, suggestion->length, candidate, length);
    if (edits >= suggestion->edits_to_beat)
        return false;
    suggestion->edits_to_beat = edits;
    return true;
}

const struct name *suggestion_among(struct suggestion *suggestion, const struct names *names,
                                    bool (*fits)(const struct name *name))
{
    const struct name *best = NULL;
    for (uint32_t slot = 0; slot < names->capacity; slot++) {
        const struct name *name = names->table[slot];
        if (name && fits(name) && suggestion_consider(suggestion, name->text, name->length))
            best = name;
    }
    return best;
}
