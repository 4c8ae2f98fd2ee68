// What the parts of explicit Core's parser share.
#ifndef FRONTEND_EXPLICIT_SYNTAX_PARSER_H
#define FRONTEND_EXPLICIT_SYNTAX_PARSER_H

#include "frontend/explicit/syntax/scanner.h"
#include "frontend/explicit/syntax/tree.h"
#include <setjmp.h>

typedef struct {
  Lexer lexer;
  Lexeme next;
  Span last; // Of the token before `next`.
} Cursor;

typedef struct {
  Arena *arena, *lasting;
  Diagnostics *diagnostics;
  CoreFile *file;
  Cursor cursor;
  uint32_t margin; // A line that starts at this column or before it continues no application.
  size_t parentheses, depth;
  jmp_buf recover; // A syntax error abandons the top-level item.
} CoreParser;

// cursor.c

// Reports an error, and goes on at the next top-level item.
_Noreturn void abandon_item(CoreParser *parser, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The same, with the message "expected WANTED, but found ...".
_Noreturn void unexpected_lexeme(CoreParser *parser, const char *wanted);

// The same, with further lines of advice.
_Noreturn void unexpected_lexeme_with(CoreParser *parser, const char *wanted, const char *advice);

// Moves on, and returns the token that was passed.
Lexeme take_lexeme(CoreParser *parser);

// Returns the token that comes so many places after the next.
Lexeme peek_lexeme(const CoreParser *parser, size_t distance);

// Each tells whether the next token is this mark, or this unreserved name.
bool at_mark(const CoreParser *parser, const char *mark);
bool at_spelt(const CoreParser *parser, const char *word);

// Tells whether the next token opens the pragma with this word.
bool at_pragma(const CoreParser *parser, const char *word);

// As at_mark and at_spelt, passing the token if so.
bool accept_mark(CoreParser *parser, const char *mark);
bool accept_spelt(CoreParser *parser, const char *word);

// Passes a mark, which must be next.
void expect_mark(CoreParser *parser, const char *mark);

// Tells whether the next token is past the margin, so that it may continue what came before.
bool continues(const CoreParser *parser);

// Returns the span from `start` to the last token that was passed.
Span span_up_to_here(const CoreParser *parser, Span start);

// Passes one token; or, from an opening bracket, everything up to its partner.
void skip_balanced(CoreParser *parser);

// Tells whether the text of the next token, and of what follows it, starts so.
bool at_text(const CoreParser *parser, const char *prefix);

// Goes on from the start of a line.
void resume_at(CoreParser *parser, const char *place);

// Passes the rest of this line and the indented lines after it, whatever they hold.
void skip_lines(CoreParser *parser);

// Count the depth of the parser's recursion, and refuse too much.
void enter_nested(CoreParser *parser, bool in_parentheses);
void leave_nested(CoreParser *parser, bool in_parentheses);

// Tells whether a name comes next, which may be an operator in parentheses.
bool at_name(const CoreParser *parser);

// Passes such a name.
Spelling parse_spelling(CoreParser *parser, const char *wanted);

// Returns the name of the boxed tuple that has just been passed, and refuses one that is too large.
Spelling tuple_spelling(CoreParser *parser, size_t size, Span start);

// types.c

// Each parses a type, or the kind of type that can be an argument.
WrittenType *parse_written_type(CoreParser *parser);
WrittenType *parse_argument_type(CoreParser *parser);

// Tells whether the latter comes next.
bool at_argument_type(const CoreParser *parser);

// Parses a type constructor or a variable, and its arguments.
WrittenType *parse_applied_type(CoreParser *parser);

// Makes a type that has no name or arguments yet.
WrittenType *written_type_new(CoreParser *parser, int kind, Span span);

// forms.c

// Parses an expression.
Form *parse_form(CoreParser *parser);

// Parses variables to be bound, for as long as there are any. Type variables are dropped.
WrittenBinders parse_written_binders(CoreParser *parser);

// equations.c

// Parses a pragma about a name, a signature or an equation, and adds it to the group.
void parse_equation_item(CoreParser *parser, Equations *group);

// Reports each name of the group that has a signature or a pragma but no equation.
void check_equations(CoreParser *parser, const Equations *group);

// Parses "[n]", "[~n]" or nothing.
Activation parse_phase(CoreParser *parser);

#endif
