// LLVM prints all data before all code, and has no comments. Its reader takes definitions in any
// order, so this cuts the printed module into them, sorts them under headings, and turns the
// metadata that note.c left into comments.
#include "codegen/listing.h"
#include "codegen/note.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

static const char LEGEND[] =
    "A reference is an i64 whose low three bits are a tag:\n"
    "  0     a thunk\n"
    "  1..6  the first, second, ... constructor with fields, or a function of that arity\n"
    "  7     no object: 7, 15, 23, ... are a type's first, second, third constructor, if it has\n"
    "        no fields; a Char is held in the same way\n"
    "An object is a pointer to its %Info, then raw words, then references. A field's offset\n"
    "allows for the tag, so word 1 of an object with tag 1 is at +7.\n"
    "%hp is the next free byte of the heap. %sp is the next free slot of the root stack, where\n"
    "references wait during a call so that the collector can move them. A function that needs\n"
    "them takes both first, and returns { hp, results }.\n"
    "%Info is { code, static reference table, size in words, references, kind, index or arity }.";

typedef enum {
  PART_PREAMBLE,
  PART_OWN_CODE,
  PART_OWN_DATA,
  PART_LIBRARY_CODE,
  PART_STUBS,
  PART_OTHER_DATA,
  PART_DECLARATIONS,
  PART_COUNT,
} ListingPart;

static const char *const HEADINGS[PART_COUNT] = {
    [PART_OWN_CODE] = "The program's functions",
    [PART_OWN_DATA] = "The program's data",
    [PART_LIBRARY_CODE] = "The library's functions",
    [PART_STUBS] = "Stubs, which evaluate thunks, call unknown functions and let C in",
    [PART_OTHER_DATA] = "The data of the library and the stubs",
    [PART_DECLARATIONS] = "The runtime, C, and LLVM's own",
};

typedef struct {
  IrModule *module;
  const Map *wanted;
  const char *next;                // What is left of LLVM's text.
  LLVMValueRef variable, function; // The next of each that it will show.
  Text parts[PART_COUNT];
} Listing;

static const char *after_line(const char *text) {
  const char *end = strchrnul(text, '\n');
  return *end ? end + 1 : end;
}

static void put_comment(Text *text, const char *indent, const char *comment) {
  for (const char *line = comment; line && *line; line = after_line(line))
    text_format(text, "%s; %.*s\n", indent, (int)strcspn(line, "\n"), line);
}

// Copies one instruction or label, after its comments. A `switch` has a line for each case.
static void copy_statement(Listing *listing, Text *text) {
  static const char MARK[] = ", !" NOTE_PREFIX;
  const char *start = listing->next, *end = after_line(start);
  if (after_prefix(start, "  switch "))
    end = after_line(strstr(start, "\n  ]") + 1);
  const char *mark = start[0] == ' ' ? memmem(start, end - start, MARK, sizeof MARK - 1) : NULL;
  const char *rest = mark ? mark : end;
  while (rest < end && after_prefix(rest, MARK)) {
    char *after = NULL;
    size_t index = strtoul(rest + sizeof MARK - 1, &after, 10);
    put_comment(text, "  ", listing->module->notes.items[index]);
    rest = after + strspn(after, " !0123456789");
  }
  text_append_bytes(text, start, (mark ? mark : end) - start);
  text_append_bytes(text, rest, end - rest);
  listing->next = end;
}

static ListingPart part_of(const Listing *listing, LLVMValueRef global) {
  size_t length = 0;
  bool is_stub = after_prefix(LLVMGetValueName2(global, &length), "corec");
  if (listing->wanted)
    return map_has(listing->wanted, global) ? PART_OWN_CODE : PART_DECLARATIONS;
  if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAppendingLinkage)
    return PART_DECLARATIONS;
  if (!is_stub && map_has(&listing->module->users_globals, global))
    return LLVMIsAFunction(global) ? PART_OWN_CODE : PART_OWN_DATA;
  if (!LLVMIsAFunction(global))
    return PART_OTHER_DATA;
  return is_stub || !LLVMGetFunctionCallConv(global) ? PART_STUBS : PART_LIBRARY_CODE;
}

static void copy_global(Listing *listing, LLVMValueRef global) {
  Text *text = &listing->parts[part_of(listing, global)];
  bool has_body = after_prefix(listing->next, "define ");
  text_append(text, has_body && text->length ? "\n" : "");
  put_comment(text, "", map_get(&listing->module->global_notes, global));
  while (has_body && listing->next[0] != '}')
    copy_statement(listing, text);
  copy_statement(listing, text);
}

static void sort_into_parts(Listing *listing) {
  while (*listing->next) {
    const char *line = listing->next;
    if (line[0] == '@') {
      copy_global(listing, listing->variable);
      listing->variable = LLVMGetNextGlobal(listing->variable);
    } else if (after_prefix(line, "define ") || after_prefix(line, "declare ")) {
      copy_global(listing, listing->function);
      listing->function = LLVMGetNextFunction(listing->function);
    } else if (line[0] == '\n' || line[0] == ';') {
      listing->next = after_line(line);
    } else {
      bool comes_last = line[0] == '!' || after_prefix(line, "attributes ");
      copy_statement(listing, &listing->parts[comes_last ? PART_DECLARATIONS : PART_PREAMBLE]);
    }
  }
}

static Text join_parts(const Listing *listing) {
  Text text = listing->parts[PART_PREAMBLE];
  text_append(&text, "\n");
  put_comment(&text, "", LEGEND);
  for (ListingPart part = PART_OWN_CODE; part < PART_COUNT; part++)
    if (listing->parts[part].length)
      text_format(&text, "\n; ===== %s =====\n\n%s", HEADINGS[part],
                  text_string(&listing->parts[part]));
  return text;
}

Bytes list_module(IrModule *module, const Map *wanted) {
  char *printed = LLVMPrintModuleToString(module->llvm);
  Listing listing = {.module = module,
                     .wanted = wanted,
                     .next = printed,
                     .variable = LLVMGetFirstGlobal(module->llvm),
                     .function = LLVMGetFirstFunction(module->llvm)};
  for (size_t i = 0; i < PART_COUNT; i++)
    listing.parts[i].arena = module->arena;
  sort_into_parts(&listing);
  LLVMDisposeMessage(printed);
  Text text = wanted ? listing.parts[PART_OWN_CODE] : join_parts(&listing);
  return (Bytes){text_string(&text), text.length};
}
