// What inference knows of a value: how it is held, and if it is a function, what it takes and
// gives.
//
// Two values that meet, as an argument meets a parameter, must be held in the same way, so those
// facts are kept by union-find. What a function takes and gives is never unified: an untyped
// program may pass two quite different functions through one variable.
#ifndef FRONTEND_EXPLICIT_REP_VAR_H
#define FRONTEND_EXPLICIT_REP_VAR_H

#include "frontend/explicit/reader.h"

typedef VECTOR(RepVar *) RepVars;

struct RepVar {
  RepVar *parent; // Null at the root of a class, where the next four fields count.
  enum { HELD_SOMEHOW, HELD_BOXED, HELD_PRIMITIVE, HELD_AS_TUPLE } held;
  const Type *shown; // The primitive type; or the data type that all evidence agrees on, or null.
  bool contradicted; // There is evidence of several data types.
  RepVars components;

  const Type *type;       // What is declared of this very value, or null.
  RepVar *param, *result; // Null unless it is known to be a certain lambda.
  bool is_lambda;         // It is that lambda itself, and not another name for it.

  bool has_value; // See Note [What never returns has no representation].
  RepVars awaiting;
};

// Makes the representation of a value of which nothing is known, or of a place that none has
// reached yet.
RepVar *rep_of_value(Reader *reader);
RepVar *rep_of_nothing(Reader *reader);

// Makes the representation of a value of a type. A guess counts as boxed.
RepVar *rep_from_type(Reader *reader, const Type *type);

// Makes the representation of an unboxed tuple.
RepVar *rep_of_tuple(Reader *reader, RepVars components);

// Notes that the values of one representation, if there are any, arrive at the other.
void flow(Reader *reader, RepVar *from, RepVar *to);

// Gives `to` what is known of `from` in particular, because it is another name for it.
void make_alias(RepVar *to, const RepVar *from);

// Tells whether anything has shown how a value is held.
bool is_settled(RepVar *rep);

// Returns the components of an unboxed tuple, or null if the value is none.
const RepVars *components_of(RepVar *rep);

// Returns `type`; or if that is a guess, the unlifted type that the representation has, if any. The
// representation may be null.
const Type *settled_type(Reader *reader, const Type *type, RepVar *rep);

// Returns the type of a lambda, as far as holding values goes, or a guess for anything else.
const Type *type_of_function(Reader *reader, RepVar *rep);

// Returns the data type that a boxed value is built or examined as, or null.
const Type *data_type_shown(RepVar *rep);

#endif
