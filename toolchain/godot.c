/* The library as a GDExtension: a class, TDGCore, that owns one session and has a method for each call.
 *
 * Arguments are those of tdg.h without the session. An array is a packed array, or empty for null, and a
 * record is a Dictionary. The core writes into both in place. bindings.py adds the table of methods.
 */

/* As much of Godot's extension interface as is used, in its 4.2 form, which later versions keep. */
enum { GD_BOOL = 1, GD_INT = 2, GD_FLOAT = 3, GD_STRING = 4, GD_DICTIONARY = 27, GD_BYTES = 29,
       GD_INTS = 31, GD_FLOATS = 33 };
enum { GD_SCENE_LEVEL = 2, GD_NORMAL_AND_VARARG = 1 | 16, GD_BAD_ARGUMENT = 2, GD_TOO_FEW = 4 };
typedef struct { void *opaque[8]; } Value; /* room for a Variant, or for any one type */
typedef struct { int error; int32_t argument, expected; } CallError;
typedef struct { int type; void *name, *class_name; uint32_t hint; void *hint_string; uint32_t usage; } PropertyInfo;
typedef struct {
    void *name, *userdata, *call, *typed_call;
    uint32_t flags;
    uint8_t returns;
    PropertyInfo *result;
    int result_metadata;
    uint32_t argument_count;
    void *arguments, *arguments_metadata;
    uint32_t default_count;
    void *defaults;
} MethodInfo;
typedef struct {
    uint8_t is_virtual, is_abstract, is_exposed;
    void *property_hooks[7], *notify, *to_string, *reference, *unreference, *create, *free, *more[6];
} ClassInfo;
typedef struct { int level; void *userdata; void (*start)(void *, int), (*stop)(void *, int); } Initialization;
typedef void (*Convert)(void *to, const void *from);

static void *godot_library, *(*godot_function)(const char *);
static Convert (*from_variant)(int), (*to_variant)(int);
static void (*(*destructor)(int))(void *), (*destroy_variant)(void *), (*new_name)(void *, const char *, uint8_t);
static void (*new_string)(void *, const char *), *(*entry_of)(void *, const void *);
static void *(*first_item[GD_FLOATS + 1])(const void *, int64_t);
static int (*type_of)(const void *);
static Value class_name, parent_name;

typedef union { int64_t i; double d; void *p; } Slot;
typedef struct { const char *name; int type; } Field;
typedef struct { int type; const Field *fields; } Parameter;
typedef struct {
    const char *name;
    int64_t (*call)(tdg_session **, Slot *);
    int count;
    Parameter parameters[8];
} Method;
static const Method *method_at(int index);

static Slot number_in(const void *variant, int type) {
    Slot slot = {0};
    from_variant(type)(&slot, variant);
    return slot;
}

/* A packed array's data. It outlives our copy of the array, since the caller's Variant shares it. */
static void *items_in(const void *variant, int type) {
    Value array;
    from_variant(type)(&array, variant);
    void *items = first_item[type](&array, 0);
    destructor(type)(&array);
    return items;
}

static void copy_record(const void *variant, const Field *fields, Slot *record, int to_godot) {
    Value dictionary, name, key;
    from_variant(GD_DICTIONARY)(&dictionary, variant);
    for (int i = 0; fields[i].name; i++) {
        new_string(&name, fields[i].name);
        to_variant(GD_STRING)(&key, &name);
        void *entry = entry_of(&dictionary, &key);
        if (to_godot) destroy_variant(entry), to_variant(fields[i].type)(entry, &record[i]);
        else record[i] = number_in(entry, fields[i].type);
        destroy_variant(&key), destructor(GD_STRING)(&name);
    }
    destructor(GD_DICTIONARY)(&dictionary);
}

static void call_method(const Method *method, tdg_session **session, const void **arguments, int64_t count,
                        void *result, CallError *error) {
    Slot slots[8], record[sizeof(tdg_config) / sizeof(Slot)];
    if (count < method->count) {
        *error = (CallError){GD_TOO_FEW, 0, method->count};
        return;
    }
    for (int i = 0; i < method->count; i++) {
        int wanted = method->parameters[i].type, given = type_of(arguments[i]);
        if (wanted <= GD_FLOAT && GD_BOOL <= given && given <= GD_FLOAT) {
            slots[i] = number_in(arguments[i], wanted);
        } else if (given != wanted) {
            *error = (CallError){GD_BAD_ARGUMENT, i, wanted};
            return;
        } else if (wanted == GD_DICTIONARY) {
            copy_record(arguments[i], method->parameters[i].fields, slots[i].p = record, 0);
        } else {
            slots[i].p = items_in(arguments[i], wanted);
        }
    }
    int64_t code = method->call(session, slots);
    for (int i = 0; i < method->count; i++)
        if (method->parameters[i].fields) copy_record(arguments[i], method->parameters[i].fields, record, 1);
    to_variant(GD_INT)(result, &code);
}

static void *create_instance(void *userdata) {
    void *(*construct)(void *) = godot_function("classdb_construct_object");
    void (*attach)(void *, void *, void *) = godot_function("object_set_instance");
    void *object = construct(&parent_name);
    attach(object, &class_name, calloc(1, sizeof(tdg_session *)));
    return object;
}

static void free_instance(void *userdata, tdg_session **session) {
    if (session) tdg_close_session(*session);
    free(session);
}

static void start_extension(void *userdata, int level) {
    if (level != GD_SCENE_LEVEL) return;
    void (*add_class)(void *, void *, void *, ClassInfo *) = godot_function("classdb_register_extension_class2");
    void (*add_method)(void *, void *, MethodInfo *) = godot_function("classdb_register_extension_class_method");
    Value name, no_name = {0}, no_text = {0}; /* zeros are an empty name and an empty string */
    PropertyInfo code = {GD_INT, &no_name, &no_name, 0, &no_text, 0};
    new_name(&class_name, "TDGCore", 1), new_name(&parent_name, "RefCounted", 1);
    add_class(godot_library, &class_name, &parent_name,
              &(ClassInfo){.is_exposed = 1, .create = create_instance, .free = free_instance});
    for (int i = 0; method_at(i)->name; i++) {
        new_name(&name, method_at(i)->name, 1);
        add_method(godot_library, &class_name,
                   &(MethodInfo){&name, (void *)method_at(i), call_method, NULL, GD_NORMAL_AND_VARARG, 1, &code});
    }
}

static void stop_extension(void *userdata, int level) {
    void (*remove_class)(void *, void *) = godot_function("classdb_unregister_extension_class");
    if (level == GD_SCENE_LEVEL) remove_class(godot_library, &class_name);
}

TDG_API uint8_t tdg_godot_entry(void *(*find)(const char *), void *library, Initialization *initialization) {
    godot_function = find, godot_library = library;
    from_variant = find("get_variant_to_type_constructor"), to_variant = find("get_variant_from_type_constructor");
    destructor = find("variant_get_ptr_destructor"), destroy_variant = find("variant_destroy");
    new_name = find("string_name_new_with_latin1_chars"), new_string = find("string_new_with_latin1_chars");
    entry_of = find("dictionary_operator_index"), type_of = find("variant_get_type");
    first_item[GD_BYTES] = find("packed_byte_array_operator_index_const");
    first_item[GD_INTS] = find("packed_int64_array_operator_index_const");
    first_item[GD_FLOATS] = find("packed_float64_array_operator_index_const");
    *initialization = (Initialization){GD_SCENE_LEVEL, NULL, start_extension, stop_extension};
    return 1;
}
