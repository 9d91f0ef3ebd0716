/* Between our text and Jansson's, which must be UTF-8. Where Jansson runs out of memory it gives NULL, and so
 * does all that is built on that. */
#ifndef BASE_JSON_TEXT_H
#define BASE_JSON_TEXT_H

#include <jansson.h>

#include "base/buffer.h"

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *json_from_text(const char *text, size_t length);
json_t *json_from_string(const char *text);
/* Adds to an object, or with no key to an array, and takes over the reference. */
void json_put(json_t **container, const char *key, json_t *value);
/* Takes over the reference. A NULL `value` counts as exhaustion of the buffer's arena. */
void json_write(json_t *value, size_t flags, struct buffer *out);

#endif
