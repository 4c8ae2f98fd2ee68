#include "support/diagnostics.h"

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
