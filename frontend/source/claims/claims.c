// Turns each rule into claims that Corec.Check.Search can test:
//
//   forall x. double (half x) = x   ==>   claim ["x"] [domainInt] domainInt
//                                               (\x -> double (half x)) (\x -> x)
#include "frontend/claims.h"

#include "frontend/explicit/explicit.h"
#include "frontend/file.h"
#include "frontend/source/claims/domains.h"
#include "frontend/source/claims/subject.h"
#include "frontend/source/compilation.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"
#include "support/text.h"

enum { MOST_CLAIMS_PER_RULE = 8 };

static const Span NOWHERE = {0};

// A rule, and a type for each of its type variables.
typedef struct {
  Glue *glue;
  const TypedRule *rule;
  size_t dictionary_count; // Of its parameters.
  TyVector variables;
  Ty **values;
} RuleInstance;

static Ty *instantiated(const RuleInstance *at, Ty *type) {
  return ty_substitute(at->glue->arena, type, at->variables, at->values);
}

static bool note_variable(void *context, Ty *leaf) {
  RuleInstance *at = context;
  for (size_t i = 0; i < at->variables.count; i++)
    if (at->variables.items[i] == leaf)
      return false;
  VECTOR_PUSH(at->glue->arena, &at->variables, leaf);
  return false;
}

static RuleInstance start_instance(Glue *glue, const TypedRule *rule) {
  RuleInstance at = {.glue = glue, .rule = rule};
  at.dictionary_count = rule->params.count - rule->decl->params.count;
  for (size_t i = 0; i < rule->params.count; i++) {
    Ty *type = rule->params.items[i]->type, *element = produced_element(glue->arena, type);
    ty_any(glue->arena, element ? element : type, note_variable, &at);
  }
  ty_any(glue->arena, rule->left->type, note_variable, &at);
  at.values = COPY_ARRAY(glue->arena, Ty *, at.variables.items, at.variables.count);
  return at;
}

// The types that a constrained variable may stand for: a few of the library's, and all those that
// the user has written an instance for.
static TyVector candidate_types(const Glue *glue) {
  Checker *checker = glue->checker;
  Arena *arena = glue->arena;
  Ty *number = known_type(checker, KNOWN_INT);
  TyVector types = {0};
  VECTOR_PUSH(arena, &types, number);
  VECTOR_PUSH(arena, &types, known_type(checker, KNOWN_DOUBLE));
  VECTOR_PUSH(arena, &types, string_type(checker));
  VECTOR_PUSH(arena, &types,
              ty_constructor(arena, tycon_of(checker, checker->modules->list), NULL, 0));
  for (size_t i = 0; i < checker->modules->modules.count; i++) {
    const Module *module = checker->modules->modules.items[i];
    for (size_t j = 0; j < module->instances.count && !module->in_library; j++) {
      const Instance *instance = module->instances.items[j]->typing;
      if (!instance || !instance->constraint->arg_count)
        continue;
      Ty **numbers = NEW_ARRAY(arena, Ty *, instance->variables.count);
      for (size_t k = 0; k < instance->variables.count; k++)
        numbers[k] = number;
      VECTOR_PUSH(
          arena, &types,
          ty_substitute(arena, instance->constraint->args[0], instance->variables, numbers));
    }
  }
  return types;
}

static bool is_other_leaf(void *context, Ty *leaf) {
  return leaf != context;
}

// Returns the constraints that mention this variable alone.
static TyVector constraints_on(const RuleInstance *at, Ty *variable) {
  Arena *arena = at->glue->arena;
  TyVector constraints = {0};
  for (size_t i = 0; i < at->dictionary_count; i++) {
    Ty *constraint = at->rule->params.items[i]->type;
    if (!ty_any(arena, constraint, is_other_leaf, variable))
      VECTOR_PUSH(arena, &constraints, constraint);
  }
  return constraints;
}

// A variable without constraints is as good at Int as at any type.
static TyVector choices_for(const RuleInstance *at, Ty *variable, TyVector candidates) {
  Checker *checker = at->glue->checker;
  Arena *arena = at->glue->arena;
  TyVector constraints = constraints_on(at, variable), choices = {0};
  for (size_t i = 0; i < (constraints.count ? candidates.count : 1); i++) {
    Ty *type = candidates.items[i];
    for (size_t j = 0; j < constraints.count; j++)
      want(checker, ty_substitute(arena, constraints.items[j], (TyVector){&variable, 1, 1}, &type),
           NOWHERE, NULL);
    bool is_new = solves_quietly(checker);
    for (size_t j = 0; j < choices.count; j++)
      is_new &= !ty_equal(arena, choices.items[j], type);
    if (is_new)
      VECTOR_PUSH(arena, &choices, type);
  }
  return choices;
}

// What the tests see of a rule: every value in a box, and a result that is no function.
typedef struct {
  NodeVector dictionaries, names;
  TyVector params; // The rule's own, and then those that its sides go on to take.
  Ty *result;
} Interface;

static Ty *in_box(const Glue *glue, Ty *type) {
  Ty *box = boxed_type(glue->checker, type);
  return box ? box : type;
}

static Interface interface_of(const RuleInstance *at) {
  const Glue *glue = at->glue;
  Arena *arena = glue->arena;
  Interface interface = {.result = instantiated(at, at->rule->left->type)};
  for (size_t i = 0; i < at->rule->params.count; i++) {
    const Symbol *param = at->rule->params.items[i];
    Ty *type = instantiated(at, param->type);
    if (i < at->dictionary_count) {
      VECTOR_PUSH(arena, &interface.dictionaries,
                  node_dictionary(arena, want(glue->checker, type, NOWHERE, NULL), NOWHERE));
    } else {
      VECTOR_PUSH(arena, &interface.params, type);
      VECTOR_PUSH(arena, &interface.names, glue_string(glue, param->name));
    }
  }
  size_t extra = 0;
  for (const Ty *arrow; (arrow = ty_as_function(arena, interface.result));) {
    VECTOR_PUSH(arena, &interface.params, arrow->args[0]);
    VECTOR_PUSH(arena, &interface.names,
                glue_string(glue, arena_format(arena, "further argument %zu", ++extra)));
    interface.result = arrow->args[1];
  }
  return interface;
}

// Returns one side as a function of the interface's parameters.
static Node *side_function(const RuleInstance *at, const Interface *interface, Node *side) {
  const Glue *glue = at->glue;
  Arena *arena = glue->arena;
  NodeVector args = {0};
  for (size_t i = 0; i < interface->dictionaries.count; i++)
    VECTOR_PUSH(arena, &args, interface->dictionaries.items[i]);
  Symbol **params = NEW_ARRAY(arena, Symbol *, interface->params.count);
  for (size_t i = 0; i < interface->params.count; i++) {
    params[i] = symbol_new(arena, intern("argument"), NOWHERE, interface->params.items[i]);
    VECTOR_PUSH(arena, &args, node_symbol(arena, params[i], NOWHERE));
  }
  if (at->rule->params.count)
    side = node_lambda(arena, at->rule->params.items, at->rule->params.count, side);
  Node *body = node_apply(arena, side, args.items, args.count, interface->result);
  Ty *box = boxed_type(glue->checker, interface->result);
  if (box)
    body = node_apply(arena, node_symbol(arena, box_constructor(box), NOWHERE), &body, 1, box);
  for (size_t i = 0; i < interface->params.count; i++) {
    if (!(box = boxed_type(glue->checker, params[i]->type)))
      continue;
    TypedPat *field = typed_pat_variable(arena, params[i]);
    params[i] = symbol_new(arena, intern("boxed"), NOWHERE, box);
    Node *match =
        node_match(arena, node_symbol(arena, params[i], NOWHERE), NULL, NOWHERE, body->type);
    match_add(arena, match,
              typed_pat_constructor(arena, box_constructor(box), &field, NOWHERE, box), body);
    body = match;
  }
  return interface->params.count ? node_lambda(arena, params, interface->params.count, body) : body;
}

// Returns null after setting `obstacle`.
static Node *claim_node(const RuleInstance *at, const char **obstacle) {
  Glue *glue = at->glue;
  Interface interface = interface_of(at);
  *obstacle = "no type was found that has all the instances it needs";
  if (!solves_quietly(glue->checker))
    return NULL;
  NodeVector domains = {0};
  for (size_t i = 0; i <= interface.params.count; i++) {
    bool is_result = i == interface.params.count;
    Node *domain =
        domain_of(glue, in_box(glue, is_result ? interface.result : interface.params.items[i]));
    if (!domain) {
      *obstacle =
          arena_format(glue->arena, "there is no way to %s values of type '%s'",
                       is_result ? "compare" : "make", show_one_ty(glue->arena, glue->obstacle));
      return NULL;
    }
    VECTOR_PUSH(glue->arena, &domains, domain);
  }
  Node *result = domains.items[--domains.count];
  Node *args[] = {glue_list(glue, interface.names), glue_list(glue, domains), result,
                  side_function(at, &interface, at->rule->left),
                  side_function(at, &interface, at->rule->right)};
  return glue_call(glue, "Search", "claim", args, LENGTH(args));
}

static const char *describe_types(const RuleInstance *at) {
  Text text = {.arena = at->glue->arena};
  Map seen = {0};
  for (size_t i = 0; i < at->dictionary_count; i++) {
    Name constraint =
        intern(show_one_ty(text.arena, instantiated(at, at->rule->params.items[i]->type)));
    if (map_add(text.arena, &seen, constraint))
      text_format(&text, "%s%s", text.length ? ", " : "", constraint);
  }
  return text.length ? text_string(&text) : NULL;
}

// The nth claim takes each variable's nth choice, or its last.
static void add_claims(Glue *glue, const TypedRule *rule, ClaimedRule *claimed, NodeVector *nodes) {
  RuleInstance at = start_instance(glue, rule);
  TyVector candidates = candidate_types(glue);
  TyVector *choices = NEW_ARRAY(glue->arena, TyVector, at.variables.count);
  size_t rounds = 1;
  for (size_t i = 0; i < at.variables.count; i++) {
    choices[i] = choices_for(&at, at.variables.items[i], candidates);
    rounds = choices[i].count > rounds ? choices[i].count : rounds;
  }
  for (size_t round = 0; round < rounds && claimed->claims.count < MOST_CLAIMS_PER_RULE; round++) {
    for (size_t i = 0; i < at.variables.count; i++)
      if (round < choices[i].count)
        at.values[i] = choices[i].items[round];
    Node *node = claim_node(&at, &claimed->obstacle);
    if (node) {
      VECTOR_PUSH(glue->arena, &claimed->claims, (Claim){nodes->count, describe_types(&at)});
      VECTOR_PUSH(glue->arena, nodes, node);
    }
  }
}

static Node *claims_action(Checker *checker, Module *root, ClaimedRules *rules) {
  Arena *arena = checker->arena;
  Glue glue = {checker, arena, root, .any = ty_variable(arena, intern("a"), 0)};
  checker->module = root;
  NodeVector nodes = {0};
  for (size_t i = 0; i < root->rules.count; i++) {
    const RuleDecl *decl = root->rules.items[i];
    ClaimedRule claimed = {decl->name, decl->span, .obstacle = "it is ignored"};
    for (size_t j = 0; j < checker->rules.count; j++)
      if (checker->rules.items[j]->decl == decl)
        add_claims(&glue, checker->rules.items[j], &claimed, &nodes);
    VECTOR_PUSH(arena, rules, claimed);
  }
  checker->rules.count = 0;
  Node *list = glue_list(&glue, nodes);
  return glue_call(&glue, "Search", "checkClaims", &list, 1);
}

static Program *list_explicit_rules(Program *program, ClaimedRules *rules) {
  for (size_t i = 0; program && i < program->rules.count; i++) {
    const Rule *rule = program->rules.items[i];
    if (span_is_users(rule->span))
      VECTOR_PUSH(program->arena, rules,
                  (ClaimedRule){rule->name, rule->span,
                                .obstacle = "explicit Core does not say what its variables hold"});
  }
  return program;
}

Program *read_claims(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics,
                     ClaimedRules *rules) {
  const SourceFile *file = read_source_file(arena, options->path, NOWHERE, diagnostics);
  if (!file)
    return NULL;
  if (options->notation == NOTATION_CORE ||
      (options->notation == NOTATION_DETECT && looks_like_explicit_core(file)))
    return list_explicit_rules(read_program(arena, options, diagnostics), rules);

  Program *program = program_new(arena);
  Desugarer *desugarer = start_compilation(program, options, diagnostics);
  Checker *checker = desugarer->checker;
  Module *root = load_subject(checker->modules, file);
  if (!root)
    return NULL;
  checker->main_module = root->main && !root->in_library ? root : NULL;
  check_new_modules(checker);
  if (!report_type_errors(checker) ||
      !import_module(checker, intern("Corec.Check.Search"), NOWHERE) ||
      !import_module(checker, intern("Corec.Check.Library"), NOWHERE))
    return NULL;
  define_main(desugarer, root, claims_action(checker, root, rules));
  return finish_compilation(desugarer) ? program : NULL;
}
