// Desugars numbers and lists.
#include "frontend/source/desugar/desugar.h"

#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
  LARGEST_EXPONENT = 10000, // Of a literal that has to be held as an exact fraction.
  LIST_CHUNK = 32,          // How many cells of a list literal are built at once.
};

static bool is_negation(Desugarer *desugarer, const Node *node) {
  if (node->kind != NODE_APPLY || node->apply.args.count != 1)
    return false;
  const Node *function = node->apply.function;
  return function->kind == NODE_SYMBOL && function->symbol->kind == SYMBOL_SELECTOR &&
         function->symbol->entity == find_known(desugarer->checker, KNOWN_NEGATE);
}

bool as_boxed_number(Desugarer *desugarer, const Node *node, Boxed *boxed) {
  Checker *checker = desugarer->checker;
  bool negated = is_negation(desugarer, node);
  node = negated ? node->apply.args.items[0] : node;
  if (node->kind != NODE_NUMBER)
    return false;
  const Literal *literal = node->literal;
  uint64_t bits = negated ? 0 - (uint64_t)literal->integer : (uint64_t)literal->integer;
  bool is_float = is_known_type(checker, node->type, KNOWN_FLOAT);
  if (is_known_type(checker, node->type, KNOWN_INT) ||
      (is_known_type(checker, node->type, KNOWN_INTEGER) && literal->fits)) {
    boxed->field = atom_int((int64_t)bits);
  } else if (is_known_type(checker, node->type, KNOWN_WORD)) {
    boxed->field = atom_word(bits);
  } else if (is_float || is_known_type(checker, node->type, KNOWN_DOUBLE)) {
    boxed->field =
        real_atom(desugarer->arena, literal, is_float ? PRIMITIVE_FLOAT : PRIMITIVE_DOUBLE);
    boxed->field.real = negated ? -boxed->field.real : boxed->field.real;
  } else {
    return false;
  }
  boxed->constructor = ty_head(desugarer->arena, node->type)->constructors.items[0];
  return true;
}

static Node *integer_node(Desugarer *desugarer, const char *digits, Span span) {
  Literal *literal = NEW(desugarer->arena, Literal);
  errno = 0;
  *literal = (Literal){LITERAL_INTEGER, digits, .integer = strtoll(digits, NULL, 10)};
  literal->fits = errno == 0;
  Node *node =
      node_new(desugarer->arena, NODE_NUMBER, span, known_type(desugarer->checker, KNOWN_INTEGER));
  node->literal = literal;
  return node;
}

static void divide_exactly(char *digits, int divisor) {
  for (int carry = 0; *digits; digits++) {
    carry = carry * 10 + (*digits - '0');
    *digits = (char)('0' + carry / divisor);
    carry %= divisor;
  }
}

static char *times_power_of_ten(Arena *arena, const char *digits, int64_t exponent) {
  size_t length = strlen(digits), zeros = exponent > 0 ? (size_t)exponent : 0;
  char *product = arena_allocate(arena, length + zeros + 1);
  for (size_t i = 0; i < length + zeros; i++)
    product[i] = (char)(i < length ? digits[i] : '0');
  return product;
}

static const char *without_leading_zeros(const char *digits) {
  while (digits[0] == '0' && digits[1])
    digits++;
  return digits;
}

// The last digit tells, for a divisor of ten.
static bool is_multiple(const char *digits, int divisor) {
  return (digits[strlen(digits) - 1] - '0') % divisor == 0;
}

// Returns the literal as a Rational in lowest terms.
static Node *fraction_node(Desugarer *desugarer, const Node *number) {
  Arena *arena = desugarer->arena;
  int64_t exponent = number->literal->exponent;
  if (exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT) {
    type_error(
        desugarer->checker, number->span,
        "an exponent beyond %d is allowed only where the type is known to be Double or Float",
        LARGEST_EXPONENT);
    exponent = 0;
  }
  char *numerator = times_power_of_ten(arena, number->literal->digits, exponent);
  char *denominator = times_power_of_ten(arena, "1", -exponent);
  static const int PRIMES_OF_TEN[] = {2, 5};
  for (size_t i = 0; i < LENGTH(PRIMES_OF_TEN); i++)
    while (is_multiple(numerator, PRIMES_OF_TEN[i]) && is_multiple(denominator, PRIMES_OF_TEN[i])) {
      divide_exactly(numerator, PRIMES_OF_TEN[i]);
      divide_exactly(denominator, PRIMES_OF_TEN[i]);
    }
  Node *parts[] = {integer_node(desugarer, without_leading_zeros(numerator), number->span),
                   integer_node(desugarer, without_leading_zeros(denominator), number->span)};
  Symbol *ratio = known_symbol(desugarer->checker, KNOWN_RATIO);
  return node_apply(arena, node_symbol(arena, ratio, number->span), parts, 2,
                    ty_constructor(arena, ratio->owner, &parts[0]->type, 1));
}

Expr *desugar_number(Desugarer *desugarer, Block *block, const Node *node) {
  Arena *arena = desugarer->arena;
  Checker *checker = desugarer->checker;
  Boxed boxed;
  if (as_boxed_number(desugarer, node, &boxed))
    return expr_construct(arena, core_constructor(desugarer, boxed.constructor), &boxed.field);
  const char *digits = node->literal->digits;
  Node *function, *operand;
  if (is_known_type(checker, node->type, KNOWN_INTEGER)) {
    function = node_symbol(arena, known_symbol(checker, KNOWN_BIG_INTEGER), node->span);
    operand = node_atom(arena, atom_string(arena, digits, strlen(digits)), node->span,
                        checker->primitives[PRIMITIVE_ADDR]);
  } else if (node->literal->kind == LITERAL_INTEGER) {
    function = method_node(checker, KNOWN_FROM_INTEGER, node->evidence, node->span);
    operand = integer_node(desugarer, digits, node->span);
  } else {
    function = method_node(checker, KNOWN_FROM_RATIONAL, node->evidence, node->span);
    operand = fraction_node(desugarer, node);
  }
  return desugar_into(desugarer, block, node_apply(arena, function, &operand, 1, node->type), NULL);
}

bool is_short_list(const Node *list) {
  return list->items.count <= LIST_CHUNK;
}

static bool is_constant(Desugarer *desugarer, const Node *node);

static bool are_constant(Desugarer *desugarer, NodeVector nodes) {
  for (size_t i = 0; i < nodes.count; i++)
    if (!is_constant(desugarer, nodes.items[i]))
      return false;
  return true;
}

// Tells whether the node is made of literals and constructors alone.
static bool is_constant(Desugarer *desugarer, const Node *node) {
  Boxed boxed;
  if (node->kind == NODE_ATOM || as_boxed_number(desugarer, node, &boxed))
    return true;
  if (node->kind == NODE_LIST)
    return are_constant(desugarer, node->items);
  const Node *head = node->kind == NODE_APPLY ? node->apply.function : node;
  if (head->kind != NODE_SYMBOL ||
      (head->symbol->kind != SYMBOL_CONSTRUCTOR &&
       head->symbol->entity != find_known(desugarer->checker, KNOWN_UNPACK_STRING)))
    return false;
  return head == node || are_constant(desugarer, node->apply.args);
}

// Returns the cells of the items from `first` up to `end`, in front of `tail`.
static Expr *build_cells(Desugarer *desugarer, Block *block, const Node *list, size_t first,
                         size_t end, Atom tail) {
  Checker *checker = desugarer->checker;
  Constructor *cons = core_constructor(desugarer, symbol_of(checker, checker->modules->cons));
  AtomVector items = {0};
  for (size_t i = first; i < end; i++)
    desugar_operand(desugarer, block, list->items.items[i], &items);
  Expr *cells = expr_atom(desugarer->arena, tail);
  for (size_t i = items.count; i-- > 0;) {
    Atom rest =
        block_let(desugarer, block, intern("cell"), core_type(desugarer, list->type), cells);
    cells =
        expr_at(list->span, expr_construct(desugarer->arena, cons, (Atom[]){items.items[i], rest}));
  }
  return cells;
}

// A long list of constants becomes static data. Any other long list becomes a row of thunks that
// each build a few cells, so that no function is huge and none is nested in another.
Expr *desugar_list(Desugarer *desugarer, Block *block, const Node *node) {
  Checker *checker = desugarer->checker;
  size_t end = node->items.count;
  const Type *type = core_type(desugarer, node->type);
  Atom tail =
      atom_constructor(core_constructor(desugarer, symbol_of(checker, checker->modules->nil)));
  if (!is_short_list(node) && is_constant(desugarer, node)) {
    Block statics = {.top_level = true};
    Expr *cells = build_cells(desugarer, &statics, node, 0, end, tail);
    return expr_atom(desugarer->arena, block_let(desugarer, &statics, intern("cell"), type, cells));
  }
  for (; end > LIST_CHUNK; end -= LIST_CHUNK) {
    Block chunk = {0};
    Expr *cells = build_cells(desugarer, &chunk, node, end - LIST_CHUNK, end, tail);
    tail = block_let(desugarer, block, intern("chunk"), type, block_finish(&chunk, cells));
  }
  return build_cells(desugarer, block, node, 0, end, tail);
}
