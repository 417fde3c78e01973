// What MinGW's libraries lack, or do in a way that does not suit modules.
extern "C" {
double pow(double, double) noexcept;
inline double exp10(double x) noexcept { return pow(10.0, x); }
inline float exp10f(float x) noexcept { return (float)pow(10.0, (double)x); }

void *_aligned_malloc(size_t bytes, size_t alignment);
void _aligned_free(void *memory);
unsigned long TlsAlloc();
int TlsFree(unsigned long slot);
void *TlsGetValue(unsigned long slot);
int TlsSetValue(unsigned long slot, void *value);
}

// g++ finds a thread_local through a call to libgcc. That takes one of the process's 1088 slots for
// each module and never gives it back, so modules bring their own.
namespace aw_tls {
struct variable { // as g++ lays it out
    size_t bytes, alignment, number;
    const void *initial;
};

struct copies { // one thread's, by number
    copies *next;
    size_t capacity;
    void **of;
};

static unsigned long slot;
static size_t numbers_given;
static copies *all;

static void *allocate(size_t bytes, size_t alignment = 16) {
    void *memory = _aligned_malloc(bytes + 1, alignment);
    if (!memory) __builtin_trap();
    return __builtin_memset(memory, 0, bytes);
}

__attribute__((noinline)) static void *make_copy(variable *wanted, copies *own) {
    if (!own) {
        TlsSetValue(slot, own = (copies *)allocate(sizeof *own));
        own->next = __atomic_exchange_n(&all, own, __ATOMIC_RELAXED);
    }
    if (!__atomic_load_n(&wanted->number, __ATOMIC_RELAXED))
        __sync_bool_compare_and_swap(&wanted->number, 0, __sync_add_and_fetch(&numbers_given, 1));
    size_t number = __atomic_load_n(&wanted->number, __ATOMIC_RELAXED);
    if (number >= own->capacity) {
        void **grown = (void **)allocate(2 * number * sizeof *grown);
        for (size_t i = 0; i < own->capacity; i++) grown[i] = own->of[i];
        _aligned_free(own->of);
        own->of = grown, own->capacity = 2 * number;
    }
    void *copy = own->of[number] = allocate(wanted->bytes, wanted->alignment);
    return wanted->initial ? __builtin_memcpy(copy, wanted->initial, wanted->bytes) : copy;
}

__attribute__((constructor(101))) static void load() { slot = TlsAlloc(); }

__attribute__((destructor(101))) static void unload() {
    for (copies *own = all; own; own = all) {
        all = own->next;
        for (size_t i = 0; i < own->capacity; i++) _aligned_free(own->of[i]);
        _aligned_free(own->of);
        _aligned_free(own);
    }
    TlsFree(slot);
}
} // namespace aw_tls

extern "C" __attribute__((used)) void *__emutls_get_address(void *description) {
    auto *wanted = (aw_tls::variable *)description;
    auto *own = (aw_tls::copies *)TlsGetValue(aw_tls::slot);
    size_t number = __atomic_load_n(&wanted->number, __ATOMIC_RELAXED);
    if (own && number < own->capacity && own->of[number]) return own->of[number];
    return aw_tls::make_copy(wanted, own);
}
