// Modules, and the declarations that stand only at their top level.
#ifndef FRONTEND_SOURCE_MODULE_H
#define FRONTEND_SOURCE_MODULE_H

#include "frontend/source/ast.h"
#include "support/map.h"

typedef struct {
  Span span;
  Reference label; // Has no name outside a record. Its entity is the selector.
  TypeExpr *type;
  bool strict;
} FieldDecl;

struct ConstructorDecl {
  Entity *entity;
  size_t tag;
  VECTOR(FieldDecl) fields;
  bool is_record, is_infix;
};

// A newtype has exactly one constructor, with one lazy field.
struct DataDecl {
  Entity *entity;
  EntityVector params;
  VECTOR(ConstructorDecl *) constructors;
  EntityVector selectors; // One for each distinct field label.
  bool is_newtype;
  ReferenceVector deriving; // Parsed only: the instances are among the module's.
};

// Synonyms form no cycle.
struct SynonymDecl {
  Entity *entity;
  EntityVector params;
  TypeExpr *body;
};

// Superclasses form no cycle.
struct ClassDecl {
  Entity *entity;
  Entity *variable;
  TypeExprVector superclasses; // Constraints, as in a Forall.
  EntityVector methods;
  struct ParsedBindings *parsed; // Parsed only.
};

// instance forall variables. context => class_name type
typedef struct {
  Span span; // Its head, or the class's name in a deriving clause.
  EntityVector variables;
  TypeExprVector context;
  Reference class_name;
  TypeExpr *type;
  DefinitionVector methods; // At most one for each method of the class.

  DataDecl *derived_for; // The type whose shape gave the methods, or null if they were written.
  bool infer_context;    // From a deriving clause: `variables` are the type's own parameters.

  struct ParsedBindings *parsed; // Parsed only; null in a standalone deriving declaration.
  struct Instance *typing;       // Belongs to inference; starts null.
} InstanceDecl;

// foreign import ccall "symbol" name :: type, or the same with `export`.
struct ForeignDecl {
  Span span;
  Name symbol;    // A valid C identifier.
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
  bool no_monomorphism_restriction; // A LANGUAGE pragma lifts it.

  TypeGroups type_groups; // Each refers only to itself and to earlier ones.
  VECTOR(InstanceDecl *) instances;
  Bindings bindings; // With a generated definition, and a signature, for each field selector.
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
