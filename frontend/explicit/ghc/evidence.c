// The arguments that GHC's type checker supplies: dictionaries, equalities and call stacks.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/source/build.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

static bool is_one_of(Name name, const char *const *names) {
  for (; *names; names++)
    if (strcmp(name, *names) == 0)
      return true;
  return false;
}

// Our library takes no call stacks, and no equality does anything when the program runs.
static const Type *type_of_empty_evidence(const LibraryCall *call) {
  if (!has_prefix(call->module, "GHC.") && !has_prefix(call->module, "Unsafe.Coerce"))
    return NULL;
  if (is_one_of(call->name, (const char *[]){"emptyCallStack", "pushCallStack", "freezeCallStack",
                                             "SrcLoc", NULL}))
    return call_stack_type();
  if (is_one_of(call->name, (const char *[]){"eq_sel", "heq_sel", "coercible_sel", NULL}))
    return coercion_type();
  return is_one_of(call->name,
                   (const char *[]){"Eq#", "HEq#", "MkCoercible", "unsafeEqualityProof", NULL})
             ? equality_type()
             : NULL;
}

// Main.$tcShape stands for the type constructor. Typeable must know it by the same module and name
// as in our library's own instances.
static Form *type_constructor(const LibraryCall *call, const char *name) {
  Reader *reader = call->reader;
  ModuleSet *modules = library_modules(reader->library);
  Spelling spelling = {intern_format("%s.%s", call->module, name), call->span};
  const Entity *entity = find_built_in_type(reader, our_type_name(name));
  if (our_type_name(name) == modules->arrow->name)
    entity = modules->arrow;
  if (!entity &&
      !find_defined(reader, (Spelling){intern_format("%s.$tc%s", call->module, name), call->span}))
    entity = find_library_type(reader, spelling);
  Form *args[] = {build_string(reader, entity ? entity->module->name : call->module, call->span),
                  build_string(reader, entity ? entity->name : name, call->span)};
  return form_apply(reader->scratch,
                    build_name(reader, "Data.Typeable.Internal.constructorRep", call->span), args,
                    LENGTH(args));
}

// $p2(%,%) selects from a tuple of constraints, which GHC otherwise prints as any other tuple.
static bool adapt_constraint_tuple(const LibraryCall *call) {
  Reader *reader = call->reader;
  const char *tuple = strstr(call->name, "(%"), *position = after_prefix(call->name, "$p");
  if (!tuple)
    return false;
  size_t commas = strspn(tuple + 2, ","), size = commas ? commas + 1 : 0;
  size_t index = position ? strtoul(position, NULL, 10) : 0;
  if (size > MAX_TUPLE_SIZE || index > size)
    return false;
  Spelling constructor = {tuple_name(size), call->span}, whole = fresh_name(reader, call->span);
  if (index == 0)
    return replace_call(call, 0, form_name(reader->scratch, constructor));
  Branch branch = {ALT_CONSTRUCTOR, call->span, constructor,
                   .binders = build_binders(reader, size, call->span)};
  branch.body = form_name(reader->scratch, branch.binders.items[index - 1].name);
  Form *selection =
      build_case(reader, form_name(reader->scratch, whole), (Spelling){0}, &branch, 1);
  return replace_call(call, 0, build_lambda(reader, whole, selection));
}

// A class of ours may end with methods that GHC's lacks, which then take their defaults; and a
// newer GHC's may end with some that ours lacks, which nothing can call.
//
//   C:IArray a b   ==>   letrec { d = C:IArray a b ($dmreveal d) } in d
static bool adapt_dictionary(const LibraryCall *call, const char *class_name) {
  Reader *reader = call->reader;
  Entity *entity = find_library_type(
      reader, (Spelling){intern_format("%s.%s", call->module, class_name), call->span});
  if (!entity || entity->kind != ENTITY_CLASS || call->args.count == 0)
    return false;
  Constructor *constructor = library_data_type(reader->library, entity)->constructors.items[0];
  EntityVector methods = entity->class_decl->methods;
  size_t size = constructor->field_count;
  if (call->args.count == size || call->args.count + methods.count < size)
    return false;
  Spelling self = fresh_name(reader, call->span);
  Form **fields = NEW_ARRAY(reader->scratch, Form *, size);
  for (size_t i = 0; i < size; i++) {
    Name fallback = i < call->args.count
                        ? NULL
                        : intern_format("%s.$dm%s", entity->module->name,
                                        methods.items[methods.count + i - size]->name);
    fields[i] = fallback ? build_call(reader, build_name(reader, fallback, call->span),
                                      form_name(reader->scratch, self))
                         : call->args.items[i];
  }
  Form *head =
      build_resolved(reader, (Meaning){MEANS_CONSTRUCTOR, .constructor = constructor}, call->span);
  Form *group = build_let(reader, self, form_apply(reader->scratch, head, fields, size),
                          form_name(reader->scratch, self));
  group->let.recursive = true;
  return replace_call(call, call->args.count, group);
}

bool adapt_evidence(const LibraryCall *call) {
  const Type *empty = type_of_empty_evidence(call);
  if (empty)
    return replace_call(call, call->args.count, build_evidence(call->reader, empty, call->span));
  if (strcmp(call->name, "mkTrFun") == 0 &&
      call->args.count == 3) // From 9.0 on, a multiplicity is first.
    return replace_call(call, 1, call->form->apply.function);
  const char *type = after_prefix(call->name, "$tc");
  if (type)
    return replace_call(call, 0, type_constructor(call, type));
  const char *class_name = after_prefix(call->name, "C:");
  return adapt_constraint_tuple(call) || (class_name && adapt_dictionary(call, class_name));
}

// CorePrep leaves only names, perhaps applied to types or cast, as arguments. A cast that has lost
// its type must wait until it is known what the function expects.
static const Type *type_of_argument(Reader *reader, Form *arg) {
  if (arg->kind == FORM_CAST && !arg->typed.type) {
    const Type *type = type_of_argument(reader, arg->typed.form);
    return is_ghc_evidence(type) ? type : type_any();
  }
  if (arg->kind == FORM_APPLY && arg->apply.args.count)
    return type_any();
  adapt_ghc_form(reader, arg, NULL);
  return evident_type(reader, arg);
}

// Returns the one dictionary of a class that has nothing in it, as `a ~ b` has not; or null.
static Form *empty_dictionary(Reader *reader, const Type *class_type, Span span) {
  Constructor *constructor = type_sole_constructor(class_type);
  if (!constructor || constructor->field_count)
    return NULL;
  return build_resolved(reader, (Meaning){MEANS_CONSTRUCTOR, .constructor = constructor}, span);
}

static bool takes_dictionary(const Type *function) {
  return function->kind == TYPE_FUNCTION && type_is_class(function->function.param);
}

// Note [Dictionaries are matched by class]
//
// A function of our library may need less than GHC's does, or list it in another order. So where
// every dictionary that ours takes is among the first arguments, it is given just those.
static bool match_by_class(Reader *reader, Form *call, const Type *callee) {
  Forms given = call->apply.args, matched = {0};
  const DataType **classes = NEW_ARRAY(reader->scratch, const DataType *, given.count);
  size_t count = 0;
  for (const Type *type;
       count < given.count && type_is_class(type = type_of_argument(reader, given.items[count]));)
    classes[count++] = type->data;
  for (; takes_dictionary(callee); callee = callee->function.result) {
    size_t i = 0;
    while (i < count && classes[i] != callee->function.param->data)
      i++;
    Form *dictionary =
        i < count ? given.items[i] : empty_dictionary(reader, callee->function.param, call->span);
    if (!dictionary)
      return false;
    if (i < count)
      classes[i] = NULL;
    VECTOR_PUSH(reader->scratch, &matched, dictionary);
  }
  for (size_t i = count; i < given.count; i++)
    VECTOR_PUSH(reader->scratch, &matched, given.items[i]);
  call->apply.args = matched;
  return true;
}

// A synonym may hide the class of a dictionary. They are then taken to be in our order.
static void match_by_position(Reader *reader, Form *call, const Type *callee) {
  Forms given = call->apply.args, matched = {0};
  for (size_t i = 0; i < given.count; callee = type_after(callee, 1)) {
    Form *empty = takes_dictionary(callee)
                      ? empty_dictionary(reader, callee->function.param, call->span)
                      : NULL;
    VECTOR_PUSH(reader->scratch, &matched, empty ? empty : given.items[i++]);
  }
  call->apply.args = matched;
}

void match_evidence(Reader *reader, Form *call) {
  Form *head = call->apply.function;
  const Meaning *callee = head->kind == FORM_NAME ? resolve_value(reader, head->name) : NULL;
  if (!callee || (!callee->in_library && callee->kind != MEANS_CONSTRUCTOR))
    return;
  Forms *args = &call->apply.args;
  size_t kept = 0;
  for (size_t i = 0; i < args->count; i++) {
    Form *arg = args->items[i];
    bool may_be_evidence = reader->file->from_ghc || arg->kind == FORM_COERCION;
    const Type *type = may_be_evidence ? type_of_argument(reader, arg) : type_any();
    if (callee->in_library ? !is_ghc_evidence(type) : type != coercion_type())
      args->items[kept++] = arg;
  }
  args->count = kept;
  if (callee->in_library && reader->file->from_ghc &&
      !match_by_class(reader, call, atom_type(callee->atom)))
    match_by_position(reader, call, atom_type(callee->atom));
}
