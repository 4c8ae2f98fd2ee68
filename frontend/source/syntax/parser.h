// What the parts of the parser share. It descends recursively, with one token of lookahead.
//
// Patterns are read as terms, since nothing tells them apart until `=` or `<-` comes.
#ifndef FRONTEND_SOURCE_SYNTAX_PARSER_H
#define FRONTEND_SOURCE_SYNTAX_PARSER_H

#include "frontend/source/build.h"
#include "frontend/source/syntax/lexer.h"
#include "frontend/source/syntax/parse.h"
#include <setjmp.h>

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Module *module;
  Lexer lexer;
  Token token, next;
  uint32_t previous_end; // Where the last token that was taken ends.
  uint32_t indent;       // The column of the innermost block; 0 between explicit braces.
  size_t depth;
  Name last_unread;          // The name of the last signature that was left unread.
  bool in_type_argument;     // Where `_` is a type.
  Definition *in_right_side; // The top-level definition that a syntax error would spoil, or null.
  jmp_buf on_error;
} Parser;

// A place in the text, from which it can be read again.
typedef struct {
  Lexer lexer;
  Token token, next;
} Bookmark;

// A sequence of items, between braces or laid out.
typedef struct {
  Span brace; // Empty if it is laid out.
  uint32_t outer_indent;
  bool has_items, is_empty;
} LayoutBlock;

// What to say of `(# a, b #)` where the extension is off.
extern const char NEEDS_UNBOXED_TUPLES[];

// Tokens and layout: parser.c.

// Returns the kind of the current token, or of what its indentation implies before it.
TokenKind peek(const Parser *parser);

// Takes the current token and returns its span.
Span advance(Parser *parser);

// Each takes the current token if it is of the kind, or is the unqualified name, and tells whether.
bool accept(Parser *parser, TokenKind kind);
bool accept_word(Parser *parser, const char *word);

// Tells whether the current token is this unqualified name or operator.
bool at_word(const Parser *parser, const char *word);

// Takes a token that must be of a kind with a fixed spelling.
Span expect(Parser *parser, TokenKind kind);

// Does the same for the bracket that matches the one at `opening`, and returns the span of both.
Span expect_closing(Parser *parser, TokenKind kind, Span opening);

// Takes the current token, which is a name.
Reference take_name(Parser *parser);

// Each goes with the other: the first notes where the parser is, and the second returns there.
Bookmark bookmark(const Parser *parser);
void return_to(Parser *parser, const Bookmark *place);

// Tells whether an extension is on.
bool has_extension(const Parser *parser, Extension extension);

// Returns the span from `start` to the end of the last token taken.
Span span_since(const Parser *parser, Span start);

// Gives up the top-level declaration, after an error has been reported.
_Noreturn void abandon(Parser *parser);

// Each reports an error and does so.
_Noreturn void fail_at(Parser *parser, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fail_expecting(Parser *parser, const char *expected);

// Does so for a feature outside the language; `features` is a plural, and `extension` GHC's name.
_Noreturn void refuse(Parser *parser, Span span, const char *features, const char *extension);

// These two go round whatever can nest, and keep its depth within the limit.
void enter_nesting(Parser *parser);
void leave_nesting(Parser *parser);

// Opens a block. A `do` block may line up with the block around it.
LayoutBlock open_block(Parser *parser, bool may_align);

// Moves to the block's next item, or closes it and returns false.
bool next_item(Parser *parser, LayoutBlock *block);

// Takes a "{", inside which indentation means nothing, as in a record.
LayoutBlock open_braces(Parser *parser);
void close_braces(Parser *parser, const LayoutBlock *block);

// Takes a semicolon that stands before `then` or `else`.
void skip_semicolon_before(Parser *parser, TokenKind kind);

// Names: parser.c.

// Each reads a name or a parenthesised operator.
Reference parse_variable(Parser *parser);
Reference parse_any_name(Parser *parser);

// Tells whether an operator or a backtick is next, and reads the operator.
bool at_operator(const Parser *parser);
Reference parse_operator(Parser *parser);

// Makes the entity that a name in a declaration introduces.
Entity *declare_name(Parser *parser, EntityKind kind, Reference name);

// Returns a reference to the tuple of a size, which must be within the limit.
Reference tuple_reference(Parser *parser, Span span, size_t size);

// Does the same for an unboxed sum's type or constructor, as sum_name does.
Reference sum_reference(Parser *parser, Span span, size_t size, size_t index);

// Types: parse_type.c.
TypeExpr *parse_type(Parser *parser);
TypeExpr *parse_type_atom(Parser *parser);
bool at_type_atom(const Parser *parser);

// Reads a type that has no arrow or quantifier outside brackets.
TypeExpr *parse_operator_type(Parser *parser);

// Reads `forall variables.` if that is next, and tells whether.
bool parse_quantifier(Parser *parser, EntityVector *variables);

// Reads `context =>` if that is next, and tells whether.
bool parse_context(Parser *parser, TypeExprVector *context);

// Makes the type variable that `a` or `(a :: kind)` binds, or returns null if it is neither.
Entity *declare_type_variable(Parser *parser, const TypeExpr *binder);

// Terms: parse_term.c.
Term *parse_term(Parser *parser);
Term *parse_operator_term(Parser *parser);
StatementVector parse_qualifiers(Parser *parser);

// Wraps a term that resolution is to turn into a pattern.
Pat *as_pattern(Parser *parser, Term *term);

// Definitions: parse_binding.c.

// Reads a block of definitions and annotations.
Bindings *parse_bindings(Parser *parser);

// Reads one of them. `open` is the function that a further equation would belong to, or null.
void parse_binding(Parser *parser, ParsedBindings *bindings, Definition **open);

// Each reads guards and bodies, each body after a `separator`; the second also a `where`.
void parse_guarded_bodies(Parser *parser, Clause *clause, TokenKind separator);
Clause parse_right_side(Parser *parser, Span start, PatVector params, TokenKind separator);

// Reads an equation whose left side applies the pattern synonym `name`.
Clause parse_builder_equation(Parser *parser, Name name);

// Reads `[1]`, `[~1]` or nothing.
Activation parse_activation(Parser *parser);

// Top-level declarations: parse_declaration.c.

// Reads a declaration that can stand only at the top level, if one is next, and tells whether.
bool parse_top_declaration(Parser *parser);

// Reads `stock`, `newtype`, `anyclass` or nothing.
Strategy parse_strategy(Parser *parser);

// Gives an instance the class and the types of a head like `C a b`.
void set_instance_head(Parser *parser, InstanceDecl *instance, const TypeExpr *head);

// Data types: parse_data.c.
void parse_data(Parser *parser);
void parse_type_synonym(Parser *parser);

// Reads a head like `T a b`, makes its entity and its parameters, and adds it to the module.
Entity *parse_type_head(Parser *parser, EntityKind kind, EntityVector *params);

// Makes a constructor's entity, and adds the constructor to its type.
void add_constructor(Parser *parser, DataDecl *data, ConstructorDecl *constructor, Reference name);

// Text that is left for later: unread.c.

// Tells whether the rest of the declaration may be left unread.
bool may_skip(const Parser *parser);

// Moves to the next top-level declaration without reading this one, and returns what it passed.
Span skip_declaration(Parser *parser);

// Pattern synonyms: parse_synonym.c.
void parse_pattern_synonym(Parser *parser);

#endif
