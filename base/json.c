#include "base/json.h"

#include "base/utf8.h"

static void add_quoted(struct buffer *out, const char *text, size_t size)
{
    buffer_add_char(out, '"');
    for (size_t at = 0; at < size;) {
        uint8_t byte = (uint8_t)text[at];
        size_t length = utf8_read(text + at, size - at).length;
        if (!length)
            buffer_add_string(out, "\\ufffd");
        else if (byte < ' ' || byte == 0x7f)
            buffer_printf(out, "\\u%04x", byte);
        else if (byte == '"' || byte == '\\')
            buffer_printf(out, "\\%c", byte);
        else
            buffer_add(out, text + at, length);
        at += length ? length : 1;
    }
    buffer_add_char(out, '"');
}

static void new_line(struct json *json)
{
    buffer_add_char(json->out, '\n');
    for (unsigned level = 0; level < json->depth; level++)
        buffer_add_string(json->out, "  ");
}

static void begin_value(struct json *json, const char *key)
{
    if (json->follows_value)
        buffer_add_char(json->out, ',');
    if (json->depth)
        new_line(json);
    if (key) {
        add_quoted(json->out, key, strlen(key));
        buffer_add_string(json->out, ": ");
    }
    json->follows_value = true;
}

static void open_bracket(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    buffer_add_char(json->out, bracket);
    json->depth++;
    json->follows_value = false;
}

static void close_bracket(struct json *json, char bracket)
{
    json->depth--;
    if (json->follows_value)
        new_line(json);
    buffer_add_char(json->out, bracket);
    json->follows_value = true;
    if (!json->depth)
        new_line(json);
}

void json_begin_object(struct json *json, const char *key)
{
    open_bracket(json, key, '{');
}

void json_end_object(struct json *json)
{
    close_bracket(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    open_bracket(json, key, '[');
}

void json_end_array(struct json *json)
{
    close_bracket(json, ']');
}

void json_text(struct json *json, const char *key, const char *text, size_t length)
{
    begin_value(json, key);
    add_quoted(json->out, text, length);
}

void json_string(struct json *json, const char *key, const char *text)
{
    if (text)
        json_text(json, key, text, strlen(text));
    else
        json_null(json, key);
}

void json_integer(struct json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    buffer_add_decimal(json->out, value);
}

void json_boolean(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    buffer_add_string(json->out, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
    begin_value(json, key);
    buffer_add_string(json->out, "null");
}
