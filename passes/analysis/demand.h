// Demands: how far a value is sure to be evaluated, and what running an expression is sure to do.
#ifndef PASSES_ANALYSIS_DEMAND_H
#define PASSES_ANALYSIS_DEMAND_H

#include "core/expr.h"

// A null Demand is lazy: the value may never be evaluated. Every other kind evaluates it.
typedef enum {
  DEMAND_VALUE,
  DEMAND_CALL,   // It is then called with `count` arguments.
  DEMAND_FIELDS, // It is then matched with `constructor`, or as a tuple if that is null. If it
                 // matches, its `count` fields are demanded in turn.
  DEMAND_DOOMED, // The program fails in any case, so it does no harm to assume any demand at all.
} DemandKind;

typedef struct Demand Demand;
struct Demand {
  DemandKind kind;
  Constructor *constructor;
  size_t count;
  const Demand **fields;
};

extern const Demand VALUE_DEMAND, DOOMED_DEMAND;

// Makes a DEMAND_CALL.
const Demand *demand_call(Arena *arena, size_t arg_count);

// Makes a DEMAND_FIELDS, which adopts the array.
const Demand *demand_fields(Arena *arena, Constructor *constructor, const Demand **fields,
                            size_t count);

// Returns the demand on a field of a value that is built with `constructor`.
const Demand *demand_on_field(const Demand *whole, const Constructor *constructor, size_t index);

// Tells whether evaluating early serves the program, as opposed to only doing no harm.
bool demand_is_strict(const Demand *demand);

// Returns what holds when both are made.
const Demand *demand_both(Arena *arena, const Demand *left, const Demand *right);

// Returns what holds when either is made, cut to a depth; `left` itself if that is no weaker.
const Demand *demand_either(Arena *arena, const Demand *left, const Demand *right);

// Demands on variables, the innermost first. Lists share their tails.
typedef struct Need Need;
struct Need {
  size_t var;
  const Demand *demand;
  const Need *next;
};

// A zeroed Behaviour diverges: it fails or loops with no effect, and so is strict in everything.
typedef struct {
  const Need *needs; // Made before any effect.
  bool returns;      // It may return.
  bool has_effects;  // It may write output, read input or exit.
} Behaviour;

// Tells whether it neither returns nor has effects.
bool behaviour_diverges(Behaviour behaviour);

// Returns the demand on the variable with this number.
const Demand *behaviour_demand(Behaviour behaviour, size_t var);

// Adds a demand, made at the start.
Behaviour behaviour_with(Arena *arena, Behaviour behaviour, size_t var, const Demand *demand);

// Forgets the variables from this number up, which go out of scope.
Behaviour behaviour_outside(Behaviour behaviour, size_t var);

// Returns the behaviour of `first` followed by `second`.
Behaviour behaviour_then(Arena *arena, Behaviour first, Behaviour second);

// Returns the behaviour of a choice; equal to `left` if that is no weaker.
Behaviour behaviour_either(Arena *arena, Behaviour left, Behaviour right);

// Returns the behaviour as seen from outside pure code, whose effects have no order to keep.
Behaviour behaviour_as_pure(Behaviour behaviour);

// Returns the behaviour of something that only a failing program needs.
Behaviour behaviour_doomed(Arena *arena, Behaviour behaviour);

// Compares by identity, which is enough to see whether behaviour_either changed anything.
bool behaviour_same(Behaviour left, Behaviour right);

#endif
