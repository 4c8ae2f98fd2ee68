// GHC's primops that ours spell or do otherwise.
//
// From 9.2 on, GHC has Int8#, Word64# and their kin. We hold each in an Int# or a Word#, narrowed,
// so an operation on one is the full-width operation followed by a narrowing.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>
#include <strings.h>

typedef struct {
  const char *name;
  bool is_word;
  const char *narrow; // Null at full width.
} SizedType;

static const SizedType TYPES[] = {
    {"Int8", false, "narrow8Int#"},
    {"Word8", true, "narrow8Word#"},
    {"Int16", false, "narrow16Int#"},
    {"Word16", true, "narrow16Word#"},
    {"Int32", false, "narrow32Int#"},
    {"Word32", true, "narrow32Word#"},
    {"Int64", false, NULL},
    {"Word64", true, NULL},
    {"Int", false, NULL},
    {"Word", true, NULL},
};

// GHC's name for each is this one, the type's, and "#".
static const struct {
  const char *name, *on_int, *on_word;
  bool can_overflow;
} OPERATIONS[] = {
    {"plus", "+#", "plusWord#", true},
    {"sub", "-#", "minusWord#", true},
    {"times", "*#", "timesWord#", true},
    {"quot", "quotInt#", "quotWord#", true},
    {"rem", "remInt#", "remWord#", false},
    {"quotRem", "quotRemInt#", "quotRemWord#", false},
    {"and", "andI#", "and#", false},
    {"or", "orI#", "or#", false},
    {"xor", "xorI#", "xor#", false},
    {"not", "notI#", "not#", true},
    {"eq", "==#", "eqWord#", false},
    {"ne", "/=#", "neWord#", false},
    {"lt", "<#", "ltWord#", false},
    {"le", "<=#", "leWord#", false},
    {"gt", ">#", "gtWord#", false},
    {"ge", ">=#", "geWord#", false},
    {"negate", "negateInt#", NULL, true},
    {"uncheckedShiftL", "uncheckedIShiftL#", "uncheckedShiftL#", true},
    {"uncheckedShiftRA", "uncheckedIShiftRA#", NULL, false},
    {"uncheckedShiftRL", "uncheckedIShiftRL#", "uncheckedShiftRL#", true},
};

static const struct {
  const char *theirs, *ours;
} SYNONYMS[] = {
    {"void#", "realWorld#"},
    {"(##)", "realWorld#"},
    {"proxy#", "realWorld#"},
    {"dataToTagSmall#", "dataToTag#"},
    {"dataToTagLarge#", "dataToTag#"},
    {"and64#", "and#"},
    {"or64#", "or#"},
    {"xor64#", "xor#"},
    {"not64#", "not#"},
    {"uncheckedShiftL64#", "uncheckedShiftL#"},
    {"uncheckedShiftRL64#", "uncheckedShiftRL#"},
    {"uncheckedIShiftL64#", "uncheckedIShiftL#"},
    {"uncheckedIShiftRA64#", "uncheckedIShiftRA#"},
    {"uncheckedIShiftRL64#", "uncheckedIShiftRL#"},
    {"popCnt64#", "popCnt#"},
    {"clz64#", "clz#"},
    {"ctz64#", "ctz#"},
    {"byteSwap64#", "byteSwap#"},
};

// Returns the type whose name, in either case, and then `rest` make up `text`; or null.
static const SizedType *type_before(const char *text, const char *rest) {
  for (size_t i = 0; i < LENGTH(TYPES); i++) {
    size_t length = strlen(TYPES[i].name);
    if (strncasecmp(text, TYPES[i].name, length) == 0 && strcmp(text + length, rest) == 0)
      return &TYPES[i];
  }
  return NULL;
}

const Type *find_sized_type(Name name) {
  const SizedType *type = name[0] == 'I' || name[0] == 'W' ? type_before(name, "#") : NULL;
  return type ? type_primitive(type->is_word ? PRIMITIVE_WORD : PRIMITIVE_INT) : NULL;
}

static Form *primop(const LibraryCall *call, const char *name) {
  return build_name(call->reader, intern_format("GHC.Prim.%s", name), call->span);
}

// Applies a primop of one argument, unless its name is null.
static Form *through(const LibraryCall *call, const char *name, Form *value) {
  return name ? build_call(call->reader, primop(call, name), value) : value;
}

static Form *converted(const LibraryCall *call, Form *value, bool from_word, const SizedType *to) {
  const char *change = from_word == to->is_word ? NULL : from_word ? "word2Int#" : "int2Word#";
  return through(call, to->narrow, through(call, change, value));
}

// int64ToInt#, wordToWord8#, int8ToWord8#; before 9.2, extendInt8# and narrowInt8#.
static bool adapt_conversion(const LibraryCall *call) {
  const char *middle = strstr(call->name, "To"), *old = after_prefix(call->name, "extend");
  old = old ? old : after_prefix(call->name, "narrow");
  const SizedType *from = old      ? type_before(old, "#")
                          : middle ? type_before(call->name, middle)
                                   : NULL;
  const SizedType *to = from && !old ? type_before(middle + strlen("To"), "#") : from;
  return to && call->args.count == 1 &&
         replace_call(call, 1, converted(call, call->args.items[0], from->is_word, to));
}

// A logical shift to the right must not bring in the sign that fills the rest of the Int#.
static Form *without_sign(const LibraryCall *call, Form *value, const SizedType *type) {
  return through(call, "word2Int#", converted(call, value, false, type + 1));
}

static bool adapt_sized_operation(const LibraryCall *call) {
  for (size_t i = 0; i < LENGTH(OPERATIONS) && call->args.count; i++) {
    const char *rest = after_prefix(call->name, OPERATIONS[i].name);
    const SizedType *type = rest ? type_before(rest, "#") : NULL;
    const char *ours = !type ? NULL : type->is_word ? OPERATIONS[i].on_word : OPERATIONS[i].on_int;
    if (!ours || strcmp(ours, call->name) == 0)
      continue;
    if (type->narrow && strcmp(ours, "uncheckedIShiftRL#") == 0)
      call->args.items[0] = without_sign(call, call->args.items[0], type);
    Form *wide =
        form_apply(call->reader->scratch, primop(call, ours), call->args.items, call->args.count);
    return replace_call(call, call->args.count,
                        through(call, OPERATIONS[i].can_overflow ? type->narrow : NULL, wide));
  }
  return false;
}

static bool has_tags_only(const Type *type) {
  return type->kind == TYPE_DATA && type->data->constructors.count && has_no_fields(type->data);
}

// tagToEnum# @Bool n  ==>  case n of { 1# -> True; _ -> False }
static Form *tag_to_enum(const LibraryCall *call) {
  Reader *reader = call->reader;
  const Type *type =
      call->types.count ? translate_type(reader, call->types.items[0], NULL) : type_any();
  if (!has_tags_only(type) || call->args.count != 1) {
    report_error(reader->diagnostics, call->span, "%s",
                 call->types.count
                     ? "the type argument of tagToEnum# is not an enumeration that we know"
                     : "tagToEnum# needs its type argument\n"
                       "dump the program again without -dsuppress-type-applications");
    return build_error(reader, call->span);
  }
  size_t count = type->data->constructors.count;
  Branch *branches = NEW_ARRAY(reader->scratch, Branch, count);
  for (size_t tag = 0; tag < count; tag++) {
    Meaning value = {MEANS_CONSTRUCTOR, .constructor = type->data->constructors.items[tag]};
    branches[tag] =
        (Branch){tag ? ALT_LITERAL : ALT_DEFAULT, call->span, .literal = atom_int((int64_t)tag),
                 .body = build_resolved(reader, value, call->span)};
  }
  return build_case(reader, call->args.items[0], (Spelling){0}, branches, count);
}

bool adapt_primop(const LibraryCall *call) {
  Primop ours;
  if (!has_prefix(call->module, "GHC.") || !strchr(call->name, '#') ||
      primop_find(call->name, &ours))
    return false;
  if (strcmp(call->name, "tagToEnum#") == 0)
    return replace_call(call, call->args.count, tag_to_enum(call));
  for (size_t i = 0; i < LENGTH(SYNONYMS); i++)
    if (strcmp(call->name, SYNONYMS[i].theirs) == 0)
      return replace_call(call, 0, primop(call, SYNONYMS[i].ours));
  return adapt_sized_operation(call) || adapt_conversion(call);
}
