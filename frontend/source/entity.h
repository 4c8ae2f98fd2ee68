// What names refer to. Each definition has one Entity, so an entity is its pointer.
#ifndef FRONTEND_SOURCE_ENTITY_H
#define FRONTEND_SOURCE_ENTITY_H

#include "core/expr.h"

typedef struct Entity Entity;
typedef struct Module Module;
typedef struct TypeExpr TypeExpr;
typedef struct Definition Definition;
typedef struct DataDecl DataDecl;
typedef struct ConstructorDecl ConstructorDecl;
typedef struct SynonymDecl SynonymDecl;
typedef struct ClassDecl ClassDecl;
typedef struct ForeignDecl ForeignDecl;
typedef VECTOR(Entity *) EntityVector;

typedef enum {
  // Values.
  ENTITY_VARIABLE, // PatternBinders by a definition or a pattern. A field selector is one, with a
                   // `parent`.
  ENTITY_CONSTRUCTOR,
  ENTITY_METHOD,
  ENTITY_FOREIGN,
  ENTITY_PRIMOP,
  ENTITY_REAL_WORLD, // realWorld#, which has no signature: it is a State# RealWorld.

  // Types and classes.
  ENTITY_DATA, // Also a newtype, and the built-in "[]", "()", "(,)" and so on.
  ENTITY_SYNONYM,
  ENTITY_CLASS,
  ENTITY_PRIMITIVE,
  ENTITY_ARROW, // (->) written on its own.
  ENTITY_TYPE_VARIABLE,
} EntityKind;

typedef enum { ASSOCIATES_LEFT, ASSOCIATES_RIGHT, ASSOCIATES_NOT } Associativity;

enum { MAX_PRECEDENCE = 9 };

typedef struct {
  Associativity associativity;
  int precedence;
} Fixity;

struct Entity {
  EntityKind kind;
  Name name;
  Span span;      // Where it is bound.
  Module *module; // Null for what is local, and for type variables.
  Entity *parent; // The data type of a constructor or a field; the class of a method.
  Fixity fixity;
  bool generated; // The compiler wrote it.

  // The declared type, or null. A method's leaves out its own class and the class's variables. A
  // type variable's is its kind.
  TypeExpr *signature;

  // What INLINE, NOINLINE and NOALLOC pragmas say, as on a Var.
  Inlining inlining;
  Activation activation;
  bool no_alloc;

  union {
    Definition *definition; // ENTITY_VARIABLE; null if a parameter or an alternative binds it.
    ConstructorDecl *constructor;
    struct {
      size_t index;                // Among its class's methods.
      Definition *default_method;  // Or null.
      TypeExpr *default_signature; // Or null.
    } method;
    ForeignDecl *foreign;
    Primop primop;
    DataDecl *data;
    SynonymDecl *synonym;
    ClassDecl *class_decl;
    Primitive primitive;
  };

  struct EntityTyping *typing; // Belongs to inference; starts null.
};

// Makes an entity with the default fixity.
Entity *entity_new(Arena *arena, EntityKind kind, Name name, Span span);

// Tells whether the entity is a record's field.
bool entity_is_field(const Entity *entity);

// Tells whether the entity is a type or a class, as opposed to a value.
bool entity_is_type(const Entity *entity);

#endif
