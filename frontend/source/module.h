// Modules, and the declarations that stand only at their top level.
#ifndef FRONTEND_SOURCE_MODULE_H
#define FRONTEND_SOURCE_MODULE_H

#include "frontend/source/ast.h"
#include "frontend/source/syntax/extensions.h"
#include "support/map.h"

typedef struct {
  Span span;
  Reference label; // Has no name outside a record. Its entity is the selector.
  TypeExpr *type;
  bool strict, unpack;
} FieldDecl;

// forall variables. context => fields -> result
struct ConstructorDecl {
  Entity *entity;
  size_t tag;
  VECTOR(FieldDecl) fields;
  bool is_record, is_infix;

  // Only GADT syntax has a `result`. Its `variables` are then all that the constructor mentions;
  // otherwise they are the existential ones, beside the type's parameters.
  EntityVector variables;
  TypeExprVector context;
  TypeExpr *result;

  // A pattern synonym has a matcher, and perhaps a builder: see syntax/parse_synonym.c.
  Entity *matcher, *builder;
  Entity *success; // The constructor with which the matcher says that it matches, if not the sum's.
};

typedef struct InstanceDecl InstanceDecl;

// A newtype has exactly one constructor, with one lazy field.
struct DataDecl {
  Entity *entity;
  EntityVector params;
  VECTOR(ConstructorDecl *) constructors;
  EntityVector selectors; // One for each distinct field label.
  EntityVector bundled;   // The pattern synonyms that some module exports as its constructors.
  bool is_newtype;
  bool is_unboxed_sum;
  VECTOR(InstanceDecl *) deriving; // Parsed only: the instances are among the module's.
};

// Synonyms form no cycle.
struct SynonymDecl {
  Entity *entity;
  EntityVector params;
  TypeExpr *body;
};

// A functional dependency: the parameters in the bit set `from` determine those in `to`.
typedef struct {
  uint64_t from, to;
} FunctionalDependency;

// Superclasses form no cycle.
struct ClassDecl {
  Entity *entity;
  EntityVector params;
  VECTOR(FunctionalDependency) dependencies;
  TypeExprVector superclasses; // Constraints, as in a Forall.
  EntityVector methods;
  struct ParsedBindings *parsed; // Parsed only.
};

// Where an instance's methods come from.
typedef enum {
  STRATEGY_WRITTEN,
  STRATEGY_UNSTATED, // Parsed only: resolution chooses one of the following.
  STRATEGY_STOCK,    // From the constructors of the type.
  STRATEGY_NEWTYPE,  // From the instance of the type inside the newtype, or of `via`.
  STRATEGY_ANYCLASS, // From the class's defaults.
} Strategy;

// instance forall variables. context => class_name types
struct InstanceDecl {
  Span span; // Its head, or the class's name in a deriving clause.
  EntityVector variables;
  TypeExprVector context;
  Reference class_name;
  TypeExprVector types;
  DefinitionVector methods; // At most one for each method of the class.
  bool overlapping, overlappable, incoherent;

  Strategy strategy;
  TypeExpr *via;         // Or null.
  DataDecl *derived_for; // Null if the methods were written.

  // From a deriving clause. `variables` include the type's parameters, and `types` lack the last,
  // since it takes the class's kind to tell how many of the parameters that has.
  bool infer_context;

  Span unread; // Its methods, while they are still text or have yet to be derived.
  struct ParsedBindings *parsed; // Parsed only; null unless the methods are written.
  struct Instance *typing;       // Belongs to inference; starts null.
};

typedef enum {
  IMPORT_CALL,
  IMPORT_ADDRESS, // "&symbol"
  IMPORT_DYNAMIC, // "dynamic": calls the function pointer that is its first argument.
  IMPORT_WRAPPER, // "wrapper": makes a function pointer.
} ImportKind;

// foreign import ccall "symbol" name :: type, or the same with `export`.
struct ForeignDecl {
  Span span;
  ImportKind kind;
  bool is_unsafe; // The C function promises not to call back.
  Name symbol;    // A valid C identifier, in the first two kinds.
  Reference name; // An import's ENTITY_FOREIGN, or the value that is exported.
  TypeExpr *type;
};

// "name" [activation] forall params. left = right
//
// The left side is a name or an application of one, which is not a parameter, and it mentions every
// parameter. A parameter's `signature` may use `type_variables`, which the whole rule shares.
typedef struct {
  Name name;
  Span span;
  Activation activation;
  EntityVector type_variables, params;
  Term *left, *right;
} RuleDecl;

// Data types, synonyms and classes that refer to one another, so their kinds are inferred together.
typedef VECTOR(EntityVector) TypeGroups;

struct Module {
  Name name;
  const SourceFile *file;
  Span header; // The name in `module M where`; empty if there is no such line.
  bool in_library;
  unsigned extensions; // A set of Extension.
  bool on_demand;      // See Note [The library is read on demand].
  const char *code;    // The file's text, without the prose of a literate one.

  // The names in declarations that were dropped for their errors. No more is said about them.
  Map doubtful;
  bool is_unreadable; // An error leaves nothing worth checking but its imports.

  TypeGroups type_groups; // Each refers only to itself and to earlier ones.
  VECTOR(InstanceDecl *) instances;
  Bindings bindings;
  VECTOR(ForeignDecl *) foreign_imports, foreign_exports;
  VECTOR(RuleDecl *) rules;

  bool has_default; // There is a `default (...)` declaration, with these types.
  TypeExprVector default_types;

  // Each maps a Name to its Entity.
  Map defined_values, defined_types;
  Map exported_values, exported_types;

  Entity *main; // What the unqualified name `main` means at its top level, or null.

  struct ParsedModule *parsed; // Parsed only.
};

#endif
