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
  bool is_unproven; // A path that fails comes first, on which the value may be of another type.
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

// When a demand is made. See Note [Trailing thunks] in flow.c.
typedef enum {
  TIMING_ANY,     // It does not matter.
  TIMING_FIRST,   // It matters, and nothing comes before it.
  TIMING_TOO_LATE // Other work comes first, so the variable must not be evaluated early.
} Timing;

// Demands on variables, the innermost first. Lists share their tails.
typedef struct Need Need;
struct Need {
  size_t var;
  const Demand *demand;
  Timing timing;
  bool any_first; // This or one of the next has TIMING_FIRST.
  const Need *next;
};

// A zeroed DemandType diverges: it fails or loops with no effect, and so is strict in everything.
typedef struct {
  const Need *needs; // Made before any effect.
  bool returns;      // It may return.
  bool has_effects;  // It may write output, read input or exit.
} DemandType;

// Tells whether it neither returns nor has effects.
bool demand_type_diverges(DemandType type);

// Returns the demand on the variable with this number, if that may be met early.
const Demand *demand_type_demand(DemandType type, size_t var);

// The same, whenever it is made.
const Demand *demand_type_eventual(DemandType type, size_t var);

// Adds a demand, made at the start.
DemandType demand_type_with(Arena *arena, DemandType type, size_t var, const Demand *demand,
                            Timing timing);

// Returns the demand type as seen from before some other work.
DemandType demand_type_later(Arena *arena, DemandType type);

// Returns the demand type as seen from before a test that may fail.
DemandType demand_type_unproven(Arena *arena, DemandType type);

// Forgets the variables from this number up, which go out of scope.
DemandType demand_type_outside(DemandType type, size_t var);

// Returns the demand type of `first` followed by `second`.
DemandType demand_type_then(Arena *arena, DemandType first, DemandType second);

// Returns the demand type of a choice; equal to `left` if that is no weaker.
DemandType demand_type_either(Arena *arena, DemandType left, DemandType right);

// Returns the demand type as seen from outside pure code, whose effects have no order to keep.
DemandType demand_type_as_pure(DemandType type);

// Returns the demand type of something that only a failing program needs.
DemandType demand_type_doomed(Arena *arena, DemandType type);

// Compares by identity, which is enough to see whether demand_type_either changed anything.
bool demand_type_same(DemandType left, DemandType right);

#endif
