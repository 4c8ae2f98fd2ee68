// Source types, as inference sees them. Kinds and class constraints are written in them too.
//
// Unlike Core's types they keep quantifiers, newtypes and synonyms, and may hold unknowns.
#ifndef FRONTEND_SOURCE_INFER_TY_H
#define FRONTEND_SOURCE_INFER_TY_H

#include "frontend/source/entity.h"

typedef struct Ty Ty;
typedef struct Symbol Symbol;
typedef VECTOR(Ty *) TyVector;
typedef VECTOR(Symbol *) SymbolVector;

typedef enum {
  TYCON_DATA,
  TYCON_NEWTYPE,
  TYCON_SYNONYM,
  TYCON_CLASS,       // Applied to types it is a constraint, and the type of its dictionary.
  TYCON_UNBOXED_SUM, // Like a data type, but unlifted, and its arguments may be too.
  TYCON_PRIMITIVE,
  TYCON_ARROW,
  TYCON_UNBOXED_TUPLE, // Of every size.
} TyConSort;

typedef struct {
  TyConSort sort;
  Name name;
  Entity *entity; // Null for the last two sorts, for kinds, and for explicit Core's data types.
  TyVector params;
  Ty *body;                  // What a synonym or a newtype stands for.
  SymbolVector constructors; // A class has one, which builds its dictionaries.
  Primitive primitive;
  struct Class *class_info;
  Symbol *select_by_number; // See Note [Wide records], for the next as well.
  size_t selectors_made;

  // These belong to desugaring.
  DataType *core;
  bool being_expanded;
} TyCon;

typedef enum {
  TY_UNKNOWN,  // To be found by unification.
  TY_VARIABLE, // Equal only to itself.
  TY_CONSTRUCTOR,
  TY_APPLY, // An application whose head is, or was, one of the first two.
  TY_FORALL,
} TyKind;

struct Ty {
  TyKind kind;
  bool ground; // Known to hold no unknown and no variable, so that walks can skip it.
  union {
    struct {
      Ty *link;        // What it has turned out to be, or null.
      Ty *replacement; // Set only during a substitution.
      Ty *refinement;  // What the local equalities that are in force say it is, or null.
      Name name;
      Name hidden_by; // The constructor whose existential variable it is, or null.
      int level;      // How many binding scopes surround the one that it belongs to.
      bool is_error;  // An unknown in the place of a type that has an error. It agrees with all.
      bool lifted;    // An unknown that may not become Int# or the like.
    };
    struct {
      TyCon *head;
      Ty **args; // Perhaps too few.
      size_t arg_count;
      Ty *expansion; // Of a synonym, once it has been asked for.
    };
    struct {
      Ty *function, *argument;
    };
    struct {
      TyVector variables, context;
      Ty *body;
    };
  };
  const Type *core; // Belongs to desugaring.
};

// Each of these makes a type, and copies the array that it is given.
Ty *ty_unknown(Arena *arena, int level, bool lifted);
Ty *ty_variable(Arena *arena, Name name, int level);
Ty *ty_constructor(Arena *arena, TyCon *head, Ty *const *args, size_t count);
Ty *ty_function(Arena *arena, Ty *param, Ty *result);
Ty *ty_unboxed_tuple(Arena *arena, Ty *const *components, size_t count);
Ty *ty_apply(Arena *arena, Ty *function, Ty *argument);

// Returns forall variables. context => body, or just `body` if there is nothing to quantify.
Ty *ty_forall(Arena *arena, TyVector variables, TyVector context, Ty *body);

// Appends one vector to another.
void append_types(Arena *arena, TyVector *types, TyVector more);

// Returns the type constructor (->).
TyCon *arrow_tycon(void);

// Follows links, and returns the type as the user would write it.
Ty *ty_follow(Arena *arena, Ty *type);

// Follows links and expands synonyms, until the outermost form is the real one.
Ty *ty_expand(Arena *arena, Ty *type);

// Does the same, and also follows refinements.
Ty *ty_view(Arena *arena, Ty *type);

// Tells whether the type is an unknown or a variable.
bool ty_is_leaf(const Ty *type);

// Tells whether the type is an unknown, or an application of one.
bool ty_has_unknown_head(Arena *arena, Ty *type);

// Returns the constructor at the head of the type's view, or null.
TyCon *ty_head(Arena *arena, Ty *type);

// Returns the type's view if it is a function, whose two `args` are its parameter and result.
Ty *ty_as_function(Arena *arena, Ty *type);

// Takes the last argument off a view, and tells whether it has one that an unknown could hide.
bool ty_split(Arena *arena, Ty *view, Ty **function, Ty **argument);

// Tells whether the type is known to be a primitive, an unboxed tuple or an unboxed sum.
bool ty_is_unlifted(Arena *arena, Ty *type);

// Returns the type with each of `variables`, which may be unknowns, replaced by its value.
Ty *ty_substitute(Arena *arena, Ty *type, TyVector variables, Ty *const *values);

// Returns what a synonym or a newtype stands for; the type must have all its arguments.
Ty *ty_unfold(Arena *arena, const Ty *type);

// Calls `test` on the type's unknowns and variables, until it holds of one; tells whether it did.
bool ty_any(Arena *arena, Ty *type, bool (*test)(void *context, Ty *leaf), void *context);

// Tells whether a variable or an unknown occurs in the type.
bool ty_mentions(Arena *arena, Ty *type, Ty *leaf);

// Tells whether the type still holds an unknown.
bool ty_has_unknown(Arena *arena, Ty *type);

#endif
