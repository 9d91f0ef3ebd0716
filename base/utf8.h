/* Reading UTF-8, whatever the locale of the program around us. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

struct character {
    uint32_t code;
    uint32_t length; /* in bytes; 0 if it is cut short, overlong, a surrogate or out of range */
};

/* The character that starts `text`, of which at least one byte is available. */
struct character utf8_read(const char *text, size_t available);
/* The columns that it takes on a terminal, or -1 if it would be invisible or a command. */
int character_width(uint32_t code);

#endif
