// What the parts of the translation from written forms to Core share.
#ifndef FRONTEND_EXPLICIT_READER_H
#define FRONTEND_EXPLICIT_READER_H

#include "frontend/explicit/syntax/tree.h"
#include "frontend/source/library.h"

typedef enum {
  MEANS_NOTHING, // An error has been reported.
  MEANS_ATOM,
  MEANS_TUPLE, // A variable that names an unboxed tuple stands for its components.
  MEANS_JOIN_POINT,
  MEANS_CONSTRUCTOR,
  MEANS_PRIMOP,
  MEANS_FOREIGN,
  MEANS_ABSENT,
  MEANS_TAG_TO_ENUM, // The rest are GHC's.
  MEANS_CALL_STACK,  // Anything that builds one. Our library takes none, so a filler will do.
  MEANS_SIZED_PRIMOP,
} MeaningKind;

// Newer GHCs have primops on Int8#, Word64# and so on, which we hold in an Int# or a Word#.
typedef struct {
  Primop steps[2]; // The operation, then what brings its result into range.
  size_t step_count;
} SizedPrimop;

// What a name stands for.
typedef struct {
  MeaningKind kind;
  union {
    Atom atom;
    AtomVector components;
    struct {
      Var *label;
      const Type *type; // A function of its parameters.
    } join;
    Constructor *constructor;
    Primop primop;
    const Foreign *foreign;
    SizedPrimop sized;
  };
  bool in_library;
  bool diverges;          // It is `error` or of its kin, whose result may have any representation.
  const Equation *unread; // A top-level equation that nothing has asked for yet.
} Meaning;

typedef struct {
  Name name;
  Meaning *hidden;
} Shadow;

typedef struct {
  Arena *arena;   // The program's.
  Arena *scratch; // Lives as long as the reader.
  Diagnostics *diagnostics;
  const FrontendOptions *options;
  const CoreFile *file;
  Program *program;
  Library *library;
  VECTOR(Module *) imports;

  Map values;                      // From a spelling to its Meaning.
  VECTOR(Shadow) shadows;          // How to undo the local entries.
  Map data_types;                  // From a spelling to a DataType that the file declares.
  Map library_types;               // From a spelling to an Entity, or to null if there is none.
  Map modules;                     // From a name to a library Module, or to null.
  VECTOR(const Equation *) wanted; // Top-level equations to translate.

  Map evaluated;    // Variables that are evidently values.
  Map undetermined; // Variables that are taken to be boxed unless their first use says otherwise.
  VECTOR(Spelling) missing; // Names of GHC's libraries that ours lacks.
} Reader;

// Where the next step of a computation goes.
typedef struct {
  Expr **place;
} Hole;

// scope.c

// Returns a copy of a meaning that lasts as long as the reader.
Meaning *meaning_new(Reader *reader, Meaning meaning);

// Makes a local variable, or with `_` a generated one.
Var *make_variable(Reader *reader, Spelling spelling, const Type *type);

// Splits a spelling into its module, which may be null, and the rest.
Name unqualified(Name spelling);
Name qualifier_of(Name spelling);

// Gives a name a meaning until close_names is called with the earlier `shadows.count`.
void open_name(Reader *reader, Spelling name, Meaning *meaning);
void open_variable(Reader *reader, Spelling name, Var *var);
void close_names(Reader *reader, size_t mark);

// Gives a name its meaning at top level, or reports that it has one.
void define_in_file(Reader *reader, Spelling name, Meaning meaning);

// Returns what a name stands for, after reporting an error if that is nothing.
const Meaning *resolve_value(Reader *reader, Spelling name);

// library_names.c

// Finds a value of the library's by the name that GHC or an import gives it.
bool find_library_value(Reader *reader, Spelling spelling, Meaning *meaning);

// Finds a type or a class likewise, or returns null.
Entity *find_library_type(Reader *reader, Spelling name);

// sized_primops.c

// Finds one of newer GHCs' operations on a sized integer, such as plusInt64# or intToInt8#.
bool find_sized_primop(Name name, SizedPrimop *sized);

// Returns the Int# or Word# that holds a type such as Int64#, or null.
const Type *find_sized_type(Name name);

// types.c

// Returns the Core type for a written one. In the fields of a data type, `params` maps the names of
// its parameters to their types; elsewhere it is null.
const Type *translate_type(Reader *reader, const WrittenType *written, const Map *params);

// The type of GHC's call stacks.
const Type *call_stack_type(void);

// Tells whether a type is a guess, made because nothing said how the value is held.
bool is_guess(const Type *type);

// Returns a type that is true of the values of both, as for two branches.
const Type *common_type(Reader *reader, const Type *left, const Type *right);

// Returns the declared type, or the found one if that is truthful and says more.
const Type *better_type(const Type *declared, const Type *found);

// Returns the type to bind an operand with: the expected one, which may be null, if that is
// unlifted and the found one does not say how the value is held.
const Type *operand_type(const Type *found, const Type *expected);

// Returns a type as text, for a message.
const char *describe_type(Reader *reader, const Type *type);

// Tells the calls in tail position whose result was a guess that it is really `type`.
void settle_result(Expr *expr, const Type *type);

// Makes a data type that has no constructors yet, or reports that the name is taken.
DataType *declare_data_type(Reader *reader, Spelling name, bool is_class);

// Gives it a constructor.
void declare_constructor(Reader *reader, DataType *data, Spelling name, const Field *fields,
                         size_t count);

// Declares all the file's data types and classes.
void declare_file_types(Reader *reader);

// forms.c

// Fills the hole with a form's Core, and returns its type. `expected` is a hint, or null.
const Type *translate_form(Reader *reader, const Form *form, const Type *expected, Hole hole);

// Fills the hole with an expression, and returns its type.
const Type *fill_hole(Reader *reader, Hole hole, Span span, Expr *expr);

// Fills it with something harmless, after an error.
const Type *fill_after_error(Reader *reader, Hole hole);

// Adds a step that binds `var`, by `case` if it is unlifted or `force` is set, and else by `let`.
void add_step(Reader *reader, Hole *hole, Var *var, Expr *value, bool force);

// Gives a variable what its equation's pragmas say.
void apply_pragmas(Var *var, const Equation *equation);

// The variables that binders stand for; one of an unboxed tuple type stands for several.
typedef struct {
  WrittenBinders binders;
  Meaning **meanings;
  VarVector vars;
  const Type *result; // What the signature says of the result, or null.
} Parameters;

// Makes parameters, with the types that they or the signature, which may be null, give them.
Parameters make_parameters(Reader *reader, WrittenBinders binders, const Type *signature);

// Brings them into scope. With a hole, adds steps that evaluate those that have a bang.
void open_parameters(Reader *reader, const Parameters *params, Hole *hole);

// calls.c

// Translates a name, or a function and its arguments.
const Type *translate_application(Reader *reader, const Form *form, const Type *expected,
                                  Hole hole);

// Adds the steps that make a value an atom, or several for an unboxed tuple, and appends those.
void add_operand(Reader *reader, Expr *value, const Type *type, Hole *hole, AtomVector *atoms);

// Returns an atom for the operand's value, and adds a step if it must be evaluated first.
Atom evaluated_operand(Reader *reader, Atom operand, Span span, Hole *hole);

// cases.c

// Puts `case ... of {}` round the expression in the hole, which is of `type`.
const Type *never_return(Reader *reader, Span span, const Type *type, Hole hole);

// Translates a `case`.
const Type *translate_case(Reader *reader, const Form *form, const Type *expected, Hole hole);

// ghc_declarations.c

// Reports the -dsuppress flags that left out what we need. Tells whether there were none.
bool check_dump_flags(const CoreFile *file, Diagnostics *diagnostics);

// Tells whether a top-level equation of a dump only declares a constructor.
bool declares_constructor(const Reader *reader, const Equation *equation);

// Rebuilds the data types and the classes of a dump from its equations.
void declare_dumped_types(Reader *reader);

// ghc_forms.c

// Each translates a form that only GHC writes.
const Type *translate_cast(Reader *reader, const Form *form, const Type *expected, Hole hole);
const Type *translate_integer(Reader *reader, const Form *form, Hole hole);
const Type *translate_tag_to_enum(Reader *reader, const Form *call, Atom tag, Hole hole);

// Returns the signature of an inline C call, or null after reporting an error.
const Foreign *translate_c_signature(Reader *reader, const Form *call);

// Returns the bytes that GHC meant by a string literal.
Atom mend_dumped_string(Reader *reader, Atom string);

// ghc_comprehensions.c

// Rewrites the list comprehensions in a top-level binding so that they can fuse.
void recover_comprehensions(Reader *reader, Binding *binding);

// entry.c

// Decides what the program runs and keeps, and asks for those equations.
typedef struct {
  Var *main, *entry; // At most one is set.
} Roots;
Roots choose_roots(Reader *reader);

// Makes the program's `main`, once the roots have been translated.
void install_roots(Reader *reader, Roots roots);

#endif
