// What the parts of the reader share. It goes over a program's forms twice: infer.c works out how
// the values are held whose types are not written, and forms.c, calls.c and cases.c make Core.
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
  MEANS_LOCAL, // Any local name, while representations are being inferred.
} MeaningKind;

typedef struct Reader Reader;

// What a name stands for.
struct Meaning {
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
    RepVar *rep; // MEANS_LOCAL.
  };
  bool in_library;
  bool diverges; // It is `error` or of its kin, whose result may have any representation.

  Equation *equation; // For a top-level variable: what defines it,
  Reader *home;       // in which file,
  bool wanted;        // and whether anything has asked for it.
};

typedef struct {
  Name name;
  Meaning *hidden;
} Shadow;

// What the files of one program have in common.
typedef struct {
  VECTOR(Reader *) readers; // The first is the main file's.
  VECTOR(Meaning *) wanted; // The top-level variables to translate.
  Map modules;              // From a name to a source Module, or to null if there is none.
  Map evaluated;            // Variables that are evidently values.

  VECTOR(Spelling) missing; // Names of GHC's libraries that ours lacks.
  Map sum_types;            // From a name to the DataType that stands for an unboxed sum.
  Map sum_payloads;         // From a constructor of one to the Type of its alternative.
  Map sum_synonyms;         // From the spelling of a synonym to one.
  size_t names_made;
} Linkage;

// The state of reading one file.
struct Reader {
  Arena *arena;   // The program's.
  Arena *scratch; // Lives as long as the reading.
  Diagnostics *diagnostics;
  const FrontendOptions *options;
  Program *program;
  Library *library;
  Linkage *linkage;

  const CoreFile *file;
  Name module; // What it was imported as, or null.
  VECTOR(Module *) imports;
  VECTOR(Reader *) explicit_imports;

  Map defined;            // From a spelling to its Meaning, for the file's own top level.
  Map values;             // The same for all that is in scope, as far as it has been asked for.
  VECTOR(Shadow) shadows; // How to undo the local entries.
  Map data_types;         // From a spelling to a DataType that the file declares.
  Map library_types;      // From a spelling to an Entity, or to null if there is none.
};

// Where the next step of a computation goes.
typedef struct {
  Expr **place;
} Hole;

// files.c

// Makes a reader for a file, of the same program as `model`, with nothing in scope.
Reader *reader_for(const Reader *model, const CoreFile *file);

// Parses a file, the other dumps that go with it, and the explicit Core that it imports. Each gets
// a reader like `model`, in its linkage. Source modules are loaded into the library.
void open_files(const Reader *model, const SourceFile *source);

// Returns what another file's top level has under a name that this one can see, or null.
Meaning *find_imported_value(Reader *reader, Spelling name);
DataType *find_imported_type(Reader *reader, Spelling name);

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

// Does so for the name that an equation defines.
void declare_equation(Reader *reader, Equation *equation);

// Returns what a name stands for, after reporting an error if that is nothing.
const Meaning *resolve_value(Reader *reader, Spelling name);

// Returns what the file or another defines under a name at top level, without asking for it; or
// null.
Meaning *find_defined(Reader *reader, Spelling name);

// Returns the type of what a name stands for, as far as it is known yet.
const Type *type_of_meaning(Reader *reader, const Meaning *meaning);

// library_names.c

// Finds a value of the library's by the name that GHC or an import gives it.
bool find_library_value(Reader *reader, Spelling spelling, Meaning *meaning);

// Finds a type or a class likewise, or returns null.
Entity *find_library_type(Reader *reader, Spelling name);

// instances.c

// Returns our name for a type that GHC calls List, Tuple2 or the like, and any other as it
// is.
Name our_type_name(const char *name);

// Finds a loaded instance, or one method of it, by what follows the "$f" of its name; or null.
Var *find_loaded_instance(Reader *reader, Spelling spelling, const char *name);

// types.c

// Returns the Core type for a written one. In the fields of a data type, `params` maps the names of
// its parameters to their types; elsewhere it is null.
const Type *translate_type(Reader *reader, WrittenType *written, const Map *params);

// Returns the list type or a tuple type, if it has this name; or null.
Entity *find_built_in_type(Reader *reader, Name name);

// Returns a function type. A parameter that is an unboxed tuple becomes its components.
const Type *function_type(Reader *reader, const Type *param, const Type *result);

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

// Makes a data type that has no constructors yet, or reports that the name is taken.
DataType *declare_data_type(Reader *reader, Spelling name, bool is_class);

// Gives it a constructor.
void declare_constructor(Reader *reader, DataType *data, Spelling name, const Field *fields,
                         size_t count);

// Declares the file's data types and classes; and, once every file has, their constructors.
void declare_file_types(Reader *reader);
void declare_file_constructors(Reader *reader);

// infer.c

// Each notes in the tree how the values in it are held. `expected` is a type, or null.
void infer_equation(Reader *reader, Equation *equation, const Type *expected);
void infer_rule(Reader *reader, WrittenRule *rule);

// Returns what is known of a form's type without going into it: that of a name, or of a call of
// one.
const Type *evident_type(Reader *reader, const Form *form);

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

// entry.c

// Decides what the program runs and keeps, and asks for those equations.
typedef struct {
  const Meaning *main, *entry; // At most one is set.
} Roots;
Roots choose_roots(Reader *reader);

// Makes the program's `main`, once the roots have been translated.
void install_roots(Reader *reader, Roots roots);

#endif
