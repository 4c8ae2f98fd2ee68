#include "support/diagnostics.h"

#include "support/map.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

// How much of a long line is shown on each side of the place that is pointed at, in bytes.
enum { CONTEXT_BYTES = 120 };

typedef struct {
  const char *label, *colour;
} Severity;

static const Severity ERROR = {"error", "\033[1;31m"};
static const Severity WARNING = {"warning", "\033[1;35m"};
static const Severity NOTE = {"note", "\033[1;36m"};
static const char BOLD[] = "\033[1m", GREEN[] = "\033[1;32m", PLAIN[] = "\033[0m";

// An error or a warning, with its notes.
typedef struct {
  size_t file, arrival; // Files are numbered as they are first mentioned.
  uint32_t offset;
  Text text;
} HeldMessage;

struct HeldMessages {
  Arena arena;
  unsigned depth;
  Map first_mentions; // From a SourceFile to the `arrival` of its first message.
  VECTOR(HeldMessage) messages;
};

static const char *stage = "start-up";

Diagnostics diagnostics_for_stderr(void) {
  const char *no_colour = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  bool colour = isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
                !(terminal && strcmp(terminal, "dumb") == 0);
  return (Diagnostics){.stream = stderr, .colour = colour};
}

static const char *style(const Diagnostics *diagnostics, const char *escape) {
  return diagnostics->colour ? escape : "";
}

// Returns the part of the span's first line that is worth showing.
static Span excerpt_of(Span span) {
  const SourceFile *file = span.file;
  Span excerpt = {file, file->line_starts[span_line_index(span)], span.start};
  if (span.start - excerpt.start > CONTEXT_BYTES)
    excerpt.start = span.start - CONTEXT_BYTES;
  while (excerpt.start < span.start && is_utf8_continuation(file->text[excerpt.start]))
    excerpt.start++;
  for (; excerpt.end < file->length; excerpt.end++) {
    char byte = file->text[excerpt.end];
    bool too_far = excerpt.end - span.start > CONTEXT_BYTES && !is_utf8_continuation(byte);
    if (byte == '\n' || too_far)
      break;
  }
  return excerpt;
}

static void append_excerpt(Text *out, const Diagnostics *diagnostics, Span span) {
  Span excerpt = excerpt_of(span);
  Text underline = {.arena = out->arena};
  text_format(out, "%5u | ", span_position(span).line);
  uint32_t column = 1;
  for (uint32_t at = excerpt.start; at < excerpt.end; at++) {
    char byte = span.file->text[at];
    uint32_t width = column_after(column, byte) - column;
    column += width;
    if ((unsigned char)byte >= ' ' && byte != '\x7F')
      text_append_bytes(out, &byte, 1);
    else if (byte != '\r')
      text_format(out, "%*s", (int)width, "");
    for (uint32_t i = 0; i < width && (at <= span.start || at < span.end); i++)
      text_append(&underline, at < span.start ? " " : at == span.start && i == 0 ? "^" : "~");
  }
  if (span.start >= excerpt.end)
    text_append(&underline, "^");
  text_format(out, "\n      | %s%s%s\n", style(diagnostics, GREEN), text_string(&underline),
              style(diagnostics, PLAIN));
}

static void hold_message(HeldMessages *held, Span span, bool is_note, const char *text) {
  size_t arrival = held->messages.count;
  if (!is_note || arrival == 0) {
    if (span.file && !map_has(&held->first_mentions, span.file))
      map_put(&held->arena, &held->first_mentions, span.file,
              COPY_ARRAY(&held->arena, size_t, &arrival, 1));
    size_t file = span.file ? *(size_t *)map_get(&held->first_mentions, span.file) : arrival;
    VECTOR_PUSH(&held->arena, &held->messages,
                (HeldMessage){file, arrival, span.start, {.arena = &held->arena}});
  }
  text_append(&held->messages.items[held->messages.count - 1].text, text);
}

void hold_diagnostics(Diagnostics *diagnostics) {
  if (!diagnostics->held) {
    Arena arena = {0};
    diagnostics->held = NEW(&arena, HeldMessages);
    diagnostics->held->arena = arena;
  }
  diagnostics->held->depth++;
}

static int compare_messages(const void *left, const void *right) {
  const HeldMessage *a = left, *b = right;
  if (a->file != b->file)
    return a->file < b->file ? -1 : 1;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void release_diagnostics(Diagnostics *diagnostics) {
  HeldMessages *held = diagnostics->held;
  if (--held->depth > 0)
    return;
  VECTOR_SORT(held->messages, compare_messages);
  for (size_t i = 0; i < held->messages.count; i++)
    fputs(text_string(&held->messages.items[i].text), diagnostics->stream);
  diagnostics->held = NULL;
  Arena arena = held->arena;
  arena_release(&arena);
}

__attribute__((format(printf, 4, 0))) static void report(const Diagnostics *diagnostics,
                                                         Severity severity, Span span,
                                                         const char *format, va_list arguments) {
  if (!diagnostics->stream || diagnostics->last_was_dropped)
    return;
  if (span.file && span.start > span.file->length)
    span.start = span.file->length;
  Arena arena = {0};
  Text message = {.arena = &arena}, out = {.arena = &arena};
  text_vformat(&message, format, arguments);
  const char *rest = text_string(&message);
  size_t length = strcspn(rest, "\n");
  text_format(&out, "%s%s: %s%s: %s%s%.*s%s\n", style(diagnostics, BOLD),
              span.file ? span_describe(&arena, span) : "corec",
              style(diagnostics, severity.colour), severity.label, style(diagnostics, PLAIN),
              style(diagnostics, BOLD), (int)length, rest, style(diagnostics, PLAIN));
  if (span.file && span.end > 0) // The empty span at the start stands for the whole file.
    append_excerpt(&out, diagnostics, span);
  while (rest[length] && rest[length + 1]) {
    rest += length + 1;
    length = strcspn(rest, "\n");
    text_format(&out, "      %.*s\n", (int)length, rest);
  }
  if (diagnostics->held)
    hold_message(diagnostics->held, span, severity.label == NOTE.label, text_string(&out));
  else
    fputs(text_string(&out), diagnostics->stream);
  arena_release(&arena);
}

void report_error(Diagnostics *diagnostics, Span span, const char *format, ...) {
  diagnostics->error_count++;
  diagnostics->last_was_dropped = false;
  va_list arguments;
  va_start(arguments, format);
  report(diagnostics, ERROR, span, format, arguments);
  va_end(arguments);
}

void report_warning(Diagnostics *diagnostics, Span span, const char *format, ...) {
  diagnostics->last_was_dropped = diagnostics->no_warnings;
  diagnostics->warning_count += !diagnostics->no_warnings;
  va_list arguments;
  va_start(arguments, format);
  report(diagnostics, WARNING, span, format, arguments);
  va_end(arguments);
}

void report_note(Diagnostics *diagnostics, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(diagnostics, NOTE, span, format, arguments);
  va_end(arguments);
}

void set_current_stage(const char *name) {
  stage = name;
}

const char *current_stage(void) {
  return stage;
}

void internal_error(const char *format, ...) {
  fprintf(stderr, "corec: internal error in %s: ", stage);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputs("\nThis is a fault in corec, not in your program.\n", stderr);
  exit(EX_SOFTWARE);
}
