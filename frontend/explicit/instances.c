// Finds the library's instances by their names: $fShowInt, or one method of it, $fShowInt_$cshow.
#include "frontend/explicit/reader.h"

#include "frontend/source/build.h"
#include "support/text.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Name our_type_name(const char *name) {
  const char *size = after_prefix(name, "Tuple");
  long arity = size && !size[strspn(size, "0123456789")] ? strtol(size, NULL, 10) : 0;
  if (arity > 1 && arity <= MAX_TUPLE_SIZE)
    return tuple_name((size_t)arity);
  return intern(strcmp(name, "List") == 0          ? "[]"
                : strcmp(name, "Unit") == 0        ? "()"
                : strcmp(name, "FUN") == 0         ? "->"
                : strcmp(name, "SomeTypeRep") == 0 ? "TypeRep"
                                                   : name);
}

// Returns what follows the name of a type, in any of its spellings, or null if it is not there.
static const char *after_type(const char *text, Name type) {
  for (size_t length = strlen(text); length > 0; length--)
    if (our_type_name(intern_bytes(text, length)) == type)
      return text + length;
  return NULL;
}

// An instance is named by the heads of its types. A variable may have any name, and the kind of a
// class's types, if it is written, is TYPE or k. Returns what is left of the text, or null.
static const char *after_head(const char *text, InstanceHead head) {
  const char *without_kind = after_prefix(text, "TYPE");
  text = without_kind ? without_kind : text + (*text == 'k' && head.count && head.types[0]);
  for (size_t i = 0; text && i < head.count; i++) {
    if (head.types[i])
      text = after_type(text, head.types[i]);
    else if (i == 0 || head.types[i - 1])
      text =
          islower((unsigned char)*text) ? text + strspn(text, "abcdefghijklmnopqrstuvwxyz'") : NULL;
  }
  return text;
}

// Two types may have one name. The instance is then in its type's module, or else in its class's,
// and there the name of the instance for the lazy monad transformer has a 0 after it.
static bool is_meant(Reader *reader, Spelling spelling, InstanceHead head, const char *suffix) {
  Name qualifier = qualifier_of(spelling.text);
  bool is_lazy = false;
  for (size_t i = 0; qualifier && i < head.count; i++) {
    const Entity *type = head.entities[i];
    if (!type)
      continue;
    Spelling beside = {intern_format("%s.%s", qualifier, type->name), spelling.span};
    const Entity *namesake = find_library_type(reader, beside);
    if (namesake && namesake != type && namesake->kind == ENTITY_DATA)
      return false;
    is_lazy |= !namesake && strstr(type->module->name, ".Lazy");
  }
  return strcmp(suffix, is_lazy ? "0" : "") == 0;
}

// Returns the index of the one instance that has the name, or SIZE_MAX.
static size_t instance_named(Reader *reader, Spelling spelling, Entity *class_entity,
                             const char *types) {
  size_t found = SIZE_MAX, count = 0;
  for (size_t i = 0; i < library_instance_count(reader->library, class_entity); i++) {
    InstanceHead head = library_instance_head(reader->library, class_entity, i);
    const char *suffix = after_head(types, head);
    if (suffix && (!*suffix || *suffix == '0') && is_meant(reader, spelling, head, suffix) &&
        count++ == 0)
      found = i;
  }
  return count > 1 && qualifier_of(spelling.text) ? SIZE_MAX : found;
}

// GHC may have dropped some of a context's dictionaries from a method's parameters, so a method is
// found only in an instance that has no context.
static Var *instance_or_method(Library *library, Entity *class_entity, size_t index,
                               const char *method) {
  Var *instance = library_instance_at(library, class_entity, index);
  if (!method)
    return instance;
  Entity *member = map_get(&class_entity->module->defined_values, intern(method));
  bool found = member && member->parent == class_entity && type_is_class(instance->type);
  return found ? library_instance_method_at(library, member, index) : NULL;
}

// Nothing marks where the class's name ends, so each class that is loaded is tried.
Var *find_loaded_instance(Reader *reader, Spelling spelling, const char *name) {
  const char *method = strstr(name, "_$c");
  Name class_and_types = method ? intern_bytes(name, (size_t)(method - name)) : name;
  method = method ? method + strlen("_$c") : NULL;
  const ModuleSet *loaded = library_modules(reader->library);
  Var *found = NULL;
  for (size_t i = 0; !found && i < loaded->modules.count; i++) {
    const Map *defined = &loaded->modules.items[i]->defined_types;
    for (size_t j = 0; !found && j < defined->entries.count; j++) {
      Entity *entity = defined->entries.items[j].value;
      const char *types = after_prefix(class_and_types, entity->name);
      size_t index = entity->kind == ENTITY_CLASS && types
                         ? instance_named(reader, spelling, entity, types)
                         : SIZE_MAX;
      if (index != SIZE_MAX)
        found = instance_or_method(reader->library, entity, index, method);
    }
  }
  return found;
}
