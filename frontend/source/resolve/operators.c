// Fixity resolution (the Report, section 10.6), by precedence climbing.
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/syntax/parse.h"

typedef struct {
  Name name;
  Fixity fixity;
} Neighbour;

typedef struct {
  Resolver *resolver;
  OperatorChain chain;
  size_t next;  // The first step whose operator has not been taken.
  bool excused; // An error has been reported, so the fixities may mean nothing.
} Climber;

static const Neighbour CHAIN_START = {"", {ASSOCIATES_NOT, -1}};
static const Neighbour NEGATION = {"-", {ASSOCIATES_LEFT, 6}};

static const char *describe(Arena *arena, Neighbour neighbour) {
  static const char *const WORDS[] = {"infixl", "infixr", "infix"};
  return arena_format(arena, "'%s' (%s %d)", neighbour.name, WORDS[neighbour.fixity.associativity],
                      neighbour.fixity.precedence);
}

static Neighbour neighbour_of(const Reference *function) {
  return (Neighbour){function->name, function->entity ? function->entity->fixity
                                                      : (Fixity){ASSOCIATES_LEFT, MAX_PRECEDENCE}};
}

static bool is_first_error(Climber *climber) {
  bool first = !climber->excused;
  climber->excused = true;
  return first;
}

static Term *climb(Climber *climber, Neighbour left);

static Term *take_operand(Climber *climber, Neighbour left) {
  Resolver *resolver = climber->resolver;
  OperatorStep *step = &climber->chain.items[climber->next - 1];
  Span minus = step->minus;
  if (!minus.file)
    return step->operand;
  if (left.fixity.precedence >= NEGATION.fixity.precedence && is_first_error(climber))
    report_error(resolver->diagnostics, span_join(minus, step->operand->span),
                 "a negation after %s needs parentheses", describe(resolver->scratch, left));
  step->minus = (Span){0};
  Term *inner = climb(climber, NEGATION);
  return parsed_term_new(resolver->arena, PARSED_NEGATION, span_join(minus, inner->span), inner);
}

// Tells whether the operand between two operators belongs to the right one.
static bool binds_tighter(Climber *climber, Neighbour left, const Reference *function) {
  Resolver *resolver = climber->resolver;
  Neighbour right = neighbour_of(function);
  if (left.fixity.precedence != right.fixity.precedence)
    return right.fixity.precedence > left.fixity.precedence;
  Associativity side = right.fixity.associativity;
  if ((side != left.fixity.associativity || side == ASSOCIATES_NOT) && is_first_error(climber))
    report_error(resolver->diagnostics, function->span,
                 "%s and %s cannot be mixed without parentheses", describe(resolver->scratch, left),
                 describe(resolver->scratch, right));
  return side == ASSOCIATES_RIGHT;
}

// Reads an operand, and all the operators after it that bind tighter than `left`.
static Term *climb(Climber *climber, Neighbour left) {
  Arena *arena = climber->resolver->arena;
  Term *term = take_operand(climber, left);
  while (climber->next < climber->chain.count) {
    const Reference *function = &climber->chain.items[climber->next].function;
    if (!binds_tighter(climber, left, function))
      break;
    climber->next++;
    Term *args[] = {term, climb(climber, neighbour_of(function))};
    term = term_apply(arena, span_join(args[0]->span, args[1]->span), term_name(arena, *function),
                      args, LENGTH(args));
  }
  return term;
}

// A section is right if its operator ends up at the root, with the hole as its own operand.
static void finish_section(Climber *climber, Term *root, const Term *hole,
                           const Reference *function) {
  Resolver *resolver = climber->resolver;
  Term **args = root->kind == TERM_APPLY ? root->apply.args.items : NULL;
  if (args && args[1] == hole) {
    root->apply.args.count = 1;
  } else if (args && args[0] == hole) {
    Term *name = root->apply.function;
    root->kind = TERM_RIGHT_SECTION;
    root->section.function = name;
    root->section.operand = args[1];
  } else if (is_first_error(climber)) {
    report_error(resolver->diagnostics, function->span,
                 "the operand of this section needs parentheses, as %s binds tighter than an "
                 "operator in it",
                 describe(resolver->scratch, neighbour_of(function)));
  }
}

void associate_operators(Resolver *resolver, Term *term) {
  Climber climber = {resolver, term->parsed->chain, 1, false};
  OperatorStep *steps = climber.chain.items;
  size_t last = climber.chain.count - 1;
  for (size_t i = 1; i <= last; i++) {
    Reference *function = &steps[i].function;
    if (!resolve_reference(resolver, VALUES, function)) {
      function->entity = generated_variable(resolver->arena, function->span, function->name);
      climber.excused = true;
    }
  }
  OperatorStep *open = !steps[0].operand ? steps : !steps[last].operand ? steps + last : NULL;
  const Reference *section = open ? &steps[open == steps ? 1 : last].function : NULL;
  if (open)
    open->operand = term_failure(resolver->arena, section->span, "the open side of a section");
  Term *root = climb(&climber, CHAIN_START);
  if (open)
    finish_section(&climber, root, open->operand, section);
  Span span = term->span;
  *term = *root;
  term->span = span;
}

// As `climb` does, where `next` is the index of an operator among the parts.
static TypeExpr *climb_type(Climber *climber, TypeExprVector parts, Neighbour left) {
  TypeExpr *type = parts.items[climber->next - 1];
  while (climber->next < parts.count &&
         binds_tighter(climber, left, &parts.items[climber->next]->name)) {
    TypeExpr *function = parts.items[climber->next];
    climber->next += 2;
    TypeExpr *args[] = {type, climb_type(climber, parts, neighbour_of(&function->name))};
    type = type_expr_apply(climber->resolver->arena, span_join(args[0]->span, args[1]->span),
                           function, args, LENGTH(args));
  }
  return type;
}

void associate_type_operators(Resolver *resolver, TypeExpr *type) {
  *type = *climb_type(&(Climber){.resolver = resolver, .next = 1}, type->components, CHAIN_START);
}
